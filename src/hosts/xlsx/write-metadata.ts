// metadata.xml says what a cell's `cm` and `vm` numbers mean: a dynamic array formula, and a rich value.
import { ERROR_STRUCTURES, RICH_VALUE, type RichErrorWriter } from "./rich-errors";
import { NAMESPACES, type Part } from "./write-package";
import { listTag, tag } from "./xml";

const DYNAMIC_ARRAY = "XLDAPR";
const DYNAMIC_ARRAY_NAMESPACE = "http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray";
/** The edits that a cell's metadata follows, as Excel lists them for both types. */
const FOLLOWED = "copy pasteAll pasteValues merge splitFirst rowColShift clearFormats clearComments assign coerce";

function typeXml(name: string, cellMeta?: 1): string {
  const flags = Object.fromEntries(FOLLOWED.split(" ").map((edit) => [edit, 1]));
  return tag("metadataType", { name, minSupportedVersion: 120_000, ...flags, cellMeta });
}

function blocksXml(name: string, uri: string, extensions: string[]): string {
  const blocks = extensions.map((xml) => `<bk><extLst>${tag("ext", { uri }, xml)}</extLst></bk>`);
  return tag("futureMetadata", { name, count: blocks.length }, blocks.join(""));
}

function metadataXml(richValues: readonly string[]): string {
  const hasRichValues = richValues.length > 0;
  const record = (type: number, block: number): string => tag("bk", {}, tag("rc", { t: type, v: block }));
  const dynamic = '<xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/>';
  const pointers = richValues.map((_value, i) => tag("xlrd:rvb", { i }));
  const content = [
    listTag("metadataTypes", [typeXml(DYNAMIC_ARRAY, 1), ...(hasRichValues ? [typeXml(RICH_VALUE)] : [])]),
    blocksXml(DYNAMIC_ARRAY, "{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}", [dynamic]),
    hasRichValues ? blocksXml(RICH_VALUE, "{3e2802c4-a4d2-4d8b-9148-e3be6c30e623}", pointers) : "",
    listTag("cellMetadata", [record(1, 0)]),
    listTag(
      "valueMetadata",
      richValues.map((_value, index) => record(2, index)),
    ),
  ];
  const { spreadsheet, richData } = NAMESPACES;
  const namespaces = { xmlns: spreadsheet, "xmlns:xlrd": richData, "xmlns:xda": DYNAMIC_ARRAY_NAMESPACE };
  return tag("metadata", namespaces, content.join(""));
}

function richDataPart(kind: Part["kind"], root: string, items: string[]): Part {
  const xml = tag(root, { xmlns: NAMESPACES.richData, count: items.length }, items.join(""));
  return { kind, path: `xl/richData/${kind.toLowerCase()}.xml`, xml: () => [xml] };
}

export function metadataParts({ values: { items } }: RichErrorWriter): Part[] {
  const metadata: Part = { kind: "sheetMetadata", path: "xl/metadata.xml", xml: () => [metadataXml(items)] };
  if (items.length === 0) return [metadata];
  const structures = ERROR_STRUCTURES.map((keys) => {
    const fields = Object.entries(keys).map(([n, t]) => tag("k", { n, t }));
    return tag("s", { t: "_error" }, fields.join(""));
  });
  return [
    metadata,
    richDataPart("rdRichValue", "rvData", items),
    richDataPart("rdRichValueStructure", "rvStructures", structures),
  ];
}

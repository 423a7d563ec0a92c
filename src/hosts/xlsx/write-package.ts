// An .xlsx file is a zip of XML parts that point to each other, with a list of their content types.
import { tag } from "./xml";
import { zipParts } from "./zip-parts";

const SCHEMAS = "http://schemas.openxmlformats.org";
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

export const NAMESPACES = {
  spreadsheet: `${SCHEMAS}/spreadsheetml/2006/main`,
  relationships: `${SCHEMAS}/officeDocument/2006/relationships`,
  drawing: `${SCHEMAS}/drawingml/2006/main`,
  sheetDrawing: `${SCHEMAS}/drawingml/2006/spreadsheetDrawing`,
  chart: `${SCHEMAS}/drawingml/2006/chart`,
  richData: "http://schemas.microsoft.com/office/spreadsheetml/2017/richdata",
};

const standard = (type: string): [string, string] => [
  `application/vnd.openxmlformats-officedocument.${type}+xml`,
  NAMESPACES.relationships,
];
const richData = (type: string): [string, string] => [
  `application/vnd.ms-excel.${type}+xml`,
  "http://schemas.microsoft.com/office/2017/06/relationships",
];

/** By the last word of a relationship's type: the part's content type, and the rest of the relationship's. */
const KINDS = {
  officeDocument: standard("spreadsheetml.sheet.main"),
  worksheet: standard("spreadsheetml.worksheet"),
  styles: standard("spreadsheetml.styles"),
  sheetMetadata: standard("spreadsheetml.sheetMetadata"),
  drawing: standard("drawing"),
  chart: standard("drawingml.chart"),
  rdRichValue: richData("rdrichvalue"),
  rdRichValueStructure: richData("rdrichvaluestructure"),
};

export interface Part {
  kind: keyof typeof KINDS;
  path: string;
  /** Its XML, in pieces. It is asked for once every earlier part has been written. */
  xml(): Iterable<string>;
  /** The parts that it points to, by the `relationshipId` of their positions. */
  related?: Part[];
}

export const relationshipId = (position: number): string => `rId${position + 1}`;

const withRelated = (part: Part): Part[] => [part, ...(part.related ?? []).flatMap(withRelated)];

function relativePath(from: string, to: string): string {
  const [folders, steps] = [from.split("/").slice(0, -1), to.split("/")];
  const shared = folders.filter((folder, depth) => folder === steps[depth]).length;
  return "../".repeat(folders.length - shared) + steps.slice(shared).join("/");
}

function relationshipsOf(owner: string, parts: Part[]): [path: string, xml: string[]] {
  const items = parts.map(({ kind, path }, position) =>
    tag("Relationship", {
      Id: relationshipId(position),
      Type: `${KINDS[kind][1]}/${kind}`,
      Target: relativePath(owner, path),
    }),
  );
  const xml = tag("Relationships", { xmlns: `${SCHEMAS}/package/2006/relationships` }, items.join(""));
  return [owner.replace(/[^/]*$/, "_rels/$&.rels"), [DECLARATION, xml]];
}

function contentTypesXml(parts: Part[]): string {
  const types = [
    tag("Default", { Extension: "rels", ContentType: "application/vnd.openxmlformats-package.relationships+xml" }),
    tag("Default", { Extension: "xml", ContentType: "application/xml" }),
    ...parts.map(({ kind, path }) => tag("Override", { PartName: `/${path}`, ContentType: KINDS[kind][0] })),
  ];
  return tag("Types", { xmlns: `${SCHEMAS}/package/2006/content-types` }, types.join(""));
}

function* documentOf(part: Part): Generator<string> {
  yield DECLARATION;
  yield* part.xml();
}

export function writePackage(workbook: Part): Promise<Uint8Array> {
  const parts = withRelated(workbook);
  return zipParts([
    ["[Content_Types].xml", [DECLARATION, contentTypesXml(parts)]],
    relationshipsOf("", [workbook]),
    ...parts.flatMap(({ path, related }) => (related?.length ? [relationshipsOf(path, related)] : [])),
    ...parts.map((part): [string, Iterable<string>] => [part.path, documentOf(part)]),
  ]);
}

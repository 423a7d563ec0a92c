// What Excel demands of a file, and LibreOffice forgives.
import { strFromU8, unzipSync } from "fflate";
import type { SheetPlan } from "../../src/core/sheet/plan";
import { type StyleName, STYLES } from "../../src/core/sheet/styles";
import { openEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import { Package } from "../../src/hosts/xlsx/package";
import { withValues } from "../../src/hosts/xlsx/patch-cells";
import { XlsxFile } from "../../src/hosts/xlsx/xlsx-file";
import { createEmbedded } from "../support/hosts";
import { withBlockedSpill } from "../support/saved-files";
import { misordered } from "../support/schema-order";
import { xlsxOf } from "./handmade-files";
import { at, lesson, planOf } from "./sample-plan";

const xmlOf = (file: Uint8Array, path: string) => strFromU8(unzipSync(file)[path]);

async function fileOf(...plans: SheetPlan[]) {
  const { workbook } = await createEmbedded();
  await workbook.addSheets(() => plans);
  return workbook.toXlsx();
}

function everything(name: string): SheetPlan {
  const plan = lesson(name);
  const styled = (Object.keys(STYLES) as StyleName[]).map((style, row) => ({ style, area: { ...at("M1:N1"), row } }));
  const [scatter, bars] = plan.charts;
  return {
    ...plan,
    regions: [...plan.regions, ...styled],
    charts: [{ ...scatter, limits: [0, 6] }, bars, { ...bars, kind: "column", yLimits: [0, 5], yFormat: "0.0" }],
    frozenColumns: 1,
    links: [{ cell: at("B1"), text: "Go", target: "total" }],
    colorScales: [at("B3:C4"), at("E3:F4")],
    dropDowns: [{ cell: at("B12"), choices: at("H3:H5") }],
    print: { scale: 80, columnBreaks: [5], titleRows: { first: 0, count: 2 }, area: at("A1:K30") },
  };
}

test("every part that is written is in the schema's order, is typed, and is pointed to", async () => {
  const first = await fileOf(everything("A"), everything("B"), planOf("Empty", {}));
  for (const file of [first, await withBlockedSpill(first, at("C7"))]) {
    expect(misordered(file)).toEqual([]);
    const zip = new Package(file, "a.xlsx");
    const reached = (path: string): string[] => zip.related(path).flatMap((part) => [part.path, ...reached(part.path)]);
    const paths = Object.keys(unzipSync(file)).filter((path) => !/\.rels$|^\[/.test(path));
    const typed = zip
      .tree("[Content_Types].xml")
      .children.flatMap(({ attributes }) => attributes.PartName?.slice(1) ?? []);
    expect([reached("").sort(), typed.sort()]).toEqual([paths.sort(), paths]);
  }
});

test("formats, widths and charts are read back as they were planned", async () => {
  const { workbook } = await createEmbedded();
  const [id] = await workbook.addSheets(() => [{ ...everything("A"), columnWidths: [3, 12, 12, 0, 20] }]);
  const opened = await openEmbeddedWorkbook(await workbook.toXlsx(), "a.xlsx");
  const [planned, read] = [workbook.book.sheet(id), opened.book.state.sheets[0]];
  planned.formats.forEach((format, row, column) => expect(read.formats.get(row, column)).toEqual(format));
  expect([read.columnWidths, read.charts, read.merges]).toEqual([planned.columnWidths, planned.charts, planned.merges]);
  expect(opened.unsupported).toEqual([]);
});

test.each([
  "",
  "<definedNames/>",
  "<definedNames />",
  "<functionGroups/><externalReferences><externalReference/></externalReferences><definedNames/><extLst/>",
  '<functionGroups builtInGroupCount="16"/><pivotCaches/>',
  '<x:definedNames><x:definedName name="a">1</x:definedName></x:definedNames><oleSize/>',
  '<definedNames/><calcPr fullCalcOnLoad="0"/><extLst><ext><definedNames/></ext></extLst>',
  "<extLst><ext><x14:definedNames><x14:definedName/></x14:definedNames></ext></extLst>",
])("patching keeps the schema's order, with %j after the sheets", (workbook) => {
  const rows = "<row><c><f>1</f><extLst/></c><c><f>2</f><v>2</v></c><extLst/></row>";
  const changes = [1, undefined, 3].map((value, column) => ({ cell: { sheet: 0, row: 0, column }, value }));
  const patched = withValues(new XlsxFile(xlsxOf(rows, { workbook }), "a.xlsx"), changes);
  expect(misordered(patched)).toEqual([]);
  expect(new XlsxFile(patched, "a.xlsx").calculationOf("0")).toBe("left to Excel");
});

describe("no formula opens with a stray @", () => {
  /** Excel puts one before such a call, unless the cell is marked as a dynamic array. */
  const plainCalls = (file: Uint8Array) =>
    xmlOf(file, "xl/worksheets/sheet1.xml").match(/<f>[^<]*(INDEX|OFFSET)\([^<]*/g);

  test("in a plan's cells", async () => {
    const formulas = [["=INDEX(A1:A2,2)"], ["=1+OFFSET(A1,1,0)"], ["=A1*2"]];
    const file = await fileOf(planOf("S", { x: ["A1:A2", { values: [[1], [2]] }], y: ["B1:B3", { formulas }] }));
    expect(plainCalls(file)).toBeNull();
    expect(xmlOf(file, "xl/worksheets/sheet1.xml")).toMatch(
      /cm="1"><f t="array" ref="B1">INDEX\(A1:A2,2\)<\/f><v>2<.*<f>A1\*2/,
    );
  });

  test("but a plain formula of an opened file keeps its implicit intersection", async () => {
    const opened = await openEmbeddedWorkbook(
      xlsxOf("<row><c><f>INDEX(B1:B2,0)</f><v>4</v></c><c><v>4</v></c></row>"),
      "a.xlsx",
    );
    expect(plainCalls(await opened.toXlsx())).toEqual(["<f>INDEX(B1:B2,0)"]);
  });
});

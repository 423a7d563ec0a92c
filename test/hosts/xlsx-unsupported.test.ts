import { readFileSync } from "node:fs";
import { openEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { createEmbedded } from "../support/hosts";
import { withXml } from "../support/saved-files";
import { xlsxOf } from "./handmade-files";
import { at, lesson } from "./sample-plan";

const open = (bytes: Uint8Array) => openEmbeddedWorkbook(bytes, "a.xlsx");
const ROW = `<row><c s="1"><v>1</v></c></row>`;

async function lessonFile() {
  const { workbook } = await createEmbedded();
  await workbook.addSheets(() => [lesson("L")]);
  return workbook.toXlsx();
}

test("our own files, and a plain one from a script, lose nothing", async () => {
  expect((await open(await lessonFile())).unsupported).toEqual([]);
  expect((await open(readFileSync("test/fixtures/reading/placeholder-values/table.xlsx"))).unsupported).toEqual([]);
});

test("what saving would leave out is listed with its sheet, even if it is unknown", async () => {
  const styles = `<styleSheet><fonts><font/><font><name val="Arial"/></font><font><strike/></font></fonts>
    <cellXfs><xf/><xf fontId="1"/><xf fontId="2"/></cellXfs></styleSheet>`;
  const tail = `<conditionalFormatting/><hyperlinks><hyperlink ref="A1" r:id="web"/></hyperlinks><novelty/>
    <extLst><ext><x14:dataValidations/></ext></extLst>`;
  expect((await open(xlsxOf(ROW, { styles, tail, related: { vbaProject: "<a/>" } }))).unsupported).toEqual([
    "macros",
    "conditional formatting (on Data)",
    'what the file calls "novelty" (on Data)',
    "data validation, such as drop-down lists (on Data)",
    "links to web pages and files (on Data)",
    "typefaces other than Calibri (on Data)",
  ]);
});

test("a chart of another kind is named", async () => {
  const file = withXml(await lessonFile(), /charts\/chart/, (xml) => xml.replaceAll("c:barChart", "c:pieChart"));
  expect((await open(file)).unsupported).toEqual(['the chart "Bars" (on L)']);
});

test("hidden rows and columns, theme colours and the page set-up are kept", async () => {
  const styles = `<styleSheet><fills><fill/><fill><patternFill patternType="solid"><fgColor theme="4" tint="-0.5"/></patternFill></fill></fills>
    <cellXfs><xf/><xf fillId="1"/></cellXfs></styleSheet>`;
  const theme = `<a:theme><a:clrScheme><a:accent1><a:srgbClr val="4080C0"/></a:accent1></a:clrScheme></a:theme>`;
  const head = `<cols><col min="2" max="2" width="9" hidden="1"/></cols>`;
  const tail = `<pageSetup paperSize="8" orientation="portrait"/><headerFooter><oddHeader>&amp;CMine</oddHeader></headerFooter>`;
  const first = await open(
    xlsxOf(`${ROW}<row hidden="1"><c><v>2</v></c></row>`, { styles, head, tail, related: { theme } }),
  );
  const sheet = (await open(await first.toXlsx())).book.sheet("0");
  expect([sheet.rowHeights[1], sheet.columnWidths[1], sheet.formats.get(0, 0)?.fill]).toEqual([0, 0, "#204060"]);
  expect(sheet.pageSetup?.xml).toBe(tail);
});

test("formulas over an Excel table stay live, and those over another workbook keep their values", async () => {
  const table = `<table displayName="Sales" ref="A1:B4" totalsRowCount="1">
    <tableColumns><tableColumn name="Unit cost"/><tableColumn name="Twice"/></tableColumns></table>`;
  const formula = (text: string, value: number) => `<c><f>${text}</f><v>${value}</v></c>`;
  const twice = (cost: number) =>
    `<row><c><v>${cost}</v></c>${formula("Sales[[#This Row],[Unit cost]]*2", cost * 2)}</row>`;
  const totals = `<row><c/>${formula("SUM(Sales[Twice])", 6)}${formula("ROWS(Sales[#All])+COUNT(Sales[])", 8)}${formula("[1]Rates!A1", 7)}</row>`;
  const workbook = await open(xlsxOf(`<row/>${twice(1)}${twice(2)}${totals}`, { table }));
  await workbook.editSheet("0", [{ kind: "write", area: at("A2"), content: { values: [[10]] } }]);
  const sheet = await openXlsx(await workbook.toXlsx(), "a.xlsx").readSheet();
  expect(["B3", "B4", "C4", "D4"].map((cell) => [sheet.formula(at(cell)), sheet.value(at(cell))])).toEqual([
    ["=$A3*2", 4],
    ["=SUM($B$2:$B$3)", 24],
    ["=ROWS($A$1:$B$4)+COUNT($A$2:$B$3)", 8],
    [undefined, 7],
  ]);
  expect(workbook.unsupported.join()).toMatch(/read other workbooks.*Excel tables/);
});

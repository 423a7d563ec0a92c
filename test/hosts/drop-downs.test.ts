import { createEmbeddedWorkbook, openEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import { createEmbedded, createExcel } from "../support/hosts";
import { xlsxOf } from "./handmade-files";
import { at, lesson } from "./sample-plan";

const dropDowns = [{ cell: { row: 14, column: 1 }, choices: at("H3:H16") }];
const plan = { ...lesson("L"), dropDowns };

async function throughFile(sheet) {
  const workbook = await createEmbeddedWorkbook();
  await workbook.addSheets(() => [sheet]);
  return openEmbeddedWorkbook(await workbook.toXlsx(), "lists.xlsx");
}

test("a drop-down survives a file", async () => {
  const { book, unsupported } = await throughFile(plan);
  expect([book.state.sheets[0].dropDowns, unsupported]).toEqual([dropDowns, []]);
});

test("so do a chart's limits and number formats", async () => {
  const axes = [
    { limits: [0, 1], xFormat: "yyyy-mm-dd", yFormat: "0%" },
    { yLimits: [0, 2], yFormat: "0.0" },
  ];
  const { book } = await throughFile({ ...plan, charts: plan.charts.map((chart, i) => ({ ...chart, ...axes[i] })) });
  expect(book.state.sheets[0].charts).toMatchObject(axes);
});

test.each([
  ['type="list" showErrorMessage="1" sqref="A1"', "$B$1:$B$3"],
  ['type="list" sqref="A1:A9"', "$B$1:$B$3"],
  ['type="list" sqref="A1"', '"a,b"'],
  ['type="whole" sqref="A1"', "$B$1"],
])("any other validation is still reported as lost: %s %s", async (attributes, source) => {
  const tail = `<dataValidations><dataValidation ${attributes}><formula1>${source}</formula1></dataValidation></dataValidations>`;
  const { book, unsupported } = await openEmbeddedWorkbook(
    xlsxOf("<row><c><v>1</v></c></row>", { tail }),
    "rules.xlsx",
  );
  expect([book.state.sheets[0].dropDowns, unsupported]).toEqual([[], [expect.stringContaining("data validation")]]);
});

test("it follows inserted rows, and goes with its choices", async () => {
  const { workbook, user } = await createEmbedded();
  const [id] = await workbook.addSheets(() => [plan]);
  user.insertRows(id, 5, 2);
  expect(workbook.book.sheet(id).dropDowns).toEqual([{ cell: { row: 16, column: 1 }, choices: at("H3:H18") }]);
  user.deleteColumns(id, 7, 1);
  expect(workbook.book.sheet(id).dropDowns).toEqual([]);
});

test("Excel is given it as a list that refuses nothing", async () => {
  const { workbook, office } = await createExcel();
  const [id] = await workbook.addSheets(() => [plan]);
  expect(office.book.sheet(id).dropDowns).toEqual(dropDowns);
  expect(office.settings["L!B15"].ErrorAlert).toMatchObject({ showAlert: false });
});

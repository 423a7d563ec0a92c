import { createEmbeddedWorkbook, openEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import { createExcel } from "../support/hosts";

const area = { row: 1, column: 1, rows: 1, columns: 3 };
const regions = [{ area, style: "plain", content: { values: [[0, 4, "text"]] } }];
const plan = { name: "Image", regions, names: [], charts: [], columnWidths: [], colorScales: [area] };

test("a colour scale survives a file", async () => {
  const workbook = await createEmbeddedWorkbook();
  await workbook.addSheets(() => [plan]);
  const { book, unsupported } = await openEmbeddedWorkbook(await workbook.toXlsx(), "image.xlsx");
  expect(unsupported).toEqual([]);
  expect(book.state.sheets[0].colorScales).toEqual([area]);
});

test("Excel is given it as a conditional format", async () => {
  const { workbook, office } = await createExcel();
  await workbook.addSheets(() => [plan]);
  const [, settings] = Object.entries(office.settings).find(([address]) => address.endsWith("B2:D2"));
  expect(settings.ColorScale).toMatchObject({ minimum: { type: "LowestValue" }, maximum: { color: "#7FB2E5" } });
});

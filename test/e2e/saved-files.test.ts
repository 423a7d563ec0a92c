import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { openEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { at, AWKWARD_TEXT, block, IDENTITY, lesson, planOf, PRODUCT } from "../hosts/sample-plan";
import { createEmbedded } from "../support/hosts";
import { recalculate } from "../support/libreoffice";

test("LibreOffice calculates a saved file to the same values, and its own copy reads and opens", async () => {
  const { workbook } = await createEmbedded();
  await workbook.addSheets(() => [
    lesson(),
    planOf("Next", { W_h: ["A1:B2", { arrayFormula: "='It''s 1'!product" }] }),
  ]);
  // A wrong cached value shows that the answers are LibreOffice's own.
  const parts = unzipSync(await workbook.toXlsx());
  for (const path of ["xl/worksheets/sheet1.xml", "xl/worksheets/sheet2.xml"]) {
    expect(strFromU8(parts[path])).toContain("<v>7</v>");
    parts[path] = strToU8(strFromU8(parts[path]).replace("<v>7</v>", "<v>99</v>"));
  }
  const [theirs] = await recalculate([zipSync(parts)]);

  const reader = openXlsx(theirs, "theirs.xlsx");
  const [first, next] = await Promise.all((await reader.listSheets()).map(({ id }) => reader.readSheet(id)));
  expect([block(first, "product"), block(next, "W_h")]).toEqual([PRODUCT, PRODUCT]);
  expect(block(first, "labels").flat()).toEqual(AWKWARD_TEXT);
  expect([first.formula(at("B6")), first.isSpilled(at("C7"))]).toEqual(["=MMULT(input,TRANSPOSE(W_h))", true]);

  const reopened = await openEmbeddedWorkbook(theirs, "theirs.xlsx");
  await reopened.writeBlocks(first.id, [IDENTITY]);
  const saved = openXlsx(await reopened.toXlsx(), "ours.xlsx");
  expect(block(await saved.readSheet(next.id), "W_h").flat()).toEqual([1, 2, 3, 4]);
});

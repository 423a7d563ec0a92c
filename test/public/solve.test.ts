import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { solveFile } from "../../src/actions/solve/solve-file";
import { agrees, FormulaGraph } from "../../src/formulas/graph";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { localRunner } from "../../src/workers/runner";
import { recalculate } from "../support/libreoffice";
import { publicFile } from "../support/public-data";

const graphOf = async (bytes) => new FormulaGraph(await openXlsx(bytes, "solved.xlsx").readWorkbook());

test("both of the book's sheets reach 73.9, where Solver stopped at 77.03, and LibreOffice gets every stored value", async () => {
  const original = readFileSync(publicFile("transfusion.xlsx"));
  let bytes = original;
  for (const sheet of ["training", "training normalized"]) {
    const result = await solveFile(bytes, "transfusion.xlsx", localRunner, { sheet, allowNegative: true });
    expect(result.loss).toBeLessThanOrEqual(73.9);
    bytes = result.bytes;
  }
  const [before, after] = [unzipSync(original), unzipSync(bytes)];
  expect(Object.keys(after)).toEqual(Object.keys(before));
  const changed = Object.keys(before).filter((path) => Buffer.compare(before[path], after[path]) !== 0);
  expect(changed.sort()).toEqual(["xl/worksheets/sheet3.xml", "xl/worksheets/sheet5.xml"]);

  const [ours, theirs] = await Promise.all([bytes, ...(await recalculate([bytes]))].map(graphOf));
  const cells = [2, 3, 4].flatMap((sheet) => ours.formulaCells(sheet));
  expect(cells.length).toBeGreaterThan(10_000);
  expect(
    cells.filter((cell) => typeof ours.shown(cell) !== "number" || !agrees(ours.shown(cell), theirs.shown(cell))),
  ).toEqual([]);
});

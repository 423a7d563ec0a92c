import { checkIteration } from "../../src/actions/iteration";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { byReference, CASES, expectIteration } from "../lesson/layers/on-sheet";
import { smallSpec } from "../network/stacks";
import { recalculate } from "../support/libreoffice";
import { blockValues, withSheet } from "../support/sheets";

test("LibreOffice calculates every kind of layer as PyTorch and the reference do", async () => {
  const stacks = [...Array(10).keys()].map((seed) => smallSpec(seed));
  const cases = [...CASES, ...stacks.map((spec) => ({ spec, first: byReference(spec) }))];
  const files = [];
  for (const { spec } of cases) files.push(await (await withSheet(spec)).workbook.toXlsx());
  for (const [i, bytes] of (await recalculate(files)).entries()) {
    const file = openXlsx(bytes, "saved.xlsx");
    await expectIteration((name) => blockValues(file, undefined, name), cases[i].first);
    expect((await checkIteration(file)).findings).toEqual([]);
  }
});

import { checkAll } from "../../src/actions/iteration";
import { stepSheet } from "../../src/actions/macro";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { everything, RULE_CASES } from "../lesson/rule-specs";
import { expectClose } from "../support/close";
import { recalculate } from "../support/libreoffice";
import { blockValues, withSheet } from "../support/sheets";

const NAMES = ["output", "loss", "loss_new", "W_h_new", "b_h_new", "W_o_new", "b_o_new"];

test("in LibreOffice, each update rule matches PyTorch at its first and tenth iterations, and passes the check", async () => {
  const files = [];
  for (const { spec } of RULE_CASES) {
    const { workbook } = await withSheet(spec);
    files.push(await workbook.toXlsx());
    for (let i = 0; i < 9; i++) await stepSheet(workbook);
    files.push(await workbook.toXlsx());
  }
  files.push(await (await withSheet({ ...everything(), chain: 2 })).workbook.toXlsx());
  const saved = await Promise.all((await recalculate(files)).map((bytes) => openXlsx(bytes, "saved.xlsx")));

  for (const [i, expected] of RULE_CASES.flatMap(({ first, tenth }) => [first, tenth]).entries()) {
    const { output, loss, loss_new, updatedLayers } = expected;
    const found = await Promise.all(NAMES.map((name) => blockValues(saved[i], undefined, name)));
    expectClose(found, [output, loss, loss_new, updatedLayers.map(({ weights, bias }) => [weights, bias])], 1e-9);
  }
  expect(await blockValues(saved.at(-1), undefined, "scores_status")).toEqual([[0]]);
  for (const file of saved) expect((await checkAll(file)).flatMap(({ findings }) => findings)).toEqual([]);
});

// Workbooks in many people's styles, calculated by LibreOffice. Each in slipped/ is one in varied/ with some cells changed.
import { readdirSync, readFileSync } from "node:fs";
import { applyCorrection } from "../../src/actions/audit";
import { FormulaGraph } from "../../src/formulas/graph";
import { openEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { audited } from "./workbooks";

const filesIn = (folder: string) => readdirSync(`test/fixtures/hand-built/${folder}`);
const bytesOf = (path: string) => readFileSync(`test/fixtures/hand-built/${path}`);
const graphOf = async (reader) => new FormulaGraph(await reader.readWorkbook());

test.each(filesIn("varied"))("%s is sound", async (name) => {
  expect((await audited(openXlsx(bytesOf(`varied/${name}`), name))).verdicts).toEqual(["sound"]);
});

test.each(filesIn("cluttered"))("%s is sound, whatever stands beside its network", async (name) => {
  expect((await audited(openXlsx(bytesOf(`cluttered/${name}`), name))).verdicts).toEqual(["sound"]);
});

test("a reversed error and updates that add are not told apart", async () => {
  const name = "reversed-error-or-steps.xlsx";
  const { networks } = await audited(openXlsx(bytesOf(name), name));
  expect(networks).toMatchObject([{ verdict: "unsure", summary: expect.stringContaining("or in d-y (J5)") }]);
});

test("the mean at the foot of a column of losses is the loss", async () => {
  const { networks } = await audited(openXlsx(bytesOf("cluttered/row-of-means.xlsx"), "row-of-means.xlsx"));
  expect(networks).toMatchObject([{ parts: { loss: "G18" } }]);
});

test("a sound verdict names the formulas that it did not judge", async () => {
  const [{ notes }] = (await audited(openXlsx(bytesOf("cluttered/loss-curve.xlsx"), "loss-curve.xlsx"))).networks;
  expect(notes).toContain(
    "Not judged, as they feed neither the loss nor any update: pure error (D7), rise over run (F7) and tangent at start (L7).",
  );
});

test.each(filesIn("no-network"))("%s is neither faulted nor passed", async (name) => {
  const { verdicts } = await audited(openXlsx(bytesOf(`no-network/${name}`), name));
  expect(verdicts.filter((verdict) => verdict !== "untrained")).toEqual([]);
});

const UNPLACED = ["accumulated-steps.never-reset.xlsx", "logistic-in-epochs.stale-epoch.xlsx"];

test.each(UNPLACED)("%s does not pass", async (name) => {
  expect((await audited(openXlsx(bytesOf(`slipped/${name}`), name))).verdicts).toEqual(["unsure"]);
});

test.each(filesIn("slipped").filter((name) => !UNPLACED.includes(name)))(
  "%s is faulted where it was changed, and any corrections bring back the original's numbers",
  async (name) => {
    const original = await graphOf(openXlsx(bytesOf(`varied/${name.replace(/\..*/, ".xlsx")}`), name));
    const workbook = await openEmbeddedWorkbook(bytesOf(`slipped/${name}`), name);
    const slipped = await graphOf(workbook);
    const { findings, verdicts } = await audited(workbook);
    const isChanged = ({ sheet, area }) => {
      const cell = { ...area, sheet: slipped.sheetNumber(sheet)! };
      return slipped.formulaAt(cell)?.key !== original.formulaAt(cell)?.key;
    };
    expect([verdicts, findings.filter((finding) => !isChanged(finding))]).toEqual([["faulty"], []]);

    if (findings.some(({ changes }) => changes.length === 0)) return;
    for (const { changes } of findings) await applyCorrection(workbook, changes);
    const corrected = await graphOf(workbook);
    const differing = original.workbook.sheets
      .flatMap((_, sheet) => original.formulaCells(sheet))
      .filter((cell) => {
        const [right, now] = [original.shown(cell), corrected.shown(cell)];
        return typeof right === "number" && !(Math.abs(right - (now as number)) <= 1e-8 * Math.abs(right) + 1e-12);
      });
    expect(differing).toEqual([]);
  },
);

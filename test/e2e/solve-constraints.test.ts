import { join } from "node:path";
import { solveFile } from "../../src/actions/solve/solve-file";
import { parseArea } from "../../src/hosts/areas";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { localRunner } from "../../src/workers/runner";
import { completed, fileOf, rowsOf } from "../support/hand-built";
import { recalculate } from "../support/libreoffice";
import { runScript } from "../support/python";

const problems = runScript("/usr/bin/python3", [join(__dirname, "constrained-problems.py")], { seed: 20 });

test.each(problems)(
  "$name variables reaches SciPy's optimum, within its constraints",
  async ({ cells, solver, best }) => {
    const { loss, weights, bytes } = await solveFile(fileOf(cells, { solver }), "own.xlsx", localRunner, {});
    expect(loss / best).toBeCloseTo(1, 6);
    if (solver.neg === 1) expect(weights.filter(({ value }) => value < 0)).toEqual([]);
    const sheet = await openXlsx(bytes, "out.xlsx").readSheet();
    for (let row = 1; row <= solver.num; row++) {
      const excess = Number(sheet.value(parseArea(`C${row}`))) / solver[`rhs${row}`] - 1;
      expect([excess, Math.abs(excess), -excess][solver[`rel${row}`] - 1]).toBeLessThan(2e-9);
    }
  },
);

test("on separable rows, near the boundary or far, LibreOffice gets the promised cross-entropy", async () => {
  const results = [];
  for (const gap of [1, 0.05]) {
    const cells = rowsOf(20, (row) => [
      (row - 10.5) / 2 + Math.sign(row - 10.5) * (gap - 0.25),
      Number(row > 10),
      `=1/(1+EXP(-$Z$1*A${row}-$Z$2))`,
      `=-B${row}*LN(C${row})-(1-B${row})*LN(1-C${row})`,
    ]);
    const file = await completed(fileOf({ ...cells, Z1: 0, Z2: 0, Y1: "=SUM(D1:D20)" }));
    results.push(await solveFile(file, "own.xlsx", localRunner, { loss: "Y1", weights: "Z1:Z2" }));
  }
  for (const [index, bytes] of (await recalculate(results.map(({ bytes }) => bytes))).entries()) {
    expect(results[index].outcome).toBe("no-finite-best");
    expect((await openXlsx(bytes, "out.xlsx").readSheet()).value(parseArea("Y1"))).toBeCloseTo(results[index].loss, 9);
  }
});

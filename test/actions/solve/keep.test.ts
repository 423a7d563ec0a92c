import { keepWeights, restoreWeights } from "../../../src/actions/solve/keep";
import { savedChoices, trainSheet } from "../../../src/actions/solve/train-sheet";
import { parseArea } from "../../../src/hosts/areas";
import { localRunner } from "../../../src/workers/runner";
import { createExcel, HOSTS } from "../../support/hosts";

/** The loss is least, at 0, with 3 in Weights!A1 and −2 in the blank below it. */
async function trainedOn(host) {
  const { workbook, user } = host;
  const weights = user.addSheet("Weights", [[1]]);
  const model = user.addSheet("My model", [[3], [-2]]);
  user.type(model, parseArea("B1"), "=Weights!A1:A2-A1:A2");
  user.type(model, parseArea("C1"), "=SUMSQ(B1#)");
  user.type(model, parseArea("D1"), "=SQRT(2-Weights!A1)");
  const trained = await trainSheet(workbook, localRunner, { loss: "C1", weights: "Weights!A1:A2" });
  const valuesAt = (...addresses) => addresses.map((address) => user.value(weights, parseArea(address)));
  return { ...host, weights, model, trained, valuesAt };
}

describe.each(HOSTS)("$name", ({ create }) => {
  test("only Keep writes, and Restore brings back the old cells, even after a rename", async () => {
    const { workbook, user, weights, model, trained, valuesAt } = await trainedOn(await create());
    expect(valuesAt("A1", "A2")).toEqual([1, null]);
    user.renameSheet(model, "Renamed");
    user.activate(weights);
    const { loss, warning } = await keepWeights(workbook, trained);
    expect(loss).toBeCloseTo(0, 10);
    expect(warning).toBe("1 other cell is now an error, starting with Renamed!D1.");
    expect(valuesAt("A1", "A2")).toEqual([expect.closeTo(3, 6), expect.closeTo(-2, 6)]);
    expect(await restoreWeights(workbook, trained)).toBeUndefined();
    expect(valuesAt("A1", "A2")).toEqual([1, null]);
  });

  test("Restore leaves a weight that was typed after Keep, and says so", async () => {
    const { workbook, user, weights, trained, valuesAt } = await trainedOn(await create());
    await keepWeights(workbook, trained);
    user.type(weights, parseArea("A1"), "9");
    expect(await restoreWeights(workbook, trained)).toMatch(/except for Weights!A1, which you changed/);
    expect(valuesAt("A1", "A2")).toEqual([9, null]);
  });

  test("Keep overwrites copies of random numbers, and Restore brings them back if their sources are in place", async () => {
    const { workbook, user } = await create();
    const [random, id] = [user.addSheet("Random", []), user.addSheet("Own", [[0], [0], [5]])];
    user.type(random, parseArea("A1"), "=RAND()");
    const entries = { A1: "=Random!A1", A2: "=RAND()", B1: "=(A1-3)^2+(A2+2)^2+A3^2" };
    for (const [address, text] of Object.entries(entries)) user.type(id, parseArea(address), text);
    const trained = await trainSheet(workbook, localRunner, { loss: "B1", weights: "A1:A3" });
    const formulas = async () => {
      const sheet = await workbook.readSheet(id, { wholeSheet: true });
      return ["A1", "A2", "A3"].map(parseArea).map((cell) => sheet.formula(cell) ?? sheet.value(cell));
    };
    user.type(random, parseArea("C1"), "drawn again");
    await keepWeights(workbook, trained);
    expect(await formulas()).toEqual([3, -2, 0].map((value) => expect.closeTo(value, 6)));
    await restoreWeights(workbook, trained);
    expect(await formulas()).toEqual([entries.A1, entries.A2, 5]);
    await keepWeights(workbook, trained);
    user.insertRows(random, 0, 1);
    await expect(restoreWeights(workbook, trained)).rejects.toMatchObject({ code: "sheet-edited" });
  });

  test("Keep writes nothing once the data has changed, nor Restore once the weights have moved", async () => {
    const { workbook, user, weights, model, trained, valuesAt } = await trainedOn(await create());
    user.type(model, parseArea("A1"), "4");
    await expect(keepWeights(workbook, trained)).rejects.toMatchObject({ code: "sheet-edited" });
    expect(valuesAt("A1", "A2")).toEqual([1, null]);
    user.type(model, parseArea("A1"), "3");
    await keepWeights(workbook, trained);
    user.insertRows(weights, 0, 1);
    await expect(restoreWeights(workbook, trained)).rejects.toMatchObject({ code: "sheet-edited" });
    expect(valuesAt("A1", "A2")).toEqual([null, expect.closeTo(3, 6)]);
  });
});

test("a failure at any sync of Keep leaves the old weights", async () => {
  const { workbook, office, trained, valuesAt } = await trainedOn(await createExcel());
  let failures = 0;
  for (let isKept = false; !isKept;) {
    expect(valuesAt("A1", "A2")).toEqual([1, null]);
    office.resetCounts();
    office.failAtSync(++failures, { partway: true });
    isKept = await keepWeights(workbook, trained).then(
      () => true,
      () => false,
    );
  }
  expect(failures).toBeGreaterThan(5);
});

test("Excel's names give Solver's set-up, in any language, and only the sheets that it leads to are read", async () => {
  const { workbook, user, office } = await createExcel();
  user.addSheet("Unrelated", [[1]]);
  const id = user.addSheet("Own", [[0, null, 0]]);
  user.type(id, parseArea("A2"), "=(A1-3)^2+(C1-3)^2");
  const names = { opt: "Own!$A$2", adj: "Own!$A$1;Own!$C$1", num: "1", lhs1: "Own!$A$1", rel1: "1", rhs1: "0,5" };
  office.book.restyle(id, {
    formulaNames: Object.entries(names).map(([key, formula]) => ({ name: `solver_${key}`, formula })),
  });
  expect(await savedChoices(workbook, id)).toEqual({ loss: "A2", weights: "A1, C1", goal: "minimum" });
  const { solution, problem } = await trainSheet(workbook, localRunner, {});
  expect(solution.weights.map(({ value }) => value)).toEqual([0.5, expect.closeTo(3, 6)]);
  expect(problem.graph.workbook.sheets[1].used).toBeUndefined();
});

import { runToEnd } from "../../src/core/task";
import { FormulaGraph } from "../../src/formulas/graph";
import { recordCells, recordPath } from "../../src/formulas/recording";
import { cellsOf } from "../../src/formulas/workbook-snapshot";
import { parseArea } from "../../src/hosts/areas";
import { createEmbedded, HOSTS } from "../support/hosts";
import { NUMBERS, randomFormulas } from "./random-formulas";

const at = (address, sheet = 1) => ({ ...parseArea(address), sheet });
const INPUTS = cellsOf(at("A1:C3"));

/** The second sheet has `numbers` from A1, and these entries typed in. */
async function graphWith(entries, numbers = NUMBERS, create = createEmbedded) {
  const { workbook, user } = await create();
  const id = user.addSheet("Own", numbers);
  for (const [address, text] of entries) user.type(id, parseArea(address), text);
  return new FormulaGraph(await workbook.readWorkbook());
}

test("a tape gives IronCalc's values for other inputs, and the derivatives of its central differences", async () => {
  const formulas = randomFormulas(11, 400).map(({ text }) => text);
  const entries = formulas.map((formula, i) => [`E${4 * i + 1}`, `=SUM(${formula})`]);
  const other = NUMBERS.map((row, i) => row.map((x, j) => 0.31 - x * 0.83 + 0.07 * i * j));
  const direction = [0.3, -0.9, 0.5, 0.8, 0.2, -0.4, 0.6, -0.7, 0.1];
  const STEP = 1e-6;
  const moved = (by) => other.map((row, i) => row.map((x, j) => x + by * direction[3 * i + j]));
  const [graph, here, below, above] = await Promise.all(
    [NUMBERS, other, moved(-STEP), moved(STEP)].map((numbers) => graphWith(entries, numbers)),
  );
  const { tape, nodeAt, unsupported } = recordCells(graph, [...INPUTS, ...graph.formulaCells(1)]);
  expect(unsupported).toEqual([]);
  const inputs = INPUTS.map(nodeAt);
  const values = tape.values.slice();
  other.flat().forEach((x, index) => (values[inputs[index]] = x));
  tape.forward(values);

  const wrong = [];
  let derivativesCompared = 0;
  formulas.forEach((formula, i) => {
    const cell = at(`E${4 * i + 1}`);
    const [ours, theirs] = [values[nodeAt(cell)], here.shown(cell)];
    // Nothing here is text, so this is IronCalc lacking a function on arrays.
    if (theirs.error === "#VALUE!") return;
    // Unlike Excel, IronCalc lets a comparison swallow an array's errors.
    if (Number.isNaN(ours) && (typeof theirs === "object" || /[<>=]/.test(formula))) return;
    if (!(Math.abs(ours - theirs) <= 1e-9 * Math.max(1, Math.abs(theirs)))) wrong.push({ formula, ours, theirs });
    if (formula.includes("ROUND")) return;
    const derivative = tape
      .gradient(nodeAt(cell), inputs, values)
      .reduce((sum, x, index) => sum + x * direction[index], 0);
    const difference = (above.shown(cell) - below.shown(cell)) / (2 * STEP);
    // SQRT has no derivative at 0.
    if (!Number.isFinite(derivative) && formula.includes("SQRT")) return;
    if (!(Math.abs(derivative - difference) <= 1e-5 * Math.max(1, Math.abs(difference), Math.abs(ours))))
      wrong.push({ formula, derivative, difference });
    derivativesCompared += Number(derivative !== 0);
  });
  expect(wrong).toEqual([]);
  expect(derivativesCompared).toBeGreaterThan(150);
});

test.each(HOSTS)("$name: derivatives pass through spills, lookups and other sheets", async ({ create }) => {
  const graph = await graphWith(
    [
      ["E1", "=A1:B2*2"],
      ["H1", "up"],
      ["H2", "down"],
      ["I1", "=F2+A1"],
      ["I2", "=SUM(E1#)*Own!C1"],
      ["K1", '=VLOOKUP("DOWN",H1:I2,2,FALSE)+INDEX(I:I,MATCH("up",H:H,0))'],
    ],
    NUMBERS,
    create,
  );
  const { tape, nodeAt, mismatches } = runToEnd(recordPath(graph, INPUTS, at("K1")));
  expect(mismatches).toEqual([]);
  const derivatives = tape.gradient(nodeAt(at("K1")), INPUTS.map(nodeAt));
  [5.2, 4.2, -2, 4.2, 6.2, 0, 0, 0, 0].forEach((derivative, index) =>
    expect(derivatives[index]).toBeCloseTo(derivative, 12),
  );
});

test("a whole recording takes what it can't follow as an input, and can try another formula", async () => {
  const graph = await graphWith([
    ["E1", "=RANK(A1,A1:C3)+1"],
    ["E2", "=E1*A1+G9"],
    ["E3", "=E2"],
    ["E4", "=E4+1"],
  ]);
  const { tape, nodeAt, cellOf, unsupported, mismatches, recordFormula } = recordCells(graph, graph.formulaCells(1));
  expect(unsupported.map(({ cell, reason }) => `${graph.address(cell)} ${reason}`)).toEqual([
    "Own!E1 uses RANK, which Gridprop cannot calculate",
    "Own!E4 has a circular reference through E4",
  ]);
  expect(mismatches).toEqual([]);
  const nodes = ["E1", "G9", "E2", "E3"].map((address) => nodeAt(at(address)));
  expect(nodes.map((node) => tape.operation(node))).toEqual(["input", "input", "+", "copy"]);
  expect(nodes.map((node) => graph.address(cellOf(node), 1))).toEqual(["E1", "G9", "E2", "E3"]);
  expect(tape.gradient(nodes[3], [nodeAt(at("A1")), nodes[1]])).toEqual([5, 1]);
  const [tried] = recordFormula("=E1*C1", at("E2"));
  expect([tape.values[tried], nodeAt(at("E2"))]).toEqual([10.5, nodes[2]]);
});

test("filled ranges are the rectangles of one formula", async () => {
  const graph = await graphWith([
    ["E1", "=A1*$C$1"],
    ["E2", "=A2*$C$1"],
    ["F1", "=B1*$C$1"],
    ["F2", "=B2*$C$1"],
    ["E3", "=A3*C3"],
  ]);
  const ranges = graph.filledRanges(1);
  expect(ranges.map(({ area }) => graph.address(area, 1))).toEqual(["E1:F2", "E3"]);
  expect(ranges[0].formula.textAt(at("G7"))).toBe("=C7*$C$1");
  expect(graph.precedents(at("F2")).map((area) => graph.address(area, 1))).toEqual(["B2", "C1"]);
});

// Random expressions, to hold each operation's text and gradient rule to its value.
import fc from "fast-check";
import { build, total as totalOf } from "../../src/core/matrix";
import { seededRandom } from "../../src/core/random";
import { ONE } from "../../src/network/graph/axis";
import { backward } from "../../src/network/graph/backward";
import { calculator } from "../../src/network/graph/calculate";
import { add, apply, divide, multiply, negate, subtract } from "../../src/network/graph/operations/elementwise";
import { gather } from "../../src/network/graph/operations/gather";
import { given } from "../../src/network/graph/operations/leaves";
import { product } from "../../src/network/graph/operations/product";
import { rowMaxima, rowTotals } from "../../src/network/graph/operations/reduce";
import { reshape, transposed } from "../../src/network/graph/operations/reshape";
import { columnsOf, concatenate } from "../../src/network/graph/operations/slice";
import { cellText } from "../../src/network/graph/print";
import { expectClose } from "../support/close";

const three = { of: "positions", size: 3 } as const;
const square = { rows: three, columns: three };
const [a, b] = ["a", "b"].map((name) => given({ name, layer: 0 }, square));
const column = given({ name: "column", layer: 0 }, { rows: three, columns: ONE });
const gathering = { examples: 1, indices: () => [4, 4, -1, 0, 8, 2, 2, 2, 7], channels: 1, python: "", noun: "copies" };

function randomExpression(random, depth) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  if (depth === 0) return pick([a, b]);
  const next = () => randomExpression(random, depth - 1);
  const partner = () =>
    pick([next, () => column, () => transposed(column), () => rowTotals(next()), () => rowMaxima(next())])();
  const part = (offset, size) => columnsOf(next(), offset, { of: "positions", size });
  return pick([
    () => pick([add, subtract, multiply])(next(), partner()),
    () => subtract(partner(), next()),
    () => divide(next(), add(2, apply("sigmoid", partner()))),
    () => negate(next()),
    () => apply(pick(["sigmoid", "tanh", "gelu", "linear"]), next()),
    () => product(next(), next(), { transposeLeft: random() < 0.5, transposeRight: random() < 0.5 }),
    () => concatenate("columns", [part(1, 2), part(2, 1)], square),
    () => reshape(reshape(next(), { rows: ONE, columns: { of: "positions", size: 9 } }), square),
    () => gather(next(), square, gathering),
  ])();
}

const anyCase = fc.nat(1e6).map((seed) => {
  const random = seededRandom(seed);
  const draw = ({ rows, columns }) => build(rows.size, columns.size, () => 2 * random() - 1);
  const error = given({ name: "error", layer: 0 }, square);
  const block = { ...randomExpression(random, 3), label: { name: "block", layer: 0 } };
  return { block, error, givens: new Map([a, b, column, error].map((node) => [node, draw(node)])) };
});

const valuesOn = (givens) => calculator((node) => givens.get(node));

test("the derived gradient of any expression is its gradient by finite differences", () => {
  const property = fc.property(anyCase, ({ block, error, givens }) => {
    const { errors } = backward([block, error], block, error, [a, b, column]);
    const weighed = (values) => totalOf(valuesOn(values)(multiply(block, error)));
    for (const leaf of [a, b, column]) {
      const own = givens.get(leaf);
      const nudged = (i, j, by) => weighed(new Map(givens).set(leaf, own.with(i, own[i].with(j, own[i][j] + by))));
      const measured = own.map((row, i) => row.map((_, j) => (nudged(i, j, 1e-6) - nudged(i, j, -1e-6)) / 2e-6));
      expectClose(valuesOn(givens)(errors.get(leaf) ?? multiply(0, leaf)), measured, 1e-6, leaf.label.name);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a cell's formula, with its brackets, calculates the cell's value", () => {
  const functions = {
    IF: (c, x, y) => (c ? x : y),
    EXP: Math.exp,
    TANH: Math.tanh,
    SQRT: Math.sqrt,
    MAX: Math.max,
    PI: () => Math.PI,
  };
  const property = fc.property(anyCase, fc.nat(2), fc.nat(2), ({ block, givens }, row, column) => {
    const text = cellText(
      block,
      [row, column],
      "formula",
      (node, i, j) => givens.get(node) && `(${givens.get(node)[i][j]})`,
    );
    const value = new Function(...Object.keys(functions), `return ${text.replaceAll("^", "**")}`)(
      ...Object.values(functions),
    );
    expectClose(value, valuesOn(givens)(block)[row][column], 1e-10, text);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

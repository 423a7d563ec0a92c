import fc from "fast-check";
import { valuesIn } from "../../src/core/sheet/reading";
import { Calculation } from "../../src/formulas/calculation";
import { FormulaGraph } from "../../src/formulas/graph";
import { parseFormula, SPILL_FUNCTION } from "../../src/formulas/syntax";
import { parseArea } from "../../src/hosts/areas";
import { createEmbedded } from "../support/hosts";

// Microsoft's table of operator precedence, loosest first. Every infix operator groups from the left.
const LEVELS = ["= < > <= >= <>", "&", "+ -", "* /", "^", "%", "u- u+ u@", ":", "#"].map((level) => level.split(" "));
const levelOf = (tree) => {
  const level = LEVELS.findIndex((operators) => Array.isArray(tree) && operators.includes(tree[0]));
  return level < 0 ? LEVELS.length : level;
};

/** With only the brackets that the table calls for. `gap` gives the white space round an operator. */
function printed(tree, gap, least = 0) {
  if (!Array.isArray(tree)) return tree;
  const [name, a, b] = tree;
  const level = levelOf(tree);
  const spaced = (text) => (text === ":" ? text : gap() + text + gap());
  let text;
  if (level === LEVELS.length) text = `${name}(${gap()}${printed(a, gap)}${spaced(",")}${printed(b, gap)}${gap()})`;
  else if (b !== undefined) text = printed(a, gap, level) + spaced(name) + printed(b, gap, level + 1);
  else text = name[0] === "u" ? name[1] + gap() + printed(a, gap, level) : printed(a, gap, level) + name;
  return level < least ? `(${gap()}${text}${gap()})` : text;
}

function treeOf(node) {
  if (node.type === "Literal") return node.value < 0 ? ["u-", node.raw.slice(1)] : node.raw;
  if (node.type === "ReferenceIdentifier") return node.value;
  if (node.type === "ArrayExpression") return `{${node.elements[0].map(({ raw }) => raw)}}`;
  const operands = node.arguments.map(treeOf);
  if (node.callee) return [node.callee.name === SPILL_FUNCTION ? "#" : node.callee.name, ...operands];
  return [(operands.length === 1 && node.operator !== "%" ? "u" : "") + node.operator, ...operands];
}

test("generated formulas parse to the trees that they were printed from", () => {
  const pick = fc.constantFrom;
  const cell = pick("B31", "$C$2");
  const spill = fc.tuple(
    pick("#"),
    fc.oneof(cell, pick("Other!A1", "'a:b (#)'!A1", "weights", ["INDEX", "A1:A3", "2"])),
  );
  const leaf = fc.oneof(
    pick("2", "0.5", "1E-3", '"#"', "TRUE", "{1,-2}", "A1:B2", "rate", "Sales[#Data]"),
    cell,
    spill,
    fc.tuple(pick(":"), spill, cell),
    fc.tuple(pick(":"), cell, fc.tuple(pick("#"), cell)),
  );
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.tuple(pick("u-", "u+", "u@", "%"), tie("tree")),
      fc.tuple(pick(...LEVELS.slice(0, 5).flat(), "SUM"), tie("tree"), tie("tree")),
      fc.tuple(pick("+", "-", "*", "/", "^", "MAX"), tie("tree"), tie("tree")),
    ),
  }));
  fc.assert(
    fc.property(tree, fc.infiniteStream(pick("", "", "", " ", "\n")), (expected, gaps) => {
      const text = `=${printed(expected, () => gaps.next().value)}`;
      expect({ text, tree: treeOf(parseFormula(text)) }).toEqual({ text, tree: expected });
    }),
    { seed: 3, numRuns: 4000 },
  );
});

test.each([
  ["=1/(1+EXP(-C1#))", (z) => 1 / (1 + Math.exp(-z))],
  ["=-C1#^2", (z) => z * z],
  ["=2^-C1#-1", (z) => 2 ** -z - 1],
  ["=--C1#%", (z) => z / 100],
  ["=C1#*-Own!C1#", (z) => -z * z],
])("%s works on each cell of the spill, in the graph and in the embedded host", async (formula, expected) => {
  const { workbook, user } = await createEmbedded();
  const id = user.addSheet("Own", [[0.5], [-1.5]]);
  user.type(id, parseArea("C1"), "=A1:A2*2");
  user.type(id, parseArea("E1"), formula);
  const sheet = await workbook.readSheet(id, { wholeSheet: true });
  const values = [1, -3].map((z) => [expect.closeTo(expected(z), 12)]);
  expect(new Calculation(new FormulaGraph(sheet), []).valuesIn(parseArea("E1:E2"))).toEqual(values);
  expect(valuesIn(sheet, parseArea("E1:E2"))).toEqual(values);
});

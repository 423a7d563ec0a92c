// The operations that choose by a number: some of a record's inputs, a tree's leaf, or a class.
import { build } from "../../core/matrix";
import type { ClassCoding } from "../../data/prepare/target";
import type { Node, Printer } from "../../network/graph/node";
import { indexes } from "../../network/graph/text";
import { treeCount, type Trees } from "../estimators/trees";
import {
  BY_KERNEL,
  type LambdaPrinter,
  type ModelOperation,
  type OnnxPrinter,
  recordNode,
  type Stored,
  stored,
  storedTexts,
  widthOf,
} from "./nodes";

/** About what a LOOKUP costs, in multiplications. */
const LOOKUP_WORK = 10;

/** INDEX at many places. Excel does them at once, which is far quicker; a spreadsheet that can't takes them in turn. */
export function indexAll(print: LambdaPrinter, table: string, rows: string, columns: string): string {
  const inTurn = "MAP(down+0*across,across+0*down,LAMBDA(one_down,one_across,INDEX(grid,one_down,one_across)))";
  const body = `LET(at_once,INDEX(grid,down,across)+0,IF(ISERROR(SUM(at_once)),${inTurn},at_once))`;
  return `${print.helper("index", ["grid", "down", "across"], body)}(${table},${rows},${columns})`;
}

function picked(print: LambdaPrinter, x: Node, places: Node): string {
  return indexAll(print, widthOf(x) === 1 ? `HSTACK(${print.text(x)})` : print.text(x), "1", print.text(places));
}

/** 1, 2, 3 …, for LOOKUP, which takes an array of keys in any spreadsheet where INDEX does not. */
function keysOf(x: Node): Node {
  return stored("input_numbers", [indexes(widthOf(x)).map((index) => index + 1)], { row: 0, column: 0 });
}

function lookUp(print: Printer, x: Node, places: string | undefined, keys: Node): string {
  // Not every spreadsheet takes one cell for a list.
  return widthOf(x) === 1 ? `(${print.text(x)}+0*${places})` : `LOOKUP(${places},${print.text(keys)},${print.text(x)})`;
}

function fromZero(print: OnnxPrinter, places: string): string {
  return print.cast(print.node("Sub", [places, print.scalar(1)]), "int64");
}

const PICK: ModelOperation<number[]> = {
  name: "pick",
  value: ([x], { attributes }) => x.map((row) => attributes.map((index) => row[index])),
  text(print, { operands: [x, places, keys] }) {
    const { notation, text } = print;
    if (notation === "formula") return lookUp(print, x, text(places), keys);
    return `${text(x)}[:, np.ravel(${text(places)}).astype(int) - 1]`;
  },
  cell: (print, { operands: [x], attributes }, _, column) => print.cell(x, 0, attributes[column]),
  lambda: (print, { operands: [x, places] }) => (widthOf(places) > 1 ? picked(print, x, places) : undefined),
  onnx: (print, { operands: [x], attributes }) =>
    print.node("Gather", [print.of(x), print.constant("int64", attributes)], { axis: 1 }),
  work: (result) => 2 * LOOKUP_WORK * widthOf(result),
};

/** The columns of the step `x` at these places, which count from 1. */
export function pick(x: Node, places: Node<Stored>): Node {
  const chosen = places.attributes.values[0].map((place) => place - 1);
  return recordNode(PICK, [x, places, keysOf(x)], chosen.length, chosen);
}

const ENTRY: ModelOperation<null> = {
  name: "entry",
  value: ([places, , values]) => places.map(([place]) => values[place - 1]),
  text: ({ notation, text }, { operands: [place, , values] }) =>
    notation === "formula" ? undefined : `${text(values)}[np.ravel(${text(place)}).astype(int) - 1]`,
  cell: (print, { operands: [place, keys, values] }) =>
    `LOOKUP(${print.cell(place, 0, 0)},${print.text(keys)},${print.text(values)})`,
  lambda: (print, { operands: [place, , values] }) => `INDEX(${print.text(values)},${print.cell(place, 0, 0)},1)`,
  onnx: (print, { operands: [place, , values] }) =>
    print.node("Gather", [
      print.node("Squeeze", [print.of(values), print.constant("int64", [1])]),
      fromZero(print, print.of(place)),
    ]),
  work: () => LOOKUP_WORK,
};

/** The number at this place, from 1, in a stored column. `keys` is a column of 1, 2, 3 … */
export function entryAt(place: Node, keys: Node, values: Node): Node {
  return recordNode(ENTRY, [place, keys, values], 1, null);
}

// Each test that holds adds a power of 2 to its tree's first leaf number. The leaves that this picks are added up.
const TREES: ModelOperation<Trees> = {
  name: "trees",
  value: BY_KERNEL,
  text: ({ notation, text }, { operands }) =>
    notation === "formula" ? undefined : `_tree_sums(${operands.slice(0, 4).map(text).join(", ")})`,
  cell(print, { operands, attributes: { depth } }, _, output) {
    const [features, places, thresholds, leaves, firstLeaves, leafNumbers, keys] = operands;
    const down = (block: Node, column: number): string | undefined =>
      print.range(block, { row: 0, column, rows: block.rows.size, columns: 1 });
    const tests = indexes(depth).map((level) => {
      const tested = lookUp(print, features, down(places, level), keys);
      return `${2 ** level}*(${tested}>${down(thresholds, level)})`;
    });
    const leaf = [print.text(firstLeaves), ...tests].join("+");
    return `SUMPRODUCT(LOOKUP(${leaf},${print.text(leafNumbers)},${down(leaves, output)}))`;
  },
  lambda(print, { operands: [features, places, thresholds, leaves, firstLeaves], attributes: { depth, outputs } }) {
    const answers = print.step("tree_answers", `(${picked(print, features, places)}>${print.text(thresholds)})*1`);
    const powers = `{${indexes(depth)
      .map((level) => 2 ** level)
      .join(";")}}`;
    const leaf = print.step("tree_leaf", `${print.text(firstLeaves)}+MMULT(${answers},${powers})`);
    const total = (output: string): string => `SUM(${indexAll(print, print.text(leaves), leaf, output)})`;
    return outputs === 1 ? total("1") : `MAP(SEQUENCE(1,${outputs}),LAMBDA(_0,${total("_0")}))`;
  },
  python: `def _tree_sums(features, tested, thresholds, leaves):
    """A tree's tests spell its leaf's number in binary."""
    depth, total = tested.shape[1], 0
    for tree, (places, levels) in enumerate(zip(tested.astype(int) - 1, thresholds)):
        total = total + leaves[tree * 2**depth + (features[:, places] > levels) @ 2 ** np.arange(depth)]
    return total`,
  // In plain tensor operators, as ONNX's own tree operators give only float32.
  onnx(print, { operands, attributes: { depth } }) {
    const [features, places, thresholds, leaves, firstLeaves] = operands.slice(0, 5).map(print.of);
    const tested = print.node("Gather", [features, fromZero(print, places)], { axis: 1 });
    const answers = print.cast(print.node("Greater", [tested, thresholds]), "double");
    const powers = print.constant(
      "double",
      indexes(depth).map((level) => 2 ** level),
    );
    const leaf = print.node("Add", [print.node("MatMul", [answers, powers]), print.node("Transpose", [firstLeaves])]);
    const reached = print.node("Gather", [leaves, fromZero(print, leaf)]);
    return print.node("ReduceSum", [reached, print.constant("int64", [1])], { keepdims: 0 });
  },
  work: ({ attributes: trees }) => LOOKUP_WORK * treeCount(trees) * (trees.depth + 1) * trees.outputs,
};

/** The total of each record's leaves. `features` is a step. */
export function leafTotals(features: Node, trees: Trees): Node {
  const { depth, outputs } = trees;
  const count = treeCount(trees);
  const grid = (values: number[], columns: number): number[][] =>
    build(values.length / columns, columns, (row, column) => values[row * columns + column]);
  const operands = [
    features,
    stored(
      "tree_inputs",
      grid(
        trees.features.map((feature) => feature + 1),
        depth,
      ),
    ),
    stored("tree_thresholds", grid(trees.thresholds, depth)),
    stored("tree_leaves", grid(trees.leaves, outputs), { row: 0, column: 1 }),
    stored(
      "tree_first_leaves",
      build(count, 1, (tree) => (tree << depth) + 1),
    ),
    stored(
      "tree_leaves",
      build(count << depth, 1, (leaf) => leaf + 1),
      { row: 0, column: 0 },
    ),
    keysOf(features),
  ];
  return recordNode(TREES, operands, outputs, trees);
}

const CLASS: ModelOperation<string[]> = {
  name: "class",
  value: BY_KERNEL,
  text: ({ notation, text }, { operands: [place] }) =>
    notation === "formula" ? undefined : `[CLASSES[int(place) - 1] for place in np.ravel(${text(place)})]`,
  // Not INDEX: it can return a range, so Excel would show it as @INDEX on opening a file.
  cell: (print, { operands: [place, classes], attributes }) =>
    `CHOOSE(${[print.cell(place, 0, 0), ...attributes.map((_, row) => print.cell(classes, row, 0))].join()})`,
  lambda: (print, { operands: [place, classes] }) => `INDEX(${print.text(classes)},${print.cell(place, 0, 0)},1)`,
  onnx: (print, { operands: [place], attributes }) =>
    print.node("Gather", [print.constant("string", attributes), fromZero(print, print.of(place))]),
};

/** The class at this place, from 1. */
export function classAt(place: Node, { labels }: ClassCoding): Node {
  return recordNode(CLASS, [place, storedTexts("classes", labels.length)], 1, labels);
}

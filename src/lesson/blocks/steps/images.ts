// The steps of convolution and pooling, forward and back.
import { asColumn, build, map, maximum, sum } from "../../../core/matrix";
import { expressionOf, is, type Node } from "../../../network/graph/node";
import { copiesOf, type Gathering } from "../../../network/graph/operations/gather";
import { ONE_HOT } from "../../../network/graph/operations/one-hot";
import { SIGN_REVERSED } from "../common-mistakes";
import { copy } from "./forward";
import { nodeOf, rewritten, type Step, step, valuesOf } from "./step";

export const patches: Step = {
  ...copy,
  sentence(cell) {
    const { attributes, columns } = nodeOf(cell) as Node<Gathering>;
    const indices = attributes.indices();
    return indices[(cell.row * columns.size + cell.column) % indices.length] < 0
      ? "Padding: here the patch hangs over the edge of the image, which counts as 0."
      : copy.sentence!(cell);
  },
  mistakes: [
    {
      name: "filter-flipped",
      label: "filter flipped",
      lesson: "Each patch is back to front, as if the filter were flipped. Neural networks lay it on as it stands.",
      outcomes: (s) => {
        const { channels } = (nodeOf(s) as Node<Gathering>).attributes;
        const mirrored = (patch: number[], i: number): number =>
          patch[patch.length - channels - i + 2 * (i % channels)];
        return [s.expected.map((patch) => patch.map((_, i) => mirrored(patch, i)))];
      },
    },
  ],
};

export const patchErrors = step<"errors">({
  parts: ["errors"],
  caption: () => "Added over the patches that hold it",
  sentence: () => "This cell was copied into every patch that covers it, so its error is the sum of theirs.",
  reason: () => "Patches overlap. Each cell of the image collects the errors of all its copies.",
  mistakes: [
    SIGN_REVERSED,
    {
      name: "overlap-forgotten",
      label: "overlap forgotten",
      lesson: "Only one patch is counted. Patches overlap, so a cell's error is the sum over all that cover it.",
      outcomes: (s) => {
        const node = nodeOf(s) as Node<Gathering>;
        const all = node.attributes.indices();
        return [0, -1].map((which) => {
          const indices = all.map((index, cell) => (copiesOf(node.attributes, index).at(which) === cell ? index : -1));
          return valuesOf({ ...node, attributes: { ...node.attributes, indices: () => indices } }, s);
        });
      },
    },
  ],
});

export const winner = step<"tiles">({
  parts: ["tiles"],
  caption: () => "Where its largest is",
  sentence: () => "Which cell of this tile is the largest, or the first of equal ones. Only it will get an error.",
  reason: () => "We note where each tile's largest value is, because the error will go back the same way.",
  format: "general",
  crossings: (one, other) => `SUM((${one.name}<>${other.name})*1)`,
  mistakes: [
    {
      name: "last-of-equals",
      label: "last of equal values",
      lesson: "Of equal values, this takes the last. The first one wins.",
      outcomes: ({ operands }) => [asColumn(operands.tiles.map((tile) => tile.lastIndexOf(maximum(tile)) + 1))],
    },
  ],
});

export const pooling = step<"tiles">({
  parts: ["tiles"],
  caption: () => "Each tile's largest value",
  sentence: () => "The largest value in one tile: how strongly a feature shows there, wherever in the tile it is.",
  reason: () => "Only each tile's largest value goes on. The map shrinks, and a small shift hardly changes it.",
  mistakes: [
    {
      name: "average-pooling",
      label: "mean for maximum",
      lesson: "This is each tile's mean. Max pooling keeps its largest value.",
      outcomes: ({ operands: { tiles }, using }) => [
        using({ tiles: build(tiles.length, tiles[0].length, (row) => sum(tiles[row]) / tiles[row].length) }),
      ],
    },
  ],
});

export const routedErrors = step({
  caption: () => "Only each tile's winner is blamed",
  sentence: () =>
    "Its tile's error if this cell was the largest there. Otherwise 0, as a small change to it changes nothing.",
  reason: () => "Only the largest value of each tile went forward, so the tile's whole error goes back to it.",
  mistakes: [
    SIGN_REVERSED,
    {
      name: "error-to-whole-tile",
      label: "error given to the whole tile",
      lesson: "Every cell of the tile gets some error. Only the largest went forward, so it alone gets it all.",
      outcomes: (s) => {
        const { size } = expressionOf(nodeOf(s)).find((node) => is(node, ONE_HOT))!.columns;
        const everywhere = (node: Node): Node => ({
          ...node,
          operation: { ...ONE_HOT, value: ([x]) => x.map(() => Array(size).fill(1)) },
        });
        const whole = valuesOf(
          rewritten(nodeOf(s), (node) => (node.operation === ONE_HOT ? everywhere(node) : node)),
          s,
        );
        return [whole, map(whole, (value) => value / size)];
      },
    },
  ],
});

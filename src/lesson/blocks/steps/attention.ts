// Attention's products, forward and back, and its mask.
import { map, type Matrix } from "../../../core/matrix";
import { expressionOf, is, type Node } from "../../../network/graph/node";
import { isApplied } from "../../../network/graph/operations/elementwise";
import { PRODUCT, type Product } from "../../../network/graph/operations/product";
import type { Suspect } from "../block";
import { MISSING_TRANSPOSE, scaledBy, SIGN_REVERSED } from "../common-mistakes";
import { nodeOf, rewritten, step, valuesOf } from "./step";

/** √d, if the block is divided by it. */
function scaleOf(suspect: Suspect): number | undefined {
  const root = expressionOf(nodeOf(suspect)).find((node) => !node.label && isApplied(node, "sqrt"));
  return root && valuesOf(root, suspect)[0][0];
}

/** The block's values with each of its products changed, unless `change` can't change one. */
function withProducts(suspect: Suspect, change: (product: Node<Product>) => Node | false): Matrix | false {
  const products = expressionOf(nodeOf(suspect))
    .filter((node) => node === nodeOf(suspect) || !node.label)
    .filter((node) => is(node, PRODUCT));
  if (!products.every(change)) return false;
  return valuesOf(
    rewritten(nodeOf(suspect), (node) => (is(node, PRODUCT) && change(node)) || node),
    suspect,
  );
}

/** The product with one operand turned the other way, if each example's part of that operand is square. */
function flipped(product: Node<Product>, side: 0 | 1): Node | false {
  const [{ rows, columns }, { attributes }] = [product.operands[side], product];
  const flag = side === 0 ? "transposeLeft" : "transposeRight";
  return (
    rows.size === attributes.groups * columns.size && {
      ...product,
      attributes: { ...attributes, [flag]: !attributes[flag] },
    }
  );
}

export const withinExamples = step<string>({
  caption: () => "Within each example",
  mistakes: [
    {
      name: "forgotten-scale",
      label: "forgotten scale",
      lesson: "The division by √d is forgotten, where d is the length of a key. It keeps softmax from saturating.",
      outcomes: (s) => [scaleOf(s)].map((root) => !!root && scaledBy(s, root)),
    },
    {
      name: "scale-without-root",
      label: "divided by d, not √d",
      lesson: "It is divided by the length of a key. The scale is the square root of that.",
      outcomes: (s) => [scaleOf(s)].map((root) => !!root && scaledBy(s, 1 / root)),
    },
    SIGN_REVERSED,
    {
      ...MISSING_TRANSPOSE,
      outcomes: (s) => [
        withProducts(s, (product) => {
          const { transposeLeft, transposeRight } = product.attributes;
          return (transposeLeft || transposeRight) && flipped(product, transposeLeft ? 0 : 1);
        }),
      ],
    },
    {
      name: "steps-swapped",
      label: "rows and columns swapped",
      lesson:
        "Rows and columns are swapped. In the scores, a row is the step that looks, and a column the step that is looked at.",
      outcomes: (s) => [
        withProducts(s, (product) =>
          product.attributes.transposeRight
            ? { ...product, operands: product.operands.toReversed() }
            : !product.attributes.transposeLeft && flipped(product, 0),
        ),
      ],
    },
  ],
});

export const causalMask = step({
  caption: () => "1 where a step may look",
  sentence: () => "1 if the column's step is not later than the row's, so that it may be looked at. Otherwise 0.",
  reason: () => "A causal layer may not look ahead, so we mark the steps that each step may look at.",
  format: "general",
  mistakes: [
    {
      name: "mask-reversed",
      label: "mask reversed",
      lesson: "This lets a step see the future. It may look only at itself and the steps before it.",
      outcomes: ({ expected }) => [
        map(expected, (allowed) => 1 - allowed),
        expected.map((row, i) => row.map((_, column) => Number(column >= i % row.length))),
      ],
    },
  ],
});

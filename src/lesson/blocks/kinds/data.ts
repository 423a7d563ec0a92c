// The examples: their inputs and their targets.
import { build, map, type Matrix, sum } from "../../../core/matrix";
import type { Random } from "../../../core/random";
import { outputLayer } from "../../../network/layers/kinds";
import { hasTokenTargets } from "../../../network/loss-graph";
import { type Block, constant, type ConstantKind, type Subject } from "../block";
import { valuesAround } from "../trial-values";

function tokensFor({ rows, columns }: Block, vocabulary: number, random: Random): Matrix {
  return build(rows.size, columns.size, () => 1 + Math.floor(vocabulary * random()));
}

const INPUT: ConstantKind = {
  role: "input",
  caption: ({ block }) => (block.section === "heldOut" ? "Rows that training never sees" : "One row for each example"),
  sentence: ({ example, from, column, design }) =>
    design.layers[0].vocabulary
      ? `The number of the token at step ${column + 1} of ${example}, or 0 for none.`
      : `The value of ${from} in ${example}.`,
  reason: () =>
    "Everything starts from the examples: one row each, and one column for each thing that we know about it.",
  format: "data",
  trial: (
    {
      block,
      design: {
        layers: [{ vocabulary }],
      },
    },
    random,
  ) => (vocabulary ? tokensFor(block, vocabulary, random) : valuesAround(1, block, random)),
};

/** Targets of the same kind as the sheet's own, since a right formula may rely on their being 0 or 1. */
function targetsLike({ block, design }: Subject, random: Random, own: Matrix | undefined): Matrix {
  if (hasTokenTargets(design.layers)) return tokensFor(block, outputLayer(design.layers).units, random);
  const { rows, columns } = block;
  const areBits = own?.every((row) => row.every((value) => value === 0 || value === 1)) ?? true;
  const sumToOne = columns.size > 1 && (own?.every((row) => Math.abs(sum(row) - 1) < 1e-9) ?? true);
  const drawn = build(rows.size, columns.size, () => 0.05 + 0.9 * random());
  if (areBits && sumToOne) return drawn.map((row) => row.map((value) => Number(value === Math.max(...row))));
  if (areBits) return map(drawn, Math.round);
  return sumToOne && design.loss !== "squared" ? drawn.map((row) => row.map((value) => value / sum(row))) : drawn;
}

const TARGET: ConstantKind = {
  role: "target",
  caption: () => "The outputs that we want",
  sentence: ({ example, unit, column, design }) => {
    const { eachStep, units } = outputLayer(design.layers);
    if (hasTokenTargets(design.layers))
      return `The number of the token that we want predicted at step ${column + 1} of ${example}, or 0 for none.`;
    const output = eachStep ? `output ${(column % units) + 1} of step ${Math.floor(column / units) + 1}` : unit;
    return `What we want ${output} to be for ${example}.`;
  },
  reason: () => "Beside each example is the answer that we want. The network never sees it on the way forward.",
  format: "data",
  trial: targetsLike,
};

export const inputData = constant(INPUT);
export const targetData = constant(TARGET);

/** The batch's rows of the data sheet's block of the same name. */
const FROM_BATCH_ROWS: Pick<ConstantKind, "caption" | "fromData"> = {
  caption: () => "This step's rows of the data sheet",
  fromData:
    (data, { block }) =>
    (row, column) =>
      `INDEX(${data(block.name)},INDEX(batch_rows,${row + 1},1),${column + 1})`,
};

export const batchInput = constant({ ...INPUT, ...FROM_BATCH_ROWS });
export const batchTarget = constant({ ...TARGET, ...FROM_BATCH_ROWS });

export const dataRowCount = constant({
  role: "link",
  caption: () => "Training rows on the data sheet",
  format: "general",
  fromData: (data) => () => `ROWS(${data("input")})`,
  trial: (_, random) => [[5 + Math.floor(20 * random())]],
});

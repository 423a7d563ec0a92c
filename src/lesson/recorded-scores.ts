// The values that the macro records on a sheet whose rows lie on a data sheet.
import type { Matrix } from "../core/matrix";
import { outputLayer } from "../network/layers/kinds";
import type { AnyNetwork, Examples } from "../network/network";
import { heldOutLoss, networkOutput } from "../network/reference";
import { isCalculated } from "./blocks/block";
import { blocksOf } from "./blocks/blocks";
import { expectedValues, gatherOperands } from "./blocks/expected";
import { checksumWithMargin } from "./blocks/kinds/checksum";
import { parameterBlocks } from "./blocks/parameter-blocks";
import { scoreWorking } from "./blocks/score-blocks";
import type { Design } from "./design";
import { bigramLoss } from "./text/bigram";
import { carriedValues } from "./training-state";

export interface Scored {
  network: AnyNetwork;
  examples: Examples;
  heldOut?: Examples;
}

/** With no dropout or penalty, and on the scale of one batch's loss. */
export function lossOnAll(network: AnyNetwork, rows: Examples): number {
  const { reduction, batchSize = rows.input.length } = network;
  return heldOutLoss(network, rows) * (reduction === "sum" ? batchSize / rows.input.length : 1);
}

/** By block name. Empty if the sheet records no scores. A score that overflows is not finite. */
export function recordedScores(design: Design, { network, examples, heldOut }: Scored): Map<string, Matrix> {
  const names = blocksOf(design).flatMap(({ name, kind }) => (kind.role === "score" ? name : []));
  if (names.length === 0) return new Map();
  const outputOf = ({ input }: Examples): Matrix => networkOutput(network.layers, input, network.inputShape);
  const lossOn = (rows: Examples): Matrix => [[lossOnAll(network, rows)]];
  const carried = carriedValues(design, network);
  const weights = parameterBlocks(design).map(({ name }) => carried.get(name) ?? []);
  const data = [examples, ...(heldOut ? [heldOut] : [])].flatMap(({ input, target }) => [input, target]);
  const values: Record<string, Matrix | undefined> = {
    scores_iteration: [[network.state?.iteration ?? 0]],
    scores_checksums: [weights, data].map(checksumWithMargin),
    training_loss: lossOn(examples),
    all_output: outputOf(examples),
    target: examples.target,
    ones: examples.target.map(() => [1]),
    ...(heldOut && { test_loss: lossOn(heldOut), test_output: outputOf(heldOut), test_target: heldOut.target }),
    ...(heldOut &&
      design.tokens && { test_bigram_loss: [[bigramLoss(examples, heldOut, outputLayer(design.layers).units)]] }),
  };
  for (const block of scoreWorking(design).filter(isCalculated)) {
    const operands = gatherOperands(block, (name) => values[name]);
    values[block.name] = operands && expectedValues(block, operands, design);
  }
  return new Map(names.map((name) => [name, values[name] ?? []]));
}

// The loss of a forward pass, and the error that the backward pass starts from.
import type { ActivationName } from "./activations";
import type { ForwardGraph } from "./forward-graph";
import { type Axis, numbered, ONE } from "./graph/axis";
import { BlockList } from "./graph/block-list";
import type { Label, Labelled, Node } from "./graph/node";
import { add, apply, divide, multiply, subtract } from "./graph/operations/elementwise";
import { given, rowCount } from "./graph/operations/leaves";
import { oneHot } from "./graph/operations/one-hot";
import { total } from "./graph/operations/reduce";
import { reshape } from "./graph/operations/reshape";
import type { Flow } from "./layers/builder";
import { isVector, type LayerConfig, outputLayer } from "./layers/kinds";
import { sizeOf } from "./layers/shape";
import type { LossName, Reduction } from "./network";
import { isTextbook, type Notated } from "./notation";

export interface LossSettings extends Notated {
  layers: readonly LayerConfig[];
  loss: LossName;
  reduction: Reduction;
  /** Only whether there is any matters: its value is a given. */
  weightDecay?: number;
}

export interface LossGraph {
  /** One flat row for each example. */
  target: Labelled;
  decay?: Labelled;
  /** The calculated blocks, in order. */
  blocks: Labelled[];
  /** The summed loss's gradient with respect to the node `errorAt`, or in the walkthrough's notation, minus that. */
  error: Labelled;
  errorAt: Labelled;
  /** The loss of the outputs, added over all the rows. */
  summed: Node;
  /** How many rows of output count. A mean divides by it. */
  count: Node;
  /** That sum or its mean: the loss without weight decay. */
  dataLoss: Labelled;
  loss: Labelled;
}

/** Whether a row of the target is a token number for each step. There 0 stands for no token, and adds no loss. */
export function hasTokenTargets(layers: readonly LayerConfig[]): boolean {
  const { eachStep, activation } = outputLayer(layers);
  return !!eachStep && activation === "softmax";
}

/** Cross-entropy cancels the output's derivative, and the perceptron rule ignores it. */
export function usesOutputDerivative(activation: ActivationName, loss: LossName): boolean {
  return loss === "squared" && activation !== "step";
}

export function targetColumns(layers: readonly LayerConfig[], { shape }: Pick<Flow, "shape">): Axis {
  if (hasTokenTargets(layers)) return numbered("step", shape[0]);
  return { of: "units", layer: layers.length - 1, size: sizeOf(shape) };
}

/** Cross-entropy is taken from the weighted sums, not the outputs, so that a saturated unit needs no clipping. */
function summedLoss(loss: LossName, { sums, softmax }: Flow, wanted: Node, error: Node): [Node, string | undefined] {
  if (loss === "squared") return [divide(total(apply("square", error)), 2), undefined];
  if (!softmax) {
    const terms = subtract(apply("softplus", sums!), multiply(sums!, wanted));
    return [total(terms), "−Σ [target × ln(output) + (1 − target) × ln(1 − output)]"];
  }
  const surprise = add(subtract(softmax.maxima, sums!), apply("log", softmax.totals));
  return [total(multiply(wanted, surprise)), `−Σ ${wanted.label?.name} × ln(output)`];
}

export function lossGraph(forward: ForwardGraph, settings: LossSettings): LossGraph {
  const { layers, loss, reduction, weightDecay } = settings;
  const [output, layer] = [forward.output.node, layers.length - 1];
  const list = new BlockList(forward.blocks);
  const block = (name: string, node: Node, label: Partial<Label>): Labelled =>
    list.add({ ...node, label: { name, layer, suffix: "o", ...label } });
  const target = given(
    { name: "target", layer },
    { rows: forward.input.rows, columns: targetColumns(layers, forward.output) },
  );

  const byStep = (name: string, columns: Axis): Labelled =>
    block(name, reshape(target, { rows: output.rows, columns }), {
      kind: "copy",
      caption: "The target, with a row for each step",
    });
  const tokens = hasTokenTargets(layers) ? byStep("target_tokens", ONE) : undefined;
  const isByStep = !!outputLayer(layers).eachStep;
  const wanted = tokens
    ? block("target_one_hot", oneHot(tokens, output.columns), {
        kind: "oneHot",
        reason: "The token that should come next ought to get a probability of 1, and every other token 0.",
      })
    : isByStep
      ? byStep("target_steps", output.columns)
      : target;
  const isCounted = tokens && apply("step", tokens);
  const [from, taken] = isTextbook(settings) ? [output, wanted] : [wanted, output];
  const difference = { ...subtract(from, taken), columns: output.columns };
  const error = block("error_output", isCounted ? multiply(difference, isCounted) : difference, {
    kind: "outputError",
    adjoint: { of: output, role: "error" },
    ...(tokens && { equation: `${from.label.name} − ${taken.label.name}` }),
  });

  const count = isCounted ? total(isCounted) : rowCount(isByStep ? output : forward.input);
  const divisor =
    isCounted && reduction === "mean"
      ? block("target_count", count, {
          caption: "How many steps have a target",
          reason: "A target of 0 only pads a short sequence, so the mean is over the other steps.",
          isWorking: true,
        })
      : count;
  const [summed, usual] = summedLoss(loss, forward.output, wanted, error);
  const dataLoss = block(weightDecay ? "data_loss" : "loss", reduction === "mean" ? divide(summed, divisor) : summed, {
    kind: "loss",
    equation: usual && usual + (reduction === "mean" ? " / n" : ""),
  });
  const errorAt = usesOutputDerivative(outputLayer(layers).activation, loss) ? output : forward.output.sums!;
  const common = { target, blocks: list.blocks, error, errorAt, summed, count: divisor, dataLoss };
  if (!weightDecay) return { ...common, loss: dataLoss };

  const decay = given({ name: "weight_decay", layer }, { rows: ONE, columns: ONE });
  const squares = forward.parameters
    .filter(({ key }) => !isVector(key))
    .map(({ node }) => total(apply("square", node)));
  const penalty = block(
    "penalty",
    multiply(
      divide(decay, 2),
      squares.reduce((all, next) => add(all, next)),
    ),
    { kind: "penalty" },
  );
  return { ...common, decay, loss: block("loss", add(dataLoss, penalty), { kind: "penalisedLoss" }) };
}

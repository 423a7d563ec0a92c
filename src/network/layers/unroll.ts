// What the recurrent kinds share: the same weights at every step, and the same few blocks for each step.
import { UserError } from "../../core/errors";
import type { ActivationName } from "../activations";
import type { Axis } from "../graph/axis";
import type { ErrorLabel, Labelled, Node, Wording } from "../graph/node";
import { add } from "../graph/operations/elementwise";
import { weighed } from "../graph/operations/product";
import { concatenate, stepOf } from "../graph/operations/slice";
import type { BlockOptions, Flow, LayerBuilder } from "./builder";
import { biasFor } from "./units";

const MOST_STEPS = 32;

export const RECURRENT_FIELDS = ["units", "weights", "recurrentWeights", "bias", "eachStep"] as const;

export interface Recurrence {
  units: Axis;
  /** The rows of the weights: the units, once for each gate. */
  gates: Axis;
  drawnFor: ActivationName;
  hasBias: boolean;
  eachStep?: boolean;
}

export interface Step {
  /** From 0. */
  index: number;
  /** The state before, which at the first step is all zeros and is left out. */
  before?: Labelled;
  /** "cell" gives "cell_t3_h". */
  name(stem: string): string;
  block(stem: string, node: Node, options?: BlockOptions): Labelled;
  /** The same node, written out where it is used, but with a block for its error. */
  withError(node: Node, error: Omit<ErrorLabel, "layer">): Node;
  /** x · Wᵀ + h · Uᵀ + bᵀ, or without the middle term, as a block. */
  sums(withState?: boolean): Labelled;
  /** h · Uᵀ by itself, as a block. */
  stateSums(): Labelled | undefined;
}

/** The new state, still to be labelled. */
type Cell = (step: Step) => [state: Node, options: BlockOptions];

export function stateSentence({ index }: Step): Wording["sentence"] {
  return ({ unit, example }) => `The state of ${unit} after step ${index + 1} of ${example}: what it passes on.`;
}

export function unroll(layer: LayerBuilder, input: Flow, recurrence: Recurrence, cell: Cell): Flow {
  const { units, gates, drawnFor, hasBias, eachStep } = recurrence;
  const sequence = layer.sequence(input, { isWorking: true });
  const [steps] = input.shape;
  if (steps > MOST_STEPS) {
    const problem = `is ${layer.at.noun} of ${steps} steps, but a sheet unrolls at most ${MOST_STEPS}`;
    throw new UserError("over-limit", `${layer.field} ${problem}.`, { field: layer.field });
  }
  const rowsCount = gates === units ? "units" : "units times gates";
  const weights = layer.parameter(
    "weights",
    layer.names.weights,
    { rows: gates, columns: sequence.columns },
    {
      start: { drawnFor },
      counts: [rowsCount, "features in a step"],
      caption: "Weights on each step's input",
    },
  );
  const recurrentWeights = layer.parameter(
    "recurrentWeights",
    layer.name("U"),
    { rows: gates, columns: units },
    {
      // He's larger scale would make the state grow at every step.
      start: { drawnFor: "linear" },
      counts: [rowsCount, "units"],
      caption: "Weights on the state before",
      sentence: ({ unit, from }) =>
        `The weight from ${from}, a step earlier, to ${unit}. It is the same at every step.`,
      reason: "A recurrent layer also weighs its own state from the step before. That is how it remembers.",
    },
  );
  const withBias = biasFor(layer, gates, hasBias);

  const states: Labelled[] = [];
  for (let index = 0; index < steps; index++) {
    const before = states.at(-1);
    const name = (stem: string): string => layer.name(`${stem}_t${index + 1}`);
    const block: Step["block"] = (stem, node, options) => layer.block(name(stem), node, { ...options, step: index });
    const x = block("input", stepOf(sequence, index, layer.examples), {
      kind: "copy",
      caption: `What is read at step ${index + 1}`,
      reason: `The layer reads one step at a time. This is step ${index + 1} of every row.`,
      error: false,
    });
    const sums: Step["sums"] = (withState = true) => {
      const fromState = withState && before && weighed(before, recurrentWeights);
      return block("sums", withBias(fromState ? add(weighed(x, weights), fromState) : weighed(x, weights)), {
        kind: fromState ? "stepSums" : "sums",
        ...(withState && !before && { caption: "The first step has no state before it" }),
        error: { name: name("delta"), role: "delta", stack: layer.name("deltas"), sizes: layer.name("delta_sizes") },
      });
    };
    const stateSums: Step["stateSums"] = () =>
      before &&
      block("state_sums", weighed(before, recurrentWeights), {
        kind: "sums",
        caption: "The state before, weighed",
        error: { name: name("state_delta"), role: "delta", stack: layer.name("state_deltas") },
      });
    const withError: Step["withError"] = (node, error) => ({
      ...node,
      error: { ...layer.place, step: index, ...error },
    });
    const [state, options] = cell({ index, before, name, block, withError, sums, stateSums });
    const common = { ...options, columns: units, step: index, stack: layer.name("states_before") };
    if (index === steps - 1 && !eachStep)
      return layer.output(state, [units.size], { caption: "The last state, which goes on", ...common });
    const ofLast = {
      caption: "From this step's output",
      reason: "No step follows the last, so its state's error comes from its own output alone.",
    };
    const error = {
      name: name("error"),
      caption: eachStep ? "From this step's output and the next step" : `Sent back from step ${index + 2}`,
      reason: `This state mattered to the next step, so that step's delta comes back along ${layer.name("U")}. This is backpropagation through time.`,
      ...(index === steps - 1 && ofLast),
    };
    states.push(block("state", state, { caption: `The state after step ${index + 1}`, ...common, error }));
  }
  const stacked = concatenate("steps", states, { rows: sequence.rows, columns: units });
  return layer.output(stacked, [steps, units.size], { kind: "copy", caption: "Every step's state" });
}

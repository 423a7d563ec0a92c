// One iteration as a graph: forward, loss, the derived backward pass, and the update. The reference, the sheet, the
// trainer and the scripts all work from this.
import { type ForwardGraph, forwardGraph } from "./forward-graph";
import { type Axis, ONE } from "./graph/axis";
import { backward, type BackwardPass } from "./graph/backward";
import { BlockList } from "./graph/block-list";
import type { Label, Labelled, Node } from "./graph/node";
import { add, apply, divide, multiply, negate, subtract } from "./graph/operations/elementwise";
import { given } from "./graph/operations/leaves";
import type { Parameter } from "./layers/builder";
import { isBias, isVector } from "./layers/kinds";
import { newName } from "./layers/names";
import type { Shape } from "./layers/shape";
import { type LossGraph, lossGraph, type LossSettings } from "./loss-graph";
import { isTextbook } from "./notation";
import { type OptimizerName, OPTIMIZERS } from "./optimizers";
import type { Slot } from "./optimizers/optimizer";

export interface IterationSettings extends LossSettings {
  trainBias: boolean;
  optimizer?: OptimizerName;
}

export interface State {
  slot: Slot;
  /** Given, and then after this iteration. */
  old: Labelled;
  updated: Labelled;
}

export interface Update {
  parameter: Parameter;
  /** Of the loss, with the usual sign. A frozen bias has none. */
  gradient?: Node;
  state: State[];
  updated: Labelled;
}

export interface IterationGraph {
  forward: ForwardGraph;
  loss: LossGraph;
  /** An error or a delta is the gradient of the summed loss, or in the walkthrough's notation, minus that. */
  backward: BackwardPass;
  rate: Labelled;
  /** The number of updates made so far. */
  iteration: Labelled;
  /** In the order of the parameters. */
  updates: Update[];
  /** The calculated blocks of the update, from the last layer to the first. */
  updateBlocks: Labelled[];
}

/** Whether each update is the walkthrough's single formula, with no block for the gradient. */
export function usesDeltaRule(settings: Pick<IterationSettings, "optimizer" | "weightDecay" | "notation">): boolean {
  return (settings.optimizer ?? "sgd") === "sgd" && !settings.weightDecay && !isTextbook(settings);
}

export function gradientName(parameter: string): string {
  return `gradient_${parameter}`;
}

export function iterationGraph(settings: IterationSettings, inputShape: Shape, examples: Axis): IterationGraph {
  const forward = forwardGraph(settings.layers, inputShape, examples, true);
  const loss = lossGraph(forward, settings);
  const isTrained = ({ key }: Parameter): boolean => settings.trainBias || !isBias(key);
  const wanted = [...forward.parameters.filter(isTrained), ...forward.layers].map(({ node }) => node);
  const earlier = [...forward.blocks, ...loss.blocks];
  const pass = backward(earlier, loss.errorAt, loss.error, wanted);

  const [rate, iteration] = ["learning_rate", "iteration"].map((name) =>
    given({ name, layer: settings.layers.length - 1 }, { rows: ONE, columns: ONE }),
  );
  const optimizer = OPTIMIZERS[settings.optimizer ?? "sgd"];
  const list = new BlockList([...earlier, ...pass.blocks]);

  const update = (parameter: Parameter): Update => {
    const old = parameter.node;
    const { name, layer, suffix } = old.label;
    const place = { layer, suffix, parameter: name };
    const block = (own: string, node: Node, label: Partial<Label>): Labelled =>
      list.add({ ...node, rows: old.rows, columns: old.columns, label: { ...place, ...label, name: own } });
    if (!isTrained(parameter))
      return { parameter, state: [], updated: block(newName(name), apply("linear", old), { kind: "frozen" }) };

    // Nothing reaches the recurrent weights of a sequence of one step.
    const error = pass.errors.get(old) ?? multiply(0, old);
    const reduced = settings.reduction === "mean" ? divide(error, loss.count) : error;
    let gradient = isTextbook(settings) ? reduced : negate(reduced);
    const descended = (direction: Node): Node => subtract(old, multiply(rate, direction));
    if (usesDeltaRule(settings))
      return {
        parameter,
        gradient,
        state: [],
        updated: block(newName(name), descended(gradient), { kind: "deltaRule" }),
      };

    if (loss.decay && !isVector(parameter.key)) {
      const caption = `The slope of data_loss along ${name}`;
      const ofData = block(`data_${gradientName(name)}`, gradient, { kind: "gradient", caption });
      gradient = block(gradientName(name), add(ofData, multiply(loss.decay, old)), { kind: "decayedGradient" });
    } else gradient = block(gradientName(name), gradient, { kind: "gradient" });
    const state: State[] = [];
    const direction = optimizer.direction({
      gradient,
      iteration,
      block: (stem, node, label) => block(`${stem}_${name}`, node, label),
      carry(slot, next, label) {
        const before = given({ ...place, ...slot.wording(name), name: `${slot.stem}_${name}` }, old);
        const updated = block(newName(before.label.name), next(before), label);
        state.push({ slot, old: before, updated });
        return updated;
      },
      parameter: name,
    });
    return { parameter, gradient, state, updated: block(newName(name), descended(direction), { kind: "descent" }) };
  };

  const lastLayerFirst = forward.parameters.toSorted((a, b) => layerOrder(forward, b) - layerOrder(forward, a));
  const byParameter = new Map(lastLayerFirst.map((parameter) => [parameter, update(parameter)]));
  const updates = forward.parameters.map((parameter) => byParameter.get(parameter)!);
  return { forward, loss, backward: pass, rate, iteration, updates, updateBlocks: list.blocks };
}

/** The same for all the parameters of one layer, even inside a residual. */
function layerOrder({ parameters }: ForwardGraph, { node }: Parameter): number {
  return parameters.findIndex((other) => other.node.label.suffix === node.label.suffix);
}

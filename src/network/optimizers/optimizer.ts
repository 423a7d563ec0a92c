import type { Matrix } from "../../core/matrix";
import type { Label, Labelled, Node, Wording } from "../graph/node";

/** Something that a rule remembers of each parameter. It has that parameter's shape, and starts at 0. */
export interface Slot {
  name: string;
  /** Starts its blocks' names: `velocity` gives velocity_W_h. */
  stem: string;
  /** Its key in the state of PyTorch's optimizer. */
  torch: string;
  /** Whether it is a mean of squares, and so tiny and never negative. */
  isSquared?: boolean;
  wording(parameter: string): Wording;
}

/** An optimizer's state for one parameter, by each slot's name. */
export type Slots = Partial<Record<string, Matrix>>;

/** What a rule builds one parameter's nodes with. */
export interface RuleBuilder {
  parameter: string;
  gradient: Node;
  /** The number of updates before this one. */
  iteration: Node;
  block(stem: string, node: Node, label: Partial<Label>): Labelled;
  /** A slot's next value, from its present one. */
  carry(slot: Slot, next: (old: Node) => Node, label: Partial<Label>): Labelled;
}

/** An update rule, as PyTorch defines it: the parameter moves against a direction, by the learning rate times it. */
export interface Optimizer {
  label: string;
  /** Completes "It is trained by …". */
  phrase: string;
  /** Explains it, under the heading of the update's section. */
  lead: string;
  slots: readonly Slot[];
  /** A rate that suits most networks, for a rule whose steps don't grow with the gradient. */
  usualRate?: number;
  /** Its class in torch.optim, and any further arguments. */
  torch: { name: string; options?: string; countsSteps?: boolean };
  direction(rule: RuleBuilder): Node;
}

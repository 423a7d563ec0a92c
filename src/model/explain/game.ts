// The game whose Shapley values explain a row. A coalition's value is the model's output when those columns are the
// row's own, and the others are the typical row's.
import { outputCount, type TargetCoding, withinLimits } from "../../data/prepare/target";
import { Arena, padded } from "../../training/arena";
import type { Precision } from "../../training/fit-options";
import type { Address } from "../../training/kernel-pool";
import type { Model } from "../model";
import { type CoalitionMember, networkMember, type Setting, TILE_PAIRS, treesMember } from "./coalition-members";
import { EXTENDS } from "./design";

/** A number is without its centre, which cancels in every gap. Of many classes, `first` is already the probability. */
function valueOf(target: TargetCoding, first: number, label: number): number {
  if (target.task === "regression") return withinLimits(target, first * target.scale + target.centre) - target.centre;
  return target.task === "binary" ? 1 / (1 + Math.exp(label === 1 ? -first : first)) : first;
}

/** Whoever makes one releases its arena. */
export class Game {
  readonly arena: Arena;
  private readonly members: CoalitionMember[];
  private readonly width: number;
  private readonly steps: Address;
  private readonly sums: Address;

  constructor(
    private readonly model: Model,
    layout: Omit<Setting, "arena">,
    precision: Precision,
  ) {
    const arena = (this.arena = new Arena(precision));
    const setting = { ...layout, arena };
    this.members = model.networks.map((network) => networkMember(setting, network));
    if (model.trees) this.members.push(treesMember(setting, model.trees));
    this.width = padded(outputCount(model.target));
    this.steps = arena.reserve(4 * TILE_PAIRS * (1 + layout.columns));
    this.sums = arena.reserve(2 * TILE_PAIRS * this.width * arena.size);
  }

  setRow(input: Float64Array, playerOf: Int32Array, players: number): void {
    for (const member of this.members) member.setRow(input, playerOf, players);
  }

  /** Fills `gaps` from `first` on, as a design wants them. Of classes, the value is the probability of `label`. */
  play(steps: Uint32Array, label: number, gaps: Float64Array, first: number): void {
    const { arena, width } = this;
    const { target } = this.model;
    const sums = arena.numbers(this.sums, 2 * TILE_PAIRS * width);
    for (let start = 0, end = 0; start < steps.length; start = end) {
      let pairs = 0;
      for (; pairs < TILE_PAIRS && end < steps.length; pairs++) end += 1 + (steps[end] % EXTENDS);
      arena.integers(this.steps, end - start).set(steps.subarray(start, end));
      const bytes = 2 * pairs * width * arena.size;
      arena.kernels.clear(this.sums, bytes);
      for (const member of this.members) {
        arena.kernels.linearCombination(this.sums, 1, this.sums, member.share, member.sums(this.steps, pairs), bytes);
      }
      if (target.task === "multiclass") arena.kernels.softmaxOfRows(2 * pairs, target.labels.length, label, this.sums);
      for (let at = 0; at < 2 * pairs * width; at += 2 * width) {
        gaps[first++] = (valueOf(target, sums[at], label) - valueOf(target, sums[at + width], label)) / 2;
      }
    }
  }
}

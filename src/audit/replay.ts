// Calculates one pass again, with some formulas replaced or its numbers changed, and takes its true slopes.
import { seededRandom } from "../core/random";
import { isNearlyE } from "./activations";
import type { AuditedLoss } from "./losses";
import { type Claim, type HandBuiltTraining, type Pass, rootsOf } from "./passes";
import { type AuditedStep, readStep, TRIAL_RATE } from "./step";

/** From a cell's node to the node of the formula that is tried in its place. */
export type Replacements = ReadonlyMap<number, number>;

/** Equal numbers can hide a wrong reference, so formulas are also tried on other weights, and on other data. */
export type Numbers = "own" | "other weights" | "other weights and data";

export interface Measurement {
  claim: Claim;
  step: AuditedStep;
  slope: number;
  /** A gradient's value, or how far an update lowers its weight, momentum and decay aside. */
  amount: number;
  /** The most that floating-point arithmetic can put `amount` out by. */
  noise: number;
}

/** The logarithm of a probability below this has a slope that is mostly rounding error. */
const SMALLEST_SHARE = 1e-7;

const random = seededRandom(1);
const SHIFTS = Array.from({ length: 251 }, () => (random() < 0.5 ? -1 : 1) * (0.1 + 0.3 * random()));

const scratch = { values: new Float64Array(), slopes: new Float64Array() };

export class Replay {
  /** The nodes that depend on the pass's weights. */
  readonly live = new Set<number>();
  /** The leaves: nodes whose values are read from the tape, not recalculated. */
  readonly held: number[] = [];
  readonly forwardNodes: Set<number>;
  readonly steps: AuditedStep[];
  readonly meantAsE = new Set<number>();
  rounds = false;
  /** Each node after its operands, with the forward pass first. */
  readonly order: number[] = [];
  private readonly aliases = new Map<number, number>();
  private readonly seen = new Set<number>();
  private readonly unfinished = new Set<number>();
  private readonly forwardLength: number;
  private isCircular = false;

  constructor(
    readonly training: HandBuiltTraining,
    readonly pass: Pass,
    readonly objective: AuditedLoss,
    readonly replacements: Replacements,
  ) {
    this.visit(rootsOf(objective));
    this.forwardLength = this.order.length;
    this.forwardNodes = new Set(this.seen);
    this.visit(pass.claims.map(({ result }) => result));
    this.steps = (this.isCircular ? [] : pass.claims).map((claim) => readStep(this, claim));
  }

  /** A node's operands in this replay, with replacements applied. A weight, a given or another pass's node has none. */
  inputsOf(node: number): number[] {
    const { tape, varies, isWeight, owners } = this.training;
    if (this.pass.weights.has(node)) return [];
    const replacement = this.replacements.get(node);
    if (replacement !== undefined) return [replacement];
    if (node < tape.size && !varies(node) && tape.isCell(node))
      return tape.source(node) === node ? [] : [tape.source(node)];
    if ((owners.get(node) ?? this.pass) !== this.pass) return [];
    if (isWeight(node) && !this.pass.claims.some(({ result }) => result === node)) return [];
    // The slopes are those of the formulas without their rounding, so the gradients are taken without it too.
    return tape.operation(node) === "ROUND" ? tape.operands(node).slice(0, 1) : tape.operands(node);
  }

  /** The node whose value this one takes unchanged, if any. */
  aliasOf(node: number): number | undefined {
    return this.aliases.get(node);
  }

  /**
   * A node's value in the latest `measure`. All replays share one buffer, so the next `measure` of any overwrites it.
   */
  valueOf(node: number): number {
    return this.seen.has(node) ? scratch.values[node] : this.training.tape.value(node);
  }

  /** The slope of the loss against a node, from the latest `measure`. */
  slopeOf(node: number): number {
    return this.seen.has(node) ? scratch.slopes[node] : 0;
  }

  /** The cells that a node is made from in this pass, itself included. */
  cellsBehind(root: number, stopsAt: (node: number) => boolean = () => false): number[] {
    const { tape } = this.training;
    return [...tape.walk([root], (node) => (stopsAt(node) ? [] : this.inputsOf(node)))].filter((node) =>
      tape.isCell(node),
    );
  }

  /**
   * Runs the pass forward, then takes its true slopes by reverse-mode autodiff. Undefined where they can't be trusted:
   * at an error, a corner or a saturated logarithm.
   */
  measure(numbers: Numbers): Measurement[] | undefined {
    if (this.isCircular) return undefined;
    const { tape } = this.training.tape.recording;
    if (scratch.values.length < tape.length)
      [scratch.values, scratch.slopes] = [new Float64Array(2 * tape.length), new Float64Array(2 * tape.length)];
    const { values, slopes } = scratch;
    for (const node of this.held) values[node] = this.heldValue(node, numbers);
    const one = [0];
    for (const node of this.order) {
      const alias = this.aliases.get(node);
      one[0] = node;
      if (alias === undefined) tape.forward(values, one);
      else values[node] = values[alias];
    }
    if (!this.isSmooth(values)) return undefined;

    for (const node of this.seen) slopes[node] = 0;
    if (this.objective.kind === "cells") for (const node of this.objective.nodes) slopes[node] += 1;
    else
      for (const { output, target, entry } of this.objective.errors) slopes[entry] += values[output] - values[target];
    for (let index = this.forwardLength - 1; index >= 0; index--) {
      const alias = this.aliases.get((one[0] = this.order[index]));
      if (alias === undefined) tape.backward(values, slopes, one);
      else slopes[alias] += slopes[one[0]];
    }

    let largest = 1;
    for (const weight of this.pass.weights) largest = Math.max(largest, Math.abs(this.valueOf(weight)));
    const measurements = this.pass.claims.map((claim, index): Measurement => {
      const [step, old, result] = [this.steps[index], this.valueOf(claim.weight), values[claim.result]];
      const amount = claim.kind === "gradient" ? result : old * (1 - step.decay) + step.momentum - result;
      const noise = 1e-14 * largest * Math.max(1, step.rate || 0);
      return { claim, step, slope: this.slopeOf(claim.weight), amount, noise };
    });
    return measurements.every(({ slope }) => Number.isFinite(slope)) ? measurements : undefined;
  }

  private heldValue(node: number, numbers: Numbers): number {
    const { tape } = this.training;
    const value = tape.value(node);
    if (this.meantAsE.has(node)) return Math.E;
    if (value === 0 && this.steps.some(({ rateCell, rate }) => rateCell === node && rate !== 0)) return TRIAL_RATE;
    const isData = numbers === "other weights and data" && this.forwardNodes.has(node) && tape.isCell(node);
    if (numbers === "own" || !(this.pass.weights.has(node) || isData)) return value;
    // A cross-entropy's targets must keep adding up to 1.
    if (isData && !this.pass.weights.has(node) && this.isTarget(node)) return value;
    const shift = SHIFTS[node % SHIFTS.length];
    // Large weights are clamped first, so that their units are not saturated.
    return value === 0 ? Math.abs(shift) : Math.max(-3, Math.min(3, value)) * (1 + shift);
  }

  private isTarget(node: number): boolean {
    const { terms } = this.pass;
    return terms[0].kind === "log" && [0, 1].includes(this.training.tape.value(node));
  }

  private isSmooth(values: Float64Array): boolean {
    const { tape } = this.training;
    if (!rootsOf(this.objective).every((node) => Number.isFinite(values[node]))) return false;
    if (this.objective.kind === "delta") return true;
    return this.order.slice(0, this.forwardLength).every((node) => {
      if (!this.live.has(node) || this.aliases.has(node)) return true;
      const operation = tape.operation(node);
      if (operation === "LN" || operation === "LOG") return values[tape.operands(node)[0]] > SMALLEST_SHARE;
      if (!["MAX", "MIN", "<", "<=", ">", ">="].includes(operation)) return true;
      const [a, b] = tape.operands(node);
      return values[a] !== values[b];
    });
  }

  /** A topological sort, depth first. It uses no recursion, as a long sum would overflow the stack. */
  private visit(roots: readonly number[]): void {
    const { tape } = this.training;
    const pending = roots.map((node): { node: number; inputs?: number[] } => ({ node }));
    for (let entry = pending.pop(); entry; entry = pending.pop()) {
      const { node, inputs } = entry;
      if (inputs) {
        this.order.push(node);
        this.unfinished.delete(node);
        if (inputs.some((input) => this.live.has(input))) this.live.add(node);
        continue;
      }
      this.isCircular ||= this.unfinished.has(node);
      if (this.seen.has(node)) continue;
      this.seen.add(node);
      const own = this.inputsOf(node);
      if (own.length === 0) {
        this.held.push(node);
        if (this.pass.weights.has(node)) this.live.add(node);
        continue;
      }
      const operation = tape.operation(node);
      if (this.replacements.has(node) || operation === "copy" || operation === "ROUND") this.aliases.set(node, own[0]);
      this.rounds ||= operation === "ROUND";
      const base = tape.value(own[0]);
      if (operation === "^" && isNearlyE(base) && base !== Math.E)
        if (!this.training.varies(own[0])) this.meantAsE.add(tape.source(own[0]));
      this.unfinished.add(node);
      pending.push({ node, inputs: own }, ...own.map((input) => ({ node: input })));
    }
  }
}

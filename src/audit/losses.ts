// Finds losses by their form: sums of squared errors, of absolute errors, or of logarithms.
import type { CellTape } from "./cell-tape";

/** What one output of one example adds to a loss. */
export interface LossTerm {
  node: number;
  /** "error" is a bare difference, on a sheet that has no loss. "chosen" is a cell that the user named. */
  kind: "square" | "log" | "absolute" | "error" | "chosen";
  output: number;
  target?: number;
}

/** The loss that the weights are taken to be trained on. */
export type AuditedLoss =
  /** The sum of these nodes. */
  | { kind: "cells"; nodes: number[]; hasPenalty: boolean }
  /** Half the sum of the squared errors. */
  | { kind: "squared"; errors: OutputError[] }
  /** The delta rule: output − target is the slope at the unit's weighted sum, as with cross-entropy or a perceptron. */
  | { kind: "delta"; errors: OutputError[] };

export interface OutputError {
  output: number;
  target: number;
  /** The node at which output − target is fed into the backward pass: the output, or its weighted sum. */
  entry: number;
}

const [NO_LOSS, MIXED] = [-1, -2];
const MOST_ALTERNATIVES = 6;

export class Losses {
  readonly terms = new Map<number, LossTerm>();
  private readonly penalties = new Set<number>();
  /**
   * For each node: NO_LOSS, or the generation of the weights whose loss it is, or MIXED for a total over several
   * iterations.
   */
  private readonly sums: Int32Array;

  constructor(
    private readonly tape: CellTape,
    /** For each node, how many updates its weights have had, or −1 if it depends on no weight. */
    private readonly generations: Int32Array,
    private readonly isWeight: (node: number) => boolean,
  ) {
    this.sums = new Int32Array(tape.size).fill(NO_LOSS);
    for (let node = 0; node < tape.size; node++) {
      const term = this.varies(node) ? this.termAt(node) : undefined;
      const squared = this.squared(node);
      if (term) this.terms.set(node, term);
      else if (squared !== undefined && isWeight(tape.source(squared))) this.penalties.add(node);
      this.sums[node] = term || this.penalties.has(node) ? Math.max(0, generations[node]) : this.sumAt(node);
    }
  }

  isLoss(node: number): boolean {
    return this.sums[node] !== NO_LOSS;
  }

  /** The difference between an output and a number that no weight changes. */
  errorAt(node: number): LossTerm | undefined {
    const { tape } = this;
    const operation = tape.operation(node);
    if (operation !== "-" && operation !== "+") return undefined;
    const sides = tape.operands(node).map((operand) => tape.source(operand));
    const [outputs, [target]] = [true, false].map((wanted) => sides.filter((side) => this.varies(side) === wanted));
    if (outputs.length !== 1 || this.isWeight(outputs[0])) return undefined;
    // Not an error, though it is squared: the 1 + EXP(−x) in a sigmoid's slope.
    if (operation === "+" && tape.isLiteral(target)) return undefined;
    const output = tape.operation(outputs[0]) === "unary -" ? tape.source(tape.operands(outputs[0])[0]) : outputs[0];
    return { node, kind: "error", output, target };
  }

  /** The possible losses, likeliest first: cells that total these terms, then losses implied by the bare errors. */
  objectivesFor(terms: readonly LossTerm[]): AuditedLoss[] {
    const { tape } = this;
    if (terms[0].kind === "chosen") return [{ kind: "cells", nodes: [terms[0].node], hasPenalty: false }];
    const sheets = new Set(terms.map(({ node }) => tape.cellOf(node).sheet));
    const above = tape.descendants(
      terms.filter(({ kind }) => kind !== "error").map(({ node }) => node),
      (node) => this.sums[node] >= 0 && sheets.has(tape.cellOf(node).sheet),
    );
    const losses = [...above]
      .filter((node) => tape.isCell(node) && tape.source(node) === node)
      .map((node) => this.contentsOf(node))
      .sort((a, b) => b.outputs.size - a.outputs.size || b.parts - a.parts || a.node - b.node);
    const written = losses
      .filter(({ outputs, parts }) => outputs.size === losses[0].outputs.size && parts === losses[0].parts)
      .slice(0, MOST_ALTERNATIVES)
      .map((first): AuditedLoss => {
        const covered = new Set<number>();
        const chosen = [first, ...losses].filter(({ outputs }) => {
          if ([...outputs].some((output) => covered.has(output))) return false;
          for (const output of outputs) covered.add(output);
          return true;
        });
        return { kind: "cells", nodes: chosen.map(({ node }) => node), hasPenalty: first.hasPenalty };
      });
    const isStep = terms.every(({ output }) => this.isStep(output));
    const isOnlyShown = isStep || written.length === 0 || terms.every(({ kind }) => kind === "absolute");
    return isOnlyShown ? [...(isStep ? [] : written), ...this.implied(terms, isStep)] : written;
  }

  /** Whether the output is a threshold (a step function), whose slope is 0 wherever it has one. */
  isStep(output: number): boolean {
    const { tape } = this;
    const origin = tape.origin(output);
    const [operation, operands] = [tape.operation(origin), tape.operands(origin)];
    if (operation === "IF") return operands.slice(1).every((branch) => !this.varies(branch) || this.isStep(branch));
    if (operation === "*") return operands.every((factor) => tape.isLiteral(factor) || this.isStep(factor));
    return ["SIGN", "<", "<=", ">", ">="].includes(operation);
  }

  private implied(terms: readonly LossTerm[], isStep: boolean): AuditedLoss[] {
    const byOutput = new Map<number, OutputError>();
    for (const { output, target } of [...terms].sort((a, b) => a.node - b.node))
      if (target !== undefined && !byOutput.has(output)) byOutput.set(output, { output, target, entry: output });
    const errors = [...byOutput.values()];
    if (errors.length === 0) return [];
    const atSums = errors.map((error) => ({ ...error, entry: this.weightedSumOf(error.output) }));
    const isTanh = this.tape.operation(this.tape.origin(errors[0].output)) === "TANH";
    return [
      ...(isStep ? [] : [{ kind: "squared" as const, errors }]),
      ...(isTanh ? [] : [{ kind: "delta" as const, errors: atSums }]),
    ];
  }

  /**
   * A unit's weighted sum: walks back from its output, through the activation, to the first +, − or × with no literal
   * operand.
   */
  private weightedSumOf(output: number): number {
    const { tape } = this;
    const isSum = (node: number): boolean =>
      ["+", "-", "*"].includes(tape.operation(node)) && !tape.operands(node).some((operand) => tape.isLiteral(operand));
    let node = tape.origin(output);
    while (!isSum(node) && !this.isWeight(node)) {
      const next = tape.operands(node).filter((operand) => this.varies(operand));
      if (next.length === 0) break;
      node = tape.origin(tape.operation(node) === "IF" ? (next.at(-1) as number) : next[0]);
    }
    return node;
  }

  private varies(node: number): boolean {
    return this.generations[node] >= 0;
  }

  private squared(node: number): number | undefined {
    const { tape } = this;
    const [operation, [a, b]] = [tape.operation(node), tape.operands(node)];
    if (operation === "^") return tape.value(b) === 2 && !this.varies(b) ? a : undefined;
    if (operation !== "*") return undefined;
    // 0.5*e*e parses as (0.5*e)*e, so look past the constant.
    const left =
      tape.operation(a) === "*" && !tape.isCell(a) && tape.isLiteral(tape.operands(a)[0]) ? tape.operands(a)[1] : a;
    return this.areEqual(left, b) ? b : undefined;
  }

  private areEqual(a: number, b: number): boolean {
    const { tape } = this;
    if (tape.source(a) === tape.source(b)) return true;
    if (tape.isCell(a) || tape.isCell(b) || tape.operation(a) !== "-" || tape.operation(b) !== "-") return false;
    return tape.value(a) === tape.value(b);
  }

  private termAt(node: number): LossTerm | undefined {
    const { tape } = this;
    const [operation, [operand]] = [tape.operation(node), tape.operands(node)];
    if (operation === "LN" || operation === "LOG") {
      let output = tape.source(operand);
      const isComplement = (): boolean => tape.operation(output) === "-" && tape.isLiteral(tape.operands(output)[0]);
      while (!tape.isCell(output) || isComplement()) {
        const next = tape.operands(output).find((other) => this.varies(other));
        if (next === undefined) break;
        output = tape.source(next);
      }
      return this.varies(output) && !this.isWeight(output) ? { node, kind: "log", output } : undefined;
    }
    let inner = operation === "ABS" ? operand : this.squared(node);
    if (inner === undefined) return undefined;
    while (["ABS", "unary -"].includes(tape.operation(tape.origin(inner))))
      inner = tape.operands(tape.origin(inner))[0];
    const error = this.errorAt(tape.origin(inner));
    return error && { ...error, node, kind: operation === "ABS" ? "absolute" : "square" };
  }

  private sumAt(node: number): number {
    const [operation, operands] = [this.tape.operation(node), this.tape.operands(node)];
    const [first, second] = operands;
    if (!operands.some((operand) => this.isLoss(operand))) return NO_LOSS;
    if (["copy", "ROUND", "unary -"].includes(operation)) return this.sums[first];
    if (operation === "*" || operation === "/") {
      if (!this.varies(second) && this.isLoss(first)) return this.sums[first];
      return operation === "*" && !this.varies(first) ? this.sums[second] : NO_LOSS;
    }
    if (operation === "IF") return this.varies(first) ? NO_LOSS : this.sums[this.tape.passedOn(node) as number];
    if (operation !== "+" && operation !== "-") return NO_LOSS;
    const generations = operands
      .filter((operand) => this.varies(operand) || this.isLoss(operand))
      .map((operand) => (this.isLoss(operand) ? this.sums[operand] : this.generations[operand]));
    return generations.every((generation) => generation === generations[0]) ? generations[0] : MIXED;
  }

  private contentsOf(node: number): { node: number; outputs: Set<number>; parts: number; hasPenalty: boolean } {
    const isPart = (other: number): boolean =>
      this.terms.has(other) || this.penalties.has(other) || !this.isLoss(other);
    const parts = [...this.tape.ancestors([node], isPart)].filter(
      (other) => isPart(other) && (this.varies(other) || this.penalties.has(other)),
    );
    const outputs = new Set(parts.flatMap((part) => this.terms.get(part)?.output ?? []));
    return {
      node,
      outputs,
      parts: parts.filter((part) => !this.penalties.has(part)).length,
      hasPenalty: parts.some((part) => this.penalties.has(part)),
    };
  }
}

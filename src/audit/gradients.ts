// Finds the gradients of a single pass that updates nothing, and tells which weight each is meant for.
import { mostCommon } from "../core/statistics";
import { isActivation } from "./activations";
import { type CellTape, inReadingOrder, offsetBetween, placeKey } from "./cell-tape";
import { ChainRulePaths } from "./chain-rule";
import { areClose } from "./judge";
import { cellLabelOf } from "./labels";
import { Losses, type LossTerm } from "./losses";
import {
  type Claim,
  claimNodes,
  errorsAmong,
  forwardOf,
  groupedBy,
  Groups,
  type HandBuiltTraining,
  type Pass,
  rootsOf,
} from "./passes";
import { Replay } from "./replay";

export interface LonePass {
  pass: Pass;
  /** How many gradients agree with a slope, or are labelled as one. */
  evidence: number;
  /** Cells that look like gradients, and whose weights could not be told. */
  puzzles: number[];
}

/** The limit on cells × possible weights, as every such pair is compared. */
const MOST_PAIRS = 4_000_000;
/**
 * The least Jaccard similarity between the forward cells that a faulty gradient reads and those that the true one does.
 */
const LEAST_LIKENESS = 0.45;
const NONE = new Map<number, number>();

/**
 * For a sheet with no updates to identify its weights: any node downstream of a product of two cells is taken to depend
 * on them.
 */
export function untrained(tape: CellTape): HandBuiltTraining {
  const generations = Int32Array.from(tape.hasProduct, (hasProduct) => hasProduct - 1);
  return {
    tape,
    varies: (node) => generations[node] >= 0,
    isWeight: () => false,
    previous: () => undefined,
    owners: new Map(),
    corrected: new Set(),
    losses: new Losses(tape, generations, () => false),
  };
}

function leavesOf(training: HandBuiltTraining, terms: readonly LossTerm[]): number[] {
  const { tape, varies } = training;
  const nodes = forwardOf(
    training,
    terms.map(({ output }) => output),
  );
  return [...nodes].filter((node) => tape.isCell(node) && !varies(node) && tape.source(node) === node);
}

/** Loss terms belong together if they share a weight or a loss. */
function termGroups(training: HandBuiltTraining, terms: LossTerm[]): LossTerm[][] {
  const { tape, losses } = training;
  const groups = new Groups<number>();
  for (const term of terms) for (const leaf of leavesOf(training, [term])) groups.join(term.node, leaf);
  const sums = tape.descendants(
    terms.map(({ node }) => node),
    (node) => losses.isLoss(node),
  );
  for (const sum of sums) for (const part of tape.operands(sum)) if (sums.has(part)) groups.join(part, sum);
  return [...groupedBy(terms, ({ node }) => groups.root(node)).values()];
}

function words(label: string): string {
  return ` ${label
    .toLowerCase()
    .replace(/[_\s]/g, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")} `;
}

/** The weight that a gradient's label names: "∂E/∂w5", "dE_dw5" and "grad w5" all end in the label of w5. */
function labelledWeight(tape: CellTape, cell: number, labels: ReadonlyMap<string, number[]>): number | undefined {
  const label = cellLabelOf(tape.graph, tape.cellOf(cell)) ?? "";
  if (!/[∂δ𝜕Δ∇ə/]|grad|^d/iu.test(label)) return undefined;
  const own = words(label).trimEnd();
  const [best] = [...labels.keys()]
    .filter((name) => own.endsWith(name) && own.trim() !== name)
    .sort((a, b) => b.length - a.length);
  return labels.get(best)?.length === 1 ? labels.get(best)?.[0] : undefined;
}

class Matcher {
  private readonly replay: Replay;
  private readonly samples: { values: Map<number, number>; slopes: Map<number, number> }[] = [];
  private readonly ends: number[];

  constructor(
    private readonly training: HandBuiltTraining,
    private readonly pass: Pass,
    objective: number,
    private readonly weights: number[],
    private readonly cells: number[],
  ) {
    const { tape } = training;
    const claims = cells.map((result): Claim => ({ kind: "gradient", weight: weights[0], result }));
    const replay = (this.replay = new Replay(training, { ...pass, claims }, pass.objectives[objective], NONE));
    const used = new Set(cells.flatMap((cell) => tape.cellsRead(cell).map((read) => tape.source(read))));
    this.ends = cells.filter((cell) => !used.has(cell));
    for (const numbers of ["own", "other weights"] as const) {
      if (!replay.measure(numbers)) continue;
      const values = new Map(cells.map((cell) => [cell, replay.valueOf(cell)]));
      this.samples.push({
        values,
        slopes: new Map([...replay.forwardNodes].map((node) => [node, replay.slopeOf(node)])),
      });
    }
  }

  match(): LonePass {
    const { tape } = this.training;
    const { weights, cells, ends } = this;
    const factor = this.commonFactor(ends) ?? this.commonFactor(cells);
    const agrees = (cell: number, weight: number, sample: number): boolean =>
      factor !== undefined && areClose(this.ratio(cell, weight, sample), factor);
    const lastSample = this.samples.length - 1;
    const agreeing = new Map(
      weights.map((weight) => {
        const always = cells.filter((cell) => agrees(cell, weight, lastSample));
        return [weight, always.length > 0 ? always : cells.filter((cell) => agrees(cell, weight, 0))];
      }),
    );

    const chosen = new Map<number, number>();
    const labels = groupedBy(weights, (weight) => words(cellLabelOf(tape.graph, tape.cellOf(weight)) ?? "").trim());
    labels.delete("");
    for (const cell of ends) {
      const weight = labelledWeight(tape, cell, labels);
      const rivals = weight === undefined ? [] : (agreeing.get(weight) ?? []);
      const isOwn = rivals.every((rival) => (labelledWeight(tape, rival, labels) ?? weight) !== weight);
      if (weight !== undefined && (rivals.includes(cell) || (isOwn && !chosen.has(weight) && this.isChainRule(cell))))
        chosen.set(weight, cell);
    }
    const offsetOf = (weight: number, cell: number): string =>
      placeKey(offsetBetween(tape.cellOf(weight), tape.cellOf(cell)));
    const usual = mostCommon([...agreeing].flatMap(([weight, own]) => own.map((cell) => offsetOf(weight, cell))));
    const rank = (weight: number, cell: number): number =>
      2 * Number(ends.includes(cell)) + Number(offsetOf(weight, cell) === usual);
    const labelled = new Set(chosen.values());
    for (const [weight, own] of agreeing) {
      const [cell] = own.filter((other) => !labelled.has(other)).sort((a, b) => rank(weight, b) - rank(weight, a));
      if (cell !== undefined && !chosen.has(weight)) chosen.set(weight, cell);
    }
    const evidence = new Set(chosen.values()).size;

    const taken = new Set(chosen.values());
    const inner = [...this.replay.forwardNodes].filter((node) => this.training.varies(node));
    const isExplained = (cell: number): boolean =>
      tape
        .cellsRead(cell)
        .some(
          (read) =>
            taken.has(read) && weights.some((weight) => chosen.get(weight) === read && this.isSteady(cell, weight)),
        ) ||
      (!weights.some((weight) => this.isSteady(cell, weight)) && inner.some((node) => this.isSteady(cell, node)));
    const targets = this.pass.terms.flatMap(({ target }) => target ?? []);
    const isCredible = (cell: number): boolean =>
      evidence > 0 || targets.length === 0 || targets.some((target) => this.forwardCellsOf(cell).has(target));
    const left = ends.filter(
      (cell) => !taken.has(cell) && this.isChainRule(cell) && isCredible(cell) && !isExplained(cell),
    );
    const puzzles = this.pairByLikeness(left, chosen);
    const claims = [...chosen]
      .map(([weight, result]): Claim => ({ kind: "gradient", weight, result }))
      .sort((a, b) => inReadingOrder(tape.cellOf(a.result), tape.cellOf(b.result)));
    return { pass: { ...this.pass, claims, objectives: [this.replay.objective] }, evidence, puzzles };
  }

  private ratio(cell: number, node: number, sample: number): number {
    const { values, slopes } = this.samples[sample] ?? {};
    const [value, slope] = [values?.get(cell) ?? 0, slopes?.get(node) ?? 0];
    return value === 0 || slope === 0 ? NaN : value / slope;
  }

  /** Whether the cell is the same multiple of the node's slope on the sheet's own weights and on perturbed ones. */
  private isSteady(cell: number, node: number): boolean {
    return areClose(this.ratio(cell, node, 0), this.ratio(cell, node, 1));
  }

  private commonFactor(cells: number[]): number | undefined {
    const ratios = cells.flatMap((cell) =>
      this.weights
        .filter((weight) => this.isSteady(cell, weight))
        .map((weight) => Number(this.ratio(cell, weight, 0).toPrecision(9))),
    );
    return mostCommon([...ratios.filter((ratio) => ratio === 1), ...ratios]);
  }

  private forwardCellsOf(cell: number): Set<number> {
    const { tape } = this.training;
    const { forwardNodes } = this.replay;
    // An error cell is expanded into its output and target, so formulas match whether or not they go through it.
    const isForward = (node: number): boolean =>
      forwardNodes.has(node) && !this.training.losses.errorAt(node) && tape.source(node) === node;
    return new Set(this.replay.cellsBehind(cell, (node) => tape.isCell(node) && isForward(node)).filter(isForward));
  }

  /**
   * Whether the cell looks like a chain-rule product: it multiplies cells, and does not threshold an output as an
   * accuracy does.
   */
  private isChainRule(cell: number): boolean {
    const { tape } = this.training;
    const outputs = new Set(this.pass.terms.map(({ output }) => output));
    const steps = [...tape.ancestors([cell], (node) => this.replay.forwardNodes.has(node))].filter(
      (node) => !this.replay.forwardNodes.has(node),
    );
    const isScore = (node: number): boolean =>
      /^[<=>]|ROUND|INT/.test(tape.operation(node)) &&
      tape.operands(node).some((operand) => outputs.has(tape.source(operand)));
    const isProduct = (node: number): boolean =>
      tape.operation(node) === "*" && !tape.operands(node).some((operand) => tape.isLiteral(operand));
    return steps.some(isProduct) && !steps.some(isScore) && this.forwardCellsOf(cell).size > 1;
  }

  /**
   * Greedily pairs each cell with the weight whose true gradient reads the most similar cells (Jaccard similarity).
   * Returns the unpaired cells.
   */
  private pairByLikeness(cells: number[], chosen: Map<number, number>): number[] {
    const { tape } = this.training;
    if (cells.length === 0 || !(this.replay.measure("other weights") ?? this.replay.measure("own"))) return cells;
    const chain = new ChainRulePaths(this.replay, (cell) => `{${cell}}`);
    const partners = (leaf: number): number[] =>
      [...tape.descendants([leaf], (node) => tape.operation(node) === "copy")]
        .flatMap((link) => tape.usersOf(link))
        .filter((user) => tape.operation(user) === "*" && this.replay.forwardNodes.has(user))
        .flatMap((user) => tape.operands(user).map((operand) => tape.source(operand)));
    const isInput = (leaf: number): boolean => partners(leaf).some((partner) => chosen.has(partner));
    const isBias = (leaf: number): boolean => partners(leaf).length === 0;
    const hasBiasGradients = [...chosen].some(([weight, cell]) => isBias(weight) && this.ends.includes(cell));
    const pairs = this.weights
      .filter((weight) => !chosen.has(weight) && !isInput(weight))
      .flatMap((weight) => {
        const named = [...(chain.slopeText(weight, 1) ?? "").matchAll(/\{(\d+)\}/g)].map(([, cell]) => Number(cell));
        const wanted = new Set(named.flatMap((cell) => [...this.forwardCellsOf(cell)]));
        return cells.map((cell) => {
          const own = this.forwardCellsOf(cell);
          const shared = [...own].filter((read) => wanted.has(read)).length;
          const doubt = isBias(weight) && !hasBiasGradients ? 0.6 : 1;
          return { weight, cell, likeness: (doubt * shared) / (own.size + wanted.size - shared) };
        });
      })
      .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
      .sort((a, b) => b.likeness - a.likeness || inReadingOrder(tape.cellOf(a.weight), tape.cellOf(b.weight)));
    const left = new Set(cells);
    const order = (a: number, b: number): number => Math.sign(inReadingOrder(tape.cellOf(a), tape.cellOf(b)));
    for (const { weight, cell } of pairs) {
      if (chosen.has(weight) || isInput(weight) || !left.delete(cell)) continue;
      // When two cells hold the same gradient, pair them with their weights in reading order.
      const twin = [...chosen].find(
        ([other, own]) => this.isSteady(cell, other) && order(weight, other) !== order(cell, own),
      );
      const isSwapped = twin && this.ends.includes(twin[1]) && areClose(tape.value(cell), tape.value(twin[1]));
      chosen.set(weight, isSwapped ? twin[1] : cell);
      if (isSwapped) chosen.set(twin[0], cell);
    }
    // A cell that only repeats a gradient that is already matched is not reported.
    return [...left].filter(
      (cell) => !this.weights.some((weight) => chosen.has(weight) && this.isSteady(cell, weight)),
    );
  }
}

/**
 * The passes among `nodes`. One with no claims is a network with no gradients. `chosen` has the cells that the user
 * named.
 */
export function lonePasses(
  training: HandBuiltTraining,
  nodes: number[],
  chosen: { loss?: number; weights?: number[] },
): LonePass[] {
  const { tape, losses } = training;
  const written = nodes.flatMap((node) => losses.terms.get(node) ?? []);

  const terms: LossTerm[] =
    chosen.loss !== undefined
      ? [{ node: chosen.loss, kind: "chosen", output: chosen.loss }]
      : written.length > 0 || !nodes.some((node) => isActivation(tape, node))
        ? written
        : errorsAmong(training, nodes);
  return termGroups(training, terms).flatMap((group) => {
    const objectives = losses.objectivesFor(group);
    if (objectives.length === 0) return [];
    const forward = forwardOf(training, objectives.flatMap(rootsOf));
    const leaves = leavesOf(training, group);
    const pass: Pass = {
      weights: new Set([...leaves, ...(chosen.weights ?? [])]),
      claims: [],
      terms: group,
      objectives,
      forward,
    };
    const isError = (node: number): boolean => group.some(({ output }) => output === losses.errorAt(node)?.output);
    const afterLoss = tape.descendants(
      group.filter(({ kind }) => kind !== "error").map(({ node }) => node),
      () => true,
    );
    const cells = [...tape.descendants([...forward].filter(training.varies), (node) => !afterLoss.has(node))]
      .filter((node) => tape.isCell(node) && tape.source(node) === node && !forward.has(node) && !isError(node))
      .sort((a, b) => inReadingOrder(tape.cellOf(a), tape.cellOf(b)));
    const weights = chosen.weights ?? leaves;
    if (cells.length === 0 || weights.length === 0) return [{ pass, evidence: 0, puzzles: [] }];
    if (cells.length * weights.length > MOST_PAIRS) return [{ pass, evidence: 0, puzzles: [] }];
    const [best] = objectives
      .map((_, objective) => new Matcher(training, pass, objective, weights, cells).match())
      .sort((a, b) => b.evidence - a.evidence);
    claimNodes(training, best.pass);
    return [best];
  });
}

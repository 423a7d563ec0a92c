// What the updates might be lowering: any cell, a sum of like cells, or a usual loss that no cell holds.
import { CODES, OPERATIONS } from "../formulas/operations";
import { groupedBy, reachable } from "./cell-tape";
import { shapeOf } from "./edits";
import { cellLabelOf, LABELS } from "./labels";
import type { Network } from "./networks";
import type { Program } from "./program";

export const IMPLIED_LOSSES = ["squared", "cross-entropy", "softmax", "perceptron", "perceptron sign"] as const;

/** The sum of some cells, by their nodes on the workbook's tape, or a loss of the errors that the sheet works out. */
export type Objective = { kind: "cells"; cells: number[] } | { kind: (typeof IMPLIED_LOSSES)[number] };

/** An output set against a target. `sign` times the value of `node` is output − target. */
export interface OutputError {
  output: number;
  target: number;
  node: number;
  sign: number;
}

/** Where the backward pass starts: a node, and its adjoint at given values. */
export type Seed = [node: number, adjoint: (values: Float64Array) => number];

const MOST_CANDIDATES = 30;
const MOST_OF_A_SHAPE = 3;
/** By formula, since a label may be thousands of rows above its cell. */
const directions = new WeakMap<Network, Map<object, number>>();
const errorCache = new WeakMap<Program, OutputError[]>();

function errorAt(program: Program, node: number): OutputError | undefined {
  const operation = program.operation(node);
  if (!program.varies[node] || (operation !== "-" && operation !== "=" && operation !== "<>")) return undefined;
  const [left, right] = program.operands(node);
  if (program.varies[left] && program.varies[right]) return undefined;
  const [output, target, sign] = program.varies[left] ? [left, right, 1] : [right, left, -1];
  // 1 − a is part of a derivative.
  const isNumber = program.kinds[target] === "literal" && ![0, 1].includes(program.tape.values[target]);
  if (program.kinds[target] !== "data" && !isNumber) return undefined;
  if (operation !== "-") return { output, target, node: output, sign: 0 };
  // In y − m*x − b, the error is the whole difference.
  let top = node;
  for (; sign < 0 && !program.isCell(top); top = program.users(top)[0]) {
    const [user] = program.users(top);
    if (user === undefined || program.operation(user) !== "-" || program.operands(user)[0] !== top) break;
  }
  return { output: program.source(output), target, node: top, sign };
}

function errorValue({ output, target, node, sign }: OutputError, values: Float64Array): number {
  return sign === 0 ? values[output] - values[target] : sign * values[node];
}

/** One for each target: the last comparisons on the way to the results, so that a frozen threshold is not among them. */
export function errorsOf(program: Program): OutputError[] {
  const known = errorCache.get(program);
  if (known) return known;
  const all = program.origins.flatMap((_, node) => errorAt(program, node) ?? []);
  const ofCells = all.filter(({ target }) => program.kinds[target] === "data");
  const found = ofCells.length > 0 ? ofCells : all;
  const used = found.filter(({ node }) => program.owners[node] !== -1);
  const candidates = used.length > 0 ? used : found;
  const earlier = program.upstreamOf(candidates.map(({ output }) => output));
  const last = candidates.filter(({ node, sign }) => sign === 0 || !earlier[node]);
  const [values] = program.calculateProbes(1);
  // A slip can set an output against the wrong target, so the commonest pairs are believed first.
  const keyOf = (error: OutputError): string =>
    `${program.kinds[error.target] === "data" ? error.target : ""} ${errorValue(error, values).toPrecision(9)}`;
  const counts = groupedBy(found, keyOf);
  const taken = new Set<number>();
  const errors = [...groupedBy(last, keyOf)]
    .sort(([a], [b]) => (counts.get(b)?.length ?? 0) - (counts.get(a)?.length ?? 0))
    .flatMap(([, [error]]) => {
      if (taken.has(error.output) || taken.has(error.target)) return [];
      taken.add(error.output).add(error.target);
      return [error];
    });
  errorCache.set(program, errors);
  return errors;
}

/** The sum behind a threshold, as seeds for its two sides. None if the output has a derivative of its own. */
function thresholdSeeds(program: Program, output: number, adjoint: Seed[1]): Seed[] {
  const isThreshold = (node: number): boolean =>
    program.varies[node] &&
    (!!OPERATIONS[CODES[program.operation(node)]].isTest || ["SIGN", "ROUND"].includes(program.operation(node)));
  const behind = reachable([output], (node) => (isThreshold(node) ? [] : program.operands(node)));
  const threshold = [...behind].find(isThreshold);
  if (threshold === undefined || [...behind].some((node) => program.kinds[node] === "weight")) return [];
  const [left, right] = program.operands(threshold);
  const gap = (values: Float64Array): number => values[left] - (right === undefined ? 0 : values[right]);
  const [low, high] = [...program.probes]
    .sort((a, b) => gap(a) - gap(b))
    .filter((_, index, all) => index % (all.length - 1) === 0);
  const direction = Math.sign(high[output] - low[output]) || (program.varies[left] ? 1 : -1);
  const seeds: Seed[] = [[left, (values) => direction * adjoint(values)]];
  if (right !== undefined) seeds.push([right, (values) => -direction * adjoint(values)]);
  return seeds;
}

export function seedsOf(program: Program, objective: Objective): Seed[] {
  if (objective.kind === "cells")
    return objective.cells.flatMap((cell): Seed[] => {
      const node = program.indexOf(cell);
      return node === undefined ? [] : [[node, () => 1]];
    });
  return errorsOf(program).flatMap((error): Seed[] => {
    const { output, target, node, sign } = error;
    const difference = (values: Float64Array): number => errorValue(error, values);
    const isProbability = (): boolean =>
      program.probes.every((values) => !(values[output] <= 0 || values[output] >= 1));
    switch (objective.kind) {
      case "squared":
        return sign === 0 ? [] : [[node, (values) => values[node]]];
      case "cross-entropy":
        return isProbability()
          ? [[output, (values) => difference(values) / (values[output] * (1 - values[output]))]]
          : [];
      case "softmax":
        return isProbability() && errorsOf(program).length > 1
          ? [[output, (values) => -values[target] / values[output]]]
          : [];
      case "perceptron":
        return thresholdSeeds(program, output, difference);
      case "perceptron sign":
        return thresholdSeeds(program, output, (values) => Math.sign(difference(values)));
    }
  });
}

export function adjointsOf(program: Program, seeds: readonly Seed[], values: Float64Array): Float64Array {
  const adjoints = new Float64Array(program.size);
  for (const [node, adjoint] of seeds) adjoints[node] += adjoint(values);
  program.tape.backward(values, adjoints);
  return adjoints;
}

export function labelOf({ cellTape }: Program, origin: number): string {
  return cellLabelOf(cellTape.graph, cellTape.cellOf(origin)) ?? "";
}

export function hasLossLabel(program: Program, origin: number): boolean {
  const label = labelOf(program, origin);
  return (LABELS.loss.test(label) || LABELS.reward.test(label)) && !LABELS.derivative.test(label);
}

/** −1 for a likelihood, which training should raise. */
export function directionOf(program: Program, objective: Objective): number {
  const formula = objective.kind === "cells" ? program.cellTape.formulaOf(objective.cells[0]) : undefined;
  if (objective.kind !== "cells" || !formula) return 1;
  const known = directions.get(program.pass.network) ?? new Map<object, number>();
  directions.set(program.pass.network, known);
  if (!known.has(formula)) {
    const label = labelOf(program, objective.cells[0]);
    known.set(formula, LABELS.reward.test(label) && !/neg|^[-−]|NLL/i.test(label) ? -1 : 1);
  }
  return known.get(formula) as number;
}

/** Whether it behaves as a loss does: never negative, and least where the outputs meet their targets. */
export function isLossLike(program: Program, objective: Objective): boolean {
  if (objective.kind !== "cells") return true;
  const [seeds, direction] = [seedsOf(program, objective), directionOf(program, objective)];
  const totalAt = (values: Float64Array): number =>
    direction * seeds.reduce((total, [node]) => total + values[node], 0);
  if (program.probes.some((values) => totalAt(values) < 0)) return false;
  const values = program.probes[1].slice();
  const sizeOf = (adjoints: Float64Array): number =>
    Math.max(...program.weights.map((weight) => Math.abs(adjoints[weight])));
  const before = sizeOf(adjointsOf(program, seeds, values));
  const errors = errorsOf(program);
  const forward = program.upstreamOf(seeds.map(([node]) => node));
  const isPenalty = (user: number): boolean =>
    !!forward[user] &&
    (["^", "ABS"].includes(program.operation(user)) ||
      new Set(program.operands(user)).size < program.operands(user).length);
  const isPenalised = forward.some(
    (flag, node) => flag && program.kinds[program.source(node)] === "weight" && program.users(node).some(isPenalty),
  );
  const choosesBranch = errors.some(({ target }) =>
    program
      .users(target)
      .some((user) => forward[user] && !program.varies[user] && OPERATIONS[CODES[program.operation(user)]].isTest),
  );
  if (
    isPenalised ||
    choosesBranch ||
    errors.length === 0 ||
    errors.some(({ target, output }) => program.kinds[target] !== "data" || program.kinds[output] === "weight")
  )
    return true;
  for (const error of errors) values[error.target] += errorValue(error, program.probes[1]);
  program.tape.forward(values);
  const isLogarithmic = forward.some((flag, node) => flag && /^L(N|OG)$/.test(program.operation(node)));
  return isLogarithmic
    ? !(sizeOf(adjointsOf(program, seeds, values)) > 1e-5 * before)
    : !(Math.abs(totalAt(values)) > 1e-7 * totalAt(program.probes[1]));
}

/** The candidates that cells hold. Those that feed no update come first, as a loss seldom does. */
export function heldObjectives(program: Program): Objective[] {
  const { cellTape, origins, owners } = program;
  const { generations } = program.pass.network;
  const results = new Set(program.results);
  const cells = program.cells.filter(
    (cell) =>
      program.varies[cell] &&
      !results.has(cell) &&
      generations[origins[cell]] === program.pass.index &&
      !(
        program.operation(cell) === "copy" &&
        program.isCell(program.operands(cell)[0]) &&
        owners[program.source(cell)] !== -1
      ) &&
      (owners[cell] === -1 || (owners[cell] === -2 && hasLossLabel(program, origins[cell]))),
  );
  const shapes = groupedBy(cells, (cell) => shapeOf(cellTape.textOf(origins[cell]) ?? ""));
  const labelled = cells.filter(
    (cell) =>
      owners[cell] === -1 &&
      program.users(cell).length === 0 &&
      hasLossLabel(program, origins[cell]) &&
      !/total|sum/i.test(labelOf(program, origins[cell])),
  );
  const sums = [...shapes.values()].flatMap((group) => {
    const fills = [...groupedBy(group, (cell) => cellTape.formulaOf(origins[cell])).values()];
    const parts = fills.length > 1 ? fills.filter((fill) => fill.length > 1).slice(0, MOST_OF_A_SHAPE) : [];
    return [...group.slice(-MOST_OF_A_SHAPE).map((cell) => [cell]), ...(group.length > 1 ? [group] : []), ...parts];
  });
  if (labelled.length > 1 && !sums.some((sum) => `${sum}` === `${labelled}`)) sums.push(labelled);
  const rank = ([cell]: number[]): number => Number(owners[cell] !== -1) - Number(hasLossLabel(program, origins[cell]));
  return sums
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_CANDIDATES)
    .map((sum) => ({ kind: "cells", cells: sum.map((cell) => origins[cell]) }));
}

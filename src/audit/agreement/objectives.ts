// What the updates might be lowering: any cell, a sum of like cells, or a usual loss that no cell holds.
import { CODES, OPERATIONS } from "../../formulas/operations";
import type { CellTape } from "../cells/cell-tape";
import { cached, groupedBy, reachable } from "../cells/collections";
import { distance } from "../cells/geometry";
import { cellLabelOf, LABELS } from "../cells/labels";
import { type Network } from "../discovery/network";
import { type Program } from "./program";
import { isClose, largest } from "./signatures";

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
/** A link to a loss that lies further off is for a chart or a summary. */
const NEARBY = 4;
const MOST_OF_A_SHAPE = 3;
/** By formula, since a label may be thousands of rows above its cell. */
const lossLabels = new WeakMap<Network, Map<object, string>>();
const labels = new WeakMap<CellTape, Map<number, string>>();
const errorCache = new WeakMap<Program, OutputError[]>();

function errorAt(program: Program, node: number): OutputError | undefined {
  const operation = program.operation(node);
  if (
    !program.varies[node] ||
    program.results[program.owners[node]] === node ||
    (operation !== "-" && operation !== "=" && operation !== "<>")
  )
    return undefined;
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
  // Only an autoencoder's targets are its inputs.
  const ofTargets = ofCells.filter(({ target }) => !program.multipliesWeight(target));
  const ofOutputs = ofTargets.filter(({ output }) => program.kinds[program.source(output)] !== "weight");
  const [found = []] = [ofOutputs, ofTargets, ofCells, all].filter(({ length }) => length > 0);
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
  const known = cached(labels, cellTape, () => new Map<number, string>());
  return cached(known, origin, () => cellLabelOf(cellTape.graph, cellTape.cellOf(origin)) ?? "");
}

export function hasRateLabel(program: Program, origin: number): boolean {
  return LABELS.rate.test(labelOf(program, origin));
}

export function hasLossLabel(program: Program, origin: number): boolean {
  const own = labelOf(program, origin);
  // A mean at the foot of a column is what its column is.
  const label = /^(mean|average|avg|sum)$/i.test(own)
    ? labelOf(program, program.cellTape.cellsRead(origin)[0] ?? origin)
    : own;
  return (LABELS.loss.test(label) || LABELS.reward.test(label)) && !LABELS.derivative.test(label);
}

/** −1 for a likelihood, which training should raise: it is called one, or is never positive and is not called a loss. */
export function directionOf(program: Program, objective: Objective): number {
  const formula = objective.kind === "cells" ? program.cellTape.formulaOf(objective.cells[0]) : undefined;
  if (objective.kind !== "cells" || !formula) return 1;
  const [cell] = objective.cells;
  const label = cached(
    cached(lossLabels, program.pass.network, () => new Map<object, string>()),
    formula,
    () => labelOf(program, cell) || labelOf(program, program.cellTape.cellsRead(cell)[0] ?? cell),
  );
  const node = program.indexOf(cell) ?? 0;
  if (LABELS.reward.test(label)) return /neg|^[-−]|NLL/i.test(label) ? 1 : -1;
  const isNegative = (): boolean =>
    program.probes.every((values) => !(values[node] > 0)) && isLogarithmic(program, program.upstreamOf([node]));
  return label !== "" && !LABELS.loss.test(label) && isNegative() ? -1 : 1;
}

function isLogarithmic(program: Program, nodes: Uint8Array): boolean {
  return nodes.some((flag, node) => flag && /^L(N|OG)$/.test(program.operation(node)));
}

/** A probe's values with the targets moved so that each error is `times` as large. The outputs stay as they are. */
function withErrorsScaled(program: Program, probe: Float64Array, times: number): Float64Array {
  const [values, errors] = [probe.slice(), errorsOf(program)];
  // An autoencoder's targets are also its inputs.
  const held = program.upstreamOf(errors.map(({ output }) => output));
  // The loss may read another copy of a target than the backward pass does, or an output that the backward pass omits.
  const outputs = new Map(errors.map((error) => [error.output, probe[error.target]]));
  const shapeAt = (node: number): string => program.cellTape.shapeOf(program.origins[node]);
  const shapes = new Set([...outputs.keys()].filter((output) => program.isCell(output)).map(shapeAt));
  const isOmitted = ({ output, target }: OutputError): boolean =>
    !held[output] && program.kinds[target] === "data" && program.isCell(output) && shapes.has(shapeAt(output));
  const others = program.origins
    .flatMap((_, node) => errorAt(program, node) ?? [])
    .filter((error) => outputs.get(error.output) === probe[error.target] || isOmitted(error));
  for (const error of [...others, ...errors])
    values[error.target] = probe[error.target] + (1 - times) * errorValue(error, probe);
  program.tape.forward(
    values,
    [...held.keys()].filter((node) => !held[node]),
  );
  return values;
}

function totalOf(program: Program, objective: Objective, values: Float64Array): number {
  return (
    directionOf(program, objective) * seedsOf(program, objective).reduce((total, [node]) => total + values[node], 0)
  );
}

/** Whether it is in the errors' own units, as RMSE and MAE are. People show those beside a squared loss. */
export function isErrorSize(program: Program, objective: Objective): boolean {
  const [, probe] = program.probes;
  const [once, twice] = [1, -2].map((times) => totalOf(program, objective, withErrorsScaled(program, probe, times)));
  return once > 0 && isClose(twice, 2 * once);
}

function steepnessOf(program: Program, objective: Objective, values: Float64Array): number {
  const adjoints = adjointsOf(program, seedsOf(program, objective), values);
  return largest(program.weights.map((weight) => adjoints[weight]));
}

/** Whether its slope fades with the errors, as that of a loss to train on does. An absolute error's does not, nor a count's. */
export function isSmoothLoss(program: Program, objective: Objective): boolean {
  return program.probes.some(
    (probe) =>
      steepnessOf(program, objective, withErrorsScaled(program, probe, 1e-9)) <
      1e-6 * steepnessOf(program, objective, probe),
  );
}

/** Whether it rises as any output moves away from its target. */
function risesWithErrors(program: Program, objective: Objective): boolean {
  return program.probes.every((values) => {
    const adjoints = adjointsOf(program, seedsOf(program, objective), values);
    const slopes = errorsOf(program).map(({ output, target }) => adjoints[output] * (values[output] - values[target]));
    return slopes.every((slope) => directionOf(program, objective) * slope > 0);
  });
}

/** Whether it behaves as a loss does: least where the outputs meet their targets, and never negative. */
export function isLossLike(program: Program, objective: Objective): boolean {
  if (objective.kind !== "cells") return true;
  const [seeds, errors, [, probe]] = [seedsOf(program, objective), errorsOf(program), program.probes];
  const forward = program.upstreamOf(seeds.map(([node]) => node));
  // A softplus unit has a logarithm too.
  const beforeOutputs = program.upstreamOf(errors.map(({ output }) => output));
  const isLikelihood = isLogarithmic(
    program,
    forward.map((flag, node) => flag & ~beforeOutputs[node]),
  );
  // A likelihood of counts or amounts is written without its constant, so it may be negative.
  if (program.probes.some((values) => totalOf(program, objective, values) < 0))
    return (
      isLikelihood &&
      errors.some(({ output }) => program.probes.some((values) => values[output] > 1)) &&
      risesWithErrors(program, objective) &&
      isSmoothLoss(program, objective)
    );
  const choosesBranch = errors.some(({ target }) =>
    program
      .users(target)
      .some((user) => forward[user] && !program.varies[user] && OPERATIONS[CODES[program.operation(user)]].isTest),
  );
  const isPenalty = (user: number): boolean =>
    !!forward[user] &&
    (["^", "ABS"].includes(program.operation(user)) ||
      new Set(program.operands(user)).size < program.operands(user).length);
  const isPenalised = forward.some(
    (flag, node) => flag && program.isWeight(node) && program.users(node).some(isPenalty),
  );
  const isMovable = ({ target, output }: OutputError): boolean =>
    program.kinds[target] === "data" && program.kinds[output] !== "weight";
  if (isPenalised || choosesBranch || !errors.every(isMovable)) return true;
  const met = withErrorsScaled(program, probe, 0);
  // A class may be picked by its place, and not by a target.
  if (seeds.every(([node]) => met[node] === probe[node])) return true;
  if (isLikelihood) return !(steepnessOf(program, objective, met) > 1e-5 * steepnessOf(program, objective, probe));
  const [least, own, reversed] = [met, probe, withErrorsScaled(program, probe, -1)].map((values) =>
    totalOf(program, objective, values),
  );
  return !(Math.abs(least) > 1e-7 * own) && !(reversed < 0);
}

/** Whether a cell is 0, least or greatest where the outputs meet their targets. */
export function isMeasureOfError(program: Program, cell: number): boolean {
  const isLeast = program.probes.slice(0, 2).every((probe) => {
    const [below, met, above] = [-1e-4, 0, 1e-4].map((times) => withErrorsScaled(program, probe, times)[cell]);
    return !(Math.abs(met) > 1e-9) || (below - met) * (above - met) > 0;
  });
  // A cross-entropy is a straight line in its target, so only its slopes show where it is least.
  const isEntropy = (): boolean =>
    isLogarithmic(program, program.upstreamOf([cell])) &&
    withErrorsScaled(program, program.probes[1], 0)[cell] !== program.probes[1][cell] &&
    isLossLike(program, { kind: "cells", cells: [program.origins[cell]] });
  return isLeast || isEntropy();
}

/** The candidates that cells hold. Those that feed no update come first, as a loss seldom does. */
export function heldObjectives(program: Program): Objective[] {
  const { cellTape, origins, owners } = program;
  const { generations } = program.pass.network;
  const results = new Set(program.results);
  const beforeOutputs = program.upstreamOf(
    errorsOf(program).flatMap(({ output, target }) =>
      program.isCell(target) && !hasLossLabel(program, origins[output]) ? [output] : [],
    ),
  );
  const cells = program.cells.filter(
    (cell) =>
      program.varies[cell] &&
      !results.has(cell) &&
      !beforeOutputs[cell] &&
      generations[origins[cell]] === program.pass.index &&
      !(
        program.operation(cell) === "copy" &&
        program.isCell(program.operands(cell)[0]) &&
        (owners[program.source(cell)] !== -1 ||
          distance(cellTape.cellOf(origins[cell]), cellTape.cellOf(origins[program.source(cell)])) > NEARBY)
      ) &&
      (owners[cell] === -1 || hasLossLabel(program, origins[cell])),
  );
  const shapes = groupedBy(cells, (cell) => cellTape.shapeOf(origins[cell]));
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
    const called = group.filter((cell) => hasLossLabel(program, origins[cell]));
    const singles = new Set([group, called].flatMap((own) => own.slice(-MOST_OF_A_SHAPE)));
    return [...[...singles].map((cell) => [cell]), ...(group.length > 1 ? [group] : []), ...parts];
  });
  if (labelled.length > 1 && !sums.some((sum) => `${sum}` === `${labelled}`)) sums.push(labelled);
  const rank = ([cell]: number[]): number => Number(owners[cell] !== -1) - Number(hasLossLabel(program, origins[cell]));
  return sums
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_CANDIDATES)
    .map((sum) => ({ kind: "cells", cells: sum.map((cell) => origins[cell]) }));
}

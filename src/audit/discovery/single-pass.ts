// Finds a network that has no updates: its weights are the numbers that some cell holds the gradient of.
import { adjointsOf, hasLossLabel, heldObjectives, type Objective, seedsOf } from "../agreement/objectives";
import { Program } from "../agreement/program";
import { directionKey, largest } from "../agreement/signatures";
import { type CellTape } from "../cells/cell-tape";
import { cached, groupedBy } from "../cells/collections";
import { inReadingOrder } from "../cells/geometry";
import { assign, type Matches } from "./gradient-cells";
import { type Network } from "./network";

export interface SinglePass {
  /** It has no weights if no gradient was found. */
  network: Network;
  objective?: Objective;
  /** How many cells are certainly gradients. */
  evidence: number;
}

/** Nodes, times the objectives that are tried on them. */
const MOST_WORK = 1_500_000;

function networkOf(tape: CellTape, cells: readonly number[], weights: number[], results: number[]): Network {
  const generations = tape.propagate(new Map(weights.map((weight) => [weight, 0])));
  const network: Network = {
    tape,
    kind: "gradient",
    passes: [],
    generations,
    copies: new Map(),
    unmatched: [],
    typedOver: [],
    tail: [],
  };
  network.passes = [{ network, index: 0, weights, results, cells: cells.filter((cell) => generations[cell] === 0) }];
  return network;
}

/** The typed numbers that could be weights: all but the targets, which are only subtracted. */
function possibleWeights(tape: CellTape, cells: readonly number[]): number[] {
  const [typed, targets, factors] = [new Set<number>(), new Set<number>(), new Set<number>()];
  for (const node of tape.ancestors(cells)) {
    for (const source of tape.operands(node).map((operand) => tape.source(operand))) {
      if (!tape.isTyped(source) || tape.graph.shown(tape.cellOf(source)) === null) continue;
      typed.add(source);
      if (["-", "=", "^"].includes(tape.operation(node))) targets.add(source);
      if (tape.operation(node) === "*" && tape.operands(node).every((operand) => tape.isTyped(tape.source(operand))))
        factors.add(source);
    }
  }
  return [...typed].filter((node) => factors.has(node) || !targets.has(node));
}

function matchesOf(program: Program, objective: Objective, cellsByKey: Map<string, number[]>): Matches {
  const seeds = seedsOf(program, objective);
  const forward = program.upstreamOf(seeds.map(([node]) => node));
  const adjoints = program.probes.map((values) => adjointsOf(program, seeds, values));
  // A rounded error is the error.
  const isForward = (cell: number): boolean =>
    !!forward[program.source(cell)] || (program.operation(cell) === "copy" && !!forward[program.operands(cell)[0]]);
  const matches = new Map<number, number[]>();
  for (const weight of program.weights) {
    const gradients = adjoints.map((own) => own[weight]);
    const cells =
      largest(gradients) > 0 && Number.isFinite(largest(gradients))
        ? cellsByKey.get(directionKey(gradients))?.filter((cell) => !isForward(cell))
        : [];
    if (cells?.length) matches.set(weight, cells);
  }
  const holders = new Map<number, number[]>();
  for (const unit of matches.size > 0 ? program.cells.filter((cell) => forward[cell]) : [])
    for (const cell of cellsByKey.get(directionKey(adjoints.map((own) => own[unit]))) ?? [])
      cached(holders, cell, () => []).push(unit);
  return { matches, holders, forward };
}

/** `cells` are one sheet's formulas that no trained network accounts for. */
export function singlePass(
  tape: CellTape,
  cells: readonly number[],
  named: { loss?: number; weights?: number[] },
): SinglePass | undefined {
  const typed = [...new Set([...possibleWeights(tape, cells), ...(named.weights ?? [])])];
  const isWanted = (origin: number): boolean => named.weights?.includes(origin) !== false;
  // An input of 1 that stands for a bias, or a 0, may be left out of the backward pass, and so must stay as it is.
  // The other inputs vary even where the weights are named, or one unit's gradients would all be proportional.
  const attempts = [[0, 1, -1], [1, -1], []].map((held) =>
    typed.filter((node) => named.weights?.includes(node) || !held.includes(tape.value(node))),
  );
  if (named.weights) attempts.push(named.weights);
  let best: (Matches & { program: Program; objective: Objective; score: number }) | undefined;
  for (const weights of attempts.filter((own, index) => own.length > 0 && own.length !== attempts[index - 1]?.length)) {
    const program = new Program(networkOf(tape, cells, weights, []).passes[0]);
    if (program.size > MOST_WORK / 4 && named.loss === undefined) break;
    const isOneSigned = (node: number): boolean =>
      [1, -1].some((sign) => program.probes.every((values) => !(sign * values[node] < 0)));
    const isCurved = program.origins.map(
      (_, node) =>
        ["^", "LN", "LOG", "ABS"].includes(program.operation(node)) ||
        (program.operation(node) === "*" &&
          program
            .operands(node)
            .every((operand) => program.operation(operand) === "-" || operand === program.operands(node)[0])),
    );
    for (let node = 0; node < program.size; node++)
      isCurved[node] =
        program.varies[node] && (isCurved[node] || program.operands(node).some((operand) => isCurved[operand]));
    const held = heldObjectives(program).filter((own) =>
      seedsOf(program, own).every(([node]) => isOneSigned(node) && isCurved[node]),
    );
    const objectives: Objective[] =
      named.loss === undefined
        ? [...held, { kind: "squared" }, { kind: "cross-entropy" }, { kind: "softmax" }]
        : [{ kind: "cells", cells: [named.loss] }];
    const cellsByKey = groupedBy(
      program.cells.filter((cell) => program.varies[cell]),
      (cell) => directionKey(program.probes.map((values) => values[cell])),
    );
    for (const objective of objectives.slice(0, Math.max(1, MOST_WORK / program.size))) {
      const found = matchesOf(program, objective, cellsByKey);
      const isLabelled = objective.kind === "cells" && hasLossLabel(program, objective.cells[0]);
      const wanted = program.weights.filter((weight) => isWanted(program.origins[weight]));
      const coverage = wanted.filter((weight) => found.forward[weight]).length / wanted.length;
      const score =
        wanted.filter((weight) => found.matches.has(weight)).length +
        0.4 * coverage +
        0.2 * Number(isLabelled) +
        0.2 * Number(objective.kind === "cells" && objective.cells.length === 1);
      if (!best || score > best.score) best = { ...found, program, objective, score };
    }
  }
  if (!best) return undefined;
  const { program, matches, objective } = best;
  const { gradients, unmatched, typedOver } = assign(program, best, !!named.weights);
  const pairs = [...gradients]
    .map((pair) => pair.map((node) => program.origins[node]))
    .filter(([weight]) => isWanted(weight))
    .sort(([a], [b]) => inReadingOrder(tape.cellOf(a), tape.cellOf(b)));
  const network = networkOf(
    tape,
    cells,
    pairs.map(([weight]) => weight),
    pairs.map(([, cell]) => cell),
  );
  network.typedOver = typedOver;
  network.unmatched = unmatched.map((node) => program.origins[node]);
  if (pairs.length === 0) network.generations = program.pass.network.generations;
  return { network, objective, evidence: matches.size };
}

// Finds a network that has no updates: its weights are the numbers that some cell holds the gradient of.
import type { SheetCell } from "../formulas/workbook-snapshot";
import { type CellTape, groupedBy, inReadingOrder, NEIGHBOURS, offsetBetween, placeKey, shifted } from "./cell-tape";
import { LABELS } from "./labels";
import type { Network } from "./networks";
import { adjointsOf, hasLossLabel, heldObjectives, labelOf, type Objective, seedsOf } from "./objectives";
import { Program } from "./program";
import { directionKey, largest } from "./signatures";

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

/** For each weight, the cells outside the forward pass that are a multiple of its gradient. */
function matchesOf(
  program: Program,
  objective: Objective,
  cellsByKey: Map<string, number[]>,
): { matches: Map<number, number[]>; forward: Uint8Array } {
  const seeds = seedsOf(program, objective);
  const forward = program.upstreamOf(seeds.map(([node]) => node));
  const adjoints = program.probes.map((values) => adjointsOf(program, seeds, values));
  const matches = new Map<number, number[]>();
  for (const weight of program.weights) {
    const gradients = adjoints.map((own) => own[weight]);
    const cells =
      largest(gradients) > 0
        ? cellsByKey.get(directionKey(gradients))?.filter((cell) => !forward[program.source(cell)])
        : [];
    if (cells?.length) matches.set(weight, cells);
  }
  return { matches, forward };
}

/** For each weight that lies beside one with a gradient, the cell that lies beside that gradient. */
function besideEach(
  program: Program,
  gradients: ReadonlyMap<number, number>,
): { weight: number; place: SheetCell; model: SheetCell }[] {
  const { cellTape: tape, origins } = program;
  const pairs = [...gradients].map((pair) => pair.map((node) => tape.cellOf(origins[node])));
  const patterns = groupedBy(pairs, ([weight, gradient]) => placeKey(offsetBetween(weight, gradient)));
  return [...patterns.values()]
    .filter(({ length }) => length > 1 || pairs.length < 5)
    .flat()
    .flatMap(([own, gradient]) =>
      NEIGHBOURS.flatMap((step) => {
        const [weight, place] = [program.indexOf(tape.nodeAt(shifted(own, step)) ?? -1), shifted(gradient, step)];
        return weight !== undefined && program.kinds[weight] === "weight" && tape.exists(place)
          ? [{ weight, place, model: gradient }]
          : [];
      }),
    );
}

/** Ties each gradient cell to its weight: by its label, by its values, or by its place beside another. */
function assign(
  program: Program,
  matches: Map<number, number[]>,
  forward: Uint8Array,
  isNamed: boolean,
): Pick<Network, "unmatched" | "typedOver"> & { gradients: Map<number, number> } {
  const { cellTape: tape, origins } = program;
  const gradients = new Map<number, number>();
  const taken = new Set<number>();
  const tie = (weight: number, cell: number): void => {
    if (gradients.has(weight) || taken.has(cell) || !forward[weight]) return;
    gradients.set(weight, cell);
    taken.add(cell);
  };
  const backward = program.cells.filter((cell) => program.varies[cell] && !forward[program.source(cell)]);
  const byLabel = groupedBy(program.weights, (weight) => labelOf(program, origins[weight]).toLowerCase());
  for (const cell of program.cells.filter((own) => program.varies[own] && !forward[own])) {
    const label = labelOf(program, origins[cell]);
    const [, name = ""] = /(?:\/ ?[∂dδ]|^(?:∇|grad(?:ient)?(?: of)?|d))[ _]?(.+)$/i.exec(label) ?? [];
    const weights = name ? byLabel.get(name.toLowerCase()) : [];
    const isWhole = /^(?![∂dδ] ?(?:net|out|[zahoy])).*/i.test(label) || !label.includes("/");
    if (
      weights?.length === 1 &&
      isWhole &&
      !backward.some((other) => other > cell && labelOf(program, origins[other]) === label)
    )
      tie(weights[0], cell);
  }
  const behind = program.upstreamOf([...matches.values()].flat().flatMap((cell) => program.operands(cell)));
  const isLast = (cell: number): boolean => !behind[cell] || isNamed;
  const multiplied = (weight: number): boolean => program.users(weight).some((user) => program.operation(user) === "*");
  const options = [...matches].map(([weight, cells]) => {
    const own = multiplied(weight)
      ? cells.filter((cell) => !program.cellsRead(cell).some((read) => cells.includes(read)))
      : cells.filter(isLast);
    return [weight, own] as const;
  });
  // A gradient that lacks its input equals a bias's, so a bias waits until places have been tried.
  for (const [weight, cells] of options) if (cells.length === 1 && multiplied(weight)) tie(weight, cells[0]);
  const biases = options.filter(([weight, cells]) => !multiplied(weight) && cells.length > 0);
  const ends = new Set([
    ...backward.filter((cell) => !behind[cell] && !hasLossLabel(program, origins[cell])),
    ...options.flatMap(([, cells]) => cells),
  ]);
  const typedOver: Network["typedOver"] = [];
  const lacking: number[] = [];
  for (let known = 0; known < gradients.size;) {
    known = gradients.size;
    const isInput = (node: number): boolean =>
      program
        .users(node)
        .some(
          (user) =>
            forward[user] &&
            program.operation(user) === "*" &&
            program.operands(user).some((other) => gradients.has(other)),
        );
    const proposals = besideEach(program, gradients).filter(({ weight }) => !gradients.has(weight) && !isInput(weight));
    const isIdle = (place: SheetCell): boolean =>
      !tape.isRead(tape.nodeAt(place) ?? -1) &&
      (typeof tape.graph.shown(place) === "number" || !!tape.formulaAt(place));
    for (const [cell, own] of groupedBy(proposals, ({ place }) => program.indexOf(tape.nodeAt(place) ?? -1) ?? -1)) {
      const likelier = own.length > 1 && biases.length < 2 ? own.filter(({ weight }) => multiplied(weight)) : own;
      if (ends.has(cell) && new Set(likelier.map(({ weight }) => weight)).size === 1) tie(likelier[0].weight, cell);
      else if (!program.varies[cell]) {
        for (const { weight, place, model } of own.filter((proposal) => isIdle(proposal.place))) {
          lacking.push(weight);
          if (!tape.formulaAt(place)) typedOver.push({ place, model, weight: origins[weight] });
        }
      }
    }
  }
  for (const [weight, cells] of options) for (const cell of cells) tie(weight, cell);
  const later = new Set(taken);
  for (const cell of backward) if (program.cellsRead(cell).some((read) => later.has(read))) later.add(cell);
  const isGradientLike = (cell: number): boolean => {
    const reads = program.cellsRead(cell);
    return (
      LABELS.derivative.test(labelOf(program, origins[cell])) ||
      (program.operation(cell) === "*" &&
        reads.some((read) => program.kinds[program.source(read)] === "operation") &&
        [...taken].some(
          (own) => program.cellsRead(own).filter((read) => reads.includes(read)).length >= (reads.length > 2 ? 2 : 1),
        ))
    );
  };
  const loose = backward.filter((cell) => program.users(cell).length === 0 && !later.has(cell) && isGradientLike(cell));
  return { gradients, typedOver, unmatched: [...loose, ...lacking.filter((weight) => !gradients.has(weight))] };
}

/** `cells` are one sheet's formulas that no trained network accounts for. */
export function singlePass(
  tape: CellTape,
  cells: readonly number[],
  named: { loss?: number; weights?: number[] },
): SinglePass | undefined {
  const typed = named.weights ?? possibleWeights(tape, cells);
  // An input of 1 that stands for a bias, or a 0, may be left out of the backward pass, and so must stay as it is.
  const attempts = named.weights ? [typed] : [typed.filter((node) => ![0, 1, -1].includes(tape.value(node))), typed];
  let best: (ReturnType<typeof matchesOf> & { program: Program; objective: Objective; score: number }) | undefined;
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
      const coverage = program.weights.filter((weight) => found.forward[weight]).length / program.weights.length;
      const score =
        found.matches.size +
        0.4 * coverage +
        0.2 * Number(isLabelled) +
        0.2 * Number(objective.kind === "cells" && objective.cells.length === 1);
      if (!best || score > best.score) best = { ...found, program, objective, score };
    }
  }
  if (!best) return undefined;
  const { program, matches, forward, objective } = best;
  const { gradients, unmatched, typedOver } = assign(program, matches, forward, !!named.weights);
  const pairs = [...gradients]
    .map((pair) => pair.map((node) => program.origins[node]))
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

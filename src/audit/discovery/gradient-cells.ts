// In a pass with no updates, tells which cell holds which weight's gradient, even where that cell is wrong.
import { type SheetCell } from "../../formulas/workbook-snapshot";
import { hasLossLabel, labelOf } from "../agreement/objectives";
import { Program } from "../agreement/program";
import { groupedBy, reachable } from "../cells/collections";
import { NEIGHBOURS, offsetBetween, placeKey, shifted } from "../cells/geometry";
import { LABELS } from "../cells/labels";
import { type Network } from "./network";

export interface Matches {
  /** For each weight, the cells outside the forward pass that are a multiple of its gradient. */
  matches: Map<number, number[]>;
  /** For a cell outside the forward pass, the forward cells of whose adjoint it is a multiple. */
  holders: Map<number, number[]>;
  forward: Uint8Array;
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

/** The weights whose gradient a cell seems meant for: it reads their input, and its working reads their unit or its adjoint. */
function weightsReadBy(
  program: Program,
  cell: number,
  forward: Uint8Array,
  holders: ReadonlyMap<number, number[]>,
): number[] {
  const working = reachable([cell], (own) => (forward[program.source(own)] ? [] : program.cellsRead(own)));
  const units = new Set(
    [...working].flatMap((own) => (forward[program.source(own)] ? [program.source(own)] : (holders.get(own) ?? []))),
  );
  const readersOf = (node: number): number[] =>
    [...reachable(program.users(node), (user) => (program.isCell(user) ? [] : program.users(user)))].filter(
      (user) => forward[user] && program.isCell(user),
    );
  return program.cellsRead(cell).flatMap((input) =>
    program.users(program.source(input)).flatMap((product) => {
      const weight =
        forward[product] && program.operation(product) === "*"
          ? program
              .operands(product)
              .map((own) => program.source(own))
              .find((own) => own !== program.source(input))
          : undefined;
      if (weight === undefined || program.kinds[weight] !== "weight" || units.has(weight)) return [];
      const sums = program.isCell(product) ? readersOf(product) : readersOf(weight);
      return [...sums, ...sums.flatMap(readersOf)].some((unit) => units.has(unit)) ? [weight] : [];
    }),
  );
}

/** Ties each gradient cell to its weight: by its label, by its values, or by its place beside another. */
export function assign(
  program: Program,
  { matches, forward, holders }: Matches,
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
    const [, name = ""] = /^(?:.*\/ ?[∂dδ]|∇|grad(?:ient)?(?: of)?|d)[ _]?(.+)$/i.exec(label) ?? [];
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
    const isAnothers = (weight: number, place: SheetCell): boolean => {
      const [cell, own] = [program.indexOf(tape.nodeAt(place) ?? -1) ?? -1, matches.get(weight)];
      return !!own && !own.includes(cell) && biases.some(([, cells]) => cells.includes(cell));
    };
    const proposals = besideEach(program, gradients).filter(
      ({ weight, place }) => !gradients.has(weight) && !isInput(weight) && !isAnothers(weight, place),
    );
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
  // A table of the sigmoid's derivative, for a chart, reads nothing of the network.
  const inNetwork = reachable(
    program.weights.filter((weight) => forward[weight]),
    (node) => program.users(node),
  );
  const loose = backward.filter(
    (cell) => program.users(cell).length === 0 && inNetwork.has(cell) && !later.has(cell) && isGradientLike(cell),
  );
  const readings = groupedBy(
    loose,
    (cell) => `${weightsReadBy(program, cell, forward, holders).filter((weight) => !gradients.has(weight))}`,
  );
  for (const [weights, [cell, other]] of readings)
    if (/^\d+$/.test(weights) && other === undefined) tie(Number(weights), cell);
  return {
    gradients,
    typedOver,
    unmatched: [...loose.filter((cell) => !taken.has(cell)), ...lacking.filter((weight) => !gradients.has(weight))],
  };
}

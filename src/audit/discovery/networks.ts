// Finds the networks that update their weights: which cell updates which, and what belongs to each iteration.
import { MOST_OPERANDS } from "../../formulas/tape";
import { type SheetCell } from "../../formulas/workbook-snapshot";
import { ARITIES, type CellTape } from "../cells/cell-tape";
import { groupedBy } from "../cells/collections";
import { shapeOf } from "../cells/edits";
import { distance, inReadingOrder, shifted } from "../cells/geometry";
import { addByPlace, addCutOff } from "./hidden-updates";
import { type Network } from "./network";
import { commonOffset, sumsByTerm, UpdateFinder, type Updates } from "./update-finder";

const MOST_SHARING = 20;

/** Weights belong together if an update reads both, or if their updates are alike and lie side by side or feed one total. */
function componentsOf(tape: CellTape, updates: Updates): Updates[] {
  const weights = [...updates.keys()];
  const parents = weights.map((_, index) => index);
  const rootOf = (index: number): number =>
    parents[index] === index ? index : (parents[index] = rootOf(parents[index]));
  const kinds = weights.map((weight) => {
    const update = updates.get(weight) as number;
    const text = tape.textOf(update) ?? "";
    return `${tape.cellOf(update).sheet} ${text.match(/\$[A-Z]+\$\d+/g) ?? shapeOf(text)}`;
  });
  const feeds = tape.upstreamOf(updates.values());
  const labels = new Int32Array(tape.size).fill(-1);
  weights.forEach((weight, index) => (labels[weight] = index));
  const { codes, operands } = tape.recording.tape.data;
  const isUpdate = new Set(updates.values());
  for (let node = 0; node < tape.size; node++) {
    for (let index = 0; index < ARITIES[codes[node]]; index++) {
      const operand = operands[MOST_OPERANDS * node + index];
      const label = labels[operand];
      if (label < 0 || (!feeds[node] && isUpdate.has(operand))) continue;
      if (labels[node] < 0) labels[node] = label;
      else if (feeds[node] || kinds[label] === kinds[labels[node]]) parents[rootOf(label)] = rootOf(labels[node]);
    }
  }
  const places = [...updates.values()]
    .map((update, index) => ({ index, cell: tape.cellOf(update) }))
    .sort((a, b) => inReadingOrder(a.cell, b.cell));
  for (const [at, { index, cell }] of places.slice(1).entries()) {
    const before = places[at];
    if (kinds[index] === kinds[before.index] && distance(cell, before.cell) === 1)
      parents[rootOf(index)] = rootOf(before.index);
  }
  const groups = groupedBy(weights.keys(), rootOf);
  return [...groups.values()].map(
    (own) => new Map(own.map((index) => [weights[index], updates.get(weights[index]) as number])),
  );
}

/** Networks that share no weight. */
function networksAmong(tape: CellTape, sums: ReadonlyMap<number, number[]>): Network[] {
  const finder = new UpdateFinder(tape, sums);
  const first = finder.first();
  if (first.size === 0) return [];
  const taken = new Set([...first].flat());
  const chains = componentsOf(tape, first).map((updates) => {
    addCutOff(tape, updates, taken, finder.copies);
    const { unmatched, typedOver } = addByPlace(tape, updates, taken);
    const chain = [new Map([...updates].sort(([a], [b]) => inReadingOrder(tape.cellOf(a), tape.cellOf(b))))];
    for (let next = finder.next(chain[0]); next.size > 0; next = finder.next(next)) chain.push(next);
    // A sum that is never continued, and that the updates are made from, is a step of their working.
    const behind = tape.upstreamOf([...chain[0].values()].flatMap((update) => tape.operands(update)));
    for (const [weight, update] of chain[0])
      if (chain.length > 1 && !chain[1].has(update) && (behind[update] || (chain.length > 2 && !tape.isRead(update))))
        chain[0].delete(weight);
    for (const [index, own] of chain.slice(0, -2).entries())
      unmatched.push(...[...own.values()].filter((update) => !chain[index + 1].has(update)));
    // A later update that was typed over ends its weight's chain early.
    for (const [index, own] of chain.slice(0, -1).entries()) {
      const offset =
        [...own.values()].some((update) => !chain[index + 1].has(update)) && commonOffset(tape, chain[index + 1]);
      for (const update of offset ? own.values() : []) {
        const [model, place] = [tape.cellOf(update), shifted(tape.cellOf(update), offset as SheetCell)];
        if (
          chain[index + 1].has(update) ||
          !tape.exists(place) ||
          tape.formulaAt(place) ||
          (tape.graph.shown(place) === null && !tape.isRead(tape.nodeAt(place) ?? -1))
        )
          continue;
        unmatched.push(update);
        typedOver.push({ place, model, weight: update });
      }
    }
    return { chain, unmatched, typedOver };
  });

  const [generationMarks, networkMarks] = [new Map<number, number>(), new Map<number, number>()];
  chains.forEach(({ chain }, network) =>
    chain.forEach((updates, index) => {
      for (const [weight, update] of updates) {
        generationMarks.set(weight, index).set(update, index + 1);
        networkMarks.set(weight, network).set(update, network);
      }
    }),
  );
  for (const [copy, weight] of finder.copies) {
    generationMarks.set(copy, 0);
    networkMarks.set(copy, networkMarks.get(weight) ?? -1);
  }
  const [generations, owners] = [tape.propagate(generationMarks), tape.propagate(networkMarks)];
  const networks = chains.map(({ chain, unmatched, typedOver }): Network => {
    const steps = chain.slice(1, 12).flatMap((updates) => [...updates]);
    const stride = commonOffset(tape, steps);
    const network: Network = {
      tape,
      kind: "update",
      passes: [],
      generations,
      copies: finder.copies,
      stride,
      unmatched,
      typedOver,
      tail: [],
    };
    network.passes = chain.map((own, index) => ({
      network,
      index,
      weights: [...own.keys()],
      results: [...own.values()],
      cells: [],
    }));
    return network;
  });
  for (const cell of tape.cells)
    (networks[owners[cell]]?.passes[generations[cell]]?.cells ?? networks[owners[cell]]?.tail)?.push(cell);

  return networks.filter(({ passes }) => passes[0].weights.length > 0);
}

/** Flags all that is made from a formula of some networks' first passes. */
function madeFrom(tape: CellTape, networks: readonly Network[]): Int32Array {
  const [{ generations }] = networks;
  const working = tape.upstreamOf(networks.flatMap(({ passes }) => passes[0].results));
  const cells = tape.cells.filter(
    (cell) => working[cell] && generations[cell] >= 0 && !tape.isTyped(tape.source(cell)),
  );
  return tape.propagate(new Map(cells.map((cell) => [cell, 0])));
}

/** Several may start from the same cells, as a worked example and its table do, or a table for each rate. */
export function trainedNetworks(tape: CellTape): Network[] {
  const rounds: { networks: Network[]; own: Int32Array }[] = [];
  for (let sums = sumsByTerm(tape); rounds.length < MOST_SHARING;) {
    const starts = new Set(rounds[0]?.networks.flatMap(({ passes }) => passes[0].weights));
    const networks = networksAmong(tape, sums).filter(
      ({ passes }) => starts.size === 0 || passes[0].weights.some((weight) => starts.has(weight)),
    );
    if (networks.length === 0) break;
    const own = madeFrom(tape, networks);
    rounds.push({ networks, own });
    const rest = [...sums].map(([term, others]): [number, number[]] => [term, others.filter((sum) => own[sum] < 0)]);
    sums = new Map(rest.filter(([, others]) => others.length > 0));
    if (!rounds[0].networks.some(({ passes }) => passes[0].weights.some((weight) => sums.has(weight)))) break;
  }
  for (const round of rounds.length > 1 ? rounds : []) {
    const isForeign = (node: number): boolean => round.own[node] < 0 && rounds.some(({ own }) => own[node] === 0);
    round.networks[0].generations.forEach((_, node, all) => isForeign(node) && (all[node] = -1));
    for (const { passes } of round.networks) passes[0].cells = passes[0].cells.filter((cell) => !isForeign(cell));
  }
  return rounds.flatMap(({ networks }) => networks);
}

// Parts of a network that agree with the gradients, but not with their fellows. Each may be meant, or may be a slip.
import type { SheetCell } from "../formulas/workbook-snapshot";
import type { Agreement } from "./agreement";
import { groupedBy, inReadingOrder, NEIGHBOURS, offsetBetween, shifted } from "./cell-tape";
import { filledInto, isSameFormula } from "./edited-graph";
import { shapeOf } from "./edits";
import { placeOfPass } from "./examination";
import type { Naming } from "./naming";
import { errorsOf } from "./objectives";
import type { LooseEnd } from "./result";
import { isClose } from "./signatures";

/** Two weights of one layer with different rates, where a rate is typed into the formula. */
export function unevenRates({ program, claims }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, pass } = program;
  const right = [...claims.keys()].filter((claim) => claims[claim].status === "right");
  const isTypedIn = (claim: number): boolean => !claims[claim].rates.some((node) => program.isCell(node));
  return [...groupedBy(right, (claim) => `${claims[claim].layer} ${claims[claim].isBias}`).values()].flatMap(
    ([first, ...others]) => {
      const odd = others.find(
        (claim) => !isClose(claims[claim].rate, claims[first].rate) && (isTypedIn(claim) || isTypedIn(first)),
      );
      if (odd === undefined) return [];
      const reason = `has another rate than ${naming.node(pass.results[first])}, in the same layer`;
      return [{ cell: tape.cellOf(pass.results[odd]), reason, isFault: false }];
    },
  );
}

/** A weighted sum that leaves out the number after its weights. If that is a frozen bias, no gradient misses it. */
export function droppedBiases({ program, forward }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, origins } = program;
  const isWeight = (node: number): boolean => program.kinds[program.source(node)] === "weight";
  const sums = program.cells.flatMap((cell) => {
    const reads = forward[cell] ? program.cellsRead(cell) : [];
    const weights = reads.filter(isWeight).map((read) => tape.cellOf(origins[read]));
    if (weights.length < 2 || program.operation(cell) !== "+") return [];
    const others = reads.filter((read) => !isWeight(read));
    return [{ cell: tape.cellOf(origins[cell]), weights: weights.sort(inReadingOrder), others }];
  });
  const biased = sums.filter(({ weights, others }) => others.length === weights.length + 1);
  return sums.flatMap(({ cell, weights, others }): LooseEnd[] => {
    if (others.length !== weights.length) return [];
    const fellow = biased.find(
      (sum) => sum.weights.length === weights.length && others.every((input) => sum.others.includes(input)),
    );
    if (fellow) return [{ cell, reason: `adds no bias, though ${naming.place(fellow.cell)} does`, isFault: false }];
    const [before, last] = weights.slice(-2);
    const step = offsetBetween(before, last);
    const next = shifted(last, step);
    const node = tape.nodeAt(next);
    const isSpare =
      tape.exists(next) &&
      typeof tape.graph.shown(next) === "number" &&
      (node === undefined || (tape.isTyped(tape.source(node)) && program.indexOf(node) === undefined));
    const isExpected = biased.length > 0 || inReadingOrder(shifted(next, step), cell) === 0;
    return isSpare && isExpected
      ? [{ cell, reason: `leaves out ${naming.place(next)}, which stands with its weights`, isFault: false }]
      : [];
  });
}

/** What follows the last update feeds no other, so it can only be held to the iterations before it. */
export function uncheckedTail({ program }: Agreement, naming: Naming): LooseEnd[] {
  const { network } = program.pass;
  const { tape, passes } = network;
  if (network.kind !== "update") return [];
  const { cells, results } = passes[passes.length - 1];
  const step = offsetBetween(placeOfPass(network, passes.length - 1), placeOfPass(network, passes.length));
  const shapeAt = (node: number): string => shapeOf(tape.textOf(node) ?? "");
  const after = (node: number): number => tape.nodeAt(shifted(tape.cellOf(node), step)) ?? -1;
  const further = results.find(
    (result) =>
      after(result) >= 0 &&
      shapeAt(after(result)) === shapeAt(result) &&
      tape.cellsRead(after(result)).includes(result),
  );
  if (further !== undefined)
    return [
      {
        cell: tape.cellOf(after(further)),
        reason: "looks like a further update, but could not be followed",
        isFault: false,
      },
    ];
  const isFilled = (node: number, times: number): boolean => {
    const [formula, from] = [tape.formulaOf(node), tape.cellOf(node)];
    const to = shifted(from, step, times);
    return !!formula && tape.exists(to) && isSameFormula(tape.formulaAt(to), filledInto(tape.graph, formula, from, to));
  };
  const repeated = cells.filter((cell) => isFilled(cell, -1));
  const changed = repeated.filter((cell) => !isFilled(cell, 1));
  const readsEmpty = (node: number): boolean =>
    tape.cellsRead(node).some((read) => tape.graph.shown(tape.cellOf(read)) === null);
  const emptied = repeated.filter((cell) => after(cell) >= 0 && readsEmpty(after(cell)) && !readsEmpty(cell));
  // Data that has run out is missed by more than one formula.
  if (emptied.length === 1 && changed.length === 0)
    return [{ cell: tape.cellOf(after(emptied[0])), reason: "reads an empty cell", isFault: false }];
  // Where much else changes too, the table has ended.
  if (changed.length !== 1 || repeated.length < 4 || after(changed[0]) < 0) return [];
  const reason = `differs from ${naming.node(changed[0])}, in the iteration before`;
  return [{ cell: tape.cellOf(after(changed[0])), reason, isFault: false }];
}

/** A formula like the gradients that is always 0, and so could be tied to no weight. An input of 0 explains it. */
export function vanishedGradients({ program, probes }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, pass } = program;
  if (pass.network.kind !== "gradient" || pass.network.chosen) return [];
  const shapeAt = (node: number): string => shapeOf(tape.textOf(node) ?? "");
  const shapes = new Set(pass.results.map(shapeAt));
  const isZeroInput = (node: number): boolean => tape.isTyped(tape.source(node)) && tape.value(node) === 0;
  return program.cells
    .filter((cell) => probes.every((values) => values[cell] === 0))
    .map((cell) => origins[cell])
    .filter((cell) => !tape.isRead(cell) && !pass.results.includes(cell) && shapes.has(shapeAt(cell)))
    .filter((cell) => !tape.cellsRead(cell).some(isZeroInput))
    .map((cell) => ({ cell: tape.cellOf(cell), reason: "looks like a gradient, but gives 0", isFault: false }));
}

/** Among the network's formulas, an error that is only there to be looked at, and that has lost its output. */
export function detachedErrors({ program }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, pass } = program;
  const targets = new Set(errorsOf(program).map(({ target }) => origins[target]));
  return program.cells
    .flatMap((cell) => NEIGHBOURS.flatMap((step) => tape.nodeAt(shifted(tape.cellOf(origins[cell]), step)) ?? []))
    .filter((cell) => pass.network.generations[cell] < 0 && !tape.isRead(cell) && tape.operation(cell) === "-")
    .filter((cell) => tape.cellsRead(cell).some((read) => targets.has(tape.source(read))))
    .map((cell) => ({ cell: tape.cellOf(cell), reason: "compares a target with no output", isFault: false }));
}

/** An error that is only there to be looked at, and whose formula changes in a later iteration. */
export function changedErrors({ program }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, origins, pass } = program;
  const { network } = pass;
  const targets = new Set(errorsOf(program).map(({ target }) => origins[target]));
  const errors = program.cells
    .map((cell) => origins[cell])
    .filter((cell) => !tape.isRead(cell) && tape.operation(cell) === "-")
    .filter((cell) => tape.cellsRead(cell).some((read) => targets.has(tape.source(read))));
  const home = placeOfPass(network, pass.index);
  return errors.flatMap((error) =>
    network.passes.slice(pass.index + 1).flatMap(({ index }): LooseEnd[] => {
      const cell = shifted(tape.cellOf(error), offsetBetween(home, placeOfPass(network, index)));
      const node = tape.nodeAt(cell);
      return node !== undefined && network.generations[node] >= 0 && !tape.isRead(node) && tape.operation(node) !== "-"
        ? [{ cell, reason: `is no difference, though ${naming.node(error)} is`, isFault: false }]
        : [];
    }),
  );
}

/** A typed number that a total adds up, in line with two like formulas that it adds too. */
export function typedParts({ program }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, owners } = program;
  const totals = program.cells.filter((cell) => owners[cell] === -1 && !tape.isRead(origins[cell]));
  return totals.flatMap((total) => {
    const parts = new Set(tape.cellsRead(origins[total]));
    const isInLine = (cell: SheetCell, step: SheetCell): boolean => {
      const [near, far] = [1, 2].map((times) => tape.nodeAt(shifted(cell, step, times)) ?? -1);
      return (
        [near, far].every((part) => parts.has(part) && program.varies[program.indexOf(part) ?? -1]) &&
        [near, far].every((part) => owners[program.indexOf(part) ?? -1] === -1) &&
        shapeOf(tape.textOf(near) ?? "") === shapeOf(tape.textOf(far) ?? "")
      );
    };
    return [...parts]
      .filter((part) => tape.isTyped(part) && tape.value(part) !== 0)
      .map((part) => tape.cellOf(part))
      .filter((cell) => NEIGHBOURS.some((step) => isInLine(cell, step)))
      .map((cell) => ({ cell, reason: "is typed in, where the total's other parts are formulas", isFault: false }));
  });
}

// Cells that feed no update, so that agreement says nothing of them: shown errors, totals, and the last iteration.
import { mostCommon } from "../../../core/statistics";
import { type SheetCell } from "../../../formulas/workbook-snapshot";
import { type Agreement } from "../../agreement/agreement";
import { errorsOf, hasLossLabel, isMeasureOfError, labelOf } from "../../agreement/objectives";
import { type Program } from "../../agreement/program";
import { groupedBy, reachable } from "../../cells/collections";
import { filledInto, isSameFormula } from "../../cells/edited-graph";
import { distance, NEIGHBOURS, offsetBetween, placeKey, shifted } from "../../cells/geometry";
import { behaviourOf } from "../../diagnosis/fellows";
import { offsetOfPass, type Pass } from "../../discovery/network";
import { type LooseEnd } from "../../result";
import { type Naming } from "../naming";

function isNamedOtherwise(program: Program, origin: number): boolean {
  return labelOf(program, origin) !== "" && !hasLossLabel(program, origin);
}

/**
 * A measure of error that is only there to be looked at. Whatever its form, it is 0 or least where the outputs meet their
 * targets.
 */
export function strayErrors({ program, forward, objective }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, owners, kinds } = program;
  const errors = errorsOf(program);
  const [outputs, targets] = (["output", "target"] as const).map((side) => new Set(errors.map((own) => own[side])));
  const isShown = (node: number): boolean => owners[node] === -1 && !forward[node];
  const readsOf = (cell: number): number[] => program.cellsRead(cell).map((read) => program.source(read));
  // A predicted class, an earlier iteration and a second forward pass are other matters.
  const isOtherwise = (node: number): boolean =>
    program.isWeight(node) ||
    kinds[node] === "state" ||
    (isShown(node) && !/^([-+*/^]|unary -|copy|input|ABS|LN|LOG|SQRT)$/.test(program.operation(node)));
  const measures = program.cells.filter((cell) => {
    if (!isShown(cell) || !program.varies[cell] || program.source(cell) !== cell) return false;
    if (isNamedOtherwise(program, origins[cell])) return false;
    const isLoneOperation = !tape.isRead(origins[cell]) && program.operands(cell).every((own) => program.isCell(own));
    const mayLackTarget =
      (objective.kind !== "cells" && hasLossLabel(program, origins[cell])) ||
      (isLoneOperation && readsOf(cell).length === 2) ||
      tape
        .operationsIn(origins[cell])
        .some((own) => tape.operation(own) === "-" && tape.value(tape.operands(own)[0]) !== 1);
    return (
      readsOf(cell).some((read) => targets.has(read) || (mayLackTarget && outputs.has(read))) &&
      ![...reachable([cell], (node) => (isShown(node) ? program.operands(node) : []))].some(isOtherwise)
    );
  });
  const { true: sound = [], false: stray = [] } = Object.fromEntries(
    groupedBy(measures, (cell) => `${isMeasureOfError(program, cell)}`),
  );
  return stray.map((cell) => {
    const place = tape.cellOf(origins[cell]);
    const isBeside = (other: number): boolean =>
      distance(tape.cellOf(origins[other]), place) === 1 && program.operation(other) === "-";
    return { cell: place, reason: "does not measure an output against its target", isFault: sound.some(isBeside) };
  });
}

/** Among the network's formulas, an error that is only there to be looked at, and that has lost its output. */
export function detachedErrors({ program }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, pass } = program;
  const targets = new Set(errorsOf(program).map(({ target }) => origins[target]));
  const working = tape.upstreamOf(pass.results);
  // 1 − t is a part of a cross-entropy, and the targets' mean is worked out.
  const isDetached = (node: number): boolean => {
    const [left, right] = tape.operands(node).map((operand) => tape.source(operand));
    const isGiven = (own: number): boolean => tape.operands(own).length === 0 || targets.has(own);
    return (
      tape.operation(node) === "-" &&
      ((targets.has(left) && isGiven(right)) || (targets.has(right) && isGiven(left) && tape.value(left) !== 1))
    );
  };
  return program.cells
    .flatMap((cell) => NEIGHBOURS.flatMap((step) => tape.nodeAt(shifted(tape.cellOf(origins[cell]), step)) ?? []))
    .filter((cell) => pass.network.generations[cell] < 0 && tape.operationsIn(cell).some(isDetached))
    .filter((cell) => working[cell] || !isNamedOtherwise(program, cell))
    .map((cell) => ({ cell: tape.cellOf(cell), reason: "compares a target with no output", isFault: false }));
}

/**
 * A cell that differs in shape from those in the same place in the other iterations, or that stays behind them. Only
 * filled formulas show as odd cells, and blocks are often typed or copied with fixed references.
 */
export function driftingCells({ program, objective, forward }: Agreement, naming: Naming): LooseEnd[] {
  const { network } = program.pass;
  const { tape, passes, generations } = network;
  if (passes.length < 3) return [];
  // A cell that is typed over drops out of its iteration.
  const spanOf = ({ weights: [weight], results: [result] }: Pass): string =>
    placeKey(offsetBetween(tape.cellOf(weight), tape.cellOf(result)));
  // The iteration that crosses the headings between two epochs is no model for the others.
  const usualSpan = mostCommon(passes.slice(1).map(spanOf));
  const regular = passes.filter((pass) => pass.index === 0 || spanOf(pass) === usualSpan);
  const [middle, next = middle] = regular.slice(regular.length >> 1);
  const model = next.cells.length === middle.cells.length + 1 ? next : middle;
  const offsets = passes.map(({ index }) => offsetOfPass(network, model.index, index));
  const home = offsets[program.pass.index];
  const working = tape.upstreamOf(model.results);
  const outputs = new Set(
    errorsOf(program).map(({ output }) => tape.nodeAt(shifted(tape.cellOf(program.origins[output]), home, -1))),
  );
  const isScore = (cell: number): boolean =>
    tape.cellsRead(cell).some((read) => outputs.has(read)) || hasLossLabel(program, cell);
  const losses = objective.kind === "cells" ? objective.cells.map((cell) => tape.cellOf(cell)) : [];
  for (const loss of program.pass.index + 1 < passes.length ? losses : []) {
    const next = tape.nodeAt(shifted(loss, offsetOfPass(network, program.pass.index, program.pass.index + 1))) ?? -1;
    if (
      tape.formulaOf(next < 0 ? 0 : next) === tape.formulaAt(loss) &&
      generations[next] === program.pass.index &&
      forward[program.indexOf(next) ?? -1] !== 1
    )
      return [{ cell: loss, reason: "is filled on, but every copy reads the first iteration", isFault: false }];
  }
  const cells = model.cells.filter(
    (own) => tape.source(own) === own && !tape.isTyped(own) && (working[own] || isScore(own)),
  );
  const table = cells.map((cell) => {
    const claim = model.weights.indexOf(cell);
    const places = passes.map(({ weights, index }) =>
      claim >= 0 && weights.length === model.weights.length
        ? tape.cellOf(weights[claim])
        : shifted(tape.cellOf(cell), offsets[index]),
    );
    return {
      cell,
      places,
      shapes: places.map((place) =>
        tape.exists(place) && tape.graph.shown(place) !== null ? tape.shapeAt(place) : undefined,
      ),
    };
  });
  // Some iterations may be worked out in full, and others in short.
  const isAlike = passes.map(
    ({ index }) => table.filter(({ shapes }) => shapes[index] === shapes[model.index]).length > 0.7 * table.length,
  );
  const behaviourAt = (place: SheetCell): string | undefined => {
    const node = tape.formulaAt(tape.areaAt(place)) && tape.nodeAt(place);
    return node === undefined
      ? undefined
      : behaviourOf(tape, node, (read) => (generations[read] < 0 ? "datum" : "other"));
  };
  for (const { cell, places, shapes } of table) {
    const usual = mostCommon(shapes);
    const odd = [...shapes.keys()].filter(
      (index) =>
        shapes[index] !== usual &&
        shapes[index] !== undefined &&
        isAlike[index] &&
        behaviourAt(places[index]) !== behaviourAt(places[shapes.indexOf(usual)]),
    );
    // The first iteration starts its weights and its state.
    const isStart = (index: number): boolean => index === 0 && working[cell] === 1;
    const lone = odd.filter((index) => !isStart(index));
    const isRun =
      lone.length > 1 && !working[cell] && lone.every((index, at) => index === passes.length - lone.length + at);
    if (
      usual &&
      (lone.length === 1 || (lone.length === 2 && passes.length > 9) || isRun) &&
      shapes.filter((shape) => shape === usual).length > 1
    )
      return [
        {
          cell: places[lone[0]],
          reason: `differs from ${naming.place(places[shapes.indexOf(usual)])}, which does its job in another iteration`,
          isFault: false,
        },
      ];
  }
  return [];
}

/** What follows the last update feeds no other, so it can only be held to the iterations before it. */
export function uncheckedTail({ program }: Agreement, naming: Naming): LooseEnd[] {
  const { network } = program.pass;
  const { tape, passes } = network;
  if (network.kind !== "update") return [];
  const { cells } = passes[passes.length - 1];
  const step = offsetOfPass(network, passes.length - 1, passes.length);
  const after = (node: number): number => tape.nodeAt(shifted(tape.cellOf(node), step)) ?? -1;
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
  if (changed.length !== 1 || repeated.length < 4) return [];
  const cell = shifted(tape.cellOf(changed[0]), step);
  const isTypedOver = tape.exists(cell) && !tape.formulaAt(cell) && tape.graph.shown(cell) !== null;
  if (after(changed[0]) < 0 && !isTypedOver) return [];
  const reason = `differs from ${naming.node(changed[0])}, in the iteration before`;
  return [{ cell, reason, isFault: false }];
}

/** A formula that takes some of its cells from one iteration and others from another. One over an epoch takes the same from each. */
export function mixedIterations({ program, forward }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, pass, origins } = program;
  const { network } = pass;
  const { stride } = network;
  if (!stride) return [];
  const axis = stride.row ? "row" : "column";
  const parts = program.cells.filter(
    (cell) => forward[cell] && program.varies[cell] && program.kinds[program.source(cell)] !== "weight",
  );
  const places = new Map<number, { part: number; index: number }>();
  for (let index = Math.min(network.passes.length, pass.index + 3); index >= 0; index--) {
    const offset = offsetOfPass(network, pass.index, index);
    for (const part of parts)
      places.set(tape.nodeAt(shifted(tape.cellOf(origins[part]), offset)) ?? -1, { part, index });
  }
  const behind = tape.upstreamOf(network.passes.slice(pass.index, pass.index + 4).flatMap(({ results }) => results));
  for (const cell of network.passes.slice(pass.index, pass.index + 3).flatMap(({ cells }) => cells)) {
    const reads = behind[cell] ? [] : tape.cellsRead(cell).filter((read) => places.has(read));
    const [first, second, ...others] = groupedBy(reads, (read) => places.get(read)?.index).values();
    const partsOf = (own: number[]): string => `${own.map((read) => places.get(read)?.part).sort()}`;
    const place = tape.cellOf(cell);
    const isRunning = reads.some((read) => distance(shifted(tape.cellOf(read), stride), place) === 0);
    if (!first || isRunning || others.length > 0) continue;
    // In a table, the data in a formula's own row say which iteration it belongs to.
    const isInRow = (read: number): boolean =>
      tape.cellOf(read).sheet === place.sheet && tape.cellOf(read)[axis] === place[axis];
    const datum =
      stride[axis] === 1 && !first.some(isInRow)
        ? tape.cellsRead(cell).find((read) => network.generations[read] < 0 && behind[read] && isInRow(read))
        : undefined;
    const other = second && partsOf(first) !== partsOf(second) ? second[0] : second ? undefined : datum;
    if (other !== undefined)
      return [
        {
          cell: place,
          reason: `mixes two iterations: it reads ${naming.node(first[0])} and ${naming.node(other)}`,
          isFault: !!second,
        },
      ];
  }
  return [];
}

/** A formula that is shown as the loss, and that is an error whatever the weights. */
export function failingLosses({ program }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, probes } = program;
  const isFailing = (cell: number): boolean =>
    program.varies[cell] && probes.every((values) => Number.isNaN(values[cell]));
  return program.cells
    .filter((cell) => isFailing(cell) && !program.cellsRead(cell).some(isFailing))
    .filter((cell) => hasLossLabel(program, origins[cell]) || /\bLN\(/i.test(tape.shapeOf(origins[cell])))
    .map((cell) => ({ cell: tape.cellOf(origins[cell]), reason: "is an error whatever the weights", isFault: false }));
}

/** The cell in a later pass that stands where the first has its loss, if that no longer depends on the weights. */
export function vanishedLoss(first: Agreement, latest: Agreement): LooseEnd[] {
  const { cellTape: tape, pass } = first.program;
  if (first.objective.kind !== "cells") return [];
  const [offset, loss] = [offsetOfPass(pass.network, pass.index, latest.program.pass.index), first.objective.cells[0]];
  const cell = shifted(tape.cellOf(loss), offset);
  const isCutOff = !!tape.formulaAt(cell) && !(pass.network.generations[tape.nodeAt(cell) ?? -1] >= 0);
  return isCutOff ? [{ cell, reason: "stands where the loss does, but depends on no weight", isFault: false }] : [];
}

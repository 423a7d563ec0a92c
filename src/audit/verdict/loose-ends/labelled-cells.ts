// Cells whose labels give them a part in the network that they do not play.
import { isError } from "../../../core/cells";
import { cellsOf, type SheetCell } from "../../../formulas/workbook-snapshot";
import { type Agreement } from "../../agreement/agreement";
import { errorsOf, labelOf } from "../../agreement/objectives";
import { groupedBy } from "../../cells/collections";
import { ACROSS, DOWN, NEIGHBOURS, shifted } from "../../cells/geometry";
import { cellLabelOf, LABELS, ratesAtTop } from "../../cells/labels";
import { type LooseEnd } from "../../result";

/** How far from the first pass its loss is looked for. */
const MARGIN = 6;
const MOST_CELLS = 20_000;
/** A loss to aim at, or one copied from elsewhere, is typed on purpose. */
const GIVEN_LOSS = /target|goal|max|min|toler|stop|limit|thresh|expect|book|slide|answer/i;

/** Where no one cell holds the loss, a number or an error that no weight moves, that is called the loss, and that feeds no update. */
export function typedLosses({ program: { cellTape: tape, pass }, objective }: Agreement): LooseEnd[] {
  if (objective.kind === "cells" && objective.cells.length === 1) return [];
  const { graph } = tape;
  const working = tape.upstreamOf(pass.results);
  const isTypedLoss = (cell: SheetCell): boolean => {
    const value = graph.shown(cell);
    const node = tape.nodeAt(cell) ?? -1;
    const isNumber = typeof value === "number" && !Number.isInteger(value) && !graph.anchorOf(cell);
    const isOfData = !!tape.formulaAt(cell) && typeof value === "number" && pass.network.generations[node] < 0;
    if (!(isNumber || isOfData || isError(value)) || working[node]) return false;
    const label = cellLabelOf(graph, cell) ?? "";
    if (isOfData && !LABELS.onlyLoss.test(label)) return false;
    const isBesideLabel = [DOWN, ACROSS]
      .map((step) => shifted(cell, step, -1))
      .some((other) => tape.exists(other) && `${graph.shown(other)}`.includes(label));
    return isBesideLabel && LABELS.loss.test(label) && !LABELS.derivative.test(label) && !GIVEN_LOSS.test(label);
  };
  const places = [...pass.cells, ...pass.results].map((cell) => tape.cellOf(cell));
  return [...groupedBy(places, ({ sheet }) => sheet)]
    .flatMap(([sheet, own]) => {
      const [rows, columns] = (["row", "column"] as const).map(
        (axis) => own.reduce((most, place) => Math.max(most, place[axis]), 0) + MARGIN,
      );
      return rows * columns > MOST_CELLS ? [] : cellsOf(graph.clipped({ sheet, row: 0, column: 0, rows, columns }));
    })
    .filter(isTypedLoss)
    .map((cell) => ({ cell, reason: "is called the loss, but is not worked out from the outputs", isFault: false }));
}

/** A cell that is called the total, and only links to one of the loss's parts. */
export function partialTotals({ program, objective }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins } = program;
  const parts = objective.kind === "cells" && objective.cells.length > 1 ? objective.cells : [];
  return program.cells
    .map((cell) => origins[cell])
    .filter((cell) => !parts.includes(cell) && parts.includes(tape.source(cell)))
    .filter((cell) => /total|\bsum\b/i.test(labelOf(program, cell)))
    .map((cell) => ({
      cell: tape.cellOf(cell),
      reason: "is called a total, but holds only one part of the loss",
      isFault: false,
    }));
}

/** A number that is called the rate, where the steps have no rate, or another one typed into them. */
export function idleRates({ program, claims }: Agreement): LooseEnd[] {
  const { cellTape: tape, pass } = program;
  const rates = claims.flatMap((claim) => claim.rates);
  if (pass.network.kind !== "update" || rates.some((rate) => program.kinds[rate] !== "literal")) return [];
  // Adam's rate is often a fraction of the plain one.
  const hasOneRate = claims.every(({ rate, rule }) => rule?.isLinear && rate === claims[0].rate);
  const working = tape.upstreamOf(pass.results);
  const isTypedIn = (value: unknown): boolean =>
    program.kinds.some((kind, node) => kind === "literal" && program.value(node) === value);
  return ratesAtTop(tape.graph, tape.cellOf(pass.results[0]).sheet)
    .filter((cell) => !Number.isInteger(tape.graph.shown(cell)) && !working[tape.nodeAt(cell) ?? -1])
    .filter((cell) => rates.length === 0 || (!isTypedIn(tape.graph.shown(cell)) && hasOneRate))
    .map((cell) => ({ cell, reason: "is called the rate, but no update reads it", isFault: false }));
}

/** A number that is called the target and is not read, near the cell that an output is set against instead. */
export function idleTargets({ program }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins } = program;
  const isCalledSo = (cell: SheetCell): boolean => LABELS.target.test(cellLabelOf(tape.graph, cell) ?? "");
  const isIdle = (cell: SheetCell): boolean =>
    tape.exists(cell) && typeof tape.graph.shown(cell) === "number" && !tape.isRead(tape.nodeAt(cell) ?? -1);
  return errorsOf(program)
    .flatMap(({ target }) => (program.isCell(target) ? tape.cellOf(origins[target]) : []))
    .filter((target) => !isCalledSo(target))
    .flatMap((target) => NEIGHBOURS.flatMap((step) => [1, 2].map((times) => shifted(target, step, times))))
    .filter((cell) => isIdle(cell) && isCalledSo(cell))
    .map((cell) => ({ cell, reason: "is called the target, but nothing reads it", isFault: false }));
}

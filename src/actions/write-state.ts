// Writes the macro's results to a sheet, in one call.
import { ifReadable } from "../core/sheet/reading";
import type { BlockWrite, Workbook } from "../hosts/workbook";
import { isGiven, isParameter } from "../lesson/blocks/block";
import { blocksOf, HISTORY_POINTS } from "../lesson/blocks/blocks";
import { historyContent, recordedContent } from "../lesson/blocks/contents";
import { startName } from "../lesson/blocks/names";
import { hasDataSheet, hasHeldOutCurve } from "../lesson/design";
import { heldOutCurve } from "../lesson/history";
import { recordedScores } from "../lesson/recorded-scores";
import { readAllRows } from "../lesson/state";
import { carriedValues, drawnMasks } from "../lesson/training-state";
import type { AnyLayer } from "../network/layers/kinds";
import type { TrainingState } from "../network/network";
import type { LossPoint } from "../training/macro-job";
import type { OpenSheet } from "./open-sheet";

/** All that the macro writes. */
export interface SheetState {
  layers: AnyLayer[];
  state: TrainingState;
  history: LossPoint[];
  /** New starting weights, for Reset to return to. */
  start?: AnyLayer[];
}

/** None while a row can't be read. The sheet then shows its scores as out of date. */
function scoreWrites({ sheet, design }: OpenSheet, { layers, state }: SheetState): BlockWrite[] {
  if (!hasDataSheet(design)) return [];
  const network = { ...design, learningRate: 0, layers, state };
  const scores = ifReadable(() => recordedScores(design, { network, ...readAllRows(sheet, design) })) ?? [];
  return [...scores].map(([name, values]) => ({
    name,
    rows: values.length,
    columns: values[0].length,
    content: recordedContent(values),
  }));
}

/**
 * Writes nothing if the target blocks were edited since they were read. With `isTrained`, the state was calculated from
 * the sheet's given blocks, so an edit to any of those stops the write too.
 */
export function writeState(
  workbook: Workbook,
  { sheet, design }: OpenSheet,
  next: SheetState,
  isTrained = false,
): Promise<void> {
  const { state, history, start } = next;
  const blocks = blocksOf(design);
  const values = new Map([...carriedValues(design, next), ...drawnMasks(design, state.iteration)]);
  const starting = start && carriedValues(design, { layers: start });
  if (starting)
    for (const { name } of blocks.filter(isParameter)) values.set(startName(name), starting.get(name) ?? []);
  values.set("iteration", [[state.iteration]]);
  const curves = {
    loss_history: history,
    ...(hasHeldOutCurve(design) && { test_loss_history: heldOutCurve(history) }),
  };
  const writes: BlockWrite[] = [
    ...[...values].map(([name, values]) => ({
      name,
      rows: values.length,
      columns: values[0].length,
      content: { values },
    })),
    ...Object.entries(curves).map(([name, points]) => ({
      name,
      rows: HISTORY_POINTS,
      columns: 2,
      content: historyContent(points),
    })),
  ];
  const givens = isTrained ? blocks.filter((block) => isGiven(block) && block.section === "given") : [];
  const restsOn = new Set([...writes, ...givens].map(({ name }) => name));
  return workbook.writeBlocks(sheet.id, [...writes, ...scoreWrites({ sheet, design }, next)], {
    unchanged: { since: sheet, blocks: [...restsOn] },
  });
}

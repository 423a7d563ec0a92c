// Puts trained weights into the open workbook, and takes them out again.
import { type CellValue, isError } from "../../core/cells";
import { messageOf, UserError } from "../../core/errors";
import { shown } from "../../core/number-display";
import type { SheetEdit } from "../../core/sheet/plan";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { counted } from "../../core/wording";
import { CellMap } from "../../formulas/cell-map";
import type { FormulaGraph } from "../../formulas/graph";
import type { Problem } from "../../formulas/solve/problem";
import { cellsOf, type SheetCell } from "../../formulas/workbook-snapshot";
import type { Workbook } from "../../hosts/workbook";
import { isChanged, type SolvedWeight } from "./solution";
import { problemAgain, readGraph, type TrainedSheet } from "./train-sheet";

/** A sum of many terms differs more between engines than one formula does. */
const LOSS_TOLERANCE = 1e-6;

/** What a weight's cell holds. A string is a formula. */
type Entry = number | string | null;

interface Write extends SheetCell {
  sheetId: string;
  old: Entry;
  value: Entry;
}

function entryAt(sheet: SheetSnapshot, cell: SheetCell): CellValue {
  return sheet.formula(cell) ?? sheet.value(cell);
}

function entriesOf(graph: FormulaGraph, cells: readonly SheetCell[]): CellValue[] {
  return cells.map((cell) => entryAt(graph.workbook.sheets[cell.sheet], cell));
}

const oldEntryOf = ({ formula, start }: SolvedWeight): Entry => formula ?? start;

/** Maps a cell from one read of the workbook to another by sheet id, as the sheets may have been reordered. */
function cellIn({ workbook }: FormulaGraph, from: FormulaGraph, cell: SheetCell): SheetCell | undefined {
  const sheet = workbook.sheets.findIndex(({ id }) => id === from.workbook.sheets[cell.sheet].id);
  return sheet < 0 ? undefined : { sheet, row: cell.row, column: cell.column };
}

function isSame(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  return a.length === b.length && Array.prototype.every.call(a, (value, index) => Object.is(value, b[index]));
}

/** Whether two problems recorded the same operations on their tapes. Their numbers may differ. */
function hasSameFormulas(a: Problem, b: Problem): boolean {
  const [first, second] = [a.recording.tape.data, b.recording.tape.data];
  return a.output === b.output && isSame(first.codes, second.codes) && isSame(first.operands, second.operands);
}

function constantsOf({ recording: { tape } }: Problem): Float64Array {
  return tape.values.filter((_, node) => tape.operation(node) === "constant");
}

/** One edit for each run of cells down a column. */
function editsOf(writes: readonly Write[], pick: (write: Write) => Entry): SheetEdit[] {
  const runs: Write[][] = [];
  for (const write of [...writes].sort((a, b) => a.column - b.column || a.row - b.row)) {
    const last = runs.at(-1)?.at(-1);
    const isNext = last?.column === write.column && last.row === write.row - 1;
    if (isNext && typeof pick(last) === typeof pick(write)) runs[runs.length - 1].push(write);
    else runs.push([write]);
  }
  return runs.map((run) => ({
    kind: "write",
    area: { row: run[0].row, column: run[0].column, rows: run.length, columns: 1 },
    content:
      typeof pick(run[0]) === "string"
        ? { formulas: run.map((write) => [String(pick(write))]) }
        : { values: run.map((write) => [pick(write)]) },
  }));
}

/** Writes all of the values or, if that or `verify` fails, puts the old ones back. */
async function writeAll<Result>(
  workbook: Workbook,
  writes: readonly Write[],
  verify: () => Promise<Result>,
): Promise<Result> {
  const touched: string[] = [];
  const writeSheet = (sheetId: string, pick: (write: Write) => Entry): Promise<void> =>
    workbook.editSheet(
      sheetId,
      editsOf(
        writes.filter((write) => write.sheetId === sheetId),
        pick,
      ),
    );
  try {
    for (const sheetId of new Set(writes.map((write) => write.sheetId))) {
      touched.push(sheetId);
      await writeSheet(sheetId, ({ value }) => value);
    }
    return await verify();
  } catch (error) {
    let isRestored = true;
    for (const sheetId of touched) await writeSheet(sheetId, ({ old }) => old).catch(() => (isRestored = false));
    if (isRestored || (await holdsOld(workbook, writes))) throw error;
    throw new UserError(
      "host-failure",
      `${messageOf(error)} Some of the weights may have changed, and could not be put back.`,
      { cause: error },
    );
  }
}

async function holdsOld(workbook: Workbook, writes: readonly Write[]): Promise<boolean> {
  const now = await workbook.readWorkbook({ sheetIds: writes.map(({ sheetId }) => sheetId) }).catch(() => undefined);
  return writes.every((write) => {
    const sheet = now?.sheets.find(({ id }) => id === write.sheetId);
    return sheet && entryAt(sheet, write) === write.old;
  });
}

function writeOf({ workbook }: FormulaGraph, cell: SheetCell, value: Entry): Write {
  const sheet = workbook.sheets[cell.sheet];
  return { ...cell, sheetId: sheet.id, old: entryAt(sheet, cell) as Entry, value };
}

/**
 * A warning about numbers that have become errors. Cells that don't feed the loss, such as held-out rows, can overflow
 * at the new weights.
 */
function newErrors(before: FormulaGraph, after: FormulaGraph): string | undefined {
  const cells = after.workbook.sheets.flatMap(({ used }, sheet) => {
    const found: SheetCell[] = [];
    for (let row = used?.row ?? 0; used && row < used.row + used.rows; row++) {
      for (let column = used.column; column < used.column + used.columns; column++) {
        const old = isError(after.shown({ sheet, row, column })) && cellIn(before, after, { sheet, row, column });
        if (old && typeof before.shown(old) === "number") found.push({ sheet, row, column });
      }
    }
    return found;
  });
  return cells.length > 0
    ? `${counted(cells.length, "other cell")} ${cells.length === 1 ? "is now an error" : "are now errors"}, starting with ${after.address(cells[0])}.`
    : undefined;
}

/**
 * Writes the trained weights, unless the sheet has changed since training. Puts the old ones back if the sheet's own
 * loss then differs from the trained loss.
 */
export async function keepWeights(
  workbook: Workbook,
  trained: TrainedSheet,
): Promise<{ loss: number; warning?: string }> {
  const { problem, solution, choices, sheetId } = trained;
  const now = await problemAgain(workbook, trained);
  const isUnchanged =
    hasSameFormulas(problem, now) &&
    isSame(constantsOf(problem), constantsOf(now)) &&
    // A weight that copies RAND() shows a new number at every calculation, so only its formula is compared.
    isSame(entriesOf(problem.graph, problem.weights), entriesOf(now.graph, now.weights)) &&
    JSON.stringify(problem.constraints) === JSON.stringify(now.constraints) &&
    isSame(problem.lower, now.lower) &&
    isSame(problem.upper, now.upper);
  if (!isUnchanged)
    throw new UserError(
      "sheet-edited",
      "The sheet has changed since it was trained, so nothing was written. Solve it again.",
      { sheet: solution.sheet },
    );
  const writes = solution.weights.flatMap((weight, index) =>
    isChanged(weight) ? writeOf(now.graph, now.weights[index], weight.value) : [],
  );
  return writeAll(workbook, writes, async () => {
    const after = await readGraph(workbook, choices, sheetId);
    const cell = cellIn(after, now.graph, now.loss);
    const loss = cell ? after.shown(cell) : null;
    if (typeof loss === "number" && Math.abs(loss - solution.loss) <= LOSS_TOLERANCE * Math.max(1, Math.abs(loss)))
      return { loss, warning: newErrors(now.graph, after) };
    const seen = typeof loss === "number" ? shown(loss, 8) : isError(loss) ? loss.error : "no number";
    throw new UserError(
      "host-failure",
      `With the new weights, the sheet gave ${seen} and not ${shown(solution.loss, 8)}, so they were not kept.`,
      { sheet: solution.sheet, cell: solution.cell },
    );
  });
}

/** Whether the formulas that Keep replaced would still mean what they did: all that they read is where it was. */
async function stillReadTheSame(workbook: Workbook, { problem, solution }: TrainedSheet): Promise<boolean> {
  const { graph, weights } = problem;
  const isWeight = new CellMap<true>();
  for (const cell of weights) isWeight.set(cell, true);
  const areas = weights.flatMap((cell, index) => (solution.weights[index].formula ? graph.precedents(cell) : []));
  if (areas.length === 0) return true;
  const { sheets } = graph.workbook;
  const now = await workbook.readWorkbook({ sheetIds: [...new Set(areas.map(({ sheet }) => sheets[sheet].id))] });
  const distinct = new Map(areas.map((area) => [graph.address(area), area]));
  return [...distinct.values()].every((area) => {
    const before = sheets[area.sheet];
    const after = now.sheets.find(({ id }) => id === before.id);
    const isAsItWas = (cell: SheetCell): boolean =>
      !!after && (isWeight.get(cell) || before.isSpilled(cell) || entryAt(before, cell) === entryAt(after, cell));
    return after?.name === before.name && cellsOf(graph.clipped(area)).every(isAsItWas);
  });
}

/**
 * Puts back the weights from before training. If the formulas are unchanged, they show where the weights are now, and
 * any that was edited after Keep is left alone, with a warning. Otherwise each must still be in its old cell, as kept.
 */
export async function restoreWeights(workbook: Workbook, trained: TrainedSheet): Promise<string | undefined> {
  const { problem, solution, choices, sheetId } = trained;
  const now = await problemAgain(workbook, trained).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
  });
  const isFound = now && now.weights.length === problem.weights.length && hasSameFormulas(problem, now);
  const graph = now?.graph ?? (await readGraph(workbook, choices, sheetId));
  const cells = isFound ? now.weights : problem.weights.map((cell) => cellIn(graph, problem.graph, cell));
  const [writes, edited]: [Write[], (SheetCell | undefined)[]] = [[], []];
  solution.weights.forEach((weight, index) => {
    const cell = cells[index];
    const write = cell && writeOf(graph, cell, oldEntryOf(weight));
    if (!isChanged(weight) || (write && write.old === write.value)) return;
    if (write?.old === weight.value) writes.push(write);
    else edited.push(cell);
  });
  if ((!isFound && edited.length > 0) || !(await stillReadTheSame(workbook, trained)))
    throw new UserError(
      "sheet-edited",
      "The weights, or cells that their old formulas read, have moved or changed since Keep, so nothing was written. The old entries are in the list of weights.",
      { sheet: solution.sheet },
    );
  await writeAll(workbook, writes, async () => {});
  const [first] = edited;
  const others = edited.length > 1 ? ` and ${counted(edited.length - 1, "other")}` : "";
  return (
    first && `The old weights are back, except for ${graph.address(first)}${others}, which you changed after Keep.`
  );
}

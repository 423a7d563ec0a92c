// Shortcuts that avoid giving a whole sheet to IronCalc. In each function, the sheet to calculate is the workbook's
// first, and the others already have their results.
import { type Cell, type CellValue, isError, singleCell } from "../../core/cells";
import { runToEnd } from "../../core/task";
import { Dependents } from "../../formulas/dependents";
import type { FilledFormula } from "../../formulas/formula";
import { FormulaGraph } from "../../formulas/graph";
import { UnsupportedError } from "../../formulas/values";
import type { SheetCell } from "../../formulas/workbook-snapshot";
import { forEachCell } from "../areas";
import { CellLayer } from "../stored/layer";
import {
  type FormulaResults,
  noResults,
  type StoredFormula,
  type StoredSheet,
  storedValueAt,
  type StoredWorkbook,
} from "../stored/sheet";
import { snapshotOfWorkbook } from "../stored/workbook-snapshot";
import { SheetCalculation } from "./graph-calculation";
import { calculateSheets } from "./ironcalc";

/** A long chain of formulas that the graph lacks would take a turn for each link. */
const MOST_TURNS = 4;

function calculateWith(
  workbook: StoredWorkbook,
  constants: CellLayer<CellValue>,
  formulas: CellLayer<StoredFormula>,
): FormulaResults {
  const [sheet, ...others] = workbook.sheets;
  return calculateSheets({ ...workbook, sheets: [{ ...sheet, constants, formulas }, ...others] })[0];
}

/**
 * Has IronCalc calculate some formulas, from only the cells that they read or may spill into, and adds their results to
 * `found`. False if one of them uses `A1#`, reads cells that can't be known in advance, or spills further than planned.
 */
function addByIronCalc(workbook: StoredWorkbook, formulas: CellLayer<StoredFormula>, found: FormulaResults): boolean {
  const graph = new FormulaGraph(snapshotOfWorkbook(workbook));
  const sources = workbook.sheets.map((sheet, index) => (index === 0 ? { ...sheet, results: found } : sheet));
  const excerpts = workbook.sheets.map((sheet, index) => ({
    ...sheet,
    constants: new CellLayer<CellValue>(),
    formulas: index === 0 ? formulas : new CellLayer<StoredFormula>(),
    results: index === 0 ? undefined : noResults(),
  }));
  const copied = new Set<string>();
  let isOpen = false;
  formulas.forEach(({ text, array }, row, column) => {
    const reading = graph.readingOf({ sheet: 0, row, column });
    isOpen ||= reading.isOpen || /[\w$]#/.test(text);
    const reach = array ? [{ sheet: 0, row, column, rows: array.rows + 1, columns: array.columns + 1 }] : [];
    for (const area of [...reading.areas, ...reach]) {
      const isOwnRow = area.sheet === 0 && area.rows === 1;
      if (!isOwnRow && copied.size === copied.add(Object.values(area).join()).size) continue;
      forEachCell(graph.clipped(area), (down, across) =>
        excerpts[area.sheet].constants.set(down, across, storedValueAt(sources[area.sheet], down, across) ?? undefined),
      );
    }
  });
  if (isOpen) return false;
  const [results] = calculateSheets({ ...workbook, sheets: excerpts });
  let isAsPlanned = true;
  results.spills.forEach((area, row, column) => {
    const planned = formulas.get(row, column)?.array;
    isAsPlanned &&= !!planned && area.rows <= planned.rows && area.columns <= planned.columns;
    found.spills.set(row, column, area);
  });
  results.values.forEach((value, row, column) => found.values.set(row, column, value));
  return isAsPlanned;
}

/**
 * Calculates with the formula graph, and gives IronCalc only what holds that up, such as the cells that read a row's
 * text before a network does its arithmetic. Undefined if the work can't be split.
 */
export function calculateGraphFirst(workbook: StoredWorkbook): FormulaResults | undefined {
  const calculation = new SheetCalculation(workbook);
  for (let turn = 1; ; turn++) {
    calculation.calculateAll();
    const { found, left } = calculation;
    if (left.rowCount === 0) return found;
    const obstacles = calculation.obstacles();
    if (turn === MOST_TURNS || obstacles.rowCount === 0)
      return addByIronCalc(workbook, left, found) ? found : undefined;
    if (!addByIronCalc(workbook, obstacles, found)) return undefined;
  }
}

/** The rows that formulas in other rows read. Undefined if a formula is random or its references aren't fixed. */
function sharedRows(workbook: StoredWorkbook): Set<number> | undefined {
  const graph = new FormulaGraph(snapshotOfWorkbook(workbook));
  // A filled formula that reads only its own row in two rows does so in all.
  const ownRowOnly = new Map<FilledFormula | undefined, Set<number>>();
  const [shared, seen] = [new Set<number>(), new Set<string>()];
  let isOpen = false;
  workbook.sheets[0].formulas.forEach((_formula, row, column) => {
    const cell: SheetCell = { sheet: 0, row, column };
    const rows = ownRowOnly.get(graph.formulaAt(cell)) ?? new Set();
    if (isOpen || rows.size > 1) return;
    const reading = graph.readingOf(cell);
    isOpen = reading.isOpen || !!reading.random;
    const beyond = reading.areas.filter((area) => area.sheet === 0 && (area.row !== row || area.rows > 1));
    if (beyond.length === 0) ownRowOnly.set(graph.formulaAt(cell), rows.add(row));
    for (const area of beyond.map((read) => graph.clipped(read))) {
      if (seen.size === seen.add(`${area.row},${area.rows}`).size) continue;
      for (let down = 0; down < area.rows; down++) shared.add(area.row + down);
    }
  });
  return isOpen ? undefined : shared;
}

const sharedRowsOf = new WeakMap<CellLayer<StoredFormula>, Set<number> | undefined>();

/** Whether any result spans several rows. A #SPILL! counts, as its size is unknown. */
function spillsDown({ spills, values }: FormulaResults): boolean {
  let found = false;
  values.forEach((value) => (found ||= isError(value) && value.error === "#SPILL!"));
  spills.forEach(({ rows }) => (found ||= rows > 1));
  return found;
}

/**
 * After an edit to rows that no other row reads, as on a Predictions sheet, only those are calculated. Undefined after
 * any other edit. `before` is the sheet as it was, with its results.
 */
export function calculateEditedRows(workbook: StoredWorkbook, before: StoredSheet): FormulaResults | undefined {
  const [sheet] = workbook.sheets;
  const { results } = before;
  const isNamedAlike = sheet.names === before.names && sheet.formulaNames === before.formulaNames;
  if (!results || !isNamedAlike || spillsDown(results)) return undefined;
  const rewritten = sheet.formulas.rowsUnlike(before.formulas);
  const edited = [...new Set([...sheet.constants.rowsUnlike(before.constants), ...rewritten])];
  const isKnown = rewritten.length === 0 && sharedRowsOf.has(before.formulas);
  const shared = isKnown ? sharedRowsOf.get(before.formulas) : sharedRows(workbook);
  sharedRowsOf.set(sheet.formulas, shared);
  if (!shared || edited.some((row) => shared.has(row))) return undefined;

  const constants = new CellLayer<CellValue>().withRows([...edited, ...shared], sheet.constants);
  for (const row of shared) {
    for (let column = 0; column < results.values.columnCount(row); column++)
      constants.set(row, column, constants.get(row, column) ?? results.values.get(row, column));
  }
  const fresh = calculateWith(workbook, constants, new CellLayer<StoredFormula>().withRows(edited, sheet.formulas));
  if (spillsDown(fresh)) return undefined;
  return {
    values: results.values.withRows(edited, fresh.values),
    spills: results.spills.withRows(edited, fresh.spills),
  };
}

/** The formulas that depend on a cell. Undefined if any formula is random, as every edit then changes it. */
function dependentsOf(workbook: StoredWorkbook, cell: Cell): CellLayer<StoredFormula> | undefined {
  const dependents = new Dependents(new FormulaGraph(snapshotOfWorkbook(workbook)), [{ ...cell, sheet: 0 }]);
  const found = new CellLayer<StoredFormula>();
  try {
    workbook.sheets[0].formulas.forEach((formula, row, column) => {
      if (runToEnd(dependents.search({ sheet: 0, row, column }))) found.set(row, column, formula);
    });
  } catch (error) {
    if (error instanceof UnsupportedError) return undefined;
    throw error;
  }
  return dependents.random ? undefined : found;
}

/** The one cell in which text has been typed over text, if nothing else has changed. */
function retypedCell(sheet: StoredSheet, before: StoredSheet): Cell | undefined {
  const [row, ...more] = sheet.constants.rowsUnlike(before.constants);
  const isNamedAlike = sheet.names === before.names && sheet.formulaNames === before.formulaNames;
  if (row === undefined || more.length > 0 || !isNamedAlike) return undefined;
  const length = Math.max(sheet.constants.columnCount(row), before.constants.columnCount(row));
  const valuesAt = (column: number): unknown[] => [sheet, before].map(({ constants }) => constants.get(row, column));
  const [column, ...others] = [...Array(length).keys()].filter((column) => new Set(valuesAt(column)).size > 1);
  const isText = others.length === 0 && valuesAt(column).every((value) => typeof value === "string");
  return isText && sheet.formulas.rowsUnlike(before.formulas).length === 0 ? { row, column } : undefined;
}

/**
 * Text, such as a prompt, seldom feeds much of a sheet, so after it is retyped only its dependents are calculated.
 * Undefined after any other edit.
 */
export function calculateRetypedText(workbook: StoredWorkbook, before: StoredSheet): FormulaResults | undefined {
  const cell = retypedCell(workbook.sheets[0], before);
  if (!cell || !before.results) return undefined;
  const dependents = dependentsOf({ ...workbook, sheets: workbook.sheets.with(0, before) }, cell);
  if (!dependents) return undefined;
  const found = { values: before.results.values.copy(), spills: before.results.spills.copy() };
  dependents.forEach((_formula, row, column) => {
    const filled = found.spills.get(row, column) ?? singleCell({ row, column });
    forEachCell(filled, (down, across) => found.values.set(down, across, undefined));
    found.spills.set(row, column, undefined);
  });
  // A spill that is wider or narrower than before may reach cells whose readers were not found.
  const isSameSize = (row: number, column: number): boolean =>
    JSON.stringify(found.spills.get(row, column)) === JSON.stringify(before.results?.spills.get(row, column));
  let isSound = addByIronCalc(workbook, dependents, found);
  dependents.forEach((_formula, row, column) => (isSound &&= isSameSize(row, column)));
  return isSound ? found : undefined;
}

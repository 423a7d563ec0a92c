// The values that a file's formulas take once some of its cells have changed.
import { type CellValue, isError } from "../../core/cells";
import { runToEnd } from "../../core/task";
import { CellMap } from "../../formulas/cell-map";
import { Dependents } from "../../formulas/dependents";
import { agrees, type FormulaGraph } from "../../formulas/graph";
import { recalculate } from "../../formulas/recalculation";
import { nthCell, type SheetArea, type SheetCell } from "../../formulas/workbook-snapshot";
import { calculateSheets, loadIronCalc } from "../embedded/ironcalc";
import { withColumnsCut } from "../stored/references";
import { blankSheet, type DefinedName, storedValueAt } from "../stored/sheet";
import type { ValueChange } from "./patch-cells";
import { withPlainReferences } from "./table-references";
import type { XlsxFile } from "./xlsx-file";

/** A larger area is not copied. A formula that reads it then fails to match its old value, and is left for Excel. */
const MOST_CELLS_COPIED = 20_000_000;

type ValueOf = (cell: SheetCell) => CellValue;

/** The formulas of the whole workbook that depend on `sources`. */
function dependentsOf(graph: FormulaGraph, formulas: readonly SheetCell[], sources: readonly SheetCell[]): SheetCell[] {
  const dependents = new Dependents(graph, sources);
  for (const cell of formulas) if (dependents.known(cell) === undefined) runToEnd(dependents.search(cell));
  return dependents.found;
}

/** Has IronCalc calculate some formulas, with `valueOf` for the cells that they read. */
function calculated(file: XlsxFile, graph: FormulaGraph, formulas: readonly SheetCell[], valueOf: ValueOf): ValueOf {
  const { tables, sheets: whole } = graph.workbook;
  const rowsOn = (sheet: number): number => (whole[sheet].used?.row ?? 0) + (whole[sheet].used?.rows ?? 0);
  const plain = (text: string, cell?: SheetCell): string =>
    text.includes("[") ? (withPlainReferences(text, file, tables, cell) ?? "#REF!") : text;
  const plainNames = (names: DefinedName[]): DefinedName[] =>
    names.map((entry) => ({ ...entry, formula: plain(entry.formula) }));
  const sheets = file.entries.map(({ id, name, names, formulaNames }) => ({
    ...blankSheet(id, name),
    names,
    formulaNames: plainNames(formulaNames),
  }));

  const read = new Map<string, SheetArea>();
  for (const cell of formulas) {
    const { areas, isOpen } = graph.readingOf(cell);
    const reached = isOpen ? whole.flatMap(({ used }, sheet) => (used ? { ...used, sheet } : [])) : areas;
    for (const area of reached.map((each) => graph.clipped(each))) {
      // Of a running total's ranges, the longest covers the others.
      const key = [area.sheet, area.row, area.column, area.columns].join();
      if (area.rows > (read.get(key)?.rows ?? 0)) read.set(key, area);
    }
  }
  const isCalculated = new CellMap<true>();
  for (const cell of formulas) {
    const text = plain(graph.formulaAt(cell)?.textAt(cell) ?? "", cell);
    // IronCalc would visit all of a column's million cells.
    const cut = /[A-Z]:\$?[A-Z]+\b/.test(text)
      ? withColumnsCut(text, (name) => rowsOn(name ? (graph.sheetNumber(name) ?? cell.sheet) : cell.sheet))
      : text;
    sheets[cell.sheet].formulas.set(cell.row, cell.column, { text: cut, array: graph.arrayAt(cell) });
    for (const filled of graph.filledBy(cell)) isCalculated.set(filled, true);
  }
  for (const area of read.values()) {
    if (area.rows * area.columns > MOST_CELLS_COPIED) continue;
    for (let index = 0; index < area.rows * area.columns; index++) {
      const cell = nthCell(area, index);
      if (!isCalculated.get(cell)) sheets[cell.sheet].constants.set(cell.row, cell.column, valueOf(cell) ?? undefined);
    }
  }
  const results = calculateSheets({ sheets, globalNames: plainNames(file.globalNames) });
  return ({ sheet, row, column }) => results[sheet].values.get(row, column) ?? null;
}

/**
 * What must be written for `inputs` to change and no stored value to be stale. `known` gives the new values of some
 * formulas. The graph, or failing that IronCalc, gives the rest. A formula whose old value neither gets is left with none.
 */
export async function recalculated(
  file: XlsxFile,
  graph: FormulaGraph,
  inputs: readonly ValueChange[],
  known: (cell: SheetCell) => CellValue | undefined,
): Promise<ValueChange[]> {
  const fresh = new CellMap<CellValue>();
  for (const { cell, value } of inputs) fresh.set(cell, value);
  const formulas = graph.workbook.sheets
    .flatMap((_, sheet) => graph.formulaCells(sheet))
    .filter((cell) => fresh.get(cell) === undefined);
  const freshOrShown: ValueOf = (cell) => fresh.get(cell) ?? graph.shown(cell);
  /** Takes the values that `source` has, and gives the formulas that still lack one. */
  const leftBy = (source: typeof known, anchors: SheetCell[]): SheetCell[] =>
    anchors.filter((anchor) => {
      const cells = graph.filledBy(anchor);
      for (const cell of cells) fresh.set(cell, source(cell) ?? fresh.get(cell));
      return cells.some((cell) => fresh.get(cell) === undefined);
    });
  const sources = inputs.map(({ cell }) => cell);
  const offTape = leftBy(known, dependentsOf(graph, formulas, sources));
  const byGraph = recalculate(graph, offTape, freshOrShown);
  const rest = leftBy((cell) => byGraph.get(cell), offTape);

  const isUnknown = new CellMap<true>();
  if (rest.length > 0) {
    await loadIronCalc();
    const before = calculated(file, graph, rest, (cell) => graph.shown(cell));
    const after = calculated(file, graph, rest, freshOrShown);
    for (const anchor of rest) for (const cell of graph.filledBy(anchor)) fresh.set(cell, after(cell));
    const doubted = rest.filter((anchor) =>
      graph.filledBy(anchor).some((cell) => !agrees(before(cell), graph.shown(cell)) || isEngineError(after(cell))),
    );
    const unknown = doubted.length > 0 ? [...doubted, ...dependentsOf(graph, rest, doubted)] : [];
    for (const anchor of unknown) if (known(anchor) === undefined) isUnknown.set(anchor, true);
  }

  const changes = [...inputs];
  const replaced = new Set(sources.map((cell) => graph.formulaAt(cell)));
  for (const anchor of formulas) {
    const formula = graph.formulaAt(anchor);
    const ownFormula = replaced.has(formula) ? formula?.textAt(anchor) : undefined;
    const { sheet } = file.sheet(file.entries[anchor.sheet].id);
    for (const cell of graph.filledBy(anchor)) {
      // A file that a script wrote holds no true values even for the formulas that the inputs don't reach.
      const value = fresh.get(cell) ?? graph.shown(cell);
      const isStored = JSON.stringify(value) === JSON.stringify(storedValueAt(sheet, cell.row, cell.column));
      if (isUnknown.get(anchor)) changes.push({ cell, value: undefined, ownFormula });
      else if (!isStored || ownFormula)
        changes.push({ cell, value: isEngineError(value) ? undefined : value, ownFormula });
    }
  }
  return changes;
}

/** An error that may only mean that IronCalc lacks a function, or that a file has no plain spelling for. */
function isEngineError(value: CellValue): boolean {
  return isError(value) && !["#DIV/0!", "#N/A", "#NUM!"].includes(value.error);
}

import { type Area, singleCell } from "../../core/cells";
import type { NamedFunction } from "../../core/sheet/plan";
import { FIRST_CELL } from "../areas";
import { assertSheetName, sheetGone } from "../rules";
import { type CellLayer, type Shift, shiftList } from "../stored/layer";
import { namesInUse, shiftArea, withCellsShifted, withSheetRenamed } from "../stored/references";
import {
  blankSheet,
  type DefinedName,
  type FormulaResults,
  isFunction,
  noResults,
  type StoredFormula,
  type StoredSheet,
  type StoredWorkbook,
} from "../stored/sheet";
import type { Selection } from "../workbook";
import { calculateSheets } from "./ironcalc";
import { calculateEditedRows, calculateGraphFirst, calculateRetypedText } from "./recalculation";

const TEXT_OR_SHEET_PREFIX = /"[^"]*"|'(?:[^']|'')+'!|[\p{L}\d_.]+!/gu;

/** The names, in lower case, of the sheets that a sheet's formulas refer to, directly or through these names. */
function sheetsNamed(formulas: CellLayer<StoredFormula>, names: readonly DefinedName[]): Set<string> {
  const prefixes = new Set<string>();
  const gather = (formula: string): void => {
    if (!formula.includes("!")) return;
    for (const match of formula.match(TEXT_OR_SHEET_PREFIX) ?? []) if (match.endsWith("!")) prefixes.add(match);
  };
  formulas.forEach(({ text }) => gather(text));
  for (const { formula } of namesInUse(formulas, names)) gather(formula);
  const nameIn = (prefix: string): string => prefix.replace(/^'|'?!$/g, "").replaceAll("''", "'");
  return new Set([...prefixes].map((prefix) => nameIn(prefix).toLowerCase()));
}

function shiftAreas<Item extends { area: Area }>(items: Item[], shift: Shift): Item[] {
  return items.flatMap((item) => {
    const area = shiftArea(item.area, shift);
    return area ? [{ ...item, area }] : [];
  });
}

function shiftSheet(sheet: StoredSheet, shift: Shift): StoredSheet {
  const moved = (area: Area): Area => shiftArea(area, shift) ?? area;
  const ofRows = shift.axis === "row";
  const frozen = ofRows ? "frozenRows" : "frozenColumns";
  return {
    ...sheet,
    [frozen]: shift.at < sheet[frozen] ? Math.max(sheet[frozen] + shift.count, shift.at) : sheet[frozen],
    constants: sheet.constants.shifted(shift),
    formulas: sheet.formulas.shifted(shift),
    formats: sheet.formats.shifted(shift),
    names: shiftAreas(sheet.names, shift),
    links: shiftAreas(sheet.links, shift),
    tables: shiftAreas(sheet.tables, shift),
    merges: sheet.merges.flatMap((area) => shiftArea(area, shift) ?? []),
    colorScales: sheet.colorScales.flatMap((area) => shiftArea(area, shift) ?? []),
    dropDowns: sheet.dropDowns.flatMap((dropDown) => {
      const [area, choices] = [shiftArea(singleCell(dropDown.cell), shift), shiftArea(dropDown.choices, shift)];
      return area && choices ? [{ cell: { row: area.row, column: area.column }, choices }] : [];
    }),
    charts: shiftAreas(sheet.charts, shift).map((chart) => ({
      ...chart,
      series: chart.series.map((series) => ({ ...series, x: moved(series.x), y: moved(series.y) })),
    })),
    columnWidths: ofRows ? sheet.columnWidths : shiftList(sheet.columnWidths, shift),
    rowHeights: ofRows ? shiftList(sheet.rowHeights, shift) : sheet.rowHeights,
    pageBreaks: sheet.pageBreaks.flatMap((row) =>
      ofRows ? (shiftArea({ ...FIRST_CELL, row }, shift)?.row ?? []) : row,
    ),
    columnBreaks: sheet.columnBreaks.flatMap((column) =>
      ofRows ? column : (shiftArea({ ...FIRST_CELL, column }, shift)?.column ?? []),
    ),
  };
}

/**
 * A workbook that can be edited and calculated. An edit replaces `state` and changes nothing in the old one, so a
 * snapshot stays true and undoing is an assignment.
 */
export class Book {
  private readonly selections = new Map<string, Area>();
  private mentions = new WeakMap<CellLayer<StoredFormula>, Set<string>>();
  /** The workbook as it was when an edited sheet last had results, keyed by that sheet's `constants`. */
  private readonly beforeEdit = new WeakMap<object, StoredWorkbook>();
  private sheetsMade = 0;
  private current: StoredWorkbook;
  /** Called each time that `state` is replaced, which a selection or a calculation also does. */
  onReplace?: () => void;

  constructor(state?: StoredWorkbook) {
    this.current = state ?? { sheets: [blankSheet("first", "Sheet1")], activeId: "first", globalNames: [] };
  }

  get state(): StoredWorkbook {
    return this.current;
  }

  set state(state: StoredWorkbook) {
    this.current = state;
    this.onReplace?.();
  }

  get sheetNames(): string[] {
    return this.state.sheets.map(({ name }) => name);
  }

  get selection(): Selection {
    const sheetId = this.state.activeId;
    return { sheetId, area: this.selections.get(sheetId) ?? FIRST_CELL };
  }

  select(sheetId: string, area?: Area): void {
    this.state = { ...this.state, activeId: this.sheet(sheetId).id };
    if (area) this.selections.set(sheetId, area);
  }

  sheet(id: string): StoredSheet {
    const sheet = this.state.sheets.find((candidate) => candidate.id === id);
    if (!sheet) throw sheetGone();
    return sheet;
  }

  /** The sheet with its results. With `graphFirst`, IronCalc calculates only what our formula graph can't. */
  calculated(id: string, { graphFirst = false } = {}): StoredSheet {
    if (!this.sheet(id).results) this.calculate(id, new Set(), graphFirst);
    return this.sheet(id);
  }

  /** Sheets are calculated one at a time, each after those that it reads. Sheets that read each other go together. */
  private calculate(id: string, started: Set<string>, graphFirst: boolean): void {
    started.add(id);
    for (const other of this.state.sheets) {
      if (!other.results && !started.has(other.id) && this.refersTo(this.sheet(id), other))
        this.calculate(other.id, started, graphFirst);
    }
    const sheet = this.sheet(id);
    if (sheet.results) return;
    const sheets = [...this.reach([sheet], (from, to) => !from.results && this.refersTo(from, to))];
    const results = sheet.formulas.rowCount > 0 ? this.resultsOf(sheets, graphFirst) : [noResults()];
    this.mapSheets((other) => (sheets.includes(other) ? { ...other, results: results[sheets.indexOf(other)] } : other));
  }

  private resultsOf(sheets: StoredSheet[], graphFirst: boolean): FormulaResults[] {
    const workbook = { ...this.state, sheets };
    const [sheet, ...others] = sheets;
    const known = others.flatMap(({ results }) => results ?? []);
    if (known.length < others.length) return calculateSheets(workbook);
    const before = this.beforeEdit.get(sheet.constants);
    this.beforeEdit.delete(sheet.constants);
    const isOnlyChange =
      before?.sheets.length === this.state.sheets.length &&
      before.globalNames === workbook.globalNames &&
      others.every((other) => before.sheets.includes(other));
    const old = isOnlyChange && before.sheets.find(({ id }) => id === sheet.id);
    // IronCalc is slow at a model's functions, as it takes their trees one test at a time.
    const prefersGraph = (): boolean => graphFirst || namesInUse(sheet.formulas, workbook.globalNames).some(isFunction);
    const own =
      (old && (calculateEditedRows(workbook, old) ?? calculateRetypedText(workbook, old))) ||
      (prefersGraph() && calculateGraphFirst(workbook));
    return own ? [own, ...known] : calculateSheets(workbook);
  }

  /** `make` is given the new sheet's id. */
  add(make: (id: string) => StoredSheet): string {
    const sheet = make(`made-${++this.sheetsMade}`);
    assertSheetName(sheet.name, this.sheetNames);
    this.state = { ...this.state, sheets: [...this.state.sheets, sheet] };
    this.invalidate(sheet.id);
    return sheet.id;
  }

  define(functions: readonly NamedFunction[]): void {
    if (functions.length === 0) return;
    const added = functions.map((one) => ({ ...one, formula: one.formula.slice(1) }));
    this.state = { ...this.state, globalNames: [...this.state.globalNames, ...added] };
    this.mentions = new WeakMap();
    for (const { id, formulas } of this.state.sheets) if (namesInUse(formulas, added).length > 0) this.invalidate(id);
  }

  /** `change` may write to the layers of the copy that it is given, and must replace its lists to change them. */
  edit(id: string, change: (sheet: StoredSheet) => void): void {
    const sheet = this.sheet(id);
    const { constants, formulas, formats } = sheet;
    const copy = { ...sheet, constants: constants.copy(), formulas: formulas.copy(), formats: formats.copy() };
    change(copy);
    const before = sheet.results ? this.state : this.beforeEdit.get(constants);
    this.beforeEdit.delete(constants);
    if (before) this.beforeEdit.set(copy.constants, before);
    this.mapSheets((other) => (other === sheet ? copy : other));
    this.invalidate(id);
  }

  /** For changes to how a sheet looks, which need no calculation. */
  restyle(id: string, changes: Partial<StoredSheet>): void {
    this.mapSheets((sheet) => (sheet.id === id ? { ...sheet, ...changes } : sheet));
  }

  rename(id: string, name: string): void {
    const oldName = this.sheet(id).name;
    const others = this.sheetNames.filter((other) => other !== oldName);
    assertSheetName(name, others);
    this.restyle(id, { name });
    this.rewrite((formula) => withSheetRenamed(formula, oldName, name));
  }

  remove(id: string): void {
    const removed = this.sheet(id);
    const position = this.state.sheets.indexOf(removed);
    this.invalidate(id);
    const sheets = this.state.sheets.filter((sheet) => sheet.id !== id);
    const activeId = this.state.activeId === id ? (sheets[position] ?? sheets[position - 1]).id : this.state.activeId;
    this.state = { ...this.state, sheets, activeId };
    this.rewrite((formula) => withSheetRenamed(formula, removed.name, undefined));
  }

  copy(id: string): string {
    const original = this.sheet(id);
    const taken = this.sheetNames.map((name) => name.toLowerCase());
    const nameFor = (count: number): string => `${original.name.slice(0, 28 - String(count).length)} (${count})`;
    let count = 2;
    while (taken.includes(nameFor(count).toLowerCase())) count++;
    const name = nameFor(count);
    const copy = rewrittenSheet(original, (formula) => withSheetRenamed(formula, original.name, name));
    return this.add((copyId) => ({ ...copy, id: copyId, name }));
  }

  shift(id: string, shift: Shift): void {
    const { name } = this.sheet(id);
    this.mapSheets((sheet) => (sheet.id === id ? shiftSheet(sheet, shift) : sheet));
    this.invalidate(id);
    this.rewrite((formula, homeName) => withCellsShifted(formula, homeName, name, shift));
  }

  private mapSheets(change: (sheet: StoredSheet) => StoredSheet): void {
    this.state = { ...this.state, sheets: this.state.sheets.map(change) };
  }

  private rewrite(change: (formula: string, homeName: string) => string): void {
    const globalNames = this.state.globalNames.map((entry) => ({ ...entry, formula: change(entry.formula, "") }));
    this.state = { ...this.state, globalNames };
    this.mentions = new WeakMap();
    this.mapSheets((sheet) => rewrittenSheet(sheet, (text) => change(text, sheet.name)));
  }

  private refersTo({ formulas, formulaNames }: StoredSheet, target: StoredSheet): boolean {
    if (formulas.rowCount === 0) return false;
    const names = this.mentions.get(formulas) ?? sheetsNamed(formulas, [...formulaNames, ...this.state.globalNames]);
    this.mentions.set(formulas, names);
    return names.has(target.name.toLowerCase());
  }

  private reach(start: StoredSheet[], leads: (from: StoredSheet, to: StoredSheet) => boolean): Set<StoredSheet> {
    const reached = new Set(start);
    for (const from of reached) {
      for (const to of this.state.sheets) if (!reached.has(to) && leads(from, to)) reached.add(to);
    }
    return reached;
  }

  private invalidate(id: string): void {
    const stale = this.reach([this.sheet(id)], (from, to) => this.refersTo(to, from));
    this.mapSheets((sheet) => (stale.has(sheet) ? { ...sheet, results: undefined } : sheet));
  }
}

function rewrittenSheet(sheet: StoredSheet, change: (formula: string) => string): StoredSheet {
  let { formulas } = sheet;
  sheet.formulas.forEach((formula, row, column) => {
    const text = change(formula.text);
    if (text === formula.text) return;
    if (formulas === sheet.formulas) formulas = formulas.copy();
    formulas.set(row, column, { ...formula, text });
  });
  return {
    ...sheet,
    formulas,
    formulaNames: sheet.formulaNames.map((entry) => ({ ...entry, formula: change(entry.formula) })),
    links: sheet.links.map((link) => ({ ...link, target: change(link.target) })),
  };
}

// How the references in a formula follow an edit, as they do in Excel.
import {
  parseA1Ref,
  stringifyA1Ref,
  tokenize,
  tokenTypes,
  translateFormulaToA1,
  translateFormulaToR1C1,
} from "@borgar/fx";
import { type Area, type Cell, cellAddress, GRID } from "../../core/cells";
import { areaBetween } from "../areas";
import { sameName } from "../rules";
import type { CellLayer, Shift } from "./layer";
import type { DefinedName, StoredFormula, StoredSheet } from "./sheet";

type Reference = NonNullable<ReturnType<typeof parseA1Ref>>;
const REFERENCE_TOKENS: string[] = [tokenTypes.REF_RANGE, tokenTypes.REF_BEAM, tokenTypes.REF_NAMED];

/** Maps each reference. `change` returns the same object to keep its spelling, or undefined to make it #REF!. */
function mapReferences(formula: string, change: (reference: Reference) => Reference | undefined): string {
  return tokenize(formula)
    .map(({ type, value }) => {
      const reference = REFERENCE_TOKENS.includes(type) && parseA1Ref(value);
      if (!reference) return value;
      const changed = change(reference);
      return changed === reference ? value : changed ? stringifyA1Ref(changed) : "#REF!";
    })
    .join("");
}

export function referencesIn(formula: string): Reference[] {
  return tokenize(formula).flatMap(({ type, value }) => (REFERENCE_TOKENS.includes(type) && parseA1Ref(value)) || []);
}

/** Those of the names that these formulas use, directly or through each other. Text that spells one counts too. */
export function namesInUse(formulas: CellLayer<StoredFormula>, names: readonly DefinedName[]): DefinedName[] {
  const own = names.filter(({ name }) => !name.startsWith("_xl"));
  if (own.length === 0) return [];
  const spellings = own.map(({ name }) => name.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&"));
  const pattern = new RegExp(`(?:${spellings.join("|")})(?![\\w.])`, "gi");
  const used = new Set<DefinedName>();
  const found = new Set<string>();
  const search = (formula: string): void => {
    for (const word of formula.match(pattern) ?? []) {
      if (!found.has(word)) for (const entry of own) if (sameName(entry.name, word)) used.add(entry);
      found.add(word);
    }
  };
  formulas.forEach(({ text }) => search(text));
  for (const { formula } of used) search(formula);
  return [...used];
}

/** Replaces whole-column references, such as A:A, with ranges of `rowsOn(sheet)` rows. */
export function withColumnsCut(formula: string, rowsOn: (sheetName: string | undefined) => number): string {
  return mapReferences(formula, (reference) => {
    if (!("range" in reference) || typeof reference.range.top === "number") return reference;
    const bottom = Math.max(rowsOn(sheetOf(reference)), 1) - 1;
    return { ...reference, range: { ...reference.range, top: 0, bottom, $top: true, $bottom: true } };
  });
}

/** The sheet that a reference names, if it names one. */
export function sheetOf({ context = [] }: Reference): string | undefined {
  return context.length > 0 ? context.join("]") : undefined;
}

export function areaOf(reference: Reference): Area | undefined {
  if (!("range" in reference)) return undefined;
  const { top, left, bottom, right } = reference.range;
  return areaBetween(top ?? 0, left ?? 0, bottom ?? GRID.rows - 1, right ?? GRID.columns - 1);
}

export function areaOnSheet(formula: string, sheetName: string): Area | undefined {
  const reference = parseA1Ref(formula);
  return reference && sameName(sheetOf(reference) ?? sheetName, sheetName) ? areaOf(reference) : undefined;
}

/** Splits names into fixed ranges on this sheet and the rest: formulas, relative names and Excel's built-in names. */
export function sortNames(definitions: DefinedName[], sheetName: string): Pick<StoredSheet, "names" | "formulaNames"> {
  const sorted: ReturnType<typeof sortNames> = { names: [], formulaNames: [] };
  for (const { formula, ...label } of definitions) {
    const isFixed = /!(\$[A-Z\d]+:?)+$/i.test(formula) && !label.name.startsWith("_xl");
    const area = isFixed && areaOnSheet(formula, sheetName);
    if (area) sorted.names.push({ ...label, area });
    else sorted.formulaNames.push({ ...label, formula });
  }
  return sorted;
}

/** The formula as it would be once copied to another cell. */
export function movedFormula(formula: string, from: Cell, to: Cell): string {
  return translateFormulaToA1(translateFormulaToR1C1(formula, cellAddress(from)), cellAddress(to), {
    wrapEdges: false,
  });
}

/** An undefined `newName` means that the sheet was deleted, and its references become #REF!. */
export function withSheetRenamed(formula: string, oldName: string, newName: string | undefined): string {
  if (!formula.includes("!")) return formula;
  return mapReferences(formula, (reference) => {
    if (!sameName(sheetOf(reference) ?? "", oldName)) return reference;
    return newName === undefined ? undefined : { ...reference, context: [newName] };
  });
}

function shiftSpan(first: number, last: number, { at, count }: Shift): [number, number] | undefined {
  const newFirst = first < at ? first : Math.max(first + count, at);
  const newLast = last < at ? last : Math.max(last + count, at - 1);
  return newFirst <= newLast ? [newFirst, newLast] : undefined;
}

/** The area after rows or columns are inserted or deleted. Undefined if all of it is deleted. */
export function shiftArea(area: Area, shift: Shift): Area | undefined {
  const size = shift.axis === "row" ? "rows" : "columns";
  const span = shiftSpan(area[shift.axis], area[shift.axis] + area[size] - 1, shift);
  return span && { ...area, [shift.axis]: span[0], [size]: span[1] - span[0] + 1 };
}

/** `homeName` is the sheet that the formula is on. */
export function withCellsShifted(formula: string, homeName: string, shiftedName: string, shift: Shift): string {
  if (homeName !== shiftedName && !formula.includes("!")) return formula;
  const [start, end] = shift.axis === "row" ? (["top", "bottom"] as const) : (["left", "right"] as const);
  return mapReferences(formula, (reference) => {
    if (!("range" in reference) || !sameName(sheetOf(reference) ?? homeName, shiftedName)) return reference;
    const [first, last] = [reference.range[start], reference.range[end]];
    if (typeof first !== "number" || typeof last !== "number" || last < shift.at) return reference;
    const span = shiftSpan(first, last, shift);
    return span && { ...reference, range: { ...reference.range, [start]: span[0], [end]: span[1] } };
  });
}

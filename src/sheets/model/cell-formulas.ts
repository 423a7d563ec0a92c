// Formulas that read one given cell as the model's training table was read.
//
// A formula can follow a column's conventions, but not every spelling that the table reader knows. So each rule below is
// paired with a prediction of its answer, and a given cell that it would get wrong is spelled out as an exception:
// IF(EXACT(B2,"3rd May 2024"),45415,…). That stays true wherever the row is sorted, copied or typed over.
import { type CellValue, isError } from "../../core/cells";
import type { UsableColumn } from "../../data/detect/table";
import { dateStyleOf, isoText } from "../../data/parse/date-serial";
import { labelKey, slotsByValue } from "../../data/prepare/label-matching";
import { type CategoryInput, type Input, type NumberInput, percentFrom } from "../../data/prepare/preparation";
import type { TargetCoding } from "../../data/prepare/target";
import { wordFinder } from "../../data/prepare/words";
import { valueRead } from "../../model/predict";
import type { FormulaColumn, RowReference } from "./formula-columns";

/** A time of day is the same number in both of Excel's date systems, but a day is not. */
export function hasDays(input: Input): boolean {
  return input.role === "date" && dateStyleOf([input.min, input.max]) !== "time";
}

/** Up to this many exceptions go in every row, so that the column is still one formula filled down. */
const MOST_SHARED_EXCEPTIONS = 8;
/** Excel's limit is 255 characters, with each quotation mark doubled. */
const LONGEST_LITERAL = 120;
const BLANK = '""';
/** A formula for the days that the workbook's serial dates lag the model's: 0, or 1462 in the 1904 date system. */
export const DATE_SYSTEM_OFFSET = "(36526-DATE(2000,1,1))";

/** A predicted date is counted as the workbook counts them. */
export function inWorkbookDates({ dates }: TargetCoding, formula: string): string {
  return dates && dates !== "time" ? `${formula}-${DATE_SYSTEM_OFFSET}` : formula;
}

/**
 * A cell's number, #N/A if it is blank, or another error if it is unreadable. Multiplying by 1 converts TRUE, and numbers
 * typed as text. Text that `readingFormula` could not convert stays unread.
 */
export function numberOf(cell: string, isRead: boolean): string {
  return `IF(${cell}="",NA(),${isRead ? `IF(ISTEXT(${cell}),#VALUE!,${cell})` : `${cell}*1`})`;
}

interface Exception {
  cell: CellValue;
  /** A formula for what the cell was read as. */
  reading: string;
}

type Reader = Omit<FormulaColumn, "header"> & { hasExceptions: boolean };

function literal(value: string | number | boolean): string {
  return typeof value === "string" ? `"${value.replaceAll('"', '""')}"` : String(value).toUpperCase();
}

function holds(raw: string, cell: CellValue): string {
  if (cell === null || isError(cell)) return `${raw}=""`;
  if (typeof cell !== "string") return `${raw}=${literal(cell)}`;
  const start = [...cell].slice(0, LONGEST_LITERAL).join("");
  return `EXACT(${start === cell ? raw : `LEFT(${raw},${start.length})`},${literal(start)})`;
}

/** `exceptions` has an entry for each data row, and the first of those is the sheet's row 2. */
function withExceptions(raw: RowReference, rule: RowReference, exceptions: (Exception | undefined)[]): Reader {
  const distinct = [...new Map(exceptions.flatMap((one) => (one ? [[one.cell, one] as const] : []))).values()];
  const readings = new Map(distinct.map(({ cell, reading }) => [cell, reading]));
  const isShared =
    distinct.length <= MOST_SHARED_EXCEPTIONS &&
    exceptions.every((one) => !one || readings.get(one.cell) === one.reading) &&
    !readings.has(null) &&
    distinct.every(({ cell }) => typeof cell === "string");
  return {
    differsByRow: !isShared,
    hasExceptions: distinct.length > 0,
    formula: (row) =>
      (isShared ? distinct : [exceptions[row - 2]]).reduce(
        (otherwise: string, one) => (one ? `IF(${holds(raw(row), one.cell)},${one.reading},${otherwise})` : otherwise),
        rule(row),
      ),
  };
}

/** A formula for a cell that holds text, and its answer where that is certain. */
interface TextRule {
  formula(raw: string): string;
  answer(text: string): number | undefined;
}

function numberTextRule({ conventions = {} }: NumberInput): TextRule {
  const { unit, decimal = "point", dashIsZero, blankIsZero, boundIsBlank, typicalPercent } = conventions;
  const [mark, group] = decimal === "point" ? [".", ","] : [",", "."];
  const noise = [...(unit ? [unit] : []), ...(boundIsBlank ? [] : ["<", ">"])];
  const largestBare = typicalPercent && 10 * typicalPercent;
  const grouped = new RegExp(String.raw`^-?(\d+|[1-9]\d{0,2}([${group}]\d{3})+)([${mark}]\d+)?%?$`);
  return {
    formula(raw) {
      const text = `TRIM(${noise.reduce((inner, part) => `SUBSTITUTE(${inner},${literal(part)},"")`, raw)})`;
      // NUMBERVALUE skips a thousands mark wherever it stands, so it would take 1,5 for 15.
      const afterGroup = (places: number): string => `ISERROR(MID(${raw},FIND("${group}",${raw})+${places},1)*1)`;
      const isMisgrouped = `AND(ISNUMBER(FIND("${group}",${raw})),OR(${afterGroup(3)},NOT(${afterGroup(4)})))`;
      const number = `NUMBERVALUE(${text},"${mark}","${group}")`;
      const bare = largestBare ? `/IF(AND(ISERROR(FIND("%",${raw})),ABS(${number})>${largestBare}),100,1)` : "";
      const dash = dashIsZero || blankIsZero ? "0" : `IF(TRIM(${raw})="-","",0)`;
      const read = `IF(${text}="-",${dash},IF(OR(${text}="",${isMisgrouped}),${raw},${number}${bare}))`;
      return conventions.boolean ? `IF(${text}="true",1,IF(${text}="false",0,${read}))` : read;
    },
    answer(typed) {
      const text = noise.reduce((rest, part) => rest.replaceAll(part, ""), typed).replace(/^ +| +$/g, "");
      if (conventions.boolean && /^(true|false)$/i.test(text)) return Number(/^t/i.test(text));
      if (!grouped.test(text) || (unit?.includes(group) ?? false)) return undefined;
      const number = Number(text.replaceAll(group, "").replace(mark, ".").replace("%", ""));
      return text.endsWith("%") || (largestBare && Math.abs(number) > largestBare) ? number / 100 : number;
    },
  };
}

/** Counted from a known day, so that it is the same with 1904 dates. */
function serialOf(isoDate: string): string {
  return `DATEVALUE(${isoDate})-DATEVALUE("2000-01-01")+36526`;
}

/** Excel reads 2024-01-31 alike in every language, so a date in the model's order is rearranged into that form. */
function dateTextRule(
  { conventions: { dateOrder } = {} }: NumberInput,
  value: (text: string) => number = () => NaN,
): TextRule {
  const isMonthFirst = dateOrder === "month-first";
  return {
    formula(raw) {
      const spread = `SUBSTITUTE(SUBSTITUTE(SUBSTITUTE(${raw},".","/"),"-","/"),"/",REPT(" ",30))`;
      const part = (start: number | string): string => `TRIM(MID(${spread},${start},30))`;
      // Nobody writes the month first with dots, so such dates need no known order.
      const dotted = `ISNUMBER(FIND(".",${raw}))`;
      const [day, month] = (isMonthFirst ? [`IF(${dotted},1,31)`, `IF(${dotted},31,1)`] : [1, 31]).map(part);
      const isDate = `AND(LEN(${part(61)})=4,${month}*1<=12${dateOrder ? "" : `,${dotted}`})`;
      const otherwise = `IF(${isDate},${serialOf(`${part(61)}&"-"&${month}&"-"&${day}`)},${raw})`;
      return `IF(AND(LEN(${raw})=10,MID(${raw},5,1)="-",MID(${raw},8,1)="-"),${serialOf(raw)},${otherwise})`;
    },
    answer(text) {
      const [, first, mark, second, year] = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})$/.exec(text) ?? [];
      const monthAndDay = isMonthFirst && mark !== "." ? [first, second] : [second, first];
      const isReordered = mark === "." || (mark && dateOrder);
      const iso = isReordered ? [year, ...monthAndDay.map((part) => part.padStart(2, "0"))].join("-") : text;
      return iso >= "1905" && iso === isoText(value(text), "date") ? value(text) : undefined;
    },
  };
}

/** Gives a number, "" for a blank, and text or an error for a cell that cannot be read. */
export function readingFormula(input: NumberInput, cell: string): string {
  const [rule, largestShare] = [
    input.role === "date" ? dateTextRule(input) : numberTextRule(input),
    percentFrom(input),
  ];
  const plain = hasDays(input) ? `${cell}+${DATE_SYSTEM_OFFSET}` : `${cell}*1`;
  const number = largestShare ? `IF(ABS(${cell})>=${largestShare},${cell}/100,${cell})` : plain;
  const blank = input.conventions?.blankIsZero ? 0 : BLANK;
  return `IF(TRIM(${cell})="",${blank},IF(ISTEXT(${cell}),${rule.formula(cell)},${number}))`;
}

/** `readingFormula`, with these cells' exceptions. None if `raw` does as it is. */
export function numberReader(
  trained: NumberInput,
  raw: RowReference,
  given: readonly CellValue[],
  column: UsableColumn,
): Reader | undefined {
  // The model's conventions, unless these rows have proved to be written another way.
  const input = { ...trained, conventions: column.conventions ?? {} };
  const { unit, decimal, percent, blankIsZero, dashIsZero } = input.conventions;
  const readings = new Map(given.map((cell, row) => [cell, valueRead(column, row)]));
  const rule =
    input.role === "date" ? dateTextRule(input, (text) => Number(readings.get(text))) : numberTextRule(input);
  const largestShare = percentFrom(input);
  const answer = (cell: CellValue): number | null | undefined => {
    if (cell === null || cell === "") return blankIsZero ? 0 : null;
    if (typeof cell === "string") return rule.answer(cell);
    return Math.abs(Number(cell)) >= (largestShare ?? Infinity) ? Number(cell) / 100 : Number(cell);
  };
  const exceptions = given.map((cell, row): Exception | undefined => {
    const [read, found] = [valueRead(column, row) as number | null, answer(cell)];
    const isClose = typeof found === "number" && read !== null && Math.abs(found - read) <= 1e-15 * Math.abs(read);
    return isError(cell) || found === read || isClose ? undefined : { cell, reading: literal(read ?? "") };
  });
  const hasText = given.some((cell) => typeof cell === "string");
  const isPlain = input.role === "number" && !unit && !percent && decimal !== "comma";
  if (isPlain && !blankIsZero && !dashIsZero && !hasText && !exceptions.some(Boolean)) return undefined;
  return withExceptions(raw, (row) => readingFormula(input, raw(row)), exceptions);
}

/** Gives a label that `labelTest` matches as the table reader did, or "" for a blank. None if `raw` does as it is. */
export function labelReader(
  input: CategoryInput,
  raw: RowReference,
  given: readonly CellValue[],
  column: UsableColumn,
  saved: (slot: number) => string,
): Reader | undefined {
  const byValue = slotsByValue(input);
  const [rare, findWords] = [new Set(input.rareLabels), wordFinder(input.labels)];
  const isMatched = (cell: CellValue, label: string, slot: number): boolean => {
    // Outside ASCII, spreadsheets differ on what is a space or a capital.
    if (typeof cell === "string") {
      return cell === label || (/^[ -~]*$/.test(cell + label) && labelKey(input, cell) === labelKey(input, label));
    }
    if (cell === null || isError(cell)) return false;
    const asRare = String(cell).padStart(input.conventions?.codeDigits ?? 0, "0");
    return slot >= 0 ? byValue.get(cell) === slot : !byValue.has(cell) && (!rare.has(label) || asRare === label);
  };
  const exceptions = given.map((cell, row): Exception | undefined => {
    const label = valueRead(column, row) as string | null;
    if (isError(cell)) return undefined;
    if (label === null) return cell === null ? undefined : { cell, reading: BLANK };
    if (input.isText) {
      const [read, found] = [label, String(cell)].map((text) => findWords(text).map((slot) => input.labels[slot]));
      return read.join() === found.join() ? undefined : { cell, reading: ['"-"', ...read.map(literal)].join('&" "&') };
    }
    const slot = input.labels.indexOf(label);
    if (isMatched(cell, label, slot)) return undefined;
    return { cell, reading: slot >= 0 ? saved(slot) : literal([...label].slice(0, LONGEST_LITERAL).join("")) };
  });
  if (!exceptions.some(Boolean)) return undefined;
  return withExceptions(raw, (row) => `IF(${raw(row)}="","",${raw(row)})`, exceptions);
}

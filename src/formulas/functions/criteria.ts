// SUMIF and its kin. A test of a traced cell stays on the tape, so the cells that count may change with the inputs.
import { CODES, fold, operate, type OperationName } from "../operations";
import type { Numeric, Scalar, Value } from "../values";
import {
  broadcast,
  ERRORS,
  isErrorValue,
  isNumber,
  itemsOf,
  Reference,
  toNumber,
  Traced,
  UnsupportedError,
} from "../values";
import { compared, isBlank, numberTest, sampleOf } from "./logic";
import { general, MANY, type SheetFunction } from "./sheet-function";

/** Wildcards, errors, and what Excel may read as a date, a time or a number of another locale. */
const UNUSUAL_TEXT = /[*?~]|^#|^(?=.*\d)([\d\s/:.,-]|[ap]m|(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\b)+$/i;

function operandOf(text: string): number | boolean | string {
  const number = toNumber(text);
  if (typeof number === "number") return number;
  if (UNUSUAL_TEXT.test(text)) throw new UnsupportedError("has a wildcard, an error or a date as a criterion");
  return /^(true|false)$/i.test(text) ? /^true$/i.test(text) : text;
}

/** Gives 1 for a cell that meets a criterion such as 5, "yes" or ">=0", and otherwise 0. */
function testOf(criterion: Scalar): (cell: Scalar) => Numeric {
  if (isErrorValue(criterion)) throw new UnsupportedError("has an error as a criterion");
  const [, sign = "=", text] = (typeof criterion === "string" && /^(<>|[<>]=?|=)?(.*)$/s.exec(criterion)) || [];
  const operand = text === undefined ? (criterion ?? 0) : operandOf(text);
  const type = typeof (sampleOf(operand) ?? 0);
  return (cell) => {
    if (operand === "" && sign === "<>") return Number(!isBlank(cell));
    if (operand === "" && sign === "=") return Number(isBlank(cell) || (criterion === "" && cell === ""));
    // A number that is stored as text is equal to that number, but is not above or below any.
    const value = typeof cell === "string" && type === "number" && sign === "=" ? toNumber(cell) : cell;
    if (isErrorValue(value) || typeof sampleOf(value) !== type) return Number(sign === "<>");
    return toNumber(compared(sign as OperationName, value, operand));
  };
}

function both(a: Numeric, b: Numeric): Numeric {
  return a === 0 || b === 1 ? a : b === 0 || a === 1 ? b : operate("AND", a, b);
}

/** `value` where the test is met, and otherwise 0, even if `value` is an error. */
function masked(isMet: Numeric, value: Numeric): Numeric {
  return isMet instanceof Traced ? isMet.tracer.record(CODES.IF, [isMet, value, 0], "number") : value;
}

/** Of the cells that may meet the criteria. */
type Total = (rows: readonly { isMet: Numeric; cell: Scalar }[]) => Numeric;

const total = (terms: Numeric[]): Numeric => fold("+", [0, ...terms]);
const count: Total = (rows) => total(rows.map(({ isMet }) => isMet));
const sum: Total = (rows) =>
  total(rows.flatMap(({ isMet, cell }) => (isNumber(cell) || isErrorValue(cell) ? masked(isMet, cell) : [])));
const average: Total = (rows) =>
  operate("/", sum(rows), total(rows.map(({ isMet, cell }) => both(isMet, numberTest(cell)))));

/** `conditions` alternate between a range and its criterion. */
function totalWhere(combine: Total, values: Value, conditions: readonly Value[]): Value {
  const [ranges, criteria] = [0, 1].map((side) => conditions.filter((_, index) => index % 2 === side));
  if (!(values instanceof Reference) || ranges.length !== criteria.length) return ERRORS.value;
  const { rows, columns } = values.area;
  if (
    !ranges.every((range) => range instanceof Reference && range.area.rows === rows && range.area.columns === columns)
  )
    return ERRORS.value;
  const [cells, ...tested] = [values, ...ranges].map(itemsOf);
  return broadcast(criteria, (each) => {
    const tests = each.map(testOf);
    return combine(
      cells.flatMap((cell, place) => {
        const isMet = tests.reduce<Numeric>((soFar, test, index) => both(soFar, test(tested[index][place])), 1);
        return isMet === 0 ? [] : { isMet, cell };
      }),
    );
  });
}

/** The range of values only says where they start: they take the shape of the tested range. */
function withOneCriterion(combine: Total): SheetFunction {
  return general(2, 3, ([range, criterion, start]) => {
    const values = start ?? range;
    if (!(range instanceof Reference && values instanceof Reference)) return ERRORS.value;
    const { rows, columns } = range.area;
    return totalWhere(combine, values.movedTo({ ...values.area, rows, columns }), [range, criterion]);
  });
}

export const CRITERIA: Record<string, SheetFunction> = {
  SUMIF: withOneCriterion(sum),
  AVERAGEIF: withOneCriterion(average),
  COUNTIF: { ...withOneCriterion(count), arity: [2, 2] },
  SUMIFS: general(3, MANY, ([values, ...conditions]) => totalWhere(sum, values, conditions)),
  AVERAGEIFS: general(3, MANY, ([values, ...conditions]) => totalWhere(average, values, conditions)),
  COUNTIFS: general(2, MANY, (conditions) => totalWhere(count, conditions[0], conditions)),
};

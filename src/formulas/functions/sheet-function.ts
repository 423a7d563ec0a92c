import type { Cell, CellError, CellValue } from "../../core/cells";
import { CODES, fold, operate, type OperationName, OPERATIONS } from "../operations";
import type { Numeric, Scalar, Value } from "../values";
import {
  broadcast,
  detached,
  firstItem,
  isErrorValue,
  isNumber,
  isScalar,
  isSingle,
  itemsOf,
  Reference,
  toNumber,
  UnsupportedError,
} from "../values";

/** A worksheet function or an operator. Those that do arithmetic do it by operations, which have the derivatives. */
export interface SheetFunction {
  /** The fewest and the most arguments. */
  arity: readonly [number, number];
  /** `cell` holds the formula. */
  value(values: readonly Value[], cell: Cell): Value;
  /** Makes it lazy: whether the argument at `index` matters, given a first argument that is one untraced value. */
  needs?(first: CellValue, index: number): boolean;
}

export const MANY = 255;

/** Takes its arguments as they are. */
export function general(fewest: number, most: number, value: SheetFunction["value"]): SheetFunction {
  return { arity: [fewest, most], value };
}

/** An operation on each cell of any arrays. `defaults` stand for its last operands, if those are left out. */
export function elementwise(name: OperationName, ...defaults: number[]): SheetFunction {
  const { value, partials } = OPERATIONS[CODES[name]];
  const [fewest, most] = [partials.length - defaults.length, partials.length];
  const each = (cells: readonly Scalar[]): Numeric => {
    const a = toNumber(cells[0]);
    const b = most === 1 ? 0 : toNumber(cells[1]);
    // Nearly every cell has plain numbers and a finite result, which needs none of `operate`'s care.
    const result = typeof a === "number" && typeof b === "number" ? value(a, b, 0) : undefined;
    if (typeof result === "number" && Number.isFinite(result)) return result;
    return most === 1 ? operate(name, a) : operate(name, a, b);
  };
  return general(fewest, most, (values) =>
    broadcast(values.length < most ? [...values, ...defaults.slice(values.length - fewest)] : values, each),
  );
}

/** With any errors. Text, blanks and truth values in a range are passed over. */
function numbersIn(values: readonly Value[]): Numeric[] {
  const numbers: Numeric[] = [];
  for (const value of values) {
    if (isScalar(value)) numbers.push(toNumber(value));
    else for (const item of itemsOf(value)) if (isNumber(item) || isErrorValue(item)) numbers.push(item);
  }
  return numbers;
}

/** One number from all the numbers in its arguments. */
export function aggregate(name: string, combine: (numbers: readonly Numeric[]) => Numeric): SheetFunction {
  const calculate = (values: readonly Value[]): Numeric => {
    const numbers = numbersIn(values);
    return numbers.find(isErrorValue) ?? combine(numbers);
  };
  return general(1, MANY, (values) => {
    const [range] = values;
    if (values.length > 1 || !(range instanceof Reference)) return calculate(values);
    return range.source.memoized(range.area, name, () => calculate(values));
  });
}

interface Accumulator {
  result: Numeric;
  count: number;
}

/**
 * An aggregate that folds its numbers with one operation. A range goes on from the same range less its last row, if
 * that is known, so a running total such as SUM(A$1:A9) filled down takes linear time.
 */
export function reduction(name: OperationName, finish?: (result: Numeric, count: number) => Numeric): SheetFunction {
  const accumulated = (values: readonly Value[], before?: Accumulator): Accumulator => {
    const numbers = numbersIn(values);
    const terms = before?.count ? [before.result, ...numbers] : numbers;
    return { result: terms.find(isErrorValue) ?? fold(name, terms), count: (before?.count ?? 0) + numbers.length };
  };
  const ofRange = (range: Reference): Accumulator => {
    const { area, source } = range;
    const before = source.recalled<Accumulator>({ ...area, rows: area.rows - 1 }, name);
    return accumulated([before ? range.movedTo({ ...area, row: area.row + area.rows - 1, rows: 1 }) : range], before);
  };
  return general(1, MANY, (values) => {
    const [range] = values;
    const isOneRange = values.length === 1 && range instanceof Reference;
    const { result, count } = isOneRange
      ? range.source.memoized(range.area, name, () => ofRange(range))
      : accumulated(values);
    return finish ? finish(result, count) : result;
  });
}

/** For arguments such as sizes and positions, where an array is too rare to support. */
export function wholeNumbers(values: readonly Value[]): number[] | CellError {
  if (!values.every(isSingle)) throw new UnsupportedError("gives an array where one number is usual");
  const numbers = values.map((value) =>
    toNumber(detached(firstItem(value), "takes a position or a size from the weights")),
  );
  return numbers.find(isErrorValue) ?? (numbers as number[]).map(Math.trunc);
}

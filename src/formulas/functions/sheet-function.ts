import type { Cell, CellError } from "../../core/cells";
import { CODES, operate, type OperationName, OPERATIONS } from "../operations";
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

/** One number from all the numbers in its arguments. Text, blanks and truth values in a range are passed over. */
export function aggregate(name: string, combine: (numbers: readonly Numeric[]) => Numeric): SheetFunction {
  const calculate = (values: readonly Value[]): Numeric => {
    const numbers: Numeric[] = [];
    for (const value of values) {
      if (isScalar(value)) numbers.push(toNumber(value));
      else for (const item of itemsOf(value)) if (isNumber(item) || isErrorValue(item)) numbers.push(item);
    }
    return numbers.find(isErrorValue) ?? combine(numbers);
  };
  return general(1, MANY, (values) => {
    const [range] = values;
    if (values.length > 1 || !(range instanceof Reference)) return calculate(values);
    return range.source.remember(range.area, name, () => calculate(values));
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

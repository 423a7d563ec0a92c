// Lookups. What they find may depend on a tape's inputs, but their keys are detached.
import type { CellError, CellValue } from "../../core/cells";
import type { Scalar, Value } from "../values";
import {
  broadcast,
  detached,
  ERRORS,
  firstItem,
  isErrorValue,
  isScalar,
  isSingle,
  itemsOf,
  Reference,
  shapeOf,
  UnsupportedError,
} from "../values";
import { type Comparable, compareValues } from "./logic";
import { partOf } from "./references";
import { general, type SheetFunction, wholeNumbers } from "./sheet-function";

const KEY_USE = "looks up by a key that depends on the weights";

/** As MATCH has it: 0 is an equal key, 1 the last that is no greater, and −1 the last that is no less. */
type MatchType = number;

function spelling(key: CellValue): CellValue {
  if (typeof key === "number") return Number(key.toPrecision(15));
  return typeof key === "string" ? key.toLowerCase() : key;
}

class KeyList {
  private firstPlaces: Map<CellValue, number> | undefined;

  constructor(private readonly keys: readonly CellValue[]) {}

  find(wanted: NonNullable<Comparable>, type: MatchType): number | undefined {
    if (type === 0) {
      this.firstPlaces ??= new Map(this.keys.map((key, place) => [spelling(key), place] as const).reverse());
      return this.firstPlaces.get(spelling(wanted));
    }
    // Excel bisects, passing over keys of other types.
    let found: number | undefined;
    for (let low = 0, high = this.keys.length - 1; low <= high;) {
      const middle = (low + high) >> 1;
      let place = middle;
      while (place <= high && typeof this.keys[place] !== typeof wanted) place++;
      if (place > high || type * compareValues(this.keys[place] as Comparable, wanted) > 0) high = middle - 1;
      else low = (found = place) + 1;
    }
    return found;
  }
}

/** Gives a key's place, from 0. The keys are read once, however many are looked for. */
function finderIn(keys: Value, type: MatchType): (wanted: Scalar) => number | CellError {
  const { rows, columns } = shapeOf(keys);
  const listed = (): KeyList => new KeyList(itemsOf(keys).map((item) => detached(item, KEY_USE)));
  const failure = isScalar(keys) && isErrorValue(keys) ? keys : undefined;
  let list: KeyList | undefined;
  return (wanted) => {
    const key = detached(wanted, KEY_USE);
    if (isErrorValue(key)) return key;
    if (failure) return failure;
    if (typeof key === "string" && /[*?~]/.test(key)) throw new UnsupportedError("looks up text with a wildcard");
    if (key === null || (rows > 1 && columns > 1)) return ERRORS.missing;
    list ??= keys instanceof Reference ? keys.source.memoized(keys.area, "keys", listed) : listed();
    return list.find(key, type) ?? ERRORS.missing;
  };
}

/** One row of an array, or one column. */
function lineOf(array: Value, axis: "row" | "column", place: number): Value {
  const { rows, columns } = shapeOf(array);
  if (place >= (axis === "row" ? rows : columns)) return ERRORS.reference;
  return partOf(
    array,
    axis === "row" ? { row: place, column: 0, rows: 1, columns } : { row: 0, column: place, rows, columns: 1 },
  );
}

/** What a place along a vector counts. */
function axisOf(vector: Value): "row" | "column" {
  return shapeOf(vector).columns > 1 ? "column" : "row";
}

/** The line of `results` at the key's place. */
function found(
  wanted: Value,
  keys: Value,
  results: Value,
  type: MatchType,
  otherwise?: Value,
  axis = axisOf(keys),
): Value {
  const placeOf = finderIn(keys, type);
  const beside = (key: Scalar): Value => {
    const place = placeOf(key);
    if (typeof place === "number") return lineOf(results, axis, place);
    return (place === ERRORS.missing ? otherwise : undefined) ?? place;
  };
  return isSingle(wanted) ? beside(firstItem(wanted)) : broadcast([wanted], (cells) => firstItem(beside(cells[0])));
}

/** VLOOKUP, whose keys are a table's first column, or HLOOKUP. */
function tableLookup(axis: "row" | "column"): SheetFunction {
  return general(3, 4, ([wanted, table, position, isSorted = true]) => {
    const numbers = wholeNumbers([position, isSorted]);
    if (!Array.isArray(numbers)) return numbers;
    if (numbers[0] < 1) return ERRORS.value;
    return found(wanted, lineOf(table, axis, 0), lineOf(table, axis, numbers[0] - 1), Number(numbers[1] !== 0));
  });
}

export const LOOKUPS: Record<string, SheetFunction> = {
  MATCH: general(2, 3, ([wanted, keys, type = 1]) => {
    const numbers = wholeNumbers([type]);
    if (!Array.isArray(numbers)) return numbers;
    const placeOf = finderIn(keys, Math.sign(numbers[0]));
    return broadcast([wanted], ([one]) => {
      const place = placeOf(one);
      return typeof place === "number" ? place + 1 : place;
    });
  }),
  VLOOKUP: tableLookup("column"),
  HLOOKUP: tableLookup("row"),
  LOOKUP: general(2, 3, ([wanted, keys, results]) => {
    const { rows, columns } = shapeOf(keys);
    const [axis, last] = columns > rows ? (["row", rows - 1] as const) : (["column", columns - 1] as const);
    const vector = results ?? lineOf(keys, axis, last);
    // The results may run across where the keys run down, or the other way.
    return found(wanted, lineOf(keys, axis, 0), vector, 1, undefined, axisOf(vector));
  }),
  XLOOKUP: general(3, 6, ([wanted, keys, results, otherwise, matchMode = 0, searchMode = 1]) => {
    if (String(wholeNumbers([matchMode, searchMode ?? 1])) !== "0,1")
      throw new UnsupportedError("uses XLOOKUP for something other than the first equal key");
    return found(wanted, keys, results, 0, otherwise);
  }),
};

import type { CellError, CellValue } from "../../core/cells";
import { asTruth, CODES, compareNumbers, fold, operate, type OperationName, OPERATIONS } from "../operations";
import type { Numeric, Scalar, Value } from "../values";
import {
  broadcast,
  detached,
  ERRORS,
  firstItem,
  gridOf,
  isErrorValue,
  isScalar,
  isSingle,
  itemsOf,
  toCondition,
  toNumber,
  Traced,
} from "../values";
import { general, MANY, type SheetFunction } from "./sheet-function";

export type Comparable = Exclude<CellValue, CellError>;

const TYPE_ORDER = ["number", "string", "boolean"];

/** A blank is the empty value of whatever it is compared with. */
function unblanked(value: Comparable, other: Comparable): NonNullable<Comparable> {
  return value ?? (typeof other === "string" ? "" : typeof other === "boolean" ? false : 0);
}

/** Below 0 if `left` comes first. Any text is above any number, and case is ignored. */
export function compareValues(left: Comparable, right: Comparable): number {
  if (typeof left === "number" && typeof right === "number") return compareNumbers(left, right);
  const [a, b] = [unblanked(left, right), unblanked(right, left)];
  if (typeof a !== typeof b) return TYPE_ORDER.indexOf(typeof a) - TYPE_ORDER.indexOf(typeof b);
  if (typeof a === "string") return a.localeCompare(String(b), "en", { sensitivity: "accent" });
  return compareNumbers(Number(a), Number(b));
}

/** Any value of the same type. */
export function sampleOf(value: Comparable | Traced): Comparable {
  return value instanceof Traced ? { number: 0, boolean: false, blank: null }[value.kind] : value;
}

export function compared(name: OperationName, a: Scalar, b: Scalar): Scalar {
  if (isErrorValue(a)) return a;
  if (isErrorValue(b)) return b;
  const [left, right] = [sampleOf(a), sampleOf(b)];
  const type = typeof unblanked(left, right);
  const byValue = type !== "string" && type === typeof unblanked(right, left);
  return asTruth(byValue ? operate(name, toNumber(a), toNumber(b)) : operate(name, compareValues(left, right), 0));
}

function comparison(name: OperationName): SheetFunction {
  const { value } = OPERATIONS[CODES[name]];
  const each = ([a, b]: readonly Scalar[]): Scalar =>
    typeof a === "number" && typeof b === "number" ? value(a, b, 0) !== 0 : compared(name, a, b);
  return general(2, 2, (values) => broadcast(values, each));
}

function eachCell(change: (value: Scalar) => Scalar): SheetFunction {
  return general(1, 1, (values) => broadcast(values, ([value]) => change(value)));
}

export function isBlank(value: Scalar): boolean {
  return value === null || (value instanceof Traced && value.kind === "blank");
}

function ofAllTruths(name: OperationName, neutral: number): SheetFunction {
  return general(1, MANY, (values) => {
    const cells = values.flatMap((value) => (isScalar(value) ? [toCondition(value)] : itemsOf(value)));
    const truths = cells.filter((cell) => !isBlank(cell) && typeof cell !== "string").map(toCondition);
    return truths.length > 0 ? asTruth(fold(name, [neutral, ...truths])) : ERRORS.value;
  });
}

function errorTest(value: Scalar): Numeric {
  return value instanceof Traced && !value.tracer.isInput(value)
    ? operate("ISERROR", value)
    : Number(isErrorValue(value));
}

export function numberTest(value: Scalar): Numeric {
  if (!(value instanceof Traced)) return Number(typeof value === "number");
  return value.kind === "number" ? operate("NOT", errorTest(value)) : 0;
}

function counting(counts: (cell: Scalar) => Numeric): SheetFunction {
  return general(1, MANY, (values) => {
    const cells = values.flatMap((value) => (isScalar(value) ? [toNumber(value)] : itemsOf(value)));
    return fold("+", [0, ...cells.map(counts)]);
  });
}

/** What a choice among these gives, if a tape can hold it: one node is always a number, or always a truth value. */
function commonKind(choices: readonly Scalar[]): Traced["kind"] | undefined {
  const types = choices.flatMap((choice) => (isErrorValue(choice) ? [] : typeof (sampleOf(choice) ?? 0)));
  return (["number", "boolean"] as const).find((kind) => types.every((type) => type === kind));
}

function chosen<Choice extends Value>(condition: Scalar, yes: Choice, no: Choice): Choice | Scalar {
  const truth = detached(toCondition(condition), "chooses between values of different types by the weights");
  return isErrorValue(truth) ? truth : ((truth ? yes : no) ?? 0);
}

function chosenCell(condition: Scalar, yes: Scalar, no: Scalar): Scalar {
  const kind = condition instanceof Traced && commonKind([yes, no]);
  if (!kind) return chosen(condition, yes, no);
  return condition.tracer.record(CODES.IF, [condition, toNumber(yes), toNumber(no)], kind);
}

function withFallback(tried: Scalar, fallback: Scalar): Scalar {
  if (!(tried instanceof Traced)) return (isErrorValue(tried) ? fallback : tried) ?? 0;
  // A tape can't hold a fallback such as "", so there the error stands, and training keeps clear of it.
  const kind = commonKind([tried, fallback]);
  return kind ? tried.tracer.record(CODES.IFERROR, [tried, toNumber(fallback)], kind) : tried;
}

const COMPARISONS: OperationName[] = ["=", "<>", "<", "<=", ">", ">="];

export const LOGIC: Record<string, SheetFunction> = {
  ...Object.fromEntries(COMPARISONS.map((name) => [name, comparison(name)])),
  TRUE: general(0, 0, () => true),
  FALSE: general(0, 0, () => false),
  NA: general(0, 0, () => ERRORS.missing),
  IF: {
    arity: [2, 3],
    needs: (condition, index) => (toCondition(condition) === 0) === (index === 2),
    value: ([condition, yes, no = false]) => {
      if (isSingle(condition) && !(firstItem(condition) instanceof Traced))
        return chosen(firstItem(condition), yes, no);
      return broadcast([condition, yes, no], ([holds, a, b]) => chosenCell(holds, a, b));
    },
  },
  IFERROR: {
    arity: [2, 2],
    needs: isErrorValue,
    value: ([tried, fallback]) => {
      const values = gridOf(tried);
      const mayFail = values.some((row) => row.some((value) => isErrorValue(value) || value instanceof Traced));
      return broadcast([values, mayFail ? fallback : null], ([value, other]) => withFallback(value, other));
    },
  },
  AND: ofAllTruths("AND", 1),
  OR: ofAllTruths("OR", 0),
  NOT: eachCell((value) => asTruth(operate("NOT", toCondition(value)))),
  ISNUMBER: eachCell((value) => asTruth(numberTest(value))),
  ISERROR: eachCell((value) => asTruth(errorTest(value))),
  ISERR: eachCell((value) => {
    const plain = detached(value, "asks which error the weights give");
    return isErrorValue(plain) && plain.error !== ERRORS.missing.error;
  }),
  ISBLANK: eachCell(isBlank),
  COUNT: counting(numberTest),
  COUNTA: counting((cell) => Number(!isBlank(cell))),
};

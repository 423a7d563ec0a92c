// The mistakes that can be made in several kinds of block. One that belongs to a single kind is in that kind's record.
import { combine, map, type Matrix } from "../../core/matrix";
import type { Mistake, NamedMistake, Suspect } from "./block";
import { formulaText } from "./formulas";
import { lossRows } from "./reduction";

export function scaledBy({ expected }: Pick<Suspect, "expected">, factor: number): Matrix {
  return map(expected, (value) => value * factor);
}

export function isSquare(a: Matrix): boolean {
  return a.length === a[0].length;
}

function occurrences(formula: string, word: string): number {
  return formula.toLowerCase().split(word).length - 1;
}

function atRate(suspect: Suspect, change: (rate: number) => number): Matrix {
  return suspect.using({ rate: map(suspect.operands.rate, change) });
}

function otherReduction({ design, operands: { old, count }, expected }: Suspect): Matrix {
  const rows = count?.[0][0] ?? lossRows(design);
  const factor = design.reduction === "sum" ? 1 / rows : rows;
  return old
    ? combine(old, expected, (before, after) => before + (after - before) * factor)
    : scaledBy({ expected }, factor);
}

/**
 * How many more TRANSPOSEs a formula with MMULT has than the right one. A wrong one usually gives an error, so the
 * values can't show it.
 */
export function transposeSurplus({ block, design, formula }: Pick<Suspect, "block" | "design" | "formula">): number {
  if (occurrences(formula, "mmult(") === 0) return 0;
  return occurrences(formula, "transpose(") - occurrences(formulaText(block, design), "transpose(");
}

export const TYPED_NUMBER: NamedMistake = {
  name: "typed-number",
  label: "typed number",
  lesson: "A number is typed where a formula belongs, so it won't follow when anything changes.",
};

export const SIGN_REVERSED: Mistake = {
  name: "sign-reversed",
  label: "sign reversed",
  lesson: "The sign is reversed. Here the error is target minus output, so it points the way that lowers the loss.",
  textbookLesson:
    "The sign is reversed. Here the error is output minus target, so it points the way that raises the loss.",
  outcomes: (s) => [s.operands.rate ? atRate(s, (rate) => -rate) : scaledBy(s, -1)],
};

/** Each kind that uses this supplies its own `outcomes`. */
export const MISSING_TRANSPOSE: Omit<Mistake, "outcomes"> = {
  name: "missing-transpose",
  label: "missing transpose",
  lesson: "A TRANSPOSE is missing, so rows are being paired with the wrong things.",
  shownBy: (s) => transposeSurplus(s) < 0,
};

export const FORGOTTEN_ACTIVATION: NamedMistake = {
  name: "forgotten-activation",
  label: "forgotten activation",
  lesson: "The activation function is forgotten: the weighted sums are passed on as they are.",
};

export const SLOPE_OF_SUM: NamedMistake = {
  name: "slope-of-sum",
  label: "slope taken of the weighted sum",
  lesson: "The slope is taken of the weighted sum. Its formula is in terms of the activation.",
};

/** Applies to a delta, and to a block that takes the error in place of its delta. */
export const FORGOTTEN_SLOPE: Mistake = {
  name: "forgotten-slope",
  label: "forgotten slope",
  lesson: "The slope is forgotten. A delta is the error times the slope of the activation.",
  outcomes: (s) => {
    const error = s.upstream("delta", "error");
    return [s.operands.slope ? s.operands.error : error && s.using({ delta: error })];
  },
};

export const RATE_MISSING: Mistake = {
  name: "rate-missing",
  label: "rate missing",
  lesson: "The learning rate is missing, so the step is the whole gradient.",
  outcomes: (s) => [atRate(s, () => 1)],
  shownBy: ({ formula }) => formula !== "" && occurrences(formula, "learning_rate") === 0,
};

export const RATE_TWICE: Mistake = {
  name: "rate-twice",
  label: "rate applied twice",
  lesson: "The learning rate is applied twice. It belongs in the update, once.",
  outcomes: (s) => {
    const rate = s.valuesOf("learning_rate");
    return [s.operands.rate ? atRate(s, (value) => value * value) : rate && scaledBy(s, rate[0][0])];
  },
  shownBy: ({ formula }) => occurrences(formula, "learning_rate") > 1 || /learning_rate\s*\^/i.test(formula),
};

export const REDUCTION_MISTAKES: readonly Mistake[] = [
  {
    name: "mean-for-sum",
    label: "mean for sum",
    lesson: "It is divided by the number of rows. This sheet sums over its rows.",
    outcomes: (s) => [s.design.reduction === "sum" && otherReduction(s)],
    shownBy: ({ formula }) => /average|rows\(|count\(|\//i.test(formula),
  },
  {
    name: "sum-for-mean",
    label: "sum for mean",
    lesson: "It is not divided by the number of rows. This sheet averages over its rows.",
    outcomes: (s) => [s.design.reduction === "mean" && otherReduction(s)],
    shownBy: ({ formula }) => occurrences(formula, "learning_rate") > 0 && !formula.includes("/"),
  },
];

/** Mistakes in an update. The kind must have the operands `old` and `rate`. */
export const STEP_MISTAKES: readonly Mistake[] = [
  {
    name: "step-alone",
    label: "old value left out",
    lesson: "This is only the step. It has to be added to the old value.",
    outcomes: (s) => [combine(s.expected, s.operands.old, (updated, old) => updated - old)],
  },
  {
    name: "no-step",
    label: "no update",
    lesson: "The old value is unchanged. The step has to be added to it, with enough digits to show.",
    outcomes: (s) => [s.operands.old],
    shownBy: ({ found, operands }) => found.every((row, i) => row.every((value, j) => value === operands.old[i][j])),
  },
  {
    name: "rate-typed",
    label: "rate typed in",
    lesson: "The learning rate is typed into the formula, so it won't follow learning_rate.",
    outcomes: ({ rateOnSheet, ...s }) => [rateOnSheet !== undefined && atRate(s, () => rateOnSheet)],
  },
];

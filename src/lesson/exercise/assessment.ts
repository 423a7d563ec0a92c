// Whether every step of a variant matters: skipping one, or guessing it, must give a wrong answer.
import { combine, largestSize, type Matrix } from "../../core/matrix";
import type { ActivationName } from "../../network/activations";
import { newName } from "../../network/layers/names";
import { CORNERED, SATURATION } from "../../network/saturation";
import { isLessonStep, isParameter } from "../blocks/block";
import { blocksOf } from "../blocks/blocks";
import { workedOut } from "../blocks/reference-values";
import { activationOf, type Design } from "../design";
import { givenValues, type Lesson } from "../lesson";

/** An answer must be this many tolerances away from 0, and an update from the old weights. */
const TOLERANCES = 5;
/** Floors that hold even with no tolerance: the smallest delta, and the smallest update as a share of its weights. */
const [LEAST_DELTA, LEAST_RELATIVE_UPDATE] = [1e-3, 1e-6];
/** Whole numbers beyond this are no longer easy to multiply by hand. */
const LARGEST_BY_HAND = 50;
const FEW_SUMS = 6;

export interface Assessment {
  /** How many of the conditions on its passes fail. */
  flaws: number;
  /** The lowest learning rate at which every update is large enough to tell from no update. */
  rateNeeded: number;
}

function sumConditions(activation: ActivationName, sums: Matrix, tolerance: number): boolean[] {
  const limit = SATURATION[activation];
  // Near 0 a sigmoid is 0.5 and its slope 0.25, which can be guessed.
  if (limit) return [largestSize(sums) >= limit / 3];
  const all = sums.flat();
  if (!CORNERED.includes(activation)) return [largestSize(sums) >= TOLERANCES * tolerance];
  return [
    all.some((value) => value > 0),
    all.length === 1 || all.some((value) => value < 0),
    all.every((value) => Math.abs(value) > Math.max(tolerance, 1e-9)),
  ];
}

/**
 * Whether enough rows are misclassified. The perceptron rule learns only from those, and one slip should not remove
 * them all.
 */
function hasWrongRows(errors: Matrix): boolean {
  return errors.filter((row) => row.some(Boolean)).length >= Math.min(2, errors.length - 1);
}

/** Whole weights are not sized to the rows, and terms made of them often cancel, so more can go wrong. */
function wholeNumberConditions(steps: readonly Matrix[], sums: ReadonlyMap<Matrix, ActivationName>): boolean[] {
  return [
    steps.every((values) => largestSize(values) <= LARGEST_BY_HAND),
    // Among a few sums, a 0 is a step that takes no working.
    [...sums.keys()].every((values) => values.flat().length > FEW_SUMS || !values.flat().includes(0)),
    ...[...sums].map(([values, activation]) => largestSize(values) <= Math.ceil(SATURATION[activation] ?? Infinity)),
  ];
}

/** `design` is the lesson's, and is given so that its blocks are listed once for all the draws. */
export function assess(lesson: Lesson, design: Design, tolerance: number, isWhole: boolean): Assessment {
  const blocks = blocksOf(design);
  const givens = givenValues(lesson).set("learning_rate", [[1]]);
  const known = workedOut(design, blocks, ({ name }) => givens.get(name));
  const valuesOf = (name: string): Matrix => known(name) ?? [];
  const passes = blocks.filter(isLessonStep).filter(({ section }) => section !== "update");
  const sums = new Map(
    passes
      .filter(({ section, operands }) => section === "forward" && operands.sums)
      .map(({ operands, layer }) => [valuesOf(operands.sums), activationOf(design, layer)]),
  );
  const least = Math.max(TOLERANCES * tolerance, LEAST_DELTA);
  const conditions = [
    ...[...sums].flatMap(([values, activation]) => sumConditions(activation, values, tolerance)),
    ...passes.filter(({ section }) => section === "backward").map(({ name }) => largestSize(valuesOf(name)) >= least),
    ![...sums.values()].includes("step") || hasWrongRows(valuesOf("error_output")),
    // Multiplying by an error of 1 can be skipped unnoticed.
    !isWhole ||
      valuesOf("error_output")
        .flat()
        .some((error) => error !== 0 && Math.abs(error) !== 1),
    ...(isWhole
      ? wholeNumberConditions(
          passes.map(({ name }) => valuesOf(name)),
          sums,
        )
      : []),
  ];
  const rates = blocks
    .filter((block) => isParameter(block) && (design.trainBias || block.kind.role !== "bias"))
    .map(({ name }) => {
      const step = largestSize(combine(valuesOf(newName(name)), valuesOf(name), (a, b) => a - b));
      return Math.max(TOLERANCES * tolerance, LEAST_RELATIVE_UPDATE * largestSize(valuesOf(name))) / step;
    });
  // No rate moves a parameter that has no gradient, such as a bias that softmax cancels, so it must not set the rate.
  const movable = rates.filter((rate) => rate < 1 / LEAST_RELATIVE_UPDATE);
  const flaws = conditions.filter((holds) => !holds).length + rates.length - movable.length;
  return { flaws, rateNeeded: Math.max(0, ...movable) };
}

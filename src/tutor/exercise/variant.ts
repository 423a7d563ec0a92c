// A seeded variant of a lesson, with blocks left for a student to fill in.
import { UserError } from "../../errors";
import { map, maximum } from "../../network/matrix";
import type { Layer } from "../../network/network";
import { type Random, seededRandom } from "../../network/random";
import { isLessonStep } from "../../sheets/iteration/block";
import { blocksOf } from "../../sheets/iteration/blocks";
import type { Design, ExerciseMode } from "../../sheets/iteration/design";
import { designOf, type Lesson } from "../../sheets/iteration/lesson";

export const MAX_VARIANTS = 1000;

export interface ExerciseOptions {
  mode: ExerciseMode;
  /** By default, every step. */
  blanks?: string[];
  /** Above 0, answers may be typed, and rounded by this much. */
  tolerance: number;
  seed: number;
}

export interface Variant {
  student: string;
  lesson: Lesson & Required<Pick<Lesson, "exercise">>;
}

/** The blocks that can be left blank, in calculation order. */
export function blankChoices(design: Design): string[] {
  return blocksOf(design)
    .filter((block) => isLessonStep(block) && block.kind !== "frozenBias" && block.name !== "loss_new")
    .map((block) => block.name);
}

function chosenBlanks(lesson: Lesson, wanted?: readonly string[]): string[] {
  const choices = blankChoices(designOf(lesson));
  if (!wanted) return choices;
  const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
  const unknown = wanted.find((name) => !choices.some((choice) => same(choice, name)));
  if (unknown !== undefined || wanted.length === 0) {
    const problem = unknown === undefined ? "No block is left blank" : `"${unknown}" cannot be left blank`;
    throw new UserError(`${problem}. Choose from ${choices.join(", ")}.`);
  }
  return choices.filter((choice) => wanted.some((name) => same(choice, name)));
}

/** Short numbers of about the lesson's own size. None is 0, or leaving it out would go unnoticed. */
function redrawn({ activation, weights, bias }: Layer, random: Random): Layer {
  const size = maximum(weights.flat().map(Math.abs)) || 1;
  const exponent = Math.ceil(Math.log10(size)) - 2;
  const steps = Math.round(size / 10 ** exponent);
  const draw = (): number => Number(`${random() < 0.5 ? "-" : ""}${1 + Math.floor(random() * steps)}e${exponent}`);
  return { activation, weights: map(weights, draw), bias: bias && bias.map(draw) };
}

/** An empty name stands for a student who is not named. */
export function variantsOf(lesson: Lesson, students: readonly string[], options: ExerciseOptions): Variant[] {
  const { mode, tolerance, seed } = options;
  if (students.length < 1 || students.length > MAX_VARIANTS) {
    throw new UserError(`A class set has from 1 to ${MAX_VARIANTS} exercises, not ${students.length}.`);
  }
  if (!(tolerance >= 0 && Number.isFinite(tolerance))) throw new UserError("The tolerance must be a number from 0.");
  const blanks = chosenBlanks(lesson, options.blanks);
  const random = seededRandom(seed);
  return students.map((student, index) => {
    // The letters tell this set's files from another's, without showing the seed.
    const letters = Array.from({ length: 5 }, () => "ABCDEFGHJKLMNPQRSTUVWXYZ"[Math.floor(random() * 24)]).join("");
    const variant = `${letters}-${index + 1}`;
    const layers = lesson.network.layers.map((layer) => redrawn(layer, random));
    const kind = mode === "practice" ? "Practice" : "Assessed";
    const exercise: Lesson = {
      ...lesson,
      sheetName: "Exercise",
      title: "Exercise: one iteration of backpropagation",
      introduction: [`${kind} exercise ${variant}${student && `, for ${student}`}.`],
      network: { ...lesson.network, layers },
      heldOut: undefined,
      scoring: "none",
    };
    return { student, lesson: { ...exercise, exercise: { mode, blanks, tolerance, variant } } };
  });
}

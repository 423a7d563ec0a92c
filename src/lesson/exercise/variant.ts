// A seeded variant of a lesson, with blocks left for a student to fill in.
import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex, randomBytes } from "@noble/hashes/utils";
import { UserError } from "../../core/errors";
import { seededRandom } from "../../core/random";
import { type CalculatedBlock, isLessonStep } from "../blocks/block";
import { blocksOf } from "../blocks/blocks";
import type { Design, ExerciseMode } from "../design";
import { designOf, type Lesson, onItsBatch } from "../lesson";
import { answerFormula } from "./answer-formula";
import { conventionsOf } from "./conventions";
import { hasUpdates } from "./forward-only";
import { numberDrawer } from "./variant-network";
import { withFewRows } from "./whole-numbers";

export const MAX_VARIANTS = 1000;
const NAME_LINE = `Name: ${"_".repeat(40)}`;

/** As a blank, it stands for every step of the forward pass. */
export const FORWARD_PASS = "forward";

export interface VariantOptions {
  mode: ExerciseMode;
  /** Each variant's own short decimals, which is the default; its own small whole numbers; or the lesson's. */
  numbers?: "decimals" | "whole" | "kept";
  /** By default, every step that one formula answers. */
  blanks?: string[];
  /** Above 0, answers may be typed, and rounded by this much. */
  tolerance: number;
  /** Whoever knows it can make the key, so an assessed set takes a `secretSeed`. */
  seed: number | string;
}

/** A name, or a record that has one. An empty name stands for a student who is not named. */
type Named = string | { name: string };

export interface Variant<Student extends Named = string> {
  student: Student;
  lesson: Lesson & Required<Pick<Lesson, "exercise">>;
}

function askableBlocks(design: Design): CalculatedBlock[] {
  return blocksOf({ ...design, exercise: undefined })
    .filter(isLessonStep)
    .filter((block) => !block.kind.rearranges && block.name !== "loss_new");
}

/** The blocks that are left blank by default, in calculation order. `section` picks out one pass. */
export function blankChoices(design: Design, section?: typeof FORWARD_PASS): string[] {
  return askableBlocks(design)
    .filter((block) => (!section || block.section === section) && answerFormula(block, design))
    .map((block) => block.name);
}

function chosenBlanks(lesson: Lesson, asked?: readonly string[]): string[] {
  const design = designOf(lesson);
  if (!asked) return blankChoices(design);
  const choices = askableBlocks(design).map(({ name }) => name);
  const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
  const wanted = asked.flatMap((name) => (same(name, FORWARD_PASS) ? blankChoices(design, FORWARD_PASS) : name));
  const unknown = wanted.find((name) => !choices.some((choice) => same(choice, name)));
  if (unknown !== undefined || wanted.length === 0) {
    const problem = unknown === undefined ? "No block is left blank" : `"${unknown}" cannot be left blank`;
    throw new UserError("invalid-option", `${problem}. Choose from ${choices.join(", ")}.`, { field: "blanks" });
  }
  return choices.filter((choice) => wanted.some((name) => same(choice, name)));
}

export function nameOf(student: Named): string {
  return typeof student === "string" ? student : student.name;
}

/** 128 random bits: too many to find by trying seeds until one gives a student's file. */
export function secretSeed(): string {
  return bytesToHex(randomBytes(16));
}

function hashOf(...parts: unknown[]): Uint8Array {
  return sha256(JSON.stringify(parts));
}

/** Five letters from a hash. I and O are left out, as they look like digits. */
function lettersOf(hash: Uint8Array): string {
  return Array.from(hash.subarray(0, 5), (byte) => "ABCDEFGHJKLMNPQRSTUVWXYZ"[byte % 24]).join("");
}

function seedOf(hash: Uint8Array): number {
  return new DataView(hash.buffer, hash.byteOffset).getInt32(8);
}

/** The part of a variant's code that all of its set share. Format 1 had none. */
export function setOf(variant: string): string | undefined {
  return /^([A-Z]{5})-[A-Z]{5}-\d+$/.exec(variant)?.[1];
}

/**
 * Each variant is drawn from a hash of the seed, the exercise and its own student. So one file tells nothing of the seed
 * or of another file, and adding students to the end of the list leaves the others' variants as they were.
 */
export function* drawVariants<Student extends Named>(
  whole: Lesson,
  students: readonly Student[],
  options: VariantOptions,
): Generator<Variant<Student>> {
  const { mode, tolerance, seed, numbers = "decimals" } = options;
  const lesson = numbers === "whole" ? withFewRows(onItsBatch(whole)) : onItsBatch(whole);
  if (students.length < 1 || students.length > MAX_VARIANTS) {
    throw new UserError("over-limit", `A class set has from 1 to ${MAX_VARIANTS} exercises, not ${students.length}.`);
  }
  if (!(tolerance >= 0 && Number.isFinite(tolerance)))
    throw new UserError("invalid-option", "The tolerance must be a number from 0.", { field: "tolerance" });
  const blanks = chosenBlanks(lesson, options.blanks);
  const ownTerms = numbers === "decimals" ? [] : [numbers];
  const setHash = hashOf(String(seed), lesson.network, lesson.examples, mode, blanks, tolerance, ...ownTerms);
  const draw = numbers === "kept" ? undefined : numberDrawer(lesson, tolerance, numbers === "whole");
  const terms = { mode, blanks, tolerance };
  const design = designOf({ ...lesson, exercise: { ...terms, variant: "" } });
  const topic = hasUpdates(blocksOf(design)) ? "one iteration of backpropagation" : "a forward pass";
  const title = design.title ?? `Exercise: ${topic}`;
  const conventions = conventionsOf(design) ?? [];
  for (const [index, student] of students.entries()) {
    const name = nameOf(student);
    const hash = hashOf(bytesToHex(setHash), index, student);
    const variant = `${lettersOf(setHash)}-${lettersOf(hash)}-${index + 1}`;
    const kind = mode === "practice" ? "Practice" : "Assessed";
    const question: Lesson = {
      ...lesson,
      ...draw?.(seededRandom(seedOf(hash))),
      sheetName: "Exercise",
      title,
      introduction: [`${kind} exercise ${variant}${name && `, for ${name}`}.      ${NAME_LINE}`, conventions].flat(),
      heldOut: undefined,
      scoring: "none",
      // Rows that are drawn anew were not standardised.
      ...(numbers === "whole" && { scaling: undefined }),
    };
    yield { student, lesson: { ...question, exercise: { ...terms, variant } } };
  }
}

export function variantsOf<Student extends Named>(
  lesson: Lesson,
  students: readonly Student[],
  options: VariantOptions,
): Variant<Student>[] {
  return [...drawVariants(lesson, students, options)];
}

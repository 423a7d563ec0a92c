// A seeded variant of a lesson, with blocks left for a student to fill in.
import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex, randomBytes } from "@noble/hashes/utils";
import { UserError } from "../../core/errors";
import { seededRandom } from "../../core/random";
import { isLessonStep } from "../blocks/block";
import { blocksOf } from "../blocks/blocks";
import type { Design, ExerciseMode } from "../design";
import { designOf, type Lesson, onItsBatch } from "../lesson";
import { networkDrawer } from "./variant-network";

export const MAX_VARIANTS = 1000;

export interface VariantOptions {
  mode: ExerciseMode;
  /** By default, every step. */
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

/** The blocks that can be left blank, in calculation order. */
export function blankChoices(design: Design): string[] {
  return blocksOf(design)
    .filter((block) => isLessonStep(block) && !block.kind.rearranges && block.name !== "loss_new")
    .map((block) => block.name);
}

function chosenBlanks(lesson: Lesson, wanted?: readonly string[]): string[] {
  const choices = blankChoices(designOf(lesson));
  if (!wanted) return choices;
  const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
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
export function variantsOf<Student extends Named>(
  whole: Lesson,
  students: readonly Student[],
  options: VariantOptions,
): Variant<Student>[] {
  const { mode, tolerance, seed } = options;
  const lesson = onItsBatch(whole);
  if (students.length < 1 || students.length > MAX_VARIANTS) {
    throw new UserError("over-limit", `A class set has from 1 to ${MAX_VARIANTS} exercises, not ${students.length}.`);
  }
  if (!(tolerance >= 0 && Number.isFinite(tolerance)))
    throw new UserError("invalid-option", "The tolerance must be a number from 0.", { field: "tolerance" });
  const blanks = chosenBlanks(lesson, options.blanks);
  const setHash = hashOf(String(seed), lesson.network, lesson.examples, mode, blanks, tolerance);
  const drawNetwork = networkDrawer(lesson, tolerance);
  return students.map((student, index) => {
    const name = nameOf(student);
    const hash = hashOf(bytesToHex(setHash), index, student);
    const variant = `${lettersOf(setHash)}-${lettersOf(hash)}-${index + 1}`;
    const kind = mode === "practice" ? "Practice" : "Assessed";
    const exercise: Lesson = {
      ...lesson,
      sheetName: "Exercise",
      title: "Exercise: one iteration of backpropagation",
      introduction: [`${kind} exercise ${variant}${name && `, for ${name}`}.`],
      network: drawNetwork(seededRandom(seedOf(hash))),
      heldOut: undefined,
      scoring: "none",
    };
    return { student, lesson: { ...exercise, exercise: { mode, blanks, tolerance, variant } } };
  });
}

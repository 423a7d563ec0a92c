// A class set of exercises, as files.
import { occasionalPause } from "../core/next-turn";
import { drawVariants, type Variant } from "../lesson/exercise/variant";
import type { Lesson } from "../lesson/lesson";
import type { GradeColumn } from "../marking/class/grade-columns";
import { numberedFileName, type Student } from "../marking/class/student";
import { classListPlan } from "../sheets/class/class-list-sheet";
import { keyPlan, solutionPlan } from "../sheets/class/key-sheet";
import { chainPlans } from "../sheets/iteration/layout";
import { exerciseOptions, type ExerciseRequest } from "./exercise";
import { type PlannedFile, plannedFile } from "./planned-file";

export const KEY_FILE_NAME = "key.xlsx";
const SOLUTIONS_AT_ONCE = 10;

/** The key, then a file for each student. A student may be only a name, and the name may be empty. */
export async function classSet(
  lesson: Lesson,
  students: readonly (Student | string)[],
  request: ExerciseRequest,
  gradeColumns: readonly GradeColumn[] = [],
): Promise<PlannedFile[]> {
  const options = exerciseOptions(request);
  const records = students.map((student) => (typeof student === "string" ? { name: student } : student));
  const variants: Variant<Student>[] = [];
  const pause = occasionalPause();
  for (const variant of drawVariants(lesson, records, options)) {
    variants.push(variant);
    await pause();
  }
  const handouts = variants.map(({ student, lesson }, index) => ({
    variant: lesson.exercise.variant,
    file: numberedFileName("exercise", student.name, index, variants.length),
    student,
    lesson,
  }));
  const solutions = (first: number, count: number) => (taken: string[]) =>
    variants.slice(first, first + count).map((variant, index) => solutionPlan(variant, first + index, taken));
  const batches = Math.ceil((variants.length - 1) / SOLUTIONS_AT_ONCE);
  return [
    plannedFile(
      KEY_FILE_NAME,
      (taken) => [
        keyPlan(variants, options.seed, gradeColumns, taken),
        ...solutions(0, 1)(taken),
        classListPlan(handouts, taken),
      ],
      ...Array.from({ length: batches }, (_, batch) => solutions(1 + batch * SOLUTIONS_AT_ONCE, SOLUTIONS_AT_ONCE)),
    ),
    ...handouts.map(({ file, lesson }) => plannedFile(file, (taken) => chainPlans(lesson, 1, taken))),
  ];
}

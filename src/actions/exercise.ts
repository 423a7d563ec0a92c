import type { Workbook } from "../hosts/workbook";
import { chainPlans } from "../sheets/iteration/layout";
import type { Lesson } from "../sheets/iteration/lesson";
import { type ExerciseOptions, variantsOf } from "../tutor/exercise/variant";

/** One exercise in this workbook, with no key. */
export async function addExercise(workbook: Workbook, lesson: Lesson, options: ExerciseOptions): Promise<string> {
  const [variant] = variantsOf(lesson, [""], options);
  const [id] = await workbook.addSheets((taken) => chainPlans(variant.lesson, 1, taken));
  return id;
}

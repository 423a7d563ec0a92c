// A class set of exercises, as files. It needs the embedded engine, so the pane loads it only when asked.
import { createEmbeddedWorkbook } from "../hosts/embedded/embedded-workbook";
import { chainPlans } from "../sheets/iteration/layout";
import type { Lesson } from "../sheets/iteration/lesson";
import type { SheetPlan } from "../sheets/plan";
import { keyPlans } from "../tutor/exercise/key";
import { exerciseFileName } from "../tutor/exercise/roster";
import { type ExerciseOptions, variantsOf } from "../tutor/exercise/variant";

export const KEY_FILE_NAME = "key.xlsx";

export interface PlannedFile {
  name: string;
  make(): Promise<Uint8Array>;
}

function plannedFile(name: string, plans: (taken: string[]) => SheetPlan[]): PlannedFile {
  return {
    name,
    async make() {
      const workbook = await createEmbeddedWorkbook();
      await workbook.addSheets(plans);
      return workbook.toXlsx();
    },
  };
}

/** The key, then a file for each student. */
export function classSet(lesson: Lesson, students: readonly string[], options: ExerciseOptions): PlannedFile[] {
  const variants = variantsOf(lesson, students, options);
  return [
    plannedFile(KEY_FILE_NAME, (taken) => keyPlans(variants, taken)),
    ...variants.map(({ student, lesson }, index) =>
      plannedFile(exerciseFileName(student, index, variants.length), (taken) => chainPlans(lesson, 1, taken)),
    ),
  ];
}

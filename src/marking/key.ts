import type { Matrix } from "../core/matrix";
import type { Design, ExerciseTerms } from "../lesson/design";
import type { GradeColumn } from "./class/grade-columns";
import type { Student } from "./class/student";

export interface KeyEntry {
  student: string;
  givens: Map<string, Matrix>;
}

export interface Key {
  design: Design & { exercise: ExerciseTerms };
  /** By variant. */
  entries: Map<string, KeyEntry>;
  /** By variant, in the same order. */
  roster: Map<string, Student>;
  /** Those of the class list, if it came from Blackboard. */
  gradeColumns: GradeColumn[];
}

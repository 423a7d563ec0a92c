import { designOf, type Lesson } from "../lesson";
import { conventionsOf } from "./conventions";
import { nameOf, type Variant } from "./variant";

/** The variant's own page, with its blanks filled in. */
export function solutionOf({ student, lesson }: Variant<{ name: string }>): Lesson {
  const name = nameOf(student);
  const about = `The solution of exercise ${lesson.exercise.variant}${name && `, for ${name}`}.`;
  return {
    ...lesson,
    title: ["Worked solution", lesson.presentation?.title].filter(Boolean).join(": "),
    introduction: [[about, conventionsOf(designOf(lesson))].filter(Boolean).join(" ")],
    // So that the check gives verdicts on it.
    exercise: { ...lesson.exercise, mode: "practice" },
    isSolved: true,
  };
}

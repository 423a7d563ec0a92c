import { zipSync } from "fflate";
import { classSet } from "../../actions/class-set";
import type { Lesson } from "../../sheets/iteration/lesson";
import type { ExerciseOptions } from "../../tutor/exercise/variant";
import { type Controls, letEventsIn } from "../use-activity";

/** Undefined if it is stopped. */
export async function classSetZip(
  lesson: Lesson,
  students: readonly string[],
  options: ExerciseOptions,
  signal: AbortSignal,
  progress: Controls["progress"],
): Promise<Uint8Array | undefined> {
  const files = classSet(lesson, students, options);
  const made: Record<string, Uint8Array> = {};
  for (const [index, { name, make }] of files.entries()) {
    progress(`File ${index + 1} of ${files.length}`, index / files.length);
    await letEventsIn();
    if (signal.aborted) return undefined;
    made[name] = await make();
  }
  // Workbooks are compressed already.
  return zipSync(made, { level: 0 });
}

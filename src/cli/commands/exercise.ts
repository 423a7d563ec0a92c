import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { classSet, KEY_FILE_NAME } from "../../actions/class-set";
import { counted } from "../../data/text";
import { UserError } from "../../errors";
import { DEFAULT_SEED } from "../../network/spec";
import { buildLesson } from "../../sheets/lessons/build-lesson";
import { readRoster } from "../../tutor/exercise/roster";
import { assertWritable, explained, writeOutput } from "../files";
import { gridAt, type NetworkFlags, type OutputFlags, recipeFrom } from "../inputs";
import { say, showProgress } from "../messages";

interface ExerciseFlags extends OutputFlags, NetworkFlags {
  count?: number;
  roster?: string;
  encoding?: string;
  blank?: string[];
  practice?: boolean;
  tolerance?: number;
}

async function studentsOf({ count, roster, encoding }: ExerciseFlags): Promise<string[]> {
  if (roster !== undefined) return readRoster(await gridAt(roster, { encoding }));
  if (count === undefined) throw new UserError("Say who the exercises are for, with --count or --roster.");
  return new Array<string>(count).fill("");
}

export async function exercise(flags: ExerciseFlags): Promise<void> {
  const { output, hidden, learningRate, seed = DEFAULT_SEED, tolerance = 0 } = flags;
  const lesson = buildLesson({ recipe: recipeFrom(flags), hidden, learningRate });
  const mode = flags.practice ? "practice" : "assessed";
  const files = classSet(lesson, await studentsOf(flags), { mode, blanks: flags.blank, tolerance, seed });
  if (existsSync(output)) for (const { name } of files) assertWritable(join(output, name), flags);

  for (const [index, { name, make }] of files.entries()) {
    showProgress(`File ${index + 1} of ${files.length}`);
    const bytes = await make();
    explained("write", output, () => mkdirSync(output, { recursive: true }));
    writeOutput(join(output, name), bytes, flags);
  }
  say(`Wrote ${counted(files.length - 1, `${mode} exercise`)} to ${output}. Keep ${KEY_FILE_NAME} from your students.`);
}

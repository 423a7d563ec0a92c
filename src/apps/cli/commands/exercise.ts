import { Option } from "commander";
import { exercise, type ExerciseOptions } from "../../..";
import { MAX_VARIANTS } from "../../../actions/choices";
import { counted } from "../../../core/wording";
import type { CommandDefinition } from "../command";
import { printResult, writeFolder } from "../files";
import { type Flags, ifGiven, lessonFiles } from "../inputs";
import { warnOfLeftovers } from "../leftovers";
import { say, showProgress } from "../messages";
import { lessonRowOptions, list, networkOptions, number, outputOptions, whole, yesOrNoOption } from "../options";
import { LISTENERS } from "../remedies";
import { textTable } from "../text-table";

const rosterOptions = [
  new Option("--roster-sheet <name>", "its sheet, in a workbook with several"),
  yesOrNoOption("--roster-header", "whether it has a header (default: worked out)"),
  new Option("--name-columns <columns>", "the columns that make up a name, by header or number").argParser(list),
  new Option("--leave-out <student>", "take a student off it, by name, ID or number in the list; repeatable").argParser(
    // A name may have a comma in it, so only numbers are split.
    (text, earlier: string[] = []) => [...earlier, ...(/^[\d, ]+$/.test(text) ? list(text) : [text])],
  ),
];

function showRoster([header, ...rows]: string[][]): void {
  printResult(textTable([["", ...header], ...rows.map((row, index) => [index + 1, ...row])]));
}

export const exerciseCommand: CommandDefinition = {
  usage: "exercise",
  description: "Write a variant of an exercise for each student, and the key.",
  example: "exercise --preset mazur --count 30 -o week-3",
  options: [
    ...outputOptions("folder", "the folder to write"),
    ...networkOptions(),
    new Option("--count <n>", "the number of students").argParser(whole(1, MAX_VARIANTS)),
    new Option("--roster <file>", "a class list, or a grade book's export: text or .xlsx"),
    new Option("--seed <seed>", "makes a set again (default: a secret one, kept in the key; 1 with --practice)"),
    new Option(
      "--blank <blocks>",
      "the blocks to leave blank, with commas between them, or forward (default: every step)",
    ).argParser(list),
    new Option("--whole-numbers", "draw small whole numbers, to be worked by hand (tolerance: 0.001)"),
    new Option("--keep-numbers", "give everyone the network's own weights and rate"),
    new Option("--practice", "let the pane give hints and verdicts (default: assessed)"),
    new Option("--tolerance <amount>", "accept typed answers this close, such as 0.001").argParser(number),
    new Option("--dry-run", "show the class list as it is read, and write nothing"),
    ...rosterOptions.map((option) => option.helpGroup("Reading the class list:")),
    ...lessonRowOptions(),
  ],
  async run(flags: Flags<ExerciseOptions, "spec" | "data" | "roster" | "text"> & { dryRun?: boolean }) {
    const { output } = flags;
    const set = await exercise({ ...flags, ...lessonFiles(flags), roster: ifGiven(flags.roster), ...LISTENERS });
    if (set.roster) showRoster(set.roster);
    const made = counted(set.files.length, `${set.mode} exercise`);
    if (flags.dryRun) return say(`Without --dry-run, this would write ${made} to ${output}.`);

    const files = [set.key, ...set.files];
    await writeFolder(output, files, flags, (index) => showProgress(`File ${index + 1} of ${files.length}`));
    say(`Wrote ${made} to ${output}. Keep ${set.key.name} from your students.`);
    if (set.isSeedGuessable) say("A student who guesses the seed can make the key. Leave out --seed for a secret one.");
    warnOfLeftovers(output, "exercise", files);
  },
};

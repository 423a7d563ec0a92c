import { readdirSync, statSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { Option } from "commander";
import { mark } from "../../..";
import { IMPORTER_NAMES, IMPORTERS } from "../../../actions/choices";
import { isLitter, type SubmittedFile } from "../../../actions/submitted-files";
import { UserError } from "../../../core/errors";
import { counted } from "../../../core/wording";
import type { GradebookOptions } from "../../../marking/class/gradebook";
import type { Importer } from "../../../marking/class/platform-names";
import type { ClassSummary } from "../../../marking/class/summary";
import type { CommandDefinition } from "../command";
import { assertWritable, explained, printResult, writeFolder, writeOutput } from "../files";
import { extensionOf, fileAt, type OutputFlags } from "../inputs";
import { warnOfLeftovers } from "../leftovers";
import { say, showProgress } from "../messages";
import { number, outputOptions } from "../options";
import { textTable } from "../text-table";

interface MarkFlags extends OutputFlags, GradebookOptions, Partial<Record<Importer, string>> {
  key: string;
  feedback?: string;
}

const MOST_COSTS = 5;

/** Lists a folder's files recursively, as Moodle gives each student a subfolder. Links to folders are not followed. */
function filesIn(folder: string, skipped: ReadonlySet<string>): string[] {
  const entries = explained("read", folder, () => readdirSync(folder, { withFileTypes: true }));
  return entries
    .filter(({ name }) => !isLitter(name) && !skipped.has(resolve(folder, name)))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => (entry.isDirectory() ? filesIn(join(folder, entry.name), skipped) : join(folder, entry.name)));
}

/** A folder stands for its files, since Windows shells don't expand *.xlsx. */
function submittedFiles(given: readonly string[], key: string, feedback = key): SubmittedFile[] {
  const skipped = new Set([key, feedback].map((path) => resolve(path)));
  const all = given.flatMap((path): SubmittedFile[] => {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
      return resolve(path) === resolve(key) ? [] : [{ ...fileAt(path), name: basename(path), path }];
    const found = filesIn(path, skipped);
    return found.map((file) => ({ ...fileAt(file), name: relative(path, file), path: file, isFound: true }));
  });
  const files = [...new Map(all.map((file) => [resolve(file.path ?? ""), file])).values()];
  const namesSuffice = new Set(files.map(({ name }) => name)).size === files.length;
  return namesSuffice ? files : files.map((file) => ({ ...file, name: file.path ?? file.name }));
}

function showSummary({ flags, headline, scores, steps, mistakes }: ClassSummary): void {
  for (const flag of flags) say(`Flagged: ${flag}`);
  say(headline);
  if (!scores) return;
  const costly = steps.filter(({ lost }) => lost > 0).slice(0, MOST_COSTS);
  const tables = [
    [
      ["Step", "Marks lost", "Wrong", "Blank"],
      ...costly.map(({ block, lost, wrong, blank }) => [block, lost, wrong, blank]),
    ],
    [
      ["Mistake", "Marks lost", "Students"],
      ...mistakes.slice(0, MOST_COSTS).map(({ mistake, lost, students }) => [mistake, lost, students]),
    ],
  ];
  printResult([scores, ...tables.filter((rows) => rows.length > 1).map(textTable)].join("\n\n"));
}

async function run(given: string[], flags: MarkFlags): Promise<void> {
  const { output, feedback } = flags;
  const extension = extensionOf(output, ["csv", "xlsx"]);
  const gradebooks = IMPORTERS.flatMap((importer) => (flags[importer] ? [{ importer, path: flags[importer] }] : []));
  if (gradebooks.length === 0 && (flags.assignment ?? flags.points) !== undefined)
    throw new UserError("invalid-option", "--assignment and --points need --canvas, --moodle or --blackboard.");
  const outputs = [output, ...gradebooks.map(({ path }) => path), ...(feedback ? [feedback] : [])];
  if (new Set(outputs.map((path) => resolve(path))).size < outputs.length)
    throw new UserError("invalid-option", "Two of the outputs have one name. Give each its own.");
  for (const { path } of gradebooks) extensionOf(path, ["csv"]);
  for (const path of outputs.filter((path) => path !== feedback)) assertWritable(path, flags);

  const files = submittedFiles(given, flags.key, feedback);
  const marking = await mark(files, { key: fileAt(flags.key), onProgress: showProgress });
  showSummary(marking.summary);

  // Everything that may throw a UserError is done before the first write, so that a refusal leaves no partial output.
  const marks = await marking.file(extension);
  if (marking.summary.isEmpty) {
    writeOutput(output, marks, flags);
    throw new UserError("invalid-submission", `No file could be marked. The notes in ${output} say why.`);
  }
  const imports = gradebooks.map(({ importer, path }) => ({ path, ...marking.gradebook(importer, flags) }));
  if (feedback) {
    const sheets = marking.feedback();
    const { FEEDBACK_WARNING } = await import("../../../actions/class-results");
    await writeFolder(feedback, sheets, flags, (index) => showProgress(`Feedback ${index + 1} of ${sheets.length}`));
    say(`Wrote ${counted(sheets.length, "feedback sheet")} to ${feedback}. ${FEEDBACK_WARNING}`);
    warnOfLeftovers(feedback, "feedback", sheets);
  }
  writeOutput(output, marks, flags);
  say(`Wrote ${output}.`);
  for (const { path, bytes, note } of imports) {
    writeOutput(path, bytes, flags);
    say(`Wrote ${path}. ${note}`);
  }
}

const gradebookOptions = [
  ...IMPORTERS.map((name) => {
    const flag = name.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
    return new Option(`--${flag} <file.csv>`, `write the marks for ${IMPORTER_NAMES[name]}`);
  }),
  new Option("--assignment <title>", "the title of the grade book's column"),
  new Option("--points <n>", "what full marks are worth there (default: the column's, or one a step)").argParser(
    number,
  ),
];

export const markCommand: CommandDefinition = {
  usage: "mark <files...>",
  description: "Mark exercise files, or folders or zips of them, against the key.",
  example: "mark submissions.zip --key week-3/key.xlsx -o marks.csv --feedback feedback",
  options: [
    new Option("--key <key.xlsx>", "the key that came with the class set").makeOptionMandatory(),
    ...outputOptions("marks.csv", "the marks to write: .csv, or .xlsx with the class summary too"),
    new Option("--feedback <folder>", "write a feedback sheet for each student"),
    ...gradebookOptions.map((option) => option.helpGroup("For a grade book:")),
  ],
  run,
};

// Options that several commands share, and the parsing of their values.
import { normalizeEncoding } from "@exodus/bytes/encoding-browser.js";
import { InvalidArgumentError, Option } from "commander";
import { NOTATIONS, PRESET_NAMES, READINGS, ROLES, TASK_KINDS, TOKEN_UNITS } from "../../actions/choices";
import { MAX_SEED } from "../../core/random";
import type { Overruling } from "../../data/detect/judgements";
import type { TableOptions } from "../../data/detect/table";

export function number(text: string): number {
  const value = text.trim() === "" ? NaN : Number(text);
  if (!Number.isFinite(value) || value < 0) throw new InvalidArgumentError("It must be a number, 0 or more.");
  return value;
}

export function whole(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? NaN : Number(text);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`It must be a whole number, ${range}.`);
  };
}

export function list(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function overruling(text: string, earlier: Overruling[] = []): Overruling[] {
  const [, column, name] = /^(?:(.+)=)?(.*)$/s.exec(text) ?? [];
  const reading = READINGS.find((known) => known === name);
  if (!reading) throw new InvalidArgumentError(`The reading must be one of ${READINGS.join(", ")}.`);
  return [...earlier, { column, reading }];
}

function roleChoice(text: string, earlier: TableOptions["roles"] = []): TableOptions["roles"] {
  const [, column, name] = /^(.+)=(\w+)$/s.exec(text) ?? [];
  const role = ROLES.find((known) => known === name);
  if (!role) throw new InvalidArgumentError(`It takes a column, "=" and one of ${ROLES.join(", ")}.`);
  return [...earlier, { column, role }];
}

export function yesOrNoOption(flag: string, description: string): Option {
  return new Option(`${flag} <yes|no>`, description).argParser((text) => {
    if (text !== "yes" && text !== "no") throw new InvalidArgumentError("Allowed choices are yes, no.");
    return text === "yes";
  });
}

export const jsonOption = (what: string): Option => new Option("--json", `print ${what} as JSON`);

function widths(text: string): number[] {
  return ["0", "none"].includes(text.trim()) ? [] : list(text).map(whole(1));
}

export const hiddenOption = (): Option =>
  new Option("--hidden <widths>", "the hidden layers' widths, such as 3,2; 0 for none").argParser(widths);

export const rateOption = (): Option => new Option("--learning-rate <rate>", "the size of each step").argParser(number);

export const seedOption = (what: string): Option =>
  new Option("--seed <n>", `${what} (default: 1)`).argParser(whole(0, MAX_SEED));

export const encodingOption = (): Option =>
  new Option(
    "--encoding <name>",
    "a text file's encoding, such as shift_jis (default: UTF-8 or Windows-1252, detected)",
  ).argParser((name) => {
    const known = normalizeEncoding(name);
    if (!known) throw new InvalidArgumentError("It must be an encoding's name, such as windows-1252 or shift_jis.");
    return known;
  });

export function outputOptions(placeholder: string, description: string): Option[] {
  return [
    new Option(`-o, --output <${placeholder}>`, description).makeOptionMandatory(),
    new Option("--force", "replace what is already there"),
  ];
}

export function networkOptions(): Option[] {
  return [
    new Option("--preset <name>", "a ready-made network").choices(PRESET_NAMES),
    new Option("--noise <amount>", "for a preset with generated points: from 0 to 1").argParser(number),
    new Option("--text <file>", "for language-model and embedding: a sentence on each line"),
    new Option("--tokens <unit>", "what that text is split into (default: words)").choices(TOKEN_UNITS),
    new Option("--spec <file>", "a network spec, in JSON"),
    hiddenOption(),
    rateOption(),
    new Option("--notation <name>", "textbook has Z1, A1, dW1 and the usual sign (default: walkthrough)").choices(
      NOTATIONS,
    ),
  ];
}

export function readingOptions(): Option[] {
  return [
    new Option("--sheet <name>", "the sheet that holds the table, in a workbook with several"),
    encodingOption(),
    yesOrNoOption("--header", "whether the table has a header (default: worked out)"),
    new Option("--decimal <mark>", "settles numbers such as 1,234").choices(["point", "comma"]),
    new Option("--date-order <order>", "settles dates such as 01/02/2024").choices(["day-first", "month-first"]),
    new Option("--read <[column=]reading>", "overrule a reading, such as keep-totals; may be repeated").argParser(
      overruling,
    ),
  ];
}

export function columnOptions(): Option[] {
  return [
    new Option("--target <column>", "the column to predict, by header or by number from 1 (default: the last)"),
    new Option("--task <task>", "what kind of thing it is (default: worked out)").choices(TASK_KINDS),
    new Option("--ignore <columns>", "columns to leave out, with commas between them").argParser(repeated),
    new Option("--role <column=role>", "read a column as number, category or date; may be repeated").argParser(
      roleChoice,
    ),
  ];
}

/** The rows of an iteration sheet or an exercise. */
export function lessonRowOptions(): Option[] {
  const fromTable = [
    new Option("--data <file>", "take the rows from .xlsx, .csv or other delimited text"),
    ...readingOptions(),
    ...columnOptions(),
    new Option("--train-rows <n>", "hold out the rows after the first n").argParser(whole(1)),
    new Option("--shuffle", "shuffle the rows before that"),
    new Option("--raw", "don't standardise"),
  ];
  return [
    new Option("--sample <n>", "use only n rows, picked at random").argParser(whole(1)),
    ...fromTable.map((option) => option.helpGroup("Rows from a table:")),
  ];
}

export const modelSheetOption = (): Option =>
  new Option("--model-sheet <name>", "the model to use, in a workbook with several");

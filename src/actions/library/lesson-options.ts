// The options that `sheet` and `exercise` share: a network, and its rows.
import { UserError } from "../../core/errors";
import { decodeText, firstAccentedWord } from "../../data/parse/decoding";
import type { LessonRequest, TableChoice } from "../../lesson/presets/build-lesson";
import { withNoise } from "../../lesson/presets/point-sets";
import { preset, type PresetName } from "../../lesson/presets/presets";
import { type LessonRecipe, recipeOf } from "../../lesson/presets/recipe";
import { withText } from "../../lesson/presets/text-recipe";
import type { TokenUnit } from "../../lesson/text/vocabulary";
import type { NotationName } from "../../network/notation";
import { parseSpec, parseSpecText, type Spec } from "../../network/spec";
import { type FileInput, inputFile, type Listeners, type Notes, type TableInput } from "./input";
import type { ColumnOptions } from "./table-input";

export interface LessonOptions extends ColumnOptions, Listeners {
  /** By default the tutorial, or with `data`, a small network that suits it. */
  preset?: PresetName;
  /** In place of a preset: an object, or a JSON file. */
  spec?: Spec | FileInput;
  /** The hidden layers' widths. All the weights are then drawn anew. */
  hidden?: number[];
  learningRate?: number;
  /** "textbook" has Z1, A1 and dW1, the usual sign, and a block for each gradient. By default "walkthrough". */
  notation?: NotationName;
  /** For a preset with generated points: how far each is shifted at random, from 0 to 1. */
  noise?: number;
  /** For the presets language-model and embedding: sentences, one on each line, or a file of them. */
  text?: string | FileInput;
  /** What that text is split into. By default, words. */
  tokens?: TokenUnit;
  /** Use only this many rows, picked at random. */
  sample?: number;
  /** In place of the network's own rows. */
  data?: TableInput;
  /** The rows after these are held out. By default none are. */
  trainRows?: number;
  shuffle?: boolean;
  /** Don't standardise. */
  raw?: boolean;
}

const NEED_DATA = [
  ...["sheet", "target", "task", "ignore", "role", "trainRows", "shuffle", "raw"],
  ...["header", "encoding", "decimal", "dateOrder"],
] as (keyof LessonOptions)[];

async function recipeFrom({ spec, preset: name, noise }: LessonOptions): Promise<LessonRecipe | undefined> {
  if (noise !== undefined && name === undefined)
    throw new UserError("invalid-option", "`noise` needs `preset`.", { field: "noise" });
  if (noise !== undefined && name !== undefined && spec === undefined) return withNoise(preset(name), noise);
  if (spec === undefined) return name === undefined ? undefined : preset(name);
  if (name !== undefined) throw new UserError("invalid-option", "`preset` cannot be used with `spec`.");
  if (!ArrayBuffer.isView(spec) && !Object.hasOwn(spec ?? {}, "bytes")) return recipeOf(parseSpec(spec));
  const file = inputFile(spec as FileInput, "the spec");
  return recipeOf(parseSpecText(decodeText(await file.bytes(), file.name).text));
}

async function textOf({ text, encoding }: LessonOptions, notes: Notes): Promise<string | undefined> {
  if (text === undefined || typeof text === "string") return text;
  const file = inputFile(text, "the text");
  const decoded = decodeText(await file.bytes(), file.name, encoding, "Save it as plain text in UTF-8.");
  const word = !encoding && decoded.encoding === "windows-1252" && firstAccentedWord(decoded.text);
  if (word) notes.add({ message: `${file.name} is read as Windows-1252, giving "${word}".`, option: "encoding" });
  return decoded.text;
}

async function onText(
  recipe: LessonRecipe | undefined,
  options: LessonOptions,
  notes: Notes,
): Promise<LessonRecipe | undefined> {
  if (options.text === undefined && options.tokens === undefined) return recipe;
  return withText(recipe ?? preset("tutorial"), await textOf(options, notes), options.tokens);
}

async function tableChoice(options: LessonOptions, notes: Notes): Promise<TableChoice | undefined> {
  const { data, trainRows, shuffle, raw } = options;
  if (data === undefined) {
    const stray = NEED_DATA.find((option) => options[option] !== undefined && !(option === "encoding" && options.text));
    if (stray) throw new UserError("invalid-option", `\`${stray}\` needs \`data\`.`, { field: stray });
    return undefined;
  }
  const { readChosenTable } = await import("./table-input");
  const { table, target, task } = await readChosenTable(data, options, notes);
  return { table, target, task, trainRows, shuffle, raw };
}

export async function lessonRequest(options: LessonOptions, notes: Notes): Promise<LessonRequest> {
  const { hidden, learningRate, sample, notation } = options;
  return {
    recipe: await onText(await recipeFrom(options), options, notes),
    data: await tableChoice(options, notes),
    hidden,
    learningRate,
    sample,
    notation,
  };
}

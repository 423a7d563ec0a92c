// A language model's text: taking it from cells, and writing more of it.
import { isError } from "../core/cells";
import { UserError } from "../core/errors";
import { seededRandom } from "../core/random";
import type { Workbook, WorkbookReader } from "../hosts/workbook";
import { readIteration, readLayers } from "../lesson/state";
import { type LanguageModel, readPrompt, writeOn } from "../lesson/text/generate";
import { readVocabulary } from "../lesson/text/read-words";
import { VOCABULARY } from "../lesson/text/vocabulary";
import { blocksNamed, isProgress, openSheet } from "./open-sheet";

export { inTwoDimensions } from "../lesson/text/projection";
export { tokenNoun } from "../lesson/text/vocabulary";

const CONTINUATIONS = 3;

/** A line for each selected row, with its cells joined by spaces. One cell stands for the list that it is in. */
export async function selectedText(workbook: Workbook, signal?: AbortSignal): Promise<string> {
  const grid = await workbook.readTable({ kind: "selection" }, signal);
  const textAt = (row: number, column: number): string => {
    const value = grid.value(row, column);
    if (!isError(value)) return String(value ?? "");
    throw new UserError("invalid-option", `${grid.source} shows ${value.error} in its row ${row + 1}. Put text there.`);
  };
  const lineAt = (row: number): string => Array.from({ length: grid.columns }, (_, i) => textAt(row, i)).join(" ");
  return Array.from({ length: grid.rows }, (_, row) => lineAt(row).trim())
    .slice(Number(!!grid.hasHeader))
    .filter(Boolean)
    .join("\n");
}

/** A whole sentence. The seed is fixed, so that only training changes it. */
export function sampleOf(model: LanguageModel): string {
  return writeOn(model, "", 1, seededRandom(1));
}

export interface Generated {
  iteration: number;
  sentences: string[];
  unknown: string[];
  /** Set if the prompt is longer than this many tokens, which are all that is read. */
  lastRead?: number;
}

/** Writes on from the prompt a few times, with the sheet's present weights. */
export async function generateText(
  workbook: WorkbookReader,
  sheetId: string,
  { prompt, temperature, seed }: { prompt: string; temperature: number; seed: number },
): Promise<Generated> {
  const { sheet, design } = await openSheet(workbook, sheetId, isProgress, blocksNamed([VOCABULARY]));
  const model = { vocabulary: readVocabulary(sheet, design), layers: readLayers(sheet, design), steps: design.inputs };
  const { unknown, isCut } = readPrompt(prompt, model.vocabulary, model.steps - 1);
  const random = seededRandom(seed);
  return {
    iteration: readIteration(sheet),
    sentences: Array.from({ length: CONTINUATIONS }, () => writeOn(model, prompt, temperature, random)),
    unknown,
    ...(isCut && { lastRead: model.steps - 1 }),
  };
}

import { UserError } from "../../core/errors";
import { shown } from "../../core/number-display";
import { MAX_SEED } from "../../core/random";
import { systemRunner } from "../../workers/system";
import { solutionSummary } from "../solve/solution";
import { type SolvedFile, solveFile } from "../solve/solve-file";
import type { SolveRunOptions as Choices } from "../solve/train-sheet";
import { type FileInput, inputFile, type Listeners, type Note, notesFor } from "./input";

export interface SolveOptions extends Choices, Listeners {
  /** Aborting ends the search, and the result has the best weights so far. */
  signal?: AbortSignal;
}

export interface SolveResult extends Omit<SolvedFile, "notes"> {
  summary: string;
  notes: Note[];
}

function assertOptions(options: SolveOptions): void {
  const { sheet, loss, weights, nonNegative, allowNegative, goal = "minimum", seed = 0 } = options;
  const refuse = (field: string, wanted: string): never => {
    throw new UserError("invalid-option", `\`${field}\` must be ${wanted}.`, { field });
  };
  for (const [field, text] of Object.entries({ sheet, loss, weights }))
    if (text !== undefined && typeof text !== "string") refuse(field, "text");
  for (const [field, flag] of Object.entries({ nonNegative, allowNegative }))
    if (flag !== undefined && typeof flag !== "boolean") refuse(field, "true or false");
  if (nonNegative && allowNegative) refuse("allowNegative", "left out if `nonNegative` is given");
  if (goal !== "minimum" && goal !== "maximum" && !Number.isFinite(goal))
    refuse("goal", "minimum, maximum or a number");
  if (!Number.isInteger(seed) || seed < 0 || seed > MAX_SEED) refuse("seed", `a whole number from 0 to ${MAX_SEED}`);
}

export async function solve(workbook: FileInput, options: SolveOptions = {}): Promise<SolveResult> {
  assertOptions(options);
  const file = inputFile(workbook, "the workbook");
  const solved = await solveFile(await file.bytes(), file.name, systemRunner, options, {
    signal: options.signal,
    onProgress: ({ loss, share, isAlternative }) =>
      options.onProgress?.(
        `Training${isAlternative ? " with negative weights" : ""}: ${Math.round(100 * share)}%, loss ${shown(loss, 6)}`,
      ),
  });
  const notes = notesFor(options);
  notes.add(...solved.notes.map((message) => ({ message })));
  return { ...solved, summary: solutionSummary(solved), notes: notes.all };
}

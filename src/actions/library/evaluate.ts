import { UserError } from "../../core/errors";
import { runToEnd } from "../../core/task";
import { checkModels, type ModelChecks, type NamedModel } from "../../model/monitor/check-models";
import { assertHasInputs } from "../../model/predict";
import { findModel, listModels, loadModel } from "../model";
import { type FileInput, inputFile, type Listeners, type Note, notesFor, type TableInput } from "./input";
import { readGrid, type ReadingOptions, tableOptionsOf } from "./table-input";
import { openWorkbook } from "./workbook-input";

export interface EvaluateOptions extends ReadingOptions, Listeners {
  /** The one model to score, in a workbook with several. By default, all are. */
  modelSheet?: string;
}

export interface EvaluateResult extends ModelChecks {
  notes: Note[];
}

async function modelsIn(file: FileInput, fallbackName: string, modelSheet?: string): Promise<NamedModel[]> {
  const { name } = inputFile(file, fallbackName);
  const workbook = await openWorkbook(file, fallbackName);
  const sheets = await listModels(workbook);
  if (sheets.length < 2 || modelSheet !== undefined) return [{ name, model: await findModel(workbook, modelSheet) }];
  return Promise.all(
    sheets.map(async (sheet) => ({ name: `${name} (${sheet.name})`, model: await loadModel(workbook, sheet.id) })),
  );
}

export async function evaluate(
  data: TableInput,
  files: FileInput | readonly FileInput[],
  options: EvaluateOptions = {},
): Promise<EvaluateResult> {
  const given = [files].flat();
  if (given.length === 0) throw new UserError("invalid-option", "Give at least one model to evaluate.");
  const models: NamedModel[] = [];
  for (const [i, file] of given.entries())
    models.push(...(await modelsIn(file, given.length > 1 ? `model ${i + 1}` : "the model", options.modelSheet)));
  const [notes, reading] = [notesFor(options), tableOptionsOf(options)];
  const grid = await readGrid(data, options, notes, (rows) =>
    models.forEach(({ model }) => assertHasInputs(rows, model, reading)),
  );
  return { ...runToEnd(checkModels(grid, models, reading)), notes: notes.all };
}

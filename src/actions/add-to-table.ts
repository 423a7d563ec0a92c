// "Add to my table": a column beside the user's own rows that calls the model's named function.
import { type Area, columnLetters, singleCell } from "../core/cells";
import { UserError } from "../core/errors";
import { counted } from "../core/wording";
import type { Judgement } from "../data/detect/judgements";
import { spansOf } from "../hosts/new-columns";
import type { Workbook } from "../hosts/workbook";
import { chooseRange } from "../model/decision/ranges";
import { disagreement, functionColumns, tooLargeForFunction } from "../sheets/model/function-columns";
import { modelFunctions } from "../sheets/model/model-functions";
import { isSavedBlock, readModel } from "../sheets/model/read-model";
import type { ScoredTable } from "../workers/prediction-job";
import type { Runner } from "../workers/runner";
import type { ModelUse } from "./background-model";
import { buffersOf, packedForWorker } from "./table";

export interface TableAdditionOptions {
  /** For a number: adds the ends of a range that is to hold this share of rows. */
  range?: number;
  /** Adds the flags and, for classes, the probability. */
  withSiblings?: boolean;
}

export interface TableAddition {
  /** What to tell the user. */
  notes: string[];
  /** Whether they say that the columns were matched in a doubtful way, or that some cells show another prediction. */
  isDoubtful: boolean;
  judgements: readonly Judgement[];
  /** Whether Excel will score rows that are added later. */
  grows: boolean;
  /** The way back. The named functions stay, as they belong to the model. */
  remove(): Promise<void>;
}

function freeHeader(wanted: string, taken: readonly string[]): string {
  let header = wanted;
  const isTaken = (): boolean => taken.some((other) => other.toLowerCase() === header.toLowerCase());
  for (let count = 2; isTaken(); count++) header = `${wanted} (${count})`;
  return header;
}

async function checkShown(
  workbook: Workbook,
  sheetId: string,
  column: number,
  scored: ScoredTable,
): Promise<string | undefined> {
  const { rows, expected, misread } = scored;
  // One cell would stand for the whole table around it.
  const area: Area = { row: rows[0], rows: rows[rows.length - 1] - rows[0] + 2, column, columns: 1 };
  try {
    const shown = await workbook.readTable({ kind: "selection", at: { sheetId, area } });
    return disagreement(
      expected,
      (i) => shown.value(rows[i] - shown.origin.row, 0),
      (i) => rows[i] + 1,
      misread,
    );
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return "Its values could not be read back, so they have not been checked against Gridprop's own.";
  }
}

/** An error whose field is "oneColumn" means that only a sheet of predictions is possible. */
export async function addToTable(
  workbook: Workbook,
  runner: Runner,
  { modelId, grid, options, signal }: ModelUse,
  wanted: TableAdditionOptions = {},
): Promise<TableAddition> {
  const { sheetId, origin } = grid;
  const sheet = await workbook.readSheet(modelId, { blocks: isSavedBlock });
  const model = readModel(sheet);
  const range = wanted.range === undefined ? undefined : chooseRange(model, wanted.range);
  const functions = modelFunctions(model, sheet, await workbook.listNames(), range);
  if (!functions) throw tooLargeForFunction(model);
  const job = { grid: await packedForWorker(grid, signal), model, options };
  const scored = await runner.run("scoredTable", job, { cancel: signal, transfer: buffersOf(job.grid) });
  if (!(await workbook.defineFunctions(functions.missing))) {
    throw new UserError(
      "host-failure",
      "This Excel did not take the model's function. It needs LAMBDA, which Microsoft 365, Excel 2024 and Excel on the web have.",
      { field: "oneColumn" },
    );
  }
  const columns = functionColumns(model, functions, wanted).map((column) => ({
    ...column,
    header: freeHeader(column.call, scored.headers),
  }));
  const { rows, headerRow, inputs } = scored;
  const beside = { ...origin, rows: grid.rows, columns: grid.columns };
  const { firstColumn, grows, remove } = await workbook.addColumns({
    ...{ sheetId, beside, headerRow, inputs, columns },
    dataRows: spansOf(rows),
  });
  const differences = await checkShown(workbook, sheetId, firstColumn, scored);
  // Showing the column is a courtesy, which Excel refuses while another workbook is in front.
  const area = singleCell({ row: headerRow ?? rows[0], column: firstColumn });
  await workbook.select({ sheetId, area }).catch(() => undefined);
  const letters = columns.map((_, i) => columnLetters(firstColumn + i));
  const place = letters.length === 1 ? `Column ${letters[0]}` : `Columns ${letters[0]} to ${letters.at(-1)}`;
  const notes = [
    `${place} now ${letters.length === 1 ? "scores" : "score"} ${counted(rows.length, "row")} with ${columns[0].call}, which needs the sheet ${sheet.name} but no add-in.`,
    grows ? "Rows that you add to the table are scored too." : "Fill it down to score rows that you add.",
    ...(differences ? [differences] : []),
    ...scored.notes,
  ];
  return { notes, isDoubtful: scored.isDoubtful || !!differences, judgements: scored.judgements, grows, remove };
}

// What the pane shows of the active sheet.
import { UserError } from "../errors";
import type { WorkbookReader } from "../hosts/workbook";
import type { Examples, Layer } from "../network/network";
import { type Design, isIterationSheet } from "../sheets/iteration/design";
import { readExamples, readHistory, readLayers, readNumber } from "../sheets/iteration/state";
import type { LossPoint } from "../training/macro-job";
import { isRows, isState, openSheet } from "./open-sheet";

export interface Overview {
  sheetId: string;
  sheetName: string;
  design: Design;
  /** Each of these is absent while its cells are not all numbers. The check says why. */
  layers?: Layer[];
  iteration?: number;
  loss?: number;
  history?: LossPoint[];
  /** Only with two inputs, for the decision boundary. */
  examples?: Examples;
}

function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** Undefined unless the active sheet is an iteration sheet. */
export async function overview(workbook: WorkbookReader): Promise<Overview | undefined> {
  // Reading a sheet calculates it, which a user's own sheet must be spared.
  const active = (await workbook.listSheets()).find((info) => info.active);
  if (!active || !isIterationSheet(active.names)) return undefined;
  const { sheet, design } = await openSheet(workbook, active.id, isState);
  const rows = design.inputs === 2 && !design.exercise ? await openSheet(workbook, sheet.id, isRows) : undefined;
  return {
    sheetId: sheet.id,
    sheetName: sheet.name,
    design,
    layers: ifReadable(() => readLayers(sheet, design)),
    iteration: ifReadable(() => readNumber(sheet, "iteration")),
    loss: ifReadable(() => readNumber(sheet, "loss")),
    history: ifReadable(() => readHistory(sheet)),
    examples: rows && ifReadable(() => readExamples(rows.sheet, design)),
  };
}

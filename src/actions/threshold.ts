// Reading and setting a saved model's threshold.
import { requireArea } from "../core/sheet/reading";
import type { SheetInfo, Workbook } from "../hosts/workbook";
import { assertThreshold, isThreshold } from "../model/decision/threshold";

const BLOCK = "threshold";

export function hasThreshold({ names }: SheetInfo): boolean {
  return names.includes(BLOCK);
}

export function hasRanges({ names }: SheetInfo): boolean {
  return names.includes("range_errors");
}

export function isForecast({ names }: SheetInfo): boolean {
  return names.includes("series_path");
}

/** Undefined if the cell holds no probability. */
export async function readThreshold(workbook: Workbook, modelId: string): Promise<number | undefined> {
  const sheet = await workbook.readSheet(modelId, { blocks: (name) => name === BLOCK });
  const value = sheet.value(requireArea(sheet, BLOCK));
  return isThreshold(value) ? value : undefined;
}

/** Returns the threshold that it replaced, if the cell held one. */
export async function setThreshold(
  workbook: Workbook,
  modelId: string,
  threshold: number,
): Promise<number | undefined> {
  assertThreshold(threshold);
  const before = await readThreshold(workbook, modelId);
  await workbook.writeBlocks(modelId, [{ name: BLOCK, rows: 1, columns: 1, content: { values: [[threshold]] } }]);
  return before;
}

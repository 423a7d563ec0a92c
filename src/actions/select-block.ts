// Naming a block of an iteration sheet, and going to it.
import { requireArea } from "../core/sheet/reading";
import type { Workbook } from "../hosts/workbook";
import { openSheet } from "./open-sheet";

export { labelAndName } from "../lesson/blocks/labels";

export async function selectBlock(workbook: Workbook, sheetId: string, name: string): Promise<void> {
  const { sheet } = await openSheet(workbook, sheetId);
  await workbook.select({ sheetId, area: requireArea(sheet, name) });
}

import { SETTINGS_NAMES } from "../core/sheet/settings";
import type { ReadOptions, WorkbookReader } from "../hosts/workbook";
import { DATA_LINKS, dataSheetName } from "../lesson/data-link";
import { type Design, hasDataSheet, type LessonSheet, readDesign } from "../lesson/design";
import { HEADINGS } from "../lesson/presentation";
import { OPTIMIZERS } from "../network/optimizers";

export { inBackground } from "../hosts/workbook";

export interface OpenSheet {
  sheet: LessonSheet;
  design: Design;
}

/** Picks blocks by their lower-case names. */
export type BlockFilter = (name: string) => boolean;

export function blocksNamed(names: readonly string[]): BlockFilter {
  const wanted = new Set(names.map((name) => name.toLowerCase()));
  return (name) => wanted.has(name);
}

const PARAMETER = "([a-z](_[a-z])?|gain)_[ho](_\\d+)*";
const STATE_STEMS = Object.values(OPTIMIZERS).flatMap(({ slots }) => slots.map(({ stem }) => stem));

function matching(pattern: string): BlockFilter {
  const whole = new RegExp(`^(${pattern})$`);
  return (name) => whole.test(name);
}

/** The present weights and biases, the loss and the training record. */
export const isProgress = matching(`${PARAMETER}|learning_rate|iteration|loss|(test_)?loss_history`);

const isBehindProgress = matching(
  `((${STATE_STEMS.join("|")})_)?${PARAMETER}(_new|_start)?|mask_h(_\\d+)*|weight_decay|loss_new`,
);

/** All that the macro reads or writes, but for the rows. */
export const isState: BlockFilter = (name) => isProgress(name) || isBehindProgress(name);

export const isHeldOutRows: BlockFilter = blocksNamed(["test_input", "test_target"]);

export const isTrainingRows: BlockFilter = blocksNamed([...DATA_LINKS, "batch_rows"]);

async function withDataSheet(
  workbook: WorkbookReader,
  sheet: LessonSheet,
  options?: ReadOptions,
): Promise<LessonSheet> {
  const name = hasDataSheet(readDesign(sheet)) ? dataSheetName(sheet) : undefined;
  const id = name && (await workbook.listSheets()).find((info) => info.name.toLowerCase() === name.toLowerCase())?.id;
  return id ? { ...sheet, data: await workbook.readSheet(id, { ...options, wholeSheet: true }) } : sheet;
}

/** Every cell of an iteration sheet, and of its data sheet. */
export async function readWholeSheet(
  workbook: WorkbookReader,
  sheetId?: string,
  options?: ReadOptions,
): Promise<LessonSheet> {
  return withDataSheet(workbook, await workbook.readSheet(sheetId, { ...options, wholeSheet: true }), options);
}

/**
 * Reads an iteration sheet's design, and only the blocks that `filters` pick, because large reads are slow in Excel.
 * `isTrainingRows` brings its data sheet too.
 */
export async function openSheet(
  workbook: WorkbookReader,
  sheetId: string | undefined,
  ...filters: BlockFilter[]
): Promise<OpenSheet> {
  const blocks: BlockFilter = (name) =>
    name === SETTINGS_NAMES.iteration || name === HEADINGS || filters.some((wanted) => wanted(name));
  const own = await workbook.readSheet(sheetId, { blocks });
  const sheet = filters.includes(isTrainingRows) ? await withDataSheet(workbook, own) : own;
  return { sheet, design: readDesign(sheet) };
}

import { UserError } from "../../core/errors";
import { nextTurn } from "../../core/next-turn";
import type { SheetPlan } from "../../core/sheet/plan";
import { UNFINISHED } from "../../core/sheet/settings";
import { checkPlans } from "../rules";
import type { AddOptions } from "../workbook";
import { Batch, COMMAND_BYTES } from "./batch";
import { inWorkbookDates } from "./dates";
import { diagnose } from "./diagnose";
import { cannotSpill, withFailedRollback, workbookProtected } from "./errors";
import { cellsToWrite, defineNames, fillSheet } from "./fill-sheet";
import { finishSheets, type NewSheet } from "./finish-sheets";
import { CELLS_PER_SYNC } from "./ranges";
import { queueSheetList } from "./read";
import { queueSpillProbe } from "./spilling";
import type { Run } from "./undo";

/**
 * One attempt at adding sheets. A failed batch may have run in part, and a sheet's name doesn't prove that we added it.
 * So each new sheet carries `mark` as a defined name, which tells the clean-up what to delete. The mark is removed in
 * the sync that writes the last cells, so that Undo can't leave it on a finished sheet.
 */
interface Attempt {
  mark: string;
  sheets: NewSheet[];
}

const needsSpilling = ({ regions }: SheetPlan): boolean =>
  regions.some(({ content }) => content !== undefined && "arrayFormula" in content);

/** Excel gives the results of the commands before the one that failed, so a sheet that was added has its id. */
const idsOf = ({ sheets }: Attempt): string[] => sheets.flatMap(({ sheet }) => sheet.toJSON().id ?? []);

async function writeSheets(
  context: Excel.RequestContext,
  plans: SheetPlan[],
  attempt: Attempt,
  { onProgress, signal }: AddOptions,
): Promise<void> {
  const cells = plans.reduce((sum, plan) => sum + cellsToWrite(plan), 0);
  const batch = new Batch(context, async (send, cellsSent) => {
    if (signal?.aborted) throw new UserError("stopped", "Stopped. No sheet was added.");
    await send();
    onProgress?.(cells > 0 ? Math.min(1, cellsSent / cells) : 1);
  });
  for (const plan of plans) {
    await batch.makeRoom(COMMAND_BYTES * 3);
    const sheet = context.workbook.worksheets.add(plan.name).load("id");
    sheet.names.add(attempt.mark, sheet.getRange("A1"));
    attempt.sheets.push({ plan, sheet });
  }
  const spills = plans.some(needsSpilling) ? queueSpillProbe(attempt.sheets[0].sheet) : () => true;
  const isLarge = cells > CELLS_PER_SYNC;
  if (isLarge) {
    await batch.send();
    if (!spills()) throw cannotSpill();
    batch.suspendsCalculation = true;
  }
  for (const { sheet, plan } of attempt.sheets) await defineNames(batch, sheet, plan);
  for (const { sheet, plan } of attempt.sheets) await fillSheet(batch, sheet, plan);
  if (isLarge) await batch.send();
  batch.suspendsCalculation = false;
  await batch.makeRoom(COMMAND_BYTES * 2 * plans.length);
  for (const { sheet } of attempt.sheets) sheet.calculate(false);
  for (const { sheet } of attempt.sheets) sheet.names.getItemOrNullObject(attempt.mark).delete();
  await batch.send();
  if (!spills()) throw cannotSpill();
}

export class SheetAdder {
  /** The attempts whose sheets are still to be removed. */
  private readonly failed = new Set<Attempt>();

  constructor(private readonly warn: (message: string) => void) {}

  async add(run: Run, plan: (takenNames: string[]) => SheetPlan[], options: AddOptions = {}): Promise<string[]> {
    await this.removeFailed();
    const attempt: Attempt = { mark: UNFINISHED + Math.random().toString(36).slice(2, 12), sheets: [] };
    try {
      await run((context) => this.build(context, plan, attempt, options));
      return idsOf(attempt);
    } catch (error) {
      if (attempt.sheets.length > 0) this.failed.add(attempt);
      await this.removeFailed().catch(async () => {
        if (idsOf(attempt).length === 0) return;
        throw withFailedRollback(await diagnose(error), "The unfinished sheet will be removed when you next add one.");
      });
      throw error;
    }
  }

  private async build(
    context: Excel.RequestContext,
    plan: (takenNames: string[]) => SheetPlan[],
    attempt: Attempt,
    options: AddOptions,
  ): Promise<void> {
    const existing = context.workbook.worksheets.load("items/name");
    const protection = context.workbook.protection.load("protected");
    await context.sync();
    if (protection.protected) throw workbookProtected();
    const takenNames = existing.items.map(({ name }) => name);
    const plans = plan(takenNames);
    for (const checks = checkPlans(plans, takenNames); !checks.next().done;) await nextTurn();
    if (plans.length === 0) return;
    await writeSheets(context, await inWorkbookDates(context, plans), attempt, options);
    const functions = plans.flatMap((sheet) => sheet.functions ?? []);
    const warnings = [await finishSheets(context, attempt.sheets)];
    if (functions.length > 0) warnings.push(await (await import("./functions")).tryFunctions(context, functions));
    for (const warning of warnings) if (warning) this.warn(warning);
  }

  /** Deleting a sheet empties the undo list, so Undo can't bring a half-made one back. */
  private async removeFailed(): Promise<void> {
    if (this.failed.size === 0) return;
    const [marks, ids] = [[...this.failed].map(({ mark }) => mark), [...this.failed].flatMap(idsOf)];
    await Excel.run(async (context) => {
      const sheets = queueSheetList(context);
      await context.sync();
      for (const { id, names } of sheets()) {
        if (ids.includes(id) || marks.some((mark) => names.includes(mark)))
          context.workbook.worksheets.getItem(id).delete();
      }
      await context.sync();
    });
    this.failed.clear();
  }
}

import { cellAddress, singleCell } from "../../data/cells";
import type { Region, SheetPlan } from "../../sheets/plan";
import { UNFINISHED } from "../../sheets/settings";
import { cellCount } from "../areas";
import { assertPlans, sheetPrefix } from "../rules";
import { Batch, COMMAND_BYTES, entriesOf, type Rows } from "./batch";
import { addChart, dropGuessedSeries, styleChart } from "./charts";
import { didNotSpill, withAftermath, workbookProtected } from "./errors";
import { formatPage, formatRegion, setUpPrinting } from "./format";
import { rangeOf } from "./ranges";
import { listSheets } from "./read";

/**
 * One attempt at adding sheets. A failed batch may have run in part, and a name alone can't show that a sheet is ours.
 * So a sheet is born with the attempt's mark as its name, and holds the mark as a defined name until it is finished.
 */
export interface Attempt {
  mark: string;
  ids: string[];
}

interface Draft {
  plan: SheetPlan;
  sheet: Excel.Worksheet;
  guessedSeries: OfficeExtension.ClientResult<number>[];
}

function startSheet(context: Excel.RequestContext, plan: SheetPlan, mark: string): Draft {
  const sheet = context.workbook.worksheets.add(mark);
  sheet.names.add(mark, sheet.getRange("A1"));
  sheet.name = plan.name;
  return { plan, sheet: sheet.load("id"), guessedSeries: [] };
}

async function fillSheet(batch: Batch, draft: Draft): Promise<void> {
  const { plan, sheet } = draft;
  const write = async ({ area, content }: Region): Promise<void> => {
    if (!content) return;
    const rowsAt: Rows = (first, rows, columns) => rangeOf(sheet, { ...area, row: area.row + first, rows, columns });
    const fills = "filledDown" in content && content.filledDown && area.rows > 1;
    await batch.write(rowsAt, entriesOf(content).slice(0, fills ? 1 : undefined));
    if (!fills) return;
    await batch.makeRoom(COMMAND_BYTES * 2);
    rowsAt(0, 1, area.columns).autoFill(rangeOf(sheet, area), "FillCopy");
  };
  // Constants come first, so that no formula is calculated twice.
  const isConstant = ({ content }: Region): boolean => content !== undefined && "values" in content;
  for (const region of plan.regions.filter(isConstant)) await write(region);
  for (const region of plan.regions.filter((other) => !isConstant(other))) await write(region);
  for (const region of plan.regions) await formatRegion(batch, sheet, region);
  await formatPage(batch, sheet, plan);
  sheet.calculate(false);
  for (const chart of plan.charts) {
    await batch.makeRoom(COMMAND_BYTES * (4 + 4 * chart.series.length));
    draft.guessedSeries.push(addChart(sheet, chart));
  }
}

/** Queues the question of whether each array spilled. Once synced, the returned check throws if one didn't. */
async function askAboutSpills(batch: Batch, { plan, sheet }: Draft): Promise<() => void> {
  const arrays: { cell: string; anchor: Excel.Range; spill: Excel.Range }[] = [];
  for (const { area, content } of plan.regions) {
    if (!content || !("arrayFormula" in content) || cellCount(area) === 1) continue;
    await batch.makeRoom(COMMAND_BYTES * 2);
    const anchor = rangeOf(sheet, singleCell(area)).load("valueTypes");
    arrays.push({ cell: cellAddress(area), anchor, spill: anchor.getSpillingToRangeOrNullObject().load("rowCount") });
  }
  return () => {
    // One text, or one error, may rightly stand for a whole block.
    const lone = arrays.find(
      ({ anchor, spill }) => spill.isNullObject && !/String|Error/.test(anchor.valueTypes[0][0]),
    );
    if (lone) throw didNotSpill(`${sheetPrefix(plan.name)}!${lone.cell}`);
  };
}

async function finish(context: Excel.RequestContext, drafts: Draft[], mark: string): Promise<void> {
  const show = (): void => {
    drafts[0].sheet.activate();
    for (const { sheet } of drafts) sheet.names.getItemOrNullObject(mark).delete();
  };
  const chartsOf = ({ plan, sheet }: Draft): Excel.Chart[] =>
    plan.charts.map((_chart, index) => sheet.charts.getItemAt(index));
  show();
  for (const draft of drafts)
    chartsOf(draft).forEach((chart, index) => dropGuessedSeries(chart, draft.guessedSeries[index].value));
  for (const draft of drafts) chartsOf(draft).forEach((chart, index) => styleChart(chart, draft.plan.charts[index]));
  for (const { sheet, plan } of drafts) setUpPrinting(sheet, plan);
  try {
    await context.sync();
  } catch {
    // Looks that a host refuses must not cost the user the sheet, so what matters is done again without them.
    const counts = drafts.map((draft) => chartsOf(draft).map((chart) => chart.series.getCount()));
    await context.sync();
    show();
    drafts.forEach((draft, position) =>
      chartsOf(draft).forEach((chart, index) =>
        dropGuessedSeries(chart, counts[position][index].value - draft.plan.charts[index].series.length),
      ),
    );
    await context.sync();
  }
}

async function build(context: Excel.RequestContext, plans: SheetPlan[], attempt: Attempt): Promise<void> {
  const batch = new Batch(context);
  await batch.makeRoom(COMMAND_BYTES * 3 * plans.length);
  const drafts = plans.map((plan) => startSheet(context, plan, attempt.mark));
  for (const { plan, sheet } of drafts) {
    for (const { name, area } of plan.names) {
      await batch.makeRoom(COMMAND_BYTES * 2);
      sheet.names.add(name, rangeOf(sheet, area));
    }
  }
  for (const draft of drafts) await fillSheet(batch, draft);
  const checks: (() => void)[] = [];
  for (const draft of drafts) checks.push(await askAboutSpills(batch, draft));
  await batch.send();
  attempt.ids = drafts.map(({ sheet }) => sheet.id);
  for (const check of checks) check();
  await finish(context, drafts, attempt.mark);
}

async function removeSheets(context: Excel.RequestContext, attempts: Set<Attempt>): Promise<void> {
  for (const { id, name, names } of await listSheets(context)) {
    const isOurs = [...attempts].some(({ mark, ids }) => name === mark || names.includes(mark) || ids.includes(id));
    if (isOurs) context.workbook.worksheets.getItem(id).delete();
  }
  await context.sync();
  attempts.clear();
}

/** `unfinished` holds the attempts whose sheets could not be removed when they failed. */
export async function addSheets(
  context: Excel.RequestContext,
  plan: (takenNames: string[]) => SheetPlan[],
  unfinished: Set<Attempt>,
): Promise<string[]> {
  if (unfinished.size > 0) await removeSheets(context, unfinished);
  const existing = context.workbook.worksheets.load("items/name");
  const protection = context.workbook.protection.load("protected");
  await context.sync();
  if (protection.protected) throw workbookProtected();
  const takenNames = existing.items.map(({ name }) => name);
  const plans = plan(takenNames);
  assertPlans(plans, takenNames);
  if (plans.length === 0) return [];

  const attempt: Attempt = { mark: UNFINISHED + Math.random().toString(36).slice(2, 12), ids: [] };
  try {
    await build(context, plans, attempt);
    return attempt.ids;
  } catch (error) {
    unfinished.add(attempt);
    await Excel.run((fresh) => removeSheets(fresh, unfinished)).catch(() => {
      throw withAftermath(error, "Any unfinished sheet will be removed when you do.");
    });
    throw error;
  }
}

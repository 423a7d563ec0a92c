// A new sheet's cosmetic parts, from fonts to charts and page set-up. If Excel refuses any, the sheet is kept.
import type { ChartPlan, SheetPlan } from "../../core/sheet/plan";
import { Batch, COMMAND_BYTES } from "./batch";
import { addChart, type AddedChart, blankSeriesCells, dropGuessedSeries, styleChart } from "./charts";
import { codeOf, ranNothing, refusedToMerge } from "./errors";
import {
  addColorScales,
  addDropDowns,
  addLinks,
  formatCells,
  freezePanes,
  hideGridlines,
  setUpPrinting,
  sizeLines,
} from "./format";
import { rangeOf } from "./ranges";

export interface NewSheet {
  plan: SheetPlan;
  sheet: Excel.Worksheet;
}

interface PlacedChart extends NewSheet {
  chart: ChartPlan;
}

type MadeChart = PlacedChart & AddedChart;

type Step = (batch: Batch) => Promise<unknown>;
/** By what they do, in a user's words. */
type Steps = Record<string, Step>;

/** How many series Excel usually creates by itself from the one column that a chart starts from. */
const USUAL_GUESSED_SERIES = 1;

const bytesFor = ({ series }: ChartPlan): number => COMMAND_BYTES * (8 + 8 * series.length);

/** Sends what `queue` queues, and returns Excel's refusal if there is one. */
async function refusalOf(batch: Batch, queue: Step): Promise<unknown> {
  try {
    await queue(batch);
    await batch.send();
    return undefined;
  } catch (error) {
    if (codeOf(error) === undefined || refusedToMerge(error)) throw error;
    return error;
  }
}

async function removeCharts(context: Excel.RequestContext, failed: PlacedChart[], kept: MadeChart[]): Promise<void> {
  for (const { sheet, plan, chart } of failed)
    for (const cell of blankSeriesCells(plan, chart)) rangeOf(sheet, cell).clear("Contents");
  // A failure here must fail the whole call: a placeholder 0 left in a blank series would be taken for data.
  await context.sync();
  await refusalOf(new Batch(context), async (batch) => {
    const sheets = [...new Set(failed.map(({ sheet }) => sheet))];
    for (const { charts } of sheets) charts.load("items/id");
    await batch.send();
    for (const sheet of sheets) {
      const keptIds = kept.filter((made) => made.sheet === sheet).map(({ object }) => object.id);
      for (const chart of sheet.charts.items) if (!keptIds.includes(chart.id)) chart.delete();
    }
  });
}

async function queueCharts(batch: Batch, charts: PlacedChart[], added: MadeChart[]): Promise<void> {
  for (const placed of charts) {
    await batch.makeRoom(bytesFor(placed.chart));
    added.push({ ...placed, ...addChart(placed.sheet, placed.plan, placed.chart) });
  }
}

async function formatCharts(batch: Batch, charts: MadeChart[], guessed: (chart: MadeChart) => number): Promise<void> {
  // The extra series go first, as a refused style would stop what follows it.
  for (const made of charts) {
    await batch.makeRoom(COMMAND_BYTES * 2);
    dropGuessedSeries(made.object, guessed(made));
  }
  for (const made of charts) {
    await batch.makeRoom(bytesFor(made.chart));
    styleChart(made.object, made.chart);
  }
}

/** Sends a step that adds `charts`, and takes them out again if Excel refuses it. Says whether it worked. */
async function tryCharts(
  context: Excel.RequestContext,
  charts: PlacedChart[],
  kept: MadeChart[],
  step: Step,
): Promise<boolean> {
  const batch = new Batch(context);
  const refusal = await refusalOf(batch, step);
  if (refusal && (batch.syncs > 0 || !ranNothing(refusal))) await removeCharts(context, charts, kept);
  return !refusal;
}

/** The fast path: everything in one sync. On failure it removes its charts and returns false. */
async function finishAtOnce(
  context: Excel.RequestContext,
  charts: PlacedChart[],
  layout: Steps,
  others: Steps,
): Promise<boolean> {
  const added: MadeChart[] = [];
  const worked = await tryCharts(context, charts, [], async (batch) => {
    for (const step of Object.values(layout)) await step(batch);
    await queueCharts(batch, charts, added);
    await formatCharts(batch, added, () => USUAL_GUESSED_SERIES);
    for (const step of Object.values(others)) await step(batch);
  });
  if (!worked || added.every(({ guessedSeries }) => guessedSeries.value === USUAL_GUESSED_SERIES)) return worked;
  await removeCharts(context, charts, []);
  return false;
}

/** The fallback: one sync for each step, so that a refusal loses only that step. Returns what Excel refused to do. */
async function finishInSteps(
  context: Excel.RequestContext,
  charts: PlacedChart[],
  layout: Steps,
  others: Steps,
): Promise<string[]> {
  const refused: string[] = [];
  const tryEach = async (steps: Steps): Promise<void> => {
    for (const [what, step] of Object.entries(steps)) if (await refusalOf(new Batch(context), step)) refused.push(what);
  };
  await tryEach(layout);
  const made: MadeChart[] = [];
  // A chain's sheets have the same charts, so those are tried together.
  for (const title of new Set(charts.map(({ chart }) => chart.title))) {
    const alike = charts.filter(({ chart }) => chart.title === title);
    const added: MadeChart[] = [];
    if (await tryCharts(context, alike, made, (batch) => queueCharts(batch, alike, added))) made.push(...added);
    else refused.push(`add the chart "${title}"`);
  }
  const format: Step = (batch) => formatCharts(batch, made, ({ guessedSeries }) => guessedSeries.value);
  await tryEach({ "format the charts": format, ...others });
  return refused;
}

/** Also shows the first sheet. Returns a warning if Excel refused any of it. */
export async function finishSheets(context: Excel.RequestContext, sheets: NewSheet[]): Promise<string | undefined> {
  const charts = sheets.flatMap((sheet) => sheet.plan.charts.map((chart) => ({ ...sheet, chart })));
  const onEachSheet = (queue: typeof addLinks) => async (batch: Batch) => {
    for (const { sheet, plan } of sheets) await queue(batch, sheet, plan);
  };
  // These come before the charts, which are placed by the cells that they cover.
  const layout: Steps = {
    "format the cells": onEachSheet(formatCells),
    "size the rows and columns": onEachSheet(sizeLines),
    "hide the gridlines": onEachSheet(hideGridlines),
  };
  const others: Steps = {
    // On the web, a sheet may stay behind the active one if it is activated in the sync that adds it.
    "bring it to the front": async () => sheets[0].sheet.activate(),
    "freeze the headings": onEachSheet(freezePanes),
    "add the links": onEachSheet(addLinks),
    ...(sheets.some(({ plan }) => plan.colorScales) && { "shade the grids": onEachSheet(addColorScales) }),
    ...(sheets.some(({ plan }) => plan.dropDowns) && { "add the drop-down lists": onEachSheet(addDropDowns) }),
    "set up the pages for printing": onEachSheet(setUpPrinting),
  };
  if (await finishAtOnce(context, charts, layout, others)) return undefined;
  const refused = await finishInSteps(context, charts, layout, others);
  if (refused.length === 0) return undefined;
  return `The sheet "${sheets[0].plan.name}" is made and its cells are complete, but Excel refused to ${refused.join(", or to ")}.`;
}

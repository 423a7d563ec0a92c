// The loss curves of several training runs on one chart.
import type { Constant, SheetPlan } from "../core/sheet/plan";
import { PALETTE } from "../core/sheet/styles";
import { counted } from "../core/wording";
import type { LossPoint, MacroResult } from "../training/macro-job";
import { type ChartPanel, Page, type Panel } from "./page";
import { freeSheetName } from "./sheet-names";

export interface ComparedRun extends Pick<MacroResult, "history" | "outcome"> {
  label: string;
  /** With batches, the loss over all the training rows, as the last batch's would rank the runs by chance. */
  lossAtEnd?: number;
}

const COLUMNS = 14;
const MOST_POINTS = 100;
const COLORS = [PALETTE.blue, PALETTE.orange, PALETTE.green, "#8E44AD", PALETTE.muted, "#C2185B"];
const CURVES = [
  { title: "Training loss", of: ({ loss }: LossPoint) => loss },
  { title: "Held-out loss", of: ({ heldOutLoss }: LossPoint) => heldOutLoss },
] as const;

function thinnedHistory(history: readonly LossPoint[]): LossPoint[] {
  const stride = Math.ceil(history.length / MOST_POINTS);
  return history.filter((_, i) => i % stride === 0 || i === history.length - 1);
}

export function comparisonPlan(
  source: string,
  subject: string,
  runs: readonly ComparedRun[],
  takenNames: readonly string[],
): SheetPlan {
  const page = new Page(freeSheetName("Comparison", takenNames), COLUMNS);
  const curves = CURVES.filter(({ of }) => runs.some(({ history }) => of(history[0]) !== undefined));
  const row = (point: LossPoint): Constant[] => [point.iteration, ...curves.map(({ of }) => of(point) ?? null)];
  const headers = ["iteration", ...curves.map(({ title }) => title.toLowerCase())];
  const table = (title: string, values: Constant[][]): Panel => ({
    title,
    rows: values.length,
    columns: headers.length,
    columnLabel: (column) => headers[column],
    style: "record",
    content: { values },
  });
  const charts = curves.map(({ title }, curve): ChartPanel => ({
    rows: 20,
    columns: curves.length > 1 ? COLUMNS / 2 : 10,
    chart: () => ({
      kind: "scatter",
      title,
      xTitle: "Iteration",
      yTitle: "Loss",
      series: runs.map(({ label }, i) => ({
        name: label,
        x: page.columnOf(`curve_${i + 1}`, 0),
        y: page.columnOf(`curve_${i + 1}`, curve + 1),
        color: COLORS[i],
        mark: "line",
      })),
    }),
  }));

  page.title(`Comparing ${subject}`, "gridprop_comparison");
  page.paragraph(
    `Each run trained the network of the sheet ${source} from its beginning, on the same rows. ` +
      "These are the runs' results, not formulas, so they don't follow later changes to that sheet.",
  );
  if (runs.some(({ lossAtEnd }) => lossAtEnd !== undefined))
    page.paragraph("A training curve shows each batch's own loss. Where a run ended is measured on all the rows.");
  for (const { label, outcome, history } of runs) {
    const last = counted(history[history.length - 1].iteration, "iteration");
    if (outcome === "diverged")
      page.paragraph(`${label} diverged. Its curve ends at its lowest loss, after ${last}.`, "verdict");
  }
  page.gap();
  page.panels(charts);
  page.heading("Where each run ended");
  const ends = runs.map(({ history, lossAtEnd = NaN }) =>
    row({ ...history[history.length - 1], ...(Number.isFinite(lossAtEnd) && { loss: lossAtEnd }) }),
  );
  page.panels([{ ...table("Last point", ends), name: "ends", rowLabel: (i) => runs[i].label }]);
  page.heading("The curves' points", "subheading");
  page.panels(
    runs.map(({ label, history }, i) => ({
      ...table(label, thinnedHistory(history).map(row)),
      name: `curve_${i + 1}`,
    })),
  );
  return page.plan();
}

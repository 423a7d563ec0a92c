import type { Constant, SheetPlan } from "../../core/sheet/plan";
import { PALETTE } from "../../core/sheet/styles";
import type { ClassSummary } from "../../marking/class/summary";
import { type ChartPanel, Page, type Panel } from "../page";
import { freeSheetName } from "../sheet-names";

const COLUMNS = 14;
const MOST_BARS = 6;
/** So that a paragraph of names stays within the height of a row. */
const NAMES_IN_PARAGRAPH = 40;

function tally(title: string, headers: string[], labels: string[], values: Constant[][]): Panel {
  return {
    title,
    rows: values.length,
    columns: headers.length,
    rowLabel: (row) => labels[row],
    columnLabel: (column) => headers[column],
    style: "record",
    content: { values },
  };
}

function addCosts(page: Page, { steps, mistakes }: ClassSummary): void {
  const outcomes = ["lost", "wrong", "blank", "right", "follow-through"] as const;
  const name = "gridprop_steps";
  const [labels, counts] = [
    steps.map(({ block }) => block),
    steps.map((step) => outcomes.map((outcome) => step[outcome])),
  ];
  const bars = Math.min(MOST_BARS, steps.filter(({ lost }) => lost > 0).length);
  const chart: ChartPanel = {
    rows: Math.max(steps.length + 2, 16),
    columns: 6,
    chart() {
      const [x, y] = [page.rowLabelsOf(name), page.columnOf(name, 0)].map((area) => ({ ...area, rows: bars }));
      const series = [{ name: "Marks lost", x, y, color: PALETTE.blue }];
      return { kind: "bar", title: "The steps that cost most", xTitle: "Step", yTitle: "Marks lost", series };
    },
  };
  const table = { ...tally("Students at each step", ["marks lost", ...outcomes.slice(1)], labels, counts), name };
  page.heading("Steps, the costliest first");
  page.panels(bars > 0 ? [table, chart] : [table]);
  if (mistakes.length === 0) return;

  const places = mistakes.map(({ blocks }) => (blocks.length > 4 ? `${blocks.length} steps` : blocks.join(", ")));
  const values = mistakes.map(({ lost, students }, row) => [lost, students, `  in ${places[row]}`]);
  const names = mistakes.map(({ mistake }) => mistake);
  page.heading("Mistakes, the costliest first");
  page.panels([{ ...tally("Wrong answers", ["marks lost", "students", ""], names, values), style: "plain" }]);
}

export function summaryPlan(summary: ClassSummary, takenNames: readonly string[]): SheetPlan {
  const { flags, headline, missing, scores } = summary;
  const page = new Page(freeSheetName("Class summary", takenNames), COLUMNS);
  page.title("Class summary", "gridprop_summary");
  if (flags.length > 0) {
    page.heading("Look into these first");
    for (const flag of flags) page.paragraph(flag, "verdict");
    page.paragraph("Whoever sent these files is left out of the figures below, the feedback and the grade book.");
    page.gap();
  }
  page.paragraph(headline);
  if (scores) page.paragraph(scores);
  for (let first = 0; first < missing.length; first += NAMES_IN_PARAGRAPH) {
    page.paragraph(`No file from: ${missing.slice(first, first + NAMES_IN_PARAGRAPH).join("; ")}.`);
  }
  page.gap();
  if (scores) addCosts(page, summary);
  return page.plan();
}

// The report sheet: the verdict first, then the evidence for it.
import type { Area } from "../../core/cells";
import type { SheetPlan } from "../../core/sheet/plan";
import type { SheetOutline } from "../../core/sheet/reading";
import { shortened } from "../../core/wording";
import type { Estimate } from "../../model/evaluate/intervals";
import { coefficientSentence } from "../../model/report/coefficients";
import { accuracySentence } from "../../model/report/decisions";
import type { Coefficients, Report } from "../../model/report/report";
import { PERCENT } from "../number-formats";
import { type ChartPanel, columnsFor, overhangFor, Page, type Panel } from "../page";
import { type ChartData, reportCharts } from "./report-charts";
import { addDecision } from "./report-decision";
import { amountFormat, withRowFormats } from "./report-formats";
import { heldOutPanels, listPanel, scorePanels } from "./report-scores";
import { addSecondLook } from "./report-second-look";

const MOST_TRIALS = 15;
const MOST_PRINTED_TERMS = 25;
const MOST_PRINTED_OUTPUTS = 8;
/** A text in a formula has at most 255 characters. */
const LONGEST_LABEL = 60;
const PAGE_COLUMNS = 14;
const CHART_ROWS = 18;
/** The rows that a bar chart's title and axis take. Each bar gets one more, as a host drops labels that do not fit. */
const ROWS_AROUND_BARS = 8;

export function comparedModels({ verdict, further }: Report): [label: string, estimate: Estimate][] {
  const { network, linear, baseline, forecasts } = verdict;
  const rows: [string, Estimate | null][] = [
    ["The model", network],
    [`Before training further${further?.newRows ? ", on the new rows" : ""}`, further?.before ?? null],
    ["Linear model", linear],
    [{ RMSE: "Always the mean", accuracy: "Always the majority", AUC: "Guessing" }[verdict.metric], baseline],
    ...forecasts.map(({ name, estimate }): [string, Estimate] => [name, estimate]),
  ];
  return rows.filter((row): row is [string, Estimate] => row[1] !== null);
}

function comparisonPanel(report: Report): Panel {
  const rows = comparedModels(report);
  return {
    name: "comparison",
    title: "comparison",
    caption: `On ${report.heldOut.actual.length.toLocaleString("en")} held-out rows, with a 95% interval`,
    rows: rows.length,
    columns: 3,
    rowLabel: (row) => rows[row][0],
    columnLabel: (column) => [report.verdict.metric, "from", "to"][column],
    style: "record",
    numberFormat: report.verdict.metric === "accuracy" ? PERCENT : amountFormat(rows.map(([, { value }]) => value)),
    content: { values: rows.map(([, { value, low, high }]) => [value, low, high]) },
  };
}

function textList(title: string, caption: string, rows: [label: string, text: string][]): Panel {
  return {
    // The spaces keep each text clear of its label.
    ...listPanel(
      title,
      caption,
      rows.map(([label, text]) => [label, `  ${text}`]),
    ),
    style: "setting",
    numberFormat: undefined,
    overhang: overhangFor(rows.map(([, text]) => text)),
  };
}

/** Each chart, and the panels that hold its points. Those that the held-out rows already hold are not repeated. */
function chartPanels(
  charts: readonly ChartData[],
  { heldOut }: Report,
  page: () => Page,
): { charts: ChartPanel[]; points: Panel[] } {
  const points: Panel[] = [];
  const panels = charts.map((chart, index): ChartPanel => {
    const areas = chart.series.map(({ name: title, x, y }, number): (() => { x: Area; y: Area }) => {
      if (x === heldOut.actual) return () => ({ x: page().areaOf("actual"), y: page().areaOf("predicted") });
      const name = `chart_${index + 1}_series_${number + 1}`;
      const common = {
        name,
        title,
        caption: chart.title,
        rows: y.length,
        style: "record",
        numberFormat: amountFormat([...x, ...y].filter((value) => typeof value === "number")),
      } as const;
      if (chart.kind !== "scatter") {
        points.push({
          ...common,
          columns: 1,
          rowLabel: (row) => String(x[row]),
          content: { values: y.map((value) => [value]) },
        });
        return () => ({ x: page().rowLabelsOf(name), y: page().areaOf(name) });
      }
      const values = y.map((value, row) => [x[row], value]);
      points.push({
        ...common,
        columns: 2,
        columnLabel: (column) => [chart.xTitle, chart.yTitle][column],
        content: { values },
      });
      return () => ({ x: page().columnOf(name, 0), y: page().columnOf(name, 1) });
    });
    return {
      rows: chart.kind === "bar" ? Math.max(CHART_ROWS, ROWS_AROUND_BARS + chart.series[0].y.length) : CHART_ROWS,
      columns: 7,
      chart: () => ({ ...chart, series: chart.series.map((series, number) => ({ ...series, ...areas[number]() })) }),
    };
  });
  return { charts: panels, points };
}

function settingsCaption({ stoppedWhile, further }: Report): string {
  if (stoppedWhile) return "The run was stopped, so these will not give the same model";
  return `With the same table${further ? " and the same saved model to start from" : ""}, these give the same model`;
}

function addVerdict(page: Page, { verdict, metrics, warnings }: Report): void {
  for (const sentence of verdict.sentences) {
    if (sentence === verdict.atThreshold && metrics.kind === "classes") {
      const labelled = metrics.classes.map((one) => ({ ...one, label: shortened(one.label, LONGEST_LABEL) }));
      const [before, between, after] = accuracySentence(labelled, "\0", "\0").replaceAll('"', '""').split("\0");
      const formula = `="${before}"&threshold&"${between}"&FIXED(100*INDEX(scores,1,1),1)&"%${after}"`;
      page.liveParagraph("accuracy_line", formula, `At a threshold of 0.0000, ${sentence}`, "paragraph");
    } else page.paragraph(sentence, sentence === verdict.headline ? `${verdict.tone}Verdict` : "paragraph");
  }
  for (const { message } of warnings) page.paragraph(`Note: ${message}`);
  page.gap();
}

function addCoefficients(page: Page, coefficients: Coefficients): void {
  const { outputs, terms } = coefficients;
  page.heading("The linear model");
  page.paragraph(coefficientSentence(coefficients));
  page.panels([
    {
      name: "coefficients",
      title: "coefficients",
      rows: terms.length,
      columns: outputs.length,
      rowLabel: (row) => terms[row].term,
      columnLabel: (column) => outputs[column],
      style: "record",
      content: { values: terms.map(({ values }) => values.map((value) => Number(value.toPrecision(4)))) },
    },
  ]);
}

export function reportPlan(report: Report, name: string, modelSheet: SheetOutline): SheetPlan {
  const chartData = reportCharts(report);
  const { charts, points } = chartPanels(chartData, report, () => page);
  const scores = scorePanels(report);
  const columns = textList(
    "Columns",
    "What was done to each",
    report.columns.map((column) => [column.name, `${column.role}: ${column.treatment}`]),
  );
  const settings = textList(
    "Settings",
    settingsCaption(report),
    report.summary.map(({ label, value }) => [label, value]),
  );
  const trials = report.trials
    .slice(0, MOST_TRIALS)
    .map(({ description, validationLoss }): [string, number] => [description, validationLoss]);
  const tried =
    trials.length > 0
      ? [listPanel("The best candidates", `By validation loss, of ${report.trials.length} tried`, trials)]
      : [];

  const width = columnsFor(scores, PAGE_COLUMNS);
  const page: Page = new Page(name, width);
  page.title("Model report", "gridprop_report");
  page.paragraph(
    `Predicting ${report.target} from ${report.source}. The model itself is on the sheet ${modelSheet.name}.`,
  );
  page.gap();
  page.heading("Verdict");
  addVerdict(page, report);
  page.panels([comparisonPanel(report)]);
  const { coefficients } = report;
  const isShort =
    !!coefficients &&
    coefficients.terms.length <= MOST_PRINTED_TERMS &&
    coefficients.outputs.length <= MOST_PRINTED_OUTPUTS;
  if (isShort) addCoefficients(page, coefficients);
  if (report.decision) addDecision(page, report, report.decision, modelSheet);
  // A wider sheet prints on several pages across, whose break would cut a second chart.
  const addCharts = (some: ChartPanel[]): void =>
    (width > PAGE_COLUMNS ? some.map((chart) => [chart]) : [some]).forEach((band) => page.panels(band));
  page.heading("Scores on the held-out rows");
  page.panels(scores);
  addCharts(charts.filter((_, i) => !chartData[i].isDetail));
  page.paragraph(
    "More charts, rows worth a second look and what was done follow on the sheet, outside its print area.",
  );
  page.endPrintArea();
  if (coefficients && !isShort) addCoefficients(page, coefficients);
  page.heading("More charts");
  addCharts(charts.filter((_, i) => chartData[i].isDetail));
  addSecondLook(page, report);
  page.heading("What was done");
  for (const step of report.steps) page.paragraph(step);
  page.gap();
  page.panels([columns]);
  page.panels([settings, ...tried]);
  page.heading("The charts' points", "subheading");
  page.panels(points);
  page.heading("The held-out rows", "subheading");
  page.panels(heldOutPanels(report));
  if (report.metrics.kind === "classes") return page.plan();
  const { rmse, mse, mae, r2 } = report.metrics;
  const formats = [rmse, mse, mae, r2 ?? 0].map((score) => amountFormat([score]));
  return withRowFormats(page.plan(), page.areaOf("scores"), formats);
}

// The report's scores, as live formulas over the held-out rows.
import type { Constant, Content } from "../../core/sheet/plan";
import { quoted } from "../../core/wording";
import type { ClassMetrics, NumberMetrics, Report } from "../../model/report/report";
import { DECIMALS, formatFor } from "../number-formats";
import type { Panel } from "../page";
import { targetFormat } from "./report-formats";

export function listPanel(title: string, caption: string, rows: [label: string, value: Constant][]): Panel {
  return {
    title,
    caption,
    rows: rows.length,
    columns: 1,
    rowLabel: (row) => rows[row][0],
    style: "record",
    numberFormat: formatFor(rows),
    content: { values: rows.map(([, value]) => [value]) },
  };
}

export function liveList(name: string, caption: string, rows: [label: string, formula: string][]): Panel {
  const content = { formulas: rows.map(([, formula]) => [`=${formula}`]) };
  return { ...listPanel(name, caption, rows), name, style: "calculated", content };
}

function numberScores({ r2 }: NumberMetrics, unit: string): Panel[] {
  const squares = "SUMPRODUCT((actual-predicted)^2)";
  const rows: [string, string][] = [
    ["RMSE", `SQRT(${squares}/ROWS(actual))`],
    ["MSE", `${squares}/ROWS(actual)`],
    ["MAE", "SUMPRODUCT(ABS(actual-predicted))/ROWS(actual)"],
  ];
  if (r2 !== null) rows.push(["R²", `1-${squares}/DEVSQ(actual)`]);
  return [liveList("scores", `In ${unit}`, rows)];
}

function share(part: string, whole: string): string {
  return `IF(${whole}=0,0,${part}/${whole})`;
}

function classScores(metrics: ClassMetrics, positive?: number): Panel[] {
  const isBinary = positive !== undefined;
  const labels = metrics.classes.map(({ label }) => label);
  const grid = (columns: number, formula: (row: number, column: number) => string): Content => ({
    formulas: labels.map((_, row) => Array.from({ length: columns }, (_, column) => `=${formula(row, column)}`)),
  });
  const hits = (i: number): string => `INDEX(confusion,${i + 1},${i + 1})`;
  const [actual, predicted] = [
    (i: number) => `SUM(INDEX(confusion,${i + 1},0))`,
    (i: number) => `SUM(INDEX(confusion,0,${i + 1}))`,
  ];
  const perClass: [string, (i: number) => string][] = [
    ["precision", (i) => share(hits(i), predicted(i))],
    ["recall", (i) => share(hits(i), actual(i))],
    ["F1", (i) => share(`2*${hits(i)}`, `(${actual(i)}+${predicted(i)})`)],
  ];
  // A class with no held-out rows has no recall to average.
  const present = metrics.classes.filter(({ heldOutRows }) => heldOutRows > 0).length;
  // One that is never predicted either has no scores at all.
  const scored = metrics.classes.filter(({ f1 }) => f1 !== null).length;
  const overall = (column: number): string =>
    isBinary ? `INDEX(class_scores,${positive + 1},${column})` : `SUM(INDEX(class_scores,0,${column}))/${scored}`;
  const table = { rows: labels.length, style: "calculated" } as const;
  return [
    {
      ...table,
      name: "confusion",
      title: "confusion",
      caption: "The held-out rows, counted",
      columns: labels.length,
      rowLabel: (row) => `actual ${labels[row]}`,
      columnLabel: (column) => `predicted ${labels[column]}`,
      content: grid(labels.length, (row, column) => `COUNTIFS(actual,${row},predicted,${column})`),
    },
    {
      ...table,
      name: "class_scores",
      title: "class_scores",
      caption: "Each class against the rest",
      columns: perClass.length,
      rowLabel: (row) => labels[row],
      columnLabel: (column) => perClass[column][0],
      numberFormat: DECIMALS,
      content: grid(perClass.length, (row, column) => perClass[column][1](row)),
    },
    liveList(
      "scores",
      isBinary ? `The last three are of ${quoted(labels[positive])}` : "The last three are means over the classes",
      [
        ["accuracy", "SUMPRODUCT((actual=predicted)*1)/ROWS(actual)"],
        ["balanced accuracy", `SUM(INDEX(class_scores,0,2))/${present}`],
        ...perClass.map(([label], i): [string, string] => [label, overall(i + 1)]),
      ],
    ),
    listPanel("Of the probabilities", "Whatever the threshold", [
      ["AUC", metrics.auc],
      ["log loss", metrics.logLoss],
    ]),
  ];
}

export function scorePanels({ metrics, decision, dates }: Report): Panel[] {
  return metrics.kind === "number"
    ? numberScores(metrics, dates ? "days" : "the target's own units")
    : classScores(metrics, decision?.positive);
}

export function heldOutPanels({ heldOut, metrics, decision, dates }: Report): Panel[] {
  const column = (name: string, caption: string, values: number[]): Panel => ({
    name,
    title: name,
    caption,
    rows: values.length,
    columns: 1,
    rowLabel: (row) => `row ${heldOut.rowNumbers[row]}`,
    style: "record",
    content: { values: values.map((value) => [value]) },
  });
  const caption = metrics.kind === "number" ? "In the target's own units" : "The class's place, from 0";
  const [actual, predicted] = [
    column("actual", caption, heldOut.actual),
    column("predicted", caption, heldOut.predicted),
  ];
  if (metrics.kind === "number") {
    const numberFormat = targetFormat([...heldOut.actual, ...heldOut.predicted], dates);
    return [actual, predicted].map((panel) => ({ ...panel, numberFormat }));
  }
  const probability = (caption: string, values: number[]): Panel => ({
    ...column("probability", caption, values),
    numberFormat: DECIMALS,
  });
  if (!decision) return [actual, predicted, probability("Of the predicted class", heldOut.probability)];
  const { positive, label } = decision;
  const live: Panel = {
    ...predicted,
    style: "calculated",
    content: { arrayFormula: `=IF(probability>=threshold,${positive},${1 - positive})` },
  };
  const ofPositive = heldOut.probability.map((second) => (positive === 1 ? second : 1 - second));
  return [actual, live, probability(`Of ${quoted(label)}`, ofPositive)];
}

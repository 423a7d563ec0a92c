// The report's part on whom to act on: the threshold, the costs and the top of a ranked list, all live.
import type { SheetOutline } from "../../core/sheet/reading";
import { quoted } from "../../core/wording";
import type { Decision, Report } from "../../model/report/report";
import type { Page, Panel } from "../page";
import { savedOn } from "./formula-columns";
import { amountFormat } from "./report-formats";
import { listPanel, liveList } from "./report-scores";

/** A row for each named cell: its name, then its value or formula. */
type NamedCells<Value> = [name: string, value: Value][];

function named<Value>(panel: Panel, cells: NamedCells<Value>): Panel {
  return { ...panel, name: undefined, rowNames: cells.map(([name]) => name) };
}

function inputs(title: string, caption: string, cells: NamedCells<number>): Panel {
  return named({ ...listPanel(title, caption, cells), style: "editable", numberFormat: undefined }, cells);
}

function results(title: string, caption: string, cells: NamedCells<string>, numberFormat?: string): Panel {
  return named({ ...liveList(title, caption, cells), numberFormat }, cells);
}

function addThreshold(page: Page, { positive, label, costs, expectedCosts }: Decision, modelSheet: SheetOutline): void {
  const saved = savedOn(modelSheet)("threshold");
  const { missed, falseAlarm } = costs ?? { missed: 1, falseAlarm: 1 };
  page.paragraph(
    `We act on a row when its probability of ${quoted(label)} reaches the threshold. A miss passes over a row that is ` +
      `${quoted(label)}, and a false alarm acts on one that is not.` +
      (costs ? "" : " No costs were given, so each counts as 1: type your own."),
  );
  const [shared, typedOver] = [
    "Change the threshold on the model's sheet. This report, the predictions and the exports all use that cell.",
    "The threshold below was typed over, so only this report uses it. Predictions and exports use the model's, ",
  ];
  page.liveParagraph(
    "threshold_note",
    `=IF(threshold=${saved},"${shared}","${typedOver}"&${saved}&".")`,
    typedOver,
    "paragraph",
  );
  page.gap();
  const perRow = (misses: string, falseAlarms: string): string =>
    `(${misses}*cost_missed+${falseAlarms}*cost_false_alarm)/ROWS(actual)`;
  const [positives, negatives] = [positive, 1 - positive].map((actual) => `actual,${actual}`);
  page.panels([
    inputs("Costs", "A right decision costs nothing", [
      ["cost_missed", missed],
      ["cost_false_alarm", falseAlarm],
    ]),
    results(
      "Threshold",
      "Break-even is best if probabilities are true",
      [
        ["threshold", saved],
        ["break_even", "cost_false_alarm/(cost_false_alarm+cost_missed)"],
      ],
      "0.000#",
    ),
    {
      ...liveList("expected_cost", "Of a row, on average", [
        [
          "at the threshold",
          perRow(`COUNTIFS(${positives},predicted,${1 - positive})`, `COUNTIFS(${negatives},predicted,${positive})`),
        ],
        ["act on everyone", perRow("0", `COUNTIFS(${negatives})`)],
        ["act on no one", perRow(`COUNTIFS(${positives})`, "0")],
      ]),
      // The half keeps some decimals where the costs happen to be whole.
      numberFormat: amountFormat([...Object.values(expectedCosts ?? {}), 0.5]),
    },
  ]);
}

function topLine(): { formula: string; longest: string } {
  const whole = (value: string): string => `"&FIXED(${value},0)&"`;
  const sentence =
    `If we act on the top ${whole("top_n")} of ${whole("list_rows")} rows, we would catch about ${whole("caught")} of ` +
    `${whole("caught+missed")}, with ${whole("false_alarms")} false alarms, at a cost of "&FIXED(total_cost,IF(total_cost<100,2,0))&".`;
  const advice = "Type a top_n above 0 and at most list_rows, and a number for each cost.";
  return { formula: `=IFERROR("${sentence}","${advice}")`, longest: advice.repeat(2) };
}

/** The held-out rows stand for the list. Those that tie at the cut count in proportion. */
function addRankedList(page: Page, { positive }: Decision, rows: number): void {
  const [above, tied, isPositive] = ["(probability>top_cut)", "(probability=top_cut)", `(actual=${positive})`];
  const [top, scale] = ["top_n*ROWS(actual)/list_rows", "list_rows/ROWS(actual)"];
  const amongTied = `(${top}-SUMPRODUCT(${above}*1))*SUMPRODUCT(${tied}*${isPositive})/SUMPRODUCT(${tied}*1)`;
  const { formula, longest } = topLine();
  page.heading("A ranked list", "subheading");
  page.paragraph("Predict a list with its rows ranked, and act on its top. The held-out rows stand for that list.");
  page.liveParagraph("top_line", formula, longest, "verdict");
  page.panels([
    inputs("The list", "Rows to act on, and rows in all", [
      ["top_n", Math.ceil(rows / 10)],
      ["list_rows", rows],
    ]),
    results(
      "The cut",
      "The lowest probability that is acted on",
      [["top_cut", `LARGE(probability,ROUNDUP(${top},0))`]],
      "0.000#",
    ),
    results(
      "Expected",
      "In the whole list",
      [
        ["caught", `(SUMPRODUCT(${above}*${isPositive})+${amongTied})*${scale}`],
        ["missed", `COUNTIFS(actual,${positive})*${scale}-caught`],
        ["false_alarms", "top_n-caught"],
        ["total_cost", "missed*cost_missed+false_alarms*cost_false_alarm"],
      ],
      "#,##0.0",
    ),
  ]);
}

export function addDecision(page: Page, { heldOut }: Report, decision: Decision, modelSheet: SheetOutline): void {
  page.heading("Whom to act on");
  if (decision.savesClearly === false)
    page.paragraph("At the costs and the threshold of training, the model makes no clear saving.", "verdict");
  addThreshold(page, decision, modelSheet);
  addRankedList(page, decision, heldOut.actual.length);
}

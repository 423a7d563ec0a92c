import type { Constant } from "../../core/sheet/plan";
import { counted } from "../../core/wording";
import type { Report } from "../../model/report/report";
import { DECIMALS } from "../number-formats";
import { overhangFor, type Page, type Panel } from "../page";
import { targetFormat } from "./report-formats";

export function addSecondLook(page: Page, { secondLook: { rows, examined }, metrics, dates }: Report): void {
  if (rows.length === 0) return;
  const rowLabel = (i: number): string => `row ${rows[i].rowNumber}${rows[i].heldOut ? "" : "*"}`;
  const column = (title: string, values: Constant[], more: Partial<Panel>): Panel => ({
    name: `second_look_${title}`,
    title: "",
    columnLabel: () => title,
    rows: rows.length,
    columns: 1,
    style: "record",
    content: { values: values.map((value) => [value]) },
    ...more,
  });
  page.heading("Worth a second look");
  page.paragraph(
    `Of ${counted(examined, "labelled row")}, these most disagree with their out-of-fold prediction. Each may be ` +
      "a real event or a slip: change none without checking it." +
      (rows.every(({ heldOut }) => heldOut)
        ? ""
        : " A row with * was never held out, so its prediction is the saved model's."),
  );
  const [actual, predicted] = [rows.map((row) => row.actual), rows.map((row) => row.predicted)];
  if (metrics.kind === "number") {
    const numberFormat = targetFormat([...actual, ...predicted], dates);
    return page.panels([
      column("given", actual, { rowLabel, numberFormat }),
      column("predicted", predicted, { numberFormat }),
    ]);
  }
  const ofLabels = (title: string, places: number[], more: Partial<Panel> = {}): Panel => {
    const labels = places.map((place) => metrics.classes[place].label);
    return column(title, labels, { overhang: overhangFor(labels), ...more });
  };
  page.panels([
    ofLabels("given", actual, { rowLabel }),
    ofLabels("likeliest", predicted),
    column(
      "probability",
      rows.map((row) => row.probability),
      { columnLabel: () => "probability of the given", numberFormat: DECIMALS },
    ),
  ]);
}

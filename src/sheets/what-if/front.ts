// The part of a What if sheet that the user works in: the prediction, and the record under it.
import { absoluteAddress, type Cell, singleCell } from "../../core/cells";
import type { DropDown, Region, SheetPlan } from "../../core/sheet/plan";
import type { SheetOutline } from "../../core/sheet/reading";
import type { Input } from "../../data/prepare/preparation";
import type { RangeChoice } from "../../model/decision/ranges";
import { sharePercent } from "../../model/decision/ranges";
import type { Model } from "../../model/model";
import { decisionRuleOf } from "../../model/outputs";
import { choicesOf, type RecordValue } from "../../model/what-if/sweep";
import { savedOn } from "../model/formula-columns";
import { predictionFormat } from "../model/report-formats";
import { PERCENT } from "../number-formats";
import { fittedWidth } from "../table-plan";
import { formulasDown, runsOf, valuesDown } from "./regions";
import { nameWithUnit, trainingNote, valueFormat } from "./wording";
import { RECORD_ROW, type Working } from "./working";

/** The column between a value and its note is where a drop-down's button goes. */
const [NAMES, VALUES, NOTES] = [0, 1, 3];
export const FRONT_COLUMNS = 4;
const WIDEST = 36;
/** More probabilities than these go under the record, which they would push off the screen. */
const MOST_CLASSES_ABOVE = 6;
const FLAG_ROWS = 2;

interface Line {
  label: string;
  formula: string;
  note?: string;
}

export class Front {
  readonly regions: Region[] = [];
  readonly names: SheetPlan["names"] = [];
  /** The rows that hold a headline, in large type. */
  readonly headlineRows: number[] = [];
  private readonly texts: Record<number, RecordValue[]> = { [NAMES]: [], [VALUES]: [], [NOTES]: [] };

  constructor(
    private readonly model: Model,
    private readonly working: Working,
    /** The first row that is still free. */
    public row: number,
  ) {}

  get columnWidths(): number[] {
    const fitted = (column: number, least: number, scale = 1): number =>
      Math.max(least, Math.min(WIDEST, Math.ceil(scale * fittedWidth("", this.texts[column]))));
    return [fitted(NAMES, 18), fitted(VALUES, 20, 1.1), 2.5, fitted(NOTES, 14, 0.85)];
  }

  addPrediction(modelSheet: SheetOutline, range?: RangeChoice): void {
    const { working } = this;
    const { target } = this.model;
    const { prediction, flags } = working.columns;
    const format = predictionFormat(target);
    this.heading(`Prediction of ${nameWithUnit(target)}`);
    this.headlineRows.push(this.row);
    this.across("prediction", "headline", working.ofRecord(prediction), 1, format);
    if (range) {
      const note = `${sharePercent(range.share)} range`;
      for (const [i, label] of ["low", "high"].entries())
        this.lines(label, [{ label, formula: working.ofRecord(flags + 1 + i), note }], format);
    }
    if (this.probabilities().length <= MOST_CLASSES_ABOVE) this.lines("probabilities", this.probabilities(), PERCENT);
    else {
      const all = absoluteAddress({
        row: RECORD_ROW,
        column: prediction + 1,
        rows: 1,
        columns: flags - prediction - 1,
      });
      const line = { label: "highest probability", formula: `MAX(${all})`, note: "All are under the record" };
      this.lines("highest_probability", [line], PERCENT);
    }
    if (target.task === "binary" && target.threshold !== undefined) {
      const note = `for ${target.labels[decisionRuleOf(target).positive]}; set on the model sheet`;
      this.lines(
        "threshold_in_use",
        [{ label: "threshold", formula: savedOn(modelSheet)("threshold"), note }],
        PERCENT,
      );
    }
    this.across("flags", "verdict", working.ofRecord(flags), FLAG_ROWS);
  }

  /** Gives each input's cell. */
  addRecord(inputs: readonly Input[], values: readonly RecordValue[]): Cell[] {
    this.heading("Record", "In training");
    const top = this.row;
    this.texts[VALUES].push(...inputs.flatMap((input) => choicesOf(input) ?? []));
    this.labelled(inputs.map(nameWithUnit), inputs.map(trainingNote));
    // In a Text cell, a label such as 1/2 or -x that is picked or typed stays a label.
    const formats = inputs.map((input) => (input.role === "category" ? "@" : valueFormat(input)));
    for (const { first, end, format } of runsOf(formats))
      this.regions.push(valuesDown({ row: top + first, column: VALUES }, values.slice(first, end), "editable", format));
    this.names.push({ name: "record", area: { row: top, column: VALUES, rows: inputs.length, columns: 1 } });
    this.row += inputs.length;
    if (this.probabilities().length > MOST_CLASSES_ABOVE) {
      this.row++;
      this.heading("Probabilities");
      this.lines("probabilities", this.probabilities(), PERCENT);
    }
    return inputs.map((_, place) => ({ row: top + place, column: VALUES }));
  }

  private probabilities(): Line[] {
    const { model, working } = this;
    return ("labels" in model.target ? model.target.labels : []).map((label, i) => ({
      label: `p(${label})`,
      formula: working.ofRecord(working.columns.prediction + 1 + i),
    }));
  }

  private heading(text: string, overNotes: string | null = null): void {
    const area = { row: this.row++, column: 0, rows: 1, columns: FRONT_COLUMNS };
    this.regions.push({ area, style: "subheading", content: { values: [[text, null, null, overNotes]] } });
  }

  private across(name: string, style: Region["style"], formula: string, rows: number, numberFormat?: string): void {
    const area = { row: this.row, column: 0, rows, columns: FRONT_COLUMNS };
    this.regions.push({ area, style, numberFormat, content: { formulas: [[`=${formula}`]] } });
    this.names.push({ name, area: singleCell(area) });
    this.row += rows;
  }

  private labelled(labels: string[], notes: (string | null)[]): void {
    this.texts[NAMES].push(...labels);
    this.texts[NOTES].push(...notes);
    this.regions.push(valuesDown({ row: this.row, column: NAMES }, labels, "plain"));
    if (notes.some(Boolean)) this.regions.push(valuesDown({ row: this.row, column: NOTES }, notes, "caption"));
  }

  private lines(name: string, lines: Line[], numberFormat?: string): void {
    if (lines.length === 0) return;
    this.labelled(
      lines.map(({ label }) => label),
      lines.map(({ note }) => note ?? null),
    );
    const formulas = lines.map(({ formula }) => formula);
    const region = formulasDown({ row: this.row, column: VALUES }, formulas, "calculated", numberFormat);
    this.regions.push(region);
    this.names.push({ name, area: region.area });
    this.row += lines.length;
  }
}

/** Lists every input's choices down one column, and gives its cell a drop-down of them. */
export function choiceLists(
  inputs: readonly Input[],
  cells: readonly Cell[],
  from: Cell,
): { regions: Region[]; dropDowns: DropDown[] } {
  const [values, formats, dropDowns]: [RecordValue[], (string | undefined)[], DropDown[]] = [[], [], []];
  inputs.forEach((input, place) => {
    const choices = choicesOf(input);
    if (!choices) return;
    const area = { row: from.row + values.length, column: from.column, rows: choices.length, columns: 1 };
    dropDowns.push({ cell: cells[place], choices: area });
    values.push(...choices);
    formats.push(...choices.map(() => valueFormat(input)));
  });
  const regions = runsOf(formats).map(({ first, end, format }) =>
    valuesDown({ ...from, row: from.row + first }, values.slice(first, end), "record", format),
  );
  return { regions, dropDowns };
}

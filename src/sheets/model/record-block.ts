// A model's training record on its sheet: JSON, cut into cells.
import * as v from "valibot";
import { UserError } from "../../core/errors";
import { findArea, valuesIn } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { TRAINING_RECORD, type TrainingRecord } from "../../model/record/record";
import { SHOWN } from "../../model/report/numbers";
import type { Page } from "../page";

const BLOCK = "training_record";
/** Each part is fenced, so that no host trims it, or takes it for a number or a formula. */
const PARTS = /.{1,8000}/gsu;

export function addRecord(page: Page, record: TrainingRecord): void {
  const values = (JSON.stringify(record).match(PARTS) ?? []).map((part) => [`|${part}|`]);
  const { metric, value } = record.score;
  page.heading("Training record", "subheading");
  page.paragraph(
    `In its test, the model's ${metric} was ${SHOWN[metric](value)}. To check it on later rows, this keeps that score, ` +
      "how each column was spread, and a hash of each training row.",
  );
  page.panels([{ name: BLOCK, title: BLOCK, rows: values.length, columns: 1, style: "setting", content: { values } }]);
}

export function readRecord(sheet: SheetSnapshot): TrainingRecord | undefined {
  const area = findArea(sheet, BLOCK);
  if (!area) return undefined;
  const text = valuesIn(sheet, area)
    .map(([part]) => (typeof part === "string" ? part.slice(1, -1) : ""))
    .join("");
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), TRAINING_RECORD), text);
  if (parsed.success) return parsed.output;
  const message = `${BLOCK} on the sheet ${sheet.name} has been changed. Undo the change to it, or train again.`;
  throw new UserError("broken-sheet", message, { sheet: sheet.name, block: BLOCK });
}

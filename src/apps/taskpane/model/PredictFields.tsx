// What a saved model's predictions can be given: another threshold, a range, or reasons.
import type { ReactElement } from "react";
import { typedShare } from "../../../actions/amounts";
import { describeJudgement } from "../../../actions/table";
import { hasRanges, hasThreshold, setThreshold } from "../../../actions/threshold";
import type { CellGrid } from "../../../core/cells";
import { UserError } from "../../../core/errors";
import type { Judgement } from "../../../data/detect/judgements";
import type { SheetInfo } from "../../../hosts/workbook";
import type { PredictionOptions } from "../../../model/predict";
import { ActionButton } from "../components/ActionButton";
import { Choice, type Form, TextField, Tick } from "../components/fields";
import { Collapsible, Columns, Hint } from "../components/layout";
import { usePane } from "../pane";
import type { Action } from "../use-activity";
import type { TableInUse } from "./use-table-in-use";

const RANGE_PERCENTS = ["50", "80", "90", "95", "99"] as const;
const REASON_COUNTS = ["1", "2", "3", "5", "10"] as const;

export interface PredictValues {
  threshold: string;
  horizon: string;
  rangePercent: (typeof RANGE_PERCENTS)[number] | "";
  reasons: (typeof REASON_COUNTS)[number] | "";
  withSiblings: boolean;
  ranked: boolean;
}

export const NO_PREDICT_VALUES: PredictValues = {
  threshold: "",
  horizon: "12",
  rangePercent: "",
  reasons: "",
  withSiblings: false,
  ranked: false,
};

export function predictionOptionsOf(
  { rangePercent, reasons, ranked }: PredictValues,
  model: SheetInfo,
): PredictionOptions {
  return {
    range: rangePercent && hasRanges(model) ? Number(rangePercent) / 100 : undefined,
    ranked: ranked && (hasThreshold(model) || hasRanges(model)),
    reasons: reasons ? Number(reasons) : undefined,
  };
}

/** More would not fit the status bar. */
const MOST_READINGS = 3;

export function predictedText({ source }: CellGrid, notes: string[], judgements: readonly Judgement[]): string {
  return [`From ${source}:`, ...notes, ...judgements.slice(0, MOST_READINGS).map(describeJudgement)].join(" ");
}

/** Writes a model's threshold cell, and offers to put the old value back. */
export function useThresholdSetting(): (modelId: string, threshold: number) => Action {
  const { workbook, perform } = usePane();
  return function setting(modelId, threshold): Action {
    return async () => {
      const before = await setThreshold(workbook, modelId, threshold);
      const text = `The threshold is now ${threshold}. The model's report and prediction formulas use it, as will new exports.`;
      const canGoBack = before !== undefined && before !== threshold && before >= 0 && before <= 1;
      const offer = canGoBack
        ? { label: `Back to ${before}`, accept: () => perform("Setting the threshold…", setting(modelId, before)) }
        : undefined;
      return { intent: "success", text, offer, describesCells: true };
    };
  };
}

/** Adds the column, and offers the way back. Where a function is impossible, it offers `instead`. */
export function useTableAddition(
  values: PredictValues,
  readFor: TableInUse["readFor"],
): (model: SheetInfo, instead: Action) => Action {
  const { workbook, runner, perform } = usePane();
  return (model, instead) => async (controls) => {
    const { range, reasons } = predictionOptionsOf(values, model);
    const { addToTable } = await import("../../../actions/add-to-table");
    const use = await readFor(model.id, controls);
    try {
      const { notes, judgements, isDoubtful, remove } = await addToTable(workbook, runner, use, {
        range,
        withSiblings: values.withSiblings,
      });
      const removing: Action = () => remove().then(() => "The predictions are out of your table.");
      const left = reasons ? ["No formula can find reasons, so only Predict gives them."] : [];
      return {
        intent: isDoubtful ? "warning" : "success",
        text: predictedText(use.grid, [...notes, ...left], judgements),
        offer: { label: "Take it out again", accept: () => perform("Taking it out…", removing) },
      };
    } catch (error) {
      if (!(error instanceof UserError) || error.place.field !== "oneColumn") throw error;
      const offer = { label: "Predict on a new sheet", accept: () => perform("Predicting…", instead) };
      return { intent: "warning", text: `${error.message} Your table is unchanged.`, offer };
    }
  };
}

export function PredictFields({
  form: { values, bind },
  model,
}: {
  form: Form<PredictValues>;
  model: SheetInfo;
}): ReactElement {
  const setting = useThresholdSetting();
  const settingTyped: Action = (controls) => {
    const threshold = typedShare(values.threshold);
    if (threshold === undefined)
      throw new UserError("invalid-option", "The threshold must be a probability from 0 to 1, such as 0.3 or 30%.");
    return setting(model.id, threshold)(controls);
  };
  return (
    <Collapsible title="Prediction options">
      {hasThreshold(model) && (
        <>
          <Columns>
            <TextField label="New threshold" placeholder="0 to 1" {...bind("threshold")} />
            <ActionButton doing="Setting the threshold…" action={settingTyped}>
              Set threshold
            </ActionButton>
          </Columns>
          <Hint>It is one cell on the model's sheet, and you can type in it there too.</Hint>
        </>
      )}
      {hasRanges(model) && (
        <Choice
          label="Range"
          hint="Adds low and high, wider where the model's errors are larger."
          {...bind("rangePercent")}
          choices={[
            ["", "None"],
            ...RANGE_PERCENTS.map((percent) => [percent, `To hold ${percent}% of rows`] as const),
          ]}
        />
      )}
      <Choice
        label="Reasons for each row"
        hint="The columns that moved each prediction most. They describe the model, not causes."
        {...bind("reasons")}
        choices={[["", "None"], ...REASON_COUNTS.map((count) => [count, `The top ${count}`] as const)]}
      />
      {(hasThreshold(model) || hasRanges(model)) && (
        <Tick
          label={`With Predict, rank the rows: the ${hasRanges(model) ? "largest" : "likeliest"} first`}
          {...bind("ranked")}
        />
      )}
      <Tick label="With Add to my table, add the flags and any probability too" {...bind("withSiblings")} />
    </Collapsible>
  );
}

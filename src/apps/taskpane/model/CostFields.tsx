import type { ReactElement } from "react";
import { typedAmount } from "../../../actions/amounts";
import { UserError } from "../../../core/errors";
import { quoted } from "../../../core/wording";
import type { Settings } from "../../../model/model";
import { Choice, type Form, TextField } from "../components/fields";
import { Collapsible, Columns, Hint } from "../components/layout";

export interface CostValues {
  positive: string;
  missed: string;
  falseAlarm: string;
}

export const NO_COST_VALUES: CostValues = { positive: "", missed: "", falseAlarm: "" };

/** A two-class target's labels, and the one that is acted on by default. */
export interface TwoClasses {
  labels: string[];
  positive: string;
}

function optionalCost(label: string, text: string): number | undefined {
  const amount = typedAmount(text);
  if (amount !== undefined || text.trim() === "") return amount;
  throw new UserError("invalid-option", `${label} must be an amount, such as 100 or $1,000, not "${text.trim()}".`);
}

export function costSettingsOf(values: CostValues, classes?: TwoClasses): Settings {
  if (!classes) return {};
  return {
    positive: classes.labels.includes(values.positive) ? values.positive : undefined,
    costMissed: optionalCost("The cost of a miss", values.missed),
    costFalseAlarm: optionalCost("The cost of a false alarm", values.falseAlarm),
  };
}

export function CostFields({
  form: { values, bind },
  classes,
}: {
  form: Form<CostValues>;
  classes: TwoClasses;
}): ReactElement {
  const positive = classes.labels.includes(values.positive) ? values.positive : classes.positive;
  return (
    <Collapsible title="Costs of mistakes">
      <Choice
        label="Class to act on"
        {...bind("positive")}
        value={positive}
        choices={classes.labels.map((label) => [label, label] as const)}
      />
      <Columns>
        <TextField label="Cost of a miss" placeholder="1" {...bind("missed")} />
        <TextField label="Cost of a false alarm" placeholder="1" {...bind("falseAlarm")} />
      </Columns>
      <Hint>
        A miss passes over a row that is {quoted(positive)}, and a false alarm acts on one that is not. Give a cost, and
        Train chooses the threshold.
      </Hint>
    </Collapsible>
  );
}

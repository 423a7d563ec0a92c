import type { ReactElement } from "react";
import { ACTIVATIONS, MAX_HIDDEN_LAYERS, suggestedOutput } from "../../../actions/new-sheet";
import type { TaskKind } from "../../../data/prepare/target";
import { Choice, type Form, TextField, Tick } from "../components/fields";
import { ACTIVATION_CHOICES, HiddenLayers } from "../components/HiddenLayers";
import { Collapsible, Columns, Section } from "../components/layout";
import { LayerFields } from "./LayerFields";
import { type NewValues, predictsTokens } from "./new-form";

const SUGGESTIONS: Record<TaskKind, string> = {
  regression: "A number needs a linear unit, which can reach any value.",
  binary: "Two classes need one sigmoid unit, or one for each class.",
  multiclass: "Many classes need softmax, with one unit for each.",
};

export function NetworkFields({
  form: { bind, values },
  task,
}: {
  form: Form<NewValues>;
  task: TaskKind;
}): ReactElement {
  const suggested = ACTIVATIONS[suggestedOutput(task, 0).layer.activation].label;
  const pair = task === "binary" ? ([["sigmoid-pair", "Sigmoid, one for each class"]] as const) : [];
  const nextToken = predictsTokens({ ...values, output: "next-token" })
    ? ([["next-token", "The next token, at each step"]] as const)
    : [];
  return (
    <Section title="Network">
      <Columns>
        <Choice
          label="A row is"
          {...bind("rowKind")}
          choices={[
            ["list", "A list of values"],
            ["image", "An image"],
            ["sequence", "A sequence"],
            ["tokens", "Token numbers"],
          ]}
        />
        {values.rowKind === "image" && <TextField label="Height × width" {...bind("imageShape")} />}
        {values.rowKind === "sequence" && <TextField label="Steps × features" {...bind("sequenceShape")} />}
        {values.rowKind === "tokens" && <TextField label="Steps × vocabulary" {...bind("tokenShape")} />}
      </Columns>
      {values.rowKind === "tokens" && (
        <>
          <TextField label="Embedding width" {...bind("embeddingWidth")} />
          <Tick label="Add a vector for each position" {...bind("positions")} />
        </>
      )}
      <HiddenLayers
        {...bind("hidden")}
        most={MAX_HIDDEN_LAYERS}
        fields={(layer) => <LayerFields {...layer} isFlat={values.rowKind === "list"} />}
      />
      <Choice
        label="Output"
        hint={predictsTokens(values) ? undefined : SUGGESTIONS[task]}
        {...bind("output")}
        choices={[["", `${suggested} (suggested)`], ...pair, ...nextToken, ...ACTIVATION_CHOICES]}
      />
      <Collapsible title="Loss, biases and weights">
        <Columns>
          <Choice
            label="Loss"
            {...bind("loss")}
            choices={[
              ["", "To suit"],
              ["squared", "Squared"],
              ["cross-entropy", "Cross-entropy"],
            ]}
          />
          <Choice
            label="Over the rows"
            {...bind("reduction")}
            choices={[
              ["sum", "Sum"],
              ["mean", "Mean"],
            ]}
          />
        </Columns>
        <Columns>
          <Choice
            label="Biases"
            {...bind("biases")}
            choices={[
              ["trained", "Trained"],
              ["frozen", "Frozen"],
              ["none", "None"],
            ]}
          />
          <Choice
            label="Random weights"
            {...bind("initialisation")}
            choices={[
              ["", "To suit"],
              ["uniform", "From 0 to 1"],
              ["xavier", "Xavier"],
              ["he", "He"],
            ]}
          />
        </Columns>
      </Collapsible>
    </Section>
  );
}

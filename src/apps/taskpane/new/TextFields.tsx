// The sentences that an example learns from.
import { Field, Textarea } from "@fluentui/react-components";
import type { ReactElement } from "react";
import { ActionButton } from "../components/ActionButton";
import { Choice, type Form } from "../components/fields";
import { usePane } from "../pane";
import type { NewValues } from "./new-form";

const TOKEN_CHOICES = [
  ["words", "Words"],
  ["letters", "Letters"],
] as const;

export function TextFields({ form, own }: { form: Form<NewValues>; own: string }): ReactElement {
  const { workbook } = usePane();
  return (
    <>
      <Field label="Sentences" hint="One on each line, in any language. Leave it empty for the example's own.">
        <Textarea
          rows={5}
          resize="vertical"
          placeholder={`${own.split("\n", 3).join("\n")}\n…`}
          value={form.values.text}
          onChange={(_, { value }) => form.set({ text: value })}
        />
      </Field>
      <ActionButton
        fillsField
        doing="Reading the cells…"
        action={async ({ stoppable }) => {
          const { selectedText } = await import("../../../actions/language");
          form.set({ text: await selectedText(workbook, stoppable()) });
        }}
      >
        Use the selected cells
      </ActionButton>
      <Choice label="Tokens" choices={TOKEN_CHOICES} {...form.bind("tokens")} />
    </>
  );
}

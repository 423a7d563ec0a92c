// How saved models do on newly labelled rows, with an offer to retrain.
import { type ReactElement, useEffect, useRef } from "react";
import type { ModelChecks } from "../../../model/monitor/check-models";
import { ActionButton } from "../components/ActionButton";
import { Hint, Paragraph, Section, Stack } from "../components/layout";
import { Message } from "../components/Message";
import type { Action } from "../use-activity";

const INTENTS = { holding: "success", unclear: "warning", slipped: "error" } as const;

/** `retrain` trains the first of the models further, on the same rows. */
export function ChecksView({ checks, retrain }: { checks: ModelChecks; retrain: Action }): ReactElement {
  const { source, models, best } = checks;
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => void top.current?.scrollIntoView({ block: "start" }), [checks]);
  return (
    <div ref={top}>
      <Section title="Is it still good?">
        <Hint>On the labelled rows of {source}.</Hint>
        {models.map(({ model, status, sentences: [headline, ...details] }) => (
          <Stack key={model}>
            <Message intent={INTENTS[status]}>
              {model}: {headline}
            </Message>
            <Paragraph>{details.join(" ")}</Paragraph>
          </Stack>
        ))}
        {best && <Paragraph>{best}</Paragraph>}
        {(models[0].status === "slipped" || models[0].shifted.length > 0) && (
          <ActionButton doing="Training…" action={retrain}>
            Retrain {models[0].model} with these rows
          </ActionButton>
        )}
      </Section>
    </div>
  );
}

import type { ReactElement } from "react";
import type { Overview } from "../../../actions/overview";
import { counted } from "../../../core/wording";
import { ActionButton } from "../components/ActionButton";
import { Hint, Section } from "../components/layout";
import { usePane } from "../pane";

export function OwnHeadings({ overview: { sheetId } }: { overview: Overview }): ReactElement {
  const { workbook } = usePane();
  return (
    <Section title="Your headings">
      <Hint>The tutor, the check and new exercises use the headings that you typed.</Hint>
      <ActionButton
        doing="Rewriting the equations…"
        sheetId={sheetId}
        action={async () => {
          const { rewriteEquations } = await import("../../../actions/headings");
          const changed = await rewriteEquations(workbook, sheetId);
          const text = changed > 0 ? `Rewrote ${counted(changed, "equation")}.` : "No equation needed rewriting.";
          return { intent: "success", text };
        }}
      >
        Rewrite the sheet's equations with them
      </ActionButton>
    </Section>
  );
}

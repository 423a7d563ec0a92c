import { Button } from "@fluentui/react-components";
import { type ReactElement, useState } from "react";
import type { Overview } from "../../../actions/overview";
import { labelAndName, selectBlock } from "../../../actions/select-block";
import { hintsFor } from "../../../actions/tutor";
import { ActionButton } from "../components/ActionButton";
import { Choice } from "../components/fields";
import { Code, Columns, Paragraph, Section, Stack } from "../components/layout";
import { usePane } from "../pane";

const HINTS_IN_WORDS = 2;

export function Hints({ overview, blanks }: { overview: Overview; blanks: readonly string[] }): ReactElement {
  const { workbook, checked } = usePane();
  const [{ block, given }, setState] = useState({ block: blanks[0], given: 0 });
  // Hints follow the check to the first block that is wrong, or else blank, but the student may still choose another.
  const withStatus = (wanted: string): string | undefined =>
    checked?.blocks.find(({ block, status }) => status === wanted && blanks.includes(block))?.block;
  const next = withStatus("wrong") ?? withStatus("blank");
  const [followed, setFollowed] = useState<string>();
  if (next && next !== followed) {
    setFollowed(next);
    if (next !== block) setState({ block: next, given: 0 });
  }
  const hints = hintsFor(block, overview.design);
  return (
    <Section title="Hints">
      <Choice
        label="Block"
        value={block}
        choices={blanks.map((name) => [name, labelAndName(name, overview.design)] as const)}
        onChange={(name) => setState({ block: name, given: 0 })}
      />
      <Columns>
        <ActionButton doing="Selecting…" action={() => selectBlock(workbook, overview.sheetId, block)}>
          Go to it
        </ActionButton>
        <Button disabledFocusable={given === hints.length} onClick={() => setState({ block, given: given + 1 })}>
          {given >= hints.length - 1 ? "Show the formula" : given === 0 ? "Give a hint" : "Another hint"}
        </Button>
      </Columns>
      <div aria-live="polite">
        <Stack>
          {hints
            .slice(0, given)
            .map((hint, i) =>
              i < HINTS_IN_WORDS ? <Paragraph key={i}>{hint}</Paragraph> : <Code key={i}>{hint}</Code>,
            )}
        </Stack>
      </div>
    </Section>
  );
}

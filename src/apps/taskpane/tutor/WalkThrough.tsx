import type { ReactElement } from "react";
import type { Overview } from "../../../actions/overview";
import { labelAndName, selectBlock } from "../../../actions/select-block";
import { walkThrough } from "../../../actions/tutor";
import { ActionButton } from "../components/ActionButton";
import { Columns, Hint, Paragraph, Section } from "../components/layout";
import { usePane } from "../pane";

interface Props {
  overview: Overview;
  /** The step that is shown, from 0. Without one, the walk has not begun. */
  place?: number;
  onMove(place: number): void;
}

export function WalkThrough({ overview, place = -1, onMove }: Props): ReactElement {
  const { workbook } = usePane();
  const steps = walkThrough(overview.design);
  const goTo = (next: number) => async (): Promise<void> => {
    await selectBlock(workbook, overview.sheetId, steps[next].block);
    onMove(next);
  };
  return (
    <Section title="Walk through">
      <Columns>
        <ActionButton
          repeatable
          disabled={place <= 0}
          doing="Selecting…"
          sheetId={overview.sheetId}
          action={goTo(place - 1)}
        >
          Back
        </ActionButton>
        <ActionButton
          repeatable
          primary
          disabled={place >= steps.length - 1}
          doing="Selecting…"
          sheetId={overview.sheetId}
          action={goTo(place + 1)}
        >
          Next
        </ActionButton>
      </Columns>
      <div aria-live="polite">
        {steps[place] ? (
          <Paragraph>
            <b>
              {place + 1} of {steps.length}: {labelAndName(steps[place].block, overview.design)}.
            </b>{" "}
            {steps[place].why}
          </Paragraph>
        ) : (
          <Hint>Next goes through the blocks in the order in which they are calculated.</Hint>
        )}
      </div>
    </Section>
  );
}

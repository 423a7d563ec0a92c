import type { ReactElement, ReactNode } from "react";
import { type Solution, solutionSummary } from "../../../actions/solve/solution";
import { shown } from "../../../core/number-display";
import { Collapsible, Hint, Paragraph, SmallTable, Stack } from "../components/layout";

const MOST_LISTED = 500;

interface Props {
  solution: Solution;
  isKept: boolean;
  /** Shown under the summary. */
  children?: ReactNode;
}

export function SolutionView({ solution, isKept, children }: Props): ReactElement {
  const { weights, changed, notes } = solution;
  const text = (value: number | null): string => (value === null ? "blank" : shown(value, 6));
  const rows = weights
    .slice(0, MOST_LISTED)
    .map(({ sheet, cell, start, value, formula }) => [
      sheet === solution.sheet ? cell : `${sheet}!${cell}`,
      formula ?? text(start),
      text(value),
    ]);
  return (
    <Stack>
      <div role="status">
        <Paragraph>
          {solutionSummary(solution)} {changed > 0 && !isKept && "Nothing is written until you choose Keep."}
        </Paragraph>
      </div>
      {children}
      {notes.map((note) => (
        <Hint key={note}>{note}</Hint>
      ))}
      <Collapsible title={weights.length > MOST_LISTED ? `The first ${MOST_LISTED} weights` : "Weights"}>
        <SmallTable label="Weights" head={["Cell", "Old", "New"]} rows={rows} />
      </Collapsible>
    </Stack>
  );
}

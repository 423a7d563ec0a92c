import { type ReactElement, useState } from "react";
import { summaryOf } from "../../../actions/iteration";
import { repair, type Repaired } from "../../../actions/repair";
import { labelAndName, selectBlock } from "../../../actions/select-block";
import { cellAddress, singleCell } from "../../../core/cells";
import type { BlockResult, CheckResult, Finding, Status } from "../../../lesson/check/findings";
import { ActionButton } from "../components/ActionButton";
import { ActionLink } from "../components/ActionLink";
import { Collapsible, Paragraph, Row, SmallTable, Stack } from "../components/layout";
import { Message } from "../components/Message";
import { usePane } from "../pane";

const STATUS_TEXT: Record<Status, string> = {
  right: "✓ right",
  wrong: "✗ fault",
  waiting: "waiting",
  blank: "blank",
  answered: "filled in",
};

function adviceOn({ linked }: Finding): string {
  return linked
    ? "It comes from another sheet: put it right there."
    : "Only you know this number: type it, or use Undo.";
}

interface Props {
  result: CheckResult;
  /** Checks the sheet again. */
  onChecked(): Promise<CheckResult>;
}

export function CheckReport({ result, onChecked }: Props): ReactElement {
  const { workbook, runner } = usePane();
  const [lastRepair, setLastRepair] = useState<Repaired & { checked: CheckResult }>();
  const { sheetId, findings, blocks, design } = result;
  const goTo = ({ block, finding }: Pick<BlockResult, "block" | "finding">): Promise<void> =>
    finding?.cell
      ? workbook.select({ sheetId: finding.onSheet?.id ?? sheetId, area: singleCell(finding.cell) })
      : selectBlock(workbook, sheetId, block);
  // A later check follows a change, which may have been Undo.
  const repaired = lastRepair?.checked === result ? lastRepair : undefined;
  const replacedList = repaired?.replacedList;
  const isDone = blocks.every(({ status }) => status === "right" || status === "answered");
  const rows = blocks.map((block) => [
    <ActionLink action={() => goTo(block)}>{labelAndName(block.block, design)}</ActionLink>,
    STATUS_TEXT[block.status],
  ]);
  return (
    <Stack>
      <div role="status">
        <Stack>
          <Message intent={isDone ? "success" : "warning"}>{summaryOf(result)}</Message>
          {repaired && <Paragraph>Last repair: {repaired.message}</Paragraph>}
        </Stack>
      </div>
      {replacedList && (
        <ActionLink action={() => selectBlock(workbook, sheetId, replacedList)}>Show what was replaced</ActionLink>
      )}
      {findings.map((finding) => (
        <Message key={finding.block} intent="error">
          <Paragraph>{finding.message}</Paragraph>
          {finding.cell && !finding.repairable && !design.exercise && <Paragraph>{adviceOn(finding)}</Paragraph>}
          <Row>
            {finding.cell && (
              <ActionButton small doing="Selecting…" action={() => goTo({ block: finding.block, finding })}>
                Go to {cellAddress(finding.cell)}
              </ActionButton>
            )}
            {finding.repairable && (
              <ActionButton
                small
                doing="Repairing…"
                action={async ({ thenDo }) => {
                  const done = await repair(workbook, sheetId, finding.block, runner);
                  return thenDo("Checking…", async () => {
                    setLastRepair({ ...done, checked: await onChecked() });
                  });
                }}
              >
                {design.exercise?.blanks.includes(finding.block) && !finding.misplaced
                  ? "Fill in the answer"
                  : "Repair"}
              </ActionButton>
            )}
          </Row>
        </Message>
      ))}
      <Collapsible title="Block by block">
        <SmallTable label="Block by block" head={["Block", "Result"]} rows={rows} />
      </Collapsible>
    </Stack>
  );
}

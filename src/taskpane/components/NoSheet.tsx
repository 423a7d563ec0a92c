import { Button } from "@fluentui/react-components";
import type { ReactElement } from "react";
import { usePane } from "../pane";
import { Paragraph, Stack } from "./layout";
import { Message } from "./Message";

export function SheetProblem(): ReactElement | undefined {
  const { problem } = usePane();
  return problem === undefined ? undefined : <Message intent="warning">{problem}</Message>;
}

/** What a tab shows while the active sheet is not an iteration sheet. */
export function NoSheet({ purpose }: { purpose: string }): ReactElement {
  const { showTab } = usePane();
  return (
    <Stack>
      <SheetProblem />
      <Paragraph>Go to an iteration sheet to {purpose}.</Paragraph>
      <Button onClick={() => showTab("New")}>Make one</Button>
    </Stack>
  );
}

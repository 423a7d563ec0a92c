import { type ReactElement, useEffect, useState } from "react";
import { type HandBuiltTutor as Tutor, openTutor } from "../../../actions/audit";
import { hasCode, messageOf } from "../../../core/errors";
import type { Selection } from "../../../hosts/workbook";
import { ActionButton } from "../components/ActionButton";
import { TextField } from "../components/fields";
import { Code, Hint, Paragraph, Section, SmallTable } from "../components/layout";
import { usePane } from "../pane";

interface Opened {
  sheetId: string;
  tutor: Tutor;
  /** The pane's `edits` when the sheet was read, to tell whether this is out of date. */
  edits: number;
}

function attempt<Result>(work: () => Result): Result | string {
  try {
    return work();
  } catch (error) {
    return messageOf(error);
  }
}

/** The tutor for a hand-built sheet. Reading a whole sheet is slow, so it starts only when asked. */
export function HandBuiltExplanation(): ReactElement | undefined {
  const { workbook, sheets, edits, reads, tab, busy } = usePane();
  const sheet = sheets.find(({ active }) => active);
  const [opened, setOpened] = useState<Opened>();
  const [selection, setSelection] = useState<Selection>();
  const [against, setAgainst] = useState("");
  const isFollowing = tab === "Tutor" && !busy && !!opened && opened.sheetId === sheet?.id;

  useEffect(() => {
    if (!isFollowing) return undefined;
    let isCurrent = true;
    const follow = async (): Promise<void> => {
      const now = await workbook.selection();
      const tutor = opened.edits === edits ? undefined : await openTutor(workbook, opened.sheetId);
      if (!isCurrent) return;
      setSelection(now);
      if (tutor) setOpened({ ...opened, tutor, edits });
    };
    // If Excel is busy, the next read retries. Any other failure closes the tutor, and restarting it shows the error.
    follow().catch((error: unknown) => isCurrent && !hasCode(error, "workbook-busy") && setOpened(undefined));
    return () => void (isCurrent = false);
  }, [workbook, isFollowing, opened, edits, reads]);

  if (!sheet) return undefined;
  if (opened?.sheetId !== sheet.id) {
    const start = async (): Promise<void> =>
      setOpened({ sheetId: sheet.id, tutor: await openTutor(workbook, sheet.id), edits });
    return (
      <Section title={sheet.name}>
        <Hint>The tutor explains any cell of this sheet, and gives its slope against any other.</Hint>
        <ActionButton primary doing="Reading the sheet…" action={start}>
          Explain this sheet
        </ActionButton>
      </Section>
    );
  }
  if (selection?.sheetId !== sheet.id || opened.edits !== edits) return <Hint>Reading the sheet…</Hint>;

  const account = attempt(() => opened.tutor.explain(sheet.id, selection.area));
  if (typeof account === "string") return <Paragraph>{account}</Paragraph>;
  const sentence = against.trim() && attempt(() => opened.tutor.derivative(sheet.id, selection.area, against).sentence);
  return (
    <Section title={account.name}>
      <Paragraph>{account.sentences.join(" ")}</Paragraph>
      {account.working.map((line) => (
        <Code key={line}>{line}</Code>
      ))}
      {account.inputs.length > 0 && (
        <SmallTable
          label="The cells that it reads"
          head={["It reads", "Value", "Slope"]}
          rows={account.inputs.map(({ name, value, derivative }) => [name, value, derivative])}
        />
      )}
      <TextField label="Slope against the cell" placeholder="D5" value={against} onChange={setAgainst} />
      <div role="status">{sentence && <Paragraph>{sentence}</Paragraph>}</div>
    </Section>
  );
}

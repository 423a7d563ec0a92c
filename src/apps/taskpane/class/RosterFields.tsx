// Picks a class list and shows it as it is read, so that a misreading is put right before the set is made.
import { Button, makeStyles, tokens } from "@fluentui/react-components";
import { type ReactElement, useMemo, useState } from "react";
import type { Roster, RosterFile } from "../../../actions/roster";
import { UserError } from "../../../core/errors";
import { counted } from "../../../core/wording";
import { Choice, FilePicker } from "../components/fields";
import { Collapsible, Hint, Paragraph, Stack } from "../components/layout";
import { Message } from "../components/Message";
import { ENCODING_REMEDY, pickedFile } from "../files";
import { usePane } from "../pane";

const MOST_LEFT_OUT = 20;

const useStyles = makeStyles({
  list: {
    margin: 0,
    paddingBlock: tokens.spacingVerticalXS,
    paddingInline: `40px ${tokens.spacingHorizontalS}`,
    maxHeight: "220px",
    overflowY: "auto",
    border: `1px solid ${tokens.colorNeutralStroke2}`,
    borderRadius: tokens.borderRadiusMedium,
  },
  remove: { float: "right", clear: "right" },
});

/** "" leaves a choice to be worked out. */
interface Reading {
  sheet: string;
  header: "yes" | "no" | "";
  /** Column numbers. */
  names: string;
  moreNames: string;
  /** The places of the students whom the user has taken off the list. */
  removed: number[];
}

const UNCHOSEN: Reading = { sheet: "", header: "", names: "", moreNames: "", removed: [] };

interface Picked {
  file: File;
  opened?: RosterFile;
  problem?: string;
}

export interface RosterForm extends Partial<Picked> {
  roster?: Roster;
  /** The roster's, less those removed. */
  students?: Roster["students"];
  reading: Reading;
  change(changes: Partial<Reading>): void;
  /** With no file, there is no roster. */
  pick(file?: File): void;
}

export function useRosterForm(): RosterForm {
  const { perform } = usePane();
  const [picked, setPicked] = useState<Picked>();
  const [reading, setReading] = useState(UNCHOSEN);
  const read = useMemo((): { roster?: Roster; problem?: string } => {
    const { sheet, header, names, moreNames } = reading;
    const nameColumns = names ? [names, moreNames].filter(Boolean) : undefined;
    const hasHeader = header ? header === "yes" : undefined;
    try {
      return { roster: picked?.opened?.read(sheet || undefined, { hasHeader, nameColumns }) };
    } catch (error) {
      if (error instanceof UserError) return { problem: error.message };
      throw error;
    }
  }, [picked, reading]);
  const open = async (file: File): Promise<void> => {
    const { openRoster } = await import("../../../actions/roster");
    setReading(UNCHOSEN);
    try {
      setPicked({ file, opened: await openRoster(pickedFile(file)) });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      setPicked({ file, problem: error.message });
    }
  };
  return {
    ...picked,
    ...read,
    students: read.roster?.students.filter((_, index) => !reading.removed.includes(index)),
    reading,
    // Another reading moves the students, so the places of the removed ones no longer hold.
    change: (changes) => setReading({ ...reading, removed: [], ...changes }),
    pick: (file) => (file ? perform("Reading the roster…", () => open(file)) : setPicked(undefined)),
  };
}

function StudentList({ roster, form }: { roster: Roster; form: RosterForm }): ReactElement {
  const { students, leftOut, nameColumns } = roster;
  const { removed } = form.reading;
  const styles = useStyles();
  const toggle = (index: number): void =>
    form.change({
      removed: removed.includes(index) ? removed.filter((other) => other !== index) : [...removed, index],
    });
  const source = nameColumns.length > 0 ? `, named from ${nameColumns.join(" and ")}` : "";
  return (
    <>
      <Paragraph>
        {counted(students.length - removed.length, "student")}
        {source}:
      </Paragraph>
      <ol className={styles.list} aria-label="Class list" tabIndex={0}>
        {students.map(({ name, id, email, username }, index) => (
          <li key={index}>
            <Button
              className={styles.remove}
              size="small"
              appearance="subtle"
              aria-label={`${removed.includes(index) ? "Put back" : "Remove"} ${name}`}
              onClick={() => toggle(index)}
            >
              {removed.includes(index) ? "Put back" : "Remove"}
            </Button>
            {removed.includes(index) ? <s>{name}</s> : name}
            <Hint>{[...new Set([id, email, username])].filter((detail) => detail && detail !== name).join(" · ")}</Hint>
          </li>
        ))}
      </ol>
      {leftOut.slice(0, MOST_LEFT_OUT).map((row, index) => (
        <Hint key={index}>Left out {row}.</Hint>
      ))}
      {leftOut.length > MOST_LEFT_OUT && <Hint>Left out {counted(leftOut.length - MOST_LEFT_OUT, "more row")}.</Hint>}
    </>
  );
}

export function RosterFields({ form }: { form: RosterForm }): ReactElement {
  const { file, opened, roster, problem, reading, change, pick } = form;
  const columns = roster?.columns.map((header, index) => [String(index + 1), header] as const) ?? [];
  return (
    <Stack>
      <FilePicker
        label="Name them from a roster"
        accept=".csv,.tsv,.txt,.xlsx,.xls"
        value={file ? [file] : []}
        onChange={([chosen]) => chosen && pick(chosen)}
      />
      {opened && opened.sheets.length > 1 && (
        <Choice
          label="Roster's sheet"
          value={reading.sheet || (opened.likeliestSheet ?? opened.sheets[0])}
          choices={opened.sheets.map((name) => [name, name] as const)}
          onChange={(sheet) => change({ ...UNCHOSEN, sheet })}
        />
      )}
      {opened?.codePageNote && <Message intent="warning">{`${opened.codePageNote} ${ENCODING_REMEDY}`}</Message>}
      {problem && <Message intent="error">{problem}</Message>}
      {roster && <StudentList roster={roster} form={form} />}
      {opened && (
        <Collapsible title="Is the list misread?">
          <Choice
            label="Its first row"
            value={reading.header}
            choices={[
              ["", "Work it out"],
              ["yes", "Is a header"],
              ["no", "Is a student"],
            ]}
            onChange={(header) => change({ header })}
          />
          <Choice
            label="Names are in"
            value={reading.names}
            choices={[["", "Work it out"], ...columns]}
            onChange={(names) => change({ names })}
          />
          {reading.names && (
            <Choice
              label="Followed by"
              value={reading.moreNames}
              choices={[["", "Nothing"], ...columns]}
              onChange={(moreNames) => change({ moreNames })}
            />
          )}
        </Collapsible>
      )}
      {file && <Button onClick={() => pick()}>Use no roster</Button>}
    </Stack>
  );
}

// A table as the rows of an iteration sheet. It is loaded only when wanted, as reading tables takes much code.
import { type ReactElement, useLayoutEffect, useMemo } from "react";
import { readTarget, suggestedSplit } from "../../../actions/hold-out";
import { messageOf, UserError } from "../../../core/errors";
import { type Form, TextField, Tick } from "../components/fields";
import { Stack } from "../components/layout";
import { Message } from "../components/Message";
import { TableFields } from "../components/TableFields";
import { type TableInForm, useTableForm } from "../components/use-table-form";
import { optionalWhole } from "../form-values";
import type { NewValues, TableRows } from "./new-form";

export interface TableSupply {
  /** As the table was when it was picked. */
  rows: TableRows;
  readAgain(): Promise<TableRows>;
}

type Split = Pick<NewValues, "trainRows" | "shuffle" | "raw">;

function rowsOf({ table, target: column, task }: TableInForm, split: Split): TableRows {
  const target = readTarget(table, column, task);
  const trainRows = optionalWhole("Training rows", split.trainRows, 2, target.rows.length);
  const suggested = suggestedSplit(target, { trainRows, shuffle: split.shuffle });
  return { table, target: column, task, ...suggested, classes: target.labels.length, raw: split.raw };
}

interface Props {
  split: Form<NewValues>;
  /** Whether to shuffle until the user says otherwise. */
  shuffles?: boolean;
  onChange(supply?: TableSupply): void;
}

export function TableRowsFields({ split, shuffles, onChange }: Props): ReactElement {
  const form = useTableForm();
  const { trainRows, shuffle = shuffles, raw } = split.values;
  const { chosen } = form;
  const { supply, problem } = useMemo((): { supply?: TableSupply; problem?: string } => {
    if (!form.chosen) return {};
    try {
      const choices = { trainRows, shuffle, raw };
      const readAgain = async (): Promise<TableRows> => rowsOf(await form.readAgain(), choices);
      return { supply: { rows: rowsOf(form.chosen, choices), readAgain } };
    } catch (error) {
      if (error instanceof UserError) return { problem: messageOf(error) };
      throw error;
    }
  }, [form, trainRows, shuffle, raw]);
  // A passive effect would leave a render pending after each key, and React takes 50 of those in a row for a loop.
  useLayoutEffect(() => onChange(supply), [onChange, supply]);

  return (
    <Stack>
      <TableFields form={form} />
      {problem && <Message intent="warning">{problem}</Message>}
      {chosen && (
        <>
          <TextField
            label="Training rows"
            hint="The rest are held out, and scored live."
            placeholder={String(supply?.rows.trainRows ?? "")}
            {...split.bind("trainRows")}
          />
          <div>
            <Tick
              label="Shuffle the rows first"
              value={!!supply?.rows.shuffle}
              onChange={(isTicked) => split.set({ shuffle: isTicked })}
            />
            <Tick label="Keep raw values" {...split.bind("raw")} />
          </div>
        </>
      )}
    </Stack>
  );
}

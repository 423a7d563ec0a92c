// How a picked table is to be read: its target, its task and its columns' roles.
import { Button } from "@fluentui/react-components";
import { type ReactElement, useMemo, useState } from "react";
import type { CellGrid } from "../../data/cells";
import { type Role, ROLES } from "../../data/roles";
import { type Column, findColumn, readTable, type Table, type TableOptions } from "../../data/table";
import { inferTask, type TaskKind } from "../../data/target";
import { counted } from "../../data/text";
import { messageOf } from "../../errors";
import type { SheetInfo } from "../../hosts/workbook";
import { Choice, type Form, useForm } from "./fields";
import { Fold, Hint, SmallTable, Stack } from "./layout";
import { Message } from "./Message";
import { type PickedTable, TablePicker } from "./TablePicker";
import { TASK_CHOICES } from "./task-choices";

const FIRST_COLUMNS = 30;

/** "" leaves a choice to be worked out. Columns go by name, so that inserting one moves no choice to another. */
interface TableValues {
  picked?: PickedTable;
  target: string;
  task: TaskKind | "";
  roles: ReadonlyMap<string, Role>;
  header: "yes" | "no" | "";
  decimal: NonNullable<TableOptions["decimal"]> | "";
  dateOrder: NonNullable<TableOptions["dateOrder"]> | "";
}

const UNCHOSEN: TableValues = { target: "", task: "", roles: new Map(), header: "", decimal: "", dateOrder: "" };

export interface ChosenTable {
  table: Table;
  target: number;
  task: TaskKind;
}

export interface TableForm extends Form<TableValues> {
  readOptions: TableOptions;
  /** Applies the form's choices to cells, which may have been read again since. */
  read(grid: CellGrid): ChosenTable;
  chosen?: ChosenTable;
  problem?: string;
}

export function useTableForm(): TableForm {
  const form = useForm(UNCHOSEN);
  const { picked, target, task, roles, header, decimal, dateOrder } = form.values;
  return {
    ...form,
    ...useMemo(() => {
      const readOptions = {
        hasHeader: header ? header === "yes" : undefined,
        decimal: decimal || undefined,
        dateOrder: dateOrder || undefined,
      };
      const read = (grid: CellGrid): ChosenTable => {
        const table = readTable(grid, {
          ...readOptions,
          roles: [...roles].map(([column, role]) => ({ column, role })),
        });
        const index = target ? findColumn(table, target) : table.columns.length - 1;
        return { table, target: index, task: task || inferTask(table.columns[index]) };
      };
      try {
        return { readOptions, read, chosen: picked && read(picked.grid) };
      } catch (error) {
        return { readOptions, read, problem: messageOf(error) };
      }
    }, [picked, target, task, roles, header, decimal, dateOrder]),
  };
}

function remarkOn(column: Column): string | undefined {
  if (column.role === "ignored") return `Left out: ${column.reason}`;
  return column.role === "category" ? counted(column.labels.length, "label") : column.problem;
}

function Roles({ form, table }: { form: TableForm; table: Table }): ReactElement {
  const [showsAll, setShowsAll] = useState(false);
  const rows = table.columns.slice(0, showsAll ? undefined : FIRST_COLUMNS).map((column) => [
    <>
      {column.name}
      {remarkOn(column) && <Hint>{remarkOn(column)}</Hint>}
    </>,
    <div style={{ width: 96, marginLeft: "auto" }}>
      <Choice
        unlabelled
        label={`Role of ${column.name}`}
        value={column.role}
        choices={ROLES.map((role) => [role, role] as const)}
        onChange={(role) => form.set({ roles: new Map(form.values.roles).set(column.name, role), task: "" })}
      />
    </div>,
  ]);
  return (
    <>
      <SmallTable label="Columns" head={["Column", "Role"]} rows={rows} />
      {rows.length < table.columns.length && (
        <Button onClick={() => setShowsAll(true)}>Show all {table.columns.length}</Button>
      )}
    </>
  );
}

export function TableFields({ form, sheets }: { form: TableForm; sheets: readonly SheetInfo[] }): ReactElement {
  const { chosen, problem, values, set, bind } = form;
  const columns = chosen?.table.columns ?? [];
  const ignored = columns.filter(({ role }) => role === "ignored").length;
  const unreadable =
    problem ?? columns.map((column) => ("problem" in column ? column.problem : undefined)).find(Boolean);
  const automatic = ["", "Work it out"] as const;
  return (
    <Stack>
      <TablePicker sheets={sheets} picked={values.picked} onPick={(picked) => set({ ...UNCHOSEN, picked })} />
      {unreadable && <Message intent="warning">{unreadable}</Message>}
      {chosen && (
        <>
          <Hint>
            Read {counted(chosen.table.rows, "row")} from {chosen.table.source}, hidden ones included.
            {chosen.table.dropped.map(({ count, reason }) => ` Dropped ${counted(count, "row")} (${reason}).`)}
          </Hint>
          <Choice
            label="Column to predict"
            value={columns[chosen.target].name}
            choices={columns.map(({ name }) => [name, name] as const)}
            onChange={(target) => set({ target, task: "" })}
          />
          <Choice label="It holds" value={chosen.task} choices={TASK_CHOICES} onChange={(task) => set({ task })} />
          <Fold title={`Columns: ${columns.length - ignored} used${ignored > 0 ? `, ${ignored} left out` : ""}`}>
            <Roles form={form} table={chosen.table} />
          </Fold>
        </>
      )}
      {values.picked && (
        <Fold title="How the table is read">
          <Choice
            label="Header row"
            value={values.header}
            choices={[automatic, ["yes", "There is one"], ["no", "There is none"]]}
            onChange={(header) => set({ header, target: "", task: "", roles: new Map() })}
          />
          <Choice
            label="Text such as 1,234"
            {...bind("decimal")}
            choices={[automatic, ["point", "Decimals follow a point"], ["comma", "Decimals follow a comma"]]}
          />
          <Choice
            label="Text such as 01/02/2024"
            {...bind("dateOrder")}
            choices={[automatic, ["day-first", "The day is first"], ["month-first", "The month is first"]]}
          />
        </Fold>
      )}
    </Stack>
  );
}

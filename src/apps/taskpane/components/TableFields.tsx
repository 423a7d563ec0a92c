import { Button } from "@fluentui/react-components";
import { type ReactElement, useState } from "react";
import { describeDropped, QUESTIONS, ROLES } from "../../../actions/table";
import { counted } from "../../../core/wording";
import type { Overruling, Question } from "../../../data/detect/judgements";
import type { Column, Table } from "../../../data/detect/table";
import { TASK_CHOICES } from "./choices";
import { Choice } from "./fields";
import { Collapsible, Hint, SmallTable, Stack } from "./layout";
import { Message } from "./Message";
import { TableJudgements } from "./TableJudgements";
import { TablePicker } from "./TablePicker";
import type { TableForm } from "./use-table-form";

const FIRST_COLUMNS = 30;
const NAMED_COLUMNS = 5;

function remarkOn(column: Column): string | undefined {
  if (column.role === "ignored") return `Left out: ${column.reason}`;
  if (column.role === "category" && column.isText) return "Free text: a model takes its telling words";
  return column.role === "category" ? counted(column.labels.length, "label") : column.problem;
}

function Roles({ form, table }: { form: TableForm; table: Table }): ReactElement {
  const [showsAll, setShowsAll] = useState(false);
  const rows = table.columns.slice(0, showsAll ? undefined : FIRST_COLUMNS).map((column) => [
    <div style={{ overflowWrap: "anywhere" }}>
      {column.name}
      {remarkOn(column) && <Hint>{remarkOn(column)}</Hint>}
    </div>,
    <div style={{ width: 96, marginLeft: "auto" }}>
      <Choice
        unlabelled
        label={`Role of ${column.name}`}
        value={column.role}
        choices={ROLES.map((role) => [role, role] as const)}
        onChange={(role) => form.changeReading({ roles: new Map(form.reading.roles).set(column.name, role) })}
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

export function TableFields({ form }: { form: TableForm }): ReactElement {
  const { chosen, problem, picked, reading, pick, changeReading, changeAim } = form;
  const columns = chosen?.table.columns ?? [];
  const leftOut = columns.flatMap((column) => (column.role === "ignored" ? `${column.name} (${column.reason})` : []));
  const ignored = leftOut.length;
  const unreadable =
    problem ?? columns.map((column) => ("problem" in column ? column.problem : undefined)).find(Boolean);
  const without = (question: Question): Overruling[] =>
    reading.overrule.filter((choice) => !(choice.reading in QUESTIONS[question]));
  const automatic = ["", "Work it out"] as const;
  return (
    <Stack>
      <TablePicker picked={picked} onPick={pick} />
      {unreadable && <Message intent="warning">{unreadable}</Message>}
      {chosen && (
        <>
          <Hint>
            Read {counted(chosen.table.rows, "row")} from {chosen.table.source}, hidden ones included.
            {chosen.table.dropped.map((rows) => ` ${describeDropped(rows)}`)}
          </Hint>
          <Choice
            label="Column to predict"
            value={columns[chosen.target].name}
            choices={columns.map(({ name }) => [name, name] as const)}
            onChange={(target) => changeAim({ target, task: "" })}
          />
          <Choice
            label="It holds"
            value={chosen.task}
            choices={TASK_CHOICES}
            onChange={(task) => changeAim({ task })}
          />
          {leftOut.length > 0 && (
            <Hint>
              Left out: {leftOut.slice(0, NAMED_COLUMNS).join(", ")}
              {leftOut.length > NAMED_COLUMNS ? " …" : "."}
            </Hint>
          )}
          <TableJudgements form={form} table={chosen.table} />
          <Collapsible title={`Columns: ${columns.length - ignored} used${ignored > 0 ? `, ${ignored} left out` : ""}`}>
            <Roles form={form} table={chosen.table} />
          </Collapsible>
        </>
      )}
      {picked && (
        <Collapsible title="How the table is read">
          <Choice
            label="Header row"
            value={reading.header}
            choices={[automatic, ["yes", "There is one"], ["no", "There is none"]]}
            onChange={(header) => changeReading({ header, roles: new Map(), overrule: [] })}
          />
          <Choice
            label="Text such as 1,234"
            value={reading.decimal}
            onChange={(decimal) => changeReading({ decimal, overrule: without("decimal") })}
            choices={[automatic, ["point", "Decimals follow a point"], ["comma", "Decimals follow a comma"]]}
          />
          <Choice
            label="Text such as 01/02/2024"
            value={reading.dateOrder}
            onChange={(dateOrder) => changeReading({ dateOrder, overrule: without("dateOrder") })}
            choices={[automatic, ["day-first", "The day is first"], ["month-first", "The month is first"]]}
          />
        </Collapsible>
      )}
    </Stack>
  );
}

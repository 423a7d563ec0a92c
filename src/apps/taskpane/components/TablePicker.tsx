// Chooses a table in the workbook, or adds a sample one, and reads it.
import { type ReactElement, useEffect, useRef } from "react";
import { DIGITS_CREDIT, TRANSFUSION_CREDIT } from "../../../actions/new-sheet";
import { SAMPLES } from "../../../actions/sample-data";
import { isUsers, untilStopped } from "../../../actions/table";
import type { CellGrid } from "../../../core/cells";
import { hasCode, UserError } from "../../../core/errors";
import type { Selection, SheetInfo, TableSource, Workbook } from "../../../hosts/workbook";
import { usePane } from "../pane";
import type { Action, Controls } from "../use-activity";
import { ActionButton } from "./ActionButton";
import { Choice } from "./fields";
import { Collapsible, Hint, Row, Stack } from "./layout";

export interface PickedTable {
  grid: CellGrid & { sheetId: string };
  /** Absent for a selection. */
  sheetId?: string;
  /** Reads the same cells again, since they may have been edited after they were picked. */
  readAgain(signal?: AbortSignal): Promise<PickedTable["grid"]>;
  /** The table at this selection, if the user has moved to another table of their own since picking this one. */
  otherTableAt(at: Selection, signal?: AbortSignal): Promise<PickedTable["grid"] | undefined>;
}

function overlap(a: CellGrid, b: CellGrid): boolean {
  const reaches = (one: CellGrid, other: CellGrid): boolean =>
    one.origin.row + one.rows > other.origin.row && one.origin.column + one.columns > other.origin.column;
  return reaches(a, b) && reaches(b, a);
}

async function pick(workbook: Workbook, signal: AbortSignal, sheetName?: string): Promise<PickedTable> {
  const cursor =
    sheetName === undefined ? await workbook.selection() : await workbook.selection().catch(() => undefined);
  const source: TableSource =
    sheetName === undefined ? { kind: "selection", at: cursor } : { kind: "sheet", name: sheetName };
  const grid = await workbook.readTable(source, signal);
  const sheetOf = async (sheetId: string): Promise<SheetInfo | undefined> =>
    (await workbook.listSheets()).find(({ id }) => id === sheetId);
  return {
    grid,
    sheetId: source.kind === "sheet" ? grid.sheetId : undefined,
    async readAgain(signal) {
      if (source.kind !== "sheet") return workbook.readTable(source, signal);
      // By its id, as the sheet may have been renamed.
      const sheet = await sheetOf(grid.sheetId);
      if (!sheet)
        throw new UserError("not-found", `The sheet ${source.name} is gone. Choose another table.`, {
          sheet: source.name,
        });
      return workbook.readTable({ kind: "sheet", name: sheet.name }, signal);
    },
    async otherTableAt(at, signal) {
      const sheet = JSON.stringify(at) === JSON.stringify(cursor) ? undefined : await sheetOf(at.sheetId);
      if (!sheet || !isUsers(sheet)) return undefined;
      const found = await workbook.readTable({ kind: "selection", at }, signal).catch((error: unknown) => {
        // An empty cell is in no table.
        if (!hasCode(error, "not-found")) throw error;
      });
      if (!found || found.rows < 2) return undefined;
      return found.sheetId === grid.sheetId && overlap(found, grid) ? undefined : found;
    },
  };
}

interface Props {
  picked?: PickedTable;
  onPick(table: PickedTable, signal: AbortSignal): Promise<void>;
}

export function TablePicker({ picked, onPick }: Props): ReactElement {
  const { workbook, sheets, perform } = usePane();
  const read = async (signal: AbortSignal, sheetName?: string): Promise<void> =>
    onPick(await untilStopped(pick(workbook, signal, sheetName), signal), signal);
  const readSheet = async (sheetId: string, { stoppable }: Controls): Promise<void> => {
    const sheet = (await workbook.listSheets()).find(({ id }) => id === sheetId);
    if (sheet) await read(stoppable(), sheet.name);
  };
  const hasLooked = useRef(false);
  useEffect(() => {
    if (hasLooked.current || sheets.length === 0) return;
    hasLooked.current = true;
    if (!sheets.some((sheet) => sheet.active && isUsers(sheet))) return;
    // On opening, try the table at the selection. The user didn't ask for this, so a failure is not shown.
    perform("Reading the table…", async ({ stoppable }) => {
      const signal = stoppable();
      const found = await untilStopped(pick(workbook, signal), signal).catch(() => undefined);
      if (found && found.grid.rows > 2 && found.grid.columns > 1) await onPick(found, signal);
    });
  });
  const adding =
    (add: (samples: typeof import("../../../actions/sample-data")) => Promise<string>): Action =>
    async ({ thenDo }) => {
      const sheetId = await add(await import("../../../actions/sample-data"));
      return thenDo("Reading the table…", (controls) => readSheet(sheetId, controls));
    };
  const tables = sheets.filter(isUsers);
  return (
    <Stack>
      <Choice
        label="Table"
        value={picked?.sheetId ?? ""}
        choices={[
          ["", picked && !picked.sheetId ? picked.grid.source : "Choose a sheet…"],
          ...tables.map(({ id, name }) => [id, name] as const),
        ]}
        onChange={(sheetId) => sheetId && perform("Reading the table…", (controls) => readSheet(sheetId, controls))}
      />
      <ActionButton doing="Reading the table…" action={({ stoppable }) => read(stoppable())}>
        Use the table at the selection
      </ActionButton>
      <Collapsible key={String(!picked)} title="No table? Add a sample" startsOpen={!picked}>
        <ActionButton doing="Downloading…" action={adding((samples) => samples.addTransfusionData(workbook))}>
          Get the transfusion data
        </ActionButton>
        <Hint>Downloads 748 blood donors from Packt's repository on GitHub. {TRANSFUSION_CREDIT}</Hint>
        <ActionButton doing="Downloading…" action={adding((samples) => samples.addDigits(workbook))}>
          Get the handwritten digits
        </ActionButton>
        <Hint>Downloads 1,797 images of 8 × 8 pixels from a copy on GitHub. {DIGITS_CREDIT}</Hint>
        <Row>
          {Object.values(SAMPLES).map((sample) => (
            <ActionButton
              key={sample.name}
              doing="Adding the sample…"
              action={adding((samples) => samples.addSample(workbook, sample))}
            >
              {sample.name}
            </ActionButton>
          ))}
        </Row>
        <Hint>
          {Object.values(SAMPLES)
            .map(({ name, description }) => `${name}: ${description}`)
            .join(" ")}
        </Hint>
      </Collapsible>
    </Stack>
  );
}

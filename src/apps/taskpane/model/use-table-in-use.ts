// Which table a saved model works on: the one that the user last clicked in since choosing one, or else the chosen one.
import { useCallback, useEffect, useRef } from "react";
import type { ModelUse } from "../../../actions/background-model";
import { inBackground } from "../../../actions/open-sheet";
import { isUsers, untilStopped } from "../../../actions/table";
import type { Selection } from "../../../hosts/workbook";
import type { PickedTable } from "../components/TablePicker";
import type { TableForm } from "../components/use-table-form";
import { usePane } from "../pane";
import type { Controls } from "../use-activity";

export interface TableInUse {
  /** Shows the Stop button. A retry keeps to the same table. */
  readFor(modelId: string, controls: Controls): Promise<ModelUse>;
}

/** `isWanted` says whether there is a model, as following the cursor costs Excel a call. */
export function useTableInUse({ picked, readOptions }: TableForm, isWanted: boolean): TableInUse {
  const { workbook } = usePane();
  // The last selection on each sheet since the table was chosen, the latest first.
  const clicks = useRef<{ at: Selection; picked?: PickedTable }[]>([]);
  const note = useCallback(
    (at: Selection): void => {
      const others = clicks.current.filter((click) => click.picked === picked && click.at.sheetId !== at.sheetId);
      clicks.current = [{ at, picked }, ...others];
    },
    [picked],
  );
  useEffect(() => {
    if (!isWanted) return;
    let [isReading, hasMoved] = [false, false];
    // One read at a time, so that holding an arrow key down queues none.
    const follow = async (): Promise<void> => {
      hasMoved = true;
      if (isReading) return;
      for (isReading = true; hasMoved;) {
        hasMoved = false;
        await inBackground(workbook)
          .selection()
          .then(note, () => undefined);
      }
      isReading = false;
    };
    return workbook.onSelectionChange(() => void follow());
  }, [workbook, isWanted, note]);

  /** Every action leaves the cursor on a sheet that it made, so the clicks before it count. */
  async function clickedAt(): Promise<Selection[]> {
    const [at, sheets] = [await workbook.selection(), await workbook.listSheets()];
    note(at);
    const onUsersSheets = clicks.current
      .map((click) => click.at)
      .filter(({ sheetId }) => sheets.some((sheet) => sheet.id === sheetId && isUsers(sheet)));
    return onUsersSheets.length > 0 ? onUsersSheets : [at];
  }

  async function read(latestFirst: Selection[], signal: AbortSignal): Promise<Pick<ModelUse, "grid" | "options">> {
    if (!picked) return { grid: await workbook.readTable({ kind: "selection", at: latestFirst[0] }, signal) };
    for (const at of latestFirst) {
      const other = await picked.otherTableAt(at, signal);
      if (other) return { grid: other };
      if (at.sheetId === picked.grid.sheetId) break;
    }
    return { grid: await picked.readAgain(signal), options: readOptions };
  }

  return {
    async readFor(modelId, { once, stoppable }) {
      const signal = stoppable();
      return { modelId, signal, ...(await untilStopped(read(await once("selection", clickedAt), signal), signal)) };
    },
  };
}

// Follows the active sheet as the user moves about and as actions change it.
import { useEffect, useState } from "react";
import { type Overview, overview as readOverview } from "../actions/overview";
import { messageOf } from "../errors";
import type { SheetInfo, Workbook } from "../hosts/workbook";

/** Holding an arrow key down must not send a request for each cell. */
const SETTLE_MILLISECONDS = 150;

export interface ActiveSheet {
  sheets: SheetInfo[];
  overview?: Overview;
  /** Why the workbook could not be read, the last time. */
  problem?: string;
  /** Goes up with each look at the workbook, so that other views can look again too. */
  reads: number;
}

export function useActiveSheet(workbook: Workbook, paused: boolean): ActiveSheet {
  const [state, setState] = useState<ActiveSheet>({ sheets: [], reads: 0 });
  useEffect(() => {
    if (paused) return undefined;
    let latest = 0;
    let recent: Overview | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const read = async (): Promise<void> => {
      const mine = ++latest;
      // What cannot be read now stays as it was last seen.
      const found: Partial<ActiveSheet> = { problem: undefined };
      try {
        found.sheets = await workbook.listSheets();
        found.overview = recent = await readOverview(workbook, found.sheets, recent);
      } catch (error) {
        found.problem = messageOf(error);
      }
      if (mine === latest) setState((now) => ({ ...now, ...found, reads: now.reads + 1 }));
    };
    void read();
    const stop = workbook.onSelectionChange(() => {
      clearTimeout(timer);
      timer = setTimeout(read, SETTLE_MILLISECONDS);
    });
    return () => {
      latest++;
      clearTimeout(timer);
      stop();
    };
  }, [workbook, paused]);
  return state;
}

import { occasionalPause } from "../core/next-turn";
import type { SheetPlan } from "../core/sheet/plan";

export interface OutputFile {
  name: string;
  bytes: Uint8Array;
}

/** A file that is made on demand, so that a whole class set need not be in memory at once. */
export interface PlannedFile {
  name: string;
  /** Rejects with the signal's reason if it is aborted. */
  make(signal?: AbortSignal): Promise<Uint8Array>;
}

/** Between `batches` of sheets it lets other events in. */
export function plannedFile(name: string, ...batches: ((taken: string[]) => SheetPlan[])[]): PlannedFile {
  return {
    name,
    async make(signal) {
      const { createEmbeddedWorkbook } = await import("../hosts/embedded/embedded-workbook");
      const workbook = await createEmbeddedWorkbook();
      const ids: string[] = [];
      const pause = occasionalPause();
      for (const plans of batches) {
        await pause();
        signal?.throwIfAborted();
        const added = await workbook.addSheets(plans);
        // Writing the file would otherwise calculate every sheet without a break.
        for (const id of added) workbook.book.calculated(id, { graphFirst: true });
        ids.push(...added);
      }
      if (batches.length > 1)
        await workbook.select({ sheetId: ids[0], area: { row: 0, column: 0, rows: 1, columns: 1 } });
      return workbook.toXlsx();
    },
  };
}

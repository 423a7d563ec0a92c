import type { SheetPlan } from "../core/sheet/plan";

export interface OutputFile {
  name: string;
  bytes: Uint8Array;
}

/** A file that is made on demand, so that a whole class set need not be in memory at once. */
export interface PlannedFile {
  name: string;
  make(): Promise<Uint8Array>;
}

/** Between `batches` of sheets it lets other events in, as Excel restarts a pane that is blocked for 5 seconds. */
export function plannedFile(name: string, ...batches: ((taken: string[]) => SheetPlan[])[]): PlannedFile {
  return {
    name,
    async make() {
      const { createEmbeddedWorkbook } = await import("../hosts/embedded/embedded-workbook");
      const workbook = await createEmbeddedWorkbook();
      const ids: string[] = [];
      for (const plans of batches) {
        if (ids.length > 0) await new Promise((resolve) => setTimeout(resolve));
        ids.push(...(await workbook.addSheets(plans)));
      }
      if (batches.length > 1)
        await workbook.select({ sheetId: ids[0], area: { row: 0, column: 0, rows: 1, columns: 1 } });
      return workbook.toXlsx();
    },
  };
}

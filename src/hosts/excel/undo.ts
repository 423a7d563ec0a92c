import { UserError } from "../../core/errors";
import { hasApiSet } from "./api-sets";
import { isFromExcel, ranNothing } from "./errors";

/** `Excel.run`, with its options chosen. The work must not rename or delete a sheet, as Excel can't undo those. */
export type Run = <Result>(work: (context: Excel.RequestContext) => Promise<Result>) => Promise<Result>;

/**
 * From ExcelApi 1.20 each sync that writes is a step on the user's undo list, unless its run asks for them to be merged.
 * Before that, a write empties the list. Some builds fail merged runs of one kind only, and with any error code, so each
 * kind of write has its own instance.
 */
export class UndoGroup {
  private merges = true;

  /** Makes `write` one undo step or, if that fails, tries it once unmerged. It must roll itself back when it fails. */
  async run<Result>(write: (run: Run) => Promise<Result>): Promise<Result> {
    const unmerged: Run = (work) => Excel.run(work);
    if (!this.merges || !hasApiSet("1.20")) return write(unmerged);
    try {
      return await write((work) => Excel.run({ mergeUndoGroup: true }, work));
    } catch (error) {
      const cause = error instanceof UserError ? error.cause : error;
      if (!isFromExcel(cause) || ranNothing(cause)) throw error;
      this.merges = false;
      // Excel's error is wrapped when the rollback failed too, and the write can't then be repeated.
      if (cause !== error) throw error;
    }
    try {
      return await write(unmerged);
    } catch (error) {
      // Merging was not the cause.
      if (isFromExcel(error)) this.merges = true;
      throw error;
    }
  }
}

import type { PlannedFile } from "../../../actions/planned-file";
import { type Controls, letEventsIn } from "../use-activity";

/** Makes and zips the files, with progress. Undefined if the user stops it. */
export async function zipFiles(
  files: readonly PlannedFile[],
  { progress, stoppable }: Controls,
): Promise<Uint8Array | undefined> {
  const signal = stoppable();
  const made: Record<string, Uint8Array> = {};
  for (const [index, { name, make }] of files.entries()) {
    progress(`File ${index + 1} of ${files.length}`, index / files.length);
    await letEventsIn();
    try {
      made[name] = await make(signal);
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
  }
  // Workbooks are compressed already.
  return (await import("fflate")).zipSync(made, { level: 0 });
}

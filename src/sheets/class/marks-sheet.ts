import type { SheetPlan } from "../../core/sheet/plan";
import { marksTable } from "../../marking/class/marks-table";
import type { ClassResults } from "../../marking/class/results";
import { LINE_POINTS, wrappedLines } from "../page";
import { tablePlan } from "../table-plan";

/** Excel's limit, in points. */
const TALLEST_ROW = 409;

/** The marks, with long file names and notes wrapped, since a note is what explains a mark. */
export function marksPlan(marking: ClassResults, takenNames: readonly string[]): SheetPlan {
  const table = marksTable(marking);
  const plan = tablePlan("Marks", table, takenNames);
  const rowHeights = table.flatMap((cells, row) => {
    const lines = Math.max(...cells.map((cell, at) => wrappedLines(String(cell ?? ""), plan.columnWidths[at] - 2)));
    return lines > 1 ? [{ row, height: Math.min(lines * LINE_POINTS, TALLEST_ROW) }] : [];
  });
  const regions = plan.regions.map((region) =>
    region.style === "plain" ? { ...region, style: "wrapped" as const } : region,
  );
  // In a wide column, a number sits nearer to the next header than to its own.
  const columnWidths = table[0].map((header, at) =>
    ["score", "out of", "percent"].includes(String(header)) ? String(header).length + 3 : plan.columnWidths[at],
  );
  return { ...plan, regions, rowHeights, columnWidths };
}

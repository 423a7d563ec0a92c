// Apart from table.ts, so that asking this does not load the code that detects tables.
import type { CategoryColumn, Column } from "./table";

export function isFreeText(column: Column): column is CategoryColumn & { isText: true } {
  return column.role === "category" && !!column.isText;
}

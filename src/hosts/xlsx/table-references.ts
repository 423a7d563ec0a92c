// Rewrites table references as plain ranges. The files that we write keep no Excel tables or links to other workbooks,
// and Excel calls a file damaged if a formula names a missing one.
import { parseStructRef, tokenize, tokenTypes } from "@borgar/fx";
import { absoluteAddress, quotedSheet } from "../../core/cells";
import { tableArea } from "../../formulas/tables";
import type { SheetCell, TableDefinition } from "../../formulas/workbook-snapshot";
import { parseArea } from "../areas";
import { textFromFile } from "./file-syntax";
import type { XlsxFile } from "./xlsx-file";
import { descendants } from "./xml";

export function tablesOf(file: XlsxFile): TableDefinition[] {
  return file.entries.flatMap(({ path }, sheet) =>
    file.package.related(path).flatMap((part) => {
      if (part.kind !== "table") return [];
      const table = file.package.tree(part.path);
      const { displayName, name = "", ref = "", headerRowCount = "1", totalsRowCount = "0" } = table.attributes;
      const area = parseArea(ref);
      if (!area) return [];
      return {
        name: displayName ?? name,
        area: { ...area, sheet },
        columns: descendants(table, "tableColumn").map(({ attributes }) => textFromFile(attributes.name ?? "")),
        hasHeader: headerRowCount !== "0",
        hasTotals: totalsRowCount !== "0",
      };
    }),
  );
}

/** "Sales[Cost]" as the cells that it means. */
function rangeOf(
  text: string,
  file: XlsxFile,
  tables: readonly TableDefinition[],
  cell?: SheetCell,
): string | undefined {
  const reference = parseStructRef(text);
  const area = reference && tableArea(reference, tables, cell);
  if (!area) return undefined;
  const address = absoluteAddress(area);
  const prefix = area.sheet === cell?.sheet ? "" : `${quotedSheet(file.entries[area.sheet].name)}!`;
  return prefix + (reference.sections?.includes("this row") ? address.replace(/\$(?=\d)/g, "") : address);
}

/** The formula of `cell`, or of a name, with plain references in place of its tables'. Nothing, if it reads another workbook. */
export function withPlainReferences(
  formula: string,
  file: XlsxFile,
  tables: readonly TableDefinition[],
  cell?: SheetCell,
): string | undefined {
  const pieces = tokenize(formula).map(({ type, value }) => {
    if (type === tokenTypes.STRING || !value.includes("[")) return value;
    return type === tokenTypes.REF_STRUCT ? rangeOf(value, file, tables, cell) : undefined;
  });
  return pieces.includes(undefined) ? undefined : pieces.join("");
}

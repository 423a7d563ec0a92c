// A sheet with batches reads its rows from a data sheet, by formulas. Only those formulas say which sheet that is, so
// either sheet can be renamed or copied.
import type { Content } from "../core/sheet/plan";
import { cellsIn, findArea } from "../core/sheet/reading";
import type { SheetSnapshot } from "../core/sheet/snapshot";
import type { Block } from "./blocks/block";
import { filledWith } from "./blocks/formulas";
import { link } from "./chain";
import type { Design } from "./design";

/** The defined name that marks a data sheet. */
export const DATA_SHEET_MARK = "gridprop_data";
/** The blocks whose formulas are read to find the data sheet. */
export const DATA_LINKS = ["data_rows", "data_checksum", "input", "target"];

/** Undefined for a block that doesn't read the data sheet. */
export function dataLinkContent(block: Block, design: Design, dataSheet: string): Content | undefined {
  const { kind } = block;
  const formula = kind.role !== "calculated" && kind.fromData?.((name) => link(dataSheet, name), { block, design });
  return formula ? filledWith(formula, block) : undefined;
}

/** The sheet whose `input` or `target` a formula reads. */
export function sheetReadBy(formula = ""): string | undefined {
  const [, quoted, bare] =
    /(?:'((?:[^']|'')+)'|(?<![#\p{L}\p{N}_.])([\p{L}\p{N}_.]+))!(?:input|target)\b/iu.exec(formula) ?? [];
  return quoted?.replaceAll("''", "'") ?? bare;
}

/** The sheet that most of the linked cells read, which survives an overtyped one. */
export function dataSheetName(sheet: SheetSnapshot): string | undefined {
  const votes = new Map<string, number>();
  for (const area of DATA_LINKS.flatMap((name) => findArea(sheet, name) ?? [])) {
    for (const cell of cellsIn(area)) {
      const name = sheetReadBy(sheet.formula(cell));
      if (name !== undefined) votes.set(name, (votes.get(name) ?? 0) + 1);
    }
  }
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0];
}

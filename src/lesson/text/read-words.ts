// The words that an iteration sheet holds now.
import { cellAddress, isError } from "../../core/cells";
import { UserError } from "../../core/errors";
import { describeContent, findCell, ifReadable, requireArea, valuesIn } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import type { Block } from "../blocks/block";
import type { Design } from "../design";
import { tokensAlong } from "./token-axes";
import { VOCABULARY, type Vocabulary } from "./vocabulary";

export function readVocabulary(sheet: SheetSnapshot, { layers, tokens: unit = "words" }: Design): Vocabulary {
  const area = requireArea(sheet, VOCABULARY, { rows: layers[0].vocabulary ?? 0, columns: 1 });
  const gap = findCell(area, (cell) => isError(sheet.value(cell)) || (sheet.value(cell) ?? "") === "");
  if (!gap) return { unit, tokens: valuesIn(sheet, area).flat().map(String) };
  const cell = cellAddress(gap);
  const message = `${cell} in ${VOCABULARY} ${describeContent(sheet.value(gap))}, but it must be a token. Undo that change, or type it again.`;
  throw new UserError("broken-sheet", message, { sheet: sheet.name, block: VOCABULARY, cell });
}

export interface CellWords {
  row?: string;
  column?: string;
  /** The token whose number the cell holds. */
  value?: string;
}

/** The tokens that a block's cells stand for. There are none where the vocabulary or `input` can't be read. */
export function wordsOf(
  sheet: SheetSnapshot,
  design: Design,
  block: Block,
): (row: number, column: number) => CellWords {
  const tokens = design.tokens && ifReadable(() => readVocabulary(sheet, design).tokens);
  const input = tokens && ifReadable(() => valuesIn(sheet, requireArea(sheet, "input")));
  if (!tokens || !input) return () => ({});
  const along = (side: "rows" | "columns", index: number): string | undefined => {
    const place = tokensAlong(block, block[side], design)?.(index);
    return place && tokens["token" in place ? place.token : Number(input[place.example]?.[place.step]) - 1];
  };
  const holdsTokens = ["input", "target", "tokens_h", "target_tokens"].includes(block.name);
  const own = holdsTokens ? ifReadable(() => valuesIn(sheet, requireArea(sheet, block.name))) : undefined;
  return (row, column) => ({
    row: along("rows", row),
    column: along("columns", column),
    value: tokens[Number(own?.[row]?.[column]) - 1],
  });
}

/** To follow the tutor's sentence about the cell. */
export function wordsSentence({ row, column, value }: CellWords): string {
  if (value) return ` This number stands for “${value}”.`;
  if (row && column) return ` Its row is for “${row}”, and its column for “${column}”.`;
  return row || column ? ` Its ${row ? "row" : "column"} is for “${row ?? column}”.` : "";
}

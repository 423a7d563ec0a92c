// Words as the labels of rows and columns, and the vocabulary that they come from.
import type { Block } from "../../lesson/blocks/block";
import type { Design } from "../../lesson/design";
import { tokensAlong } from "../../lesson/text/token-axes";
import { VOCABULARY, type Vocabulary } from "../../lesson/text/vocabulary";
import type { Axis } from "../../network/graph/axis";
import { type Panel, plainPanel } from "./panels";
import { textPixels } from "./text-size";

/** The formula for the token in one cell of `input` or `target`. Padding gives `blank`. */
export function tokenIn(block: string, example: number, step: number, blank = ""): string {
  const number = `INDEX(${block},${example + 1},${step + 1})`;
  return `IF(${number}=0,"${blank}",INDEX(${VOCABULARY},${number},1))`;
}

const WIDEST_WORD = 64;

/** The room that a label needs, whichever token it shows. */
export function wordPixels({ tokens }: Vocabulary): number {
  return Math.min(WIDEST_WORD, Math.max(...tokens.map(textPixels)));
}

/** A step's word changes with the batch, so its label is a formula. */
export function wordLabels(block: Block, design: Design, vocabulary: Vocabulary | undefined): Partial<Panel> {
  const labelsOf = (axis: Axis, side: "row" | "column"): Partial<Panel> => {
    const along = tokensAlong(block, axis, design);
    if (!along || !vocabulary) return {};
    const label = (index: number): string => {
      const place = along(index);
      return "token" in place ? vocabulary.tokens[place.token] : `=${tokenIn("input", place.example, place.step, "·")}`;
    };
    return { ["token" in along(0) ? `${side}Label` : `${side}LabelFormula`]: label };
  };
  if (!vocabulary) return {};
  return {
    rowLabelWidth: wordPixels(vocabulary),
    hasWordColumns: !!tokensAlong(block, block.columns, design),
    ...labelsOf(block.rows, "row"),
    ...labelsOf(block.columns, "column"),
  };
}

export function vocabularyPanel({ tokens }: Vocabulary): Panel {
  return plainPanel({
    name: VOCABULARY,
    title: VOCABULARY,
    equations: ["What each number stands for"],
    rows: tokens.length,
    columns: 1,
    rowLabel: (row) => `token ${row + 1}`,
    numberFormat: "@",
    content: { values: tokens.map((token) => [token]) },
  });
}

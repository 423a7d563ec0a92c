// The operations that read a cell of free text. They follow data/prepare/words.ts.
import type { CategoryInput } from "../../data/prepare/preparation";
import { BREAK_PATTERN, WORD_BREAKS } from "../../data/prepare/words";
import type { Node } from "../../network/graph/node";
import { onlyInFormulas } from "./labels";
import { BY_KERNEL, type ModelOperation, recordNode } from "./nodes";

interface OfText {
  input: CategoryInput;
  place: number;
}

/** The text in lower case, with a space for each break and at each end. */
function spacedFormula(cell: string): string {
  const literal = (mark: string): string =>
    mark < " " ? `CHAR(${mark.charCodeAt(0)})` : `"${mark.replace('"', '""')}"`;
  const spaced = WORD_BREAKS.reduce((text, mark) => `SUBSTITUTE(${text},${literal(mark)}," ")`, `LOWER(${cell})`);
  return `IFERROR(" "&${spaced}&" ","")`;
}

const hasWord = (spaced: string, word: string): string => `1-EXACT(SUBSTITUTE(${spaced}," "&${word}&" ",""),${spaced})`;

const SPLIT: ModelOperation<null> = {
  name: "split",
  value: BY_KERNEL,
  text: ({ notation, text }, { operands: [cell] }) => (notation === "formula" ? undefined : `_words(${text(cell)})`),
  cell: (print, { operands: [cell] }) => spacedFormula(print.cell(cell, 0, 0)),
  lambda: (print, { operands: [cell] }) =>
    `${print.helper("spaced", ["entry"], spacedFormula("entry"))}(${print.text(cell)})`,
  python: `def _words(values):
    """For each text, the set of its words in lower case."""
    texts = ("" if _is_null(value) else value if isinstance(value, str) else _text(value) for value in values)
    plain = (unicodedata.normalize("NFC", text.replace("\\u200b", "")).strip().lower() for text in texts)
    return [set(re.split(${JSON.stringify(BREAK_PATTERN)}, text)) for text in plain]`,
  // A pattern finds each word in the text as it is.
  onnx: (print, { operands: [cell] }) => print.of(cell),
};

const WORDS: ModelOperation<OfText> = {
  name: "words",
  value: BY_KERNEL,
  text: ({ notation, text }, { operands: [split], attributes: { place } }) =>
    notation === "formula" ? undefined : `_has_words(${text(split)}, COLUMNS[${place}]["words"])`,
  cell: (print, { operands: [split, words] }, _, slot) => hasWord(print.cell(split, 0, 0), print.cell(words, slot, 0)),
  lambda(print, { operands, attributes: { input } }) {
    if (input.labels.length === 1) return undefined;
    const body = `MAP(TRANSPOSE(words),LAMBDA(word,${hasWord("entry", "word")}))`;
    return `${print.helper("words", ["entry", "words"], body)}(${operands.map(print.text).join()})`;
  },
  python: `def _has_words(texts, words):
    return np.array([[word in text for word in words] for text in texts], dtype=float).reshape(-1, len(words))`,
  onnx(print, { operands: [split], attributes: { input } }) {
    const matches = input.labels.map((word) => {
      const pattern = `(?is)(.*${BREAK_PATTERN})?${word.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&")}(${BREAK_PATTERN}.*)?`;
      return print.node("RegexFullMatch", [print.of(split)], { pattern });
    });
    return print.cast(print.node("Concat", matches, { axis: 1 }), "double");
  },
  work: ({ attributes: { input } }) => 20 * input.labels.length,
};

const IS_FILLED: ModelOperation<null> = {
  name: "is filled",
  value: BY_KERNEL,
  text: () => undefined,
  cell: (print, { operands: [cell] }) => `(IFERROR(TRIM(${print.cell(cell, 0, 0)}),"")<>"")*1`,
  onnx: onlyInFormulas,
};

export function splitIntoWords(cell: Node): Node {
  return recordNode(SPLIT, [cell], 1, null);
}

/** 1 for each of the words that the text has, and 0 for the others. */
export function wordsFound(split: Node, words: Node, of: OfText): Node {
  return recordNode(WORDS, [split, words], of.input.labels.length, of);
}

export function isFilled(cell: Node): Node {
  return recordNode(IS_FILLED, [cell], 1, null);
}

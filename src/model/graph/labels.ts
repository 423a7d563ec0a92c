// The operations that read a category's cell. They follow data/prepare/label-matching.ts.
import { slotsByValue } from "../../data/prepare/label-matching";
import type { CategoryInput } from "../../data/prepare/preparation";
import type { Node } from "../../network/graph/node";
import { BY_KERNEL, type ModelOperation, recordNode } from "./nodes";

interface OfCategory {
  input: CategoryInput;
  place: number;
}

const SPACE = "[\\s\\p{Z}]";

/** For each label, the number or truth value that also matches it, if any. */
function valuesOf(input: CategoryInput): (number | boolean | undefined)[] {
  const values = new Map([...slotsByValue(input)].map(([value, slot]) => [slot, value]));
  return input.labels.map((_, slot) => values.get(slot));
}

const literal = (value: number | boolean): string => String(value).toUpperCase();

function sameText({ conventions }: CategoryInput, ...texts: [string, string]): string {
  return `EXACT(${texts.map((text) => (conventions?.caseSensitive ? `TRIM(${text})` : `LOWER(TRIM(${text}))`)).join()})`;
}

/** A formula that is TRUE where `cell` matches one label. `label` is a cell that holds that label. */
export function labelTest(input: CategoryInput, slot: number, cell: string, label: string): string {
  const [value, asText] = [valuesOf(input)[slot], sameText(input, cell, label)];
  // As text, 1.5 and TRUE are spelled in the user's language, so they are compared as values.
  if (value === undefined) return `AND(ISTEXT(${cell}),${asText})`;
  return `IF(ISTEXT(${cell}),${asText},AND(${cell}<>"",${cell}=${literal(value)}))`;
}

/**
 * Matches a label whatever its spacing and, unless that tells labels apart, its case. Nothing in it is taken as a
 * pattern. A program may have written the number 7 as 7 or as 7.0.
 */
function labelPattern({ conventions }: CategoryInput, label: string, value?: number | boolean): string {
  const escaped = (word: string): string => word.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&");
  const spellings = [label.split(/\s+/).map(escaped).join(`${SPACE}+`)];
  if (typeof value === "number") spellings.push(escaped(String(value)) + (Number.isInteger(value) ? "(\\.0+)?" : ""));
  return `${conventions?.caseSensitive ? "" : "(?i)"}${SPACE}*(${spellings.join("|")})${SPACE}*`;
}

const ONE_HOT: ModelOperation<OfCategory> = {
  name: "labels",
  value: BY_KERNEL,
  text: ({ notation, text }, { operands: [cell], attributes: { place } }) =>
    notation === "formula" ? undefined : `_one_hot(${text(cell)}, COLUMNS[${place}])`,
  cell: (print, { operands: [cell, labels], attributes: { input } }, _, slot) =>
    `IFERROR(IF(${labelTest(input, slot, print.cell(cell, 0, 0), print.cell(labels, slot, 0))},1,0),0)`,
  lambda(print, { operands, attributes: { input } }) {
    if (input.labels.length === 1) return undefined;
    const [cell, labels] = operands.map(print.text);
    const test = `IF(ISTEXT(entry),${sameText(input, 'SUBSTITUTE(entry,"\u00a0"," ")', 'SUBSTITUTE(label,"\u00a0"," ")')}*1,0)`;
    const byText = `${print.helper("labels", ["entry", "labels"], `MAP(TRANSPOSE(labels),LAMBDA(label,${test}))`)}(${cell},${labels})`;
    const values = valuesOf(input);
    if (values.every((value) => value === undefined)) return byText;
    const list = values.map((value) => (value === undefined ? '""' : literal(value))).join();
    return `${byText}+IF(IFERROR(${cell}="",TRUE),0,(${cell}={${list}})*1)`;
  },
  python: `def _one_hot(values, column):
    return (_places(values, column)[:, None] == np.arange(len(column["labels"]))) * 1.0`,
  onnx(print, { operands: [cell], attributes: { input } }) {
    const values = valuesOf(input);
    const matches = input.labels.map((label, slot) =>
      print.node("RegexFullMatch", [print.of(cell)], { pattern: labelPattern(input, label, values[slot]) }),
    );
    return print.cast(print.node("Concat", matches, { axis: 1 }), "double");
  },
};

/** 1 for the label that the cell matches, and 0 for the others. */
export function oneHot(cell: Node, labels: Node, of: OfCategory): Node {
  return recordNode(ONE_HOT, [cell, labels], of.input.labels.length, of);
}

export function onlyInFormulas(): never {
  throw new Error("Only formulas give flags from the graph.");
}

const UNSEEN: ModelOperation<CategoryInput> = {
  name: "unseen",
  value: BY_KERNEL,
  text: () => undefined,
  cell(print, { operands: [given, matches, rareLabels], attributes: { conventions = {} } }) {
    const cell = print.cell(given, 0, 0);
    const isUnmatched = `AND(${print.cell(matches, 0, 0)}=0,IFERROR(TRIM(${cell}),"")<>"")`;
    if (!rareLabels) return `${isUnmatched}*1`;
    const { codeDigits, caseSensitive } = conventions;
    const number = codeDigits ? `TEXT(${cell},"${"0".repeat(codeDigits)}")` : `SUBSTITUTE(${cell},",",".")`;
    const [text, rare] = [`IF(ISNUMBER(${cell}),${number},TRIM(${cell}))`, print.text(rareLabels)];
    return `IF(${isUnmatched},(SUMPRODUCT(${caseSensitive ? `EXACT(${rare},${text})` : `(${rare}=${text})`}*1)=0)*1,0)`;
  },
  onnx: onlyInFormulas,
};

/** 1 where the cell is filled, has no `matches` among the labels, and is none of the rare ones either. */
export function unseen(input: CategoryInput, cell: Node, matches: Node, rareLabels?: Node): Node {
  return recordNode(UNSEEN, [cell, matches, ...(rareLabels ? [rareLabels] : [])], 1, input);
}

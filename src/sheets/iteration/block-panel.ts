// How one block looks on the page.
import type { Content } from "../../core/sheet/plan";
import type { Pass, StyleName } from "../../core/sheet/styles";
import {
  type Block,
  blockShape,
  type CalculatedBlock,
  isCalculated,
  isGiven,
  operandsOf,
} from "../../lesson/blocks/block";
import { captionOf, equationOf } from "../../lesson/blocks/captions";
import { labelledEquation, labelOf, labelsOf } from "../../lesson/blocks/labels";
import type { Design } from "../../lesson/design";
import { shortAxisLabel } from "../../lesson/headings";
import type { Labels } from "../../lesson/lesson";
import { is } from "../../network/graph/node";
import { APPLY } from "../../network/graph/operations/elementwise";
import { NUMBER_WIDTH } from "./canvas";
import type { Panel } from "./panels";
import { wordLabels } from "./word-labels";

/** The letters that head the columns of these blocks. */
const LETTERS = new Map([
  ["activations", "h"],
  ["output", "y"],
]);

function passOf({ section }: Block): Pass {
  if (section === "forward" || section === "backward" || section === "update") return section;
  return section === "given" || section === "batch" ? "given" : "aside";
}

/** A block without content is one for the student to fill in. */
export function cellStyle(block: Block, design: Design, content: Content | undefined): StyleName {
  if (!content) return "answerCells";
  const pass = passOf(block);
  if (isGiven(block) && "values" in content && !design.exercise) return "givenCells";
  return pass === "given" ? "asideCells" : `${pass}Cells`;
}

/** "delta_hidden_activations_2" is "delta", "moment1_W_h_new" is "moment1_new", and "input_gate_t2_h" is "input_gate". */
function briefName(name: string): string {
  const role =
    /^(?:hidden_)?(activations|delta|slope|error|gradient|velocity|direction|moment\d|corrected\d)(_|$)/.exec(
      name,
    )?.[1];
  if (role) return name.endsWith("_new") ? `${role}_new` : role;
  // Weights keep their names.
  return name.replace(/^([a-z]{4,}(?:_[a-z]{3,})*?)(?:_t\d+|_head\d+)?_[ho](?:_\d+)*(?=_[a-z]+$|$)/, "$1");
}

/** Softmax goes by its name, as the blocks that its formula divides are off the page. */
function softmaxEquation({ node }: CalculatedBlock, design: Design): string | undefined {
  const sums = node?.label.kind === "softmax" ? node.customGradient?.operand.label?.name : undefined;
  if (!sums) return undefined;
  const isMasked = !node?.operands[0].label?.isWorking;
  return `${isMasked ? "masked " : ""}softmax(${labelOf(sums, design)})`;
}

/** The equation in full, then with its activation by name, then with brief names for operands that can't be confused, and last with letters. */
export function equationsOf(block: CalculatedBlock, design: Design): string[] {
  const softmax = softmaxEquation(block, design);
  if (softmax) return [softmax];
  const full = labelledEquation(equationOf(block, design), design);
  const operands = operandsOf(block);
  const { node } = block;
  const name = node?.label.kind === "activations" && is(node, APPLY) && node.attributes.name;
  const call = name && `${name}(${labelOf(operands[0], design)})`;
  const named = call && call.length < full.length ? call : full;
  const isClear = (word: string): boolean =>
    operands.includes(word) && operands.every((other) => other === word || briefName(other) !== briefName(word));
  const brief = named.replace(/\w+/g, (word) => (isClear(word) ? briefName(word) : word));
  const lettered = brief.replace(
    /\w+/g,
    (word) => (brief.includes(" ") && labelsOf(design).size === 0 && LETTERS.get(word)) || word,
  );
  // A bare name would not read as an equation.
  return [...new Set([full, named, brief, lettered, lettered.replace(/^sigmoid\(/, "σ(")])].map((equation) =>
    /^\w+$/.test(equation) ? `= ${equation}` : equation,
  );
}

export function blockPanel(block: Block, design: Design, labels: Labels, content: Content | undefined): Panel {
  const pass = passOf(block);
  const isExplained = isCalculated(block) && content && block.section !== "scores";
  const captions = block.section === "scores" ? [captionOf(block, design)] : [];
  return {
    name: block.name,
    title: labelOf(block.name, design),
    ...(labelsOf(design).has(block.name) && { formulaName: block.name }),
    equations: isExplained ? equationsOf(block, design) : captions,
    ...blockShape(block),
    rowLabel: shortAxisLabel(block.rows, design, labels),
    columnLabel: shortAxisLabel(block.columns, design, labels),
    ...wordLabels(block, design, labels.vocabulary),
    pass,
    style: cellStyle(block, design, content),
    cellWidth: NUMBER_WIDTH,
    content,
    shaded: block.shaded,
  };
}

// What people see a block called. Z1 and dW1 are cell addresses to Excel, so formulas always use the blocks' names.
import { fieldError } from "../../network/fields";
import type { Labelled } from "../../network/graph/node";
import { bracketed, PRECEDENCE } from "../../network/graph/text";
import { gradientName } from "../../network/iteration-graph";
import { newName } from "../../network/layers/names";
import { isTextbook } from "../../network/notation";
import type { Design } from "../design";
import { type Block, isGiven, isLessonStep, isParameter } from "./block";
import { blocksOf } from "./blocks";
import { graphOf } from "./iteration-blocks";

const DATA_SYMBOLS = new Map([
  ["input", "X"],
  ["target", "Y"],
]);

const SYMBOLS = new Map([
  ...["hidden_input", "w_output", "sums"].map((stem) => [stem, "Z"] as const),
  ...["hidden_activations", "output", "state"].map((stem) => [stem, "A"] as const),
  ["queries", "Q"],
  ["keys", "K"],
  ["values", "V"],
  ["cell", "C"],
]);

/** From 1, and inside a residual, "2.1". */
function layerNumber({ label: { layer, suffix = "" } }: Labelled): string {
  return suffix.split("_").slice(1).join(".") || String(layer + 1);
}

/** W_q_h is Wq1, hidden_input_2 is Z2, and state_t3_h is A1_t3. */
function symbolOf(block: Block): string | undefined {
  const { node, name } = block;
  if (!node) return DATA_SYMBOLS.get(name);
  const [, stem, step = ""] = /^(.+?)(_t\d+)?(?:_[ho])?(?:_\d+)*$/.exec(name)!;
  const letters = isParameter(block) ? stem.replace("_", "") : SYMBOLS.get(stem);
  return letters && letters + layerNumber(node) + step;
}

/** "dZ1", or for a label in words, "d(net input)". */
function derivative(label: string): string {
  return `d${/^[a-z]{2}/.test(label) ? `(${label})` : bracketed(label)}`;
}

/** The label that follows from that of the block which this one belongs to. */
function derivedLabel(
  { name, node, parameter }: Block,
  design: Design,
  labels: Map<string, string>,
): string | undefined {
  const owner = parameter && labels.get(parameter);
  if (owner && name === newName(parameter)) return `${owner}${owner.includes(" ") ? " " : "_"}new`;
  if (!isTextbook(design)) return undefined;
  if (owner) return name === gradientName(parameter) ? derivative(owner) : undefined;
  const { of, role } = node?.label.adjoint ?? {};
  const labelAt = (other = of): string | undefined => labels.get(other?.label?.name ?? "");
  if (role === "slope") return labelAt(of?.operands[0])?.replace(/.+/, "g′($&)");
  // With cross-entropy, output − target is the gradient at the sums, and not at the output.
  const { error, errorAt } = graphOf(design).loss;
  const isGradient = node === error ? errorAt === of : of?.error?.name === name;
  const source = isGradient && labelAt();
  return source ? derivative(source) : undefined;
}

const cache = new WeakMap<Design, Map<string, string>>();

/** By name, for the blocks that have a label. */
export function labelsOf(design: Design): ReadonlyMap<string, string> {
  if (cache.has(design)) return cache.get(design)!;
  const own = new Map(Object.entries(design.labels ?? {}));
  const labels = new Map<string, string>();
  for (const block of own.size > 0 || isTextbook(design) ? blocksOf(design) : []) {
    const label = own.get(block.name) || (isTextbook(design) && symbolOf(block)) || derivedLabel(block, design, labels);
    if (label && label !== block.name) labels.set(block.name, label);
  }
  cache.set(design, labels);
  return labels;
}

export function labelOf(name: string, design: Design): string {
  return labelsOf(design).get(name) ?? name;
}

/** "Z1 (hidden_input)", so that the reader knows what to type. */
export function labelAndName(name: string, design: Design): string {
  return labelsOf(design).has(name) ? `${labelOf(name, design)} (${name})` : name;
}

export function labelledEquation(equation: string, design: Design): string {
  return equation.replace(/\w+/g, (word) => {
    const label = labelsOf(design).get(word === "rate" ? "learning_rate" : word);
    return label ? bracketed(label, PRECEDENCE.power) : word;
  });
}

/** A name with no underscore, such as output, is an ordinary word too, and is left unless it is in braces. */
export function labelledProse(text: string, design: Design): string {
  return text.replace(/\{(\w+)\}|\w+_\w+/g, (word, marked?: string) => labelOf(marked ?? word, design));
}

/** Labels the first mention of a block. Any later one may be in a formula. */
export function labelledMessage(message: string, name: string, design: Design): string {
  return message.replace(new RegExp(`\\b${name}\\b`), () => labelAndName(name, design));
}

/** Refuses a spec's label that belongs to no block in either notation, or that would be taken for another block. */
export function assertLabelsFit(design: Design): void {
  if (!design.labels) return;
  const blocks = blocksOf({ ...design, notation: "textbook" });
  const isName = (text: string): boolean => blocks.some(({ name }) => name === text);
  for (const [name, label] of Object.entries(design.labels)) {
    const choices = blocks.filter((block) => isGiven(block) || isLessonStep(block)).map((block) => block.name);
    if (!isName(name)) throw fieldError(`labels.${name}`, `is not a block. The blocks are ${choices.join(", ")}`);
    if (label !== name && isName(label))
      throw fieldError(`labels.${name}`, `is ${label}, which is another block's name`);
  }
}

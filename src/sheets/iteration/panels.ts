// How one block looks on the page.
import type { Panel } from "../page";
import type { Content } from "../plan";
import type { StyleName } from "../styles";
import { type Axis, type Block, isCalculated, isGiven, isLessonStep, shapeOf } from "./block";
import { captionOf, equationOf } from "./captions";
import type { Architecture, Design } from "./design";
import { firstClassNumber } from "./formulas";
import type { Labels } from "./lesson";

/** Room for an exercise's "waits for delta_hidden_activations". */
const WAITING_COLUMNS = 3;

export function axisLabel(axis: Axis, design: Architecture, labels: Labels): ((index: number) => string) | undefined {
  switch (axis.of) {
    case "rows":
      return (row) => `row ${row + 1}`;
    case "heldOutRows":
      return (row) => `held out ${row + 1}`;
    case "classes":
      return (index) => labels.classes?.[index] ?? String(index + firstClassNumber(design));
    case "history":
      return (column) => ["iteration", "loss"][column];
    case "units":
      if (axis.layer < 0) return (unit) => labels.inputs?.[unit] ?? `input ${unit + 1}`;
      if (axis.layer === design.layers.length - 1) return (unit) => labels.outputs?.[unit] ?? `output ${unit + 1}`;
      return (unit) => (design.layers.length > 2 ? `hidden ${axis.layer + 1}.${unit + 1}` : `hidden ${unit + 1}`);
    default:
      return undefined;
  }
}

function styleOf(block: Block, design: Design, content: Content | undefined): StyleName {
  if (!content) return "answer";
  if (!("values" in content) || design.exercise) return "calculated";
  if (block.kind === "history") return "plain";
  return isGiven(block) ? "editable" : "record";
}

/** A block without content is one for the student to fill in. */
export function blockPanel(block: Block, design: Design, labels: Labels, content: Content | undefined): Panel {
  const { rows, columns } = shapeOf(block);
  const prefixed = (prefix: string, axis: Axis): Panel["rowLabel"] => {
    const label = axisLabel(axis, design, labels);
    return label && block.kind === "confusion" ? (index) => `${prefix} ${label(index)}` : label;
  };
  const showsEquation = content && isLessonStep(block) && isCalculated(block);
  return {
    name: block.name,
    title: block.name,
    caption: captionOf(block, design),
    equation: showsEquation ? `= ${equationOf(block, design)}` : undefined,
    rows,
    columns,
    corner: `${rows} × ${columns}`,
    rowLabel: prefixed("actual", block.rows),
    columnLabel: prefixed("predicted", block.columns),
    style: styleOf(block, design, content),
    overhang: design.exercise && content && isCalculated(block) ? Math.max(0, WAITING_COLUMNS - columns) : 0,
    content,
  };
}

// A gradient check: one weight is nudged both ways, and the central difference of the loss is shown beside the gradient
// that its update uses.
import { UserError } from "../../core/errors";
import { build, maximum } from "../../core/matrix";
import type { Content, SheetPlan } from "../../core/sheet/plan";
import { requireNumbers } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { axisLabel } from "../../lesson/blocks/axis-labels";
import { type Block, blockShape, type CalculatedBlock, isCalculated, operandsOf } from "../../lesson/blocks/block";
import { blocksOf } from "../../lesson/blocks/blocks";
import { captionOf } from "../../lesson/blocks/captions";
import { formulaContent } from "../../lesson/blocks/formulas";
import { blocksToLoss, lessonPass } from "../../lesson/blocks/forward-blocks";
import { labelAndName } from "../../lesson/blocks/labels";
import { layerNames, unitPhrase } from "../../lesson/blocks/names";
import { type ParameterBlock, parameterBlocks } from "../../lesson/blocks/parameter-blocks";
import { link } from "../../lesson/chain";
import { activationOf, type Design } from "../../lesson/design";
import type { Parameter } from "../../lesson/explain/explain";
import { gradientName, usesDeltaRule } from "../../network/iteration-graph";
import { isBias, isDense } from "../../network/layers/kinds";
import { newName } from "../../network/layers/names";
import { columnsFor, Page, type Panel } from "../page";
import { freeSheetName } from "../sheet-names";
import { gradientComparison, ruleName } from "./gradient-verdict";

const DIRECTIONS = [
  { suffix: "plus", sign: "+", heading: "Nudged up" },
  { suffix: "minus", sign: "-", heading: "Nudged down" },
] as const;
const GRADIENT_FORMAT = "0.000000E+00";

/**
 * The nudge: 1e-5, balancing truncation against rounding error, and smaller where the weight multiplies large inputs.
 */
function epsilonFor(sheet: SheetSnapshot, input: string | undefined, from = 0): number {
  const carried = input ? requireNumbers(sheet, input).map((row) => Math.abs(row[from] ?? 0)) : [];
  return Number(`1e${-5 - Math.floor(Math.log10(maximum([1, ...carried])))}`);
}

/** The block that holds a parameter, and where its gradient comes from. */
export function locateParameter(
  design: Design,
  { block, layer, from }: Parameter,
): { block: ParameterBlock; source: Block["operands"] } {
  const found = parameterBlocks(design).find((other) =>
    block ? other.name === block : other.layer === layer && isBias(other.key) === (from === undefined),
  );
  // A frozen bias has no gradient on the sheet, so this asks what it would be made from.
  const steps = blocksOf({ ...design, trainBias: true }).filter(({ parameter }) => found && parameter === found.name);
  if (found) return { block: found, source: steps.find(({ operands }) => operands.delta)?.operands ?? {} };
  throw new UserError("not-found", `The sheet has no block ${block ?? layerNames(design, layer).bias}.`, { block });
}

/** The blocks from a parameter's gradient to its new value, renamed. A right gradient doesn't make a right step. */
function updateAgain(design: Design, parameter: string): CalculatedBlock[] {
  const renamed = new Map([[gradientName(parameter), gradientName(parameter)]]);
  return blocksOf(design)
    .filter(isCalculated)
    .flatMap((block) => {
      if (block.parameter !== parameter || !operandsOf(block).some((name) => renamed.has(name))) return [];
      renamed.set(block.name, ruleName(block.name));
      const operands = Object.entries(block.operands).map(([part, name]) => [part, renamed.get(name) ?? name] as const);
      return { ...block, name: ruleName(block.name), operands: Object.fromEntries(operands) };
    });
}

export function gradientCheckPlan(
  sheet: SheetSnapshot,
  design: Design,
  parameter: Parameter,
  takenNames: readonly string[],
): SheetPlan {
  const { layer, unit, from } = parameter;
  if (design.exercise)
    throw new UserError("not-allowed", "An exercise has no gradient check, as that would give its answers away.", {
      sheet: sheet.name,
    });
  if (activationOf(design, layer) === "step")
    throw new UserError("not-allowed", "A step unit has no slope to check.", { sheet: sheet.name });
  const { block: source, source: gradientSource } = locateParameter(design, parameter);
  const nudged = source.name;
  const delta = gradientSource.delta;
  const blocks = blocksOf(design);

  const panelOf = (block: Block, content: Content, caption = captionOf(block, design)): Panel => ({
    name: block.name,
    title: labelAndName(block.name, design),
    caption,
    ...blockShape(block),
    corner: `${block.rows.size} × ${block.columns.size}`,
    rowLabel: axisLabel(block.rows, design, {}),
    columnLabel: axisLabel(block.columns, design, {}),
    style: "values" in content ? "record" : "calculated",
    content,
  });
  const isFrozen = isBias(source.key) && !design.trainBias;
  const readFrom = isFrozen ? delta : usesDeltaRule(design) ? newName(nudged) : gradientName(nudged);
  const update = updateAgain(design, nudged);
  const read = ["loss", readFrom, newName(nudged), ...update.flatMap(operandsOf)];
  const isUsed = ({ section, name, kind }: Block): boolean =>
    (section === "given" && kind.role !== "state") || section === "batch" || read.includes(name);
  const copies = blocks
    .filter((block) => isUsed(block) && block.name !== "in_batch")
    .map((block) => panelOf(block, { arrayFormula: `=${link(sheet.name, block.name)}` }));
  const { rows, columns } = blockShape(source);
  const mask = build(rows, columns, (row, column) => Number(row === unit && column === (from ?? 0)));
  const cell = { rows: 1, columns: 1, style: "editable" } as const;
  const controls: Panel[] = [
    panelOf({ ...source, name: "nudged" }, { values: mask }, `The 1 picks a cell of ${nudged}`),
    {
      ...cell,
      name: "epsilon",
      title: "epsilon",
      caption: "The size of the nudge",
      content: { values: [[epsilonFor(sheet, gradientSource.input, from)]] },
    },
  ];
  const passes = DIRECTIONS.map(({ suffix, sign, heading }) => {
    const result = (name: string): string => `${name}_${suffix}`;
    const parameterName = (name: string): string => (name === nudged ? result(name) : name);
    const pass = blocksToLoss(design, {
      ...lessonPass(design),
      section: "support",
      result,
      parameter: parameterName,
    }).filter(isCalculated);
    const moved = panelOf(
      { ...source, name: result(nudged) },
      { arrayFormula: `=${nudged}${sign}epsilon*nudged` },
      `${nudged} ${sign} epsilon × nudged`,
    );
    return {
      heading,
      pass,
      panels: [moved, ...pass.map((block) => panelOf(block, formulaContent(block, design)))],
    };
  });

  const { quantities, verdict } = gradientComparison(
    design,
    source,
    passes.map(({ pass }) => pass),
    isFrozen ? delta : undefined,
  );
  const working = quantities.map(({ name, caption, formula, isCount }): Panel => ({
    name,
    title: name,
    caption,
    rows: 1,
    columns: 1,
    style: "calculated",
    numberFormat: isCount ? undefined : "0.0000E+00",
    content: { arrayFormula: `=${formula}` },
  }));

  const everything = [...copies, ...controls, ...passes.flatMap(({ panels }) => panels)];
  const page = new Page(freeSheetName(`Gradient ${nudged}`, takenNames), columnsFor(everything, 14));
  const edge = from === undefined ? "the bias of" : `the weight from ${unitPhrase(design, layer - 1, from)} to`;
  const subject = isDense(design.layers[layer])
    ? `${edge} ${unitPhrase(design, layer, unit)}`
    : `row ${unit + 1}, column ${(from ?? 0) + 1} of ${nudged}`;
  page.title("Gradient check", "gridprop_gradient");
  page.paragraph(
    `Backpropagation claims to find the slope of the loss along each weight. This sheet measures that slope instead, ` +
      `for ${subject} on the sheet ${sheet.name}: it nudges the value up and down, and ` +
      `runs the rows forward each time. It follows that sheet live. Move the 1 in nudged to try another cell.`,
  );
  page.paragraph(
    isFrozen
      ? `The biases are frozen, so that sheet takes no step here. Backpropagation's slope is read from ${delta}.`
      : usesDeltaRule(design)
        ? `Backpropagation's slope is read from the step that the sheet takes, from ${nudged} to ${newName(nudged)}.`
        : `Backpropagation's slope is read from ${readFrom}, before the update rule makes a step of it.`,
  );
  page.figures(
    [
      { label: "Measured slope", formula: "=measured_slope", numberFormat: GRADIENT_FORMAT },
      { label: "Backpropagation's slope", formula: "=backprop_slope", numberFormat: GRADIENT_FORMAT },
    ],
    3,
  );
  page.figures([{ name: "verdict", label: "Verdict", formula: `=${verdict}` }], 12);
  page.heading("The nudge and the two slopes");
  page.panels([...controls, ...working]);
  for (const { heading, panels } of passes) {
    page.heading(heading);
    page.panels(panels);
  }
  if (update.length > 0) {
    page.heading("The step that the update rule gives", "subheading");
    page.panels(update.map((block) => panelOf(block, formulaContent(block, design))));
  }
  page.heading("From the iteration sheet", "subheading");
  page.panels(copies);
  return page.plan();
}

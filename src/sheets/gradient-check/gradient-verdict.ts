// The formulas by which a gradient check compares its two gradients, or says why it can't.
import type { Block, CalculatedBlock } from "../../lesson/blocks/block";
import { lessonPass } from "../../lesson/blocks/forward-blocks";
import { lossRows } from "../../lesson/blocks/reduction";
import type { Design } from "../../lesson/design";
import { gradientName, usesDeltaRule } from "../../network/iteration-graph";
import { newName } from "../../network/layers/names";
import { hasTokenTargets } from "../../network/loss-graph";
import { isTextbook } from "../../network/notation";

/** One named cell of the working. */
export interface Quantity {
  name: string;
  caption: string;
  formula: string;
  isCount?: boolean;
}

/** A block of the update, as the gradient check works it out again. */
export function ruleName(name: string): string {
  return `${name}_rule`;
}

function divisorFormula(design: Design): string {
  if (design.reduction === "sum") return "";
  return hasTokenTargets(design.layers) ? `/SUM(IF(${lessonPass(design).target}>0,1,0))` : `/${lossRows(design)}`;
}

/** `plus` and `minus` are the two nudged passes. A frozen bias takes no step, so its slope is read from `frozenDelta`. */
export function gradientComparison(
  design: Design,
  { name: nudgedBlock, layer }: Block,
  [plus, minus]: readonly CalculatedBlock[][],
  frozenDelta: string | undefined,
): { quantities: Quantity[]; verdict: string } {
  const isFrozen = frozenDelta !== undefined;
  const reached = plus.map((up, i) => ({ up, down: minus[i] })).filter(({ up }) => up.layer >= layer);
  const shifts = new Set(
    reached.flatMap(({ up, down }) => (up.operands.sums ? `ABS(${up.operands.sums}-${down.operands.sums})` : [])),
  );
  const crossings = reached.flatMap(({ up, down }) => up.kind.crossings?.(up, down) ?? []);
  const isFromStep = !isFrozen && usesDeltaRule(design);
  const { input, target: given } = lessonPass(design);
  const target = plus.findLast(({ name }) => /^target_(one_hot|steps)/.test(name))?.name ?? given;
  const updated = newName(nudgedBlock);
  // A central difference is off by a term in the cube of the nudge, and by the rounding of the two losses.
  const truncation = `largest_shift^3*(ROWS(${input.name})+loss_plus)/epsilon`;
  const lossRounding = `1E-14*(1+loss_plus+SUM(ABS((${target}-output_plus)*w_output_plus)))/epsilon`;
  const stepRounding = !isFromStep ? "" : `+2E-15*ABS(SUM(nudged*${nudgedBlock})/learning_rate)`;

  const quantities: Quantity[] = [
    {
      name: "measured_slope",
      caption: "(loss_plus − loss_minus) / (2 × epsilon)",
      formula: "(loss_plus-loss_minus)/(2*epsilon)",
    },
    {
      name: "backprop_slope",
      ...(isFrozen
        ? {
            caption: `From ${frozenDelta}`,
            formula: `${isTextbook(design) ? "" : "-"}SUM(${frozenDelta}*TRANSPOSE(nudged))${divisorFormula(design)}`,
          }
        : !isFromStep
          ? { caption: `From ${gradientName(nudgedBlock)}`, formula: `SUM(nudged*${gradientName(nudgedBlock)})` }
          : {
              caption: `(${nudgedBlock} − ${updated}) / learning_rate`,
              formula: `SUM(nudged*(${nudgedBlock}-${updated}))/learning_rate`,
            }),
    },
    { name: "largest_shift", caption: "The most that a sum moves", formula: `MAX(${[...shifts].join(",")})/2` },
    { name: "curve_error", caption: "A bound, as the loss curves", formula: truncation },
    { name: "rounding_error", caption: "A bound, as digits are lost", formula: lossRounding + stepRounding },
  ];
  const due = isFrozen ? nudgedBlock : ruleName(updated);
  if (!isFromStep)
    quantities.push({ name: "step_error", caption: `${updated} − ${due}`, formula: `SUM(nudged*(${updated}-${due}))` });
  if (crossings.length > 0)
    quantities.push({ name: "corners", caption: "Sums that cross 0", formula: crossings.join("+"), isCount: true });

  const error = "(curve_error+rounding_error)";
  const isClose = `ABS(measured_slope-backprop_slope)<=0.0001*ABS(measured_slope)+${error}`;
  const lossesDiffer =
    "ABS((loss_plus+loss_minus)/2-loss)>0.000001*loss_plus+(largest_shift^2+1E-14)*(ROWS(input)+loss_plus)";
  const isMatch = `AND(${isClose},${error}<=0.001*ABS(measured_slope),NOT(${lossesDiffer}))`;
  const stepDiffers = `ABS(step_error)>0.000001*ABS(SUM(nudged*(${due}-${nudgedBlock})))+1E-14*ABS(SUM(nudged*${due}))`;
  const numbers = ["measured_slope", "backprop_slope", "loss", ...(isFromStep ? [] : ["step_error"])];
  /** The first that applies is the verdict. */
  const cases: ([condition: string, verdict: string] | false)[] = [
    ["OR(MAX(nudged)<>1,SUMSQ(nudged)<>1)", "Can't tell: nudged needs one 1, and 0 in its other cells"],
    ["N(epsilon)<=0", "Can't tell: epsilon must be a number above 0"],
    isFromStep && ["IF(ISNUMBER(learning_rate),learning_rate=0,FALSE)", "Can't tell: at a rate of 0 there is no step"],
    [`COUNT(${numbers.join(",")})<${numbers.length}`, "Can't tell: a cell holds no number. Check the iteration sheet"],
    !isFromStep && [`AND(${isClose},${stepDiffers})`, `The step is wrong: ${updated} does not follow the update rule`],
    [isMatch, "They agree"],
    crossings.length > 0 && ["corners>0", "Can't tell: a sum sits on ReLU's corner at 0, where there is no one slope"],
    [`AND(${isClose},curve_error>rounding_error,largest_shift>0.0001)`, "Can't tell: make epsilon smaller"],
    [lossesDiffer, "Can't tell: the iteration sheet's loss is not this network's. Check that sheet"],
    [isClose, "Can't tell: the slope is too near 0 to measure with this epsilon"],
  ];
  const verdict = cases
    .filter((entry) => entry !== false)
    .reduceRight((otherwise, [condition, text]) => `IF(${condition},"${text}",${otherwise})`, '"They differ"');
  return { quantities, verdict };
}

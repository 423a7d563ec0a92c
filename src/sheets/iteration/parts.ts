// What an iteration sheet shows, before any of it has a place.
import { FORMAT_VERSION, type Setting, SETTINGS_NAMES } from "../../core/sheet/settings";
import { counted } from "../../core/wording";
import { unitsOf } from "../../lesson/blocks/axis-labels";
import type { Block } from "../../lesson/blocks/block";
import { blocksOf } from "../../lesson/blocks/blocks";
import { captionOf } from "../../lesson/blocks/captions";
import { startingContents } from "../../lesson/blocks/contents";
import { labelsOf } from "../../lesson/blocks/labels";
import { architectureText, type Design, designSettings, hasDropout, STARTING_RATE } from "../../lesson/design";
import { shortAxisLabel } from "../../lesson/headings";
import { designOf, type Lesson, type Scaling } from "../../lesson/lesson";
import { OPTIMIZERS } from "../../network/optimizers";
import type { HeadlineFigure } from "../page";
import { blockFormats } from "./block-formats";
import { blockPanel } from "./block-panel";
import { type Diagram, diagramOf } from "./charts";
import { type Exhibits, exhibitsOf } from "./exhibits";
import { type Panel, plainPanel } from "./panels";

/** Past this many examples, or this many rows, a block would push the rest of the iteration off the page. */
const MOST_ON_THE_PAGE = { examples: 20, rows: 40 };

export interface SheetParts {
  title: string;
  design: Design;
  paragraphs: string[];
  figures: HeadlineFigure[];
  /** Every block but the headline figures, in calculation order. */
  blocks: Block[];
  /** With `isBrief`, numbers that are not small have two decimals. */
  panelOf(block: Block, isBrief: boolean): Panel;
  /** Whether the block lies in the table beside the page, which has a row for each example. */
  isLong(block: Block): boolean;
  hasTable: boolean;
  exhibits: Exhibits;
  diagram?: Diagram;
  scaling: Panel[];
  settings: Panel;
}

function hasManyRows({ rows }: Block): boolean {
  if (rows.of === "rows" || rows.of === "heldOutRows") return rows.size > MOST_ON_THE_PAGE.examples;
  const examples = rows.of === "positions" ? rows.examples : undefined;
  return !!examples && (examples.size > MOST_ON_THE_PAGE.examples || rows.size > MOST_ON_THE_PAGE.rows);
}

function summary(design: Design): string {
  const activations = design.layers
    .map((config) =>
      [config.kind !== "dense" && config.kind, "activation" in config && config.activation]
        .filter(Boolean)
        .join(" with "),
    )
    .join(", ");
  const loss = `${design.loss} loss ${design.reduction === "mean" ? "averaged" : "summed"} over the rows`;
  const extras = [
    design.batchSize && `batches of ${counted(design.batchSize, "row")}`,
    design.weightDecay && "weight decay",
    hasDropout(design) && "dropout",
  ].filter((extra) => typeof extra === "string");
  const listed = extras.length > 0 ? `, with ${new Intl.ListFormat("en-GB").format(extras)}` : "";
  const training =
    design.optimizer || listed ? ` It is trained by ${OPTIMIZERS[design.optimizer ?? "sgd"].phrase}${listed}.` : "";
  return `The network is ${architectureText(design)} (${activations})${design.exercise ? "" : `, with ${loss}`}.${training}`;
}

function guidance(design: Design, previous?: string): string {
  const names = labelsOf(design).size > 0 ? " Formulas use the grey name beside each heading." : "";
  return instructions(design, previous) + names;
}

function instructions({ exercise }: Design, previous?: string): string {
  if (previous)
    return "It starts from the weights that the sheet before it ends with. Edit the chain's first sheet, and all of it follows.";
  if (!exercise) return "Change any boxed number, and the rest follows.";
  const answers =
    exercise.tolerance > 0 ? `formulas, or with numbers right to within ${exercise.tolerance}` : "formulas";
  return `Fill in the blocks with dashed borders with ${answers}. Leave the other cells as they are.`;
}

/** An example's own explanation says what its network is. */
function paragraphsOf({ introduction, point, isSolved }: Lesson, design: Design, previous?: string): string[] {
  if (isSolved) return [...introduction, summary(design)];
  if (point && introduction.length === 1 && !design.exercise)
    return [`${introduction[0]} ${guidance(design, previous)}`];
  return [...introduction, `${summary(design)} ${guidance(design, previous)}`];
}

function scalingPanels({ scaling, labels }: Lesson, design: Design): Panel[] {
  const panel = (name: string, layer: number, { mean, deviation }: Scaling): Panel =>
    plainPanel({
      title: `${name} scaling`,
      equations: [`${name} = (raw value − mean) / deviation`],
      rows: 2,
      columns: mean.length,
      rowLabel: (row) => ["mean", "deviation"][row],
      columnLabel: shortAxisLabel(unitsOf(design, layer), design, labels),
      content: { values: [mean, deviation] },
    });
  return [
    ...(scaling?.input ? [panel("input", -1, scaling.input)] : []),
    ...(scaling?.target ? [panel("target", design.layers.length - 1, scaling.target)] : []),
  ];
}

function settingsPanel(settings: readonly Setting[]): Panel {
  const values: Setting[] = [["format", FORMAT_VERSION], ...settings];
  return plainPanel({
    name: SETTINGS_NAMES.iteration,
    title: SETTINGS_NAMES.iteration,
    equations: ["Gridprop reads this. Leave it as it is."],
    rows: values.length,
    columns: 2,
    style: "setting",
    content: { values },
  });
}

/** In a chain, `previous` names the sheet before this one. */
export function sheetParts(lesson: Lesson, previous?: string): SheetParts {
  const design = designOf(lesson);
  const all = blocksOf(design);
  const blocks = all.filter(({ section }) => section !== "headline");
  const contentOf = startingContents(lesson, previous);
  const formatOf = blockFormats(lesson);
  const panels = new Map(
    blocks.map((block) => [block.name, blockPanel(block, design, lesson.labels, contentOf(block))]),
  );
  const panelOf = (block: Block, isBrief: boolean): Panel => ({
    ...(panels.get(block.name) as Panel),
    ...formatOf(block, isBrief),
    ...exhibits.changes.get(block.name),
  });
  const exhibits = exhibitsOf(lesson, design, (name) => {
    const block = blocks.find((block) => block.name === name);
    return block && { ...(panels.get(name) as Panel), ...formatOf(block, true) };
  });
  const figureOf = (block: Block): HeadlineFigure => ({
    name: block.name,
    label: captionOf(block, design),
    formula: `=${block.operands.figure}`,
    numberFormat: formatOf(block, false).numberFormat,
  });
  // A student writes in the blocks themselves, so an exercise shows them whole.
  // Beside a drawing, a table would have its rows stretched to the squares' height.
  const isWhole = !!design.exercise || (!!exhibits.drawing && design.batchSize === 1);
  const isLong = (block: Block): boolean => !isWhole && hasManyRows(block);
  const rate: Setting[] = design.exercise || previous ? [] : [[STARTING_RATE, lesson.network.learningRate]];
  return {
    title: lesson.title,
    design,
    paragraphs: paragraphsOf(lesson, design, previous),
    figures: all.filter(({ section }) => section === "headline").map(figureOf),
    blocks,
    panelOf,
    isLong,
    hasTable: blocks.some(isLong),
    exhibits,
    diagram: diagramOf(design),
    scaling: scalingPanels(lesson, design),
    settings: settingsPanel([...designSettings(design), ...rate]),
  };
}

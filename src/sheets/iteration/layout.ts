// The iteration sheet, from top to bottom.
import { counted } from "../../data/text";
import { type ChartPanel, columnsFor, type Figure, Page, type Panel } from "../page";
import type { SheetPlan } from "../plan";
import { settingsPanel } from "../settings";
import { freeSheetNames } from "../sheet-names";
import { PALETTE } from "../styles";
import type { Block, Section } from "./block";
import { blockFormats } from "./block-formats";
import { blocksOf } from "./blocks";
import { captionOf } from "./captions";
import { startingContents } from "./contents";
import { type Design, designSettings, shapeText } from "./design";
import { designOf, type Lesson, type Scaling } from "./lesson";
import { assertWithinLimits } from "./limits";
import { axisLabel, blockPanel } from "./panels";
import { unitsOf } from "./forward-blocks";

const PAGE_COLUMNS = 14;
/** With many rows, a wider page means fewer long bands to scroll past. */
const TALL_PAGE_COLUMNS = 24;
const TALL_PAGE_ROWS = 40;

const HEADINGS: Record<Exclude<Section, "headline">, { text: string; lead?: string; numbered?: boolean }> = {
  given: { text: "The data and the weights" },
  forward: {
    text: "1. Forward propagation",
    lead: "Each layer weighs what comes in, adds it up and activates it. Below, · is a matrix product (MMULT), × goes cell by cell, and ᵀ transposes.",
    numbered: true,
  },
  backward: {
    text: "2. Backward propagation",
    lead: "The error is measured at the output, then passed back, so that every unit learns which way its sum should move.",
    numbered: true,
  },
  update: {
    text: "3. Updating weights",
    lead: "Each weight moves by the learning rate, times its unit's delta, times the value that it carried, over all the rows.",
    numbered: true,
  },
  scores: { text: "Scores" },
  heldOut: { text: "Held-out rows" },
  support: { text: "Supporting blocks" },
  record: { text: "Training record" },
};

function summary(design: Design): string {
  const activations = design.layers.map(({ activation }) => activation).join(", ");
  const loss = `${design.loss} loss ${design.reduction === "mean" ? "averaged" : "summed"} over ${counted(design.rows, "row")}`;
  return `The network is ${shapeText(design)} (${activations}), with ${loss}.`;
}

function guidance({ exercise }: Design, previous?: string): string {
  if (previous)
    return `Its rows and weights come from the sheet ${previous}. Edit the chain's first sheet, and all of it follows.`;
  if (!exercise) return "Bold cells in dark boxes are yours to change. The rest are live formulas, and follow.";
  const answers =
    exercise.tolerance > 0 ? `formulas, or with numbers right to within ${exercise.tolerance}` : "formulas";
  return `Fill in the blocks with dashed borders with ${answers}. Leave the other cells as they are.`;
}

function headline(block: Block, design: Design, numberFormat?: string): Figure {
  return { name: block.name, label: captionOf(block, design), formula: `=${block.operands.figure}`, numberFormat };
}

function scalingPanels({ scaling, labels }: Lesson, design: Design): Panel[] {
  const panel = (name: string, layer: number, { mean, deviation }: Scaling): Panel => ({
    title: `${name} scaling`,
    caption: `${name} = (raw value − mean) / deviation`,
    rows: 2,
    columns: mean.length,
    rowLabel: (row) => ["mean", "deviation"][row],
    columnLabel: axisLabel(unitsOf(design, layer), design, labels),
    style: "record",
    content: { values: [mean, deviation] },
  });
  return [
    ...(scaling?.input ? [panel("input", -1, scaling.input)] : []),
    ...(scaling?.target ? [panel("target", design.layers.length - 1, scaling.target)] : []),
  ];
}

function lossChart(page: () => Page): ChartPanel {
  return {
    rows: 18,
    columns: 8,
    chart: () => {
      const [x, y] = [0, 1].map((column) => page().columnOf("loss_history", column));
      const now = { x: page().areaOf("iteration"), y: page().areaOf("loss") };
      return {
        kind: "scatter",
        title: "Loss during training",
        xTitle: "Iteration",
        yTitle: "Loss",
        series: [
          { name: "So far", x, y, color: PALETTE.blue, mark: "line" },
          { name: "Now", ...now, color: PALETTE.orange, mark: "points" },
        ],
      };
    },
  };
}

export function iterationPlan(lesson: Lesson, name: string, previous?: string): SheetPlan {
  const design = designOf(lesson);
  const blocks = blocksOf(design);
  const contentOf = startingContents(lesson, previous);
  const formatOf = blockFormats(lesson);
  const extras: Partial<Record<Section, (Panel | ChartPanel)[]>> = {
    support: [...scalingPanels(lesson, design), settingsPanel("iteration", designSettings(design))],
    record: design.exercise ? [] : [lossChart(() => page)],
  };
  const isTall = design.rows > TALL_PAGE_ROWS;
  const sections = Object.entries(HEADINGS).map(([section, heading]) => {
    const own = blocks.filter((block) => block.section === section);
    // Totals and weights come before the long columns, which would otherwise push them far down.
    if (section === "scores" || (section === "given" && isTall))
      own.sort((a, b) => Number(a.rows.of === "rows") - Number(b.rows.of === "rows"));
    const panels = own.map((block) => ({
      ...blockPanel(block, design, lesson.labels, contentOf(block)),
      numberFormat: formatOf(block),
    }));
    return { heading, panels: [...panels, ...(extras[section as Section] ?? [])] };
  });
  const least = isTall ? TALL_PAGE_COLUMNS : PAGE_COLUMNS;
  const page: Page = new Page(
    name,
    columnsFor(
      sections.flatMap(({ panels }) => panels),
      least,
    ),
  );

  page.title(lesson.title);
  for (const paragraph of lesson.introduction) page.paragraph(paragraph);
  page.paragraph(`${summary(design)} ${guidance(design, previous)}`);
  page.figures(
    blocks.filter((block) => block.section === "headline").map((block) => headline(block, design, formatOf(block))),
  );
  for (const { heading, panels } of sections.filter((section) => section.panels.length > 0)) {
    page.heading(heading.text, heading.numbered ? "heading" : "subheading");
    // The leads say in words what an exercise asks for in formulas.
    if (heading.lead && !design.exercise) page.paragraph(heading.lead);
    page.panels(panels);
  }
  return page.plan();
}

/** One sheet, or a chain of them in which each starts from the weights that the one before it ends with. */
export function chainPlans(lesson: Lesson, sheets: number, takenNames: readonly string[]): SheetPlan[] {
  assertWithinLimits(designOf(lesson), sheets);
  if (sheets === 1) return [iterationPlan(lesson, freeSheetNames([lesson.sheetName], takenNames)[0])];
  const wanted = Array.from({ length: sheets }, (_, i) => `${lesson.sheetName.slice(0, 22)} ${i + 1}`);
  return freeSheetNames(wanted, takenNames).map((name, i, names) =>
    iterationPlan({ ...lesson, title: `${lesson.title}: iteration ${i + 1}` }, name, names[i - 1]),
  );
}

// Draws the stages. A band is as many as fit across the page, in four strips: weights, forward, backward and update.
import type { Area } from "../../core/cells";
import type { Pass } from "../../core/sheet/styles";
import { type Block, isCalculated, operandsOf } from "../../lesson/blocks/block";
import type { Canvas } from "./canvas";
import {
  columnAfter,
  drawHeading,
  drawLine,
  endOfPanel,
  inLines,
  needsRowLabels,
  type Panel,
  type PlacedPanel,
  rowBelow,
  rowLabelPixels,
} from "./panels";
import type { Stage, Structure } from "./stages";

export const PASS_HEADINGS = {
  forward: "1. Forward propagation",
  backward: "2. Backward propagation",
  update: "3. Updating weights",
} as const;

const DIRECTIONS = {
  forward: "left to right",
  backward: "right to left: each block lies under the one that it belongs to",
  update: "each under its old value",
};

const CONTINUED_PACKED = "Continued: weights and their updates, then forward, then backward";
const CONTINUED = "Continued, in the same order: weights, forward, backward, update";

/** An update that is only a gradient and a new value has no working to leave out. */
export const MOST_WITHOUT_WORKING = 2;

export interface BandContext {
  canvas: Canvas;
  panelOf: (block: Block) => Panel;
  /** The most columns that a band may take. */
  columns: number;
  isTight: boolean;
  showsWorking: boolean;
  isPacked?: boolean;
  /** The column past the page, once the columns are fitted. */
  pageEnd: () => number;
}

export interface PlacedStage extends Stage {
  column: number;
  end: number;
}

export interface DrawnBand {
  stages: PlacedStage[];
  /** The first row of each strip, and then the row below the band. */
  edges: number[];
  /** The rows of the backward strip, below its heading, and the width of its row labels. */
  backward: { first: number; end: number; labelWidth: number };
}

interface PlacedBlock extends PlacedPanel {
  block: Block;
}

function placeStages({ canvas, panelOf }: BandContext, stages: readonly Stage[]): PlacedStage[] {
  const last: Partial<Record<"forward" | "backward", PlacedPanel>> = {};
  let end = 1;
  return stages.map((stage) => {
    const panels = (["forward", "backward"] as const).flatMap((strip) => {
      const block = stage[strip];
      return block ? { strip, panel: panelOf(block) } : [];
    });
    const column = Math.max(...panels.map(({ strip, panel }) => columnAfter(canvas, last[strip], panel, end)));
    for (const { strip, panel } of panels) end = Math.max(end, endOfPanel(canvas, (last[strip] = { panel, column })));
    return { ...stage, column, end };
  });
}

/** Wraps a layer at a time, unless that takes more bands than filling each does. */
function intoBands(context: BandContext, stages: readonly Stage[]): Stage[][] {
  const fits = (band: readonly Stage[]): boolean =>
    (placeStages(context, band).at(-1)?.end ?? 0) <= context.columns + 1;
  const pack = (groups: readonly Stage[][]): Stage[][] => {
    const bands: Stage[][] = [];
    for (const group of groups.flatMap((group) => (fits(group) ? [group] : group.map((stage) => [stage])))) {
      const band = bands.at(-1);
      if (band && fits([...band, ...group])) band.push(...group);
      else bands.push([...group]);
    }
    return bands;
  };
  const layers: Stage[][] = [];
  for (const stage of stages) {
    // A layer starts under its weights, and a step of a sequence where its input is picked out.
    const { forward, above } = stage;
    const startsStep = forward && isCalculated(forward) && forward.kind.rearranges && forward.rows.of === "rows";
    if (layers.length === 0 || startsStep || above.some(({ kind }) => kind.role === "weights")) layers.push([]);
    layers[layers.length - 1].push(stage);
  }
  const [byLayer, filled] = [pack(layers), pack(stages.map((stage) => [stage]))];
  return byLayer.length <= filled.length ? byLayer : filled;
}

/** The sign between a block and the next on its right: which feeds which, or "delta = slope × error". */
function signAfter(line: readonly PlacedBlock[], index: number): string | undefined {
  const reads = (reader: number, operand: number): boolean =>
    !!line[reader] && !!line[operand] && operandsOf(line[reader].block).includes(line[operand].block.name);
  const isProduct = (at: number): boolean =>
    reads(at, at + 1) && reads(at, at + 2) && /^\S+ × \S+$/.test(line[at].panel.equations[0] ?? "");
  if (isProduct(index)) return "=";
  if (isProduct(index - 1)) return "×";
  if (line[index + 1].block.rows.of === "one") return undefined;
  return reads(index, index + 1) ? "←" : reads(index + 1, index) ? "→" : undefined;
}

function drawSigns(canvas: Canvas, pass: Pass, line: readonly PlacedBlock[], areas: readonly Area[]): void {
  areas.slice(1).forEach((right, i) => {
    const [left, sign] = [areas[i], signAfter(line, i)];
    if (!sign || needsRowLabels(line[i + 1].panel, line[i].panel)) return;
    const row = left.row + Math.floor((Math.min(left.rows, right.rows) - 1) / 2);
    canvas.text({ row, column: Math.floor((left.column + left.columns + right.column - 1) / 2) }, `${pass}Sign`, sign);
  });
}

/** Column labels are not repeated under a block that has them. */
function unlabelled(panel: Panel): Panel {
  return { ...panel, columnLabel: undefined };
}

/** The steps of an update, with those side by side that are the same number of steps from its end. */
function inLevels(steps: readonly Block[]): Block[][] {
  const levels: Block[][] = [];
  const distances = new Map<string, number>();
  for (const step of steps.toReversed()) {
    const distance = distances.get(step.name) ?? 0;
    (levels[distance] ??= []).unshift(step);
    for (const name of operandsOf(step)) distances.set(name, Math.max(distances.get(name) ?? 0, distance + 1));
  }
  return levels.reverse();
}

function drawBand(context: BandContext, structure: Structure, stages: PlacedStage[], top: number): DrawnBand {
  const { canvas, panelOf, columns, isTight, showsWorking, isPacked, pageEnd } = context;
  const isWhole = stages.length === structure.stages.length;
  const holds = (index: number): boolean =>
    stages.some(({ forward, backward }) => {
      const stage = structure.stages.at(index);
      return forward === stage?.forward && backward === stage?.backward;
    });
  const [isFirst, isLast] = [holds(0), holds(-1)];
  const end = stages[stages.length - 1].end;
  const edges: number[] = [];
  let row = top;
  const hasOneHeading = isTight && !isFirst;
  const heading = (pass: keyof typeof PASS_HEADINGS): void => {
    // A page never ends between a heading and what it heads.
    if (!hasOneHeading || row > top + 1) edges.push(row);
    const direction = isFirst ? DIRECTIONS[pass] : pass === "backward" ? "on its way to the band above" : "continued";
    if (!hasOneHeading) drawHeading(canvas, row++, pass, `${PASS_HEADINGS[pass]}, ${direction}`, 0, pageEnd);
  };
  const drawLines = (lines: PlacedPanel[][]): void => {
    for (const line of lines) row = canvas.spacer(rowBelow(drawLine(canvas, line, row, { end })));
  };
  /** In the columns of the stages that end `short` of the last. */
  const atRight = (blocks: readonly Block[], short: number): PlacedPanel[] =>
    blocks.map((block, i) => ({
      panel: panelOf(block),
      column: stages[Math.max(0, stages.length - short - blocks.length + i)].column,
    }));
  const wrapAt = isWhole ? Math.max(end, columns) : columns;

  const above = stages.flatMap(({ above, column }) => above.map((block) => ({ block, panel: panelOf(block), column })));
  const updateOf = ({ name }: Block): Block[] => {
    const update = structure.updates.get(name) ?? [];
    return showsWorking || update.length <= MOST_WITHOUT_WORKING ? update : update.slice(-1);
  };
  const settings = atRight(isFirst ? structure.settings : [], 1);
  const results = atRight(isLast ? structure.results : [], 0);
  const besideEach = above.flatMap(({ block, panel }) => [panel, ...updateOf(block).map(panelOf)]);
  const weights = inLines(
    canvas,
    isPacked ? [...besideEach, ...[...settings, ...results].map(({ panel }) => panel)] : [...above, ...settings],
    wrapAt,
  );
  if (weights.length > 0 || hasOneHeading) edges.push(row);
  if (hasOneHeading) drawHeading(canvas, row++, "given", isPacked ? CONTINUED_PACKED : CONTINUED, 0, pageEnd);
  drawLines(weights);

  const backward = { first: row, end: row, labelWidth: 0 };
  for (const pass of ["forward", "backward"] as const) {
    const line = stages.flatMap(({ [pass]: block, forward, column }): PlacedBlock[] => {
      const panel = block && panelOf(block);
      const isLabelledAbove = pass === "backward" && (!forward || forward.columns.size === panel?.columns);
      return block && panel ? [{ block, panel: isLabelledAbove ? unlabelled(panel) : panel, column }] : [];
    });
    if (line.length === 0) continue;
    heading(pass);
    const areas = drawLine(canvas, line, row, { end });
    drawSigns(canvas, pass, line, areas);
    if (pass === "backward")
      Object.assign(backward, { first: row, end: rowBelow(areas), labelWidth: rowLabelPixels(line[0].panel) });
    row = canvas.spacer(rowBelow(areas));
  }

  if (isPacked) return { stages, edges: [...edges, row], backward };

  // Each update is a stack under its weight, and the stacks end on one line, with the new values.
  const placedAbove = weights.flat();
  const stacks = above.map(({ block }, i) =>
    inLevels(updateOf(block)).map((level) =>
      level.map((step): PlacedPanel => ({ panel: unlabelled(panelOf(step)), column: placedAbove[i].column })),
    ),
  );
  const depth = Math.max(Math.min(results.length, 1), ...stacks.map(({ length }) => length));
  if (depth > 0) heading("update");
  for (let place = depth; place > 0; place--) {
    if (place < depth) edges.push(row);
    const panels = stacks.flatMap((stack) => stack.at(-place) ?? []);
    drawLines(inLines(canvas, place === 1 ? [...panels, ...results] : panels, wrapAt));
  }
  return { stages, edges: [...edges, row], backward };
}

export function drawBands(context: BandContext, structure: Structure, top: number): DrawnBand[] {
  let row = top;
  return intoBands(context, structure.stages).map((stages) => {
    const band = drawBand(context, structure, placeStages(context, stages), row);
    row = band.edges[band.edges.length - 1];
    return band;
  });
}

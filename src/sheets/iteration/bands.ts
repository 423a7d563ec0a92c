// Draws the stations. A band is as many as fit across the page, in four strips: weights, forward, backward and update.
import type { Area } from "../../core/cells";
import type { Pass } from "../../core/sheet/styles";
import { type Block, isCalculated, operandsOf } from "../../lesson/blocks/block";
import type { Canvas } from "./canvas";
import type { Station, Structure } from "./stations";
import {
  columnAfter,
  drawHeading,
  drawLine,
  endOfTile,
  inLines,
  needsRowLabels,
  type PlacedTile,
  rowBelow,
  rowLabelPixels,
  type Tile,
} from "./tiles";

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
  tileOf: (block: Block) => Tile;
  /** The most columns that a band may take. */
  columns: number;
  isTight: boolean;
  showsWorking: boolean;
  isPacked?: boolean;
  /** The column past the page, once the columns are fitted. */
  pageEnd: () => number;
}

export interface PlacedStation extends Station {
  column: number;
  end: number;
}

export interface DrawnBand {
  stations: PlacedStation[];
  /** The first row of each strip, and then the row below the band. */
  edges: number[];
  /** The rows of the backward strip, below its heading, and the width of its row labels. */
  backward: { first: number; end: number; labelWidth: number };
}

interface PlacedBlock extends PlacedTile {
  block: Block;
}

function placeStations({ canvas, tileOf }: BandContext, stations: readonly Station[]): PlacedStation[] {
  const last: Partial<Record<"forward" | "backward", PlacedTile>> = {};
  let end = 1;
  return stations.map((station) => {
    const tiles = (["forward", "backward"] as const).flatMap((strip) => {
      const block = station[strip];
      return block ? { strip, tile: tileOf(block) } : [];
    });
    const column = Math.max(...tiles.map(({ strip, tile }) => columnAfter(canvas, last[strip], tile, end)));
    for (const { strip, tile } of tiles) end = Math.max(end, endOfTile(canvas, (last[strip] = { tile, column })));
    return { ...station, column, end };
  });
}

/** Wraps a layer at a time, unless that takes more bands than filling each does. */
function intoBands(context: BandContext, stations: readonly Station[]): Station[][] {
  const fits = (band: readonly Station[]): boolean =>
    (placeStations(context, band).at(-1)?.end ?? 0) <= context.columns + 1;
  const pack = (groups: readonly Station[][]): Station[][] => {
    const bands: Station[][] = [];
    for (const group of groups.flatMap((group) => (fits(group) ? [group] : group.map((station) => [station])))) {
      const band = bands.at(-1);
      if (band && fits([...band, ...group])) band.push(...group);
      else bands.push([...group]);
    }
    return bands;
  };
  const layers: Station[][] = [];
  for (const station of stations) {
    // A layer starts under its weights, and a step of a sequence where its input is picked out.
    const { forward, above } = station;
    const startsStep = forward && isCalculated(forward) && forward.kind.rearranges && forward.rows.of === "rows";
    if (layers.length === 0 || startsStep || above.some(({ kind }) => kind.role === "weights")) layers.push([]);
    layers[layers.length - 1].push(station);
  }
  const [byLayer, filled] = [pack(layers), pack(stations.map((station) => [station]))];
  return byLayer.length <= filled.length ? byLayer : filled;
}

/** The sign between a block and the next on its right: which feeds which, or "delta = slope × error". */
function signAfter(line: readonly PlacedBlock[], index: number): string | undefined {
  const reads = (reader: number, operand: number): boolean =>
    !!line[reader] && !!line[operand] && operandsOf(line[reader].block).includes(line[operand].block.name);
  const isProduct = (at: number): boolean =>
    reads(at, at + 1) && reads(at, at + 2) && /^\S+ × \S+$/.test(line[at].tile.equations[0] ?? "");
  if (isProduct(index)) return "=";
  if (isProduct(index - 1)) return "×";
  if (line[index + 1].block.rows.of === "one") return undefined;
  return reads(index, index + 1) ? "←" : reads(index + 1, index) ? "→" : undefined;
}

function drawSigns(canvas: Canvas, pass: Pass, line: readonly PlacedBlock[], areas: readonly Area[]): void {
  areas.slice(1).forEach((right, i) => {
    const [left, sign] = [areas[i], signAfter(line, i)];
    if (!sign || needsRowLabels(line[i + 1].tile, line[i].tile)) return;
    const row = left.row + Math.floor((Math.min(left.rows, right.rows) - 1) / 2);
    canvas.text({ row, column: Math.floor((left.column + left.columns + right.column - 1) / 2) }, `${pass}Sign`, sign);
  });
}

/** Column labels are not repeated under a block that has them. */
function unlabelled(tile: Tile): Tile {
  return { ...tile, columnLabel: undefined };
}

/** The steps of an update, with those side by side that are the same number of steps from its end. */
function inStages(steps: readonly Block[]): Block[][] {
  const stages: Block[][] = [];
  const distances = new Map<string, number>();
  for (const step of steps.toReversed()) {
    const distance = distances.get(step.name) ?? 0;
    (stages[distance] ??= []).unshift(step);
    for (const name of operandsOf(step)) distances.set(name, Math.max(distances.get(name) ?? 0, distance + 1));
  }
  return stages.reverse();
}

function drawBand(context: BandContext, structure: Structure, stations: PlacedStation[], top: number): DrawnBand {
  const { canvas, tileOf, columns, isTight, showsWorking, isPacked, pageEnd } = context;
  const isWhole = stations.length === structure.stations.length;
  const holds = (index: number): boolean =>
    stations.some(({ forward, backward }) => {
      const station = structure.stations.at(index);
      return forward === station?.forward && backward === station?.backward;
    });
  const [isFirst, isLast] = [holds(0), holds(-1)];
  const end = stations[stations.length - 1].end;
  const edges: number[] = [];
  let row = top;
  const hasOneHeading = isTight && !isFirst;
  const heading = (pass: keyof typeof PASS_HEADINGS): void => {
    // A page never ends between a heading and what it heads.
    if (!hasOneHeading || row > top + 1) edges.push(row);
    const direction = isFirst ? DIRECTIONS[pass] : pass === "backward" ? "on its way to the band above" : "continued";
    if (!hasOneHeading) drawHeading(canvas, row++, pass, `${PASS_HEADINGS[pass]}, ${direction}`, 0, pageEnd);
  };
  const drawLines = (lines: PlacedTile[][]): void => {
    for (const line of lines) row = canvas.spacer(rowBelow(drawLine(canvas, line, row, { end })));
  };
  /** In the columns of the stations that end `short` of the last. */
  const atRight = (blocks: readonly Block[], short: number): PlacedTile[] =>
    blocks.map((block, i) => ({
      tile: tileOf(block),
      column: stations[Math.max(0, stations.length - short - blocks.length + i)].column,
    }));
  const wrapAt = isWhole ? Math.max(end, columns) : columns;

  const above = stations.flatMap(({ above, column }) => above.map((block) => ({ block, tile: tileOf(block), column })));
  const updateOf = ({ name }: Block): Block[] => {
    const update = structure.updates.get(name) ?? [];
    return showsWorking || update.length <= MOST_WITHOUT_WORKING ? update : update.slice(-1);
  };
  const settings = atRight(isFirst ? structure.settings : [], 1);
  const results = atRight(isLast ? structure.results : [], 0);
  const besideEach = above.flatMap(({ block, tile }) => [tile, ...updateOf(block).map(tileOf)]);
  const weights = inLines(
    canvas,
    isPacked ? [...besideEach, ...[...settings, ...results].map(({ tile }) => tile)] : [...above, ...settings],
    wrapAt,
  );
  if (weights.length > 0 || hasOneHeading) edges.push(row);
  if (hasOneHeading) drawHeading(canvas, row++, "given", isPacked ? CONTINUED_PACKED : CONTINUED, 0, pageEnd);
  drawLines(weights);

  const backward = { first: row, end: row, labelWidth: 0 };
  for (const pass of ["forward", "backward"] as const) {
    const line = stations.flatMap(({ [pass]: block, forward, column }): PlacedBlock[] => {
      const tile = block && tileOf(block);
      const isLabelledAbove = pass === "backward" && (!forward || forward.columns.size === tile?.columns);
      return block && tile ? [{ block, tile: isLabelledAbove ? unlabelled(tile) : tile, column }] : [];
    });
    if (line.length === 0) continue;
    heading(pass);
    const areas = drawLine(canvas, line, row, { end });
    drawSigns(canvas, pass, line, areas);
    if (pass === "backward")
      Object.assign(backward, { first: row, end: rowBelow(areas), labelWidth: rowLabelPixels(line[0].tile) });
    row = canvas.spacer(rowBelow(areas));
  }

  if (isPacked) return { stations, edges: [...edges, row], backward };

  // Each update is a stack under its weight, and the stacks end on one line, with the new values.
  const placedAbove = weights.flat();
  const stacks = above.map(({ block }, i) =>
    inStages(updateOf(block)).map((stage) =>
      stage.map((step): PlacedTile => ({ tile: unlabelled(tileOf(step)), column: placedAbove[i].column })),
    ),
  );
  const depth = Math.max(Math.min(results.length, 1), ...stacks.map(({ length }) => length));
  if (depth > 0) heading("update");
  for (let place = depth; place > 0; place--) {
    if (place < depth) edges.push(row);
    const tiles = stacks.flatMap((stack) => stack.at(-place) ?? []);
    drawLines(inLines(canvas, place === 1 ? [...tiles, ...results] : tiles, wrapAt));
  }
  return { stations, edges: [...edges, row], backward };
}

export function drawBands(context: BandContext, structure: Structure, top: number): DrawnBand[] {
  let row = top;
  return intoBands(context, structure.stations).map((stations) => {
    const band = drawBand(context, structure, placeStations(context, stations), row);
    row = band.edges[band.edges.length - 1];
    return band;
  });
}

// The part of an iteration sheet that is read and printed: the masthead, the example's point, and the bands.
import type { Area } from "../../core/cells";
import type { Block } from "../../lesson/blocks/block";
import { drawBands, type DrawnBand, workingOf } from "./bands";
import { Canvas, NUMBER_WIDTH } from "./canvas";
import type { Diagram } from "./charts";
import { drawExhibits } from "./exhibits";
import { drawMasthead, drawParagraph, MASTHEAD_ROWS } from "./masthead";
import { type Pages, paginate, PRINTED_WIDTH } from "./pages";
import type { SheetParts } from "./parts";
import { type Structure, structureOf } from "./stations";
import { copyOf, drawHeading, drawLine, inLines, rowBelow, type Tile } from "./tiles";

/** The rows that a long sheet freezes: its table's headings, titles, equations and column labels. */
export const FROZEN_ROWS = 4;
const BRIEF_NUMBER_WIDTH = 35;
const DIAGRAM = { least: { width: 130, rows: 6 }, width: 190, rows: 10 };
/** The working of an update rule is printed unless it would take the sheet past this many pages. */
const PAGES_WITH_WORKING = 2;

const WORKING = "3. Updating weights: the working, from each gradient to its step";

export interface FrontPage {
  canvas: Canvas;
  pages: Pages;
  bandsTop: number;
  /** The row below all that is drawn. */
  end: number;
}

interface Density {
  /** Whether numbers that are not small give up their third decimal. */
  isBrief: boolean;
  /** The rows of a long block that the page copies. */
  excerptRows: number;
  /** Whether the bands after the first have headings. */
  repeatsHeadings: boolean;
  columns: number;
}

/** Each is tried only while the page still takes more than `enough` sheets of paper. */
const DENSITIES = [
  { isBrief: false, excerptRows: 3, repeatsHeadings: true, enough: 1 },
  { isBrief: true, excerptRows: 3, repeatsHeadings: true, enough: 1 },
  { isBrief: true, excerptRows: 2, repeatsHeadings: false, enough: 2 },
];

/** In the corner that the backward pass leaves under the inputs, or else to the right of the first band. */
function placeDiagram(canvas: Canvas, diagram: Diagram, { stations, edges, backward }: DrawnBand): void {
  const first = stations.find((station) => station.backward)?.column ?? 1;
  const corner: Area = { row: backward.first, column: 0, rows: backward.end - backward.first, columns: first - 2 };
  const { width, rows } = DIAGRAM.least;
  if (corner.rows >= rows && canvas.widthBetween(0, corner.columns) >= width)
    return canvas.addChart(corner, () => diagram.chart(canvas));
  const column = canvas.columns;
  const beside = { row: edges[0], column, rows: DIAGRAM.rows, columns: canvas.endOf(column, DIAGRAM.width) - column };
  if (canvas.widthBetween(0, column + beside.columns) <= PRINTED_WIDTH)
    canvas.addChart(beside, () => diagram.chart(canvas));
}

function drawPage(parts: SheetParts, structure: Structure, density: Density): FrontPage {
  const { isBrief, excerptRows, repeatsHeadings, columns } = density;
  const { design, isLong, hasTable } = parts;
  const canvas = new Canvas(
    isBrief ? BRIEF_NUMBER_WIDTH : NUMBER_WIDTH,
    hasTable,
    columns === Infinity ? 40 : isBrief ? 14 : 0,
  );
  const tileOf = (block: Block): Tile => {
    const tile = parts.tileOf(block, isBrief);
    return isLong(block) ? copyOf(tile, excerptRows) : tile;
  };
  let pageEnd = 0;
  canvas.onceFitted(() => (pageEnd = canvas.columns));
  let row = hasTable ? FROZEN_ROWS : MASTHEAD_ROWS;
  const excerpts = structure.stations.some(({ forward }) => forward && isLong(forward))
    ? ` Long blocks lie to the right, and this page copies their first ${excerptRows} rows.`
    : "";
  parts.paragraphs.forEach(
    (text, i, { length }) => (row = drawParagraph(canvas, row, text + (i === length - 1 ? excerpts : ""))),
  );
  row = drawExhibits(canvas, parts.exhibits, canvas.spacer(row), columns);

  const context = { canvas, tileOf, columns, repeatsHeadings, pageEnd: () => pageEnd };
  const bands = drawBands(context, structure, row);
  const groups = [[0, row], ...bands.map(({ edges }) => edges)];
  row = groups.flat().at(-1) ?? row;

  canvas.fitColumns();
  if (parts.diagram) placeDiagram(canvas, parts.diagram, bands[0]);
  drawMasthead(canvas, parts.title, parts.figures);

  const widest = Math.max(canvas.columns, canvas.endOf(0, PRINTED_WIDTH) - 2) - 1;
  const working = workingOf(structure).flatMap((blocks) => inLines(canvas, blocks.map(tileOf), widest));
  const ownWidth = canvas.columns;
  const workingGroups = working.map((line, i) => {
    const top = row;
    if (i === 0) drawHeading(canvas, row++, "update", WORKING, 0, () => pageEnd);
    row = canvas.spacer(rowBelow(drawLine(canvas, line, row)));
    return [top, row];
  });
  const without = paginate(canvas, groups, ownWidth);
  const whole = paginate(canvas, [...groups, ...workingGroups], canvas.columns);
  const printsWorking = design.exercise || whole.cost <= Math.max(without.cost, PAGES_WITH_WORKING);
  return { canvas, pages: printsWorking ? whole : without, bandsTop: bands[0].edges[0], end: row };
}

/** The page in the fewest sheets of paper. Among equals, that with the most digits and the fewest bands. */
export function frontPage(parts: SheetParts): FrontPage {
  const structure = structureOf(parts.blocks, (block) => parts.exhibits.pictured.includes(block.name));
  const shown = structure.stations.flatMap(({ above, forward, backward }) => [...above, forward, backward]);
  const widest = Math.max(...shown.map((block) => block?.columns.size ?? 0));
  let best = drawPage(parts, structure, { ...DENSITIES[0], columns: Infinity });
  for (const { enough, ...density } of DENSITIES) {
    const across = Math.floor(PRINTED_WIDTH / (density.isBrief ? BRIEF_NUMBER_WIDTH : NUMBER_WIDTH));
    // Gaps are narrowed afterwards, so more columns may fit than the usual width suggests. Wide labels leave fewer.
    const widths = [Infinity, 6, 4, 2, 1, 0, -1, -2, -4, -6, -9].map((spare) => Math.max(across + spare, widest + 3));
    for (const columns of new Set(widths)) {
      if (best.pages.cost <= enough) return best;
      const page = drawPage(parts, structure, { ...density, columns });
      if (page.pages.cost < best.pages.cost) best = page;
    }
  }
  return best;
}

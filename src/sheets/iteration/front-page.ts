// The part of an iteration sheet that is read and printed: the masthead, the example's point, and the bands.
import type { Area } from "../../core/cells";
import { sum } from "../../core/matrix";
import { type Block, blockCellCount, isParameter, type SheetSection } from "../../lesson/blocks/block";
import { drawBands, type DrawnBand, MOST_WITHOUT_WORKING } from "./bands";
import { Canvas, NUMBER_WIDTH } from "./canvas";
import { drawExhibits } from "./exhibits";
import { drawMasthead, drawParagraph, MASTHEAD_ROWS } from "./masthead";
import { type Pages, paginate, PORTRAIT_WIDTH, PRINTED_WIDTH } from "./pages";
import { copyOf, type Panel, withNarrowLabels } from "./panels";
import type { SheetParts } from "./parts";
import { isWorking, packed, type Structure, structureOf } from "./stages";

/** The rows that a long sheet freezes: its table's headings, titles, equations and column labels. */
export const FROZEN_ROWS = 4;
const BRIEF_NUMBER_WIDTH = 35;
const SPACER_HEIGHT = 6;
/** A heading's white text must not run past its bar. */
const WIDEST_HEADING = 500;
const DIAGRAM = { least: { width: 130, rows: 6 }, width: 190, rows: 9, margin: 6 };
/** A page that takes no more sheets of paper than this gives nothing up to save one. */
const FEW_PAGES = 2;
/** Past these, it gives up alignment. */
const MANY_PAGES = 3;
/** No layout has put more of the blocks' cells on a page, what with their titles and the gaps between them. */
const MOST_CELLS_ON_A_PAGE = 700;
const NARROWED = [12, 8];

export interface FrontPage {
  canvas: Canvas;
  pages: Pages;
  bandsTop: number;
  hasDiagram: boolean;
  density: Density;
  /** The row below all that is drawn. */
  end: number;
}

export interface Density {
  /** Whether numbers that are not small give up their third decimal. */
  isBrief: boolean;
  /** Whether later bands have one heading, not three, and long blocks show two rows, not three. */
  isTight: boolean;
  /** Whether an update rule's working is on the page, or only each new value. */
  showsWorking: boolean;
  /** Whether to give up some alignment: new weights go beside the old, and backward blocks into any free place. */
  isPacked?: boolean;
  /** The sections whose taller blocks lie below the page, which copies their first rows. Working goes there too. */
  cut?: SheetSection[];
  /** Blocks with more columns than this lie below the page too, which copies this many. */
  widest?: number;
  /** Whether the page works only the last step of a sequence. */
  skipsSteps?: boolean;
  columns: number;
}

/** The corner that the backward pass leaves under the inputs, and the room to the right of the first band. */
function placesForDiagram(
  canvas: Canvas,
  { stages, edges, backward }: DrawnBand,
  leastRows: number,
  column: number,
): Area[] {
  const first = stages.find((stage) => stage.backward)?.column ?? 1;
  let columns = first - 1;
  while (columns > 0 && canvas.widthBetween(columns, first) < backward.labelWidth + DIAGRAM.margin) columns--;
  const corner = { row: backward.first, column: 0, rows: backward.end - backward.first, columns };
  const rows = Math.max(DIAGRAM.rows, leastRows);
  const beside = { row: edges[0], column, rows, columns: canvas.endOf(column, DIAGRAM.width) - column };
  return [corner, beside].filter(
    (area) =>
      area.rows >= Math.max(DIAGRAM.least.rows, leastRows) &&
      area.row + area.rows <= canvas.rows &&
      canvas.widthBetween(area.column, area.column + area.columns) >= DIAGRAM.least.width,
  );
}

function drawPage(parts: SheetParts, structure: Structure, density: Density): FrontPage {
  const { isBrief, isTight, isPacked, cut, skipsSteps, widest = Infinity, columns } = density;
  const { isLong, hasTable, diagram } = parts;
  const stretch = columns === Infinity ? 40 : isBrief && !isPacked ? 14 : 0;
  const spacer = hasTable ? 0 : isTight ? SPACER_HEIGHT / 2 : SPACER_HEIGHT;
  const canvas = new Canvas(isBrief ? BRIEF_NUMBER_WIDTH : NUMBER_WIDTH, spacer, stretch);
  const excerptRows = isTight ? 2 : 3;
  const isCut = (block: Block): boolean =>
    !!cut?.includes(block.section) &&
    !isLong(block) &&
    block.rows.size > 2 * excerptRows &&
    (block.section !== "given" || isParameter(block));
  const panelOf = (block: Block): Panel => {
    const whole = parts.panelOf(block, isBrief);
    const panel = isPacked ? withNarrowLabels(whole) : whole;
    const rows = isLong(block) || isCut(block) ? excerptRows : panel.rows;
    return rows < panel.rows || panel.columns > widest ? copyOf(panel, rows, Math.min(panel.columns, widest)) : panel;
  };
  const places = [
    ...(structure.stages.some(({ forward }) => forward && isLong(forward)) ? ["at the links above"] : []),
    ...(parts.blocks.some((block) => isCut(block) || block.columns.size > widest) ? ["below"] : []),
  ];
  const excerpts =
    places.length > 0
      ? ` Long blocks lie ${places.join(" or ")}, and this page copies their first ${excerptRows} rows${widest < Infinity ? ` or ${widest} columns` : ""}.`
      : cut
        ? " Some working lies below the page."
        : "";
  const skipped = skipsSteps ? " The page works the last step, and the earlier ones lie below it." : "";
  let [row, pageEnd] = [hasTable ? FROZEN_ROWS : MASTHEAD_ROWS, 0];
  for (const text of parts.paragraphs.with(-1, parts.paragraphs.at(-1) + excerpts + skipped))
    row = drawParagraph(canvas, row, text);
  row = drawExhibits(canvas, parts.exhibits, canvas.spacer(row));
  const kept = cut ? structure.stages.filter((stage) => !isWorking(stage)) : structure.stages;
  const stages = isPacked ? packed(kept) : kept;
  const bands = drawBands({ ...density, canvas, panelOf, pageEnd: () => pageEnd }, { ...structure, stages }, row);
  const groups = [[0, row], ...bands.map(({ edges }) => edges)];
  pageEnd = canvas.columns;
  // A page is fitted to the paper's width, so the widest one has the most rows.
  canvas.claim(0, pageEnd, isTight ? PORTRAIT_WIDTH : WIDEST_HEADING);
  canvas.fitColumns();
  drawMasthead(canvas, parts.title, parts.figures);

  const pagesWith = (area?: Area): Pages =>
    paginate(canvas, groups, Math.max(canvas.columns, area ? area.column + area.columns : 0));
  const { cost } = pagesWith();
  const place =
    diagram && placesForDiagram(canvas, bands[0], diagram.rows, pageEnd).find((area) => pagesWith(area).cost === cost);
  if (place) canvas.addChart(place, () => diagram.chart(canvas));
  return { canvas, density, pages: pagesWith(), bandsTop: row, hasDiagram: !!place, end: groups.flat().at(-1) ?? row };
}

/** From the most readable to the most compact, each with the number of pages at which it is not worth trying. */
function* densities(parts: SheetParts, structure: Structure): Generator<[Density, enough: number]> {
  const shown = structure.stages.flatMap(({ above, forward, backward }) => [...above, forward, backward]);
  const widest = Math.max(...shown.map((block) => block?.columns.size ?? 0));
  const hasWorking = [...structure.updates.values()].some(({ length }) => length > MOST_WITHOUT_WORKING);
  const hidesBlocks = !parts.design.exercise;
  function* wrapped(density: Omit<Density, "columns">, enough: number): Generator<[Density, number]> {
    const usual = density.isBrief ? BRIEF_NUMBER_WIDTH : NUMBER_WIDTH;
    // Gaps are narrowed afterwards, so more columns may fit than the usual width suggests. Wide labels leave fewer.
    const widths = [1.15, 1.07, 1, 0.93, 0.85, 0.76, 0.68].map((share) => Math.floor((share * PRINTED_WIDTH) / usual));
    const least = Math.min(widest, density.widest ?? Infinity);
    for (const columns of new Set(widths.map((width) => (least * usual > PRINTED_WIDTH ? least + 3 : width))))
      yield [{ ...density, columns }, enough];
  }
  const compact = { isBrief: true, isTight: true, showsWorking: !hidesBlocks, isPacked: true };
  // Only an example with a point to make would rather be short than whole.
  const { hasPoint, mostPages } = parts.exhibits;
  function* shortened(): Generator<[Density, number]> {
    yield* wrapped({ ...compact, cut: ["given", "update"] }, mostPages);
    for (const most of [undefined, ...NARROWED.filter((most) => most < widest)])
      yield* wrapped({ ...compact, cut: ["given", "update", "backward"], widest: most }, mostPages);
    const cut: SheetSection[] = ["given", "update", "backward", "forward"];
    // Pictures already show the forward pass whole. A long sentence may take one more page to keep it so.
    if (parts.exhibits.pictures.length > 0) yield* wrapped({ ...compact, cut, widest: NARROWED[0] }, mostPages);
    else if (parts.exhibits.language) yield* wrapped({ ...compact, cut, widest: NARROWED[1] }, mostPages + 1);
  }
  const cells = sum(shown.map((block) => (block && !parts.isLong(block) ? blockCellCount(block) : 0)));
  if (hasPoint && cells > mostPages * MOST_CELLS_ON_A_PAGE) return yield* shortened();
  // A small dense network gives up some room and digits to be seen whole, and an exercise to be one handout.
  const wantsOnePage = (!hidesBlocks || (!!parts.diagram && !hasPoint && !hasWorking)) && cells <= MOST_CELLS_ON_A_PAGE;
  for (const showsWorking of hasWorking && hidesBlocks ? [true, false] : [true]) {
    const enough = showsWorking ? 1 : FEW_PAGES;
    for (const isBrief of [false, true]) yield [{ isBrief, isTight: false, showsWorking, columns: Infinity }, enough];
    for (const isBrief of [false, true]) yield* wrapped({ isBrief, isTight: false, showsWorking }, enough);
    yield* wrapped({ isBrief: true, isTight: true, showsWorking }, wantsOnePage ? 1 : FEW_PAGES);
  }
  if (hasPoint && parts.blocks.some(({ node }) => node?.label.step))
    for (const isTight of [false, true])
      yield* wrapped({ isBrief: true, isTight, showsWorking: true, skipsSteps: true }, mostPages);
  // A deep network is too hard to follow without its alignment.
  const isShallow = parts.design.layers.length <= 2;
  yield* wrapped(compact, wantsOnePage && isShallow ? 1 : hasPoint ? Math.min(MANY_PAGES, mostPages) : MANY_PAGES);
  if (hasPoint) yield* shortened();
}

function withoutEarlierSteps(blocks: readonly Block[]): Block[] {
  const last = Math.max(...blocks.map(({ node }) => node?.label.step ?? 0));
  return blocks.filter(({ node }) => (node?.label.step ?? last) === last);
}

/** The page in the fewest sheets of paper, and among equals the most readable, unless its density is already known. */
export function frontPage(parts: SheetParts, known?: Density): FrontPage {
  const isPictured = (block: Block): boolean => parts.exhibits.pictured.includes(block.name);
  const structure = structureOf(parts.blocks, isPictured);
  const drawn = (density: Density): FrontPage =>
    drawPage(
      parts,
      density.skipsSteps ? structureOf(withoutEarlierSteps(parts.blocks), isPictured) : structure,
      density,
    );
  if (known) return drawn(known);
  let best: FrontPage | undefined;
  for (const [density, enough] of densities(parts, structure)) {
    if (best && best.pages.cost <= enough) continue;
    const page = drawn(density);
    if (!best || page.pages.cost < best.pages.cost) best = page;
  }
  return best as FrontPage;
}

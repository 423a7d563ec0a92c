// An example's point, at the top of its page: pictures, heat maps, charts and cells to type words in.
import type { Area } from "../../core/cells";
import { sum } from "../../core/matrix";
import type { ChartPlan } from "../../core/sheet/plan";
import { PALETTE } from "../../core/sheet/styles";
import type { Design } from "../../lesson/design";
import type { Lesson } from "../../lesson/lesson";
import type { Exhibit } from "../../lesson/point";
import { shortcutsChart, withoutNormalization, withoutShortcuts } from "./ablation";
import { type Boundary, boundaryOf } from "./boundary";
import { type Canvas, ROW_HEIGHT } from "./canvas";
import { lossChart } from "./charts";
import { type Drawing, drawingOf } from "./drawing";
import { type LanguageExhibits, languageExhibits } from "./language-exhibits";
import { columnAfter, copyOf, drawLine, endOfPanel, inLines, type Panel, type PlacedPanel, rowBelow } from "./panels";
import { picturesOf } from "./pictures";
import { codeBlock, codesChart, reconstructionsOf } from "./reconstructions";
import { answerTable, stepsTable } from "./steps-table";

const CHART = { width: 360, height: 240 };
/** Pictures that would run past this are left out. */
const PICTURES_WIDTH = 1100;
const MOST_HEAT_MAP_ROWS = 32;
/** Heat maps that are together wider than this lie one under another, in rows of the usual height. */
const MOST_HEAT_MAP_COLUMNS = 24;
const WORDS_WIDTH = 260;
const MOST_PAGES = { language: 5, other: 2 };

type Chart = (canvas: Canvas) => Omit<ChartPlan, "area">;

export interface Exhibits {
  cells: Extract<Exhibit, { kind: "cell" }>[];
  pictures: Panel[];
  drawing?: Drawing;
  /** Pictures that stand beside the charts, under one colour scale. */
  reconstructions: Panel[];
  tables: Panel[];
  heatMaps: Panel[];
  /** The copies that column charts are drawn from, which have row labels of their own. */
  bars: Panel[];
  boundary?: Boundary;
  charts: Chart[];
  hasCurves: boolean;
  hasPoint: boolean;
  /** The printed pages that an example with a point is shortened to. */
  mostPages: number;
  /** The blocks that need no place on the page, as a picture or the first step shows the same numbers. */
  pictured: string[];
  /** What is different about a block because of an exhibit. */
  changes: Map<string, Partial<Panel>>;
  language?: LanguageExhibits;
  /** Blocks that exist only to be drawn from. */
  working: Panel[];
}

function barsName(block: string): string {
  return `bars_${block}`;
}

function heatMapOf(panel: Panel, { title = panel.title }: Extract<Exhibit, { kind: "heatMap" }>): Panel {
  return {
    ...copyOf(panel, Math.min(panel.rows, MOST_HEAT_MAP_ROWS)),
    title,
    equations: [],
    style: "pixels",
    shaded: true,
  };
}

function barsChart(canvas: Canvas, { block, title }: Extract<Exhibit, { kind: "bars" }>): ReturnType<Chart> {
  const [x, y] = [-1, 0].map((column) => canvas.columnOf(barsName(block), column));
  return { kind: "column", title, xTitle: "", yTitle: block, series: [{ name: block, x, y, color: PALETTE.orange }] };
}

/** An exercise has none, and an exhibit whose block the network lacks is left out. */
export function exhibitsOf(lesson: Lesson, design: Design, panelOf: (name: string) => Panel | undefined): Exhibits {
  const point = design.exercise ? [] : (lesson.point ?? []).filter((one) => !("block" in one) || panelOf(one.block));
  const { panels: pictures, inputFormulas: formulas } = design.exercise
    ? { panels: [], inputFormulas: undefined }
    : picturesOf(design, panelOf);
  const boundary = point.some(({ kind }) => kind === "boundary") ? boundaryOf(lesson, design) : undefined;
  const language = lesson.labels.vocabulary && languageExhibits(point, design, lesson.labels.vocabulary);
  const heatMaps = point.filter((one) => one.kind === "heatMap");
  const changes = new Map<string, Partial<Panel>>(heatMaps.map(({ block }) => [block, { shaded: false }]));
  if (formulas) changes.set("input", { content: { formulas }, style: "asideCells", equations: ["image, row by row"] });
  const sketch = point.find((one) => one.kind === "drawing");
  const drawing = sketch && drawingOf(lesson, design, sketch.start);
  const comparisons = point.flatMap(({ kind }) =>
    kind === "shortcuts" ? withoutShortcuts(design) : kind === "unnormalized" ? withoutNormalization(design) : [],
  );
  const rebuilt = point.find((one) => one.kind === "reconstructions");
  const [input, output] = [panelOf("input"), panelOf("output")] as Panel[];
  if (rebuilt && input.content && "values" in input.content)
    changes.set("target", { content: copyOf(input).content, style: "asideCells", equations: ["= input"] });
  const chartOf = (one: Exhibit): Chart | [] => {
    if (one.kind === "curves") return lossChart;
    if (one.kind === "bars") return (canvas) => barsChart(canvas, one);
    if (one.kind === "shortcuts") return shortcutsChart;
    if (one.kind === "embeddings") return language?.chart ?? [];
    const code = one.kind === "codes" && codeBlock(design);
    return code ? (canvas) => codesChart(canvas, code) : [];
  };
  return {
    drawing,
    reconstructions: rebuilt ? reconstructionsOf(input, output, rebuilt.shape) : [],
    tables: [
      ...comparisons.map(({ table }) => table),
      ...point.flatMap((one) => (one.kind === "steps" ? [stepsTable(one.columns, design), answerTable()] : [])),
    ],
    cells: point.filter((one) => one.kind === "cell"),
    pictures: drawing ? pictures.with(0, { ...pictures[0], title: "The image that this step learns from" }) : pictures,
    heatMaps: heatMaps.map((one) => heatMapOf(panelOf(one.block) as Panel, one)),
    bars: point.flatMap((one) =>
      one.kind === "bars"
        ? {
            ...copyOf(panelOf(one.block) as Panel),
            name: barsName(one.block),
            shaded: false,
            numberFormat: "0.0000",
            cellWidth: 49,
          }
        : [],
    ),
    boundary,
    charts: point.flatMap(chartOf),
    hasPoint: point.length > 0 || (!!lesson.point && pictures.length > 0),
    mostPages: language ? MOST_PAGES.language : MOST_PAGES.other,
    hasCurves: point.some(({ kind }) => kind === "curves"),
    pictured: formulas || (design.batchSize === 1 && design.inputShape) ? ["input"] : [],
    changes,
    language,
    working: [boundary, language, drawing, ...comparisons].flatMap((exhibit) => exhibit?.working ?? []),
  };
}

function drawCells(canvas: Canvas, cells: Exhibits["cells"], row: number): number {
  let column = 1;
  for (const { name, text, isFormula, width = WORDS_WIDTH } of cells) {
    const area = { row: row + 1, column, rows: 1, columns: canvas.endOf(column, width) - column };
    canvas.text({ row, column }, isFormula ? "forwardName" : "givenName", name);
    const content = isFormula ? { formulas: [[text]] } : { values: [[text]] };
    canvas.add({ area, style: isFormula ? "figure" : "givenWords", content });
    canvas.name(name, { ...area, columns: 1 });
    canvas.claim(column, column + area.columns, width);
    canvas.setHeight(area.row, 22);
    column += area.columns + 1;
  }
  return cells.length > 0 ? canvas.spacer(row + 2) : row;
}

/** They share one colour scale, and their rows are as tall as their columns are wide. */
function shadeTogether(canvas: Canvas, areas: Area[]): void {
  const [{ row, column }, last] = [areas[0], areas[areas.length - 1]];
  canvas.colorScales.push({ row, column, rows: rowBelow(areas) - row, columns: last.column + last.columns - column });
  canvas.squareOff(areas);
}

/** With `isFirstApart`, the image has a colour scale of its own. */
function drawPictures(canvas: Canvas, pictures: Panel[], top: number, isFirstApart = false): number {
  const [line] = inLines(
    canvas,
    pictures.map((panel) => ({ ...panel, cellWidth: canvas.usualWidth })),
    Math.floor(PICTURES_WIDTH / canvas.usualWidth),
  );
  if (!line) return top;
  const areas = drawLine(canvas, line, top);
  for (const some of isFirstApart ? [areas.slice(0, 1), areas.slice(1)] : [areas]) shadeTogether(canvas, some);
  return canvas.spacer(rowBelow(areas));
}

function drawDrawing(canvas: Canvas, { probabilities, pictures }: Drawing, top: number): number {
  const areas = drawLine(canvas, [{ panel: { ...probabilities, cellWidth: canvas.usualWidth }, column: 1 }], top);
  return drawPictures(canvas, pictures, canvas.spacer(rowBelow(areas)));
}

/** A key beside the map holds 0 and 1, which also pins the ends of the colour scale that they share. */
function finishBoundary(canvas: Canvas, { marks }: Boundary, area: Area): void {
  const key = { row: area.row, column: area.column + area.columns + 1, rows: 3, columns: 1 };
  canvas.widen(key.column, canvas.usualWidth);
  canvas.add({ area: key, style: "pixels", content: { values: [[1], [0.5], [0]] } });
  canvas.colorScales.push({ ...area, columns: area.columns + 2 });
  canvas.formatCells(area, marks);
}

function drawChart(canvas: Canvas, chart: Chart, area: Area): void {
  for (let at = 0; at < area.columns; at++)
    canvas.claim(area.column + at, area.column + at + 1, Math.floor(CHART.width / area.columns));
  canvas.addChart(area, () => chart(canvas));
}

/** Returns the row below them. */
export function drawExhibits(canvas: Canvas, exhibits: Exhibits, top: number): number {
  const { cells, pictures, drawing, reconstructions, tables, bars, boundary, charts, language } = exhibits;
  const isStacked = sum(exhibits.heatMaps.map(({ columns }) => columns)) > MOST_HEAT_MAP_COLUMNS;
  const heatMaps = exhibits.heatMaps.slice(isStacked ? -1 : 0);
  const first = drawing ? drawDrawing(canvas, drawing, top) : (language?.draw(canvas, top) ?? top);
  let row = drawPictures(canvas, pictures, drawCells(canvas, cells, first), !!drawing);
  for (const panel of isStacked ? exhibits.heatMaps.slice(0, -1) : [])
    row = canvas.spacer(rowBelow(drawLine(canvas, [{ panel, column: columnAfter(canvas, undefined, panel) }], row)));
  const line: PlacedPanel[] = [];
  for (const panel of [
    ...reconstructions.map((panel) => ({ ...panel, cellWidth: canvas.usualWidth })),
    ...heatMaps,
    ...tables,
    ...(language?.panels ?? []),
    ...bars,
    ...(boundary ? [{ ...boundary.map, cellWidth: canvas.usualWidth }] : []),
  ])
    line.push({ panel, column: columnAfter(canvas, line.at(-1), panel) });
  if (line.length + charts.length === 0) return row;
  const areas = line.length > 0 ? drawLine(canvas, line, row) : [];
  let [column, end] = line.length > 0 ? [endOfPanel(canvas, line[line.length - 1]), rowBelow(areas)] : [1, row];
  if (reconstructions.length > 0) shadeTogether(canvas, areas.splice(0, reconstructions.length));
  if (boundary) {
    const map = areas[areas.length - 1];
    finishBoundary(canvas, boundary, map);
    column = Math.max(column, map.column + map.columns + 3);
  } else if (!language) canvas.squareOff(areas.slice(0, heatMaps.length));
  else if (!isStacked && heatMaps.length > 0)
    // Only nearly square, as one wide number further down would otherwise enlarge every column.
    for (let at = areas[0].row; at < end; at++) canvas.setHeight(at, canvas.usualWidth);
  if (charts.length > 0) end += Math.max(0, Math.floor((CHART.height - canvas.heightBetween(row, end)) / ROW_HEIGHT));
  for (const chart of charts) {
    const area = { row, column, rows: end - row, columns: canvas.endOf(column, CHART.width) - column };
    drawChart(canvas, chart, area);
    column += area.columns + 1;
  }
  return canvas.spacer(end);
}

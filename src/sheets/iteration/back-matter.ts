// What is off the page: below it the scores and supporting blocks, and to its right the table of long blocks.
import type { Cell } from "../../core/cells";
import type { Pass } from "../../core/sheet/styles";
import type { Block, SheetSection } from "../../lesson/blocks/block";
import { PASS_HEADINGS } from "./bands";
import { type Canvas } from "./canvas";
import { lossChart } from "./charts";
import { type FrontPage, FROZEN_ROWS } from "./front-page";
import { drawHeadingsBlock } from "./headings-block";
import {
  columnAfter,
  drawHeading,
  drawHeads,
  drawLine,
  inLines,
  type Panel,
  type PlacedPanel,
  rowBelow,
  rowLabelPixels,
} from "./panels";
import type { SheetParts } from "./parts";
import { textPixels } from "./text-size";

const CHART = { width: 440, rows: 16 };
const SETTING_WIDTH = 110;
/** A link selects this much of its section, so that Excel scrolls more than the heading into view. */
const LINKED = { rows: 16, columns: 12 };

interface Section {
  pass: Pass;
  heading: string;
  link: string;
  sections: SheetSection[];
}

const TABLE: Section[] = [
  { pass: "given", heading: "The data", link: "Data", sections: ["given", "batch"] },
  { pass: "forward", heading: PASS_HEADINGS.forward, link: "Forward", sections: ["forward"] },
  { pass: "backward", heading: PASS_HEADINGS.backward, link: "Backward", sections: ["backward", "update"] },
  { pass: "aside", heading: "Each row's class", link: "Classes", sections: ["scores"] },
  { pass: "aside", heading: "Held-out rows", link: "Held-out rows", sections: ["heldOut"] },
  { pass: "aside", heading: "Supporting blocks", link: "Second pass", sections: ["support"] },
];

const BELOW: Section[] = [
  { pass: "aside", heading: "Off the page", link: "", sections: ["given", "batch", "forward", "backward", "update"] },
  { pass: "aside", heading: "Scores", link: "Scores", sections: ["scores"] },
  { pass: "aside", heading: "Held-out rows", link: "", sections: ["heldOut"] },
  { pass: "aside", heading: "Supporting blocks", link: "", sections: ["support"] },
];

function anchorOf(link: string): string {
  return `section_${link.toLowerCase().replace(/\W/g, "_")}`;
}

function drawLink(canvas: Canvas, cell: Cell, text: string, section = text): void {
  canvas.text(cell, "pageLink", text);
  canvas.links.push({ cell, text, target: anchorOf(section) });
}

/**
 * One row of the sheet is one example all the way across. The table starts at `top`, below the page, so that deleting an
 * example deletes nothing else. It is also to the page's right, so that the frozen rows can repeat its headings.
 */
function drawTable(canvas: Canvas, top: number, panelsIn: (section: Section) => Panel[]): void {
  for (const section of TABLE) {
    // Each section repeats the row labels, as the first ones scroll out of sight.
    const start = canvas.columns;
    const line: PlacedPanel[] = [];
    for (const panel of panelsIn(section)) {
      const before = line.at(-1);
      // No equation is wrapped, as its row is frozen.
      const clear = before
        ? canvas.endOf(before.column, textPixels(before.panel.equations.at(-1) ?? ""))
        : canvas.endOf(start, rowLabelPixels(panel));
      line.push({ panel, column: columnAfter(canvas, before, panel, clear) });
    }
    if (line.length === 0) continue;
    const { column, panel: last } = line[line.length - 1];
    const options = { start, end: canvas.endOf(column, textPixels(last.equations.at(-1) ?? "")), hasFullHead: true };
    drawLine(canvas, line, top + 1, options);
    const copies = line.map(({ panel, column }) => ({ panel: { ...panel, name: undefined }, column }));
    drawHeads(canvas, copies, 1, options);
    const end = Math.max(canvas.columns, canvas.endOf(line[0].column, textPixels(section.heading) + 10));
    for (const row of [0, top]) drawHeading(canvas, row, section.pass, section.heading, line[0].column, () => end);
    canvas.name(anchorOf(section.link), { row: top + FROZEN_ROWS, column: start, ...LINKED });
    drawLink(canvas, { row: FROZEN_ROWS, column: line[0].column }, "Down to the rows", section.link);
  }
}

function drawLinks(canvas: Canvas): void {
  let column = 0;
  for (const text of ["Weights", ...[...BELOW, ...TABLE].map(({ link }) => link)]) {
    if (!text || !canvas.has(anchorOf(text))) continue;
    drawLink(canvas, { row: FROZEN_ROWS - 2, column }, text);
    column = canvas.endOf(column, textPixels(text) + 10);
  }
}

export function drawBackMatter({ canvas, pages, end, bandsTop, hasDiagram }: FrontPage, parts: SheetParts): void {
  const pageEnd = pages.print.area?.columns ?? canvas.columns;
  const remaining = parts.blocks.filter(({ name }) => !canvas.has(name));
  const panelsOf = (blocks: Block[], { sections }: Pick<Section, "sections">): Panel[] =>
    blocks.filter(({ section }) => sections.includes(section)).map((block) => parts.panelOf(block, false));
  const [long, short] = [remaining.filter(parts.isLong), remaining.filter((block) => !parts.isLong(block))];
  let row = end + 1;
  const drawPanels = (panels: Panel[]): void => {
    for (const line of inLines(canvas, panels, pageEnd)) row = rowBelow(drawLine(canvas, line, row)) + 1;
  };
  const drawSection = (heading: string, panels: Panel[]): void => {
    if (panels.length > 0) drawHeading(canvas, row++, "aside", heading, 0, () => pageEnd);
    drawPanels(panels);
  };

  const record = panelsOf(short, { sections: ["record"] });
  const charts = [
    ...(record.length > 0 && !parts.exhibits.hasCurves ? [lossChart] : []),
    ...(parts.diagram && !hasDiagram ? [parts.diagram.chart] : []),
  ];
  charts.reduce((column, chart) => {
    const end = canvas.endOf(column, CHART.width);
    canvas.addChart({ row, column, rows: CHART.rows, columns: end - column }, () => chart(canvas));
    return end + 1;
  }, 0);
  if (charts.length > 0) row += CHART.rows + 1;
  for (const section of BELOW) {
    const panels = [...panelsOf(short, section), ...(section.sections.includes("support") ? parts.scaling : [])];
    if (parts.hasTable && section.link && panels.length > 0)
      canvas.name(anchorOf(section.link), { row, column: 0, rows: LINKED.rows, columns: 1 });
    drawSection(section.heading, panels);
  }

  // Deleting an example's row must take no setting and no record with it, so those go below the longest block.
  const tableTop = row;
  row = Math.max(row, ...long.map(({ rows }) => tableTop + FROZEN_ROWS + rows.size + 1));
  const working = [...record, ...parts.exhibits.working, ...(parts.diagram ? [parts.diagram.points] : [])];
  const settingsRow = row + 1;
  drawSection("Records, and what the charts and pictures are drawn from", working);
  const column = Math.max(canvas.columns, pageEnd) + 1;
  const { settings } = parts;
  for (const at of [column, column + 1]) canvas.widen(at, SETTING_WIDTH);
  const belowSettings = rowBelow(drawLine(canvas, [{ panel: settings, column }], settingsRow)) + 1;

  if (long.length > 0) {
    drawTable(canvas, tableTop, (section) => panelsOf(long, section));
    canvas.name(anchorOf("Weights"), { row: bandsTop, column: 0, rows: LINKED.rows, columns: 1 });
    drawLinks(canvas);
  }
  drawHeadingsBlock(canvas, parts, { row: belowSettings, column });
}

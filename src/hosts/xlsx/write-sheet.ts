// A worksheet's XML. Excel refuses a file whose elements are out of the schema's order.
import { areaAddress, cellAddress, GRID } from "../../core/cells";
import { boundingArea, cellCount } from "../areas";
import { columnPixels } from "../sizes";
import { usedArea } from "../stored/reading";
import type { StoredSheet } from "../stored/sheet";
import { colorScalesXml } from "./color-scales";
import { dropDownsXml } from "./drop-downs";
import { NAMESPACES, relationshipId } from "./write-package";
import { listTag, tag } from "./xml";

const DIGIT_PIXELS = 7;
const NARROW_MARGINS = { left: 0.25, right: 0.25, top: 0.4, bottom: 0.5, header: 0.2, footer: 0.25 };
const A4 = 9;

/** The set-up that came with the sheet from a file, or else that of a generated sheet. */
function pageSetupOf({
  pageSetup,
  isPage,
  isPortrait,
  printScale,
}: StoredSheet): NonNullable<StoredSheet["pageSetup"]> {
  if (pageSetup || !isPage) return pageSetup ?? { fitsToPage: false, xml: "" };
  const size = printScale ? { scale: printScale } : { fitToHeight: 0 };
  const xml =
    tag("pageMargins", NARROW_MARGINS) +
    tag("pageSetup", { paperSize: A4, ...size, orientation: isPortrait ? "portrait" : "landscape" }) +
    "<headerFooter><oddFooter>&amp;L&amp;A&amp;RPage &amp;P of &amp;N</oddFooter></headerFooter>";
  return { fitsToPage: !printScale, xml };
}

function breaksXml(name: string, positions: number[], length: number): string {
  const breaks = positions.map((id) => tag("brk", { id, max: length - 1, man: 1 })).join("");
  return breaks && tag(name, { count: positions.length, manualBreakCount: positions.length }, breaks);
}

function viewXml({ frozenRows: row, frozenColumns: column, isPage }: StoredSheet, isActive: boolean): string {
  const activePane = row === 0 ? "topRight" : column === 0 ? "bottomLeft" : "bottomRight";
  const splits = { xSplit: column || undefined, ySplit: row || undefined };
  const pane =
    tag("pane", { ...splits, topLeftCell: cellAddress({ row, column }), activePane, state: "frozen" }) +
    tag("selection", { pane: activePane });
  const view = { showGridLines: isPage ? 0 : undefined, tabSelected: isActive ? 1 : undefined, workbookViewId: 0 };
  return tag("sheetViews", {}, tag("sheetView", view, row + column > 0 ? pane : ""));
}

function columnsXml(widths: StoredSheet["columnWidths"]): string {
  let xml = "";
  for (let first = 0, end = 1; first < widths.length; first = end++) {
    const characters = widths[first];
    while (end < widths.length && widths[end] === characters) end++;
    if (characters === undefined) continue;
    // A file counts a width in 256ths of a digit, with the cell's padding.
    const width = characters && Math.floor((columnPixels(characters) / DIGIT_PIXELS) * 256) / 256;
    xml += tag("col", { min: first + 1, max: end, width, hidden: width === 0 ? 1 : undefined, customWidth: 1 });
  }
  return xml && tag("cols", {}, xml);
}

/** A sheet with charts must have their drawing as its first related part. */
export function* sheetXml(sheet: StoredSheet, isActive: boolean, rows: Iterable<string>): Generator<string> {
  const extents = [usedArea(sheet), sheet.formats.extent()].flatMap((area) => area ?? []);
  const pageSetup = pageSetupOf(sheet);
  yield `<worksheet xmlns="${NAMESPACES.spreadsheet}" xmlns:r="${NAMESPACES.relationships}">`;
  if (pageSetup.fitsToPage) yield '<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>';
  yield tag("dimension", { ref: extents.length > 0 ? areaAddress(extents.reduce(boundingArea)) : "A1" });
  yield viewXml(sheet, isActive);
  yield '<sheetFormatPr defaultRowHeight="15"/>';
  yield columnsXml(sheet.columnWidths);
  yield "<sheetData>";
  yield* rows;
  yield "</sheetData>";
  const merges = sheet.merges.filter((area) => cellCount(area) > 1);
  yield listTag(
    "mergeCells",
    merges.map((area) => tag("mergeCell", { ref: areaAddress(area) })),
  );
  yield colorScalesXml(sheet.colorScales);
  yield dropDownsXml(sheet.dropDowns);
  const links = sheet.links.map(({ area, target }) => tag("hyperlink", { ref: areaAddress(area), location: target }));
  if (links.length > 0) yield tag("hyperlinks", {}, links.join(""));
  yield pageSetup.xml;
  yield breaksXml("rowBreaks", sheet.pageBreaks, GRID.columns);
  yield breaksXml("colBreaks", sheet.columnBreaks, GRID.rows);
  if (sheet.charts.length > 0) yield tag("drawing", { "r:id": relationshipId(0) });
  yield "</worksheet>";
}

// What an opened file has that saving it again would leave out, in a user's words.
import { colorScaleIn } from "./color-scales";
import { dropDownsIn } from "./drop-downs";
import { PAGE_ELEMENTS } from "./read-layout";
import type { XlsxFile } from "./xlsx-file";
import { child, descendants, isTrue, type XmlElement } from "./xml";

const words = (list: string): string[] => list.split(/\s+/);

/** Parts and elements that are kept, or that Excel makes again. Any other is reported, by its own name if need be. */
const SUPPORTED = new Set([
  ...words(`officeDocument core-properties extended-properties thumbnail worksheet styles theme sharedStrings calcChain
    sheetMetadata rdRichValue rdRichValueStructure rdRichValueTypes drawing printerSettings vmlDrawing person
    sheetPr dimension sheetViews sheetFormatPr cols sheetCalcPr mergeCells hyperlinks rowBreaks colBreaks phoneticPr
    ignoredErrors legacyDrawing tableParts extLst`),
  ...PAGE_ELEMENTS,
]);

const FEATURE_NAMES: Record<string, string> = {
  "notes and comments": "comments threadedComment",
  "Excel tables, which become plain ranges": "table",
  PivotTables: "pivotTable pivotCacheDefinition",
  slicers: "slicer slicerCache slicerList timeline timelineCache timelineRefs",
  macros: "vbaProject xlMacrosheet",
  "chart sheets": "chartsheet",
  "links to other workbooks": "externalLink",
  "queries and data connections": "connections queryTable",
  "buttons and other controls": "ctrlProp control controls AlternateContent",
  "embedded objects": "oleObject oleObjects package",
  "pictures and shapes": "image picture legacyDrawingHF",
  "pictures and linked data types in cells": "richValueRel rdRichValueWebImage",
  "add-ins' settings": "webextensiontaskpanes customXml customProperty customProperties",
  "document properties, such as the author": "custom-properties classificationlabels",
  "conditional formatting": "conditionalFormatting conditionalFormattings",
  "data validation, such as drop-down lists": "dataValidations",
  filters: "autoFilter sortState",
  protection: "sheetProtection protectedRanges",
  sparklines: "sparklineGroups",
};

const wording = (kind: string): string =>
  Object.keys(FEATURE_NAMES).find((feature) => words(FEATURE_NAMES[feature]).includes(kind)) ??
  `what the file calls "${kind}"`;

const unsupportedAmong = (kinds: string[]): string[] => kinds.filter((kind) => !SUPPORTED.has(kind)).map(wording);

const keysWhereTrue = (signs: Record<string, unknown>): string[] =>
  Object.keys(signs).filter((feature) => signs[feature]);

function unsupportedInStyle(styles: XmlElement | undefined, styleNumber: number): string[] {
  const style = child(styles, "cellXfs")?.children[styleNumber];
  const item = (list: string, id: string): XmlElement | undefined =>
    child(styles, list)?.children[Number(style?.attributes[id] ?? 0)];
  const [font, fill, border] = [item("fonts", "fontId"), item("fills", "fillId"), item("borders", "borderId")];
  const isOn = (flag: XmlElement | undefined): boolean => !!flag && isTrue(flag.attributes.val ?? "1");
  const edges = words("left right top bottom diagonal").map((edge) => child(border, edge)?.attributes.style ?? "");
  const {
    horizontal = "general",
    vertical = "bottom",
    wrapText,
    ...others
  } = child(style, "alignment")?.attributes ?? {};
  const spacing = Object.entries(others).flatMap(([name, value]) => (name === "shrinkToFit" ? [] : value));
  const isParagraph = horizontal === "left" && isTrue(wrapText);
  const colors = [child(font, "color"), child(fill, "patternFill", "fgColor")];
  return keysWhereTrue({
    "typefaces other than Calibri": (child(font, "name")?.attributes.val ?? "Calibri") !== "Calibri",
    "strikethrough, subscripts and superscripts":
      isOn(child(font, "strike")) || /script/.test(child(font, "vertAlign")?.attributes.val ?? ""),
    "colours from the old numbered palette": colors.some((color) =>
      /^(?!8$|6[45]$)\d/.test(color?.attributes.indexed ?? ""),
    ),
    "patterned and graded fills":
      child(fill, "gradientFill") ||
      !/^(none|solid)$/.test(child(fill, "patternFill")?.attributes.patternType ?? "none"),
    "some cell borders": !/^(,,,,|,,,(thin|medium|dashed),|(thin,|medium,|dashed,)\3{3})$/.test(
      edges.join().replaceAll("none", ""),
    ),
    "vertical alignment, indents and turned text":
      ![isParagraph ? "top" : "bottom", "center"].includes(vertical) ||
      !/^(general|left|center|right)$/.test(horizontal) ||
      spacing.some((value) => value !== "0" && value !== "false"),
    "the names of cell styles": Number(style?.attributes.xfId) > 0,
    protection: /^(0|false)$/.test(child(style, "protection")?.attributes.locked ?? ""),
  });
}

function unsupportedInSheet(outline: XmlElement): string[] {
  const columns = descendants(child(outline, "cols"), "col").map(({ attributes }) => attributes);
  const { defaultColWidth, customHeight } = child(outline, "sheetFormatPr")?.attributes ?? {};
  const extensions = descendants(child(outline, "extLst"), "ext").flatMap(({ children }) => children);
  const others = [...outline.children, ...extensions].filter((one) => !colorScaleIn(one) && !dropDownsIn(one));
  return [
    ...unsupportedAmong(others.map(({ name }) => name)),
    ...keysWhereTrue({
      "links to web pages and files": descendants(outline, "hyperlink").some(({ attributes }) => attributes.id),
      "row and column groups": columns.some(({ outlineLevel }) => Number(outlineLevel) > 0),
      "formatting of the empty cells of whole rows and columns": columns.some(({ style }) => Number(style) > 0),
      "the default row height and column width": defaultColWidth ?? isTrue(customHeight),
      "tab colours": child(outline, "sheetPr", "tabColor"),
      "right-to-left layout": isTrue(child(outline, "sheetViews", "sheetView")?.attributes.rightToLeft),
    }),
  ];
}

function unsupportedInWorkbook(file: XlsxFile): string[] {
  const topParts = file.package.related("");
  const core = topParts.find(({ kind, path }) => kind === "core-properties" && file.package.has(path));
  const properties = core ? file.package.tree(core.path).children : [];
  const { iterate, calcMode, fullPrecision = "1" } = child(file.workbook, "calcPr")?.attributes ?? {};
  const locks = child(file.workbook, "workbookProtection")?.attributes ?? {};
  return [
    ...unsupportedAmong([...topParts, ...file.related].map(({ kind = "" }) => kind)),
    ...keysWhereTrue({
      "document properties, such as the author": properties.some(
        ({ name, text }) => text.trim() && !/^(created|modified|lastModifiedBy|revision)$/.test(name),
      ),
      "calculation options": isTrue(iterate) || calcMode === "manual" || !isTrue(fullPrecision),
      protection: isTrue(locks.lockStructure) || child(file.workbook, "fileSharing"),
    }),
  ];
}

/** One line for each kind of feature, with the sheets that it is on. `more` has those found elsewhere, by sheet id. */
export function unsupportedFeatures(file: XlsxFile, more: ReadonlyMap<string, string[]>): string[] {
  const styles = file.part("styles");
  const places = new Map(unsupportedInWorkbook(file).map((feature) => [feature, new Set<string>()]));
  for (const { id, name, path } of file.entries) {
    const { outline, styleNumbers, unread } = file.sheet(id);
    const unsupported = [
      ...(more.get(id) ?? []),
      ...unsupportedAmong(file.package.related(path).map(({ kind = "" }) => kind)),
      ...unsupportedInSheet(outline),
      ...unread,
      ...[...styleNumbers].flatMap((styleNumber) => unsupportedInStyle(styles, styleNumber)),
    ];
    for (const feature of unsupported) places.set(feature, (places.get(feature) ?? new Set<string>()).add(name));
  }
  return [...places].map(([feature, names]) => (names.size > 0 ? `${feature} (on ${[...names].join(", ")})` : feature));
}

// The sheet that holds all the rows of a lesson with batches. The held-out rows lie under the training rows, not beside
// them, so that inserting or deleting a row touches one example.
import { absoluteAddress, singleCell } from "../core/cells";
import type { Constant, Content, Region, SheetPlan } from "../core/sheet/plan";
import type { StyleName } from "../core/sheet/styles";
import { axisLabel, unitsOf } from "../lesson/blocks/axis-labels";
import { DATA_SHEET_MARK } from "../lesson/data-link";
import { designOf, type Lesson } from "../lesson/lesson";
import type { Examples } from "../network/network";
import { tablePrint } from "./printing";

const GUIDANCE =
  "Each step takes the next training rows. Edit a number, delete a row, or insert one between two others, and the lesson follows.";
const NOT_PRINTED = "To print the rows, clear this sheet's print area.";
const WIDTHS = { pixel: 4, least: 8, most: 24 };

const isShort = (value: number): boolean => String(value).length <= 3;

export function dataSheetPlan(lesson: Lesson, name: string): SheetPlan {
  const { examples, heldOut, labels } = lesson;
  const design = designOf(lesson);
  const headersOf = (layer: number, values: number[]): string[] => {
    const axis = unitsOf(design, layer);
    const label = axis.size === values.length ? axisLabel(axis, design, labels) : undefined;
    return values.map((_, column) => label?.(column) ?? `step ${column + 1}`);
  };
  // Images in small whole numbers get narrow, numbered columns, so that a whole one fits the screen.
  const isNarrow = !!design.inputShape && !labels.inputs && examples.input.every((row) => row.every(isShort));
  const headers = {
    input: isNarrow ? examples.input[0].map((_, column) => column + 1) : headersOf(-1, examples.input[0]),
    target: headersOf(design.layers.length - 1, examples.target[0]),
  };
  const firstColumn = { input: 1, target: headers.input.length + 2 };

  const regions: Region[] = [];
  const names: SheetPlan["names"] = [{ name: DATA_SHEET_MARK, area: singleCell({ row: 0, column: 0 }) }];
  const place = (row: number, column: number, style: StyleName, content: Content, rows = 1, columns = 1): Region => {
    regions.push({ area: { row, column, rows, columns }, style, content });
    return regions[regions.length - 1];
  };
  const text = (row: number, column: number, style: StyleName, ...texts: Constant[]): Region =>
    place(row, column, style, { values: [texts] }, 1, texts.length);
  const addTable = (top: number, heading: string, prefix: string, table: Examples): void => {
    const rows = table.input.length;
    text(top, 0, "blockName", heading);
    // The numbers are formulas, so that they stay those of batch_rows when a row is inserted or deleted.
    const number = `=ROW()-ROW(${absoluteAddress(text(top + 1, 0, "columnLabel", "row").area)})`;
    place(top + 2, 0, "rowLabel", { formulas: table.input.map(() => [number]), filledDown: true }, rows);
    for (const part of ["input", "target"] as const) {
      const column = firstColumn[part];
      text(top, column, "blockName", prefix + part);
      text(top + 1, column, "columnLabel", ...headers[part]);
      const { area } = place(top + 2, column, "plain", { values: table[part] }, rows, headers[part].length);
      names.push({ name: prefix + part, area });
    }
  };

  text(0, 0, "title", "The data");
  text(1, 0, "caption", `${GUIDANCE} ${NOT_PRINTED}`);
  addTable(2, "Training", "", examples);
  if (heldOut) addTable(examples.input.length + 5, "Held out", "test_", heldOut);
  const widthOf = (header: Constant): number =>
    Math.min(WIDTHS.most, Math.max(WIDTHS.least, String(header).length + 1));
  const columnWidths = [
    10,
    ...headers.input.map((header) => (isNarrow ? WIDTHS.pixel : widthOf(header))),
    2,
    ...headers.target.map(widthOf),
  ];
  // A handout of the whole workbook should not run to pages of rows, so the print area is one blank cell.
  const print = { ...tablePrint(columnWidths, 3), area: singleCell({ row: 2, column: firstColumn.target - 1 }) };
  return { name, regions, names, columnWidths, print, frozenColumns: 1, charts: [] };
}

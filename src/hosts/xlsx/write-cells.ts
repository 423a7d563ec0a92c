import { type Area, areaAddress, type CellValue, columnLetters, isError } from "../../core/cells";
import { cellCount, forEachCell } from "../areas";
import type { StoredFormula, StoredSheet } from "../stored/sheet";
import { formulaForFile, textForFile } from "./file-syntax";
import type { RichErrorWriter } from "./rich-errors";
import type { StyleWriter } from "./write-styles";

/** The errors that a cell's XML can hold. Any other is saved as #VALUE!, with a rich value that names it. */
const STORABLE_ERROR = /^#(NULL!|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|N\/A)$/;

/**
 * The area to save for an array formula. One that now gives a single value still claims its planned block, if that is
 * free: LibreOffice never grows an array, while Excel shrinks it on opening.
 */
function arrayArea(sheet: StoredSheet, row: number, column: number, size: NonNullable<StoredFormula["array"]>): Area {
  const spill = sheet.results?.spills.get(row, column);
  if (spill) return spill;
  const planned = { row, column, ...size };
  let occupied = 0;
  forEachCell(planned, (down, across) => {
    if ((sheet.constants.get(down, across) ?? sheet.results?.values.get(down, across)) !== undefined) occupied++;
  });
  return occupied === 1 ? planned : { row, column, rows: 1, columns: 1 };
}

/** The size that a formula is meant to spill to, if something lies in its way. */
function blockedSize(sheet: StoredSheet, row: number, column: number): StoredFormula["array"] {
  const size = sheet.formulas.get(row, column)?.array;
  return size && cellCount(arrayArea(sheet, row, column, size)) < cellCount(size) ? size : undefined;
}

/** Registers a sheet's rich errors. Call it before writing any part, as [Content_Types].xml must list their parts. */
export function numberErrors(sheet: StoredSheet, richErrors: RichErrorWriter): void {
  for (const layer of [sheet.constants, sheet.results?.values]) {
    layer?.forEach(
      (value, row, column) => isError(value) && richErrors.numberFor(value.error, blockedSize(sheet, row, column)),
    );
  }
}

/** The rest of a `<c>` element after its style attribute, without the closing tag. */
function cellBody(value: CellValue, formula: string, isConstant: boolean): string {
  if (typeof value === "number") return `>${formula}<v>${value}</v>`;
  if (typeof value === "boolean") return ` t="b">${formula}<v>${Number(value)}</v>`;
  if (isError(value)) return ` t="e">${formula}<v>${STORABLE_ERROR.test(value.error) ? value.error : "#VALUE!"}</v>`;
  if (value === null) return `>${formula}`;
  const text = textForFile(value);
  if (isConstant) return ` t="inlineStr"><is><t xml:space="preserve">${text}</t></is>`;
  return ` t="str">${formula}<v${text === text.trim() ? "" : ' xml:space="preserve"'}>${text}</v>`;
}

/** Each row's XML in turn. */
export function* rowsXml(sheet: StoredSheet, styles: StyleWriter, richErrors: RichErrorWriter): Generator<string> {
  const { constants, formulas, formats, results, rowHeights } = sheet;
  const layers = [constants, formats, results?.values ?? formulas];
  const rowCount = Math.max(rowHeights.length, ...layers.map((layer) => layer.rowCount));
  const letters: string[] = [];
  for (let row = 0; row < rowCount; row++) {
    const columnCount = Math.max(...layers.map((layer) => layer.columnCount(row)));
    const height =
      rowHeights[row] === undefined
        ? ""
        : rowHeights[row] === 0
          ? ' hidden="1"'
          : ` ht="${rowHeights[row]}" customHeight="1"`;
    if (columnCount === 0 && !height) continue;
    let xml = `<row r="${row + 1}"${height}>`;
    for (let column = 0; column < columnCount; column++) {
      const constant = constants.get(row, column);
      const value = constant ?? results?.values.get(row, column) ?? null;
      const format = formats.get(row, column);
      if (value === null && !format) continue;
      const formula = formulas.get(row, column);
      const array = formula?.array && ` t="array" ref="${areaAddress(arrayArea(sheet, row, column, formula.array))}"`;
      const formulaXml = formula ? `<f${array ?? ""}>${formulaForFile(formula.text)}</f>` : "";
      const style = format ? ` s="${styles.numberFor(format)}"` : "";
      xml += `<c r="${(letters[column] ??= columnLetters(column))}${row + 1}"${style}${array ? ' cm="1"' : ""}`;
      const richValue = isError(value) && richErrors.numberFor(value.error, blockedSize(sheet, row, column));
      if (richValue) xml += ` vm="${richValue}"`;
      xml += `${cellBody(value, formulaXml, constant !== undefined)}</c>`;
    }
    yield `${xml}</row>`;
  }
}

// IronCalc is only the calculator: each calculation fills a new model, evaluates it once and reads it out.
import initialise, { type InitOutput, initSync, Model } from "@ironcalc/wasm";
import wasm from "@ironcalc/wasm/wasm_bg.wasm";
import { type Cell, cellAddress, type CellValue, isError } from "../../core/cells";
import { UserError } from "../../core/errors";
import { forEachCell } from "../areas";
import { type FormulaResults, noResults, type StoredSheet, type StoredWorkbook } from "../stored/sheet";
import { withoutOptimising } from "../system";
import { createTranslator, engineSheetName, functionsCalled } from "./ironcalc-formula";

const CELL_TYPE = { number: 1, boolean: 4, error: 16 } as const;
/** Maps IronCalc's own errors to the nearest that Excel has. */
const EXCEL_ERRORS: Record<string, string> = { "#ERROR!": "#VALUE!", "#N/IMPL!": "#VALUE!", "#CIRC!": "#REF!" };

/** Generous guesses at what IronCalc needs. Memory that is reserved and never written to costs nothing. */
const BYTES = { cell: 600, formula: 2000, mostReserved: 1.5e9, ofBriefWork: 3e7 };

let loading: Promise<InitOutput> | undefined;

/** A browser must fetch IronCalc beforehand. Where we have its bytes, they are compiled only if they come to be used. */
export async function loadIronCalc(): Promise<void> {
  if (typeof wasm === "string") await (loading ??= initialise({ module_or_path: wasm }));
}

function bytesNeeded(sheets: StoredSheet[]): number {
  let bytes = 0;
  for (const { constants, formulas, results } of sheets) {
    constants.forEach(() => (bytes += BYTES.cell));
    if (results) results.values.forEach(() => (bytes += BYTES.cell));
    else
      formulas.forEach(({ array }) => (bytes += BYTES.formula + (array ? array.rows * array.columns * BYTES.cell : 0)));
  }
  return Math.min(bytes, BYTES.mostReserved);
}

/**
 * Left alone, IronCalc grows its memory 64 kB at a time, and each step sets off a garbage collection, which makes a
 * large sheet's time grow with the square of its size. So the memory is grown once, by taking it and giving it back.
 */
function reserveMemory(bytes: number): void {
  // Once IronCalc has started, this only returns it.
  const engine = initSync({ module: wasm as Uint8Array<ArrayBuffer> });
  if (bytes > engine.memory.buffer.byteLength) engine.__wbindgen_free(engine.__wbindgen_malloc(bytes, 1), bytes, 1);
}

function createModel(): Model {
  const model = new Model("Gridprop", "en", "UTC", "en");
  model.pauseEvaluation();
  return model;
}

function define(model: Model, name: string, formula: string): void {
  try {
    model.newDefinedName(name, undefined, formula);
  } catch {
    // IronCalc refuses a name or a formula that it can't read, and the cells that call it then show #NAME?.
  }
}

function inputFor(value: CellValue): string {
  if (isError(value)) return value.error;
  return typeof value === "string" ? `'${value}` : String(value);
}

interface PlacedFormula extends Cell {
  spills: boolean;
}

/**
 * IronCalc's API returns only rounded text. So each formula gets a twin at the same address on the `mirror` sheet,
 * `=Sheet1!A1&""`, whose text has every digit.
 */
function writeFormulas(
  model: Model,
  workbook: Omit<StoredWorkbook, "activeId">,
  index: number,
  mirror: number,
): PlacedFormula[] {
  const sheet = workbook.sheets[index];
  const translate = createTranslator(sheet, workbook);
  const placed: PlacedFormula[] = [];

  sheet.formulas.forEach((formula, row, column) => {
    const { text, isArray } = translate(formula.text, row);
    // IronCalc's time is quadratic in the number of formulas that may spill, so the others are fixed at one cell.
    if (isArray && formula.array) model.setUserInput(index, row + 1, column + 1, text);
    else model.setUserArrayFormula(index, row + 1, column + 1, 1, 1, text);

    const structure = isArray && model.getCellArrayStructure(index, row + 1, column + 1);
    const spills = typeof structure === "object" && "DynamicAnchor" in structure;
    const twin = `=${engineSheetName(index)}!${cellAddress({ row, column })}${spills ? "#" : ""}&""`;
    model.setUserInput(mirror, row + 1, column + 1, twin);
    placed.push({ row, column, spills });
  });
  return placed;
}

function readValue(model: Model, index: number, mirror: number, row: number, column: number): CellValue {
  const type = model.getCellType(index, row + 1, column + 1);
  const text = model.getFormattedCellValue(type === CELL_TYPE.error ? index : mirror, row + 1, column + 1);
  if (type === CELL_TYPE.error) return { error: EXCEL_ERRORS[text] ?? text };
  if (type === CELL_TYPE.boolean) return text.toUpperCase() === "TRUE";
  if (type !== CELL_TYPE.number) return text;
  // Adding zero turns -0 into 0.
  const number = Number(text) + 0;
  return Number.isFinite(number) ? number : { error: "#NUM!" };
}

function readResults(model: Model, index: number, mirror: number, placed: PlacedFormula[]): FormulaResults {
  const results = noResults();
  for (const { row, column, spills } of placed) {
    const structure = spills && model.getCellArrayStructure(index, row + 1, column + 1);
    const [columns, rows] =
      typeof structure === "object" && "DynamicAnchor" in structure ? structure.DynamicAnchor : [1, 1];
    const area = { row, column, rows, columns };
    if (rows * columns > 1) results.spills.set(row, column, area);
    forEachCell(area, (down, across) =>
      results.values.set(down, across, readValue(model, index, mirror, down, across)),
    );
  }
  return results;
}

function calculateInNewModel(workbook: Omit<StoredWorkbook, "activeId">): FormulaResults[] {
  const { sheets } = workbook;
  const model = createModel();
  let hasFailed = false;
  try {
    // Adding a sheet evaluates the model, paused or not, so they are all added while it is empty.
    for (let count = 1; count < 2 * sheets.length; count++) model.newSheet();
    for (const [name, formula] of functionsCalled(workbook)) define(model, name, formula);
    const placed = sheets.map((sheet, index) => {
      const write = (value: CellValue, row: number, column: number): void =>
        model.setUserInput(index, row + 1, column + 1, inputFor(value));
      sheet.constants.forEach(write);
      sheet.results?.values.forEach(write);
      return sheet.results ? [] : writeFormulas(model, workbook, index, sheets.length + index);
    });
    model.evaluate();
    return sheets.map(
      ({ results }, index) => results ?? readResults(model, index, sheets.length + index, placed[index]),
    );
  } catch (cause) {
    // IronCalc follows references by recursion, on a small stack. After that fails, even freeing the model does.
    hasFailed = cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError;
    if (!hasFailed) throw cause;
    throw new UserError(
      "over-limit",
      "The built-in calculator could not follow these formulas, as can happen with a long circular reference. Calculate and save the workbook in Excel, and start Gridprop again.",
      { cause },
    );
  } finally {
    if (!hasFailed) model.free();
  }
}

/**
 * The results of each sheet. One that already has results is only there to be read by the others; the workbook must
 * hold every sheet that their formulas name.
 */
export function calculateSheets(workbook: Omit<StoredWorkbook, "activeId">): FormulaResults[] {
  const bytes = bytesNeeded(workbook.sheets);
  reserveMemory(bytes);
  const calculate = (): FormulaResults[] => calculateInNewModel(workbook);
  return bytes < BYTES.ofBriefWork ? withoutOptimising(calculate) : calculate();
}

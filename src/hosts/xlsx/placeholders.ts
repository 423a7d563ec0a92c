// A script that writes formulas can't calculate them, so it stores 0, or nothing, and leaves the work to Excel.
// A true result may be 0 too, so the formulas in doubt are calculated to tell the two apart.
import { type Area, type Cell, type CellValue, contains, isError } from "../../core/cells";
import { type StoredSheet, storedValueAt } from "../stored/sheet";
import { excerptFor } from "./excerpt";
import type { CalculationSource, XlsxFile } from "./xlsx-file";

interface SuspectCell extends Cell {
  /** Whether to count the cell as uncalculated even if IronCalc can't calculate it to confirm that. */
  isLikely: boolean;
}

/** Engines differ in whether a difference that nearly cancels is exactly 0. */
const ROUNDING = 1e-9;
/** Formulas are calculated in batches that double in size, so that a placeholder is found early, in little memory. */
const BATCH = { first: 10, largest: 20_000 };

const isPlaceholder = (value: CellValue): boolean => value === null || value === 0 || value === "" || value === false;

function suspectCells(sheet: StoredSheet, calculation: CalculationSource): SuspectCell[] {
  if (calculation === "by Excel") return [];
  const cells: Cell[] = [];
  const columnsWithResults = new Set<number>();
  sheet.formulas.forEach((_formula, row, column) => {
    if (isPlaceholder(storedValueAt(sheet, row, column))) cells.push({ row, column });
    else columnsWithResults.add(column);
  });
  const isLeft = calculation === "left to Excel";
  // LibreOffice keeps a script's zeros when it saves, and drops the request to calculate.
  return cells
    .filter(({ column }) => isLeft || !columnsWithResults.has(column))
    .map((cell) => ({ ...cell, isLikely: isLeft && !columnsWithResults.has(cell.column) }));
}

const holdsPlaceholder = (sheet: StoredSheet, { row, column }: Cell): boolean =>
  sheet.formulas.get(row, column) !== undefined && isPlaceholder(storedValueAt(sheet, row, column));

function isContradicted(result: CellValue, { isLikely }: SuspectCell): boolean {
  if (isError(result)) return isLikely;
  // A formula that only passes on a blank is 0 to Excel, and empty to some other programs.
  return typeof result === "number" ? Math.abs(result) > ROUNDING : !isPlaceholder(result);
}

/** The first formula, on the sheet or in an area of it, for which the file holds no result or only a placeholder. */
export async function firstUncalculated(file: XlsxFile, id: string, area?: Area): Promise<Cell | undefined> {
  const { sheet, uncalculated } = file.sheet(id);
  const isWanted = (cell: Cell): boolean => !area || contains(area, cell);
  const missing = uncalculated.find(isWanted);
  const suspects = missing ? [] : suspectCells(sheet, file.calculationOf(id)).filter(isWanted);
  if (suspects.length === 0) return missing;

  const [{ Book }, { loadIronCalc }] = await Promise.all([import("../embedded/book"), import("../embedded/ironcalc")]);
  await loadIronCalc();
  for (let size = BATCH.first; suspects.length > 0; size = Math.min(2 * size, BATCH.largest)) {
    const batch = suspects.splice(0, size);
    const calculated = new Book(excerptFor(file, sheet, batch, holdsPlaceholder)).calculated(id, { graphFirst: true });
    const found = batch.find((suspect) =>
      isContradicted(storedValueAt(calculated, suspect.row, suspect.column), suspect),
    );
    if (found) return found;
  }
  return undefined;
}

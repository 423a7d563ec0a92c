// What the audit says of a workbook. It is plain data, so that a Worker can return it.
import { type Area, type CellError, type CellValue } from "../core/cells";
import { type SheetCell, type WorkbookSnapshot } from "../formulas/workbook-snapshot";

export interface AuditChoices {
  /** The sheet to check, by name. By default, all of them. */
  sheet?: string;
  /** The loss cell of any one iteration, in A1 form. */
  loss?: string;
  /** The weights of any one iteration: "D5:L5", or "B3:C4,F3:F4". */
  weights?: string;
}

export interface AuditJob {
  workbook: WorkbookSnapshot;
  /** The sheets to look in. */
  sheetIds: readonly string[];
  choices: AuditChoices;
}

/** What a cell holds: a formula, or a typed value. */
export type CellEntry = { formula: string } | { value: Exclude<CellValue, CellError> };

/** One cell or array of a correction. */
export interface CellChange {
  sheetId: string;
  area: Area;
  isArray: boolean;
  before: CellEntry;
  after: CellEntry;
  /** The sheets that its formulas name, by id. Excel rewrites a formula when one of them is renamed. */
  sheetNames?: Record<string, string>;
}

export interface AuditFinding {
  sheetId: string;
  sheet: string;
  /** The first cell with the faulty formula. */
  area: Area;
  message: string;
  /** The sheet is wrong, and this cell is only the likeliest cause. */
  isUncertain?: boolean;
  /** What the cell gives where the fault first shows, and what it should give. */
  found?: number;
  expected?: number;
  /** The corrected formula of that first cell. It has been calculated, and makes the sheet sound. */
  formula?: string;
  /** The correction, as an edit to each copy of the formula. */
  changes: CellChange[];
}

/** Cells in A1 form, as they were understood. Those of the first iteration stand for all. */
export interface NetworkParts {
  loss?: string;
  weights?: string;
  rate?: string;
  iterations: number;
}

export interface NetworkAudit {
  /** The sheets that the network spans, in order. */
  sheets: { id: string; name: string }[];
  /**
   * "unsure": the network was not understood, so it has not passed. "untrained": it has a loss, but no gradient to
   * check.
   */
  verdict: "sound" | "faulty" | "unsure" | "untrained";
  summary: string;
  parts: NetworkParts;
  /** What was found, and the conventions that were allowed for. */
  notes: string[];
  findings: AuditFinding[];
  /** The verdict rests on which cell is the loss, and these could each be it. */
  lossChoices?: string[];
}

/** A cell that is out of place, though the gradients agree. */
export interface LooseEnd {
  cell: SheetCell;
  /** Completes "The cell …". */
  reason: string;
  /** Otherwise it only keeps the network from passing. */
  isFault: boolean;
}

import type { Cell } from "../../core/cells";
import type { Design } from "../design";

/** Where a fault starts. */
export interface Finding {
  block: string;
  /** Absent when the block's name is lost. */
  cell?: Cell;
  /** The sheet that `cell` is on, if that is the data sheet. */
  onSheet?: { id: string; name: string };
  message: string;
  /** The name of one of the block's known mistakes. */
  mistake?: string;
  /** Whether Repair can put it right. */
  repairable?: boolean;
  /** The block has lost its name or its shape. */
  misplaced?: boolean;
  /** The block links to another sheet, as in a chain, so the bad value comes from there. */
  linked?: boolean;
  /** The sheet that the link names. Faults from one source are reported once. */
  source?: string;
}

export type Status =
  | "right"
  | "wrong"
  /** It depends on a block that holds no numbers, so it cannot be judged. */
  | "waiting"
  /** An exercise's block that has not been filled in. */
  | "blank"
  /** An assessed answer, on which the check gives no verdict. */
  | "answered";

export interface BlockVerdict {
  status: Status;
  finding?: Finding;
  /** Why the block was judged by its values alone: "it uses OFFSET, which the check cannot calculate". */
  valuesOnly?: string;
  /** It is right only within this looser tolerance, having too few decimals. `finding` says so. */
  roundedTo?: number;
}

export interface BlockResult extends BlockVerdict {
  block: string;
}

export interface CheckResult {
  sheetId: string;
  sheetName: string;
  design: Design;
  /** Every block, in calculation order. */
  blocks: BlockResult[];
  findings: Finding[];
  cellsChecked: number;
  /** The blocks that the sheet gives the opposite sign, by a convention of its own. */
  negated: string[];
}

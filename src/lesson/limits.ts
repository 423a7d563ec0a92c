import { UserError } from "../core/errors";
import { sum } from "../core/matrix";
import { isDense } from "../network/layers/kinds";
import { targetAxis } from "./blocks/axis-labels";
import { blockCellCount } from "./blocks/block";
import { blocksOf } from "./blocks/blocks";
import { architectureText, type Design, hasDataSheet, rowsPerStep, widestLayer } from "./design";

/** Over all the sheets of a chain. */
export const MAX_LIVE_CELLS = 2_000_000;
/** Layers that are not dense need a formula in each cell of many blocks, which is far slower to calculate. */
const MAX_CELLS_WITH_OTHER_KINDS = 250_000;
const MAX_LIVE_ROWS = 50_000;
export const MAX_LAYER_WIDTH = 4_000;
export const MAX_CHAIN = 50;

/** The sheet would be too large, but one on `rowsThatFit` of its rows would not. */
export class TooManyRowsError extends UserError {
  constructor(
    message: string,
    readonly rowsThatFit: number,
  ) {
    super("over-limit", message);
  }
}

function cellsOf(design: Design, sheets: number): number {
  return sheets * sum(blocksOf(design).map(blockCellCount));
}

const count = (value: number): string => value.toLocaleString("en");

/** The lesson's own sheets hold one batch, however many rows there are. */
function assertBatchesFit(design: Design, sheets: number, mostCells: number): void {
  const cells = cellsOf(design, sheets);
  if (cells > mostCells) {
    throw new UserError(
      "over-limit",
      `A batch of ${count(rowsPerStep(design))} through this ${architectureText(design)} network needs ${count(cells)} live cells. ` +
        `The limit is ${count(mostCells)}. Use a smaller batch, or fewer units or sheets.`,
    );
  }
  const [rows, width] = [design.rows + design.heldOutRows, design.inputs + targetAxis(design).size];
  const rowsThatFit = Math.min(MAX_LIVE_ROWS, Math.floor(MAX_LIVE_CELLS / width));
  if (rows <= rowsThatFit) return;
  throw new TooManyRowsError(
    `A data sheet takes ${count(MAX_LIVE_CELLS)} cells and ${count(MAX_LIVE_ROWS)} rows, and this one needs ${count(rows)} rows of ${count(width)}. ` +
      `A sample of ${count(rowsThatFit)} rows would fit.`,
    rowsThatFit,
  );
}

export function assertWithinLimits(design: Design, sheets: number): void {
  if (!Number.isInteger(sheets) || sheets < 1 || sheets > MAX_CHAIN) {
    throw new UserError("over-limit", `A chain has from 1 to ${MAX_CHAIN} sheets, not ${sheets}.`);
  }
  const widest = widestLayer(design);
  if (widest > MAX_LAYER_WIDTH) {
    throw new UserError(
      "over-limit",
      `A live sheet takes at most ${MAX_LAYER_WIDTH} inputs or units in a layer, not ${widest}.`,
    );
  }
  const allRows = design.rows + design.heldOutRows;
  const mostCells = design.layers.every(isDense) ? MAX_LIVE_CELLS : MAX_CELLS_WITH_OTHER_KINDS;
  if (hasDataSheet(design)) return assertBatchesFit(design, sheets, mostCells);
  const cells = cellsOf(design, sheets);
  if (cells <= mostCells && allRows <= MAX_LIVE_ROWS) return;

  const problem =
    `${count(allRows)} rows through this ${architectureText(design)} network${sheets > 1 ? `, on ${sheets} sheets,` : ""} need ` +
    `${count(cells)} live cells. The limits are ${count(mostCells)} cells and ${count(MAX_LIVE_ROWS)} rows.`;
  // Training rows take the most cells, so counting every row as a training row leaves room for any split.
  const cellsAt = (rows: number): number =>
    cellsOf({ ...design, rows, heldOutRows: Math.min(design.heldOutRows, 1) }, sheets);
  const rowsThatFit = Math.min(MAX_LIVE_ROWS, Math.floor((mostCells - cellsAt(0)) / (cellsAt(1) - cellsAt(0))));
  if (rowsThatFit < 2) throw new UserError("over-limit", `${problem} Use fewer units or sheets.`);
  const batches = allRows <= MAX_LIVE_ROWS ? " With a batch size, only one batch is live." : "";
  throw new TooManyRowsError(`${problem}${batches} A sample of ${count(rowsThatFit)} rows would fit.`, rowsThatFit);
}

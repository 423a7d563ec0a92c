// Writes a tape, as formulas calculate with traced values.
import type { CellValue } from "../core/cells";
import { UserError } from "../core/errors";
import { CODES, resultOnTape } from "./operations";
import { MOST_OPERANDS, type TapeData } from "./tape";
import { ERRORS, type Numeric, Traced, type Tracer, UnsupportedError } from "./values";
import type { SheetCell } from "./workbook-snapshot";

/** About 40 bytes each while it is trained, which a task pane has room for. */
export const MOST_NODES = 16_000_000;
const FIRST_CAPACITY = 1024;

function grown<Items extends Uint8Array | Int32Array | Float64Array>(items: Items): Items {
  const larger = new (items.constructor as new (length: number) => Items)(2 * items.length);
  larger.set(items);
  return larger;
}

export class Recorder implements Tracer {
  length = 0;
  private codes = new Uint8Array(FIRST_CAPACITY);
  private operands = new Int32Array(MOST_OPERANDS * FIRST_CAPACITY);
  private values = new Float64Array(FIRST_CAPACITY);
  /** For each node, its place in `cells`. */
  private origins = new Int32Array(FIRST_CAPACITY);
  private readonly cells: SheetCell[] = [];

  constructor(
    /** The cell whose formula is being calculated. */
    private readonly currentCell: () => SheetCell,
    /** Whether a value that has no derivative, such as a lookup's key, may be taken to stay as it is. */
    private readonly mayDetach: boolean,
  ) {}

  input(cell: SheetCell, value: number, kind: Traced["kind"] = "number"): Traced {
    return new Traced(this, this.add(CODES.input, value, cell), kind);
  }

  constant(value: number, cell = this.currentCell()): Traced {
    return new Traced(this, this.add(CODES.constant, value, cell), "number");
  }

  record(code: number, operands: readonly Numeric[], kind: Traced["kind"], cell = this.currentCell()): Traced {
    const a = this.nodeOf(operands[0], cell);
    const b = operands.length > 1 ? this.nodeOf(operands[1], cell) : a;
    const c = operands.length > 2 ? this.nodeOf(operands[2], cell) : a;
    const node = this.add(code, resultOnTape(code, this.values[a], this.values[b], this.values[c]), cell);
    this.operands[MOST_OPERANDS * node] = a;
    this.operands[MOST_OPERANDS * node + 1] = b;
    this.operands[MOST_OPERANDS * node + 2] = c;
    return new Traced(this, node, kind);
  }

  isInput({ node }: Traced): boolean {
    return this.codes[node] === CODES.input && !Number.isNaN(this.values[node]);
  }

  detach(traced: Traced, use: string): CellValue {
    if (!this.mayDetach) throw new UnsupportedError(use);
    return this.valueOf(traced);
  }

  valueOf({ node, kind }: Traced): CellValue {
    const value = this.values[node];
    if (Number.isNaN(value)) return ERRORS.number;
    return kind === "number" ? value : kind === "boolean" ? value !== 0 : null;
  }

  cellOf(node: number): SheetCell {
    return this.cells[this.origins[node]];
  }

  /** The nodes so far. */
  data(): TapeData {
    const { codes, operands, values, length } = this;
    return {
      codes: codes.subarray(0, length),
      operands: operands.subarray(0, MOST_OPERANDS * length),
      values: values.subarray(0, length),
    };
  }

  private nodeOf(operand: Numeric, cell: SheetCell): number {
    if (operand instanceof Traced) return operand.node;
    return this.add(CODES.constant, typeof operand === "number" ? operand : NaN, cell);
  }

  private add(code: number, value: number, cell: SheetCell): number {
    if (this.length >= MOST_NODES)
      throw new UserError(
        "over-limit",
        `These formulas take more than ${MOST_NODES / 1e6} million steps of arithmetic.`,
      );
    if (this.length === this.codes.length) {
      this.codes = grown(this.codes);
      this.operands = grown(this.operands);
      this.values = grown(this.values);
      this.origins = grown(this.origins);
    }
    if (this.cells[this.cells.length - 1] !== cell) this.cells.push(cell);
    this.codes[this.length] = code;
    this.values[this.length] = value;
    this.origins[this.length] = this.cells.length - 1;
    return this.length++;
  }
}

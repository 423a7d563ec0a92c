// For writing one cell's equation in its own numbers, and finding the cells that those come from.
import type { Matrix } from "../../core/matrix";
import { term } from "../../core/number-display";
import { seriesText } from "../../network/graph/text";
import { entry } from "./broadcast";

/** The cells of an operand that were read. A missing row or column means all of them. */
export interface OperandUse {
  part: string;
  row?: number;
  column?: number;
}

/** Hands out the operands' numbers, and notes which were asked for. */
export class OperandReader<Part extends string = string> {
  private readonly read: OperandUse[] = [];

  constructor(private readonly operands: Readonly<Record<string, Matrix>>) {}

  /** What was read, with the cells that fill a row, a column or a whole operand given as that. */
  get uses(): OperandUse[] {
    return [...new Set(this.read.map(({ part }) => part))].flatMap((part): OperandUse[] => {
      const [rows, columns] = [this.operands[part].length, this.operands[part][0].length];
      const own = this.read.filter((use) => use.part === part);
      const cells = [...new Map(own.map((use) => [`${use.row} ${use.column}`, use])).values()];
      const [{ row, column }] = cells;
      if (cells.length === 1) return cells;
      if (cells.length === rows * columns) return [{ part }];
      if (cells.length === columns && cells.every((cell) => cell.row === row)) return [{ part, row }];
      return cells.length === rows && cells.every((cell) => cell.column === column) ? [{ part, column }] : cells;
    });
  }

  has(part: Part): boolean {
    return part in this.operands;
  }

  number(part: Part, row = 0, column = 0): number {
    const values = this.operands[part];
    this.read.push({ part, row: values.length === 1 ? 0 : row, column: values[0].length === 1 ? 0 : column });
    return entry(values, row, column);
  }

  /** As a term of an equation: rounded, and in brackets if negative. */
  cell(part: Part, row = 0, column = 0): string {
    return term(this.number(part, row, column));
  }

  row(part: Part, row: number): number[] {
    this.read.push({ part, row });
    return this.operands[part][row];
  }

  column(part: Part, column: number): number[] {
    this.read.push({ part, column });
    return this.operands[part].map((values) => values[column]);
  }

  all(part: Part): Matrix {
    this.read.push({ part });
    return this.operands[part];
  }
}

export function termsText(values: number[], separator = " + "): string {
  return seriesText(values.map(term), separator, "maths");
}

export function cellsText(values: Matrix, termAt: (row: number, column: number) => string): string {
  return seriesText(
    values.flatMap((cells, row) => cells.map((_, column) => termAt(row, column))),
    " + ",
    "maths",
  );
}

import type { Matrix } from "../core/matrix";
import type { Node } from "../network/graph/node";
import type { Parameter } from "../network/layers/builder";
import { isBias, isVector } from "../network/layers/kinds";
import { type Arena, padded } from "./arena";
import type { Address } from "./kernel-pool";

export interface Place {
  /** In numbers, from the start of a vector. */
  offset: number;
  rows: number;
  columns: number;
  stride: number;
}

/** Parameters that lie next to each other, and that an update treats alike. */
export interface ParameterRun {
  parameters: Parameter[];
  offset: number;
  length: number;
}

/** All the parameters as one long vector. Their gradient, and each slot of an optimizer's state, are laid out likewise. */
export class ParameterVectors {
  /** The slots follow them. */
  readonly parameters: Address;
  /** Summed over the rows since the last step. */
  readonly negativeGradient: Address;
  /** The size of each vector. */
  readonly bytes: number;
  readonly decayedBytes: number;
  /** The weights, which decay; the gains; and the biases, which may be frozen. */
  readonly runs: ParameterRun[];
  /** ParameterVectors in kernels/records.ts. */
  readonly record: Address;
  /** By name, which is the same in the graphs for every number of rows. */
  private readonly places = new Map<string, Place>();

  constructor(
    private readonly arena: Arena,
    all: readonly Parameter[],
    { slots = 0, decayBias = false }: { slots?: number; decayBias?: boolean },
  ) {
    let end = 0;
    this.runs = [0, 1, 2].map((run) => {
      const parameters = all.filter(({ key }) => Number(isVector(key)) + Number(isBias(key)) === run);
      const offset = end;
      for (const { node, key } of parameters) {
        const [rows, columns] = [node.rows.size, node.columns.size];
        const stride = isVector(key) ? 1 : padded(columns);
        this.places.set(node.label.name, { offset: end, rows, columns, stride });
        end += padded(rows * stride);
      }
      return { parameters, offset, length: end - offset };
    });
    const bytes = (this.bytes = end * arena.size);
    const decayedBytes = (this.decayedBytes = decayBias ? bytes : this.runs[0].length * arena.size);
    const parameters = (this.parameters = arena.zeros((1 + slots) * bytes));
    const negativeGradient = (this.negativeGradient = arena.zeros(bytes));
    this.record = arena.record({ parameters, negativeGradient, bytes, decayedBytes });
  }

  /** The vector of an optimizer's slot, after the parameters or after a copy of them. */
  slot(index: number, parameters = this.parameters): Address {
    return parameters + (1 + index) * this.bytes;
  }

  placeOf(parameter: Node): Place {
    return this.places.get(parameter.label!.name)!;
  }

  write(vector: Address, parameter: Node, values: Matrix | undefined): void {
    const { offset, rows, columns, stride } = this.placeOf(parameter);
    // The kernels check nothing, and would give a wrong answer where the reference throws.
    if (!rows || !columns || values?.length !== rows || values.some((row) => row.length !== columns)) {
      throw new Error(`Layer ${parameter.label!.layer + 1} has the wrong shape.`);
    }
    const numbers = this.arena.numbers(vector, this.bytes / this.arena.size);
    for (let i = 0, start = offset; i < rows; i++, start += stride) {
      const row = values[i];
      for (let column = 0; column < columns; column++) numbers[start + column] = row[column];
    }
  }

  read(vector: Address, parameter: Node): Matrix {
    const { offset, rows, columns, stride } = this.placeOf(parameter);
    const numbers = this.arena.numbers(vector, this.bytes / this.arena.size);
    const values: Matrix = [];
    for (let start = offset; values.length < rows; start += stride) {
      const row: number[] = [];
      for (let column = 0; column < columns; column++) row.push(numbers[start + column]);
      values.push(row);
    }
    return values;
  }
}

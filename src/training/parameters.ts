import type { Matrix } from "../core/matrix";
import type { ByParameter } from "../network/network";
import { type Arena, padded } from "./arena";
import type { Address } from "./kernel-pool";

interface Place {
  /** In numbers, from the start of the vector. */
  offset: number;
  rows: number;
  columns: number;
  rowLength: number;
}

/** Where each layer's matrices lie in one long vector: the parameters, their gradient, or an optimizer's slot. */
export class ParameterPlaces {
  readonly byLayer: ByParameter<Place>[];
  readonly bytes: number;
  /** The weights come first, and the biases after them. */
  readonly weightBytes: number;

  constructor(
    private readonly arena: Arena,
    /** For each layer. */
    parameters: readonly [string, Matrix][][],
  ) {
    this.byLayer = parameters.map(() => ({}));
    let offset = 0;
    const placeAll = (biases: boolean): number => {
      parameters.forEach((ofLayer, layer) => {
        for (const [name, values] of ofLayer) {
          if ((name === "bias") !== biases) continue;
          const [rows, columns] = [values.length, values[0].length];
          const rowLength = biases ? 1 : padded(columns);
          this.byLayer[layer][name] = { offset, rows, columns, rowLength };
          offset += padded(rows * rowLength);
        }
      });
      return offset * arena.size;
    };
    this.weightBytes = placeAll(false);
    this.bytes = placeAll(true);
  }

  write(vector: Address, layer: number, name: string, values: Matrix): void {
    const { offset, rows, columns, rowLength } = this.byLayer[layer][name]!;
    if (values.length !== rows || values.some((row) => row.length !== columns)) {
      throw new Error(`Layer ${layer + 1} has the wrong shape.`);
    }
    const numbers = this.arena.numbers(vector, this.bytes / this.arena.size);
    for (let i = 0, start = offset; i < rows; i++, start += rowLength) {
      const row = values[i];
      for (let column = 0; column < columns; column++) numbers[start + column] = row[column];
    }
  }

  read(vector: Address, layer: number, name: string): Matrix {
    const { offset, rows, columns, rowLength } = this.byLayer[layer][name]!;
    const numbers = this.arena.numbers(vector, this.bytes / this.arena.size);
    const values: Matrix = [];
    for (let start = offset; values.length < rows; start += rowLength) {
      const row: number[] = [];
      for (let column = 0; column < columns; column++) row.push(numbers[start + column]);
      values.push(row);
    }
    return values;
  }
}

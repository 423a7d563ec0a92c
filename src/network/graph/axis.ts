// What the rows or the columns of a node count.

/** Layer −1 is the inputs. `noun` is what a numbered axis counts: "step". */
export type Axis = {
  size: number;
  noun?: string;
  label?(index: number): string;
  /** For a sentence, where the label is too brief. */
  phrase?(index: number): string;
} & (
  | { of: "rows" | "heldOutRows" | "points" | "history" | "one" }
  /** `prefix` is "actual" or "predicted". */
  | { of: "classes"; prefix: string }
  | { of: "units"; layer: number }
  /** Places in an image or a sequence. With `examples`, it runs through those of each example in turn. */
  | { of: "positions"; examples?: Axis }
);

export interface Axes {
  rows: Axis;
  columns: Axis;
}

/** A single row or column. Cell by cell, it stands for all of the other operand's. */
export const ONE: Axis = { of: "one", size: 1 };

/** "step 1", "step 2", … */
export function numbered(noun: string, size: number): Axis {
  return { of: "positions", size, noun, label: (index) => `${noun} ${index + 1}` };
}

/** "(2,3)" is the second row's third cell. With several channels, the channel comes last. */
export function gridPlaces([height, width, channels = 1]: readonly number[]): Axis {
  const label = (index: number): string => {
    const pixel = Math.floor(index / channels);
    const place = [Math.floor(pixel / width), pixel % width, ...(channels > 1 ? [index % channels] : [])];
    return `(${place.map((coordinate) => coordinate + 1).join(",")})`;
  };
  return { of: "positions", size: height * width * channels, label };
}

/** All the places of the first example, then all those of the next: "row 2 (1,3)". */
export function placesOfEach(examples: Axis, places: Axis): Axis {
  const label = (index: number): string => {
    const example = Math.floor(index / places.size);
    const own = examples.label?.(example) ?? `${examples.of === "heldOutRows" ? "held out" : "row"} ${example + 1}`;
    const place = places.label?.(index % places.size) ?? "";
    return examples.size === 1 ? place : `${own} ${place}`;
  };
  return { of: "positions", examples, size: examples.size * places.size, noun: places.noun, label };
}

export function cellCount({ rows, columns }: Axes): number {
  return rows.size * columns.size;
}

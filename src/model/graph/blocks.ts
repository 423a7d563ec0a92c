// The names and layout of the blocks on a model's sheet, for the graph that reads them and the sheet that holds them.

/** The columns of the block `preparation`, which has a row for each input. Format 1 lacks the last. */
export const PREPARATION_FIELDS = [
  "role",
  "position",
  "fill",
  "origin",
  "width",
  "centre",
  "scale",
  "min",
  "max",
  "clamped",
] as const;
export type PreparationField = (typeof PREPARATION_FIELDS)[number];

/** The first rows of the block `series`. */
export const SERIES_FIELDS = ["origin", "interval", "months", "last", "season", "tested", "widening"] as const;

/** `index` is the column's place in the training table, from 0. */
export function rareLabelsName(index: number): string {
  return `rare_labels_${index + 1}`;
}

/** `network` counts from 0. The main network's blocks have the names that an iteration sheet gives them. */
export function networkBlockName(network: number, name: string): string {
  return network === 0 ? name : `network_${network + 1}_${name}`;
}

export function transposedName(name: string): string {
  return `${name}_transposed`;
}

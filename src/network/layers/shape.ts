/** One example's array: [values], [steps, features], [height, width] or [height, width, channels]. */
export type Shape = readonly number[];

export function sizeOf(shape: Shape): number {
  return shape.reduce((product, length) => product * length, 1);
}

export function dimensionsText(shape: Shape): string {
  return shape.length === 1 ? `a flat list of ${shape[0]}` : shape.join(" × ");
}

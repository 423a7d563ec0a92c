// Excel's measures, with its default font at 96 pixels to the inch.
export const POINTS_PER_PIXEL = 0.75;

export function columnPixels(characters = 8.43): number {
  return Math.round(characters * 7) + 5;
}

export function rowPixels(points = 15): number {
  return Math.round(points / POINTS_PER_PIXEL);
}

/** The sizes of the marks of a chart that is a drawing, in points. */
export const DRAWING = { point: 13, line: 1 } as const;

// Where IronCalc's grid draws a sheet's rows and columns, in pixels from the top left of its canvas.
import { columnPixels, rowPixels } from "../../hosts/sizes";

export const HEADINGS = { width: 30, height: 28 };
const FROZEN_RULE = 3;

/** The grid's own height for a row, which can't be changed for a whole sheet at once. */
const USUAL_ROW_HEIGHT = 25;

export const gridRowHeight = (points?: number): number => (points === undefined ? USUAL_ROW_HEIGHT : rowPixels(points));
export const gridColumnWidth = (characters?: number): number => (characters === 0 ? 0 : columnPixels(characters));

/** The rows or the columns of a sheet, as it is scrolled. */
export class GridAxis {
  constructor(
    private readonly sizeOf: (index: number) => number,
    private readonly heading: number,
    readonly frozen: number,
    /** The first one that is shown after those that are frozen. */
    readonly first: number,
  ) {}

  /** Negative when `to` comes before `from`. */
  length(from: number, to: number): number {
    let length = 0;
    for (let index = Math.min(from, to); index < Math.max(from, to); index++) length += this.sizeOf(index);
    return to < from ? -length : length;
  }

  /** Where the part that scrolls begins. */
  get scrollingStart(): number {
    return this.heading + (this.frozen > 0 ? this.length(0, this.frozen) + FROZEN_RULE : 0);
  }

  start(index: number): number {
    if (index < this.frozen) return this.heading + this.length(0, index);
    return this.scrollingStart + this.length(Math.max(this.first, this.frozen), index);
  }

  /** Whether all of a row or column is on a canvas of this size. */
  shows(index: number, size: number): boolean {
    return (index < this.frozen || index >= this.first) && this.start(index) + this.sizeOf(index) <= size;
  }
}

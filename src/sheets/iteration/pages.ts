// Divides the front page into printed pages, at a scale that leaves its 10-point type at 8 points or more.
import type { PrintSetup } from "../../core/sheet/plan";
import type { Canvas } from "./canvas";

const SMALLEST_SCALE = 0.8;
/** Landscape A4 inside its margins, in the screen's pixels. On paper, a column is 6% wider than on the screen. */
const A4 = { width: 1010, height: 700 };
const A4_PORTRAIT = { width: 700, height: 1026 };
export const PRINTED_WIDTH = A4.width / SMALLEST_SCALE;
export const PORTRAIT_WIDTH = A4_PORTRAIT.width / SMALLEST_SCALE;

export interface Pages {
  /** The number of pages, with a page that runs over to the right counted as many. */
  cost: number;
  breaks: number[];
  print: PrintSetup;
}

/** What a page break must not cut, from the best to the most frugal. A band's first two parts are weights and their use. */
const KEPT_TOGETHER = ["group", "first two parts", "part"] as const;

function breaksIn(
  canvas: Canvas,
  groups: readonly number[][],
  room: number,
  kept: (typeof KEPT_TOGETHER)[number],
): number[] {
  const breaks: number[] = [];
  let start = 0;
  for (const edges of groups) {
    const [first, last] = [edges[0], edges[edges.length - 1]];
    const fitsAlone = kept === "group" && canvas.heightBetween(first, last) <= room;
    const keepsFirstTwo = kept !== "part" && edges.length > 2 && canvas.heightBetween(first, edges[2]) <= room;
    const parts = fitsAlone ? [first, last] : keepsFirstTwo ? edges.toSpliced(1, 1) : edges;
    parts.slice(1).forEach((end, i) => {
      const overflows = (): boolean => canvas.heightBetween(start, end) > room;
      if (overflows() && parts[i] > start) breaks.push((start = parts[i]));
      while (overflows()) {
        let next = start + 1;
        for (let used = canvas.heightBetween(start, next); (used += canvas.heightBetween(next, next + 1)) <= room;)
          next++;
        breaks.push((start = next));
      }
    });
  }
  return breaks;
}

/** Each group lists the rows at which its parts start, and then the row below it. */
export function paginate(canvas: Canvas, groups: readonly number[][], columns: number): Pages {
  const rows = groups.flat().at(-1) ?? 1;
  const breaksFor = (room: number): number[] => {
    const ways = KEPT_TOGETHER.map((kept) => breaksIn(canvas, groups, room, kept));
    return ways.reduce((best, way) => (way.length < best.length ? way : best));
  };
  const across = Math.ceil(canvas.widthBetween(0, columns) / PRINTED_WIDTH);
  if (across > 1) {
    const breaks = breaksFor(A4.height / SMALLEST_SCALE);
    const area = { row: 0, column: 0, rows, columns };
    return {
      cost: (breaks.length + 1) * across * 10,
      breaks,
      print: { area, scale: 100 * SMALLEST_SCALE, titleColumns: { first: 0, count: 1 } },
    };
  }
  // It is fitted to the width of any paper. Blank columns in the print area make it smaller, where that saves a page.
  let best: Pages | undefined;
  for (const paper of [A4, A4_PORTRAIT]) {
    for (let end = columns; canvas.widthBetween(0, end) <= paper.width / SMALLEST_SCALE; end++) {
      const breaks = breaksFor(paper.height / Math.min(1, paper.width / canvas.widthBetween(0, end)));
      const print = {
        area: { row: 0, column: 0, rows, columns: end },
        ...(paper === A4_PORTRAIT && { isPortrait: true }),
      };
      if (!best || breaks.length + 1 < best.cost) best = { cost: breaks.length + 1, breaks, print };
      if (best.cost === 1) return best;
    }
  }
  return best as Pages;
}

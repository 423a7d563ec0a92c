// Generated digits: each is a path of pen strokes, slanted, stretched and shifted at random.
import { build } from "../../core/matrix";
import { type Random, seededRandom } from "../../core/random";
import type { Examples } from "../../network/network";
import { roundedTo } from "./generated-rows";

export const DIGIT_SIDE = 8;
type Point = [x: number, y: number];

/** The ways of writing each digit. A point is two figures, across from 0 to 4 and then down from 0 to 8. */
const PATHS = [
  ["20 01 07 28 47 41 20", "20 03 06 28 46 43 20"],
  ["20 28", "12 20 28", "02 20 28 08 48"],
  ["01 20 41 43 08 48", "00 40 44 04 08 48"],
  ["01 20 42 24 46 28 07", "00 40 44 14 44 48 08"],
  ["30 05 45 35 30 38", "00 04 44 40 48"],
  ["40 00 03 33 46 28 07", "40 00 04 44 48 08"],
  ["30 03 07 28 47 45 24 05", "40 00 08 48 44 04"],
  ["00 40 18", "00 40 24 14 44 24 18", "00 40 48"],
  ["20 02 46 28 06 42 20", "00 40 48 08 00 04 44"],
  ["43 24 03 01 20 41 45 18", "44 04 00 40 48 08"],
];

function distanceToSegment([x, y]: Point, [fromX, fromY]: Point, [toX, toY]: Point): number {
  const [across, down] = [toX - fromX, toY - fromY];
  const along = ((x - fromX) * across + (y - fromY) * down) / (across ** 2 + down ** 2);
  const share = Math.min(1, Math.max(0, along));
  return Math.hypot(x - fromX - share * across, y - fromY - share * down);
}

/** Pixels from 0 to 1, row by row. */
function written(digit: number, random: Random): number[] {
  const between = (low: number, high: number): number => low + (high - low) * random();
  const middle = (DIGIT_SIDE - 1) / 2;
  const [width, height, slant] = [between(0.7, 1.2), between(0.7, 0.9), between(-0.15, 0.1)];
  const [left, top, thickness] = [middle + between(-0.8, 0.8), middle + between(-0.4, 0.4), between(0.85, 1.4)];
  const path = PATHS[digit][Math.floor(between(0, PATHS[digit].length))].split(" ").map(([across, down]): Point => {
    const [x, y] = [Number(across) - 2, Number(down) - 4];
    return [left + width * x + slant * y, top + height * y];
  });
  return build(DIGIT_SIDE, DIGIT_SIDE, (y, x) => {
    const distance = Math.min(...path.slice(1).map((to, i) => distanceToSegment([x, y], path[i], to)));
    return roundedTo(Math.min(1, Math.max(0, 2 * (thickness - distance))), 1);
  }).flat();
}

export function writtenDigits(rows: number, seed: number): Examples {
  const random = seededRandom(seed);
  // The first step shows a 3, which is a more telling picture than a 0.
  const digits = Array.from({ length: rows }, (_, row) => (row + 3) % PATHS.length);
  return {
    input: digits.map((digit) => written(digit, random)),
    target: build(rows, PATHS.length, (row, digit) => Number(digits[row] === digit)),
  };
}

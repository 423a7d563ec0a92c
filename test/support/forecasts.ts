import { seededRandom } from "../../src/core/random";
import { runToEnd } from "../../src/core/task";
import { readTable } from "../../src/data/detect/table";
import { trainModel } from "../../src/model/train";
import { gridOf } from "./sheets";

export const day = (i) => new Date(Date.UTC(2021, 0, 4 + i)).toISOString().slice(0, 10);
export const monthEnd = (i) => new Date(Date.UTC(2015, i + 1, 0)).toISOString().slice(0, 10);

export function trainOn(rows) {
  return runToEnd(trainModel({ table: readTable(gridOf(rows)), target: rows[0].length - 1, seed: 1 }));
}

export const monthlyMean = (i) => 500 + 4 * i + 60 * Math.sin((Math.PI * i) / 6) + (i % 12 === 11 ? 90 : 0);

export function monthlyRows(count = 96) {
  const random = seededRandom(3);
  const rows = Array.from({ length: count }, (_, i) => [monthEnd(i), monthlyMean(i) + 30 * (random() - 0.5)]);
  return [["Month", "Sales"], ...rows];
}

/** A third of the messages are complaints, and most of those have one of the `telling` words. */
export function messageRows(telling = ["Refund!", "broken,", "(très)"], count = 240) {
  const random = seededRandom(5);
  const pick = (words) => words[Math.floor(random() * words.length)];
  const filler = "the parcel came on monday with my order and a note from you about it".split(" ");
  const rows = Array.from({ length: count }, (_, i) => {
    const words = Array.from({ length: 7 }, () => pick(filler));
    if (i % 3 === 0 && random() < 0.95 && telling.length > 0) words[i % 7] = pick(telling);
    return [words.join(" "), Math.round(100 * random()), i % 3 === 0 ? "yes" : "no"];
  });
  return [["Message", "Spent", "Complained"], ...rows];
}

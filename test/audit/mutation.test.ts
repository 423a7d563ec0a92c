import { trial } from "./mutations";

/** `MUTATIONS=300 npx jest test/audit/mutation` takes a larger sample. */
const count = Number(process.env.MUTATIONS ?? 16);

async function trials(first: number, size: number, edits: (seed: number) => number) {
  const results = [];
  for (let seed = first; seed < first + size; seed++) results.push(await trial(seed, edits(seed)));
  return results.filter((result) => result !== undefined);
}

const storiesOf = (results, ...outcomes) =>
  results.filter(({ outcome }) => outcomes.includes(outcome)).map(({ story }) => story);

test(
  "one edit is placed, or else the check says that it can't tell",
  async () => {
    const results = await trials(0, count, () => 1);
    expect(storiesOf(results, "passed", "harmed", "misplaced")).toEqual([]);
    expect(storiesOf(results, "placed").length / results.length).toBeGreaterThanOrEqual(0.9);
  },
  6_000 * count,
);

test(
  "two or three edits are never passed, and never harmed",
  async () => {
    expect(storiesOf(await trials(1000, count / 4, (seed) => 2 + (seed % 2)), "passed", "harmed")).toEqual([]);
  },
  6_000 * count,
);

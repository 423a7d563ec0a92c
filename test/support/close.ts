/** Numbers or nested lists of them agree to `tolerance`, relative to the expected value where that is above 1. */
export function expectClose(actual, expected, tolerance, label = "value") {
  const found = [actual].flat(Infinity);
  const wanted = [expected].flat(Infinity);
  expect({ label, count: found.length }).toEqual({ label, count: wanted.length });
  const misses = wanted
    .map((value, index) => ({ label, index, found: found[index], wanted: value }))
    .filter(
      (pair) =>
        typeof pair.found !== "number" ||
        !(Math.abs(pair.found - pair.wanted) <= tolerance * Math.max(1, Math.abs(pair.wanted))),
    );
  expect(misses.slice(0, 3)).toEqual([]);
}

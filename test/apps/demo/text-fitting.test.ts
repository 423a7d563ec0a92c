import fc from "fast-check";
import { fittedNumber, fittedText } from "../../../src/apps/demo/text-fitting";

const characters = (text: string) => text.length;

test.each([
  [-3.915205816, undefined, 8, "-3.91521"],
  [0.99996, undefined, 4, "1"],
  [123456789012, undefined, 8, "1.23E+11"],
  [0.000012345, undefined, 8, "1.23E-05"],
  [123456, undefined, 4, "####"],
  [0.001, undefined, 3, "0"],
  [-3.915205816, "0.0000", 6, "######"],
  [43835, "yyyy-mm-dd", 10, "2020-01-05"],
])("%d as %s in %d characters is %s", (value, pattern, width, shown) => {
  expect(fittedNumber(value, pattern, width, characters)).toBe(shown);
});

test("a General number fits, and is right to its last digit, or is not shown", () => {
  const numbers = fc
    .tuple(fc.integer(), fc.integer({ min: -25, max: 15 }))
    .map(([digits, power]) => Number(`${digits}e${power}`));
  const property = fc.property(numbers, fc.integer({ min: 1, max: 14 }), (value, width) => {
    const shown = fittedNumber(value, undefined, width, characters);
    expect(shown.length).toBeLessThanOrEqual(width);
    if (shown.startsWith("#")) return expect(width).toBeLessThan(7);
    const [, decimals = "", exponent = "0"] = /^-?\d+(?:\.(\d+))?(?:E(.+))?$/.exec(shown)!;
    if (Number(shown) === 0 && value !== 0) expect(width).toBeLessThan(7);
    else expect(Math.sign(Number(shown))).toBe(Math.sign(value));
    expect(Math.abs(Number(shown) - value)).toBeLessThanOrEqual(0.5001 * 10 ** (Number(exponent) - decimals.length));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("text is never cut inside a number", () => {
  expect([20, 14, 6].map((width) => fittedText("Loss is -1,234.5e-3.", width, characters))).toEqual([
    "Loss is -1,234.5e-3.",
    "Loss is …",
    "Loss …",
  ]);
  expect(fittedText("00501234", 6, characters)).toBe("…");
});

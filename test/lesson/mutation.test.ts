import fc from "fast-check";
import { checkIteration } from "../../src/actions/iteration";
import { blocksOf } from "../../src/lesson/blocks/blocks";
import { mistakesOf } from "../../src/lesson/check/mistakes";
import { anySpec, withSheet } from "../support/sheets";
import { equivalentsIn, slipsIn } from "./slips";

const SPECS = fc.sample(anySpec({ mostHidden: 2 }), { seed: 11, numRuns: 30 });

test("every planted mistake that changes a value is one finding in its block, and is named", async () => {
  const [misplaced, misnamed, named, known] = [[], [], new Set(), new Set()];
  // Networks share most of their formulas, and each is planted once.
  const planted = new Set();
  for (const spec of SPECS) {
    const { workbook, sheet } = await withSheet(spec);
    const { design, findings } = await checkIteration(workbook);
    expect(findings).toEqual([]);
    for (const { name } of blocksOf(design).flatMap(mistakesOf)) known.add(name);
    const untouched = workbook.book.state;
    const slips = slipsIn(spec);
    const typed = [...new Set(slips.map(([block]) => block))].map((block) => [block, "typed-number"]);
    for (const [block, mistake, formula] of [...slips, ...typed]) {
      if (planted.has(String([block, mistake, formula]))) continue;
      const right = await sheet.values(block);
      if (formula) await sheet.type(block, `=${formula}`);
      else await sheet.fill(block, (row, column) => right[row][column]);
      const now = (await sheet.values(block)).flat();
      const changes = right
        .flat()
        .some(
          (value, i) => typeof now[i] !== "number" || Math.abs(now[i] - value) > 1e-8 * Math.max(1, Math.abs(value)),
        );
      if (changes || !formula || mistake === "rate-typed") {
        planted.add(String([block, mistake, formula]));
        const { findings } = await checkIteration(workbook);
        if (findings.length !== 1 || findings[0].block !== block) misplaced.push({ block, formula, findings });
        else if (findings[0].mistake === mistake) named.add(mistake);
        // With two rows, a mean without the half is the very formula of a sum with it.
        else if (!slips.some((slip) => String(slip) === String([block, findings[0].mistake, formula])))
          misnamed.push([formula, mistake, findings[0].mistake]);
      }
      workbook.book.state = untouched;
    }
  }
  expect(misplaced).toEqual([]);
  expect(planted.size).toBeGreaterThan(300);
  expect(misnamed).toEqual([]);
  // These two need a causal mask, and layers/sheets.test.ts plants them.
  expect([...named, "forgotten-causal-mask", "mask-times-score"].sort()).toEqual([...known].sort());
});

test("sheets written in other right ways raise no finding", async () => {
  for (const spec of SPECS.slice(0, 15)) {
    const { workbook, sheet } = await withSheet(spec);
    for (const [block, formula] of equivalentsIn(spec)) {
      if (typeof formula === "string") await sheet.type(block, `=${formula}`);
      else await sheet.fill(block, (row, column) => `=${formula(row, column)}`);
    }
    expect((await checkIteration(workbook)).blocks.filter(({ status }) => status !== "right")).toEqual([]);
  }
});

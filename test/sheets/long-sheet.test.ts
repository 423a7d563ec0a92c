import fc from "fast-check";
import { checkIteration } from "../../src/actions/iteration";
import { contains, lastCell } from "../../src/core/cells";
import { forEachCell } from "../../src/hosts/areas";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { preset } from "../../src/lesson/presets/presets";
import { chainPlans } from "../../src/sheets/iteration/layout";
import { tablePlan } from "../../src/sheets/table-plan";
import { HOSTS } from "../support/hosts";
import { longRequest } from "../support/long-sheet";
import { withSheet } from "../support/sheets";

const planOf = (shape) => chainPlans(buildLesson(longRequest(shape)), 1, [])[0];
const areaOf = (plan, name) => plan.names.find((entry) => entry.name === name).area;
const textsOf = (plan) => plan.regions.flatMap(({ content }) => content?.values?.flat() ?? []).filter((v) => v?.length);

const anyShape = fc.record({
  rows: fc.integer({ min: 60, max: 160 }),
  inputs: fc.constantFrom(1, 4, 9, 10, 40),
  hidden: fc.array(fc.constantFrom(1, 3, 12, 24), { maxLength: 3 }),
  classes: fc.constantFrom(0, 2, 3, 12),
  heldOut: fc.constantFrom(0, 5, 30),
  nameLength: fc.constantFrom(3, 20, 90),
});

test("whatever its shape, a long sheet prints all its weights, and has each example on one row", () => {
  fc.assert(
    fc.property(anyShape, (shape) => {
      const plan = planOf(shape);
      const input = areaOf(plan, "input");
      const across = ["input", "target", "w_output", "output", "error_output", "delta_output"];
      expect(across.map((name) => areaOf(plan, name).row)).toEqual(across.map(() => input.row));
      const examples = { ...input, column: 0, columns: areaOf(plan, "section_data").column };
      const beside = plan.regions.filter(({ area }) => [area, lastCell(area)].some((cell) => contains(examples, cell)));
      expect(beside).toEqual([]);
      const frozen = textsOf({ regions: plan.regions.filter(({ area }) => area.row < plan.frozenRows) });
      expect(frozen).toEqual(expect.arrayContaining([...across, expect.stringMatching(/^x0/)]));

      expect(plan.links.map(({ text }) => text)).toEqual(
        expect.arrayContaining(["Weights", "Data", "Forward", "Backward", "Scores"]),
      );
      for (const { target } of plan.links) expect(areaOf(plan, target)).toBeDefined();

      const taken = new Set();
      let cells = 0;
      for (const { area } of [...plan.regions, ...plan.charts])
        forEachCell(area, (row, column) => (cells++, taken.add(row * 16384 + column)));
      expect(taken.size).toBe(cells);

      for (const { name, area } of plan.names.filter(({ name }) => /^[Wb]_[ho](_\d)?(_new)?$/.test(name)))
        expect([name, contains(plan.print.area, lastCell(area))]).toEqual([name, true]);
    }),
    { seed: 5, numRuns: 40 },
  );
});

test.each(HOSTS)("a long sheet agrees with the reference on the $name host", async ({ create }) => {
  const request = longRequest({ rows: 40, inputs: 11, hidden: [3, 2], classes: 3, heldOut: 8 });
  const { workbook } = await withSheet(request, create);
  expect((await checkIteration(workbook)).blocks.filter(({ status }) => status !== "right")).toEqual([]);
});

test("only a chain's first sheet speaks of the starting weights, and no text quotes a result", () => {
  for (const name of ["mazur", "salary"]) {
    const [first, ...later] = chainPlans(buildLesson({ recipe: preset(name) }), 3, []).map(textsOf);
    expect(first.join()).toContain(preset(name).explanation);
    expect(first.join()).not.toMatch(/0\.29|\b160\b|iteration \d/);
    later.forEach((texts, i) => {
      expect(texts).toContainEqual(expect.stringMatching(`: sheet ${i + 2} of 3$`));
      expect(texts.join()).not.toContain(preset(name).explanation);
    });
  }
});

test("a table is fitted to one page wide only while that can be read", () => {
  const table = (columns) => tablePlan("t", [new Array(columns).fill("h"), new Array(columns).fill(1)], []).print;
  const titleRows = { first: 0, count: 1 };
  expect(table(10)).toEqual({ titleRows });
  expect(table(40)).toMatchObject({ titleRows, scale: 70, titleColumns: { first: 0, count: 1 } });
});

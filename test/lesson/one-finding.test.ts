// One slip is one finding, however many blocks it reaches.
import { checkAll, checkIteration } from "../../src/actions/iteration";
import { overview } from "../../src/actions/overview";
import { preset } from "../../src/lesson/presets/presets";
import { recipeOf } from "../../src/lesson/presets/recipe";
import { HOSTS } from "../support/hosts";
import { withSheet } from "../support/sheets";

describe.each(HOSTS)("on the $name host", ({ create }) => {
  test.each(["xor", "mini-batches"])("a chain of %s that loses its first sheet", async (name) => {
    const { workbook, user, ids } = await withSheet({ recipe: preset(name), chain: 3 }, create);
    const isChained = async (id) => {
      user.activate(id);
      return (await overview(workbook, await workbook.listSheets())).isChained;
    };
    expect([await isChained(ids[0]), await isChained(ids[1])]).toEqual([false, true]);
    user.deleteSheet(ids[0]);
    const findings = (await checkAll(workbook)).flatMap((result) => result.findings);
    expect(findings.map(({ message }) => message)).toEqual([expect.stringMatching(/has been deleted/)]);
    expect((await checkIteration(workbook, ids[2])).findings).toHaveLength(1);
  });
});

test.each(["shapes", "attention", "fading-gradient"])(
  "a blank, a row or a column put in the input of %s",
  async (name) => {
    const { spec } = preset(name);
    const rows = { input: spec.input.slice(0, 3), target: spec.target.slice(0, 3), batchSize: undefined };
    const blank = await withSheet({ recipe: recipeOf({ ...spec, ...rows }) });
    await blank.sheet.type("input", "");
    expect((await checkIteration(blank.workbook)).findings.map(({ block }) => block)).toEqual(["input"]);
    for (const axis of ["row", "column"]) {
      const { workbook, user, sheet } = await withSheet({ recipe: recipeOf({ ...spec, ...rows }) });
      user[axis === "row" ? "insertRows" : "insertColumns"](sheet.id, (await sheet.cell("input", 1, 1))[axis], 1);
      expect((await checkIteration(workbook)).findings.map(({ message }) => message)).toEqual([
        expect.stringMatching(/The shape of/),
      ]);
    }
  },
);

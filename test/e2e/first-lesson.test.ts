// Follows docs/first-lesson.md in the demo. Its pictures are the screenshots that this leaves in test-results.
import { mkdirSync, readFileSync } from "node:fs";
import { requireArea } from "../../src/core/sheet/reading";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { openDemo } from "../support/browser";
import { controlsOf } from "../support/pane";

test("the first lesson happens as its page says", async () => {
  const { page, save, close, errors } = await openDemo({ blank: false, width: 1500, height: 800 });
  try {
    const { tab, click, sees } = controlsOf(page);
    const lesson = readFileSync("docs/first-lesson.md", "utf8").replace(/\s+/g, " ");
    const seesAsTold = (text) => (expect(lesson).toContain(text), sees(text));
    mkdirSync("test-results", { recursive: true });
    await seesAsTold("1.77231");
    await page.setViewportSize({ width: 1500, height: 940 });
    await page.screenshot({ path: "test-results/screenshot.png" });
    await page.setViewportSize({ width: 1500, height: 800 });
    const file = openXlsx(await save(), "tutorial.xlsx");
    const sheet = await file.readSheet((await file.listSheets()).at(-1).id);
    async function select(name) {
      const { row, column } = requireArea(sheet, name);
      await page.locator(".ic-workbook-container").focus();
      await page.keyboard.press("Control+Home");
      for (let step = 0; step < row; step++) await page.keyboard.press("ArrowDown");
      for (let step = 0; step < column; step++) await page.keyboard.press("ArrowRight");
    }

    await tab("Tutor");
    await select("hidden_input");
    await seesAsTold("The weighted sum of hidden unit 1 for row 1");
    await page.screenshot({ path: "test-results/first-lesson-tutor.png" });

    await tab("Sheet");
    await select("delta_output");
    await page.keyboard.type("=error_output", { delay: 20 });
    await page.keyboard.press("Enter");
    await click("Check the sheet");
    await seesAsTold("The slope is forgotten");
    await page.screenshot({ path: "test-results/first-lesson-check.png" });
    await click("Repair");
    await sees("calculated cells agree");

    await click("Step");
    await seesAsTold("1.7075");
    await click("Run");
    await sees("Iteration 1,001");
    expect(errors).toEqual([]);
  } finally {
    await close();
  }
});

// Every view of the pane at 320 px, in each theme. The screenshots go to test-results/, to be looked at.
import { SAMPLES } from "../../src/data/samples";
import { axeViolations, usePane } from "../support/pane";

let pane;
afterEach(() => pane.close());

test.each(["light", "dark", "contrast"])("in the %s theme, axe finds nothing and nothing overflows", async (theme) => {
  pane = await usePane({ theme, prepare: ({ user }) => user.addSheet("Rents", SAMPLES.rents.values()) });
  const { page, click, choose, tab, sees, user } = pane;
  const problems = [];
  async function look(view) {
    for (const fold of (await page.getByRole("button", { expanded: false }).all()).reverse()) await fold.click();
    await page.mouse.move(0, 0);
    const overflow = await page.getByRole("tabpanel").evaluate((panel) => panel.scrollWidth - panel.clientWidth);
    problems.push(
      ...[...(await axeViolations(page)), ...(overflow > 0 ? ["overflows"] : [])].map(
        (problem) => `${view}: ${problem}`,
      ),
    );
    await page.getByRole("tabpanel").evaluate((panel) => panel.scrollTo(0, 0));
    await page.screenshot({ path: `test-results/${theme}-${view}.png` });
  }

  await choose("Start from", "table");
  await sees("Read 400 rows");
  await look("new-from-table");
  await tab("Model");
  await sees("Read 400 rows");
  await click("Train");
  await look("model");
  await tab("Sheet");
  await look("no-sheet");
  await tab("New");
  await choose("Start from", "xor");
  await look("new");
  await click("Make the sheet");
  await click("Run");
  const sheet = pane.activeSheet();
  await sheet.type("delta_output", "=error_output");
  await click("Check the sheet");
  await look("sheet");
  await tab("Tutor");
  user.select(sheet.id, await sheet.cell("W_h_new"));
  await sees("By the chain rule");
  await look("tutor");
  await tab("Class");
  await click("Mark");
  await look("class");
  await click("Practise in this workbook");
  for (const name of ["Give a hint", "Another hint", "Another hint", "Check my answers"]) await click(name);
  await look("exercise");
  expect(problems).toEqual([]);
});

import { axeViolations, usePane } from "../support/pane";

let pane;
afterEach(() => pane?.close());

test("in the textbook's notation, the tutor lights a cell's sources and keeps no link from the cell before", async () => {
  pane = await usePane();
  const { page, choose, click, tab, sees, user, office } = pane;
  await choose("Start from", "edge-filter");
  await choose("Notation", "textbook");
  await click("Make the sheet");
  const sheet = pane.activeSheet();
  await tab("Tutor");
  const formatting = JSON.stringify(office.settings);
  const links = () => page.getByRole("button", { name: /\([A-Z]+\d+(:[A-Z]+\d+)?\)$/ }).allInnerTexts();

  user.select(sheet.id, await sheet.cell("hidden_input", 5));
  await sees("in Z1 (hidden_input)");
  await page.getByRole("img", { name: "patches_h, with the cells that are used lit" }).waitFor();
  await page.screenshot({ path: "test-results/tutor.png", fullPage: true });
  expect(await axeViolations(page)).toEqual([]);

  user.select(sheet.id, await sheet.cell("gradient_W_o"));
  await sees("in dW");
  await page.screenshot({ path: "test-results/tutor-gradient.png", fullPage: true });
  expect((await links()).map((text) => text.split(" ")[0])).toEqual([expect.stringMatching(/^dZ/), expect.any(String)]);
  expect(JSON.stringify(office.settings)).toBe(formatting);
});

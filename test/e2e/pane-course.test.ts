// The course's topics, chosen in the production pane without any JSON.
import { mkdirSync } from "node:fs";
import { axeViolations, usePane } from "../support/pane";

let pane;
beforeEach(async () => (pane = await usePane({ height: 1300 })));
afterEach(async () => {
  expect(pane.errors).toEqual([]);
  await pane.close();
});

async function look(name) {
  mkdirSync("test-results", { recursive: true });
  await pane.page.screenshot({ path: `test-results/course-${name}.png` });
  expect(await axeViolations(pane.page)).toEqual([]);
}

test("overfitting is watched, compared and exported", async () => {
  const { choose, field, click, sees, page } = pane;
  await choose("Start from", "memorising");
  await field("Noise").fill("3");
  await sees(/noise must be from 0 to 1/);
  await field("Noise").fill("0.6");
  await click("Make the sheet");
  await click("Run");
  await sees(/Hollow marks are held out/);
  await page.getByRole("img", { name: /Each hidden unit's activation/ }).waitFor();
  await click("The same network as code");
  await click("Compare training runs");
  await look("overfitting");
  await click("NumPy");
  await sees(/iteration_numpy.py is ready/);

  await field("Rates").fill("0,01; 0.1");
  await field("Length of each run").fill("50");
  await click("Make the comparison");
  expect((await pane.activeSheet().values("ends")).map(([iterations]) => iterations)).toEqual([50, 50]);
});

test("a convolutional network with Adam and batches is built from the form", async () => {
  const { choose, field, click, sees } = pane;
  await choose("Start from", "own");
  await choose("A row is", "image");
  await choose("Layer 1", "convolution");
  await field("Window 1").fill("5x5");
  await sees(/Window 1 is 5 × 5, which does not fit in the 4 × 4 image/);
  await field("Window 1").fill("2x2");
  await click("Add a layer");
  await choose("Layer 2", "pooling");
  await click("Update rule, batches and dropout");
  await choose("Update rule", "adam");
  await field("Rows in a batch").fill("4");
  await sees("Output: 1");
  await look("convolution");
  await click("Make the sheet");
  await click("Step");
  const sheet = pane.activeSheet();
  expect(await sheet.values("moment1_W_h")).toHaveLength(3);
  expect([await sheet.number("iteration"), (await sheet.values("output")).length]).toEqual([1, 4]);
});

test("a transformer block and a GRU are built from the form, and train", async () => {
  const { choose, field, click, sees } = pane;
  await choose("Start from", "own");
  await choose("A row is", "tokens");
  await field("Rows").fill("2");
  await choose("Layer 1", "residual");
  await choose("Layer 1.1", "normalization");
  await click("Add to layer 1");
  await choose("Layer 1.2", "attention");
  await field("Heads 1.2").fill("2");
  await sees(/Heads 1.2 is 2, which does not divide the 3 outputs/);
  await field("Hidden 1.2 units").fill("4");
  await click("Add a layer");
  await choose("Layer 2", "gru");
  await field("Layer 2 gives a row for each step").check();
  await choose("Output", "next-token");
  await look("transformer");
  await click("Make the sheet");
  const sheet = pane.activeSheet();
  const first = await sheet.number("loss");
  await click("Step");
  await click("Run");
  await sees("calculated cells agree with the reference");
  expect(await sheet.number("loss")).toBeLessThan(first / 2);
});

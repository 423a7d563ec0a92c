// The production pane, clicked through as a student, a lecturer and an analyst would.
import { TRANSFUSION } from "../../src/actions/sample-data";
import { SAMPLES } from "../../src/data/samples";
import { generatedRows } from "../../src/lesson/presets/generated-rows";
import oracle from "../fixtures/one-step.json";
import { expectClose } from "../support/close";
import { usePane } from "../support/pane";

const OFFICE_JS = "https://appsforoffice.microsoft.com/lib/1/hosted/office.js";

let pane;
let profile;
const open = async (options?) => (pane = await usePane({ profile, ...options }));
afterEach(async () => {
  await pane.close();
  expect(pane.errors).toEqual([]);
  expect(pane.outsideRequests.filter((url) => url !== OFFICE_JS && url !== TRANSFUSION.url)).toEqual([]);
});

/** Excel 2019 can make none of these sheets, so its refusals are in pane-hosts.test.ts. */
function describeOnEachExcel(name, tests) {
  describe.each(["windows", "mac", "web"])(`on %s, ${name}`, (each) => {
    beforeAll(() => void (profile = each));
    tests();
  });
}

async function withExample(name) {
  await open();
  await pane.choose("Start from", name);
  await pane.click("Make the sheet");
  return pane.activeSheet();
}

describeOnEachExcel("a student", () => {
  test("makes the tutorial in one click, edits it, breaks it and repairs it", async () => {
    const { click, sees, office, outsideRequests } = await open();
    await click("Make the sheet");
    const sheet = pane.activeSheet();
    await sheet.type("W_h", -1.5, 2, 1);
    await click("Check the sheet");
    await sees("All 327 calculated cells agree with the reference.");

    await sheet.type("delta_output", "=error_output");
    await click("Check the sheet");
    await sees("The slope is forgotten.");
    await click(`Go to ${await sheet.address("delta_output")}`);
    expect(office.book.selection.area).toMatchObject(await sheet.cell("delta_output"));
    await click("Repair");
    await sees("All 327 calculated cells agree");
    expect(outsideRequests).toEqual([OFFICE_JS]);
  });

  test("steps, runs, stops, resets and draws new weights", async () => {
    const sheet = await withExample("xor");
    const { click, button, field, sees, page, office } = pane;
    const start = await sheet.values("W_h");
    await click("Step");
    await click("Run");
    await sees("Iteration 2,001");
    expectClose(await sheet.values("output"), [0, 1, 1, 0], 0.05);
    expect(office.charts).toHaveLength(2);

    await click("Reset");
    await field("Iterations").fill("10,000,000");
    const boundary = page.getByRole("img", { name: "Decision boundary" });
    await sees("Iteration 0,");
    const before = await boundary.innerHTML();
    await button("Run").click();
    await sees(/^Iteration [\d,]+ of 10,000,000/);
    expect(await boundary.innerHTML()).not.toBe(before);
    await page.getByRole("img", { name: /^Loss/ }).waitFor();
    await click("Stop");
    await sees(`Stopped after ${(await sheet.number("iteration")).toLocaleString("en")} iterations`);

    await click("Reset");
    expect(await sheet.values("W_h")).toEqual(start);
    await click("New random weights");
    expect(await sheet.values("W_h")).not.toEqual(start);
  });

  test("walks through the sheet, has a weight explained, and checks its gradient", async () => {
    const sheet = await withExample("mazur");
    const { click, tab, sees, page, office, user } = pane;
    await tab("Tutor");
    const formatting = JSON.stringify(office.settings);
    for (const name of ["Next", "Next", "Next", "Back"]) await click(name);
    await sees(/^2 of \d+: target/);
    expect(office.book.selection.area).toEqual(await sheet.area("target"));

    user.select(sheet.id, await sheet.cell("W_o_new"));
    await sees("0.4 + 0.5 × (−0.1385) × 0.59327 = 0.35892");
    await page.getByRole("img", { name: /highlighting the edge from hidden unit 1 to output 1/ }).waitFor();
    await click(/^delta_output/);
    await sees("in delta_output");
    expect(JSON.stringify(office.settings)).toBe(formatting);

    user.select(sheet.id, await sheet.cell("W_o"));
    await click("Check this gradient");
    expectClose(await pane.activeSheet().number("measured_slope"), 0.082167041, 1e-8);
  });

  test("does a practice exercise, with a slip and some hints", async () => {
    const { click, tab, sees, field, choose, page } = await open();
    await tab("Class");
    await click(/^Blank blocks/);
    await click("None");
    for (const name of ["error_output", "error_hidden"]) await field(name).check();
    await click("Practise in this workbook");
    const sheet = pane.activeSheet();
    expect(await sheet.number("delta_output")).toBe("waits for error_output");

    await sheet.type("error_output", "=output-target");
    await click("Check my answers");
    await sees("The sign is reversed.");
    await sheet.type("error_output", "=target-output");
    await choose("Block", "error_hidden");
    for (const name of ["Give a hint", "Another hint", "Another hint"]) await click(name);
    expect(await page.getByText("MMULT").locator("visible=true").count()).toBe(0);
    await click("Show the formula");
    await sheet.type("error_hidden", (await page.getByText(/^In its first cell/).innerText()).replace(/^[^=]*/, ""));
    await click("Check my answers");
    await sees("2 of 2 blocks right.");
  });
});

describeOnEachExcel("a lecturer", () => {
  test("designs a network, and makes a chain of it", async () => {
    const { choose, click, field, sees, user, page } = await open();
    await choose("Start from", "own");
    await choose("It predicts", "multiclass");
    await click("Add a layer");
    await field("Hidden 2 units").fill("5");
    await choose("Activation 2", "relu");
    await page.getByRole("row", { name: "Total 47" }).waitFor();
    await click("Loss, biases and weights");
    await choose("Loss", "squared");
    await sees("a softmax output needs cross-entropy");
    await choose("Loss", "");
    await click("Rate, seed and chain");
    await field("Chained sheets").fill("3");
    await click("Make the sheet");
    expect(user.sheetNames().slice(1)).toEqual(["Iteration 1", "Iteration 2", "Iteration 3"]);
    await click("Check the sheet");
    await sees("calculated cells agree");
  });

  test("pastes a spec", async () => {
    const { choose, click, field } = await open();
    const { spec, expected } = oracle.cases.find(({ name }) => name === "softmax");
    await choose("Start from", "spec");
    await field("Spec").fill(JSON.stringify(spec));
    await click("Make the sheet");
    expectClose(await pane.activeSheet().values("W_h_new"), expected.W_h_new, 1e-12);
  });
});

describeOnEachExcel("an analyst", () => {
  const withIris = { prepare: ({ user }) => user.addSheet("Flowers", SAMPLES.iris.values()) };

  test("clicks in a table, trains, predicts, exports, trains further and opens a lesson", async () => {
    const { tab, click, sees, user, office, save, page, choose } = await open(withIris);
    await tab("Model");
    await sees("Read 150 rows from Flowers");
    await click(/^Columns/);
    await choose(`Role of ${SAMPLES.iris.values()[0][1]}`, "ignored");
    await click("Train");
    await sees("better than guessing");
    await page.getByRole("img", { name: /^ROC curve/ }).waitFor();
    await click("Predict");
    await sees("Predicted 150 rows as live formulas");
    expect(user.value(office.book.state.activeId, { row: 1, column: 5 })).toBe(SAMPLES.iris.values()[1][4]);

    const script = await save(() => click("Export NumPy"));
    expect(new TextDecoder().decode(script.bytes).match(/\{"name": "/g)).toHaveLength(3);
    expect((await save(() => click("Export ONNX"))).name).toBe("model.onnx");
    await click("Train further");
    await click("Open as a lesson");
    expect(user.sheetNames().slice(2)).toEqual([
      "Report",
      "Model",
      "Predictions",
      "Report (2)",
      "Model (2)",
      "Model lesson",
    ]);

    await page.reload();
    await tab("Model");
    await choose("Model sheet", "Model (2)");
  });

  test("stops a long search, and still gets a model and an honest report", async () => {
    const { input, target } = generatedRows({ rows: 4000, inputs: 8, outputs: 1, task: "binary", seed: 1 });
    const rows = input.map((row, i) => [...row, ...target[i]]);
    const { tab, click, button, sees, user } = await open({ prepare: (host) => host.user.addSheet("Long", rows) });
    await tab("Model");
    await sees("Read 4,000 rows");
    await click("Expert settings");
    await pane.choose("Optimizer", "sgd");
    await pane.field("Epochs").fill("100000");
    await button("Train").click();
    await sees(/^Trying/);
    await click("Stop");
    await sees(/stopped/i);
    expect(user.sheetNames().slice(2)).toEqual(["Report", "Model"]);
  });

  test("gets an iteration sheet on a table sorted by class, with every class held out", async () => {
    const { choose, click, sees } = await open(withIris);
    await choose("Start from", "table");
    await sees("Many classes need softmax");
    await click("Make the sheet");
    await click("Run");
    const confusion = await pane.activeSheet().values("test_confusion");
    expect(confusion.map((row, i) => row[i] > 8)).toEqual([true, true, true]);
  });

  test("is offered a sample of a table that is too large", async () => {
    const { input, target } = generatedRows({ rows: 3000, inputs: 2, outputs: 1, task: "binary", seed: 1 });
    const { choose, click, field, sees, user } = await open({
      prepare: (host) =>
        host.user.addSheet(
          "Big",
          input.map((row, i) => [...row, ...target[i]]),
        ),
    });
    await choose("Start from", "table");
    await field("Hidden 1 units").fill("1000");
    await click("Make the sheet");
    await sees(/A sample of \d+ rows would fit/);
    await pane.button("Use that sample").waitFor();
    expect(user.sheetNames()).toHaveLength(2);
  });

  test("is told why a download failed, and nothing is fetched before the click", async () => {
    const { tab, click, sees, outsideRequests, page } = await open();
    await page.route(TRANSFUSION.url, (route) =>
      route.fulfill({ status: 503, headers: { "access-control-allow-origin": "*" } }),
    );
    await tab("Model");
    await sees("© I-Cheng Yeh");
    expect(outsideRequests).toEqual([OFFICE_JS]);
    await click("Get the transfusion data");
    await sees("answered with status 503");
    expect(outsideRequests).toEqual([OFFICE_JS, TRANSFUSION.url]);
  });
});

describeOnEachExcel("mishaps", () => {
  test("a double click makes one sheet, and starts one run", async () => {
    const { button, idle, user, sees } = await open();
    await button("Make the sheet").dblclick({ delay: 100 });
    await idle();
    await button("Run").dblclick();
    await sees("Iteration 1,000,");
    expect([user.sheetNames().length, await pane.activeSheet().number("iteration")]).toEqual([2, 1000]);
  });

  test("a retry takes the corrected field", async () => {
    const sheet = await withExample("tutorial");
    await pane.field("Iterations").fill("many");
    await pane.click("Run");
    await pane.sees(/^Iterations must be a whole number/);
    await pane.field("Iterations").fill("3");
    await pane.click("Try again");
    expect(await sheet.number("iteration")).toBe(3);
  });

  test("a run that cannot be written is written on a retry, without training again", async () => {
    const sheet = await withExample("tutorial");
    const { button, field, click, sees, office } = pane;
    await field("Iterations").fill("10000000");
    await button("Run").click();
    await sees(/of 10,000,000/);
    office.editingCell = true;
    await click("Stop");
    expect(await sheet.number("iteration")).toBe(0);
    office.editingCell = false;
    await click("Try again");
    await sees(/^Stopped after/);
    expect(await sheet.number("iteration")).toBeGreaterThan(0);
  });

  test("a model that cannot be written is written on a retry, without training again", async () => {
    const { tab, click, sees, office, user, page } = await open({
      prepare: (host) => host.user.addSheet("Rents", SAMPLES.rents.values()),
    });
    await tab("Model");
    await sees("Read 400 rows");
    office.workbookProtected = true;
    await click("Train");
    await sees(/protected/);
    office.workbookProtected = false;
    await page.workers()[0].evaluate("self.postMessage = () => {}");
    await click("Try again");
    expect(user.sheetNames().slice(2)).toEqual(["Report", "Model"]);
  });

  test("a pane closed during training leaves the sheet whole, and opens on it again", async () => {
    const sheet = await withExample("tutorial");
    const { button, field, click, sees, page } = pane;
    await click("Step");
    const weights = await sheet.values("W_h");
    await field("Iterations").fill("10000000");
    await button("Run").click();
    await sees(/of 10,000,000/);
    await page.reload();
    await sees("Iteration 1,");
    expect(await sheet.values("W_h")).toEqual(weights);
  });

  test("a crashed Worker is reported, and the next run works", async () => {
    const sheet = await withExample("tutorial");
    const { button, field, click, sees, page } = pane;
    await field("Iterations").fill("10000000");
    await button("Run").click();
    await sees(/of 10,000,000/);
    await page.workers()[0].evaluate("setTimeout(() => { throw new Error('planted crash'); })");
    await button("Try again").waitFor();
    expect(await sheet.number("iteration")).toBe(0);
    await field("Iterations").fill("7");
    await click("Run");
    expect(await sheet.number("iteration")).toBe(7);
    pane.errors = pane.errors.filter((error) => !error.includes("planted crash"));
  });
});

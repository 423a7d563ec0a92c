// Each main job of the pane, with no mouse.
import { unzipSync } from "fflate";
import { SAMPLES } from "../../src/data/samples";
import { parseArea } from "../../src/hosts/areas";
import { usePane } from "../support/pane";

let pane;
afterEach(() => pane.close());

async function atKeyboard(options?) {
  pane = await usePane(options);
  const { page, idle, sees } = pane;
  const { keyboard } = page;
  const focused = () =>
    page.evaluate(() => {
      const element = document.activeElement;
      if (element === document.body || !element.checkVisibility()) return "nothing";
      return element.matches("input, select, button") ? (element.labels[0] ?? element).innerText.trim() : "a container";
    });
  async function tabTo(name, key = "Tab") {
    for (let presses = 0; presses < 60 && !(await focused()).match(name); presses++) await keyboard.press(key);
    expect(await focused()).toMatch(name);
  }
  /** Presses Enter, and waits for the action and for `outcome`. The focus must then be somewhere. */
  async function enter(outcome) {
    await keyboard.press("Enter");
    await sees(outcome);
    await idle();
    expect(await focused()).not.toBe("nothing");
  }
  async function type(field, text) {
    await tabTo(field);
    await keyboard.press("ControlOrMeta+A");
    await keyboard.type(text);
  }
  async function goToTab(name) {
    await tabTo(/^(New|Sheet|Tutor|Class|Model|Solve)\s+\1$|^(New|Sheet|Tutor|Class|Model)$/, "Shift+Tab");
    for (let presses = 0; presses < 6 && !(await focused()).startsWith(name); presses++)
      await keyboard.press("ArrowRight");
  }
  await sees("Make the sheet");
  await tabTo(/^New/);
  return { ...pane, keyboard, focused, tabTo, enter, type, goToTab };
}

test("making a sheet, training it, stopping, repairing it and walking through it", async () => {
  const { keyboard, focused, tabTo, enter, type, goToTab, sees, idle, activeSheet } = await atKeyboard();
  await tabTo(/^Rate, seed/);
  await keyboard.press("Space");
  await type(/^Learning rate/, "0.25");
  await enter("Iteration 0,");
  expect(await activeSheet().number("learning_rate")).toBe(0.25);

  await type(/^Iterations/, "7");
  await enter("Iteration 7,");
  expect(await focused()).toBe("Iterations");
  await type(/^Iterations/, "many");
  await enter(/Iterations must be/);
  await tabTo(/^Dismiss/);
  await keyboard.press("Enter");
  expect(await focused()).not.toBe("nothing");

  await tabTo(/^Iterations/, "Shift+Tab");
  await type(/^Iterations/, "10000000");
  await tabTo(/^Run/);
  await keyboard.press("Enter");
  await sees(/of 10,000,000/);
  expect(await focused()).toBe("Stop");
  await keyboard.press("Space");
  await idle();
  expect(await focused()).toBe("Run");

  await activeSheet().type("delta_output", "=error_output");
  await tabTo(/^Check the sheet/);
  await enter(/^Repair$/);
  await tabTo(/^Repair/);
  await enter(/has its textbook formula/);
  expect(await focused()).toBe("a container");

  await goToTab("Tutor");
  await sees("Walk through");
  await tabTo(/^Next/);
  await enter(/^1 of \d+/);
});

test("setting a class, marking it and practising", async () => {
  const { page, keyboard, tabTo, enter, type, goToTab, sees, download, user } = await atKeyboard();
  // Playwright starts to intercept choosers a moment after their first listener, which a key press could beat.
  page.on("filechooser", () => {});
  await goToTab("Class");
  await sees("A class set");
  await type(/^Students/, "2");
  const files = Object.entries(unzipSync((await download(() => enter(/is ready/))).bytes));
  const choose = async (button, isKey) => {
    await tabTo(button);
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), keyboard.press("Enter")]);
    const wanted = files.filter(([name]) => name.endsWith(".xlsx") && /key/i.test(name) === isKey);
    await chooser.setFiles(
      wanted.map(([name, bytes]) => ({ name, mimeType: "application/zip", buffer: Buffer.from(bytes) })),
    );
  };
  await choose(/^Choose the key/, true);
  await choose(/^Choose the students/, false);
  await tabTo(/^Mark$/);
  await enter("Results");
  expect(user.sheetNames().length).toBeGreaterThan(1);

  await tabTo(/^Tolerance/, "Shift+Tab");
  await keyboard.type("0.01");
  await enter("A practice exercise");
  await sees("Give a hint");
  await tabTo(/^Give a hint/);
  await enter("Another hint");
});

test("training a model on a table, and predicting", async () => {
  const prepare = ({ user }) => user.addSheet("Rents", SAMPLES.rents.values().slice(0, 61));
  const { keyboard, tabTo, enter, type, goToTab, sees, idle } = await atKeyboard({ prepare });
  await goToTab("Model");
  await sees("Read 60 rows");
  await idle();
  await tabTo(/^Expert settings/);
  await keyboard.press("Space");
  await type(/^Epochs/, "3");
  await enter("Verdict");
  await tabTo(/^Predict$/);
  await enter(/Predicted 60 rows/);
});

test("Solve: Enter solves, and never takes the selection or keeps the weights", async () => {
  const { user, office, tabTo, enter, type, goToTab, sees } = await atKeyboard();
  const id = office.book.state.activeId;
  user.type(id, parseArea("A1"), "0");
  user.type(id, parseArea("B1"), "=(A1-3)^2");
  await goToTab("Solve");
  await sees("Loss cell");
  await type(/^Loss cell/, "B1");
  await type(/^Weight cells/, "A1");
  for (let time = 0; time < 2; time++) await enter("Nothing is written until you choose Keep");
  expect(user.value(id, parseArea("A1"))).toBe(0);
  await tabTo(/^Keep$/);
  await enter("Kept.");
  expect(user.value(id, parseArea("A1"))).toBeCloseTo(3, 6);
});

// The Model tab, used out of order: other tables, renamed sheets, changed roles and splits.
import { generated } from "../model/tables";
import { usePane } from "../support/pane";

const LONG = "Systolic_blood_pressure_measured_at_rest_before_breakfast";
const visits = generated(["Patient", "Score", LONG, "Dose"], 120, (random, i) => {
  const dose = 3 * random();
  return [`P${Math.floor(i / 4)}`, Math.round(dose + random()), random(), dose];
});
const newVisits = generated(["Patient", "Dose"], 7, (random, i) => [`P${i}`, 3 * random()]);
const A2 = { row: 1, column: 0, rows: 1, columns: 1 };

test("an analyst overrules the split, and predicts the table that they mean", async () => {
  const ids = {};
  const pane = await usePane({
    prepare: ({ user }) =>
      Object.assign(ids, { new: user.addSheet("New", newVisits), visits: user.addSheet("Visits", visits) }),
  });
  const { page, tab, click, choose, sees, gone, field, user } = pane;
  try {
    await tab("Model");
    await sees("Read 120 rows");
    await pane.idle();
    await choose("Table", "Visits");
    await choose("Column to predict", "Score");
    await field("It holds").selectOption("regression");
    await click(/^Columns/);
    await choose(`Role of ${LONG}`, "ignored");
    expect(await field("It holds").inputValue()).toBe("regression");
    expect(await page.getByRole("tabpanel").evaluate((panel) => panel.scrollWidth - panel.clientWidth)).toBe(0);
    await page.screenshot({ path: "test-results/model-roles.png" });

    await click("Expert settings");
    await field("Set the hidden layers").check();
    await click("Train");
    await sees('Split by "Patient"');
    await page.screenshot({ path: "test-results/model-verdict.png" });
    await click("Train further");
    await sees("has learned from these rows");
    await choose("Split", "By group");
    await click("Train");
    await sees("Choose the column to split by");
    await page.screenshot({ path: "test-results/model-split.png" });
    await choose("Split", "At random");
    await click("Train");
    await sees('takes no account of "Patient"');

    await user.renameSheet(ids.visits, "Clinic");
    await click("Predict");
    await sees(/From Clinic.*Predicted 120 rows/);
    await user.activate(ids.new);
    await user.select(ids.new, A2);
    await click("Predict");
    await sees("Predicted 7 rows");
    // The cursor is now on the predictions, so the click before still counts.
    await click("Predict");
    await sees("Predicted 7 rows");
    // An empty cell is in no table, so the chosen one is meant.
    await user.activate(ids.new);
    await user.select(ids.new, { ...A2, row: 30, column: 9 });
    await click("Predict");
    await sees(/From Clinic.*Predicted 120 rows/);

    await choose("Table", "New");
    await gone('takes no account of "Patient"');
    await choose("Table", "Clinic");
    expect(await field("Column to predict").inputValue()).toBe("Score");

    user.deleteRows(ids.visits, 1, 20);
    await click("Train");
    await sees("Read 100 rows");
    await sees("Verdict");
    user.deleteSheet(ids.visits);
    await gone("Read 100 rows");
    await gone("Verdict");
  } finally {
    await pane.close();
  }
  expect(pane.errors).toEqual([]);
});

test("a month later, an analyst moves the threshold, finds that the model has slipped, and retrains", async () => {
  const customers = (rows: number, isReversed: boolean) =>
    generated(
      ["Calls", "Status"],
      rows,
      (random) =>
        ((calls) => [10 * calls, random() < (isReversed ? 1 - calls : calls) ** 2 ? "churn" : "stay"])(random()),
      rows,
    );
  const ids = {};
  const pane = await usePane({
    prepare: ({ user }) =>
      Object.assign(ids, {
        notes: user.addSheet("Notes", [["To do"]]),
        march: user.addSheet("March", customers(150, true)),
        january: user.addSheet("January", customers(200, false)),
      }),
  });
  const { page, tab, click, choose, sees, field, user } = pane;
  try {
    await tab("Model");
    await sees("Read 200 rows");
    await pane.idle();
    await click("Costs of mistakes");
    await field("Cost of a miss").fill("$1,000");
    await field("Cost of a false alarm").fill("400");
    await click("Train");
    await sees('With a missed "churn" at 1000');
    await click("Prediction options");
    await field("New threshold").fill("0.9");
    await click("Set threshold");
    await sees("At a threshold of 0.9, it gets");
    await sees("acts from a probability of 0.9 up");

    await user.activate(ids.march);
    await user.select(ids.march, A2);
    await pane.idle();
    await user.activate(ids.notes);
    await click("Evaluate");
    await sees("The model has slipped");
    await sees("On 150 rows, its AUC");
    await page.screenshot({ path: "test-results/model-evaluate.png" });
    await click(/^Retrain/);
    await sees("On 150 rows that were new to it");
    await sees('With a missed "churn" at 1000');

    await click("Expert settings");
    await field("Epochs").fill("3");
    await choose("Table", "March");
    await sees("Read 150 rows");
    expect(await field("Epochs").inputValue()).toBe("");
  } finally {
    await pane.close();
  }
  expect(pane.errors).toEqual([]);
});

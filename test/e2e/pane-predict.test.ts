import { valuesOf } from "../../src/data/detect/grid-values";
import { textGrid } from "../data/grids";
import { monthlyRows } from "../support/forecasts";
import { usePane } from "../support/pane";
import { TARGETS, untidyCsv } from "../support/untidy-tables";

test("the pane predicts an untidy table as given, and refuses one in another currency", async () => {
  const rows = valuesOf(textGrid(untidyCsv("german", TARGETS.truth, 60)));
  const pane = await usePane({ prepare: ({ user }) => user.addSheet("Flats", rows) });
  const { tab, sees, click, user, office, page } = pane;
  try {
    const flats = office.book.state.activeId;
    await tab("Model");
    await sees("Read 60 rows from Flats");
    await click("Train");
    await click("Predict");
    await sees("Predicted 60 rows as live formulas");
    await page.screenshot({ path: "test-results/pane-predict.png" });
    const cellAt = (column) => user.value(office.book.state.activeId, { row: 1, column });
    expect(rows[1].map((_, column) => cellAt(column))).toEqual(rows[1]);
    expect(typeof cellAt(rows[1].length)).toBe("boolean");

    rows.slice(1).forEach((_, row) => user.type(flats, { row: row + 1, column: 1 }, "'12 CHF"));
    await click("Predict");
    await sees('is in "CHF", but the model learned this column in "€"');
    expect(pane.errors).toEqual([]);
  } finally {
    await pane.close();
  }
});

test("Add to my table adds one live column with a way back, or offers a sheet where Excel has no LAMBDA", async () => {
  const rows = valuesOf(textGrid(untidyCsv("german", TARGETS.truth, 60)));
  const pane = await usePane({ prepare: ({ user }) => user.addSheet("Flats", rows) });
  const { tab, sees, click, user, office, page } = pane;
  try {
    const flats = office.book.state.activeId;
    const added = () => [0, 60].map((row) => user.value(flats, { row, column: rows[0].length }));
    await tab("Model");
    await sees("Read 60 rows from Flats");
    await click("Train");
    await click("Add to my table");
    await sees("Column G now scores 60 rows with PREDICT_Result");
    await page.screenshot({ path: "test-results/pane-add-to-table.png" });
    expect(added()).toEqual(["PREDICT_Result", expect.any(Boolean)]);
    await click("Take it out again");
    await sees("out of your table");
    expect(added()).toEqual([null, null]);

    office.hasLambda = false;
    await click("Add to my table");
    await click("Predict on a new sheet");
    await sees("Predicted 60 rows as live formulas");
    expect([added(), pane.errors]).toEqual([[null, null], []]);
  } finally {
    await pane.close();
  }
});

test("a series is forecast for the steps that are typed", async () => {
  const pane = await usePane({ prepare: ({ user }) => user.addSheet("Sales", monthlyRows()) });
  const { tab, sees, click, user, office, page } = pane;
  try {
    await tab("Model");
    await sees("Read 96 rows from Sales");
    await click("Train");
    await sees("Over time");
    await page.screenshot({ path: "test-results/pane-series.png" });
    await page.getByLabel("Steps ahead").fill("14");
    await click("Forecast");
    await sees("Predicted 14 rows as live formulas");
    await sees("Flagged 2 rows");
    await page.screenshot({ path: "test-results/pane-forecast.png" });
    // 31 January 2023.
    expect([user.value(office.book.state.activeId, { row: 1, column: 0 }), pane.errors]).toEqual([44_957, []]);
  } finally {
    await pane.close();
  }
});

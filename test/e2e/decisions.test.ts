// From a score to a decision, through the production pane and the command line.
import Papa from "papaparse";
import { valuesOf } from "../../src/data/detect/grid-values";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { generated } from "../model/tables";
import { useCli } from "../support/cli";
import { expectClose } from "../support/close";
import { recalculate } from "../support/libreoffice";
import { axeViolations, usePane } from "../support/pane";
import { blockValues } from "../support/sheets";

const customers = generated(["Calls", "Contract", "Spend", "Status"], 240, (random, i) => {
  const [calls, monthly] = [Math.floor(9 * random()), random() < 0.6];
  const status = random() < (calls * (monthly ? 2 : 1)) / 30 ? "churn" : "stay";
  return [calls, monthly ? "Monthly" : "Annual", 20 + calls * (5 + 4 * random()), i % 40 === 7 ? null : status];
});

test("an analyst gives costs, fills the blanks, moves the threshold and asks for ranges", async () => {
  const pane = await usePane({ prepare: ({ user }) => user.addSheet("Customers", customers) });
  const { page, tab, click, choose, sees, field, user, office } = pane;
  const idOf = (name) => office.book.state.sheets.find((sheet) => sheet.name === name).id;
  const rowOf = (name, row, columns) =>
    Array.from({ length: columns }, (_, column) => user.value(idOf(name), { row, column }));
  try {
    await tab("Model");
    await sees('Also predict the 6 rows with no "Status"');
    await pane.idle();
    await page.screenshot({ path: "test-results/decision-first.png" });
    await click("Train");
    await sees("Predicted 6 rows");
    expect(rowOf("Filled blanks", 1, 9).at(-1)).toBe(9);
    await click(/^Use a threshold of 0\.[12]/);
    await sees(/The threshold is now 0\.[12]/);
    await click("Back to 0.5");
    await sees("The threshold is now 0.5");

    await click("Costs of mistakes");
    expect(await field("Class to act on").inputValue()).toBe("churn");
    await field("Cost of a miss").fill("0");
    await click("Train");
    await sees("The cost of a miss must be above 0");
    await field("Cost of a miss").fill("8");
    await page.getByLabel(/Also predict/).uncheck();
    await page.screenshot({ path: "test-results/decision-costs.png" });
    await click("Train");
    await sees(/With a missed "churn" at 8 and a false alarm at 1.*acting on everyone/);
    await page.screenshot({ path: "test-results/decision-verdict.png" });

    await user.renameSheet(idOf("Model (2)"), "Who's leaving");
    await click("Predict");
    await click("Prediction options");
    await field("New threshold").fill("30");
    await click("Set threshold");
    await sees("from 0 to 1, such as 0.3 or 30%");
    for (const [typed, wanted] of [
      ["0", "churn"],
      ["0,999", "stay"],
    ]) {
      await field("New threshold").fill(typed);
      await click("Set threshold");
      expect([1, 2, 3, 240].map((row) => rowOf("Predictions", row, 5).at(-1))).toEqual(new Array(4).fill(wanted));
    }
    await page.screenshot({ path: "test-results/decision-threshold.png" });
    expect(await axeViolations(page)).toEqual([]);

    // The costs were for another target, so they do not stand in a number's way.
    await choose("Column to predict", "Spend");
    await click("Train");
    await choose("Range", "To hold 80% of rows");
    await click("Predict");
    await sees("About 80% of rows");
    expect(rowOf("Predictions (2)", 0, 8).slice(6)).toEqual(["low", "high"]);
    await choose("Model sheet", "Model");
    await click("Predict");
    await sees('"churn" is predicted from a probability of 0.5 up');
  } finally {
    await pane.close();
  }
  expect(pane.errors).toEqual([]);
});

describe("on the command line", () => {
  const cli = useCli();
  const rowsIn = (name) => Papa.parse(cli.read(name).toString().trim(), { header: true, dynamicTyping: true }).data;
  beforeAll(() => cli.write("customers.csv", Papa.unparse(customers)));

  test("costs choose the threshold that predictions use, and LibreOffice agrees with the report", async () => {
    const { decision } = JSON.parse(
      cli.run("train customers.csv --cost-missed 50 --cost-false-alarm 10 --fill-blanks --json -o churn.xlsx").stdout,
    );
    for (const [flag, threshold] of [
      ["", decision.threshold],
      ["--threshold 0.35", 0.35],
    ]) {
      cli.run(`predict churn.xlsx customers.csv ${flag} --force -o scored.csv`);
      const rows = rowsIn("scored.csv");
      expect(rows.map((row) => row.prediction)).toEqual(
        rows.map((row) => (row["p(churn)"] >= threshold ? "churn" : "stay")),
      );
    }
    const [ours, theirs] = [
      cli.open("churn.xlsx"),
      openXlsx((await recalculate([cli.read("churn.xlsx")]))[0], "churn.xlsx"),
    ];
    const onReport = async (workbook, name) => blockValues(workbook, (await workbook.listSheets())[0].id, name);
    expect((await ours.listSheets()).map(({ name }) => name)).toEqual(["Report", "Model", "Filled blanks"]);
    expectClose(await onReport(theirs, "expected_cost"), Object.values(decision.expectedCosts), 1e-9);
    expect(await onReport(theirs, "top_line")).toEqual(await onReport(ours, "top_line"));
    expect((await onReport(ours, "top_line"))[0][0]).toMatch(/^If we act on the top 24 of 234 rows/);
  });

  test("low and high follow the other columns, and LibreOffice calculates the same", async () => {
    cli.run("train customers.csv --target Spend -o spend.xlsx");
    for (const output of ["ranges.csv", "ranges.xlsx"])
      cli.run(`predict spend.xlsx customers.csv --range 0.9 -o ${output}`);
    const rows = rowsIn("ranges.csv");
    expect(Object.keys(rows[0]).slice(4)).toEqual(["prediction", "low", "high"]);
    const [bytes] = await recalculate([cli.read("ranges.xlsx")]);
    const [, ...cells] = valuesOf(
      await openXlsx(bytes, "ranges.xlsx").readTable({ kind: "sheet", name: "Predictions" }),
    );
    expectClose(
      cells.map((row) => row.slice(6, 8)),
      rows.map(({ low, high }) => [low, high]),
      1e-9,
    );
    const old = cli.attempt(
      "predict",
      `${__dirname}/../fixtures/format-1/model.xlsx`,
      "customers.csv",
      "--range",
      "0.9",
      "-o",
      "old.csv",
    );
    expect([old.status, old.stderr]).toEqual([2, expect.stringMatching(/range|Train it again/i)]);
  });
});

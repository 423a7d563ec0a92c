import { checkAll } from "../../src/actions/iteration";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { openDemo } from "../support/browser";
import { controlsOf } from "../support/pane";
import { blockValues } from "../support/sheets";

test("the demo makes and trains sheets and models, which go on working after Save and Open", async () => {
  const demo = await openDemo();
  const { click, sees, tab } = controlsOf(demo.page);
  try {
    await click("Make the sheet");
    await click("Run");
    await sees("All 327 calculated cells agree");
    await demo.open("lesson.xlsx", await demo.save());
    await sees("Iteration 1,000,");
    await click("Step");
    await sees("Iteration 1,001,");

    await tab("Model");
    await click("Iris");
    await click("Train");
    await click("Predict");
    await sees("Predicted 150 rows as live formulas");

    const file = openXlsx(await demo.save(), "saved.xlsx");
    const [result] = await checkAll(file);
    expect([result.findings, await blockValues(file, result.sheetId, "iteration")]).toEqual([[], [[1001]]]);
    expect([demo.errors, demo.outsideRequests]).toEqual([[], []]);
  } finally {
    await demo.close();
  }
});

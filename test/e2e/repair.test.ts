// A sheet is broken in the ways that a user would break it, and mended from the production pane.
import { expectClose } from "../support/close";
import { usePane } from "../support/pane";

test("text over a trained weight stops Step, and Repair mends it and an inserted row", async () => {
  const pane = await usePane({ profile: "windows" });
  try {
    const { click, sees, office, user } = pane;
    await click("Make the sheet");
    const sheet = pane.activeSheet();
    await click("Run");
    await sees("Iteration 1,000");
    const weights = await sheet.values("W_h");

    await sheet.type("W_h", "oops", 1, 1);
    await click("Step");
    await sees(`${await sheet.address("W_h", 1, 1)} in W_h holds the text "oops"`);
    await click("Check the sheet");
    await click("Repair");
    await sees("as training from the starting weights gives it");
    expectClose(await sheet.values("W_h"), weights, 1e-12);
    await click("Show what was replaced");
    expect(office.book.selection.area).toEqual(await sheet.area("replaced_by_repair"));

    const { row } = await sheet.cell("loss_history", 5);
    user.insertRows(sheet.id, row, 1);
    await click("Check the sheet");
    await click("Repair");
    await sees(`Removed row ${row + 1}.`);
    await sees("All 327 calculated cells agree");
    user.insertRows(sheet.id, 500, 1);
    await pane.gone("Last repair");
    expect(pane.errors).toEqual([]);
  } finally {
    await pane.close();
  }
});

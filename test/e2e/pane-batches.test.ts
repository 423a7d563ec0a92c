import { usePane } from "../support/pane";

test("a chain with batches trains from its first sheet, and its data sheet is mended from there", async () => {
  const pane = await usePane({ profile: "windows" });
  try {
    const { button, choose, click, field, sees, office, user } = pane;
    await choose("Start from", "mini-batches");
    await click("Rate, seed and chain");
    await field("Chained sheets").fill("2");
    await click("Make the sheet");
    const sheet = pane.activeSheet();
    const drawn = await sheet.number("W_h");
    await sheet.type("W_h", 0.25);
    await click("Reset");
    await sees("the weights that you typed are kept");
    await click("Discard them");
    expect(await sheet.number("W_h")).toBe(drawn);
    await click("Run");
    await sees("Iteration 600, batch loss");
    expect(await sheet.number("scores_status")).toBe(600);

    const [second, data] = office.book.state.sheets.slice(-2).map(({ id }) => id);
    user.type(data, { row: 6, column: 1 }, "'0,5");
    await click("Check the sheet");
    await click("Go to B7");
    expect(office.book.state.activeId).toBe(data);
    user.activate(sheet.id);
    await click("Repair");
    await sees("is a number again");

    user.activate(second);
    await sees("go to the chain's first sheet");
    expect(await button("Step").count()).toBe(0);
    expect(pane.errors).toEqual([]);
  } finally {
    await pane.close();
  }
});

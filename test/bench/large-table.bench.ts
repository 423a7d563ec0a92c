// How long the pane's own thread is held, and how soon Stop acts, while the Model tab works on half a million rows.
import { seededRandom } from "../../src/core/random";
import { usePane } from "../support/pane";
import { hostClock, ms, print } from "./figures";

const HOUR = 3_600_000;
const ROWS = Number(process.env.ROWS ?? 500_000);

/** Gives the ms until the progress bar has gone, or NaN if there is no Stop button. */
const PRESS_STOP = `new Promise((resolve) => {
  const stop = [...document.querySelectorAll("button")].find(({ textContent }) => textContent === "Stop");
  const from = performance.now();
  if (!stop) return resolve(NaN);
  new MutationObserver(() => document.querySelector("[aria-label=Progress]") || resolve(performance.now() - from))
    .observe(document.body, { childList: true, subtree: true });
  stop.click();
})`;

/** As wide as a Predictions sheet allows, with the kinds of column that cost most: distinct texts, and dates. */
function addOrders({ user, office }) {
  const random = seededRandom(1);
  const rows = Array.from({ length: ROWS }, (_, row) => {
    const [price, weight, region] = [100 * random(), 5 * random(), Math.floor(4 * random())];
    const isLate = Math.sin(price / 15) + weight * (region / 6) + random() > 1.3;
    const day = 44_000 + Math.floor((1000 * row) / ROWS);
    return [`SO-${1e6 + row}`, day, price, weight, ["North", "South", "East", "West"][region], isLate ? "yes" : "no"];
  });
  const id = user.addSheet("Orders", [["Order", "Date", "Price", "Weight", "Region", "Late"], ...rows]);
  const dates = { row: 1, column: 1, rows: ROWS, columns: 1 };
  office.book.edit(id, (sheet) => sheet.formats.fill(dates, { numberFormat: "yyyy-mm-dd" }));
  user.activate("first");
}

/** The test host copies a whole sheet for each write, which would take it many minutes on five million cells. */
function withoutCells(request) {
  const { Actions, ...rest } = JSON.parse(request);
  return JSON.stringify({ ...rest, Actions: Actions.filter(({ Name }) => !/^(Formulas|AutoFill)$/.test(Name)) });
}

/** The longest task of the page's main thread during `act`, in ms: its CPU time, and its time by the clock. */
async function longestTask(page, act) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await act();
  const events = JSON.parse(await browser.stopTracing()).traceEvents;
  const threads = events.filter(({ name, args }) => name === "thread_name" && args.name === "CrRendererMain");
  const tasks = events.filter(
    ({ name, pid, tid }) => name === "RunTask" && threads.some((thread) => thread.pid === pid && thread.tid === tid),
  );
  expect(tasks.length).toBeGreaterThan(0);
  return ["tdur", "dur"].map((key) => tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000);
}

test(
  "the Model tab on a large table",
  async () => {
    const pane = await usePane({ prepare: addOrders });
    const { page, office, user, button, field, idle, sees, tab } = pane;
    page.setDefaultTimeout(HOUR);
    let discardsCells = false;
    const execute = office.execute.bind(office);
    office.execute = (request) => execute(discardsCells ? withoutCells(request) : request);
    const hostTime = hostClock(office);

    /** Presses Stop once `ready`, and times the wait for the pane to be free, less the test host's time. */
    async function stopped(start, ready) {
      await start();
      await ready();
      const hostFrom = hostTime();
      return (await page.evaluate(PRESS_STOP)) - (hostTime() - hostFrom);
    }
    const afterSyncs = (count) => () => new Promise((resolve) => office.beforeSync(count, resolve));
    const [whileReading, soon] = [afterSyncs(10), () => page.waitForTimeout(200)];

    const rows = [];
    async function measure(label, start, ...stops) {
      const waits = [];
      for (const ready of stops) waits.push(await stopped(start, ready));
      await idle();
      const [cpu, clock] = await longestTask(page, async () => (await start(), idle()));
      await expect(page.getByRole("alert").innerText()).resolves.toBe("");
      rows.push([label, ms(cpu), ms(clock), waits.map(ms).join(", ")]);
    }
    const pressing = (name) => () => button(name).click();

    await tab("Model");
    // The tab first looks for a table at the selection, and takes no other action until it has.
    await sees("No table? Add a sample");
    await page.waitForTimeout(2000);
    await idle();
    await measure("Choosing the table", () => field("Table").selectOption("Orders"), whileReading);
    await sees(`Read ${ROWS.toLocaleString("en")} rows`);
    await button(/^Columns/).click();
    await measure("Changing a role", () => field("Role of Weight").selectOption("ignored"), soon);
    await measure("Changing the target", async () => {
      for (const target of ["Price", "Late"]) await field("Column to predict").selectOption(target);
    });
    await measure("Train, and saving", pressing("Train"), whileReading, () => sees(/^Trying/));
    discardsCells = true;
    await measure("Predict", pressing("Predict"), whileReading, () => sees("Writing the predictions"));
    discardsCells = false;
    await measure("Train further", pressing("Train further"), whileReading);
    await measure("Open as a lesson", pressing("Open as a lesson"), whileReading);
    print([`${ROWS.toLocaleString("en")} rows`, "Longest task, CPU ms", "By the clock", "Stop, ms"], rows);
    expect(user.sheetNames()).toEqual(expect.arrayContaining(["Predictions", "Model lesson"]));
    expect(pane.errors).toEqual([]);
    await pane.close();
  },
  HOUR,
);

import { readFileSync } from "node:fs";
import { openPane } from "./browser";
import { handle } from "./sheets";

/** What a person does in the pane, by the words that they see there. */
export function controlsOf(page) {
  page.setDefaultTimeout(30_000);
  const button = (name) => page.getByRole("button", { name, exact: typeof name === "string" });
  const field = (label) => page.getByLabel(label, { exact: true }).locator("visible=true");
  const idle = () => page.getByRole("progressbar", { name: "Progress" }).waitFor({ state: "detached" });
  return {
    button,
    field,
    idle,
    async click(name) {
      await button(name).click();
      await idle();
    },
    async choose(label, option) {
      await field(label).selectOption(option);
      await idle();
    },
    tab: (name) => page.getByRole("tab", { name, exact: true }).click(),
    sees: (text) => page.getByText(text).locator("visible=true").first().waitFor(),
  };
}

/** The pane in Chromium over the Excel test host. */
export async function usePane(options?) {
  const opened = await openPane(options);
  const { office, user } = opened;
  const workbook = {
    // Straight from the host's own cells, not through the add-in.
    async readSheet(id) {
      const names = new Map(office.book.sheet(id).names.map(({ name, area }) => [name.toLowerCase(), area]));
      return { names, value: (cell) => user.value(id, cell) };
    },
  };
  return {
    ...opened,
    ...controlsOf(opened.page),
    activeSheet: () => handle({ workbook, user }, office.book.state.activeId),
  };
}

export async function axeViolations(page) {
  await page.evaluate(readFileSync(require.resolve("axe-core/axe.min.js"), "utf8"));
  // A colour caught in the middle of a transition has no settled contrast.
  await page.evaluate("Promise.allSettled(document.getAnimations().map((animation) => animation.finished))");
  const { violations } = await page.evaluate("axe.run()");
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}

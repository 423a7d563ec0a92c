import { hasCode, UserError } from "../../core/errors";
import type { SheetPlan } from "../../core/sheet/plan";
import type { Inspector } from "../../hosts/application";
import type { Workbook } from "../../hosts/workbook";

/** How long removal waits for the user to finish typing in a cell. */
const PATIENCE = { tries: 60, milliseconds: 500 };

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Tracks the sheets that are added through its `workbook`, so that those, and no others, can be removed. */
export class ScratchSheets {
  readonly workbook: Workbook;
  /** What each sheet was made from, by its id. */
  readonly plans = new Map<string, SheetPlan>();
  private anAdditionFailed = false;
  private returnTo?: string;

  constructor(
    private readonly host: Workbook,
    private readonly inspector: Inspector,
  ) {
    const addSheets: Workbook["addSheets"] = async (plan, options) => {
      this.returnTo ??= (await host.listSheets()).find(({ active }) => active)?.id;
      let plans: SheetPlan[] = [];
      try {
        const ids = await host.addSheets((taken) => (plans = plan(taken)), options);
        ids.forEach((id, index) => this.plans.set(id, plans[index]));
        return ids;
      } catch (error) {
        this.anAdditionFailed ||= plans.length > 0;
        throw error;
      }
    };
    this.workbook = { ...host, addSheets };
  }

  /** Also shows the sheet that the user was on. If it fails, it can be called again. */
  async remove(onWait?: () => void): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.removeNow();
      } catch (error) {
        if (!hasCode(error, "workbook-busy") || tries === PATIENCE.tries) {
          const names = [...this.plans.values()].map(({ name }) => name).join(", ");
          throw new UserError(
            "host-failure",
            `The test's sheets could not all be removed (${names}). Try again, or delete them.`,
            {
              cause: error,
            },
          );
        }
        onWait?.();
        await pause(PATIENCE.milliseconds);
      }
    }
  }

  private async removeNow(): Promise<void> {
    // An empty `addSheets` makes the host remove any half-made sheet that the failure left.
    if (this.anAdditionFailed) await this.host.addSheets(() => []);
    this.anAdditionFailed = false;
    if (this.plans.size === 0) return;
    const functions = [...this.plans.values()].flatMap((plan) => plan.functions ?? []);
    if (functions.length > 0) await this.inspector.deleteNames(functions.map(({ name }) => name));
    await this.inspector.deleteSheets([...this.plans.keys()]);
    const sheets = await this.host.listSheets();
    for (const id of this.plans.keys()) if (!sheets.some((sheet) => sheet.id === id)) this.plans.delete(id);
    if (this.plans.size > 0) throw new Error("Excel kept a sheet that it was told to delete.");
    // With another workbook in front this is refused, and then it doesn't matter.
    if (this.returnTo) await this.inspector.activate(this.returnTo).catch(() => undefined);
    this.returnTo = undefined;
  }
}

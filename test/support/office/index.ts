import type { Cell } from "../../../src/data/cells";
import { loadIronCalc } from "../../../src/hosts/embedded/ironcalc";
import { valueAt } from "../../../src/hosts/stored/sheet";
import { createUser, type User } from "../user";
import { EVENTS } from "./excel-state";
import { OfficeHost } from "./host";

/** A stand-in for Excel with one blank sheet, and the person at its keyboard. */
export async function startOffice(): Promise<{ office: OfficeHost; user: User }> {
  await loadIronCalc();
  const office = new OfficeHost();
  let activeId = office.book.state.activeId;
  const user = createUser(office.book, () => {
    office.raise(office.book.state.activeId === activeId ? EVENTS.selectionChanged : EVENTS.activated);
    activeId = office.book.state.activeId;
  });
  const value = (sheetId: string, { row, column }: Cell) => valueAt(office.shown(sheetId), row, column);
  return { office, user: { ...user, value } };
}

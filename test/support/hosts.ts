import { createEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import type { Workbook } from "../../src/hosts/workbook";
import { createUser, type User } from "./user";

export type { User };

export async function createEmbedded() {
  const workbook = await createEmbeddedWorkbook();
  return { workbook, user: createUser(workbook.book, () => void workbook.select(workbook.book.selection)) };
}

export const HOSTS: { name: string; create(): Promise<{ workbook: Workbook; user: User }> }[] = [
  { name: "embedded", create: createEmbedded },
];

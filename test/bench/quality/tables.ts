import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { CellGrid } from "../../../src/core/cells";
import { readDelimited } from "../../../src/data/detect/delimited";
import { openXlsx } from "../../../src/hosts/xlsx/xlsx-reader";

/** One of the public data sets, which lie beside the project. Run from its root. */
export async function publicTable(file: string): Promise<CellGrid> {
  const path = resolve("../shared/data", file);
  if (!existsSync(path)) throw new Error(`${path} is missing. docs/performance.md lists the data sets.`);
  const bytes = readFileSync(path);
  if (!file.endsWith(".xlsx")) return readDelimited(bytes, file);
  return openXlsx(bytes, file).readTable({ kind: "sheet", name: file.replace(".xlsx", "") });
}

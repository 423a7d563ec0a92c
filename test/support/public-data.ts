import { existsSync } from "node:fs";
import { resolve } from "node:path";

/** The public data sets are read in place, from beside the project. */
export function publicFile(name) {
  const path = resolve(__dirname, "../../../shared/data", name);
  if (!existsSync(path))
    throw new Error(`This test needs ../shared/data/${name}. docs/performance.md says where it is from.`);
  return path;
}

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";

export const PROGRAM = resolve(__dirname, "../../dist/cli/gridprop.js");

/** The built command line, in a folder of its own that goes when the test file ends. */
export function useCli() {
  if (!existsSync(PROGRAM)) throw new Error("This test needs the build: run `npm run build` first.");
  const folder = mkdtempSync(join(tmpdir(), "gridprop-cli-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const at = (name) => join(folder, name);
  /** `more` is for arguments that may have spaces in them. */
  const attempt = (line, ...more) =>
    spawnSync(process.execPath, [PROGRAM, ...line.split(" ").filter(Boolean), ...more], {
      cwd: folder,
      encoding: "utf8",
    });
  return {
    folder,
    at,
    attempt,
    run(line, ...more) {
      const result = attempt(line, ...more);
      if (result.status !== 0)
        throw new Error(`gridprop ${line} ended with ${result.status}: ${result.stderr}${result.stdout}`);
      return result;
    },
    read: (name) => readFileSync(at(name)),
    write: (name, data) => writeFileSync(at(name), data),
    open: (name) => openXlsx(readFileSync(at(name)), name),
  };
}

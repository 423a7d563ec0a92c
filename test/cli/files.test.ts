import fs, { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assertWritable, readInput, writeOutput } from "../../src/cli/files";

let folder: string;
beforeEach(() => (folder = mkdtempSync(join(tmpdir(), "gridprop-files-"))));
afterEach(() => {
  jest.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

test("writes bytes or text, and replaces a file only when forced", () => {
  const path = join(folder, "out.csv");
  writeOutput(path, new Uint8Array([9, 1, 2]).subarray(1), {});
  expect(() => writeOutput(path, "é", {})).toThrow(/already exists.*--force/);
  expect([...readInput(path)]).toEqual([1, 2]);
  writeOutput(path, "é", { force: true });
  expect(readFileSync(path, "utf8")).toBe("é");
});

test("says why a path won't do", () => {
  expect(() => readInput(join(folder, "none"))).toThrow(/Can't read .*none: there is no such file/);
  expect(() => readInput(folder)).toThrow(/it is a folder/);
  expect(() => assertWritable(folder, { force: true })).toThrow(/it is a folder/);
  expect(() => assertWritable(join(folder, "none/out.csv"), {})).toThrow(/its folder does not exist/);
});

test("a write that fails part-way keeps the old file and leaves no other", () => {
  const path = join(folder, "out.csv");
  writeFileSync(path, "old");
  jest.spyOn(fs, "fsyncSync").mockImplementation(() => {
    throw Object.assign(new Error("full"), { code: "ENOSPC" });
  });
  expect(() => writeOutput(path, "new", { force: true })).toThrow(/disk is full/);
  expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["out.csv"], "old"]);
});

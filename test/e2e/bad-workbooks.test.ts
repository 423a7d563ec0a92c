import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { badFiles, declaring, xlsxOf } from "../hosts/handmade-files";

const folder = mkdtempSync(join(tmpdir(), "gridprop-bad-"));
afterAll(() => rmSync(folder, { recursive: true }));

// The heap's cap doesn't count byte arrays, so the process also reports the most memory that it held.
const REPORT_PEAK = join(folder, "peak.cjs");
writeFileSync(REPORT_PEAK, `process.on("exit", () => console.log(process.resourceUsage().maxRSS));`);

const flood = xlsxOf(`<row><c t="str"><v>${"a".repeat(300e6)}</v></c></row>`);

test.each([
  ...badFiles(),
  {
    name: "300 MB of one letter that claims to be small",
    bytes: declaring(1000, flood),
    message: /more than it declares/,
  },
  { name: "300 MB of one letter in one cell", bytes: flood, message: /damaged/ },
])("a file that is $name is refused in little memory", ({ bytes, message }) => {
  const path = join(folder, "bad.xlsx");
  writeFileSync(path, bytes);
  const node = ["--max-old-space-size=96", "--require", REPORT_PEAK];
  const command = ["dist/cli/gridprop.js", "train", path, "-o", join(folder, "out.xlsx")];
  // A child starts with its parent's peak, so a small shell comes between.
  const shell = ["-c", '"$@"; exit $?', "sh", process.execPath];
  const { status, stdout, stderr } = spawnSync("sh", [...shell, ...node, ...command], { encoding: "utf8" });
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(Number(stdout) / 1000).toBeLessThan(250);
});

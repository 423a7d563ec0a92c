import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { createContext, runInContext } from "node:vm";
import webpack from "webpack";

const folder = mkdtempSync(join(tmpdir(), "gridprop-library-"));
const examples = [...readFileSync("docs/library.md", "utf8").matchAll(/```js\n(.*?)```/gs)].map(([, code], index) => ({
  file: join(folder, `example-${index}.mjs`),
  code,
  prints: [...code.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line),
}));
const node = (...words) => spawnSync(process.execPath, words, { cwd: folder, encoding: "utf8", timeout: 100_000 });

beforeAll(() => {
  // Packs the build that is already there.
  execFileSync("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", folder]);
  const [archive] = readdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  execFileSync("npm", ["install", "--silent", "--offline", `./${archive}`], { cwd: folder });
  for (const { file, code } of examples) writeFileSync(file, code);
});
afterAll(() => rmSync(folder, { recursive: true }));

test.each(examples)("example %# of the manual prints what it says, in Node", ({ file, prints }) => {
  expect(node(file)).toMatchObject({ status: 0, stderr: "", stdout: `${prints.join("\n")}\n` });
});

test("the examples have sound types, and a wrong option does not", () => {
  const files = examples.map(({ file }) => file);
  writeFileSync(join(folder, "wrong.mts"), 'import { sheet } from "gridprop";\nsheet({ spec: { layers: "two" } });\n');
  const flags = "--noEmit --strict --allowJs --checkJs --module nodenext --target es2022".split(" ");
  const { stdout } = node(require.resolve("typescript/bin/tsc"), ...flags, ...files, "wrong.mts");
  expect(stdout.match(/^\S.*/gm)).toEqual([expect.stringMatching(/^wrong.mts\(2,/)]);
});

test("bundled for the web, it runs with nothing of Node's", async () => {
  const [{ file, prints }] = examples;
  const output = { path: folder, filename: "bundle.js", library: "done" };
  const stats = await promisify(webpack)({ mode: "none", context: folder, entry: file, output });
  expect([...stats.compilation.errors, ...stats.compilation.warnings]).toEqual([]);
  const lines = [];
  const web = { TextEncoder, TextDecoder, Blob, MessageChannel, AbortController, URL, performance, crypto, atob };
  const page = createContext({
    ...web,
    location: { href: "https://example.org/" },
    queueMicrotask,
    setTimeout,
    console: { log: (line) => lines.push(`${line}`) },
  });
  await runInContext(`self = globalThis; ${readFileSync(join(folder, "bundle.js"), "utf8")}; done`, page);
  expect(lines).toEqual(prints);
});

test.each(["cli", "library", "web/pane", "web/demo"])("dist/%s has the notices of what it bundles", (part) => {
  const notices = readFileSync(join(folder, "node_modules/gridprop/dist", part, "THIRD-PARTY-NOTICES"), "utf8");
  expect(notices).toMatch(/^valibot \d.*\n\n[^]*?Copyright/m);
  expect(notices).toMatch(/In the WebAssembly.*ironcalc_base/);
});

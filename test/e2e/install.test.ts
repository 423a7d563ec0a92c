import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const folder = mkdtempSync(join(tmpdir(), "gridprop-install-"));
const gridprop = join(folder, "node_modules/.bin/gridprop");
const run = (...words: string[]) => spawnSync(gridprop, words, { cwd: folder, encoding: "utf8" });

beforeAll(() => {
  // Packs the build that is already there.
  execFileSync("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", folder]);
  const [archive] = readdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  execFileSync("npm", ["install", "--silent", "--offline", `./${archive}`], { cwd: folder });
});
afterAll(() => rmSync(folder, { recursive: true }));

test("the package brings no other with it, and no trace of the machine that built it", () => {
  expect(readdirSync(join(folder, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["gridprop"]);
  const built = join(folder, "node_modules/gridprop/dist");
  const scripts = readdirSync(built, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".js"));
  expect(scripts.filter((path) => readFileSync(join(built, path), "utf8").includes(`${process.cwd()}/`))).toEqual([]);
});

test("it writes a sheet that passes its check", () => {
  expect(run("sheet", "-o", "sheet.xlsx")).toMatchObject({ status: 0 });
  expect(JSON.parse(run("check", "sheet.xlsx", "--json").stdout)).toMatchObject({ ok: true });
});

test("it trains a model that predicts", () => {
  const rows = Array.from(
    { length: 60 },
    (_, row) => `${Math.sin(row)},${Math.cos(3 * row)},${Math.sin(row) > 0 ? "up" : "down"}`,
  );
  writeFileSync(join(folder, "data.csv"), ["x,y,side", ...rows].join("\n"));
  writeFileSync(join(folder, "new.csv"), "x,y\n0.9,0\n-0.9,0\n");
  expect(run("train", "data.csv", "-o", "model.xlsx")).toMatchObject({ status: 0 });
  expect(run("predict", "model.xlsx", "new.csv", "-o", "out.csv")).toMatchObject({ status: 0 });
  expect(readFileSync(join(folder, "out.csv"), "utf8")).toMatch(/0\.9,0,up,.*-0\.9,0,down,/s);
});

test("it writes a folder to host, with every file that its manifest names and no localhost", () => {
  expect(run("deploy", "https://example.org/gridprop", "-o", "site")).toMatchObject({ status: 0 });
  const read = (path: string) => readFileSync(join(folder, "site", path), "latin1");
  const named = [...read("manifest.xml").matchAll(/"https:\/\/example\.org\/gridprop\/([^"]+)"/g)].map(
    ([, path]) => path,
  );
  expect(named).toContain("taskpane.html");
  expect(["manifest.xml", ...named].filter((path) => read(path).includes("localhost"))).toEqual([]);
  expect(run("deploy", "https://example.org/gridprop", "-o", "site")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/not empty/),
  });
});

describe("its demo server", () => {
  let server: ChildProcess;
  let address: URL;
  beforeAll(async () => {
    server = spawn(gridprop, ["serve", "--port", "0"], { cwd: folder });
    const lines = [server.stdout!, server.stderr!].map((input) => once(createInterface({ input }), "line"));
    const [line] = await Promise.race(lines);
    address = new URL(/http:\S+\//.exec(line)![0]);
  });
  afterAll(() => server.kill());

  // The path goes as it is written, which `fetch` would tidy first.
  async function statusOf(path: string) {
    const [response] = (await once(get({ host: address.hostname, port: address.port, path }), "response")) as [
      IncomingMessage,
    ];
    response.resume();
    return response.statusCode;
  }

  test("serves the demo and its script on loopback", async () => {
    const page = await (await fetch(address)).text();
    expect([address.hostname, await statusOf(`/${/src="?(demo\/[^" >]+)/.exec(page)![1]}`)]).toEqual([
      "127.0.0.1",
      200,
    ]);
  });

  test.each(["/../cli/gridprop.js", "/%2e%2e/%2e%2e/package.json", "/..%2f..%2fpackage.json", "/%", "/demo/"])(
    "has nothing at %s",
    async (path) => {
      expect(await statusOf(path)).toBe(404);
    },
  );

  test("says when its port is taken", () => {
    expect(run("serve", "--port", address.port)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/is in use/),
    });
  });
});

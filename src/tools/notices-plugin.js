// Emits THIRD-PARTY-NOTICES: the licence of each package in a build, and of the crates inside its .wasm files.
const fs = require("node:fs");
const path = require("node:path");

const LICENSES = path.join(__dirname, "../../licenses");
const CRATES = require(path.join(LICENSES, "crates.json"));
const read = (...parts) =>
  fs
    .readFileSync(path.join(...parts), "utf8")
    .replaceAll("\r", "")
    .trim();

/** Our kernels hold parts of AssemblyScript's library, and each bundle holds webpack's loader. */
const ALWAYS = ["assemblyscript", "webpack"].map((name) => path.join(__dirname, "../../node_modules", name));

function filesIn(compilation) {
  const files = [...compilation.modules].flatMap((module) => [module, ...(module.modules ?? [])]);
  return new Set(files.flatMap(({ resource }) => resource?.replace(/\?.*/, "") ?? []));
}

/** Its name, and then the text of its licence. */
function packageNotice(folder) {
  const { name, version, license, author } = JSON.parse(read(folder, "package.json"));
  const files = fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name));
  const texts = files.map((file) => read(folder, file.name));
  if (texts.length === 0 && license && !/MIT|Apache-2\.0/.test(license))
    throw new Error(`${name} ships no licence file, and licenses/ has no text for ${license}.`);
  const by = author ? `, by ${author.name ?? author}` : "";
  return [
    `${name} ${version} (${license ?? "see below"})${by}`,
    texts.join("\n\n") || "Its licence's text is at the end.",
  ];
}

/** stdlib is some 200 packages with the same few texts, so packages that share one are listed together. */
function packageNotices(folders) {
  const byText = new Map();
  for (const [name, text] of folders.map(packageNotice)) byText.set(text, (byText.get(text) ?? new Set()).add(name));
  return [...byText].map(([text, names]) => `${[...names].sort().join("\n")}\n\n${text}`).sort();
}

/** Rust leaves the path of a crate's source in the binary, for its messages. */
function crateNotices(wasm) {
  const found = fs.readFileSync(wasm, "latin1").matchAll(/[\\/]([a-z][\w-]*?)-\d+\.\d+\.\d+[^\\/]*[\\/]src[\\/]/g);
  const names = new Set([...found].map(([, name]) => name));
  const unknown = [...names].filter((name) => !CRATES.some(({ crates }) => crates.includes(name)));
  if (unknown.length > 0) throw new Error(`Add the licence of ${unknown.join(", ")} to licenses/crates.json.`);
  return CRATES.map(({ crates, license, notice }) =>
    [`In the WebAssembly, under ${license}: ${crates.join(", ")}`, notice].filter(Boolean).join("\n\n"),
  );
}

function noticesFor(files) {
  const folders = [...files].flatMap((file) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0] ?? []);
  const wasms = [...files].filter((file) => file.includes("node_modules") && file.endsWith(".wasm"));
  const texts = fs.readdirSync(LICENSES).filter((name) => name.endsWith(".txt"));
  return [
    "Gridprop includes the following software.",
    ...packageNotices([...new Set([...folders, ...ALWAYS])]),
    ...new Set(wasms.flatMap(crateNotices)),
    ...texts.map((name) => `${path.parse(name).name}\n\n${read(LICENSES, name)}`),
  ].join(`\n\n${"-".repeat(80)}\n\n`);
}

module.exports = (name) => (compiler) => {
  compiler.hooks.thisCompilation.tap("notices", (compilation) => {
    compilation.hooks.additionalAssets.tap("notices", () => {
      compilation.emitAsset(name, new compiler.webpack.sources.RawSource(`${noticesFor(filesIn(compilation))}\n`));
    });
  });
};

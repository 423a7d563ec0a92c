// Compiles the kernels, once for each precision, into build/kernels.json: `npm run kernels`.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";

const folder = import.meta.dirname;
const output = path.join(folder, "../../../build/kernels.json");

// No fast-math: it would let results differ between builds.
const FLAGS = "-O3 --converge --noAssert --enable simd --runtime stub --memoryBase 1024".split(" ");

function fingerprintOfSources() {
  const hash = createHash("sha256").update(createRequire(import.meta.url)("assemblyscript/package.json").version);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isFile()) hash.update(readFileSync(path.join(folder, entry.name)));
  }
  return hash.digest("hex");
}

async function compile(real) {
  const { default: asc } = await import("assemblyscript/asc");
  let binary;
  const { error } = await asc.main(["index.ts", "--outFile", "kernels.wasm", ...FLAGS], {
    stderr: process.stderr,
    // A decorator on a function is not TypeScript, so the sources keep theirs in comments that other tools accept.
    readFile(name) {
      const file = path.join(folder, name);
      return existsSync(file) ? readFileSync(file, "utf8").replace(/^\/\/ (?=@)/gm, "") : null;
    },
    writeFile: (_name, contents) => void (binary = contents),
    transforms: [{ afterParse: (parser) => parser.parseFile(`export type Real = ${real};`, "~lib/real.ts", false) }],
  });
  if (error) throw error;
  return Buffer.from(binary).toString("base64");
}

const fingerprint = fingerprintOfSources();
if (!existsSync(output) || !readFileSync(output, "utf8").includes(fingerprint)) {
  const kernels = { fingerprint, float32: await compile("f32"), float64: await compile("f64") };
  mkdirSync(path.dirname(output), { recursive: true });
  await writeFileAtomic(output, JSON.stringify(kernels));
}

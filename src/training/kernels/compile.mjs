// Compiles the kernels, once for each precision, into build/kernels.json: `npm run kernels`.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const folder = import.meta.dirname;
const output = path.join(folder, "../../../build/kernels.json");

// No fast-math: it would let results differ between builds.
const FLAGS = "-O3 --noAssert --enable simd --runtime stub".split(" ");

function fingerprintOfSources() {
  const hash = createHash("sha256").update(createRequire(import.meta.url)("assemblyscript/package.json").version);
  for (const entry of readdirSync(folder, { withFileTypes: true, recursive: true })) {
    if (entry.isFile()) hash.update(readFileSync(path.join(entry.parentPath, entry.name)));
  }
  return hash.digest("hex");
}

/**
 * V8 rebuilds a vector constant with three instructions each time round a loop, which doubles the cost of exp.
 * So they become loads from the first kilobyte of memory, which the compiler leaves unused.
 */
async function poolConstants(binary) {
  const { default: binaryen } = await import("assemblyscript/binaryen");
  const pool = [];
  const code = binaryen
    .readBinary(binary)
    .emitText()
    .replace(/\(v128\.const i32x4 ([^)]+)\)/g, (whole, lanes) => {
      const words = Uint32Array.from(lanes.split(" "), Number);
      if (words.every((word) => word === 0)) return whole;
      const bytes = Buffer.from(words.buffer).toString("hex").replace(/../g, "\\$&");
      if (!pool.includes(bytes)) pool.push(bytes);
      return `(v128.load (i32.const ${16 * pool.indexOf(bytes)}))`;
    });
  if (16 * pool.length > 1024) throw new Error("The kernels have too many vector constants.");
  return binaryen.parseText(code.replace(/\)\s*$/, `(data (i32.const 0) "${pool.join("")}"))`)).emitBinary();
}

async function compile(real, ...entries) {
  const { default: asc } = await import("assemblyscript/asc");
  let binary;
  const { error } = await asc.main([...entries, "--outFile", "kernels.wasm", ...FLAGS], {
    stderr: process.stderr,
    // A decorator on a function is not TypeScript, so the sources keep theirs in comments that other tools accept.
    readFile(name) {
      const file = path.join(folder, name);
      return existsSync(file) ? readFileSync(file, "utf8").replace(/^ *\/\/ (?=@)/gm, "") : null;
    },
    writeFile: (_name, contents) => void (binary = contents),
    transforms: [{ afterParse: (parser) => parser.parseFile(`export type Real = ${real};`, "~lib/real.ts", false) }],
  });
  if (error) throw error;
  return Buffer.from(await poolConstants(binary)).toString("base64");
}

const fingerprint = fingerprintOfSources();
if (!existsSync(output) || !readFileSync(output, "utf8").includes(fingerprint)) {
  // The fingerprint goes last, so that a file cut short is compiled again.
  const kernels = {
    float32: await compile("f32", "index.ts", "trees/index.ts"),
    float64: await compile("f64", "index.ts"),
    fingerprint,
  };
  mkdirSync(path.dirname(output), { recursive: true });
  writeFileSync(output, JSON.stringify(kernels));
}

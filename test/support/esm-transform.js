// Lets jest load the libraries that come only as ES modules, and their .wasm files as bytes.
const { pathToFileURL } = require("node:url");
const typescript = require("typescript");

module.exports = {
  process(source, path) {
    if (path.endsWith(".wasm"))
      return { code: `module.exports = require("node:fs").readFileSync(${JSON.stringify(path)});` };
    const located = source.replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path).href));
    const compilerOptions = { module: "CommonJS", target: "ES2022" };
    return { code: typescript.transpileModule(located, { compilerOptions }).outputText };
  },
};

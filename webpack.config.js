// Four parts, each of which `npm run build -- --config-name NAME` builds alone: pane, demo, cli (with the library for
// Node) and library (for bundlers, with the types).
const path = require("node:path");
const CopyPlugin = require("copy-webpack-plugin");
const HtmlPlugin = require("html-webpack-plugin");
const { BannerPlugin, NormalModuleReplacementPlugin } = require("webpack");
const declarations = require("./src/tools/declarations-plugin");
const notices = require("./src/tools/notices-plugin");

const inProject = (...parts) => path.join(__dirname, ...parts);
const WEB_FOLDER = inProject("dist/web");

const NOTICES = "THIRD-PARTY-NOTICES";
// The libraries' own way to find their .wasm is never used: the bytes are in the chunk that needs them.
const INLINE_WASM = [
  { dependency: "url", type: "asset/inline", generator: { dataUrl: () => "data:," } },
  { type: "asset/bytes" },
];

const OFFICE_HOST = "https://appsforoffice.microsoft.com";
const OFFICE_SOURCES = {
  // Office.js loads the rest of itself from its own host, and on the web a helper from Microsoft's Ajax host.
  scripts: [OFFICE_HOST, "https://ajax.aspnetcdn.com"],
  // When Excel on the web is on a domain that Office.js doesn't know, it asks a hidden frame whether the user trusts
  // that domain, and never starts without the answer.
  frames: [OFFICE_HOST],
};

function securityPolicy({ scripts = [], frames = ["'none'"] } = {}) {
  const directives = [
    "default-src 'none'",
    ["script-src 'self' 'wasm-unsafe-eval'", ...scripts].join(" "),
    ["frame-src", ...frames].join(" "),
    "worker-src 'self'",
    // Fluent UI and the grid write their styles as the page runs.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "connect-src 'self' https://raw.githubusercontent.com",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return { "Content-Security-Policy": { "http-equiv": "Content-Security-Policy", content: directives.join("; ") } };
}

function part(name, wasmRules) {
  return {
    name,
    context: __dirname,
    resolve: { extensions: [".ts", ".tsx", ".js"] },
    module: {
      rules: [
        { test: /\.tsx?$/, loader: "ts-loader", options: { transpileOnly: true, compilerOptions: { noEmit: false } } },
        { test: /\.css$/, use: ["style-loader", "css-loader"] },
        { test: /\.wasm$/, oneOf: wasmRules },
      ],
    },
    cache: { type: "filesystem", buildDependencies: { config: [__filename] } },
    performance: false,
    stats: "errors-warnings",
  };
}

/** `pages` has the entry script and the HTML options of each page, by the name of its script. */
function site(name, pages) {
  const entries = Object.entries(pages);
  return {
    ...part(name, [{ type: "asset/resource" }]),
    entry: Object.fromEntries(entries.map(([chunk, { script }]) => [chunk, script])),
    output: {
      path: WEB_FOLDER,
      filename: `${name}/[name].[contenthash:8].js`,
      assetModuleFilename: `${name}/[name].[contenthash:8][ext]`,
      clean: { keep: (file) => !file.startsWith(name) },
    },
    plugins: [
      ...entries.map(([chunk, { html }]) => new HtmlPlugin({ ...html, chunks: [chunk] })),
      new CopyPlugin({ patterns: [{ from: "assets/*.png", noErrorOnMissing: true }] }),
      notices(`${name}/${NOTICES}`),
    ],
  };
}

async function sideloadServer() {
  // Making the certificates may ask for a password, so only sideloading does it.
  const options = await require("office-addin-dev-certs").getHttpsServerOptions();
  return {
    host: "localhost",
    port: 3000,
    // Unless its own host is listed, the server refuses other sites' requests, such as Excel on the web's for the icons.
    allowedHosts: ["localhost"],
    server: { type: "https", options },
    static: false,
    hot: false,
  };
}

module.exports = async (env) => [
  {
    ...site("pane", {
      main: {
        script: "./src/apps/taskpane/index.tsx",
        html: {
          filename: "taskpane.html",
          template: "src/apps/taskpane/taskpane.html",
          meta: securityPolicy(OFFICE_SOURCES),
        },
      },
      save: {
        script: "./src/apps/taskpane/save/save-page.ts",
        html: { filename: "save.html", template: "src/apps/taskpane/save/save.html", meta: securityPolicy() },
      },
    }),
    // The default for development is built on eval, which the security policy forbids.
    ...(env.WEBPACK_SERVE && { devtool: "source-map", devServer: await sideloadServer() }),
  },
  site("demo", {
    main: {
      script: "./src/apps/demo/index.tsx",
      html: { template: "src/apps/demo/index.html", meta: securityPolicy() },
    },
  }),
  {
    ...part("cli", INLINE_WASM),
    target: "node20",
    entry: {
      gridprop: "./src/apps/cli/main.ts",
      // Of the CommonJS forms, this is the one whose names Node's `import` can see.
      library: { import: "./src/index.ts", library: { type: "commonjs-static" } },
    },
    output: { path: inProject("dist/cli"), clean: true },
    optimization: { chunkIds: "deterministic", minimize: false },
    plugins: [
      new BannerPlugin({ banner: "#!/usr/bin/env node", raw: true, test: "gridprop.js" }),
      new NormalModuleReplacementPlugin(/workers[\\/]system\.ts$/, inProject("src/workers/node.ts")),
      new NormalModuleReplacementPlugin(/hosts[\\/]system\.ts$/, inProject("src/hosts/node.ts")),
      notices(NOTICES),
    ],
  },
  {
    ...part("library", INLINE_WASM),
    target: ["web", "es2022"],
    entry: "./src/index.ts",
    experiments: { outputModule: true },
    // One file with no addresses in it, which any bundler can take.
    output: {
      path: inProject("dist/library"),
      filename: "index.mjs",
      library: { type: "module" },
      asyncChunks: false,
      publicPath: "",
      clean: true,
    },
    optimization: { minimize: false },
    plugins: [declarations(inProject("src/index.ts")), notices(NOTICES)],
  },
];

const shared = {
  testEnvironment: "node",
  // Inside Jest's sandbox, each look-up of a global is many times slower than the arithmetic around it.
  sandboxInjectedGlobals: ["Math", "Number", "Array", "Object", "Map", "Set", "Float64Array"],
  transformIgnorePatterns: ["/node_modules/(?!@ironcalc/wasm|@exodus/bytes|saxen|pbf/)"],
  transform: {
    "/node_modules/.*\\.(js|wasm)$": "<rootDir>/test/support/esm-transform.js",
    "\\.tsx?$": [
      "ts-jest",
      {
        tsconfig: {
          target: "ES2022",
          module: "CommonJS",
          jsx: "react-jsx",
          isolatedModules: true,
          esModuleInterop: true,
        },
      },
    ],
  },
};

module.exports = {
  globalSetup: "<rootDir>/test/support/compile-kernels.js",
  testTimeout: 120_000,
  projects: [
    {
      ...shared,
      displayName: "unit",
      testMatch: ["<rootDir>/test/**/*.test.ts"],
      testPathIgnorePatterns: ["/test/(e2e|public|bench)/"],
    },
    { ...shared, displayName: "e2e", testMatch: ["<rootDir>/test/e2e/**/*.test.ts"] },
    { ...shared, displayName: "bench", testMatch: ["<rootDir>/test/bench/*.bench.ts"] },
    { ...shared, displayName: "public", testMatch: ["<rootDir>/test/public/**/*.test.ts"] },
  ],
};

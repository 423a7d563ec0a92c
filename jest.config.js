const shared = {
  testEnvironment: "node",
  transform: {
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
  testTimeout: 120_000,
  projects: [
    {
      ...shared,
      displayName: "unit",
      testMatch: ["<rootDir>/test/**/*.test.ts"],
      testPathIgnorePatterns: ["/test/(e2e|public|bench)/"],
    },
    { ...shared, displayName: "e2e", testMatch: ["<rootDir>/test/e2e/**/*.test.ts"] },
    { ...shared, displayName: "public", testMatch: ["<rootDir>/test/public/**/*.test.ts"] },
  ],
};

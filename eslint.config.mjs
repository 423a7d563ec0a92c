import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import importSort from "eslint-plugin-simple-import-sort";
import globals from "globals";
import tseslint from "typescript-eslint";

const PURE_FOLDERS = [
  "core",
  "network",
  "training",
  "formulas",
  "data",
  "model",
  "lesson",
  "marking",
  "audit",
  "sheets",
  "export",
];

export default tseslint.config(
  { ignores: ["dist/", "build/", "**/node_modules/"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    plugins: { "import-sort": importSort },
    rules: { "import-sort/imports": ["error", { groups: [["^node:", "^@?\\w", "^", "^\\."]] }] },
  },
  {
    files: ["**/*.{js,mjs,cjs}"],
    languageOptions: { globals: globals.node },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  {
    files: ["src/**/*.{ts,tsx}"],
    plugins: { "react-hooks": reactHooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  {
    // These folders know nothing of Office.js, the DOM or Node.
    files: PURE_FOLDERS.map((folder) => `src/${folder}/**/*.ts`),
    rules: {
      "no-restricted-globals": [
        "error",
        ...["Excel", "Office", "OfficeExtension", "window", "document", "self", "fetch", "process", "Buffer"],
      ],
      "no-restricted-imports": [
        "error",
        {
          patterns: ["node:*", "react*"],
        },
      ],
    },
  },
);

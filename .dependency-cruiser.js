// Data flows one way: a folder of src imports only from those before it, and no file imports itself by any path.
const ORDER =
  "core network training formulas data model lesson marking audit sheets export hosts workers actions apps".split(" ");

module.exports = {
  options: { tsPreCompilationDeps: true, includeOnly: "^src/", exclude: "^src/training/kernels/" },
  forbidden: [
    { name: "no-cycle", severity: "error", from: {}, to: { circular: true } },
    ...ORDER.slice(0, -1).map((folder, index) => ({
      name: `${folder}-imports-only-earlier-folders`,
      severity: "error",
      from: { path: `^src/${folder}/` },
      to: { path: `^src/(${[...ORDER.slice(index + 1), "tools"].join("|")})/` },
    })),
    {
      name: "apps-import-only-actions-and-types",
      severity: "error",
      // The demo's grid draws the embedded host's cells, and the two others choose the pane's host and its Worker.
      from: { path: "^src/apps/", pathNot: "^src/apps/(demo/|taskpane/(index\\.tsx|pane\\.ts)$)" },
      to: { path: `^src/(${ORDER.slice(1, -2).join("|")})/`, dependencyTypesNot: ["type-only"] },
    },
    { name: "tools-stand-alone", severity: "error", from: { path: "^src/tools/" }, to: { pathNot: "^src/tools/" } },
    { name: "apps-import-no-tools", severity: "error", from: { path: "^src/apps/" }, to: { path: "^src/tools/" } },
  ],
};

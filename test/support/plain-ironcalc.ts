import { initSync, Model as IronCalc } from "@ironcalc/wasm";
import wasm from "@ironcalc/wasm/wasm_bg.wasm";
import { columnLetters } from "../../src/core/cells";
import { sheetFromPlan } from "../../src/hosts/stored/sheet";
import { predictTable } from "../../src/model/predict";
import { outlineOf } from "../../src/sheets/model/formula-columns";
import { modelFunctions } from "../../src/sheets/model/model-functions";
import { modelPlan } from "../../src/sheets/model/model-sheet";
import { gridOf } from "./sheets";

const SHEET = "Jo's model (2";

/** Each row's results, by the functions' own text: nothing is respelled for IronCalc. */
export function inPlainIronCalc(model, rows, results) {
  initSync({ module: wasm });
  const plan = modelPlan(model, SHEET);
  const { calls, missing } = modelFunctions(model, outlineOf(plan), []);
  const engine = new IronCalc("test", "en", "UTC", "en");
  engine.newSheet();
  engine.renameSheet(1, SHEET);
  for (const { name, formula } of missing) engine.newDefinedName(name, undefined, formula);
  engine.pauseEvaluation();
  const put = (sheet, value, row, column) =>
    engine.setUserInput(sheet, row + 1, column + 1, typeof value === "string" ? `'${value}` : String(value));
  sheetFromPlan("", plan).constants.forEach((value, row, column) => put(1, value, row, column));
  const [header, ...records] = rows;
  const places = predictTable(gridOf(rows), model).inputs.map(({ position }) => columnLetters(position));
  records.forEach((cells, row) => {
    cells.forEach((value, column) => value !== null && put(0, value, row, column));
    results.forEach((result, i) => {
      const call = `${calls[result]}(${places.map((letter) => letter + (row + 1))})`;
      // As text, a number keeps every digit.
      engine.setUserInput(0, row + 1, header.length + i + 1, `=LET(x,${call},IF(ISNUMBER(x),"n","t")&x)`);
    });
  });
  engine.evaluate();
  return records.map((_, row) =>
    results.map((_, i) => {
      const text = engine.getFormattedCellValue(0, row + 1, header.length + i + 1);
      return text[0] === "n" ? Number(text.slice(1)) : text.replace(/^t/, "");
    }),
  );
}

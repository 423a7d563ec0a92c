// Exact gradients beside IronCalc's finite differences, and how their cost grows. Times are of the CPU, in one run.
import { readFileSync } from "node:fs";
import { initSync, Model } from "@ironcalc/wasm";
import wasm from "@ironcalc/wasm/wasm_bg.wasm";
import { runToEnd } from "../../src/core/task";
import { FormulaGraph } from "../../src/formulas/graph";
import { Objective } from "../../src/formulas/solve/objective";
import { problemOf } from "../../src/formulas/solve/problem";
import { cellsOf } from "../../src/formulas/workbook-snapshot";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { xlsxOf } from "../hosts/handmade-files";

const BOOK = process.argv[2] ?? "../shared/data/transfusion.xlsx";
const milliseconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

async function timed(work) {
  const start = milliseconds();
  const result = await work();
  return [milliseconds() - start, result];
}

/** The mean time of a call, over about a second and after a first one. */
function meanTime(work) {
  work();
  const start = milliseconds();
  let calls = 0;
  for (; calls < 3 || milliseconds() - start < 1000; calls++) work();
  return (milliseconds() - start) / calls;
}

function gradientOf({ recording, output, nodes, lower, upper }, weights) {
  const objective = new Objective({
    tape: recording.tape.data,
    output,
    nodes,
    constraints: [],
    lower,
    upper,
    goal: "minimum",
    seed: 1,
  });
  const gradient = new Float64Array(lower.length);
  return () => {
    objective.at(weights ?? objective.start);
    objective.gradient(gradient);
    return gradient;
  };
}

/** IronCalc keeps one model, of only the cells that the loss reads, and recalculates once for each weight and once more. */
function differencesOf({ graph, loss, weights: cells }, weights) {
  const model = new Model("Bench", "en", "UTC", "en");
  model.pauseEvaluation();
  const put = ({ row, column }, text) => model.setUserInput(0, row + 1, column + 1, String(text));
  const needed = new Map([[graph.address(loss), loss]]);
  for (const cell of needed.values()) {
    put(cell, graph.formulaAt(cell)?.textAt(cell) ?? graph.shown(cell));
    for (const read of graph.precedents(cell).flatMap(cellsOf)) needed.set(graph.address(read), read);
  }
  put({ row: 0, column: 30 }, `=${graph.address(loss, loss.sheet)}&""`);
  const lossAt = (moved, step) => {
    cells.forEach((cell, index) => put(cell, weights[index] + (index === moved ? step : 0)));
    model.evaluate();
    return Number(model.getFormattedCellValue(0, 1, 31));
  };
  return () => {
    const start = lossAt(-1, 0);
    return [...weights].map((weight, index) => (lossAt(index, 1e-6 * weight) - start) / (1e-6 * weight));
  };
}

async function book() {
  initSync({ module: wasm });
  const graph = new FormulaGraph(await openXlsx(readFileSync(BOOK), BOOK).readWorkbook());
  const problem = runToEnd(problemOf(graph, graph.sheetNumber("training"), {}));
  // The sheet's own weights saturate both units, where most slopes are 0.
  const weights = Float64Array.of(-0.1, 0.05, -1e-4, 0.01, 0.1, -0.03, 2e-4, -0.02, 0.1, 0.5, -0.4);
  const [exact, estimated] = [gradientOf(problem, weights), differencesOf(problem, weights)];
  const estimates = estimated();
  const gap = Math.max(...exact().map((slope, index) => Math.abs(estimates[index] / slope - 1)));
  if (!(gap < 1e-3)) throw new Error(`The two gradients differ by ${gap}.`);
  const [ours, theirs] = [meanTime(exact), meanTime(estimated)];
  console.log(
    `The book's sheet: ${ours.toFixed(2)} ms a gradient, and IronCalc ${theirs.toFixed(0)} ms: ${(theirs / ours).toFixed(0)}×.`,
  );
  console.log(`The two agree to ${gap.toExponential(0)}.\n`);
}

/** Each row has four formulas, the last a running total, and uses one of the weights in column H. */
function fileWith(formulas, weights) {
  const rows = [];
  let total = 0;
  for (let row = 1; row <= formulas / 4; row++) {
    const [x, key] = [Math.sin(row), 1 + (row % weights)];
    const y = Math.tanh(0.5 * x);
    const formula = (text, value) => `<c><f>${text}</f><v>${value}</v></c>`;
    rows.push(
      `<row><c><v>${x}</v></c><c><v>${key}</v></c>` +
        formula(`A${row}*INDEX($H$1:$H$${weights},B${row})`, 0.5 * x) +
        formula(`TANH(C${row})`, y) +
        formula(`(D${row}-A${row}/2)^2`, (y - x / 2) ** 2) +
        formula(row === 1 ? "E1" : `F${row - 1}+E${row}`, (total += (y - x / 2) ** 2)) +
        `${row <= weights ? `<c r="H${row}"><v>0.5</v></c>` : ""}</row>`,
    );
  }
  return xlsxOf(rows.join(""));
}

async function growth() {
  console.log(
    "| Formulas | Weights | Read, µs a formula | Record, µs a formula | Gradient, ns a formula |\n|-|-|-|-|-|",
  );
  for (const formulas of [10_000, 100_000, 1_000_000]) {
    const weights = formulas / 100;
    const bytes = fileWith(formulas, weights);
    const [reading, workbook] = await timed(() => openXlsx(bytes, "large.xlsx").readWorkbook());
    const choices = { loss: `F${formulas / 4}`, weights: `H1:H${weights}` };
    const [recording, problem] = await timed(() => runToEnd(problemOf(new FormulaGraph(workbook), 0, choices)));
    const costs = [1e3 * reading, 1e3 * recording, 1e6 * meanTime(gradientOf(problem))].map((time) =>
      (time / formulas).toFixed(0),
    );
    console.log(`| ${[formulas.toLocaleString("en"), weights.toLocaleString("en"), ...costs].join(" | ")} |`);
  }
  console.log(`\nPeak memory: ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MB.`);
}

void book().then(growth);

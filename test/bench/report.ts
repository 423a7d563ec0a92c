// Runs every contender on every workload, one at a time, and prints the tables of docs/performance.md.
// Arguments, from the keys of PARTS, choose some of the tables.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cpus } from "node:os";
import path from "node:path";
import { GRAPH_WORKLOADS, graphJob } from "./graph-workloads";
import {
  dataFor,
  DIGITS,
  indexOfLargest,
  labelOf,
  LEARNED,
  RATE,
  samplingFor,
  SEEDS,
  TIMED,
  type Workload,
} from "./workloads";

const OURS = ["float32", "float64"];
const JS_PEERS = ["TF.js wasm", "TF.js cpu", "brain.js"];
const SKLEARN = "scikit-learn";
const PYTHON = process.env.GRIDPROP_PYTHON ?? "python3";

// If this is set, it can hold OpenBLAS to older instructions than the processor has.
delete process.env.OPENBLAS_CORETYPE;

function output(program, args, input?) {
  return execFileSync(program, args, { input, encoding: "utf8", maxBuffer: 1e9, stdio: "pipe" }).trim();
}

function pythonVersionOf(module) {
  try {
    return output(PYTHON, ["-c", `import ${module}; print(${module}.__version__)`]);
  } catch {
    return undefined;
  }
}

function measure(contender, workload: Workload) {
  process.stderr.write(`${labelOf(workload)}: ${contender}\n`);
  if (contender !== SKLEARN) {
    return JSON.parse(
      output(process.execPath, [path.join(__dirname, "measure.cjs"), contender, JSON.stringify(workload)]),
    );
  }
  const { training, heldOut } = dataFor(workload);
  const [input, target, held] = [training.input, training.target, heldOut.input].map((values) =>
    Buffer.from(values.buffer).toString("base64"),
  );
  const request = { workload, input, target, heldOut: held, rate: RATE, seeds: SEEDS, sampling: samplingFor(workload) };
  return JSON.parse(output(PYTHON, ["measure.py"], JSON.stringify(request)));
}

function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

function figure(value) {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

function printTable(title, header, rows) {
  const rule = header.map((_, column) => (column ? "--:" : "---"));
  console.log(`\n### ${title}\n\n${[header, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}

const times = new Map();

/** Milliseconds an epoch, measured once however many tables show it. */
function timeOf(contender, workload: Workload) {
  const key = `${contender} ${labelOf(workload)}`;
  if (!times.has(key)) times.set(key, 1000 * median(measure(contender, workload)));
  return times.get(key);
}

function printAgainstScikitLearn() {
  const rows = TIMED.map((workload) => {
    const peer = timeOf(SKLEARN, workload);
    const ratios = OURS.flatMap((name) => [
      figure(peer / timeOf(name, workload)),
      workload.large ? figure(peer / timeOf(`${name}, two cores`, workload)) : "",
    ]);
    return [labelOf(workload), figure(peer), ...ratios];
  });
  const header = ["Workload", "Its ms an epoch", ...OURS.flatMap((name) => [name, "on two cores"])];
  printTable("How many times faster than scikit-learn on one core", header, rows);
}

function printAgainstJavaScript() {
  const rows = TIMED.map((workload) => {
    const peers = JS_PEERS.map((name) => timeOf(name, workload));
    const ratios = OURS.map((name) => Math.min(...peers) / timeOf(name, workload));
    return [labelOf(workload), ...[...peers, ...ratios].map(figure)];
  });
  const header = ["Workload", ...JS_PEERS.map((name) => `${name}, ms`), ...OURS];
  printTable("How many times faster than the fastest JavaScript library", header, rows);
}

function printDigits() {
  if (!existsSync(DIGITS.file)) return console.log(`\nThe digits need ${path.resolve(DIGITS.file)}.`);
  const names = [...OURS, "TF.js wasm", "TF.js cpu"];
  const results = names.map((name) => JSON.parse(output(process.execPath, [path.join(__dirname, "digits.cjs"), name])));
  const best = Math.min(...results.slice(OURS.length).map(({ seconds }) => seconds));
  printTable(
    "A convolutional network on optdigits",
    ["Trainer", "Held-out accuracy", "ms", "Times faster than TF.js's best"],
    results.map(({ accuracy, seconds }, i) => [
      names[i],
      accuracy.toFixed(3),
      figure(1000 * seconds),
      figure(best / seconds),
    ]),
  );
}

function printGraphs() {
  const torchVersion = pythonVersionOf("torch");
  if (!torchVersion) return console.log(`\nThe graphs need PyTorch, which ${PYTHON} lacks.`);
  const script = path.join(__dirname, "graphs.cjs");
  const rows = Object.entries(GRAPH_WORKLOADS).map(([name, { label }]) => {
    const run = (contender) => JSON.parse(output(process.execPath, [script, contender, name]));
    const torch = JSON.parse(output(PYTHON, ["graphs.py"], JSON.stringify(graphJob(name))));
    const [single, double, tensorFlow] = [...OURS, "TF.js wasm"].map(run);
    // All take the same steps from the same weights, so a contender that did other work would show here.
    for (const { loss } of [single, double, tensorFlow])
      if (!(Math.abs(loss / torch.loss - 1) < 1e-3)) throw new Error(`${label}: loss ${loss}, not ${torch.loss}.`);
    const milliseconds = [single, double, torch, tensorFlow].map(({ seconds }) => 1000 * median(seconds));
    const ratios = milliseconds.slice(2).map((peer) => peer / milliseconds[0]);
    return [label, ...[...milliseconds, ...ratios].map(figure)];
  });
  const header = ["Work", ...OURS, `PyTorch ${torchVersion}`, "TF.js wasm", "float32 against PyTorch", "against TF.js"];
  printTable("Milliseconds a step, and how many times faster", header, rows);
}

function score(workload: Workload, predictions, target) {
  const outputs = workload.widths.at(-1);
  const rows = target.length / outputs;
  let total = 0;
  for (let row = 0; row < rows; row++) {
    const given = predictions.slice(row * outputs, (row + 1) * outputs);
    if (workload.task === "number") total += (given[0] - target[row]) ** 2;
    else if (workload.task === "two classes") total += Number(Number(given[0] > 0.5) === target[row]);
    else total += target[row * outputs + indexOfLargest(given)];
  }
  return workload.task === "number" ? Math.sqrt(total / rows) : total / rows;
}

function printLearning() {
  const names = [...OURS, "TF.js wasm", "brain.js", SKLEARN];
  const rows = LEARNED.map((workload) => {
    const { target } = dataFor(workload).heldOut;
    const cells = names.map((name) => {
      const scores = measure(name, workload).map((predictions) => score(workload, predictions, target));
      return `${median(scores).toFixed(3)} ± ${((Math.max(...scores) - Math.min(...scores)) / 2).toFixed(3)}`;
    });
    return [
      `${labelOf(workload)}, ${workload.epochs} epochs: ${workload.task === "number" ? "RMSE" : "accuracy"}`,
      ...cells,
    ];
  });
  printTable("Scores on held-out rows", ["Workload", ...names], rows);
}

function printWholeJobs() {
  printTable(
    "Whole jobs",
    ["Job", "Time", "Longest stretch without a pause", "Peak memory of the process"],
    JSON.parse(output(process.execPath, [path.join(__dirname, "costs.cjs")])),
  );
}

const PARTS = {
  "scikit-learn": printAgainstScikitLearn,
  javascript: printAgainstJavaScript,
  digits: printDigits,
  graphs: printGraphs,
  scores: printLearning,
  jobs: printWholeJobs,
};

const version = pythonVersionOf("sklearn");
if (!version) {
  console.error(`${PYTHON} has no scikit-learn. Install it, or set GRIDPROP_PYTHON to a Python that has it.`);
  process.exit(2);
}
console.log(
  `${cpus()[0].model.trim()}, ${cpus().length} cores; Node ${process.versions.node}; scikit-learn ${version}.`,
);
for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) PARTS[part]();

// Runs every contender on every work, one at a time, and prints the tables of docs/performance.md.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import path from "node:path";
import { dataFor, indexOfLargest, labelOf, LEARNED, OTHER, RATE, SAMPLING, SEEDS, TARGETED, type Work } from "./works";

const OURS = ["float32", "float64"];
const JS_PEERS = ["TF.js wasm", "TF.js cpu", "brain.js"];
const SKLEARN = "scikit-learn";
const PYTHON = process.env.GRIDPROP_PYTHON ?? "python3";

// If this is set, it can hold OpenBLAS to older instructions than the processor has.
delete process.env.OPENBLAS_CORETYPE;

function output(program, args, input?) {
  return execFileSync(program, args, { input, encoding: "utf8", maxBuffer: 1e9, stdio: "pipe" }).trim();
}

function measure(contender, work: Work) {
  process.stderr.write(`${labelOf(work)}: ${contender}\n`);
  if (contender !== SKLEARN) {
    return JSON.parse(output(process.execPath, [path.join(__dirname, "measure.cjs"), contender, JSON.stringify(work)]));
  }
  const { training, heldOut } = dataFor(work);
  const [input, target, held] = [training.input, training.target, heldOut.input].map((values) =>
    Buffer.from(values.buffer).toString("base64"),
  );
  const request = { work, input, target, heldOut: held, rate: RATE, seeds: SEEDS, sampling: SAMPLING };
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

function printTimes(works: Work[]) {
  const names = [...OURS, ...JS_PEERS, SKLEARN];
  const times = works.map((work) => Object.fromEntries(names.map((name) => [name, median(measure(name, work))])));
  const ratios = (time, peer, target) => {
    const [single, double] = OURS.map((name) => peer / time[name]);
    const verdict = single < target ? "**missed**" : double < target ? "met in float32" : "met";
    return [`${figure(single)} (${figure(double)})`, target ? `${target}: ${verdict}` : ""];
  };
  printTable(
    "How many times faster, in float32 (and in float64)",
    ["Work", "Fastest JS peer ÷ ours", "Target", "scikit-learn ÷ ours", "Target"],
    works.map((work, i) => [
      labelOf(work),
      ...ratios(times[i], Math.min(...JS_PEERS.map((name) => times[i][name])), work.targets?.[0]),
      ...ratios(times[i], times[i][SKLEARN], work.targets?.[1]),
    ]),
  );
  printTable(
    "Milliseconds an epoch",
    ["Work", ...names],
    works.map((work, i) => [labelOf(work), ...names.map((name) => figure(1000 * times[i][name]))]),
  );
}

function score(work: Work, predictions, target) {
  const outputs = work.widths.at(-1);
  const rows = target.length / outputs;
  let total = 0;
  for (let row = 0; row < rows; row++) {
    const given = predictions.slice(row * outputs, (row + 1) * outputs);
    if (work.task === "number") total += (given[0] - target[row]) ** 2;
    else if (work.task === "two classes") total += Number(Number(given[0] > 0.5) === target[row]);
    else total += target[row * outputs + indexOfLargest(given)];
  }
  return work.task === "number" ? Math.sqrt(total / rows) : total / rows;
}

function printLearning() {
  const names = [...OURS, "TF.js wasm", "brain.js", SKLEARN];
  const rows = LEARNED.map((work) => {
    const { target } = dataFor(work).heldOut;
    const cells = names.map((name) => {
      const scores = measure(name, work).map((predictions) => score(work, predictions, target));
      return `${median(scores).toFixed(3)} ± ${((Math.max(...scores) - Math.min(...scores)) / 2).toFixed(3)}`;
    });
    return [`${labelOf(work)}, ${work.epochs} epochs: ${work.task === "number" ? "RMSE" : "accuracy"}`, ...cells];
  });
  printTable("Scores on held-out rows", ["Work", ...names], rows);
}

let version;
try {
  version = output(PYTHON, ["-c", "import sklearn; print(sklearn.__version__)"]);
} catch {
  console.error(`${PYTHON} has no scikit-learn. Install it, or set GRIDPROP_PYTHON to a Python that has it.`);
  process.exit(2);
}
console.log(
  `${cpus()[0].model.trim()}, ${cpus().length} cores; Node ${process.versions.node}; scikit-learn ${version}.`,
);
printTimes([...TARGETED, ...OTHER]);
printLearning();
printTable(
  "Whole jobs",
  ["Job", "Time", "Longest stretch without a pause", "Peak memory of the process"],
  JSON.parse(output(process.execPath, [path.join(__dirname, "costs.cjs")])),
);

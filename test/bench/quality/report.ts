// Prints the figures of docs/performance.md. Arguments pick rows by name: `npm run bench:quality -- iris 100,000`.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { CellGrid } from "../../../src/core/cells";
import { readDelimited } from "../../../src/data/detect/delimited";
import { readTable } from "../../../src/data/detect/table";
import { SAMPLES } from "../../../src/data/samples";
import { trainModel } from "../../../src/model/train";
import { gridOf } from "../../data/grids";
import { printCoverage } from "./coverage";
import { crossValidate } from "./cross-validate";
import { printDecisions } from "./decisions";
import { friedmanLines } from "./generated";
import { publicTable } from "./tables";

const friedman = (rows: number, columns: number) =>
  readDelimited(Buffer.from([...friedmanLines(rows, columns, false)].join("\n")), "friedman.csv");

const SCORED: { name: string; grid(): CellGrid | Promise<CellGrid>; target?: string }[] = [
  { name: "transfusion", grid: () => publicTable("transfusion.xlsx") },
  { name: "Pima", grid: () => publicTable("pima-indians-diabetes.csv") },
  { name: "iris", grid: () => publicTable("iris.csv") },
  { name: "optdigits", grid: () => publicTable("optdigits.tes") },
  { name: "Boston", grid: () => publicTable("boston-housing.csv") },
  { name: "penguins", grid: () => publicTable("penguins.csv"), target: "sex" },
  { name: "wine quality", grid: () => publicTable("winequality-white.csv") },
  { name: "rents", grid: () => gridOf(SAMPLES.rents.values()) },
  { name: "Friedman 500 × 60", grid: () => friedman(500, 60) },
];
const TIMED = [
  { name: "transfusion", rows: 0, columns: 0, classes: true },
  { name: "100,000 × 30", rows: 100_000, columns: 30, classes: false },
  { name: "1,000,000 × 10", rows: 1_000_000, columns: 10, classes: true },
];
const SEEDS = [1, 2, 3];

const cpuSeconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
const print = (...cells: (string | number)[]) => console.log(`| ${cells.join(" | ")} |`);

async function printScores({ name, grid, target }: (typeof SCORED)[0]) {
  const cells = await grid();
  const [runs, linear] = [undefined, { hidden: [] }].map((settings) =>
    SEEDS.map((seed) => crossValidate(cells, { target, seed, folds: 5, settings })),
  );
  const [score, linearScore] = [runs, linear].map((some) =>
    some.reduce((sum, run) => sum + run.score / some.length, 0),
  );
  const { metric } = runs[0];
  const each = runs.map((run) => run.score.toPrecision(4)).join(", ");
  print(name, metric, score.toPrecision(4), each, linearScore.toPrecision(4));
}

/** Runs in a process of its own, so that the start is cold and the peak memory is this table's. */
async function printTimes(name: string, file: string) {
  const start = cpuSeconds();
  const table = readTable(file ? readDelimited(readFileSync(file), name) : await publicTable("transfusion.xlsx"));
  const read = cpuSeconds();
  const task = trainModel({ table, target: table.columns.length - 1, seed: 1 });
  let longest = 0;
  for (;;) {
    const [cpu, clock] = [cpuSeconds(), performance.now()];
    const step = task.next();
    // CPU time includes the collector's other threads, and the clock includes other processes.
    longest = Math.max(longest, Math.min(1000 * (cpuSeconds() - cpu), performance.now() - clock));
    if (!step.done) continue;
    const { metric, network } = step.value.report.verdict;
    const times = [read - start, cpuSeconds() - read].map((seconds) => `${seconds.toFixed(1)} s`);
    const peak = `${Math.round(process.resourceUsage().maxRSS / 1024)} MB`;
    return print(name, ...times, `${Math.round(longest)} ms`, peak, `${metric} ${network.value.toPrecision(3)}`);
  }
}

function timeApart({ name, rows, columns, classes }: (typeof TIMED)[0]) {
  const folder = mkdtempSync(join(tmpdir(), "gridprop-"));
  const file = rows ? join(folder, "table.csv") : "";
  try {
    let lines: string[] = [];
    for (const line of rows ? friedmanLines(rows, columns, classes) : []) {
      if (lines.push(`${line}\n`) < 10_000) continue;
      appendFileSync(file, lines.join(""));
      lines = [];
    }
    if (file) appendFileSync(file, lines.join(""));
    execFileSync(process.execPath, [process.argv[1], "--time", name, file], { stdio: "inherit" });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function main(words: string[]) {
  if (words[0] === "--time") return printTimes(words[1], words[2]);
  if (words[0] === "verdicts") return printCoverage(Number(words[1] ?? 200));
  if (words[0] === "decisions") return printDecisions();
  const wanted = ({ name }: { name: string }) => words.length === 0 || words.some((word) => name.includes(word));
  print("Table", "Reading", "Training", "Longest step", "Peak memory", "Held out");
  TIMED.filter(wanted).forEach(timeApart);
  print("Table", "Metric", "Mean", "Seeds 1, 2, 3", "Linear model");
  for (const table of SCORED.filter(wanted)) await printScores(table);
}

void main(process.argv.slice(2));

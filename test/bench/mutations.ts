// The mutation test on any seeds: `npm run bench:mutations -- SHEETS EDITS FIRST_SEED COUNT [wide]`.
import { execFileSync } from "node:child_process";
import { mutate, trial } from "../audit/mutations";
import { generated, varied } from "../audit/subjects";
import { mutateWidely } from "../audit/wide-mutations";

const OUTCOMES = ["placed", "can't tell", "misplaced", "passed", "harmed", "not calculated"];

/** Prints a line for each seed. A long circular reference can overflow IronCalc's stack, which ends the process's trials. */
async function printTrials(sheets: string, edits: string, first: string, end: string, family: string) {
  const [subjectOf, edit] = [sheets === "varied" ? varied : generated, family === "wide" ? mutateWidely : mutate];
  for (let seed = Number(first); seed < Number(end); seed++) {
    try {
      console.log(JSON.stringify({ ...(await trial(seed, Number(edits), subjectOf, edit)), sheets: undefined }));
    } catch (error) {
      if (!/built-in calculator/.test(`${error}`)) throw error;
      return console.log(JSON.stringify({ outcome: "not calculated", story: `seed ${seed}` }));
    }
  }
}

function run(sheets = "generated", edits = "1", firstSeed = "0", count = "100", family = "") {
  const results = [];
  while (results.length < Number(count)) {
    const seeds = [results.length, Number(count)].map((offset) => `${Number(firstSeed) + offset}`);
    const lines = execFileSync(process.execPath, [process.argv[1], "trials", sheets, edits, ...seeds, family], {
      encoding: "utf8",
      maxBuffer: Infinity,
    });
    for (const line of lines.trim().split("\n")) results.push(JSON.parse(line));
  }
  for (const { outcome, story } of results) if (OUTCOMES.indexOf(outcome) > 1) console.log(`${outcome}: ${story}\n`);
  const counts = OUTCOMES.map((own) => `${results.filter(({ outcome }) => outcome === own).length} ${own}`);
  console.log(`${counts.join(", ")}. ${results.filter(({ isCorrected }) => isCorrected).length} had a correction.`);
}

const [mode, sheets, edits, first, end, family] = process.argv.slice(2);
if (mode === "trials") void printTrials(sheets, edits, first, end, family);
else run(...process.argv.slice(2));

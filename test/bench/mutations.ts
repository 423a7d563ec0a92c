// The mutation test on any seeds: `npm run bench:mutations -- SHEETS EDITS FIRST_SEED COUNT [wide]`.
import { mutate, trial } from "../audit/mutations";
import { generated, varied } from "../audit/subjects";
import { mutateWidely } from "../audit/wide-mutations";

const OUTCOMES = ["placed", "can't tell", "misplaced", "passed", "harmed"];

async function run(sheets = "generated", edits = "1", firstSeed = "0", count = "100", family = "") {
  const [subjectOf, edit] = [sheets === "varied" ? varied : generated, family === "wide" ? mutateWidely : mutate];
  const results = [];
  for (let seed = Number(firstSeed); seed < Number(firstSeed) + Number(count); seed++)
    results.push(...[(await trial(seed, Number(edits), subjectOf, edit)) ?? []].flat());
  for (const { outcome, story } of results) if (OUTCOMES.indexOf(outcome) > 1) console.log(`${outcome}: ${story}\n`);
  const counts = OUTCOMES.map((own) => `${results.filter(({ outcome }) => outcome === own).length} ${own}`);
  console.log(`${counts.join(", ")}. ${results.filter(({ isCorrected }) => isCorrected).length} had a correction.`);
}

void run(...process.argv.slice(2));

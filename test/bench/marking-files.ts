// A class's files as Excel saves them: right, with slips, and with each kind of error value.
import { classSet } from "../../src/actions/class-set";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { isCalculated } from "../../src/lesson/blocks/block";
import { blocksOf } from "../../src/lesson/blocks/blocks";
import { formulaText } from "../../src/lesson/blocks/formulas";
import { blankChoices } from "../../src/lesson/exercise/variant";
import { designOf } from "../../src/lesson/lesson";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { withBlockedSpill } from "../support/saved-files";
import { handIn, named } from "../support/students";

const KINDS = [
  {},
  { delta_output: "=slope_output*(target-output)", error_output: "=0-(output-target)" },
  { delta_output: "=error_output" },
  { hidden_input: "=MMULT(input,W_h)+TRANSPOSE(b_h)" },
  { error_output: "=MMULT(target,output)" },
  { error_output: "=SQRT(0-1-output)" },
  "spill",
];

export async function markingFiles(count) {
  const lesson = buildLesson({});
  const design = designOf(lesson);
  const steps = blocksOf(design).filter((block) => isCalculated(block) && blankChoices(design).includes(block.name));
  const right = Object.fromEntries(steps.map((block) => [block.name, formulaText(block, design)]));
  const students = Array.from({ length: count }, (_, i) => ({ name: `Student ${i + 1}`, id: String(700_001 + i) }));
  const [key, ...planned] = await classSet(lesson, students, { seed: 1 });
  const files = [];
  for (const [index, { name, make }] of planned.entries()) {
    const kind = KINDS[index % KINDS.length];
    let bytes = await handIn(await make(), kind === "spill" ? right : { ...right, ...kind });
    if (kind === "spill") {
      const { row, column } = (await openXlsx(bytes, name).readSheet()).names.get("hidden_activations");
      bytes = await withBlockedSpill(bytes, { row: row + 1, column });
    }
    files.push(named(bytes, name));
  }
  return { key: named(await key.make(), key.name), files };
}

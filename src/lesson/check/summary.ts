import { counted } from "../../core/wording";
import type { CheckResult, Status } from "./findings";
import { signNote } from "./signs";

function verdictOf({ design, blocks, findings, cellsChecked }: CheckResult): string {
  const { exercise } = design;
  if (exercise) {
    const answersThatAre = (wanted: Status): string =>
      `${blocks.filter(({ block, status }) => status === wanted && exercise.blanks.includes(block)).length} of ${counted(exercise.blanks.length, "block")}`;
    return exercise.mode === "assessed"
      ? `${answersThatAre("answered")} filled in. An assessed exercise is not told what is right.`
      : `${answersThatAre("right")} right${findings.length > 0 ? `, and ${counted(findings.length, "fault")} to look at` : ""}.`;
  }
  if (findings.length > 0) return `${counted(findings.length, "fault")} found.`;
  if (blocks.some(({ status }) => status === "waiting")) return "It waits on a fault in an earlier sheet.";
  return `All ${counted(cellsChecked, "calculated cell")} agree with the reference.`;
}

/** A check's result in a sentence. Others note its own signs, and blocks that were judged by their values alone. */
export function summaryOf(result: CheckResult): string {
  const [first, ...others] = result.blocks.filter(({ valuesOnly }) => valuesOnly);
  const verdict = [verdictOf(result), signNote(new Set(result.negated), result.design)].filter(Boolean).join(" ");
  if (!first) return verdict;
  const more =
    others.length > 0
      ? ` So ${others.length === 1 ? "was" : "were"} ${others.map(({ block }) => block).join(", ")}.`
      : "";
  return `${verdict} ${first.block} was judged by its values alone, as ${first.valuesOnly}.${more}`;
}

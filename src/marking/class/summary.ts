// What the lecturer learns from a class's results: what needs a decision, and which steps and mistakes cost most.
import { mean, quantile } from "../../core/statistics";
import { counted } from "../../core/wording";
import type { MarkOutcome } from "../mark";
import { percentOf } from "./marks-table";
import { type ClassResults, type Result, type ResultStatus, scoreOf, settled } from "./results";

export interface StepSummary extends Record<MarkOutcome, number> {
  block: string;
  /** One mark for each answer that is wrong or blank. */
  lost: number;
}

export interface MistakeSummary {
  mistake: string;
  lost: number;
  students: number;
  blocks: string[];
}

export interface ClassSummary {
  /** What the lecturer must decide. It comes before all else. */
  flags: string[];
  /** How many files were marked, and what became of the others. */
  headline: string;
  missing: string[];
  /** No file could be read as an exercise of this set. */
  isEmpty: boolean;
  /** Undefined if no mark is settled. */
  scores?: string;
  /** The costliest first. */
  steps: StepSummary[];
  mistakes: MistakeSummary[];
}

function headlineOf(results: readonly Result[], unreturned: number): string {
  const count = (wanted: ResultStatus): number => results.filter(({ status }) => status === wanted).length;
  const late = results.filter(({ counts, stamp }) => counts && stamp?.late).length;
  const twins = results.filter(({ status, counts, flag }) => status === "marked" && !counts && !flag).length;
  const sentences: [number, string][] = [
    [count("flagged"), `Gave no score to ${counted(count("flagged"), "file")} with another student's exercise.`],
    [twins, `${counted(twins, "file")} had the same variant as another, with no sign of who sent it: see the notes.`],
    [count("superseded"), `Set aside ${counted(count("superseded"), "extra file")} from students who sent several.`],
    [late, `${counted(late, "student")} handed in late, and lost no mark for it here.`],
    [count("missing"), `Found no file from ${counted(count("missing"), "student")}.`],
    [unreturned, `${counted(unreturned, "variant")} did not come back.`],
  ];
  const unreadable = count("unreadable") > 0 ? `, and could not read ${count("unreadable")}: the notes say why` : "";
  const rest = sentences.filter(([number]) => number > 0).map(([, sentence]) => sentence);
  return [`Marked ${counted(count("marked"), "file")}${unreadable}.`, ...rest].join(" ");
}

function scoresOf(scores: readonly number[], outOf: number): string | undefined {
  if (scores.length === 0) return undefined;
  const sorted = [...scores].sort((a, b) => a - b);
  const average = mean(sorted);
  return (
    `Over ${counted(scores.length, "student")}, the mean is ${Number(average.toFixed(1))} of ${outOf} ` +
    `(${percentOf(average, outOf)}%), the median ${quantile(sorted, 0.5)}, and the range ${sorted[0]} to ${sorted.at(-1)}.`
  );
}

export function classSummary(marking: ClassResults): ClassSummary {
  const { key, results } = marking;
  const { blanks } = key.design.exercise;
  const allMarks = settled(marking).map(({ marks }) => marks);
  const steps = blanks.map((block): StepSummary => {
    const tally = { right: 0, "follow-through": 0, wrong: 0, blank: 0 };
    for (const { outcomes } of allMarks) tally[outcomes.get(block) ?? "blank"]++;
    return { block, ...tally, lost: tally.wrong + tally.blank };
  });
  const slips = allMarks.flatMap(({ blocks }, student) =>
    blocks.flatMap(({ block, outcome, mistake }) =>
      outcome === "wrong" && mistake ? [{ block, mistake, student }] : [],
    ),
  );
  const mistakes = [...new Set(slips.map(({ mistake }) => mistake))].map((mistake): MistakeSummary => {
    const made = slips.filter((slip) => slip.mistake === mistake);
    const blocks = blanks.filter((name) => made.some(({ block }) => block === name));
    return { mistake, lost: made.length, students: new Set(made.map(({ student }) => student)).size, blocks };
  });
  const returned = new Set(results.map(({ variant }) => variant));
  const costliestFirst = (a: { lost: number }, b: { lost: number }): number => b.lost - a.lost;
  return {
    flags: [...new Set(results.flatMap(({ flag }) => flag ?? []))],
    headline: headlineOf(
      results,
      [...key.roster.keys()].filter((variant) => !returned.has(variant) && !key.roster.get(variant)?.name).length,
    ),
    isEmpty: results.every(({ marks }) => !marks),
    missing: results.flatMap(({ status, student }) => (status === "missing" && student ? [student.name] : [])),
    scores: scoresOf(allMarks.map(scoreOf), blanks.length),
    steps: steps.sort(costliestFirst),
    mistakes: mistakes.sort(costliestFirst),
  };
}

/** A sentence on the steps and one on the mistakes, where any marks were lost. */
export function costliest({ steps, mistakes }: ClassSummary, most = 3): string[] {
  const line = (title: string, costs: [string, number][]): string[] => {
    const top = costs.filter(([, lost]) => lost > 0).slice(0, most);
    return top.length > 0
      ? [`${title}: ${top.map(([name, lost]) => `${name} (${counted(lost, "mark")})`).join(", ")}.`]
      : [];
  };
  return [
    ...line(
      "Steps that cost most",
      steps.map(({ block, lost }) => [block, lost]),
    ),
    ...line(
      "Mistakes that cost most",
      mistakes.map(({ mistake, lost }) => [mistake, lost]),
    ),
  ];
}

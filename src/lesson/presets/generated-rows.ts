import { build, dot, map, maximum } from "../../core/matrix";
import { seededRandom } from "../../core/random";
import type { TaskKind } from "../../data/prepare/target";
import type { Examples } from "../../network/network";

export function roundedTo(value: number, decimals: number): number {
  // Adding 0 turns −0 into 0.
  return Number(value.toFixed(decimals)) + 0;
}

export interface RowsWanted {
  rows: number;
  inputs: number;
  outputs: number;
  /** `binary` makes each output 0 or 1 by itself, and `multiclass` makes exactly one of them 1. */
  task: TaskKind;
  seed: number;
}

/** Made-up rows whose targets follow a smooth hidden rule, so that there is something to learn. */
export function generatedRows({ rows, inputs, outputs, task, seed }: RowsWanted): Examples {
  const random = seededRandom(seed);
  const rules = build(outputs, inputs, () => (4 * random() - 2) / Math.sqrt(inputs));
  const input = build(rows, inputs, () => roundedTo(2 * random() - 1, 2));
  const target = input.map((row) => {
    const scores = rules.map((rule) => Math.sin(2 * dot(rule, row)) + dot(rule, row));
    if (task === "regression") return scores.map((score) => roundedTo(score, 2));
    const best = scores.indexOf(maximum(scores));
    return scores.map((score, unit) => Number(task === "binary" ? score > 0 : unit === best));
  });
  return { input, target };
}

/** Made-up rows of token numbers. With `isNext`, each step's target is the token that follows it, by a hidden rule. */
export function generatedTokens(wanted: RowsWanted, vocabulary: number, isNext: boolean): Examples {
  const { input, target } = generatedRows(wanted);
  const tokens = map(input, (value) => Math.min(vocabulary, 1 + Math.floor(((value + 1) / 2) * vocabulary)));
  if (!isNext) return { input: tokens, target };
  // The first token sets the stride, so that the next one can't be told from the last alone.
  const runs = tokens.map(([first]) =>
    Array.from({ length: wanted.inputs + 1 }, (_, step) => ((first - 1 + step * (1 + (first % 2))) % vocabulary) + 1),
  );
  return { input: runs.map((run) => run.slice(0, -1)), target: runs.map((run) => run.slice(1)) };
}

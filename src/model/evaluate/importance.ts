import { shuffled } from "../../core/random";
import { mean, thinned } from "../../core/statistics";
import { inputCount, inputWidth } from "../../data/prepare/preparation";
import { valuesAt } from "../../data/prepare/target";
import type { Model } from "../model";
import { encoded, outputsOfEncoded, rowWork } from "../outputs";
import type { Importance } from "../report/report";
import type { Run, Step } from "../search/progress";
import { logLosses, squaredErrors } from "./metrics";

const WORK = 2e9;
const MOST_ROWS = 2000;
const FEWEST_ROWS = 30;
const MOST_REPEATS = 5;

/** Shuffles one column at a time among the held-out rows. A category's inputs move together. */
export function* permutationImportance(run: Run, model: Model, heldOut: Uint32Array): Step<Importance[]> {
  const { inputs } = model.preparation;
  const affordable = Math.floor(WORK / inputs.length / rowWork(model));
  const rows = thinned(heldOut, Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, affordable)));
  const repeats = Math.max(1, Math.min(MOST_REPEATS, Math.floor(Math.min(MOST_ROWS, affordable) / rows.length)));
  const actual = valuesAt(run.target.values, rows);
  const original = yield* encoded(model, run.table.columns, rows);
  const input = original.slice();
  const width = inputCount(model.preparation);

  function* loss(): Step<number> {
    const outputs = yield* outputsOfEncoded(model, input);
    if (model.target.task !== "regression") return mean(logLosses(actual, outputs));
    return Math.sqrt(mean(squaredErrors(actual, outputs.values)));
  }

  const intact = yield* loss();
  const inOrder = [...rows.keys()];
  const orders = Array.from({ length: repeats }, () => shuffled(inOrder, run.random));
  const importance: Importance[] = [];
  // For each of the prepared inputs, the places of the columns that it comes from.
  const sources = inputs.flatMap((column, place) => {
    const gaps = (column.role !== "category" && column.gaps) || [];
    const own = Array.from({ length: inputWidth(column) - gaps.length }, () => [place]);
    return [...own, ...gaps.map((gap) => [place, gap.place])];
  });
  for (const [place, column] of inputs.entries()) {
    if (run.stoppedWhile) return [];
    const moved = [...sources.keys()].filter((i) => sources[i].includes(place));
    const arrange = (order: number[]): void =>
      order.forEach((source, row) => {
        for (const i of moved) input[row * width + i] = original[source * width + i];
      });
    let increase = 0;
    for (const order of orders) {
      arrange(order);
      increase += ((yield* loss()) - intact) / repeats;
    }
    arrange(inOrder);
    importance.push({ column: column.name, increase });
  }
  return importance.sort((a, b) => b.increase - a.increase);
}

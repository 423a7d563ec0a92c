// A few rows through a trained model, as an iteration sheet.
import type { CellGrid } from "../../core/cells";
import { thinned } from "../../core/statistics";
import { runToEnd } from "../../core/task";
import { rowNumber } from "../../data/detect/row-numbers";
import { encodeInputs, inputCount } from "../../data/prepare/preparation";
import { encodeTarget, outputCount, readTarget } from "../../data/prepare/target";
import type { Lesson } from "../../lesson/lesson";
import { asMatrix, labelsOf } from "../../lesson/presets/table-rows";
import { kindOfModel, type Model } from "../../model/model";
import { jobToTrainFurther, type ReadOptions } from "../../model/predict";
import type { Network } from "../../network/network";
import { stableRate } from "../../network/stable-rate";

const LESSON_ROWS = 8;

export function lessonFromModel(grid: CellGrid, model: Model, options?: ReadOptions): Lesson {
  const { preparation, target: coding, networks } = model;
  const [{ layers }] = networks;
  const { table, target, notes = [] } = jobToTrainFurther(grid, model, 0, options);
  const known = readTarget(table, target, coding.task);
  const rows = thinned(known.rows, LESSON_ROWS);

  const inputs = inputCount(preparation);
  const examples = {
    input: asMatrix(
      runToEnd(encodeInputs(preparation, table.columns, rows, new Float64Array(rows.length * inputs))),
      inputs,
    ),
    target: asMatrix(encodeTarget(coding, known, rows), outputCount(coding)),
  };
  const isNumber = coding.task === "regression";
  const network: Network = {
    layers,
    loss: isNumber ? "squared" : "cross-entropy",
    reduction: "mean",
    learningRate: 0,
    trainBias: true,
  };
  return {
    sheetName: "Model lesson",
    title: "Inside the trained model",
    introduction: [
      `A copy of ${kindOfModel(model) === "blend" ? "network 1, one member of the blend" : "the model"} that predicts ${coding.name}, on rows ${Array.from(rows, (row) => rowNumber(table, row)).join(", ")} of ` +
        `${grid.source}, prepared as the model sheet says. Training here does not change the saved model.`,
      ...notes,
    ],
    network: { ...network, learningRate: stableRate(network, examples) },
    examples,
    labels: labelsOf(preparation, coding),
    scoring: isNumber ? "numbers" : "classes",
    initialisation: "scaled",
    scaling: isNumber ? { target: { mean: [coding.centre], deviation: [coding.scale] } } : undefined,
  };
}

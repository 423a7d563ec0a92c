// The constants that the macro keeps.
import { calculated, constant } from "../block";

export const startingValues = constant({
  role: "start",
  caption: () => "What Reset returns to",
  chainedCaption: "The chain's starting values",
  sentence: () => "A starting value, which Reset copies back.",
  format: "parameters",
});

export const iterationCount = constant({
  role: "count",
  caption: () => "Updates made so far",
  chainedCaption: "Updates before this sheet's",
  sentence: () => "How many updates the macro has made since the start.",
  reason: () => "How many updates came before this one. A batch, a mask and Adam's correction all go by it.",
  format: "general",
});

export const lossHistory = constant({
  role: "history",
  caption: () => "The loss as training went on",
  chainedCaption: "Kept on the chain's first sheet",
  sentence: () => "A point on the loss curve, recorded by the macro.",
  format: "general",
});

export const STATUS_FORMAT = { code: '#,##0;"outdated";0' };

export const scoresStatus = calculated<"iteration" | "weights" | "data" | "recorded">({
  caption: () => "When the scores were recorded",
  sentence: () =>
    "The iteration at which the macro scored all the rows. It is −1, shown as outdated, once a weight or a row has been edited. Step, Run and Reset score them again.",
  format: STATUS_FORMAT,
  equation: ({ iteration, recorded }) => `${iteration} if both checksums are as in ${recorded}, else −1`,
  formula: ({ iteration, weights, data, recorded }) => {
    const same = [weights, data].map(
      (now, i) => `ABS(${now}-INDEX(${recorded},${i + 1},1))<=INDEX(${recorded},${i + 1},2)`,
    );
    return () => `IF(AND(${same.join(",")}),${iteration},-1)`;
  },
  expected: ({ iteration, weights, data, recorded }) =>
    [weights, data].every(([[now]], i) => Math.abs(now - recorded[i][0]) <= recorded[i][1]) ? iteration : [[-1]],
  substitute: (read) => {
    const same = (["weights", "data"] as const).map((now, i) => `${read.cell(now)} is ${read.cell("recorded", i, 0)}`);
    return `${read.cell("iteration")} if ${same.join(" and ")}, else −1`;
  },
});

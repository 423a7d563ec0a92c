// A mini-batch: which rows this iteration takes, and copies of them. Only formats 1 and 2 have the marks and copies.
import { asColumn } from "../../../core/matrix";
import { batchRows } from "../../../network/batches";
import { rowsPerStep } from "../../design";
import { calculated } from "../block";

export const batchRowNumbers = calculated<"iteration", "count">({
  caption: () => "This iteration's rows",
  sentence: ({ row }) => `The number of the row that comes in place ${row + 1} of this iteration's batch.`,
  reason: ({ design }) =>
    `Each iteration takes the next ${rowsPerStep(design)} of the rows, and starts again from the first when they run out.`,
  format: "general",
  equation: ({ iteration, count = "n" }, { design }) =>
    `(${iteration} × ${rowsPerStep(design)} + place − 1) mod ${count} + 1`,
  formula:
    ({ iteration, count = "ROWS(input)" }, { design }) =>
    (place) =>
      `MOD(${iteration}*${rowsPerStep(design)}+${place},${count})+1`,
  expected: ({ iteration, count }, { design }) =>
    asColumn(batchRows(iteration[0][0], rowsPerStep(design), count?.[0][0] ?? design.rows).map((row) => row + 1)),
  substitute: (read, { row, block, design }) =>
    `(${read.cell("iteration")} × ${rowsPerStep(design)} + ${row}) mod ${block.operands.count ? read.cell("count") : design.rows} + 1`,
});

export const batchMarks = calculated<"iteration">({
  caption: () => "This iteration's rows",
  sentence: ({ example }) =>
    `1, shown as a mark, if ${example} is in this iteration's batch. Otherwise 0, shown as a blank.`,
  reason: () => "One iteration learns from only the marked rows. The marks move on with each step.",
  format: { code: '"◄ in batch";;' },
  equation: () => "1 if the row is in batch_rows, else 0",
  formula:
    ({ iteration }, { design }) =>
    (row) =>
      `IF(MOD(${row}-${iteration}*${rowsPerStep(design)},ROWS(input))<${rowsPerStep(design)},1,0)`,
  expected: ({ iteration }, { design }) => {
    const taken = new Set(batchRows(iteration[0][0], rowsPerStep(design), design.rows));
    return Array.from({ length: design.rows }, (_, row) => [Number(taken.has(row))]);
  },
  substitute: (read, { row, design }) =>
    `1 if (${row} − ${read.cell("iteration")} × ${rowsPerStep(design)}) mod ${design.rows} < ${rowsPerStep(design)}, else 0`,
});

export const batchCopy = calculated<"all" | "numbers">({
  caption: ({ block }) => `Those rows of ${block.operands.all}`,
  sentence: ({ block, example }) => `A copy from ${block.operands.all}, for ${example}.`,
  reason: ({ block }) => `The batch's rows of ${block.operands.all} are copied out. All that follows uses only these.`,
  format: "data",
  rearranges: true,
  equation: ({ all, numbers }) => `rows ${numbers} of ${all}`,
  formula:
    ({ all, numbers }) =>
    (row, column) =>
      `INDEX(${all},INDEX(${numbers},${row + 1},1),${column + 1})`,
  expected: ({ all, numbers }) => numbers.map(([number]) => all[number - 1] ?? all[0].map(() => NaN)),
  substitute: (read, { row, column }) => {
    const number = read.number("numbers", row);
    return `row ${number}, column ${column + 1}`;
  },
});

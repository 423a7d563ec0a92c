// One record's prediction as ordinary formulas along its own row, so that filling down scores a new record.
import { type CellValue, columnLetters } from "../../core/cells";
import type { SheetOutline } from "../../core/sheet/reading";
import type { UsableColumn } from "../../data/detect/table";
import type { RangeChoice } from "../../model/decision/ranges";
import { lowerModel } from "../../model/graph/lower";
import { NUMBER_CELL } from "../../model/graph/nodes";
import type { Model } from "../../model/model";
import { inWorkbookDates, labelReader, numberOf, numberReader } from "./cell-formulas";
import { cellInColumn, type FormulaColumn, type RowReference, savedOn, storedAddress } from "./formula-columns";
import { flagText } from "./formula-templates";
import { RowPrinter } from "./row-printer";

/** Leaves room under Excel's 8,192 characters for the longest row numbers. */
const LONGEST_FLAGS = 6000;
export const RANGE_HEADERS = ["low", "high"];

export interface FormulaColumns {
  /** `prediction`, any probabilities, `flags`, then any `low` and `high`. */
  results: FormulaColumn[];
  working: FormulaColumn[];
  /** For each of the preparation's numbers and dates, the value that the model takes: its fill, if it is blank. */
  numbers: (RowReference | undefined)[];
  /** About how many multiplications a row costs. */
  work: number;
}

/** One of the preparation's inputs, on the prediction sheet. */
export interface GivenInput {
  sheetColumn: number;
  cells: readonly CellValue[];
  /** What the table reader made of those cells. */
  read: UsableColumn;
}

export function resultHeaders({ target }: Model): string[] {
  return ["prediction", ...(target.task === "regression" ? [] : target.labels.map((label) => `p(${label})`))];
}

export interface FormulaOptions {
  range?: RangeChoice;
  /** How many columns to leave free between the results and the working. */
  gap?: number;
}

/** The texts joined into as few formulas as Excel's limit allows. */
function joinedInGroups(texts: readonly RowReference[]): RowReference[] {
  const groups: RowReference[][] = [[]];
  let length = 0;
  for (const text of texts) {
    const added = text(1).length;
    if (length + added > LONGEST_FLAGS) [length] = [0, groups.push([])];
    groups[groups.length - 1].push(text);
    length += added;
  }
  return groups.map((group) => (row) => group.map((text) => text(row)).join("&"));
}

/** Results start at the column `firstResult`. */
export function formulaColumns(
  model: Model,
  modelSheet: SheetOutline,
  given: readonly GivenInput[],
  firstResult: number,
  { range, gap = 0 }: FormulaOptions = {},
): FormulaColumns {
  const graph = lowerModel(model, range);
  const [saved, headers] = [savedOn(modelSheet), resultHeaders(model)];
  const firstBound = firstResult + headers.length + 1;
  const firstWorking = firstBound + graph.bounds.length + gap;

  const readers: FormulaColumn[] = [];
  const cells = graph.columns.map(({ cell, labels }, place) => {
    const [{ input }, { sheetColumn, cells, read }] = [cell.attributes, given[place]];
    const raw = cellInColumn(sheetColumn);
    const labelAt = (row: number): string =>
      storedAddress(saved, labels!.attributes, { row, column: 0, rows: 1, columns: 1 });
    const reader =
      input.role === "category"
        ? labelReader(input, raw, cells, read, labelAt)
        : cell.operation === NUMBER_CELL && numberReader(input, raw, cells, read);
    const own = reader
      ? cellInColumn(firstWorking + readers.push({ ...reader, header: `read: ${input.name}` }) - 1)
      : raw;
    return cell.operation === NUMBER_CELL ? (row: number) => numberOf(own(row), !!reader) : own;
  });

  const results = new Map([
    [graph.prediction, firstResult],
    ...graph.bounds.map((end, i) => [end, firstBound + i] as const),
  ]);
  if (graph.probabilities) results.set(graph.probabilities, firstResult + 1);
  const printer = new RowPrinter({
    ...{ saved, results, others: graph.flags.map(({ when }) => when) },
    cellText: ({ attributes }, row) => cells[attributes.place](row),
    firstWorking: firstWorking + readers.length,
  });
  const working = [...readers, ...printer.working];
  const flags = joinedInGroups(
    graph.flags.map(({ when, place, words }) => {
      const test = printer.expressionOf(when);
      const header = place === undefined ? undefined : `${columnLetters(given[place].sheetColumn)}$1`;
      return (row) => flagText(test(row), words, header);
    }),
  );
  const [allFlags] =
    flags.length === 1
      ? flags
      : joinedInGroups(
          flags.map((formula, i) =>
            cellInColumn(firstWorking + working.push({ header: `flags ${i + 1}`, formula }) - 1),
          ),
        );
  const [prediction, ...bounds] = [graph.prediction, ...graph.bounds].map((result): RowReference => {
    const [formula] = printer.formulasOf(result);
    return (row) => inWorkbookDates(model.target, formula(row));
  });
  const probabilities = graph.probabilities ? printer.formulasOf(graph.probabilities) : [];
  return {
    results: [
      ...[prediction, ...probabilities].map((formula, i) => ({ header: headers[i], formula })),
      { header: "flags", formula: allFlags },
      ...bounds.map((formula, i) => ({ header: RANGE_HEADERS[i], formula })),
    ],
    working,
    numbers: graph.columns.map(({ filled }) => filled && printer.expressionOf(filled)),
    work: printer.work,
  };
}

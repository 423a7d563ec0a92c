// Solve for a file: returns a copy in which only the weights, and the values that depend on them, are changed.
import type { CellValue } from "../../core/cells";
import type { RunOptions } from "../../core/task";
import { counted } from "../../core/wording";
import type { SheetCell } from "../../formulas/workbook-snapshot";
import { withValues } from "../../hosts/xlsx/patch-cells";
import { recalculated } from "../../hosts/xlsx/recalculate";
import { XlsxFile } from "../../hosts/xlsx/xlsx-file";
import { readerOf } from "../../hosts/xlsx/xlsx-reader";
import type { Runner } from "../../workers/runner";
import { isChanged, type Solution } from "./solution";
import { type SolveProgress, type SolveRunOptions, trainSheet } from "./train-sheet";

export interface SolvedFile extends Solution {
  bytes: Uint8Array;
}

export async function solveFile(
  bytes: Uint8Array,
  fileName: string,
  runner: Runner,
  options: SolveRunOptions,
  running?: RunOptions<SolveProgress>,
): Promise<SolvedFile> {
  const file = new XlsxFile(bytes, fileName);
  const { solution, problem } = await trainSheet(readerOf(file), runner, options, running);
  const { graph, weights, recording } = problem;
  const values = recording.tape.values.slice();
  values.set(solution.weights.map(({ value }) => value ?? 0));
  recording.tape.forward(values);
  const onTape = (cell: SheetCell): CellValue | undefined => {
    const value = values[recording.nodeAt(cell) ?? -1];
    if (!Number.isFinite(value)) return undefined;
    return recording.isTruthValue(cell) ? value !== 0 : value;
  };
  const inputs = solution.weights.flatMap((weight, index) =>
    isChanged(weight) ? { cell: weights[index], value: weight.value, replacesFormula: !!weight.formula } : [],
  );
  const changes = await recalculated(file, graph, inputs, onTape);
  const blank = changes.filter(({ value }) => value === undefined);
  const notes =
    blank.length === 0
      ? []
      : [
          `The file holds no value for ${counted(blank.length, "formula")} that Gridprop can't calculate, from ${graph.address(blank[0].cell)}. Excel calculates them when it opens the file.`,
        ];
  return {
    ...solution,
    notes: [...solution.notes, ...notes],
    bytes: changes.length > 0 ? withValues(file, changes) : bytes,
  };
}

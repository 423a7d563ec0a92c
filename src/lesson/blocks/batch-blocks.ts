// The blocks by which a sheet with mini-batches picks the rows for one iteration.
import { type Axis, ONE } from "../../network/graph/axis";
import { type Design, hasDataSheet } from "../design";
import { targetAxis, unitsOf } from "./axis-labels";
import { type Block } from "./block";
import { batchCopy, batchRowNumbers } from "./kinds/batch";
import { batchInput, batchTarget } from "./kinds/data";

/** The numbers of the batch's rows, then their inputs and their targets. None without batches. */
export function batchBlocks(design: Design): Block[] {
  if (design.batchSize === undefined) return [];
  const layer = design.layers.length - 1;
  const rows: Axis = { of: "rows", size: design.batchSize, label: (row) => `batch row ${row + 1}` };
  const numbers = "batch_rows";
  if (hasDataSheet(design)) {
    const given = { section: "given", layer, rows } as const;
    return [
      batchRowNumbers({ ...given, name: numbers, columns: ONE }, { iteration: "iteration", count: "data_rows" }),
      batchInput({ ...given, name: "input", columns: unitsOf(design, -1) }),
      batchTarget({ ...given, name: "target", columns: targetAxis(design) }),
    ];
  }
  const common = { section: "batch", layer, rows } as const;
  return [
    batchRowNumbers({ ...common, name: numbers, columns: ONE }, { iteration: "iteration" }),
    batchCopy({ ...common, name: "batch_input", columns: unitsOf(design, -1) }, { all: "input", numbers }),
    batchCopy({ ...common, name: "batch_target", columns: targetAxis(design) }, { all: "target", numbers }),
  ];
}

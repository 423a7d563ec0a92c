// The network and rows that an iteration sheet holds now.
import { type Cell, cellAddress } from "../core/cells";
import { UserError } from "../core/errors";
import { combine, type Matrix } from "../core/matrix";
import { cellIn, findCell, ifReadable, numbersIn, requireArea, requireNumbers } from "../core/sheet/reading";
import type { SheetSnapshot } from "../core/sheet/snapshot";
import { type AnyLayer, layerFrom } from "../network/layers/kinds";
import type { AnyNetwork, Examples, Layer, TrainingState } from "../network/network";
import { type CellProblem, inputProblem, targetProblem } from "../network/rules";
import type { LossPoint } from "../training/macro-job";
import { targetAxis } from "./blocks/axis-labels";
import { blockShape, type ConstantBlock } from "./blocks/block";
import { blocksOf, HISTORY_POINTS } from "./blocks/blocks";
import { startName } from "./blocks/names";
import { type ParameterBlock, parameterBlocks, type StateBlock, stateBlocks } from "./blocks/parameter-blocks";
import {
  type AnyArchitecture,
  type Architecture,
  type Design,
  hasDataSheet,
  isStateful,
  type LessonSheet,
  trainingRulesOf,
} from "./design";

/** Picks the updated or the starting weights in place of the current ones. */
type Renaming = (name: string) => string;

export function layersFrom(architecture: AnyArchitecture, valuesOf: (block: ParameterBlock) => Matrix): AnyLayer[] {
  const blocks = parameterBlocks(architecture);
  return architecture.layers.map((config, layer) => {
    const own = blocks.filter((block) => block.layer === layer);
    return layerFrom(
      config,
      own.map((block) => [block.key, valuesOf(block)]),
    );
  });
}

export function readLayers(sheet: SheetSnapshot, architecture: Architecture, renamed?: Renaming): Layer[];
export function readLayers(sheet: SheetSnapshot, architecture: AnyArchitecture, renamed?: Renaming): AnyLayer[];
export function readLayers(
  sheet: SheetSnapshot,
  architecture: AnyArchitecture,
  renamed: Renaming = (name) => name,
): AnyLayer[] {
  return layersFrom(architecture, (block) => requireNumbers(sheet, renamed(block.name), blockShape(block)));
}

/**
 * Where training begins. Until the first update that is the sheet's own weights, with whatever has been typed over
 * them. A cell that holds no number takes its recorded start.
 */
export function readStartingLayers(sheet: SheetSnapshot, design: Design): AnyLayer[] {
  if (ifReadable(() => readIteration(sheet)) !== 0) return readLayers(sheet, design, startName);
  return layersFrom(design, (block) => {
    const own = numbersIn(sheet, requireArea(sheet, block.name, blockShape(block)));
    if (own.flat().every(Number.isFinite)) return own;
    const start = requireNumbers(sheet, startName(block.name), blockShape(block));
    return combine(own, start, (typed, recorded) => (Number.isFinite(typed) ? typed : recorded));
  });
}

export function readScalar(sheet: SheetSnapshot, name: string): number {
  return requireNumbers(sheet, name, { rows: 1, columns: 1 })[0][0];
}

/** Refuses a number below the least that the block's kind allows. */
function readConstants(sheet: SheetSnapshot, block: ConstantBlock): Matrix {
  const { name } = block;
  const values = requireNumbers(sheet, name, blockShape(block));
  const { least = -Infinity } = block.kind;
  const low = findCell(requireArea(sheet, name), (cell) => Number(sheet.value(cell)) < least);
  if (!low) return values;
  const place = { sheet: sheet.name, block: name, cell: cellAddress(low) };
  throw new UserError("broken-sheet", belowLeastMessage(name, low, least), place);
}

export function belowLeastMessage(name: string, cell: Cell, least: number): string {
  return `${cellAddress(cell)} in ${name} is below ${least}, which it can never be.`;
}

export function readIteration(sheet: SheetSnapshot): number {
  const iteration = readScalar(sheet, "iteration");
  if (Number.isInteger(iteration) && iteration >= 0) return iteration;
  const cell = cellAddress(requireArea(sheet, "iteration"));
  const place = { sheet: sheet.name, block: "iteration", cell };
  throw new UserError(
    "broken-sheet",
    `${cell} in iteration is ${iteration}, but it must be a whole number from 0.`,
    place,
  );
}

export function slotsFrom(design: Design, valuesOf: (block: StateBlock) => Matrix): TrainingState["slots"] {
  const slots: TrainingState["slots"] = design.layers.map(() => ({}));
  for (const block of stateBlocks(design)) (slots[block.layer][block.key] ??= {})[block.slot] = valuesOf(block);
  return slots;
}

/** All of the network but its weights and its state. */
export function readTrainingRules(sheet: SheetSnapshot, design: Design): Omit<AnyNetwork, "layers" | "state"> {
  const { inputShape, loss, reduction, trainBias } = design;
  const decay = blocksOf(design).find((block): block is ConstantBlock => block.kind.role === "decay");
  return {
    inputShape,
    loss,
    reduction,
    trainBias,
    learningRate: readScalar(sheet, "learning_rate"),
    ...trainingRulesOf(design),
    ...(decay && { weightDecay: readConstants(sheet, decay)[0][0] }),
  };
}

export function readNetwork(sheet: SheetSnapshot, design: Design): AnyNetwork {
  const network = { layers: readLayers(sheet, design), ...readTrainingRules(sheet, design) };
  if (!isStateful(design)) return network;
  const slots = slotsFrom(design, (block) => readConstants(sheet, block));
  return { ...network, state: { iteration: readIteration(sheet), slots } };
}

function dataSheetOf({ data, name }: LessonSheet): SheetSnapshot {
  if (data) return data;
  throw new UserError(
    "broken-sheet",
    `The rows come from a data sheet, which has been deleted or is in another workbook. Make the sheet again, or copy the two sheets together.`,
    { sheet: name, block: "data_rows" },
  );
}

/** A row typed under the last one is outside the block's name, and would be left out without a word. */
function assertNoneBelow(data: SheetSnapshot, name: string): void {
  const area = requireArea(data, name);
  const below = { ...area, row: area.row + area.rows, rows: 1 };
  const cell = findCell(below, (cell) => typeof data.value(cell) === "number");
  if (!cell) return;
  const message = `${cellAddress(cell)} is below ${name}, so its row would be left out. Insert a row between two others, and move it there.`;
  throw new UserError("broken-sheet", message, { sheet: data.name, block: name, cell: cellAddress(cell) });
}

/** Reads from the sheet that holds all the rows. An error says if that is the data sheet. */
function readRows(
  sheet: LessonSheet,
  design: Design,
  input: string,
  read: (from: SheetSnapshot) => Examples,
): Examples {
  if (!hasDataSheet(design)) return read(sheet);
  const data = dataSheetOf(sheet);
  try {
    assertNoneBelow(data, input);
    return read(data);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(error.code, `On the sheet ${data.name}: ${error.message}`, error.place);
  }
}

/** `prefix` starts the names of the two blocks. */
function readPair(sheet: LessonSheet, design: Design, prefix: string, rows: number): Examples {
  return readRows(sheet, design, `${prefix}input`, (from) => {
    const read = (name: string, columns: number, problemIn: (values: Matrix) => CellProblem | undefined): Matrix => {
      const values = requireNumbers(from, name, { rows, columns });
      const misfit = problemIn(values);
      if (!misfit) return values;
      const cell = cellAddress(cellIn(requireArea(from, name), misfit.row, misfit.column));
      throw new UserError("broken-sheet", `${cell} in ${name} ${misfit.problem}.`, {
        sheet: from.name,
        block: name,
        cell,
      });
    };
    return {
      input: read(`${prefix}input`, design.inputs, (values) => inputProblem(values, design.layers)),
      target: read(`${prefix}target`, targetAxis(design).size, (values) => targetProblem(values, design)),
    };
  });
}

export function readHeldOut(sheet: LessonSheet, design: Design): Examples {
  return readPair(sheet, design, "test_", design.heldOutRows);
}

export function readExamples(sheet: LessonSheet, design: Design): Examples {
  return readPair(sheet, design, "", design.rows);
}

/** The training rows, and the held-out ones if there are any. */
export function readAllRows(sheet: LessonSheet, design: Design): { examples: Examples; heldOut?: Examples } {
  const examples = readExamples(sheet, design);
  return { examples, heldOut: design.heldOutRows > 0 ? readHeldOut(sheet, design) : undefined };
}

/** The complete points of one of the history blocks. */
export function readCurve(sheet: SheetSnapshot, name: string): LossPoint[] {
  return numbersIn(sheet, requireArea(sheet, name, { rows: HISTORY_POINTS, columns: 2 }))
    .filter((point) => point.every(Number.isFinite))
    .map(([iteration, loss]) => ({ iteration, loss }));
}

/** The loss curve, with the held-out loss at each point where that was recorded. */
export function readHistory(sheet: SheetSnapshot): LossPoint[] {
  const heldOut = ifReadable(() => readCurve(sheet, "test_loss_history")) ?? [];
  const heldOutAt = new Map(heldOut.map(({ iteration, loss }) => [iteration, { heldOutLoss: loss }]));
  return readCurve(sheet, "loss_history").map((point) => ({ ...point, ...heldOutAt.get(point.iteration) }));
}

// From a workbook and a user's choice of cells to a tape that can be trained, or to the reason why there is none.
import { cellAddress, type CellValue, isError } from "../../core/cells";
import { type ErrorCode, UserError } from "../../core/errors";
import type { Task } from "../../core/task";
import { counted, quoted } from "../../core/wording";
import { CellMap } from "../cell-map";
import type { FormulaGraph } from "../graph";
import { areasIfAny, areasOf } from "../places";
import { type PathRecordingResult, type Recording, recordPath } from "../recording";
import { UnsupportedError } from "../values";
import { cellsOf, nthCell, type SheetCell } from "../workbook-snapshot";
import { type Bounds, type Constraint, constraintsOf, sidesOf } from "./constraints";
import { type Goal, type SolverSetup, solverSetupOf } from "./solver-setup";

export const MOST_WEIGHTS = 100_000;
/** Their true derivative is 0 nearly everywhere, so it says nothing of which way to go. */
const STEP_FUNCTIONS = ["ROUND", "INT"];

/** What is left out comes from Solver's saved set-up. */
export interface SolveChoices {
  /** One cell, such as "E15". */
  loss?: string;
  /** Ranges or names, such as "E3:E13,G3". */
  weights?: string;
  goal?: Goal;
  /** Keeps each weight that has no lower bound of its own at 0 or above. */
  nonNegative?: boolean;
  /** Sets aside Solver's "Make Unconstrained Variables Non-Negative". */
  allowNegative?: boolean;
}

export interface Problem extends Bounds {
  graph: FormulaGraph;
  loss: SheetCell;
  /** They are the tape's first nodes. */
  weights: SheetCell[];
  goal: Goal;
  recording: Recording;
  output: number;
  /** Those from the weights to the loss and the constraints. */
  nodes: Int32Array;
  constraints: Constraint[];
  /** The lower bounds without Solver's non-negative option, if that added any. */
  lowerAllowingNegative?: Float64Array;
  notes: string[];
}

/** `predicate` follows the cell's address. */
export function errorAt(graph: FormulaGraph, cell: SheetCell, code: ErrorCode, predicate: string): UserError {
  const place = { sheet: graph.workbook.sheets[cell.sheet].name, cell: cellAddress(cell) };
  return new UserError(code, `${graph.address(cell)} ${predicate}`, place);
}

/** `reason` completes "The formula …". */
function refusal(graph: FormulaGraph, cell: SheetCell, sides: readonly string[], reason: string): UserError {
  const fed = sides.length > 0 ? "the loss or a constraint" : "the loss";
  return errorAt(graph, cell, "not-allowed", `feeds ${fed}, and its formula ${reason}.`);
}

function chosenText(
  graph: FormulaGraph,
  sheet: number,
  field: "loss" | "weights",
  choices: SolveChoices,
  setup?: SolverSetup,
): string {
  const text = choices[field] ?? setup?.[field];
  const { name } = graph.workbook.sheets[sheet];
  const what = field === "loss" ? "the loss cell" : "the weights' cells";
  if (text === undefined || (choices[field] === undefined && !areasIfAny(graph, text, sheet)))
    throw new UserError(
      "invalid-option",
      `Choose ${what}, as no Solver set-up on ${quoted(name)} gives ${field === "loss" ? "it" : "them"}.`,
      { field, sheet: name },
    );
  return text;
}

function lossCell(graph: FormulaGraph, sheet: number, text: string): SheetCell {
  const [area, ...others] = areasOf(graph, text, sheet, "loss");
  if (others.length > 0 || area.rows * area.columns > 1)
    throw new UserError(
      "invalid-option",
      `The loss must be one cell, but ${quoted(text)} is several. Add them up in one.`,
      { field: "loss" },
    );
  const cell = nthCell(area, 0);
  if (!graph.anchorOf(cell)) throw errorAt(graph, cell, "invalid-option", "holds no formula, so it can't be the loss.");
  return cell;
}

function weightCells(graph: FormulaGraph, sheet: number, text: string): SheetCell[] {
  const areas = areasOf(graph, text, sheet, "weights");
  const count = areas.reduce((sum, { rows, columns }) => sum + rows * columns, 0);
  if (count > MOST_WEIGHTS)
    throw new UserError(
      "over-limit",
      `That is ${counted(count, "weight")}, and the limit is ${MOST_WEIGHTS.toLocaleString("en-US")}.`,
      { field: "weights" },
    );
  const seen = new CellMap<true>();
  return areas.flatMap(cellsOf).filter((cell) => {
    const value: CellValue = graph.shown(cell);
    if (graph.filledBy(cell).length > 1)
      throw errorAt(
        graph,
        cell,
        "invalid-option",
        "is part of an array, whose cells can't be changed one by one. Paste it as values first.",
      );
    if (value !== null && typeof value !== "number")
      throw errorAt(
        graph,
        cell,
        "invalid-option",
        `holds ${quoted(isError(value) ? value.error : String(value))}, which is not a number, so it can't be a weight.`,
      );
    const isNew = !seen.get(cell);
    seen.set(cell, true);
    return isNew;
  });
}

/** `sides` are the constraints' formulas, on `sheet`. */
function* recorded(
  graph: FormulaGraph,
  weights: SheetCell[],
  loss: SheetCell,
  sheet: number,
  sides: string[],
): Task<never, PathRecordingResult> {
  try {
    const recording = yield* recordPath(graph, weights, loss, { sheet, formulas: sides });
    if (!recording.random) return recording;
    const { cell, name } = recording.random;
    throw refusal(
      graph,
      cell,
      sides,
      `uses ${name}, so it changes at every calculation. Paste such cells as values first`,
    );
  } catch (error) {
    if (!(error instanceof UnsupportedError)) throw error;
    if (error.cell || sides.length === 0) throw refusal(graph, error.cell ?? loss, sides, error.message);
    throw new UserError("not-allowed", `One of Solver's constraints ${error.message}.`);
  }
}

/** No claim is made from a tape that does not give the workbook's own values. */
function assertReproduces(graph: FormulaGraph, weights: SheetCell[], { mismatches }: Recording): void {
  // A blank weight is read as 0, where MMULT makes an error of it.
  const hasBlanks = weights.some((cell) => graph.shown(cell) === null);
  const cell = mismatches.find((candidate) => !(hasBlanks && isError(graph.shown(candidate))));
  if (!cell) return;
  throw errorAt(
    graph,
    cell,
    "not-allowed",
    "shows a value that Gridprop does not get from its formula, so its slopes can't be trusted. " +
      "Recalculate the workbook with Ctrl+Alt+F9, save it if it is a file, and try again.",
  );
}

function isSameCell(a: SheetCell | undefined, b: SheetCell): boolean {
  return a?.sheet === b.sheet && a.row === b.row && a.column === b.column;
}

/** `sheet` is the one whose Solver set-up is used, and whose cells need no sheet's name. */
export function* problemOf(graph: FormulaGraph, sheet: number, choices: SolveChoices): Task<never, Problem> {
  const saved = solverSetupOf(graph, sheet);
  const loss = lossCell(graph, sheet, chosenText(graph, sheet, "loss", choices, saved));
  const weights = weightCells(graph, sheet, chosenText(graph, sheet, "weights", choices, saved));
  const savedLoss = saved?.loss && areasIfAny(graph, saved.loss, sheet)?.[0];
  const setup = !savedLoss || isSameCell(savedLoss, loss) ? saved : undefined;
  const notes: string[] = [];
  if (saved && !setup)
    notes.push("Solver's saved set-up is for another loss, so its goal and constraints were not used.");

  if (weights.some((cell) => isSameCell(cell, loss)))
    throw errorAt(graph, loss, "invalid-option", "is the loss, so it can't be one of the weights too.");

  const { name } = graph.workbook.sheets[sheet];
  const savedConstraints = setup?.constraints ?? [];
  const sides = sidesOf(savedConstraints, name);
  const recording = yield* recorded(graph, weights, loss, sheet, sides);
  assertReproduces(graph, weights, recording);
  const output = recording.nodeAt(loss);
  if (output === undefined) {
    const shown = graph.shown(loss);
    const fault = isError(shown)
      ? `shows ${shown.error} whatever the weights are`
      : "does not depend on any of the weights";
    throw errorAt(graph, loss, "invalid-option", `${fault}, so it can't be trained.`);
  }
  const { tape } = recording;
  const limits = constraintsOf(savedConstraints, recording.otherNodes, tape, weights.length, name);
  const { upper, constraints } = limits;
  const isSolversOption = !!setup?.assumesNonNegative && !choices.allowNegative && !choices.nonNegative;
  const floor = isSolversOption || choices.nonNegative ? 0 : -Infinity;
  const lower = limits.lower.map((bound) => (bound === -Infinity ? floor : bound));
  const crossed = weights.findIndex((_, index) => lower[index] > upper[index]);
  if (crossed >= 0) {
    const fault =
      limits.lower[crossed] === -Infinity
        ? "must be below 0 by its constraint, but negative weights are not allowed."
        : "has a lower bound that is above its upper bound.";
    throw errorAt(graph, weights[crossed], "invalid-option", fault);
  }
  const nodes = tape.between(
    weights.map((_, node) => node),
    [output, ...constraints.flatMap(({ lesser, greater }) => [lesser, greater])],
  );
  const step = nodes.find((node) => STEP_FUNCTIONS.includes(tape.operation(node)));
  if (step !== undefined) {
    const reason = `uses ${tape.operation(step)}, which has no slope to follow. Train on the unrounded values`;
    throw refusal(graph, recording.cellOf(step), sides, reason);
  }
  return {
    graph,
    loss,
    weights,
    goal: choices.goal ?? setup?.goal ?? "minimum",
    lower,
    upper,
    lowerAllowingNegative: isSolversOption && limits.lower.includes(-Infinity) ? limits.lower : undefined,
    constraints,
    recording,
    output,
    nodes,
    notes: [...notes, ...limits.notes],
  };
}

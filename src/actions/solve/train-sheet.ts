// Solve: finds the weights that optimise a loss cell on any sheet. Nothing is written here.
import { UserError } from "../../core/errors";
import type { RunOptions, Task } from "../../core/task";
import { quoted } from "../../core/wording";
import { FormulaGraph } from "../../formulas/graph";
import { areasIfAny } from "../../formulas/places";
import { type Problem, problemOf, type SolveChoices } from "../../formulas/solve/problem";
import type { SearchProgress, SearchResult } from "../../formulas/solve/search";
import { type Goal, solverSetupOf } from "../../formulas/solve/solver-setup";
import { noSuchSheet, sheetGone } from "../../hosts/rules";
import type { WorkbookReader } from "../../hosts/workbook";
import { DEFAULT_SEED } from "../../network/spec";
import { runTask } from "../../workers/run-task";
import type { Runner } from "../../workers/runner";
import { type Solution, solutionOf } from "./solution";

export type { Goal, SolveChoices };

/** A weight this near to its bound is on it. */
const ACTIVE_TOLERANCE = 1e-9;

export interface SolveProgress extends SearchProgress {
  /** It is of the second search, with negative weights allowed. */
  isAlternative: boolean;
}

export interface SolveRunOptions extends SolveChoices {
  /** The sheet whose Solver set-up is used, and whose cells need no sheet's name. */
  sheet?: string;
  /** The seed for the random restarts. */
  seed?: number;
}

export interface TrainedSheet {
  solution: Solution;
  problem: Problem;
  /** With `choices`, what `problemAgain` needs to rebuild the problem. */
  sheetId: string;
  choices: SolveChoices;
  /** The better result with negative weights allowed, where Solver's set-up forbids them. */
  alternative?: TrainedSheet;
}

/**
 * The sheet to solve: the one that is named, or else the loss cell's, the active one, or the only one with a Solver
 * set-up.
 */
function homeSheet(graph: FormulaGraph, { sheet, loss }: SolveRunOptions): number {
  const { sheets, activeSheet } = graph.workbook;
  if (sheet !== undefined) {
    const number = graph.sheetNumber(sheet);
    if (number === undefined)
      throw noSuchSheet(
        sheet,
        sheets.map(({ name }) => name),
      );
    return number;
  }
  if (loss !== undefined) return areasIfAny(graph, loss, activeSheet)?.[0].sheet ?? activeSheet;
  const withSetup = sheets.flatMap((_, index) => (solverSetupOf(graph, index) ? index : []));
  if (withSetup.length === 0 || withSetup.includes(activeSheet)) return activeSheet;
  if (withSetup.length === 1) return withSetup[0];
  const names = withSetup.map((index) => quoted(sheets[index].name)).join(", ");
  throw new UserError("invalid-option", `Several sheets have a Solver set-up: ${names}. Choose one.`, {
    field: "sheet",
  });
}

/** Reads the sheets that may be needed: the active one, those that the options name, and those with a Solver set-up. */
export async function readGraph(
  reader: WorkbookReader,
  options: SolveRunOptions,
  sheetId?: string,
): Promise<FormulaGraph> {
  const words = [options.sheet, options.loss, options.weights].join().replaceAll("''", "'").toLowerCase();
  const sheetIds = (await reader.listSheets())
    .filter(
      ({ id, name, active, names }) =>
        id === sheetId ||
        active ||
        words.includes(name.toLowerCase()) ||
        (!options.loss && names.includes("solver_opt")),
    )
    .map(({ id }) => id);
  return new FormulaGraph(await reader.readWorkbook({ sheetIds }));
}

function* untilStopped<Result>(task: Task<never, Result>): Task<never, Result> {
  for (let step = task.next(); ; step = task.next()) {
    if (step.done) return step.value;
    if (yield) throw new UserError("stopped", "Stopped before training began. Nothing was changed.");
  }
}

/** Rebuilds a trained sheet's problem from the workbook as it is now. */
export async function problemAgain(reader: WorkbookReader, { sheetId, choices }: TrainedSheet): Promise<Problem> {
  const graph = await readGraph(reader, choices, sheetId);
  const sheet = graph.workbook.sheets.findIndex(({ id }) => id === sheetId);
  if (sheet < 0) throw sheetGone();
  return runTask(problemOf(graph, sheet, choices));
}

/** Whether Solver's non-negative option is an active constraint at the result, or the start broke it. */
function isNonNegativeActive(
  { lowerAllowingNegative, recording }: Problem,
  { weights, isUsed }: SearchResult,
): boolean {
  return !!lowerAllowingNegative?.some(
    (bound, index) =>
      bound === -Infinity && isUsed[index] && (weights[index] <= ACTIVE_TOLERANCE || recording.tape.values[index] < 0),
  );
}

/** Whether the difference would show, and is more than a search's own imprecision. */
function isClearlyBetter(loss: number, { goal, loss: other, startLoss }: Solution): boolean {
  const objectiveOf = (value: number): number =>
    goal === "minimum" ? value : goal === "maximum" ? -value : Math.abs(value - goal);
  return objectiveOf(other) - objectiveOf(loss) > 1e-6 * Math.abs(other) + 1e-9 * Math.abs(startLoss ?? 0);
}

export async function trainSheet(
  reader: WorkbookReader,
  runner: Runner,
  options: SolveRunOptions,
  { signal, onProgress }: RunOptions<SolveProgress> = {},
): Promise<TrainedSheet> {
  const graph = await readGraph(reader, options);
  const sheet = homeSheet(graph, options);
  const sheetId = graph.workbook.sheets[sheet].id;
  const problem = await runTask(untilStopped(problemOf(graph, sheet, options)), { signal });
  const search = (
    { recording, output, nodes, constraints, lower, upper, goal }: Problem,
    isAlternative: boolean,
  ): Promise<SearchResult> =>
    runner.run(
      "solve",
      { tape: recording.tape.data, output, nodes, constraints, lower, upper, goal, seed: options.seed ?? DEFAULT_SEED },
      { signal, onProgress: (progress) => onProgress?.({ ...progress, isAlternative }) },
    );
  const result = await search(problem, false);
  const solution = solutionOf(problem, result);
  const trained = { solution, problem, sheetId, choices: options };
  if (!problem.lowerAllowingNegative || signal?.aborted || !isNonNegativeActive(problem, result)) return trained;

  const relaxed = { ...problem, lower: problem.lowerAllowingNegative, lowerAllowingNegative: undefined };
  const other = await search(relaxed, true);
  if (other.outcome === "unbounded")
    solution.notes.push(
      `Solver's set-up keeps the weights at 0 or above. Without that, the loss has no ${problem.goal}.`,
    );
  if (other.outcome === "unbounded" || !isClearlyBetter(other.loss, solution)) return trained;
  solution.lossAllowingNegative = other.loss;
  const choices = { ...options, allowNegative: true };
  return { ...trained, alternative: { solution: solutionOf(relaxed, other), problem: relaxed, sheetId, choices } };
}

/** The cells of Solver's saved set-up on a sheet, as a user would type them. It reads no cell. */
export async function savedChoices(reader: WorkbookReader, sheetId: string): Promise<SolveChoices | undefined> {
  const graph = new FormulaGraph(await reader.readWorkbook({ sheetIds: [] }));
  const sheet = graph.workbook.sheets.findIndex(({ id }) => id === sheetId);
  const setup = sheet < 0 ? undefined : solverSetupOf(graph, sheet);
  const typed = (text = ""): string | undefined =>
    areasIfAny(graph, text, sheet)
      ?.map((area) => graph.address(area, sheet))
      .join(", ");
  return setup && { loss: typed(setup.loss), weights: typed(setup.weights), goal: setup.goal };
}

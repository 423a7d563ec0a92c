// Works out the sheet that its author meant: patches a copy of it, records that afresh, and judges it again.
import type { Task } from "../core/task";
import type { FormulaGraph } from "../formulas/graph";
import type { SheetArea, SheetCell } from "../formulas/workbook-snapshot";
import { brokenCells, missingRates, rateCellsOf } from "./broken-cells";
import { ACROSS, CellTape, distance, DOWN, groupedBy, offsetBetween, placeKey, shifted } from "./cell-tape";
import type { Diagnosis } from "./diagnosis";
import { discover, type Discovery, formulaCellsOf, type Scope } from "./discovery";
import { EditedGraph, filledInto, formulaIn, isSameFormula } from "./edited-graph";
import { type Examination, examine, placeOfPass } from "./examination";
import { type Network, trainedNetworks } from "./networks";
import { oddCells } from "./odd-cells";
import { isFault, type Patch } from "./patch";
import type { Fix } from "./trials";

export interface Review {
  /** The workbook as it is, and as it is with the patches. */
  original: CellTape;
  patched: CellTape;
  patches: Patch[];
  discovery: Discovery;
  /** Of the patched workbook. */
  examinations: Examination[];
  /** Every diagnosis that a patch came from. */
  diagnoses: Map<Patch, Diagnosis>;
  /** Odd cells with which the sheet is sound, as it is without them. */
  undecided?: Patch[];
}

const MOST_ROUNDS = 8;

/** A fix, filled into every iteration that has the faulty formula. */
function patchesOf({ tape, ...rest }: Network, from: number, fix: Fix, weight?: SheetArea): Patch[] {
  const network = { tape, ...rest };
  const { areas, origins } = fix.suspect;
  const right = formulaIn(fix.text, areas[0]);
  const places =
    network.kind === "update"
      ? Array.from({ length: network.passes.length + 1 }, (_, index) => placeOfPass(network, index))
      : [];
  const offsets = places.map((place) => offsetBetween(places[from], place));
  return areas.flatMap((area) => {
    const wrong = tape.formulaAt(area);
    const isCopy = (cell: SheetCell): boolean =>
      wrong
        ? isSameFormula(tape.formulaAt(cell), filledInto(tape.graph, wrong, area, cell))
        : tape.exists(cell) && !tape.formulaAt(cell) && tape.graph.shown(cell) === tape.value(origins[0]);
    const copies = offsets
      .map((offset) => shifted(area, offset))
      .filter((cell) => distance(cell, area) > 0 && isCopy(cell));
    return [area, ...copies].map((cell): Patch => ({
      area: { ...area, ...cell },
      entry: filledInto(tape.graph, right, area, cell),
      cause: "fix",
      change: fix.change,
      group: fix,
      weight,
      isForward: fix.isForward,
    }));
  });
}

function oddCellsOf(tape: CellTape, cells: readonly SheetCell[], networks: readonly Network[]): Patch[] {
  const generations = networks[0]?.generations ?? new Int32Array();
  const needed = tape.upstreamOf(networks.flatMap(({ passes }) => passes.flatMap(({ results }) => results)));
  const starts = new Set(networks.flatMap(({ passes }) => passes[0].weights));
  const rates = new Set(networks.slice(0, 20).flatMap(({ passes }) => rateCellsOf(passes[0])));
  return [
    ...groupedBy(
      cells,
      ({ sheet }) =>
        networks.find(({ passes }) => tape.cellOf(passes[0].results[0]).sheet === sheet)?.stride ??
        networks.find(({ stride }) => stride?.sheet)?.stride,
    ),
  ].flatMap(([stride, own]) => {
    // A slip in the first iterations can hide which way they run.
    const hasNetwork = networks.some(({ passes }) => tape.cellOf(passes[0].results[0]).sheet === own[0].sheet);
    const first = networks.find(
      ({ passes }) => passes.length === 1 && own.some(({ sheet }) => sheet === tape.cellOf(passes[0].results[0]).sheet),
    );
    const guess =
      first && offsetBetween(tape.cellOf(first.passes[0].weights[0]), tape.cellOf(first.passes[0].results[0]));
    const strides = stride ? [stride] : guess && hasNetwork ? [guess] : [DOWN, ACROSS];
    return strides.flatMap((step) => oddCells(tape, own, step, { generations, needed, starts, rates }));
  });
}

/** `mayGuess` lets a neighbour's formula stand in for a typed number. `known` are the original's networks. */
function* refine(
  original: CellTape,
  cells: readonly SheetCell[],
  scope: Scope,
  first: readonly Patch[],
  mayGuess: boolean,
  known?: Network[],
): Task<never, Review> {
  const patches = new Map(first.map((patch) => [placeKey(patch.area), patch]));
  const diagnoses = new Map<Patch, Diagnosis>();
  for (let round = 0; ; round++) {
    const entries = [...patches.values()].map(({ area, entry }): [SheetCell, Patch["entry"]] => [area, entry]);
    const added = entries
      .filter(([cell, entry]) => typeof entry !== "number" && !original.formulaAt(cell))
      .map(([{ sheet, row, column }]) => ({ sheet, row, column }));
    const patched =
      patches.size === 0 ? original : new CellTape(new EditedGraph(original.graph, entries), [...cells, ...added]);
    yield;
    const discovery = discover(patched, scope, patched === original ? known : undefined);
    const networks = [
      ...discovery.trained,
      ...discovery.single.map(({ network }) => network).filter(({ passes }) => passes[0].weights.length > 0),
    ];
    const examinations: Examination[] = [];
    for (const network of networks) examinations.push(yield* examine(network, discovery.loss));
    let isSettled = true;
    for (const { place, model, weight } of round === 0 && mayGuess
      ? networks.flatMap(({ typedOver }) => typedOver)
      : []) {
      const formula = patched.formulaAt(model);
      const entry = formula && filledInto(patched.graph, formula, model, place);
      if (entry)
        patches.set(placeKey(place), {
          area: patched.areaAt(place),
          entry,
          cause: "odd",
          guessedFor: patched.cellOf(weight),
        });
      isSettled &&= !entry;
    }
    for (const { network, diagnosis } of examinations) {
      if (!diagnosis || diagnosis.after.wrong > 0 || round === MOST_ROUNDS) continue;
      const { pass } = diagnosis.before.program;
      for (const fix of diagnosis.fixes) {
        const weight = fix.claims.length === 1 ? patched.areaOf(pass.weights[fix.claims[0]]) : undefined;
        for (const patch of patchesOf(network, pass.index, fix, weight)) {
          const earlier = patches.get(placeKey(patch.area));
          patch.isSecondTry = earlier?.cause === "fix";
          patch.heading = earlier?.heading;
          patches.set(placeKey(patch.area), patch);
          diagnoses.set(patch, diagnosis);
        }
      }
      isSettled &&= diagnosis.fixes.length === 0;
    }
    if (isSettled) return { original, patched, patches: [...patches.values()], discovery, examinations, diagnoses };
  }
}

export function* review(graph: FormulaGraph, scope: Scope): Task<never, Review> {
  const cells = formulaCellsOf(graph, scope.sheets);
  const original = new CellTape(graph, cells);
  yield;
  const networks = trainedNetworks(original);
  const broken = [...brokenCells(original, cells), ...networks.flatMap(missingRates)];
  const odd = oddCellsOf(original, cells, networks);
  const result = yield* refine(original, cells, scope, [...broken, ...odd], true, networks);
  const isClear = ({ examinations }: Review): boolean =>
    examinations.length > 0 && examinations.every(({ diagnosis, latest }) => latest && !diagnosis);
  const reversible = odd.filter(
    (patch) =>
      patch.isReversible &&
      !broken.some(({ area }) => distance(area, patch.area) === 0) &&
      (!isClear(result) || (result.patches.includes(patch) && isFault(result, patch))),
  );
  if (reversible.length > 0) {
    const other = yield* refine(
      original,
      cells,
      scope,
      [...broken, ...odd.filter((patch) => !reversible.includes(patch))],
      false,
      networks,
    );
    // If the sheet agrees with itself either way, the numbers can't say which formula was meant.
    if (isClear(other) && other.diagnoses.size === 0)
      return { ...other, undecided: isClear(result) && result.diagnoses.size === 0 ? reversible : [] };
  }
  if (![...odd, ...result.patches].some(({ cause }) => cause === "odd") || isClear(result)) return result;
  // What looked odd may have been meant.
  const without = yield* refine(original, cells, scope, broken, false, networks);
  return isClear(without) || odd.length === 0 ? without : result;
}

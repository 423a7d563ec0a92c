// Works out the sheet that its author meant: patches a copy of it, records that afresh, and judges it again.
import { type Task } from "../../core/task";
import { type FormulaGraph } from "../../formulas/graph";
import { type SheetCell } from "../../formulas/workbook-snapshot";
import { CellTape, hasCircle } from "../cells/cell-tape";
import { groupedBy } from "../cells/collections";
import { EditedGraph, filledInto } from "../cells/edited-graph";
import { ACROSS, distance, DOWN, offsetBetween, placeKey } from "../cells/geometry";
import { type Diagnosis } from "../diagnosis/diagnosis";
import { type Rival } from "../diagnosis/explanations";
import { discover, type Discovery, formulaCellsOf, type Scope } from "../discovery/discovery";
import { generationsOf, type Network } from "../discovery/network";
import { trainedNetworks } from "../discovery/networks";
import { brokenCells, missingRates, rateCellsOf } from "./broken-cells";
import { cutsOfCircle } from "./circles";
import { withMisreadsMarked } from "./equal-weights";
import { type Examination, examine } from "./examination";
import { patchesOf } from "./fix-patches";
import { misalignedUpdates } from "./misaligned-updates";
import { oddCells } from "./odd-cells";
import { isFault, type Patch } from "./patch";
import { slidingReferences } from "./sliding-references";
import { adoptTypedCopies } from "./typed-copies";
import { updatedWeightsRead } from "./updated-weights";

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

const MOST_ROUNDS = 5;

function oddCellsOf(tape: CellTape, cells: readonly SheetCell[], networks: readonly Network[]): Patch[] {
  const generations = generationsOf(networks);
  const needed = tape.upstreamOf(networks.flatMap(({ passes }) => passes.flatMap(({ results }) => results)));
  const starts = new Set(networks.flatMap(({ passes }) => passes[0].weights));
  const rates = new Set(networks.slice(0, 20).flatMap(({ passes }) => rateCellsOf(passes[0])));
  const odd = [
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
  return withMisreadsMarked(tape, odd, starts);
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
    for (const [key, odd] of patches) {
      // The run that a cell was held to may be at fault itself.
      const model = odd.model && patches.get(placeKey(odd.model));
      if (model && typeof model.entry !== "number")
        patches.set(key, { ...odd, entry: filledInto(original.graph, model.entry, model.area, odd.area) });
    }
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
    networks.forEach(adoptTypedCopies);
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
    for (const { diagnosis } of examinations) {
      if (!diagnosis || (diagnosis.after.wrong > 0 && diagnosis.culprits.length === 0) || round === MOST_ROUNDS)
        continue;
      const replaced = new Set<Diagnosis>();
      for (const fix of diagnosis.fixes) {
        for (const patch of patchesOf(diagnosis.before, fix)) {
          const earlier = patches.get(placeKey(patch.area));
          patch.isSecondTry = earlier?.cause === "fix";
          patch.heading = earlier?.heading;
          if (earlier && diagnoses.has(earlier)) replaced.add(diagnoses.get(earlier) as Diagnosis);
          patches.set(placeKey(patch.area), patch);
          diagnoses.set(patch, diagnosis);
        }
      }
      // Changing a cell again does not settle whether it was the one to change.
      const isElsewhere = ({ fix, givesSameNumbers }: Rival): boolean =>
        !givesSameNumbers && !patches.has(placeKey(fix.suspect.areas[0]));
      for (const { rivals } of replaced) diagnosis.rivals.push(...rivals.filter(isElsewhere));
      isSettled &&= diagnosis.fixes.length === 0;
    }
    if (isSettled) return { original, patched, patches: [...patches.values()], discovery, examinations, diagnoses };
  }
}

function isClear({ examinations }: Review): boolean {
  return examinations.length > 0 && examinations.every(({ diagnosis, latest }) => latest && !diagnosis);
}

function faultsIn(review: Review): number {
  return new Set(review.patches.filter((patch) => isFault(review, patch)).map((patch) => patch.group ?? patch)).size;
}

/** Any reference in a circle would break it. The one that slipped is the one whose correction leaves the sheet sound. */
function* openingOf(
  result: Review,
  refined: (patches: Patch[]) => Task<never, Review>,
  known: Patch[],
): Task<never, Patch[]> {
  const cuts = cutsOfCircle(result.patched);
  for (const { patches: cut, isEvident } of cuts) {
    const places = new Set(cut.map(({ area }) => placeKey(area)));
    const opened = yield* refined([...known.filter(({ model }) => !model || !places.has(placeKey(model))), ...cut]);
    const fixed = opened.patches.filter(({ cause }) => cause === "fix");
    const isRestored = ({ area, change }: Patch): boolean =>
      places.has(placeKey(area)) &&
      (change?.kind === "fill" || (change?.kind === "reference" && !Number.isFinite(Number(change.to))));
    if (isClear(opened) && fixed.length > 0 && fixed.every(isRestored)) return cut;
    if (isEvident && !cuts[1]?.isEvident && !hasCircle(opened.patched) && opened.examinations.length > 0) return cut;
  }
  return [];
}

export function* review(graph: FormulaGraph, scope: Scope): Task<never, Review> {
  const cells = formulaCellsOf(graph, scope.sheets);
  const original = new CellTape(graph, cells);
  yield;
  const networks = trainedNetworks(original);
  let odd = oddCellsOf(original, cells, networks);
  // A text in a filled run is no heading.
  const oddPlaces = new Set(odd.map(({ area }) => placeKey(area)));
  const broken = [
    ...brokenCells(original, cells).filter(({ heading }) => !heading || !oddPlaces.has(placeKey(heading))),
    ...networks.flatMap(missingRates),
    ...networks.flatMap(slidingReferences),
  ];
  const refined = (patches: Patch[], mayGuess = false): Task<never, Review> =>
    refine(original, cells, scope, patches, mayGuess, networks);
  let result = yield* refined([...broken, ...odd], true);
  // Giving an odd cell its run's formula can make a circle that the sheet does not have.
  const cut = hasCircle(original) ? yield* openingOf(result, refined, [...broken, ...odd]) : [];
  if (cut.length > 0) {
    odd = odd.filter(({ model }) => !cut.some(({ area }) => model && distance(area, model) === 0));
    broken.push(...cut);
    result = yield* refined([...odd, ...broken]);
  }

  // These slips change what seems to be a weight, or an iteration, so they are tried on the whole sheet.
  for (const suppose of isClear(result) && result.diagnoses.size === 0 ? [] : [misalignedUpdates, updatedWeightsRead]) {
    const supposed = networks.flatMap(suppose);
    const other = supposed.length > 0 ? yield* refined([...broken, ...odd, ...supposed]) : undefined;
    if (other && isClear(other) && (other.diagnoses.size === 0 || (suppose === updatedWeightsRead && !isClear(result))))
      return other;
  }

  // At the ends of a run, the odd cell may be the right one.
  const reversible = odd.filter(
    (patch) =>
      patch.isReversible &&
      !broken.some(({ area }) => distance(area, patch.area) === 0) &&
      (!isClear(result) || !result.patches.includes(patch) || isFault(result, patch)),
  );
  if (reversible.length > 0) {
    const other = yield* refined([...broken, ...odd.filter((patch) => !reversible.includes(patch))]);
    // If the sheet agrees with itself either way, the numbers can't say which formula was meant.
    if (isClear(other) && other.diagnoses.size === 0)
      return { ...other, undecided: isClear(result) && result.diagnoses.size === 0 ? reversible : [] };
    // If the run's formula had to be changed in its turn, the odd cell was right.
    const wasRight = reversible.every((patch) => !result.patches.includes(patch));
    if (isClear(other) && (!isClear(result) || faultsIn(other) < faultsIn(result) + Number(wasRight))) return other;
  }
  if (![...odd, ...result.patches].some(({ cause }) => cause === "odd") || isClear(result)) return result;
  // What looked odd may have been meant.
  const without = yield* refined(broken);
  return isClear(without) || odd.length === 0 ? without : result;
}

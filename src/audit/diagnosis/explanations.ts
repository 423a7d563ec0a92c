// How unlikely an explanation is: the size of its edits, and how untidy a sheet they leave.
import { type Agreement } from "../agreement/agreement";
import { hasLossLabel, hasRateLabel, labelOf } from "../agreement/objectives";
import { type Program } from "../agreement/program";
import { isClose } from "../agreement/signatures";
import { groupedBy } from "../cells/collections";
import { formulaIn } from "../cells/edited-graph";
import { anchored, shapeOf } from "../cells/edits";
import { LABELS } from "../cells/labels";
import { strangenessOf, unreadCells } from "./irregularities";
import { type Fix } from "./trials";

export interface Explanation {
  fixes: Fix[];
  before: Agreement;
  after: Agreement;
  /** The cells to blame for what the fixes leave wrong, if that is clear. Nodes of `after`. */
  culprits: number[];
  cost: number;
}

/** A fix from another explanation than the best. */
export interface Rival {
  fix: Fix;
  /** How much more that explanation costs. One small edit costs 1. */
  margin: number;
  /** In the pass that was diagnosed. They may still differ in another. */
  givesSameNumbers: boolean;
}

/** An explanation that costs this much more than the best is no rival to it. */
export const WIDEST_MARGIN = 1.1;
const COST_OF_A_WRONG_CLAIM = 4;
/** A slip that no edit undoes. */
const COST_OF_A_CULPRIT = 3.5;
const COST_OF_DISCARDING = 1;

/** The new formula of each cell that the fixes change. */
export function editedTexts(fixes: readonly Fix[]): Map<number, string> {
  return new Map(
    fixes.flatMap(({ suspect: { origins, areas }, edits }) =>
      origins.map(
        (origin, index) => [origin, edits[Math.floor((index * areas.length) / origins.length)].text] as const,
      ),
    ),
  );
}

/** How untidy the pass is: unusual parts, cells that feed nothing, and formulas that are unlike any other. */
function untidiness(agreement: Agreement, fixes: readonly Fix[]): number {
  const { program, objective, claims, factor, forward } = agreement;
  const { cellTape: tape } = program;
  const edited = editedTexts(fixes);
  const [keys, shapes] = [new Set<string>(), new Set<string>()];
  for (const origin of program.cells.map((cell) => program.origins[cell])) {
    const text = edited.get(origin);
    keys.add((text ? formulaIn(text, tape.areaOf(origin)) : tape.formulaOf(origin))?.key ?? "");
    shapes.add(text ? shapeOf(text) : tape.shapeOf(origin));
  }
  const isIdleLink = (cell: number): boolean =>
    tape.shapeOf(program.origins[cell]) !== "=_0" &&
    program.owners[cell] !== -1 &&
    program.kinds[program.source(cell)] === "operation" &&
    program.source(cell) !== cell;
  // A step, which has the rate in it, is called "dw" with either sign.
  const isMislabelled = ({ rule }: (typeof claims)[number]): boolean =>
    !!rule?.gradient &&
    rule.gradient.scale < 0 &&
    !isClose(rule.gradient.scale, rule.gain) &&
    program.isCell(rule.gradient.node) &&
    LABELS.derivative.test(labelOf(program, program.origins[rule.gradient.node]));
  const rates = [...new Set(claims.flatMap((claim) => claim.rates))].filter((rate) => program.isCell(rate));
  const gradients = claims.flatMap(({ rule }) => rule?.gradient ?? []);
  const ownScales = gradients.flatMap(({ scale, isOwnCell }) => (isOwnCell ? Math.abs(scale).toPrecision(4) : []));
  const isTotal = (cell: number): boolean => /total/i.test(labelOf(program, program.origins[cell]));
  const totals =
    objective.kind === "cells" ? program.cells.filter((cell) => program.owners[cell] === -1 && isTotal(cell)) : [];
  return (
    strangenessOf(agreement) +
    1.2 * Number(totals.length > 0 && !totals.some((cell) => forward[cell] && program.source(cell) === cell)) +
    0.7 * unreadCells(program).filter((cell) => !hasLossLabel(program, program.origins[cell])).length +
    0.4 * shapes.size +
    0.4 * keys.size +
    0.4 * new Set(program.cells.filter(isIdleLink).map((cell) => tape.formulaOf(program.origins[cell]))).size +
    1.2 * Number(claims.some(isMislabelled)) +
    0.5 * Number(!rates.some((rate) => hasRateLabel(program, program.origins[rate]))) +
    0.8 * new Set(gradients.map(({ scale }) => Math.sign(scale))).size +
    0.8 * Math.max(1, new Set(ownScales).size) +
    0.5 * Number(factor !== undefined && !isClose(Math.abs(factor), 1))
  );
}

/** What the iterations on either side read, other than by copies of the `edited` cells' formulas. */
function readByNeighbours({ cellTape: tape, pass }: Program, edited: Iterable<number>): Set<number> {
  const shapes = new Set([...edited].map((origin) => tape.shapeOf(origin)));
  const readers = [pass.index - 1, pass.index + 1].flatMap((index) => {
    const { cells = [], results = [] } = pass.network.passes[index] ?? {};
    return [...cells, ...results];
  });
  const reads = readers.flatMap((cell) => (shapes.has(tape.shapeOf(cell)) ? [] : tape.cellsRead(cell)));
  return new Set(reads.map((read) => tape.source(read)));
}

/** How much of the sheet the fixes put out of use: the given cells that are no longer read, and weights that stop moving. */
export function discardedBy({ before, after, fixes }: Pick<Explanation, "before" | "after" | "fixes">): {
  cells: number;
  weights: number;
} {
  const { origins, kinds, cellTape: tape } = before.program;
  const edited = editedTexts(fixes);
  const isDropped = (origin: number, node: number): boolean =>
    kinds[node] === "data" &&
    after.program.indexOf(origin) === undefined &&
    !edited.has(origin) &&
    tape.graph.shown(tape.cellOf(origin)) !== null;
  const dropped = origins.filter(isDropped);
  const kept = dropped.length > 0 ? readByNeighbours(before.program, edited.keys()) : undefined;
  return {
    cells: dropped.filter((origin) => !kept?.has(origin)).length,
    weights: after.claims.filter(({ status }, claim) => status === "idle" && before.claims[claim].status === "wrong")
      .length,
  };
}

export function explanationOf(before: Agreement, fixes: Fix[], after: Agreement, culprits: number[] = []): Explanation {
  const { cellTape: tape, origins } = after.program;
  // One slip is often made in several like formulas.
  const slips = groupedBy(fixes, ({ suspect, text, change }) => {
    const wrong = change.kind === "reference" ? change.from : "";
    return `${shapeOf(suspect.text)} ${shapeOf(text)} ${change.kind} ${wrong}`;
  });
  const edits = [...slips.values()].reduce(
    (total, [{ cost }, ...copies]) => total + cost + Math.min(0.9, 0.3 * copies.length),
    0,
  );
  const unexplained =
    culprits.length > 0
      ? COST_OF_A_CULPRIT * new Set(culprits.map((cell) => tape.shapeOf(origins[cell]))).size
      : COST_OF_A_WRONG_CLAIM * (after.wrong > 0 ? 2 + after.wrong : 0);
  const { cells, weights } = discardedBy({ before, after, fixes });
  const discarded =
    COST_OF_DISCARDING * (Number(cells > 0 && strangenessOf(after) >= strangenessOf(before)) + Math.sign(weights));
  return { fixes, before, after, culprits, cost: edits + unexplained + discarded + untidiness(after, fixes) };
}

function giveSameNumbers({ after: a }: Explanation, { after: b }: Explanation): boolean {
  return a.program.cells.every((cell) => {
    const other = b.program.indexOf(a.program.origins[cell]);
    return (
      other === undefined ||
      a.program.probes.every(
        (values, probe) =>
          !(Math.abs(values[cell] - b.program.probes[probe][other]) > 1e-9 * Math.abs(values[cell]) + 1e-15),
      )
    );
  });
}

/** Whether one pass is made to read what the other does, each way round, and as usual a network is left. Tidiness can't choose. */
function isMirrorImage(best: Explanation, other: Explanation): boolean {
  const exchanges = ({ fixes }: Explanation, isReversed: boolean): string[] =>
    fixes.map(({ change, isForward }) => {
      if (change.kind !== "reference") return "";
      const [from, to] = [change.from, change.to].map((reference) => anchored(reference, "__"));
      return isReversed ? `${!isForward} ${to} ${from}` : `${isForward} ${from} ${to}`;
    });
  return (
    exchanges(best, false).some((own) => own !== "" && exchanges(other, true).includes(own)) &&
    other.after.wrong === 0 &&
    other.fixes.length === best.fixes.length &&
    strangenessOf(other.after) <= strangenessOf(best.after) &&
    discardedBy(other).cells <= discardedBy(best).cells
  );
}

/** The fixes in which other explanations differ from the best. */
export function rivalsOf(best: Explanation, others: readonly Explanation[]): Rival[] {
  const isShared = (fix: Fix): boolean =>
    best.fixes.some(({ suspect, text }) => suspect.origins[0] === fix.suspect.origins[0] && text === fix.text);
  return others.flatMap((other) => {
    const margin = Math.min(other.cost - best.cost, isMirrorImage(best, other) ? 1 : Infinity);
    const fixes = margin < WIDEST_MARGIN ? other.fixes.filter((fix) => !isShared(fix)) : [];
    const givesSameNumbers = fixes.length > 0 && giveSameNumbers(best, other);
    return fixes.map((fix) => ({ fix, margin, givesSameNumbers }));
  });
}

// Explains why a pass disagrees: by the fewest and smallest slips that leave the most usual network.
import { type Task } from "../../core/task";
import { type Agreement, agreementOf, isSound } from "../agreement/agreement";
import { type Program } from "../agreement/program";
import { groupedBy } from "../cells/collections";
import { discardedBy, type Explanation, explanationOf, type Rival, rivalsOf } from "./explanations";
import { irregularitiesOf, weightsBehind } from "./irregularities";
import { References } from "./references";
import { type Budget, type Fix, SMALL_PROGRAM, Trials } from "./trials";

export interface Diagnosis extends Explanation {
  rivals: Rival[];
}

export interface DiagnosisOptions {
  /** The multiple of the gradient that earlier passes used. */
  factor?: number;
  /** Only the loss is in question: the updates are known to agree with some other objective. */
  onlyLoss?: boolean;
  /** Only another iteration's formulas are tried. */
  onlyFills?: boolean;
}

/** About a second's work. */
const BUDGET = 3_000_000;
const MOST_ROUNDS = 30;
const MOST_RIVALS = 24;
const MOST_PRUNED = 4;
const MOST_FORWARD_SLIPS = 4;
/** Up to this many nodes, the forward pass is searched even if a backward fix explains everything. */
const TINY_PROGRAM = 60;

/** Whether a new formula would put right more than the small edits to the same claims do. */
function outdoes(all: readonly Fix[], small: readonly Fix[]): boolean {
  return small.every((own) => all.some(({ gain, claims }) => gain > own.gain && claims.includes(own.claims[0])));
}

class Search {
  readonly found: Explanation[] = [];
  readonly rivals = new Map<Fix, Rival[]>();
  private readonly references: References;

  constructor(
    private readonly start: Agreement,
    private readonly budget: Budget,
    private readonly options: DiagnosisOptions,
  ) {
    this.references = new References(start.program);
  }

  trialsOf(agreement: Agreement): Trials {
    const anchor = agreement.claims.findIndex(({ status }) => status === "right");
    return new Trials(
      agreement,
      this.references,
      this.budget,
      this.options.factor === undefined && anchor >= 0 ? { anchor } : this.options,
    );
  }

  /** Corrects the backward pass and the updates, the fixes that put most right first. */
  *backward(
    from: Agreement,
    earlier: readonly Fix[],
    admits: (fix: Fix) => boolean = () => true,
  ): Task<never, Explanation> {
    let [agreement, fixes] = [from, [...earlier]];
    for (let round = 0; agreement.wrong > 0 && round < MOST_ROUNDS && this.budget.left > 0; round++) {
      yield;
      const trials = this.trialsOf(agreement);
      const done = new Set(fixes.flatMap(({ suspect }) => suspect.origins));
      const culprits = agreement.right > 0 ? trials.departures.culprits() : [];
      if (culprits.length > 0) this.found.push(explanationOf(this.start, fixes, agreement, culprits));
      const options = trials
        .backwardFixes()
        .filter((fix) => admits(fix) && !fix.suspect.origins.some((origin) => done.has(origin)));
      // A small edit may become clear once another slip is out of the way.
      const small = options.filter(({ change }) => change.kind !== "rewrite");
      const chosen = this.choose(
        trials,
        small.some(({ gain }) => gain >= 1) && !outdoes(options, small) ? small : options,
        fixes,
      );
      const after = chosen.length > 0 ? trials.judge(chosen) : agreement;
      if (chosen.length === 0 || after.wrong > agreement.wrong) break;
      [agreement, fixes] = [after, [...fixes, ...chosen]];
    }
    const explanation = this.pruned(explanationOf(this.start, fixes, agreement));
    this.found.push(explanation);
    return explanation;
  }

  /** An edit that helped early on may only have made up for a slip that was found later. */
  private pruned(explanation: Explanation): Explanation {
    const { fixes, after } = explanation;
    if (!isSound(after) || fixes.length < 2 || fixes.length > MOST_PRUNED) return explanation;
    const trials = this.trialsOf(this.start);
    for (const fix of fixes) {
      const others = fixes.filter((other) => other !== fix);
      const without = trials.judge(others);
      if (isSound(without) && without.right >= after.right)
        return this.pruned(explanationOf(this.start, others, without));
    }
    return explanation;
  }

  /** Supposes that the backward pass is right for a network a few small edits away. */
  *forward(from: Agreement, earlier: readonly Fix[]): Task<never, void> {
    let [agreement, fixes] = [from, [...earlier]];
    for (let slips = 0; agreement.wrong > 0 && slips < MOST_FORWARD_SLIPS && this.budget.left > 0; slips++) {
      yield;
      const trials = this.trialsOf(agreement);
      const done = new Set(fixes.flatMap(({ suspect }) => suspect.origins));
      const options = trials.forwardFixes(
        this.forwardSuspects(agreement).filter((cell) => !done.has(agreement.program.origins[cell])),
      );
      const most = Math.max(...options.map(({ gain }) => gain));
      const explanations = options
        .filter(({ gain }) => gain >= most)
        .slice(0, MOST_RIVALS)
        .map((fix) => explanationOf(this.start, [...fixes, fix], trials.judge([fix])))
        .sort((a, b) => a.cost - b.cost);
      if (explanations.length === 0) return;
      const [best, ...others] = explanations;
      this.rivals.set(best.fixes[fixes.length], rivalsOf(best, others));
      [agreement, fixes] = [best.after, best.fixes];
      if (this.options.onlyLoss) this.found.push(best);
      else if (
        (yield* this.backward(agreement, fixes)).after.wrong === 0 &&
        irregularitiesOf(agreement).length === 0 &&
        agreement.wrong > 0 &&
        slips > 0
      )
        return;
    }
  }

  /** A formula of the forward pass that reads the same numbers as a fixed one may be the one that misreads them. */
  mirror({ fixes, after: { program: fixed } }: Explanation): void {
    const { program, forward } = this.start;
    const givenTo = (own: Program, origin: number): number[] =>
      own.cellsRead(own.indexOf(origin) ?? 0).flatMap((read) => (own.varies[read] ? [] : own.origins[read]));
    const given = new Set(fixes.flatMap(({ suspect }) => suspect.origins.flatMap((origin) => givenTo(fixed, origin))));
    const readers = program.cells.filter(
      (cell) => forward[cell] && givenTo(program, program.origins[cell]).some((read) => given.has(read)),
    );
    const trials = this.trialsOf(this.start);
    for (const fix of readers.length > 0 ? trials.forwardFixes(readers).slice(0, MOST_RIVALS) : [])
      this.found.push(explanationOf(this.start, [fix], trials.judge([fix])));
  }

  /** The unusual cells first, and then those whose weights are most nearly the ones at fault. */
  private forwardSuspects(agreement: Agreement): number[] {
    const { program, forward, claims } = agreement;
    const unusual = new Set(irregularitiesOf(agreement).map(({ node }) => node));
    const unused = program.weights.filter((weight) => !forward[weight]);
    const isFormula = (node: number): boolean =>
      program.isCell(node) && program.kinds[node] !== "weight" && !!program.cellTape.formulaOf(program.origins[node]);
    const cells = [...program.origins.keys()].filter(
      (node) => forward[node] && isFormula(node) && !(this.options.onlyLoss && program.owners[node] !== -1),
    );
    const scored = cells.map((cell) => {
      const weights = program.size > 20 * SMALL_PROGRAM ? [] : [...weightsBehind(program, cell), ...unused];
      const wrong = weights.filter((weight) => claims[weight].status === "wrong").length;
      const right = weights.filter((weight) => claims[weight].status === "right").length;
      return {
        cell,
        score: wrong / (agreement.wrong + 0.5 * right) + (unusual.has(cell) ? 1 : 0) + (program.varies[cell] ? 0 : 0.3),
      };
    });
    return scored.sort((a, b) => b.score - a.score).map(({ cell }) => cell);
  }

  /** Fixes that touch different claims. Of several for the same claims, the one that leaves the tidiest sheet. */
  private choose(trials: Trials, options: readonly Fix[], earlier: readonly Fix[]): Fix[] {
    const chosen: Fix[] = [];
    const taken = new Set<number>();
    const groups = [...groupedBy(options, ({ claims, gain }) => `${gain} ${[...claims].sort()}`).values()];
    for (const group of groups.sort(([a], [b]) => b.gain - a.gain || a.cost - b.cost)) {
      if (group[0].claims.some((claim) => taken.has(claim))) continue;
      let [best] = group.sort((a, b) => a.cost - b.cost);
      if (group.length > 1 && trials.agreement.program.size <= SMALL_PROGRAM) {
        const explanations = group
          .slice(0, MOST_RIVALS)
          .map((fix) => explanationOf(this.start, [...earlier, fix], trials.judge([fix])))
          .sort((a, b) => a.cost - b.cost);
        const [first, ...others] = explanations;
        best = first.fixes[earlier.length];
        this.rivals.set(best, rivalsOf(first, others));
      }
      chosen.push(best);
      for (const claim of best.claims) taken.add(claim);
      // Until some claim is right, each fix sets a scale of its own.
      if (trials.agreement.right === 0) break;
    }
    return chosen;
  }
}

/** `agreements` are of one program with the likeliest objectives. */
export function* diagnose(agreements: readonly Agreement[], options: DiagnosisOptions = {}): Task<never, Diagnosis> {
  const searches: Search[] = [];
  const [{ program, objective, rivals: otherScales, wrong }] = agreements;
  const others =
    options.factor === undefined && !options.onlyLoss && wrong > 1 - Number(agreements[0].right === 1)
      ? otherScales.slice(0, 1)
      : [];
  const starts = [
    agreements[0],
    ...others.map((anchor) => agreementOf(program, objective, { anchor })),
    ...agreements.slice(1),
  ];
  const isLoss = (origin: number): boolean => objective.kind === "cells" && objective.cells.includes(origin);
  const cheapest = (): Explanation =>
    searches
      .flatMap(({ found }) => found)
      .filter(({ after }) => after.objective === starts[0].objective || isSound(after))
      .sort((a, b) => a.cost - b.cost)[0];
  for (const start of starts) {
    // Another objective is tried only if the first can't be made to agree as it stands.
    if (
      start.objective !== objective &&
      isSound(cheapest().after) &&
      !cheapest().fixes.some(({ isForward, suspect }) => isForward && isLoss(suspect.origins[0])) &&
      !irregularitiesOf(cheapest().after).some(({ isGrave }) => isGrave)
    )
      break;
    const budget = { left: BUDGET + 300 * program.size };
    const search = new Search(start, budget, options);
    searches.push(search);
    if (options.onlyLoss) search.found.push(explanationOf(start, [], start));
    const backward = options.onlyLoss ? search.found[0] : yield* search.backward(start, []);
    const isUphill = start.right === 0 && start.claims.every(({ rule, status }) => rule || status === "idle");
    if (isUphill && !options.onlyLoss)
      yield* search.backward(start, [], ({ suspect }) => program.pass.results.includes(suspect.origins[0]));
    const { cells, weights } = discardedBy(backward);
    const isRegular = cells + weights === 0 && irregularitiesOf(start).length === 0;
    const isSimple = (backward.fixes.length === 1 && backward.fixes[0].cost < 1.5) || program.size > SMALL_PROGRAM;
    budget.left = isSound(backward.after) && isRegular ? BUDGET / 4 : BUDGET;
    // A sign is as easily wrong in an error that the loss reads too, and in a tiny network nothing shows what is usual.
    const isSettled = isSound(backward.after) && isRegular && isSimple && !isUphill && program.size > TINY_PROGRAM;
    if (!isSettled) yield* search.forward(start, []);
    else if (program.size <= SMALL_PROGRAM) search.mirror(backward);
    if (backward.fixes.length > 0 && !isSound(cheapest().after)) {
      budget.left = BUDGET / 2;
      yield* search.forward(backward.after, backward.fixes);
    }
  }

  // Updates that follow some other loss may do so through a slip of their own.
  if (options.onlyLoss && isSound(cheapest().after)) {
    const { before } = cheapest();
    const search = new Search(before, { left: BUDGET }, options);
    if (isSound((yield* search.backward(before, [])).after)) searches.push(search);
  }

  const best = cheapest();
  const search = searches.find(({ found }) => found.includes(best)) as Search;
  const found = searches.flatMap((own) => own.found);
  return { ...best, rivals: [...rivalsOf(best, found), ...best.fixes.flatMap((fix) => search.rivals.get(fix) ?? [])] };
}

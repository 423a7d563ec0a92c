// Explains why a pass disagrees: by the fewest and smallest slips that leave the most usual network.
import type { Task } from "../core/task";
import { type Agreement, agreementOf, isSound } from "./agreement";
import { groupedBy } from "./cell-tape";
import { formulaIn } from "./edited-graph";
import { shapeOf } from "./edits";
import { irregularitiesOf, type Irregularity, oddInForm, unreadCells, weightsBehind } from "./irregularities";
import { LABELS } from "./labels";
import { labelOf } from "./objectives";
import { References } from "./references";
import { isClose } from "./signatures";
import { type Budget, type Fix, SMALL_PROGRAM, Trials } from "./trials";

export interface Explanation {
  fixes: Fix[];
  before: Agreement;
  after: Agreement;
  cost: number;
}

export interface Diagnosis extends Explanation {
  /** Other fixes that are about as likely, and give other numbers. */
  rivals: Fix[];
  /** What is still unusual in the part of the forward pass that the fixes rely on. */
  doubts: Irregularity[];
  /** Where the backward pass first departs, if the fixes leave any of it wrong. Nodes of `after`. */
  departures: number[];
  /** Nothing in the forward pass or the loss is out of the ordinary. */
  isForwardUsual: boolean;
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
const KEEPS_FORM = ["reference", "anchor", "swap", "fill", "transpose"];
const MOST_FORWARD_SLIPS = 4;
/** Explanations whose costs differ by less are about as likely. */
const MARGIN = 0.25;
const COST_OF_A_WRONG_CLAIM = 4;
const COST_OF_DISCARDING = 1;

/** How untidy the pass is: unusual parts, cells that feed nothing, and formulas that are unlike any other. */
function untidiness(agreement: Agreement, fixes: readonly Fix[]): number {
  const { program, claims, factor } = agreement;
  const { cellTape: tape } = program;
  const edited = new Map(
    fixes.flatMap(({ suspect, text }) =>
      suspect.origins.map((origin) => [origin, formulaIn(text, suspect.areas[0])] as const),
    ),
  );
  const formulas = program.cells.flatMap(
    (cell) => edited.get(program.origins[cell]) ?? tape.formulaOf(program.origins[cell]) ?? [],
  );
  const keys = new Map(formulas.map((formula) => [formula.key, formula]));
  const shapes = new Set([...keys.values()].map((formula) => shapeOf(formula.textAt({ row: 1e5, column: 5000 }))));
  const isMislabelled = ({ rule }: (typeof claims)[number]): boolean =>
    !!rule?.gradient &&
    rule.gradient.scale < 0 &&
    program.isCell(rule.gradient.node) &&
    LABELS.derivative.test(labelOf(program, program.origins[rule.gradient.node]));
  return (
    irregularitiesOf(agreement).reduce((total, { isGrave }) => total + (isGrave ? 2 : 1), 0) +
    0.4 * oddInForm(agreement).length +
    0.7 * unreadCells(program).length +
    0.4 * shapes.size +
    0.3 * keys.size +
    0.8 * Number(claims.some(isMislabelled)) +
    0.8 * new Set(claims.flatMap(({ rule }) => (rule?.gradient ? Math.sign(rule.gradient.scale) : []))).size +
    0.5 * Number(factor !== undefined && !isClose(Math.abs(factor), 1))
  );
}

/** How much of the sheet the fixes put out of use: the numbers that are no longer read, and weights that stop moving. */
export function discardedBy({ before, after }: Pick<Explanation, "before" | "after">): {
  numbers: number;
  weights: number;
} {
  const { origins, kinds, cellTape: tape } = before.program;
  const isDropped = (origin: number, node: number): boolean =>
    kinds[node] === "data" &&
    after.program.indexOf(origin) === undefined &&
    typeof tape.graph.workbook.sheets[tape.cellOf(origin).sheet].value(tape.cellOf(origin)) === "number";
  return {
    numbers: origins.filter(isDropped).length,
    weights: after.claims.filter(({ status }, claim) => status === "idle" && before.claims[claim].status === "wrong")
      .length,
  };
}

function explanationOf(before: Agreement, fixes: Fix[], after: Agreement): Explanation {
  const { cellTape: tape } = before.program;
  const formulas = groupedBy(
    fixes,
    ({
      suspect: {
        areas: [area],
      },
      text,
    }) => `${tape.formulaAt(area)?.key} ${formulaIn(text, area).key}`,
  );
  const edits = [...formulas.values()].reduce(
    (total, [{ cost }, ...copies]) => total + cost + Math.min(0.3, 0.1 * copies.length),
    0,
  );
  const unexplained = after.wrong > 0 ? COST_OF_A_WRONG_CLAIM * (2 + after.wrong) : 0;
  const { numbers, weights } = discardedBy({ before, after });
  const discarded = COST_OF_DISCARDING * (Math.sign(numbers) + Math.sign(weights));
  return { fixes, before, after, cost: edits + unexplained + discarded + untidiness(after, fixes) };
}

function giveSameNumbers({ after: a }: Explanation, { after: b }: Explanation): boolean {
  return a.program.cells.every((cell) => {
    const other = b.program.indexOf(a.program.origins[cell]);
    return (
      other === undefined ||
      [1, 2].every((probe) => isClose(a.program.probes[probe][cell], b.program.probes[probe][other], 1e-15))
    );
  });
}

class Search {
  readonly found: Explanation[] = [];
  readonly rivals = new Map<Fix, Fix[]>();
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
      const options = trials.backwardFixes().filter((fix) => admits(fix) && !done.has(fix.suspect.origins[0]));
      const chosen = this.choose(trials, options, fixes);
      const after = chosen.length > 0 ? trials.judge(chosen) : agreement;
      if (chosen.length === 0 || after.wrong > agreement.wrong) break;
      [agreement, fixes] = [after, [...fixes, ...chosen]];
    }
    const explanation = explanationOf(this.start, fixes, agreement);
    this.found.push(explanation);
    return explanation;
  }

  /** Supposes that the backward pass is right for a network a few small edits away. */
  *forward(): Task<never, void> {
    let [agreement, fixes] = [this.start, [] as Fix[]];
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
        .slice(0, 40)
        .map((fix) => explanationOf(this.start, [...fixes, fix], trials.judge([fix])))
        .sort((a, b) => a.cost - b.cost);
      if (explanations.length === 0) return;
      const [best, ...others] = explanations;
      const close = others.filter((other) => other.cost < best.cost + MARGIN && !giveSameNumbers(best, other));
      this.rivals.set(
        best.fixes[slips],
        close.map((other) => other.fixes[slips]),
      );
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

  /** The unusual cells first, and then those whose weights are most nearly the ones at fault. */
  private forwardSuspects(agreement: Agreement): number[] {
    const { program, forward, claims } = agreement;
    const unusual = new Set([...irregularitiesOf(agreement).map(({ node }) => node), ...oddInForm(agreement)]);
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
    return scored
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ cell }) => cell);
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
          .map((fix) => explanationOf(this.start, [...earlier, fix], trials.judge([fix])))
          .sort((a, b) => a.cost - b.cost);
        const [first, ...others] = explanations;
        best = first.fixes[earlier.length];
        this.rivals.set(
          best,
          others
            .filter((other) => other.cost < first.cost + MARGIN && !giveSameNumbers(first, other))
            .map((other) => other.fixes[earlier.length]),
        );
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
  const cheapest = (): Explanation =>
    searches
      .flatMap(({ found }) => found)
      .filter(({ after }) => after.objective === objective || isSound(after))
      .sort((a, b) => a.cost - b.cost)[0];
  for (const start of starts) {
    // Another objective is tried only if the first can't be made to agree.
    if (
      start.objective !== objective &&
      isSound(cheapest().after) &&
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
    const { numbers, weights } = discardedBy(backward);
    const isRegular = numbers + weights === 0 && irregularitiesOf(start).length === 0 && oddInForm(start).length === 0;
    const isSimple =
      backward.fixes.length === 1 ? backward.fixes[0].change.kind !== "rewrite" : program.size > SMALL_PROGRAM;
    budget.left = isSound(backward.after) && isRegular ? BUDGET / 4 : BUDGET;
    if (!(isSound(backward.after) && isRegular && isSimple)) yield* search.forward();
  }

  const best = cheapest();
  const search = searches.find(({ found }) => found.includes(best)) as Search;
  const close = searches
    .flatMap(({ found }) => found)
    .filter((other) => other.cost < best.cost + MARGIN && !giveSameNumbers(best, other));
  const isOwn = (fix: Fix): boolean =>
    best.fixes.some(({ suspect, text }) => suspect.origins[0] === fix.suspect.origins[0] && text === fix.text);
  const rivals = [
    ...close.flatMap(({ fixes }) => fixes),
    ...best.fixes.flatMap((fix) => search.rivals.get(fix) ?? []),
  ].filter((fix) => !isOwn(fix));
  const moved = new Set(best.fixes.filter(({ isForward }) => !isForward).flatMap(({ claims }) => claims));
  const isSweeping = best.fixes.some(({ change }) => change.kind === "rewrite");
  const odd = oddInForm(best.after).map((node): Irregularity => ({
    node,
    reason: "differs from the formulas that do the same job",
    isGrave: false,
    canBeConfirmed: true,
  }));
  const edited = new Set(best.fixes.flatMap(({ suspect, isForward }) => (isForward ? suspect.origins : [])));
  const unusual = irregularitiesOf(best.after);
  const hasPrecedent =
    !odd.some(({ node }) => edited.has(best.after.program.origins[node])) &&
    unusual.some(({ node, canBeConfirmed }) => canBeConfirmed && !edited.has(best.after.program.origins[node]));
  const doubts = unusual
    .concat(odd.filter(({ node }) => !edited.has(best.after.program.origins[node])))
    .filter(({ node, isGrave, canBeConfirmed }) => {
      // A forward fix that invents an activation has only made the numbers agree.
      if (canBeConfirmed && edited.has(best.after.program.origins[node])) return !hasPrecedent;
      const weights = weightsBehind(best.after.program, node);
      const isConfirmed =
        (canBeConfirmed || program.pass.network.kind === "gradient") &&
        weights.some((weight) => best.before.claims[weight].status === "right");
      return isGrave
        ? weights.some((weight) => best.before.claims[weight].status === "wrong")
        : isSweeping && !isConfirmed && (weights.length === 0 || weights.some((weight) => moved.has(weight)));
    });
  // A forward formula that looked right is only changed in its references, unless the network is then more usual.
  const reshaped = best.fixes.find(
    ({ isForward, change, suspect }) =>
      isForward && !KEEPS_FORM.includes(change.kind) && program.owners[program.indexOf(suspect.origins[0]) ?? 0] !== -1,
  );
  if (reshaped && irregularitiesOf(best.before).length + oddInForm(best.before).length <= unusual.length + odd.length)
    doubts.push({
      node: best.after.program.indexOf(reshaped.suspect.origins[0]) ?? 0,
      reason: "is not the formula that the backward pass was written for",
      isGrave: true,
    });
  const isForwardUsual = unusual.length + odd.length === 0;
  return {
    ...best,
    rivals,
    doubts,
    isForwardUsual,
    departures: best.after.wrong > 0 ? search.trialsOf(best.after).firstDepartures() : [],
  };
}

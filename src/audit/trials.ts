// Tries edits to suspect formulas, and keeps those that bring more of a pass into agreement.
import { type Agreement, agreementOf } from "./agreement";
import { Candidates, COSTS, type Suspect, suspectsAmong } from "./candidates";
import { reachable } from "./cell-tape";
import { Derivatives, productText } from "./derivatives";
import { formulaIn } from "./edited-graph";
import { type Edit, roundedLike } from "./edits";
import { weightsBehind } from "./irregularities";
import { adjointsOf, seedsOf } from "./objectives";
import { Program } from "./program";
import type { References } from "./references";
import { isClose, largest, ratioOf, type Signature } from "./signatures";
import { decayOf, dominatorsOf, linearFit } from "./update-rule";

/** An edit that helps. */
export interface Fix extends Edit {
  suspect: Suspect;
  replacements: Map<number, number>;
  isForward: boolean;
  /** The claims that it puts right, or nearer to right. */
  claims: number[];
  gain: number;
  cost: number;
}

/** Work left, counted in nodes calculated. */
export interface Budget {
  left: number;
}

/** In a larger program, an edit is accepted on the claims that it touches, and the whole is judged once afterwards. */
export const SMALL_PROGRAM = 1500;
/** Reading a formula takes as long as calculating this many nodes. */
const COST_OF_READING = 300;
const MOST_REWRITES = 8;
/** Other things being equal, a slip is likelier in the backward pass. */
const FORWARD_COST = 0.5;

export class Trials {
  readonly derivatives: Derivatives;
  /** The cells behind wrong claims, and with no effect on a right one, outside the forward pass. */
  readonly suspects: number[];
  private readonly candidates: Candidates;
  private readonly behindWrong: Uint8Array;
  private readonly scratch: Float64Array[];
  private readonly dominators = new Map<number, number[]>();
  private lastFix: Fix | undefined;

  constructor(
    readonly agreement: Agreement,
    private readonly references: References,
    private readonly budget: Budget,
    private readonly options: { anchor?: number; factor?: number; onlyFills?: boolean },
  ) {
    const { program, claims, forward, probes } = agreement;

    // A delta that a right gradient multiplies by an input of 0 has not been shown to be right.
    const influences = probes.slice(0, 4).map((values) => {
      const adjoints = new Float64Array(program.size);
      claims.forEach(
        ({ status }, claim) => (adjoints[program.results[claim]] = status === "right" ? 1 + claim / 7 : 0),
      );
      program.tape.backward(values, adjoints);
      return adjoints;
    });
    const isProven = (node: number): boolean => influences.some((adjoints) => adjoints[node] !== 0);
    this.behindWrong = program.upstreamOf(program.results.filter((_, claim) => claims[claim].status === "wrong"));
    this.suspects = program.origins.flatMap((origin, node) => {
      const isOpen = this.behindWrong[node] && !isProven(node) && !forward[node] && program.isCell(node);
      return isOpen &&
        program.kinds[node] !== "weight" &&
        (program.cellTape.formulaOf(origin) || program.owners[node] >= 0)
        ? [node]
        : [];
    });
    this.derivatives = new Derivatives(agreement);
    this.candidates = new Candidates(agreement, references, options.onlyFills);
    this.scratch = probes.map((values) => values.slice());
  }

  judge(fixes: readonly Pick<Fix, "replacements">[]): Agreement {
    const { program, objective } = this.agreement;
    this.budget.left -= 8 * program.size;
    const replacements = new Map([...program.replacements, ...fixes.flatMap((fix) => [...fix.replacements])]);
    return agreementOf(new Program(program.pass, replacements), objective, this.options);
  }

  /** The suspects that stand for no derivative, though all that they read do. */
  firstDepartures(): number[] {
    const { program } = this.agreement;
    const departs = this.suspects.filter(
      (cell) =>
        program.varies[cell] && !this.isInRule(cell) && !this.derivatives.isKnown(this.derivatives.valuesOf(cell)),
    );
    const later = reachable(
      departs.flatMap((cell) => program.users(cell)),
      (node) => program.users(node),
    );
    return departs.filter((cell) => !later.has(cell));
  }

  /** The best edit of each suspect in the backward pass and the updates. */
  backwardFixes(): Fix[] {
    const { program } = this.agreement;
    const { singles, groups } = suspectsAmong(this.agreement, this.suspects);
    const departing = this.firstDepartures();
    const departures = new Set(departing.map((cell) => program.origins[cell]));
    const afterDepartures = reachable(departing, (node) => program.users(node));
    const reaches = [...groups, ...singles].map((suspect) => ({
      suspect,
      ...this.reachOf(suspect),
      departs: suspect.origins.some((origin) => departures.has(origin)),
    }));
    const shared = reaches.filter(
      ({ suspect: { areas, origins }, claims }) =>
        areas.length > 1 &&
        claims.length <
          areas.length * this.reachOf({ origins: origins.slice(0, origins.length / areas.length) }).claims.length,
    );
    const ordered = [...shared, ...reaches.filter(({ suspect }) => suspect.areas.length === 1)].sort(
      (a, b) => Number(b.departs) - Number(a.departs) || b.claims.length - a.claims.length,
    );
    /** For each claim, the most claims that one fix has put right along with it. */
    const settled = new Map<number, number>();
    const fixes: Fix[] = [];
    for (const [index, { suspect, nodes, claims, departs }] of ordered.entries()) {
      const rivalry = program.size > SMALL_PROGRAM ? 0 : 1;
      if (this.budget.left < 0 || claims.every((claim) => (settled.get(claim) ?? 0) >= claims.length + rivalry))
        continue;
      const share = Math.max(this.budget.left / Math.min(8, ordered.length - index), 0);
      const fix = this.bestBackward(suspect, nodes, claims, this.budget.left - share, departures);
      if (!fix) continue;
      // An edit after the first departure only makes up for it.
      if (!departs && afterDepartures.has(program.indexOf(suspect.origins[0]) ?? -1)) fix.cost += 0.6;
      fixes.push((this.lastFix = fix));
      for (const claim of fix.gain >= claims.length ? claims : [])
        settled.set(claim, Math.max(settled.get(claim) ?? 0, fix.gain));
    }
    return fixes;
  }

  /** Every edit of these forward cells that helps, while the budget lasts. */
  forwardFixes(cells: readonly number[]): Fix[] {
    const { singles, groups } = suspectsAmong(this.agreement, cells);
    const rank = new Map(singles.map(({ origins: [origin] }, index) => [origin, index]));
    const ordered = [...groups, ...singles].sort(
      (a, b) => (rank.get(a.origins[0]) ?? 0) - (rank.get(b.origins[0]) ?? 0),
    );
    const fixes: Fix[] = [];
    let triesLeft = Infinity;
    for (const suspect of ordered) {
      const floor = this.budget.left * 0.6;
      for (const edit of this.candidates.editsOf(suspect, true)) {
        if (this.budget.left < floor) break;
        const replacements = this.record(suspect, edit);
        const fix = replacements && this.mightHelp(replacements) && this.confirm(suspect, edit, replacements, true);
        if (fix) fixes.push(fix);
      }
      // The likeliest cells come first, so a few more are enough to find a rival.
      if (fixes.some(({ gain }) => gain >= this.agreement.wrong)) triesLeft = Math.min(triesLeft, 3);
      if (--triesLeft < 0 || this.budget.left < 10_000) break;
    }
    return fixes;
  }

  private bestBackward(
    suspect: Suspect,
    nodes: number[],
    claims: number[],
    floor: number,
    departures: Set<number>,
  ): Fix | undefined {
    const { agreement, lastFix } = this;
    const isRule = suspect.origins.every((origin) => this.isInRule(agreement.program.indexOf(origin) ?? 0));
    const again =
      lastFix &&
      agreement.program.cellTape.formulaAt(lastFix.suspect.areas[0]) ===
        agreement.program.cellTape.formulaAt(suspect.areas[0]);
    const repeated = again
      ? [{ text: formulaIn(lastFix.text, lastFix.suspect.areas[0]).textAt(suspect.areas[0]), change: lastFix.change }]
      : [];
    let best: Fix | undefined;
    for (const edits of [
      () => repeated,
      () => this.candidates.editsOf(suspect, false),
      () => this.rewrites(suspect, claims, departures),
    ]) {
      for (const edit of edits()) {
        if (this.budget.left < floor && edit.change.kind !== "rewrite") break;
        const replacements = this.record(suspect, edit);
        const outcome = replacements && this.localOutcome(replacements, nodes, claims);
        if (!replacements || !outcome || (outcome.near === 0 && !(isRule && edit.change.kind === "fill"))) continue;
        const isCertain = agreement.program.size > SMALL_PROGRAM && outcome.exact === claims.length;
        const fix = isCertain
          ? {
              ...edit,
              suspect,
              replacements,
              isForward: false,
              claims,
              gain: claims.length,
              cost: COSTS[edit.change.kind],
            }
          : this.confirm(suspect, edit, replacements, false);
        if (fix && (!best || fix.gain > best.gain || (fix.gain === best.gain && fix.cost < best.cost))) best = fix;
        if (best && best.gain >= claims.length && best.cost === COSTS[best.change.kind]) return best;
      }
    }
    return best;
  }

  /** The chain rule in place of the formula, unless a cell behind it is at fault. */
  private *rewrites(
    { areas, origins, text: original }: Suspect,
    claims: number[],
    departures: Set<number>,
  ): Generator<Edit> {
    const { program, forward, claims: all } = this.agreement;
    const cell = program.indexOf(origins[0]);
    if (cell === undefined || origins.length > areas.length || this.options.onlyFills) return;
    const behind = program.upstreamOf(program.operands(cell));
    if ([...departures].some((origin) => behind[program.indexOf(origin) ?? cell])) return;
    if (
      program.owners[cell] >= 0 &&
      this.suspects.some(
        (other) => behind[other] && program.owners[other] >= 0 && program.varies[other] && !this.isGradientOf(other),
      )
    )
      return;
    const later = reachable([cell], (node) => program.users(node));
    const weights = claims.map((claim) => program.weights[claim]);
    const onPath = reachable(weights.slice(0, 1), (node) => program.users(node).filter((user) => forward[user]));
    const stands = [...onPath].filter(
      (node) => program.isCell(node) && weights.every((weight) => weightsBehind(program, node).includes(weight)),
    );
    const model = all.find(({ status }) => status === "right");
    const usual = model?.rule?.gradient;
    const isGradientCell =
      program.owners[cell] >= 0 &&
      !!usual &&
      program.isCell(usual.node) &&
      this.dominatorsOf(claims[0]).includes(cell) &&
      !program.results.includes(cell);
    const scales = isGradientCell
      ? [usual.scale]
      : [
          ...new Set([
            model?.rule?.gradient?.scale ?? 1,
            1,
            -1,
            this.agreement.factor ?? 1,
            -(this.agreement.factor ?? 1),
          ]),
        ];
    const isUpdate = program.pass.network.kind === "update" && program.results.includes(cell);
    const rates = (model ?? all[claims[0]]).rates.map((node) =>
      program.isCell(node) ? this.references.toNode(program, node, areas[0]) : `${program.probes[0][node]}`,
    );
    for (const node of stands.slice(0, isUpdate ? 1 : MOST_REWRITES)) {
      const product = this.derivatives.chainRule(node, areas[0], this.references, (own) => !later.has(own));
      for (const scale of product ? scales : []) {
        const text = productText({
          scale: scale * (product?.scale ?? 1),
          factors: [...(isUpdate ? rates : []), ...(product?.factors ?? [])],
        });
        const old = isUpdate
          ? this.references.toNode(program, weights[0], areas[0]) + (text[0] === "-" ? "" : "+")
          : "";
        yield roundedLike(original, { text: `=${old}${text}`, change: { kind: "rewrite" } });
      }
    }
  }

  /** Whether a cell belongs to one weight's update rule, after its gradient. */
  private isInRule(cell: number): boolean {
    const { program, claims } = this.agreement;
    const claim = program.owners[cell];
    if (claim < 0 || program.pass.network.kind === "gradient") return false;
    const isGradient = (node: number): boolean =>
      node < cell && ratioOf(this.derivatives.valuesOf(node), claims[claim].gradients) !== undefined;
    return (
      !program.varies[cell] ||
      this.dominatorsOf(claim).some(isGradient) ||
      program.cellsRead(cell).some((read) => program.kinds[read] === "state")
    );
  }

  private dominatorsOf(claim: number): number[] {
    const { program, forward } = this.agreement;
    if (!this.dominators.has(claim)) this.dominators.set(claim, dominatorsOf(program, claim, forward));
    return this.dominators.get(claim) as number[];
  }

  /** The nodes that must be calculated again when these cells change, and the wrong claims among them. */
  private reachOf({ origins }: Pick<Suspect, "origins">): { nodes: number[]; claims: number[] } {
    const { program, claims } = this.agreement;
    const own = new Set(origins.flatMap((origin) => program.indexOf(origin) ?? []));
    const later = [...reachable(own, (node) => program.users(node).filter((user) => this.behindWrong[user]))];
    const touched = later
      .map((node) => program.results.indexOf(node))
      .filter((claim) => claims[claim]?.status === "wrong");
    return { nodes: later.filter((node) => !own.has(node)).sort((a, b) => a - b), claims: touched };
  }

  private record({ areas, origins }: Suspect, { text }: Edit): Map<number, number> | undefined {
    const { cellTape: tape } = this.agreement.program;
    const formula = areas.length > 1 ? formulaIn(text, areas[0]) : undefined;
    const isNewBlank = (read: number): boolean =>
      tape.isTyped(read) &&
      this.agreement.program.indexOf(read) === undefined &&
      tape.graph.shown(tape.cellOf(read)) === null;
    const nodes: number[] = [];
    for (const area of areas) {
      this.budget.left -= COST_OF_READING * (1 + (area.rows * area.columns + text.length) / 60);
      const own = tape.record(formula?.textAt(area) ?? text, area);
      if (!own || tape.cellsRead(own[0]).some(isNewBlank)) return undefined;
      nodes.push(...own);
    }
    return new Map(origins.map((origin, index) => [origin, nodes[index]]));
  }

  /** After a backward edit, how many of `claims` are proportional to their gradients, and how many by the right amount. */
  private localOutcome(
    replacements: Map<number, number>,
    nodes: number[],
    claims: number[],
  ): { near: number; exact: number } {
    const { program, probes, claims: all, factor } = this.agreement;
    const cells = [...replacements].flatMap(([origin, trial]) => {
      const node = program.indexOf(origin);
      return node === undefined ? [] : [[node, trial]];
    });
    this.budget.left -= 2 * nodes.length;
    for (const values of this.scratch) {
      for (const [node, trial] of cells) values[node] = program.trialValue(trial, values);
      program.tape.forward(values, nodes);
    }
    const valuesOf = (node: number): Signature => this.scratch.map((values) => values[node]);
    const outcome = { near: 0, exact: 0 };
    for (const claim of claims) {
      const { gradients, layer, rate } = all[claim];
      const [weights, results] = [valuesOf(program.weights[claim]), valuesOf(program.results[claim])];
      const steps =
        program.pass.network.kind === "update" ? results.map((result, probe) => result - weights[probe]) : results;
      const [decay, gain] = linearFit(steps, weights, gradients) ?? [];
      const fellow = all.find(
        (other) => other.status === "right" && other.layer === layer && other.isBias === all[claim].isBias,
      )?.rule;
      const isExact =
        gain !== undefined &&
        isClose(gain, fellow?.gain ?? (factor ?? NaN) * rate) &&
        isClose(decay ?? 0, fellow ? decayOf(fellow) : 0, 1e-12);
      const isChanged = (node: number): boolean =>
        this.scratch.some((values, probe) => values[node] !== probes[probe][node]);
      const isGradient = (node: number): boolean => isChanged(node) && ratioOf(valuesOf(node), gradients) !== undefined;
      const isRuleChanged =
        fellow?.isLinear === false &&
        cells.some(([node]) => this.isInRule(node)) &&
        isClose(Math.abs(steps[1]), Math.abs(fellow.response[2]), 0.5 * Math.abs(fellow.response[2]));
      const isNear =
        gain !== undefined && fellow?.isLinear
          ? isExact
          : gain !== undefined || this.dominatorsOf(claim).some(isGradient) || isRuleChanged;
      outcome.exact += Number(isExact);
      outcome.near += Number(
        isNear ||
          (largest(gradients) === 0 && isChanged(program.results[claim])) ||
          (gain !== undefined &&
            this.dominatorsOf(claim)
              .slice(1)
              .some((node) => isGradient(node) && this.isScaledAsUsual(valuesOf(node), claim))),
      );
    }
    const changed = [...cells.map(([node]) => node), ...nodes];
    this.scratch.forEach((values, probe) => changed.forEach((node) => (values[node] = probes[probe][node])));
    return outcome;
  }

  /** Whether a cell that serves one weight holds its gradient, or a right part of it. */
  private isGradientOf(cell: number): boolean {
    const { program } = this.agreement;
    return (
      !this.dominatorsOf(program.owners[cell]).includes(cell) ||
      this.isScaledAsUsual(this.derivatives.valuesOf(cell), program.owners[cell])
    );
  }

  private isScaledAsUsual(signature: Signature, claim: number): boolean {
    const { claims } = this.agreement;
    const scale = claims.find(({ status, rule }) => status === "right" && rule?.gradient)?.rule?.gradient?.scale ?? 1;
    return isClose(ratioOf(signature, claims[claim].gradients) ?? NaN, scale);
  }

  /** After a forward edit, whether some wrong claim is a new multiple of its gradient, at a glance. */
  private mightHelp(replacements: Map<number, number>): boolean {
    const { program: before, objective, claims } = this.agreement;
    const program = new Program(before.pass, new Map([...before.replacements, ...replacements]));
    this.budget.left -= program.size;
    if (program.isCircular) return false;
    const [seeds, probes] = [seedsOf(program, objective), program.calculateProbes(4)];
    const adjoints = probes.map((values) => adjointsOf(program, seeds, values));
    return claims.some(({ status, rule, gradients: old }, claim) => {
      if (status !== "wrong") return false;
      const gradients = adjoints.map((own) => own[program.weights[claim]]);
      if (rule && isClose(gradients[1], old[1])) return false;
      const steps = probes.map((values) => values[program.results[claim]] - values[program.weights[claim]]);
      const inner = this.dominatorsOf(claim).flatMap((node) => program.indexOf(before.origins[node]) ?? []);
      return [steps, ...inner.map((node) => probes.map((values) => values[node]))].some(
        (signature) => ratioOf(signature, gradients) !== undefined,
      );
    });
  }

  /** A claim whose gradient cell is right is part of the way there, though its update is wrong too. */
  private progressOf({ program, forward, probes, claims }: Agreement, claim: number): number {
    if (claims[claim].status !== "wrong")
      return claims[claim].status === "right" || this.agreement.claims[claim].status === "idle" || forward[claim]
        ? 1
        : 0;
    const scale = claims.find(({ status, rule }) => status === "right" && rule?.gradient)?.rule?.gradient?.scale ?? NaN;
    const isGradient = (node: number): boolean =>
      program.isCell(node) &&
      program.owners[node] === claim &&
      isClose(
        ratioOf(
          probes.map((values) => values[node]),
          claims[claim].gradients,
        ) ?? NaN,
        scale,
      );
    return dominatorsOf(program, claim, forward).slice(1).some(isGradient) ? 0.4 : 0;
  }

  private confirm(
    suspect: Suspect,
    edit: Edit,
    replacements: Map<number, number>,
    isForward: boolean,
  ): Fix | undefined {
    const after = this.judge([{ replacements }]);
    const changes = after.claims.map(
      (_, claim) => this.progressOf(after, claim) - this.progressOf(this.agreement, claim),
    );
    const gain = changes.reduce((total, change) => total + change, 0);
    // An edit that cuts a weight off from the loss agrees with anything.
    const silences = after.claims.some(
      ({ status }, claim) => status === "idle" && this.agreement.claims[claim].status === "right",
    );
    const isConstant = suspect.origins.some((origin) => !after.program.varies[after.program.indexOf(origin) ?? -1]);
    const isFlat = (): boolean =>
      suspect.origins.every(
        (origin) => new Set(after.probes.map((values) => values[after.program.indexOf(origin) ?? 0])).size === 1,
      );
    const readsOther =
      edit.change.kind === "fill" || (edit.change.kind === "reference" && !Number.isFinite(Number(edit.change.to)));
    // A typed or empty cell can only have lost a whole formula.
    const changesData =
      !after.program.cellTape.formulaAt(suspect.areas[0]) &&
      (Number.isFinite(Number(edit.text.slice(1))) || edit.change.kind === "missing");
    if (
      gain < 0.1 ||
      silences ||
      changesData ||
      (!readsOther && !isConstant && isFlat()) ||
      (isForward && (isConstant || isFlat())) ||
      after.program.isCircular ||
      after.right === 0
    )
      return undefined;
    const claims = [...changes.keys()].filter((claim) => changes[claim] > 0);
    const size = Math.abs(after.factor ?? 1);
    // With nothing to compare it with, any multiple of the gradient agrees.
    const isNewScale = !isClose(size, 1) && !isClose(size, Math.abs(this.agreement.factor ?? 1));
    const scaleCost = !isNewScale ? 0 : isClose(size, 2) || isClose(size, 0.5) ? 0.5 : 1;
    const whole = changes.reduce(
      (total, change, claim) => total + (after.claims[claim].status === "wrong" ? change : Math.ceil(change)),
      0,
    );
    return {
      ...edit,
      suspect,
      replacements,
      isForward,
      claims,
      gain: Math.max(gain, whole),
      cost: COSTS[edit.change.kind] + scaleCost + (isForward ? FORWARD_COST : 0),
    };
  }
}

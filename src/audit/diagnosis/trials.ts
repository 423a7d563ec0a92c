// Tries edits to suspect formulas, and keeps those that bring more of a pass into agreement.
import { type Agreement, agreementOf } from "../agreement/agreement";
import { Program } from "../agreement/program";
import { isClose, ratioOf } from "../agreement/signatures";
import { dominatorsOf } from "../agreement/update-rule";
import { groupedBy } from "../cells/collections";
import { type Edit, shapeOf } from "../cells/edits";
import { distance, shifted } from "../cells/geometry";
import { Candidates, costOf, type Suspect, suspectsAmong, type Trial } from "./candidates";
import { sameEdit } from "./copies";
import { Departures } from "./departures";
import { isEvasive, readsBlank, restsOnData } from "./evasions";
import { irregularitiesOf, strangenessOf } from "./irregularities";
import { type References } from "./references";
import { rewritesOf } from "./rewrites";
import { mightBeRight, mightHelp } from "./screening";
import { TrialTape } from "./trial-tape";

/** An edit that helps. It is spelled for the suspect's first area, and `edits` has one for each. */
export interface Fix extends Edit, Trial {
  isForward: boolean;
  /** It gives a forward formula another form, and no more usual a one. */
  reshapes: boolean;
  /** The claims that it puts right, or nearer to right. */
  claims: number[];
  gain: number;
  cost: number;
}

/** What an edit to a suspect changes: the nodes after it, and the wrong claims among them. */
interface Reach {
  suspect: Suspect;
  nodes: number[];
  claims: number[];
}

/** Work left, counted in nodes calculated. */
export interface Budget {
  left: number;
}

/** In a larger program, the first edit that explains a claim is taken, and no rival is looked for. */
export const SMALL_PROGRAM = 3000;
/** Up to this many nodes, every likely edit is tried, though one already explains the claims. */
const ORDINARY_PROGRAM = 1000;
/** Reading a formula takes as long as calculating this many nodes. */
const COST_OF_READING = 300;
/** Writing out the chain rule takes as long as calculating the program this many times. */
const COST_OF_REWRITING = 20;
/** Other things being equal, a slip is likelier in the backward pass. */
export const FORWARD_COST = 0.5;
/** A unit's formula that looks right is seldom the wrong formula, though it may read the wrong cell. A loss may be. */
const RESHAPING_COST = 1.5;
/** An edit to more copies than this is not outdone by an edit to one of them. */
const FEW_COPIES = 12;
const SCREENING_PROBES = 4;

function keepsForm(suspect: Suspect, { text, change }: Edit): boolean {
  if (change.kind === "sign") return shapeOf(text) === shapeOf(suspect.text);
  return change.kind === "reference"
    ? !Number.isFinite(Number(change.to))
    : ["anchor", "swap", "fill", "transpose"].includes(change.kind);
}

/** A cell that only gathers the parts of the loss. No backward pass is written for another total. */
export function isTotal({ program }: Agreement, { origins: [origin] }: Suspect): boolean {
  const cell = program.indexOf(origin) ?? 0;
  return [cell, ...program.cellsRead(cell)].every((own) => program.owners[own] === -1 && program.varies[own]);
}

/** Whether an edit stops a cell from reading its own last value, as a velocity does. */
function endsSeries(
  { program: { cellTape: tape, pass } }: Agreement,
  { suspect, edits: [{ change }] }: Trial,
): boolean {
  const [[area], { stride }] = [suspect.areas, pass.network];
  const from = change.kind === "reference" && tape.areaOfReference(change.from, area);
  return !!from && !!stride && distance(shifted(from, stride), area) === 0;
}

function firstOf({ areas, origins, text }: Suspect): Suspect {
  return { areas: areas.slice(0, 1), origins: origins.slice(0, origins.length / areas.length), text };
}

export class Trials {
  readonly departures: Departures;
  private readonly candidates: Candidates;

  constructor(
    readonly agreement: Agreement,
    private readonly references: References,
    private readonly budget: Budget,
    private readonly options: { anchor?: number; factor?: number; onlyFills?: boolean },
  ) {
    this.departures = new Departures(agreement);
    this.candidates = new Candidates(agreement, references, options.onlyFills);
  }

  judge(fixes: readonly Pick<Fix, "replacements">[]): Agreement {
    const { program, objective } = this.agreement;
    this.budget.left -= 8 * program.size;
    const replacements = new Map([...program.replacements, ...fixes.flatMap((fix) => [...fix.replacements])]);
    return agreementOf(new Program(program.pass, replacements), objective, this.options);
  }

  /** The best edits of each suspect in the backward pass and the updates. */
  backwardFixes(): Fix[] {
    const { agreement, departures, budget } = this;
    const { program } = agreement;
    if (agreement.probes.length === 0) return [];
    const tape = new TrialTape(program, agreement.probes);
    const claimAt = new Map(program.results.map((result, claim) => [result, claim]));
    const { singles, groups } = suspectsAmong(agreement, departures.suspects);
    const departing = new Set(departures.first.map((cell) => program.origins[cell]));
    const afterDepartures = departures.after(departures.first);
    const reachOf = (suspect: Suspect): Reach => {
      const nodes = tape.after(suspect.origins, (node) => departures.behindWrong[node] === 1);
      const claims = nodes
        .flatMap((node) => claimAt.get(node) ?? [])
        .filter((claim) => agreement.claims[claim].status === "wrong");
      return { suspect, nodes, claims };
    };
    const ordered = [...groups, ...singles]
      .map((suspect) => ({ ...reachOf(suspect), departs: suspect.origins.some((origin) => departing.has(origin)) }))
      .sort((a, b) => Number(b.departs) - Number(a.departs) || b.claims.length - a.claims.length);
    /** For each claim, the most claims that one fix has put right along with it. */
    const settled = new Map<number, number>();
    const rivalry = Number(program.size <= SMALL_PROGRAM);
    const fixes: Fix[] = [];
    for (const [index, { suspect, nodes, claims, departs }] of ordered.entries()) {
      if (budget.left < 0 || claims.every((claim) => (settled.get(claim) ?? 0) >= claims.length + rivalry)) continue;
      const floor = budget.left * (1 - 1 / Math.min(6, ordered.length - index + 1));
      const cells = suspect.origins.flatMap((origin) => program.indexOf(origin) ?? []);
      // Copies that feed different weights can be screened by the first alone.
      const first = reachOf(firstOf(suspect));
      const isIndependent = first.claims.length * suspect.areas.length <= claims.length;
      const found = this.bestEdits(
        suspect,
        claims,
        floor,
        this.screenOf(tape, isIndependent ? first : { suspect, nodes, claims }),
      );
      for (const fix of found) {
        // An edit after the first departure only makes up for it, and one to the data makes up for the formula that reads it.
        if (!departs && afterDepartures.has(cells[0])) fix.cost += 1;
        const isDatum = program.kinds[cells[0]] === "data" && !!program.value(cells[0]);
        if (isDatum && program.cellTape.formulaAt(suspect.areas[0])) fix.cost += 0.6;
        const isSettling =
          fix.gain >= claims.length && (!rivalry || suspect.areas.length === 1 || suspect.areas.length > FEW_COPIES);
        for (const claim of isSettling ? claims : []) settled.set(claim, Math.max(settled.get(claim) ?? 0, fix.gain));
      }
      fixes.push(...found);
    }
    return fixes;
  }

  private screenOf(tape: TrialTape, { suspect, nodes, claims }: Reach): (edit: Edit) => boolean {
    const { program } = this.agreement;
    const own = groupedBy(nodes, (node) => program.owners[node]);
    // State is 0 at every probe, so only the whole judgement can tell what an edit to a rule does.
    const isRule = suspect.origins.every((origin) =>
      this.departures.hasGradient(program.owners[program.indexOf(origin) ?? 0]),
    );
    const look = (): boolean =>
      claims.some((claim) =>
        mightBeRight(
          this.agreement,
          tape,
          claim,
          [...(own.get(claim) ?? []), ...this.departures.dominatorsOf(claim)],
          isRule,
        ),
      );
    return (edit) => {
      const trial = this.record(suspect, edit);
      this.budget.left -= nodes.length;
      return !!trial && !!tape.with(trial.replacements, nodes, look);
    };
  }

  /** Every edit of these forward cells that helps, while the budget lasts. */
  forwardFixes(cells: readonly number[]): Fix[] {
    const { agreement, budget } = this;
    const { program } = agreement;
    const { singles, groups } = suspectsAmong(agreement, cells);
    const rank = new Map(singles.map(({ origins: [origin] }, index) => [origin, index]));
    const ordered = [...singles, ...groups].sort(
      (a, b) => (rank.get(a.origins[0]) ?? 0) - (rank.get(b.origins[0]) ?? 0),
    );
    const tape = new TrialTape(program, program.probes.slice(0, SCREENING_PROBES));
    const fixes: Fix[] = [];
    let triesLeft = Infinity;
    // Only a formula that looks unusual can be far from the one that was meant.
    const unusual = new Set(irregularitiesOf(agreement).map(({ node }) => program.origins[node]));
    const mayBeFar = (suspect: Suspect, rank: number): boolean =>
      (unusual.size > 0 && rank < 2) || unusual.has(suspect.origins[0]);
    const turns = ordered.flatMap((suspect, rank) =>
      [true, ...(mayBeFar(suspect, rank) ? [false] : [])].map((areLikely) => ({ suspect, areLikely })),
    );
    for (const { suspect, areLikely } of turns) {
      const floor = budget.left * 0.75;
      const nodes = tape.after(suspect.origins);
      const changed = new Set(nodes);
      const others = [...program.origins.keys()].filter((node) => program.varies[node] && !changed.has(node));
      for (const edit of this.candidates.editsOf(suspect, true, areLikely)) {
        if (budget.left < floor) break;
        if (unusual.size === 0 && edit.change.kind === "missing" && program.owners[nodes[0]] !== -1) continue;
        budget.left -= program.size / 8;
        const trial = this.record(suspect, edit);
        // With its loss cut off, a pass has no gradient to screen by.
        const isUnscreened = agreement.right === 0 && (edit.change.kind === "anchor" || edit.change.kind === "fill");
        const isPromising =
          trial &&
          (isUnscreened ||
            tape.with(trial.replacements, nodes, () =>
              mightHelp(agreement, tape, others, (claim) => this.departures.dominatorsOf(claim)),
            ));
        const fix = trial && isPromising && this.confirm(trial, true);
        if (fix) fixes.push(fix);
      }
      // The likeliest cells come first, so a few more are enough to find a rival.
      if (fixes.some(({ gain }) => gain >= agreement.wrong)) triesLeft = Math.min(triesLeft, 5);
      if (--triesLeft < 0 || budget.left < 10_000) break;
    }
    return fixes;
  }

  /** The edits that put most right: small ones if any will do, and otherwise the chain rule. */
  private bestEdits(suspect: Suspect, claims: number[], floor: number, screen: (edit: Edit) => boolean): Fix[] {
    const { agreement } = this;
    const found: Fix[] = [];
    const window = agreement.program.size > SMALL_PROGRAM ? -1 : 80 * COST_OF_READING;
    const whole = (): Fix[] => found.filter(({ gain }) => gain >= claims.length);
    const attempt = (edit: Edit): void => {
      const trial = screen(edit) && this.record(suspect, edit);
      const fix = trial && this.confirm(trial, false);
      if (fix && (suspect.areas.length === 1 || this.needsEveryCopy(fix))) found.push(fix);
    };
    let least = floor;
    for (const areLikely of [true, false]) {
      // Rivals lie among the likeliest edits, so in a network of ordinary size they are all tried.
      const isExhaustive = areLikely && agreement.program.size <= ORDINARY_PROGRAM;
      for (const edit of this.candidates.editsOf(suspect, false, areLikely)) {
        if (this.budget.left < (isExhaustive ? floor : least)) break;
        const count = whole().length;
        attempt(edit);
        if (count === 0 && whole().length > 0) least = Math.max(floor, this.budget.left - window);
      }
    }
    if (whole().length === 0 && !this.options.onlyFills) {
      this.budget.left -= COST_OF_REWRITING * agreement.program.size;
      for (const edit of rewritesOf(agreement, this.departures, this.references, suspect, claims)) attempt(edit);
    }
    const most = Math.max(...found.map(({ gain }) => gain));
    return found.filter(({ gain }) => gain === most);
  }

  /** Whether each of the formulas that it edits feeds a claim that it puts right. */
  private needsEveryCopy({ suspect: { areas }, claims }: Fix): boolean {
    const { program } = this.agreement;
    const behind = program.upstreamOf(claims.map((claim) => program.results[claim]));
    return areas.every((area) => behind[program.indexOf(program.cellTape.nodeAt(area) ?? -1) ?? -1]);
  }

  private record(suspect: Suspect, edit: Edit): Trial | undefined {
    const { program } = this.agreement;
    const { cellTape: tape } = program;
    const [nodes, edits]: [number[], Edit[]] = [[], []];
    for (const area of suspect.areas) {
      this.budget.left -= COST_OF_READING * (1 + (area.rows * area.columns + edit.text.length) / 60);
      const own = sameEdit(program.pass.network, edit, suspect.areas[0], area);
      const recorded = own && tape.record(own.text, area);
      if (!recorded) return undefined;
      nodes.push(...recorded);
      edits.push(own);
    }
    return { suspect, edits, replacements: new Map(suspect.origins.map((origin, index) => [origin, nodes[index]])) };
  }

  /** A claim whose gradient cell is right is part of the way there, though its update is wrong too. */
  private progressOf({ program, forward, probes, claims }: Agreement, claim: number): number {
    const { status, gradients } = claims[claim];
    if (status !== "wrong")
      return Number(
        status === "right" || this.agreement.claims[claim].status === "idle" || forward[program.weights[claim]] === 1,
      );
    const scale = claims.find((other) => other.status === "right" && other.rule?.gradient)?.rule?.gradient?.scale;
    const isGradient = (node: number): boolean =>
      program.isCell(node) &&
      program.owners[node] === claim &&
      isClose(
        ratioOf(
          probes.map((values) => values[node]),
          gradients,
        ) ?? NaN,
        scale ?? NaN,
      );
    return dominatorsOf(program, claim, forward).slice(1).some(isGradient) ? 0.4 : 0;
  }

  private confirm(trial: Trial, isForward: boolean): Fix | undefined {
    if (readsBlank(this.agreement, trial)) return undefined;
    const before = this.agreement;
    const after = this.judge([trial]);
    if (after.program.isCircular || after.right === 0 || isEvasive(before, trial, after, isForward)) return undefined;
    const changes = after.claims.map((_, claim) => this.progressOf(after, claim) - this.progressOf(before, claim));
    const gain = changes.reduce((total, change) => total + change, 0);
    const strangeness = isForward && gain > 0 ? strangenessOf(after) - strangenessOf(before) : 0;
    if (gain < 0.1 || strangeness > 0 || restsOnData(before, trial, after, this.options)) return undefined;
    const [edit] = trial.edits;
    const size = Math.abs(after.factor ?? 1);
    // With nothing to compare it with, any multiple of the gradient agrees.
    const isNewScale = !isClose(size, 1) && !isClose(size, Math.abs(before.factor ?? 1));
    const scaleCost = !isNewScale ? 0 : isClose(size, 2) || isClose(size, 0.5) ? 0.5 : 1;
    const isLoss = before.program.owners[before.program.indexOf(trial.suspect.origins[0]) ?? 0] === -1;
    const reshapes =
      isForward && strangeness === 0 && !isTotal(before, trial.suspect) && !keepsForm(trial.suspect, edit);
    const formulas = new Set(trial.suspect.areas.map((area) => before.program.cellTape.formulaAt(area))).size;
    const whole = changes.reduce(
      (total, change, claim) => total + (after.claims[claim].status === "wrong" ? change : Math.ceil(change)),
      0,
    );
    return {
      ...trial,
      ...edit,
      isForward,
      reshapes,
      claims: [...changes.keys()].filter((claim) => changes[claim] > 0),
      gain: Math.max(gain, whole),
      cost:
        costOf(edit.change) +
        scaleCost +
        Number(endsSeries(before, trial)) +
        Math.min(0.6, 0.2 * (formulas - 1)) +
        (isForward ? FORWARD_COST + RESHAPING_COST * Number(reshapes && !isLoss) : 0),
    };
  }
}

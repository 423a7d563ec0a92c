// Looks for the one formula whose correction puts the most of a pass right, and for the smallest such correction.
import { mostCommon } from "../core/statistics";
import type { Task } from "../core/task";
import { FilledFormula } from "../formulas/formula";
import type { SheetArea } from "../formulas/workbook-snapshot";
import { isActivation } from "./activations";
import { placeKey, shifted } from "./cell-tape";
import { ChainRulePaths } from "./chain-rule";
import type { Correction, Corrections } from "./corrections";
import { type Change, type Edit, Editor } from "./edits";
import { type Convention, isFault, judged, type Outcome, outcomesOf, replayOf, usualFactors, usualRate } from "./judge";
import { groupedBy } from "./passes";
import { References } from "./references";
import type { Numbers, Replacements, Replay } from "./replay";

/**
 * The budget, in nodes calculated, for trying small edits. Once it is spent, only rewriting by the chain rule is tried.
 */
const MOST_WORK = 1_500_000;
/** Passes on which a correction must do no harm before it is chosen. The caller then judges them all. */
const MOST_PASSES_TRIED = 12;

/** A formula that may be at fault, in all the places of the pass where it has the same job. */
interface Suspect {
  cell: number;
  areas: SheetArea[];
  /** How many faults it could explain. */
  reach: number;
  isUpdate: boolean;
}

interface Trial {
  suspect: Suspect;
  formula: FilledFormula;
  change: Change;
  /** The claims that it puts right, as indexes into the pass's claims. */
  mended: number[];
  /** Whether it still holds on other numbers. */
  isRobust: boolean;
  /** How many faults it puts right in other passes. */
  elsewhere: number;
}

export class Search {
  private readonly references: References;
  private readonly faults: number[];
  private readonly behind: Set<number>[];
  /** The perturbed numbers to retest a correction on: the first kind on which the pass's right claims stay right. */
  private readonly otherNumbers?: Numbers;
  /** The sign with which the sound updates take their gradients. */
  private readonly usualSign: number;
  private best?: Trial;
  private work = 0;

  constructor(
    private readonly corrections: Corrections,
    private readonly convention: Convention,
    private readonly replay: Replay,
    private readonly outcomes: Outcome[],
    /** The fault to explain, as an index into the pass's claims. */
    private readonly fault: number,
  ) {
    const { pass, steps, forwardNodes } = replay;
    this.references = new References(replay);
    this.faults = [...outcomes.keys()].filter((index) => isFault(outcomes[index]));
    this.behind = pass.claims.map(
      ({ result }) => new Set(replay.cellsBehind(result, (node) => forwardNodes.has(node))),
    );
    this.usualSign =
      mostCommon(steps.filter((_, index) => outcomes[index] === "right").map(({ sign }) => sign)) ?? this.signOfAll();
    this.otherNumbers = (["other weights and data", "other weights"] as const).find((numbers) => {
      const others = outcomesOf(replay, convention, numbers);
      // With no common factor, a claim may be right only by a coincidence in the data.
      if (others && convention.factor === undefined && outcomes.includes("right")) return true;
      return others?.every((outcome, index) => outcomes[index] !== "right" || !isFault(outcome));
    });
  }

  /** `looksForward` also tries edits to the forward pass, which is costly to search and seldom at fault. */
  *run(looksForward: boolean): Task<never, Correction> {
    const suspects = this.backwardSuspects();
    const downstreamFirst = [...suspects].reverse().sort((a, b) => b.reach - a.reach);
    const isMisdirected = this.replay.steps[this.fault].sign !== this.usualSign;
    const update = suspects.find(({ isUpdate }) => isUpdate);
    const isUsual = !!update && this.isFilledFromSound(update);
    // A loss that is taken from the total could also be fitted by reversing its gradients, so it is looked at first.
    for (const suspect of this.forwardSuspects().filter(({ cell }) => this.subtractsLoss(cell)))
      yield* this.attempt(suspect, this.editorOf(suspect).operators());
    if (update && !isUsual) yield* this.attempt(update, this.updateEdits(update, isMisdirected));
    for (const suspect of suspects) if (!suspect.isUpdate) yield* this.attempt(suspect, this.replacingEdits(suspect));
    for (const suspect of downstreamFirst)
      if (!suspect.isUpdate) yield* this.attempt(suspect, this.scalingEdits(suspect));
    if (update && !this.best && !isUsual) yield* this.attempt(update, this.inlineEdits(update));
    this.work = 0;
    if (looksForward && this.faults.length > 1)
      for (const suspect of this.forwardSuspects())
        yield* this.attempt(suspect, this.forwardEdits(suspect), Math.max(2, this.faults.length / 2));
    this.work = -Infinity;
    const lastFirst = [...downstreamFirst.filter(({ isUpdate }) => !isUpdate), ...(update ? [update] : [])];
    for (const suspect of lastFirst) yield* this.attempt(suspect, this.rewrites(suspect));
    return this.result(lastFirst.find(({ reach }) => reach === 1) ?? lastFirst[0]);
  }

  private subtractsLoss(cell: number): boolean {
    const { tape, losses } = this.replay.training;
    const parts = losses.isLoss(cell) ? tape.termsOf(cell).filter(({ node }) => tape.isCell(node)) : [];
    return [1, -1].every((sign) => parts.some((part) => part.sign === sign && losses.isLoss(part.node)));
  }

  /**
   * Whether the formula has been emptied: it no longer depends on a weight, or takes a cell from itself. That fits any
   * slope which a faulty loss makes 0.
   */
  private isEmptied({ cell }: Suspect, after: Replay): boolean {
    const { tape } = after.training;
    const own = tape.ancestors(after.inputsOf(cell), (node) => tape.isCell(node));
    const cancels = (node: number): boolean =>
      !tape.isCell(node) && tape.operation(node) === "-" && new Set(tape.operands(node)).size === 1;
    return (this.replay.live.has(cell) && !after.live.has(cell)) || [...own].some(cancels);
  }

  /**
   * Whether the update is a filled copy of a correct one and reads a gradient cell. If so, the fault is in the
   * gradient.
   */
  private isFilledFromSound({ areas: [area] }: Suspect): boolean {
    const { corrections, outcomes, replay } = this;
    const { tape } = replay.training;
    const { gradientCell, rate } = replay.steps[this.fault];
    return (
      gradientCell !== undefined &&
      replay.pass.claims.some(
        ({ result }, index) =>
          outcomes[index] === "right" &&
          replay.steps[index].rate === rate &&
          tape.cellsRead(result).length <= 3 &&
          corrections.formulaAt(tape.areaOf(result))?.key === corrections.formulaAt(area)?.key,
      )
    );
  }

  /**
   * The usual sign when no update is right. If any is merely reversed, gradients are taken to be true slopes, to be
   * subtracted.
   */
  private signOfAll(): number {
    const { steps } = this.replay;
    return this.outcomes.includes("reversed") ? -1 : (mostCommon(steps.map(({ sign }) => sign)) ?? -1);
  }

  private result(fallback: Suspect | undefined): Correction {
    const { best, corrections, replay } = this;
    const { pass, training } = replay;
    const cell = (best?.suspect ?? fallback)?.cell ?? pass.claims[this.fault].result;
    const areas = (best?.suspect ?? fallback)?.areas ?? [training.tape.areaOf(cell)];
    return {
      pass,
      cell,
      claims: (best?.mended ?? [this.fault]).map((index) => pass.claims[index]),
      copies: corrections.copiesOf(areas, pass),
      formula: best?.formula,
      changes: best
        ? [{ ...best.change, at: best.change.kind === "anchor" ? this.firstCopy(best.suspect) : areas[0] }]
        : [],
    };
  }

  private suspectsAmong(cells: number[], reachOf: (cells: number[]) => number): Suspect[] {
    const { tape } = this.replay.training;
    const formulas = cells
      .filter((cell) => tape.formulaOf(cell) && this.replay.inputsOf(cell).length > 0)
      .sort((a, b) => a - b);
    return [...groupedBy(formulas, (cell) => this.corrections.formulaAt(tape.areaOf(cell))?.key).values()].map(
      (group) => ({
        cell: group[0],
        areas: [...new Map(group.map((cell) => [placeKey(tape.areaOf(cell)), tape.areaOf(cell)])).values()],
        reach: reachOf(group),
        isUpdate: this.replay.pass.claims.some(({ kind, result }) => kind === "update" && result === group[0]),
      }),
    );
  }

  /**
   * The backward formulas that feed the fault and feed no correct claim. Those that could explain most faults come
   * first.
   */
  private backwardSuspects(): Suspect[] {
    const { tape } = this.replay.training;
    const sound = this.behind.filter((_, index) => this.outcomes[index] === "right");
    const cells = [...this.behind[this.fault]].filter(
      (cell) => !this.replay.forwardNodes.has(cell) && !sound.some((cells) => cells.has(cell)),
    );
    const reachOf = (group: number[]): number => {
      const arrays = new Set(group.map((cell) => placeKey(tape.areaOf(cell))));
      const isIn = (cell: number): boolean => arrays.has(placeKey(tape.areaOf(cell)));
      return this.faults.filter((fault) => [...this.behind[fault]].some(isIn)).length;
    };
    return this.suspectsAmong(cells, reachOf).sort((a, b) => b.reach - a.reach);
  }

  /**
   * The forward formulas, grouped by depth and then by column, by row and all together, as a batch repeats one formula.
   */
  private forwardSuspects(): Suspect[] {
    const { forwardNodes, live, training } = this.replay;
    const cells = [...forwardNodes].filter((node) => training.tape.isCell(node) && live.has(node));
    const reach = (): number => this.faults.length;
    return [...groupedBy(cells, (cell) => training.tape.depths[cell]).values()].flatMap((layer) => {
      const lines = (["column", "row"] as const).map((axis) => [
        ...groupedBy(layer, (cell) => training.tape.cellOf(cell)[axis]).values(),
      ]);
      const groups = [...lines.flat(), layer].flatMap((line) => this.suspectsAmong(line, reach));
      return [...new Map(groups.map((suspect) => [suspect.areas.map(placeKey).join(" "), suspect])).values()];
    });
  }

  private editorOf({ areas: [area] }: Suspect, at: SheetArea = area): Editor {
    return new Editor(this.corrections.formulaAt(area)?.textAt(at) ?? "=");
  }

  private firstCopy({ areas }: Suspect): SheetArea {
    return this.corrections.copiesOf(areas, this.replay.pass)[0].area;
  }

  /**
   * Edits for a badly filled formula: a $ added or removed in its first copy, or the formula that a neighbouring pass
   * has here.
   */
  private *fillEdits(suspect: Suspect): Generator<Edit> {
    const { corrections, replay } = this;
    const [area] = suspect.areas;
    const { passes } = corrections.network;
    const place = passes.indexOf(replay.pass);
    const first = this.firstCopy(suspect);
    for (const { text, change } of this.editorOf(suspect, first).anchors())
      yield { text: new FilledFormula(text, first).textAt(area), change };
    for (const other of [passes[place - 1], passes[place + 1]].filter(Boolean)) {
      const twin = { ...area, ...shifted(area, corrections.offset(replay.pass, other)) };
      const formula = replay.training.tape.exists(twin) ? corrections.formulaAt(twin) : undefined;
      if (formula) yield { text: formula.textAt(area), change: { kind: "fill" } };
    }
  }

  /**
   * Edits to an update. Its references may move only to a weight, a constant or a gradient cell, so that no edit hides
   * a faulty gradient by bypassing it.
   */
  private *updateEdits(suspect: Suspect, isMisdirected: boolean): Generator<Edit> {
    const { steps, live, pass, training } = this.replay;
    const editor = this.editorOf(suspect);
    const isFree = (cell: number): boolean =>
      !live.has(cell) ||
      pass.weights.has(training.tape.source(cell)) ||
      steps.some(({ gradientCell }) => gradientCell === cell);
    yield* this.fillEdits(suspect);
    if (isMisdirected || this.outcomes[this.fault] === "wrong") yield* editor.operators();
    if (!steps[this.fault].hasRate) yield* editor.moreFactors([this.rateText(suspect.areas[0])], true);
    yield* editor.substitutions((reference) => [
      ...this.references.alternatives(reference, suspect.areas[0], isFree),
      ...this.earlierCells(suspect),
    ]);
    yield* editor.transposes();
    yield* editor.brackets();
  }

  /** If the updates have momentum, the previous pass's backward cells, which a velocity may need to read. */
  private earlierCells({ areas: [area] }: Suspect): string[] {
    const { tape, owners } = this.replay.training;
    const { passes } = this.corrections.network;
    const before = passes[passes.indexOf(this.replay.pass) - 1];
    if (!before || this.replay.steps.every(({ momentum }) => momentum === 0)) return [];
    const cells = tape.ancestors(
      before.claims.map(({ result }) => result),
      (node) => before.weights.has(node) || before.forward.has(node),
    );
    return this.references
      .byDistance(
        [...cells].filter((node) => tape.isCell(node) && owners.get(node) === before),
        area,
      )
      .slice(0, 40)
      .map((cell) => tape.graph.address(tape.cellOf(cell), area.sheet));
  }

  private *replacingEdits(suspect: Suspect): Generator<Edit> {
    const editor = this.editorOf(suspect);
    yield* this.fillEdits(suspect);
    // Before the operators, which would turn a*(1-a) into a slope of 1 by way of a*(1/a).
    yield* editor.activationSlopes();
    yield* editor.operators();
    yield* editor.swaps();
    yield* editor.transposes();
    yield* editor.brackets();
    // An activation may be pointed only at forward cells, even when a slip has left it out of the forward pass.
    const { training, forwardNodes } = this.replay;
    const { tape } = training;
    const own = tape.ancestors([suspect.cell], (node) => node !== suspect.cell && tape.isCell(node));
    const isUnit = [...own].some((node) => (node === suspect.cell || !tape.isCell(node)) && isActivation(tape, node));
    yield* editor.substitutions((reference) => [
      ...this.references.alternatives(
        reference,
        suspect.areas[0],
        (cell) => !isUnit || forwardNodes.has(tape.source(cell)),
      ),
      ...this.earlierCells(suspect),
    ]);
  }

  private *scalingEdits(suspect: Suspect): Generator<Edit> {
    const { references, replay } = this;
    const [area] = suspect.areas;
    const editor = this.editorOf(suspect);
    const near = references.byDistance([...references.cells], area).slice(0, 60);
    const spelled = (cell: number): string => references.spelling(replay.training.tape.areaOf(cell), area.sheet);
    const slopes = near
      .filter((cell) => replay.forwardNodes.has(cell) && replay.live.has(cell))
      .map(spelled)
      .flatMap((unit) => [`(1-${unit})`, `${unit}*(1-${unit})`, `(1-${unit}^2)`]);
    const rates = replay.steps
      .filter(({ hasRate, rateCell }) => hasRate && rateCell === undefined)
      .map(({ rate }) => String(rate));
    yield* editor.negations();
    yield* editor.fewerFactors();
    yield* editor.moreFactors([...new Set([...rates, ...near.map(spelled), ...slopes, "2", "0.5"])], suspect.isUpdate);
  }

  /** For an update that works out its own gradient. */
  private *inlineEdits(suspect: Suspect): Generator<Edit> {
    const { gradientCell, hasRate } = this.replay.steps[this.fault];
    const readsOneCell = this.replay.training.tape.cellsRead(suspect.cell).length <= 3;
    if (gradientCell === undefined || !readsOneCell) yield* this.replacingEdits(suspect);
    if (gradientCell === undefined || !readsOneCell || !hasRate) yield* this.scalingEdits(suspect);
    yield* this.editorOf(suspect).operators();
  }

  /**
   * Edits to the forward pass. They are few, so that a correct weighted sum or sigmoid is not bent to fit a faulty
   * gradient.
   */
  private *forwardEdits(suspect: Suspect): Generator<Edit> {
    const { losses, tape } = this.replay.training;
    const editor = this.editorOf(suspect);
    const isEarlier = (cell: number): boolean => tape.depths[cell] < tape.depths[suspect.cell] + 4;
    const isTerm = tape
      .cellsRead(suspect.cell)
      .some((cell) => this.replay.pass.terms.some(({ output }) => output === tape.source(cell)));
    yield* this.fillEdits(suspect);
    yield* editor.exponentSigns();
    if (losses.isLoss(suspect.cell)) yield* editor.moreFactors(["0.5"], false);
    for (const edit of editor.operators()) {
      const { from, to } = edit.change as Extract<Change, { kind: "operator" }>;
      if (to === "+" || (to === "*" && from !== "-" && !losses.isLoss(suspect.cell)) || (to === "-" && isTerm))
        yield edit;
    }
    yield* editor.brackets();
    yield* editor.substitutions((reference) =>
      /^[\d.]/.test(reference) ? [] : this.references.alternatives(reference, suspect.areas[0], isEarlier).slice(0, 24),
    );
  }

  private rateText(from: SheetArea): string {
    const { steps } = this.replay;
    const usual = usualRate(steps);
    const rateCell = steps.find(({ rate }) => rate === usual)?.rateCell;
    if (!this.convention.usesRates || usual === undefined) return "1";
    return rateCell === undefined ? String(usual) : this.references.toCell(rateCell, from);
  }

  /** The chain rule, written out afresh for whichever slope the cell may be meant to hold. */
  private *rewrites({ areas: [area], isUpdate, reach }: Suspect): Generator<Edit> {
    const { replay, references, convention } = this;
    if (area.rows * area.columns > 1 || !(replay.measure("other weights") ?? replay.measure("own"))) return;
    const { tape } = replay.training;
    const chain = new ChainRulePaths(replay, (cell) => references.toCell(cell, area));
    const { weight } = replay.pass.claims[this.fault];
    const rate = this.rateText(area);
    const factor = convention.factor ?? usualFactors(replay.pass)[0];
    const change = { kind: "rewrite" } as const;
    const inner = references
      .byDistance(
        chain.nodes().filter((node) => !replay.pass.weights.has(node)),
        area,
      )
      .slice(0, 80);
    for (const node of isUpdate ? [weight] : reach > 1 ? inner : [weight, ...inner]) {
      for (const times of new Set([factor, -factor, 1, -1])) {
        const slope = chain.slopeText(node, times);
        if (slope === undefined) continue;
        const step = `${rate}*${slope.startsWith("-") ? `(${slope})` : slope}`;
        if (isUpdate && tape.isCell(weight)) yield { text: `=${references.toCell(weight, area)}-${step}`, change };
        else yield* [slope, step].map((text) => ({ text: `=${text}`, change }));
      }
    }
  }

  private *attempt(suspect: Suspect, edits: Iterable<Edit>, fewest = 1): Task<never, void> {
    const tried = new Set<string>();
    const isSettled = (): boolean => {
      const { best } = this;
      return !!best && (best.mended.length > suspect.reach || (best.mended.length === suspect.reach && best.isRobust));
    };
    if (isSettled()) return;
    for (const { text, change } of edits) {
      if (this.work > MOST_WORK || isSettled()) return;
      if (tried.has(text)) continue;
      if (tried.add(text).size % 32 === 0) yield;
      const trial = this.trialOf(suspect, new FilledFormula(text, suspect.areas[0]), change, fewest);
      if (trial && this.isBetter(trial)) this.best = trial;
    }
  }

  private isBetter({ mended, isRobust, elsewhere }: Trial): boolean {
    const { best } = this;
    if (!best) return true;
    return (
      (mended.length - best.mended.length || Number(isRobust) - Number(best.isRobust) || elsewhere - best.elsewhere) > 0
    );
  }

  private replayWith(replacements: Replacements, pass = this.replay.pass): Replay {
    const replay = replayOf(this.corrections.network, pass, this.convention.objective, replacements);
    this.work += replay.order.length + 50;
    return replay;
  }

  private trialOf(suspect: Suspect, formula: FilledFormula, change: Change, fewest: number): Trial | undefined {
    const { corrections, convention, outcomes } = this;
    const { pass, steps } = this.replay;
    const replacements = corrections.trying(formula, suspect.areas, pass);
    const replay = replacements && this.replayWith(replacements);
    const after = replay && judged(replay, convention);
    if (
      !replay ||
      !after ||
      after.some((outcome, index) => !isFault(outcomes[index]) && outcome !== outcomes[index] && outcome !== "right")
    )
      return undefined;
    if (replay.training.tape.isLiteral(replacements.get(suspect.cell) ?? suspect.cell)) return undefined;
    if (this.isEmptied(suspect, replay)) return undefined;
    // Cutting a unit out of the forward pass may fit faulty gradients, but it is not what their author meant.
    const cellsIn = ({ forwardNodes, live }: Replay): number =>
      [...forwardNodes].filter((node) => live.has(node) && replay.training.tape.isCell(node)).length;
    if (this.replay.forwardNodes.has(suspect.cell) && cellsIn(replay) < cellsIn(this.replay)) return undefined;
    // A corrected gradient counts as mended even if its update, having a wrong sign of its own, is then "reversed".
    const isMended = (outcome: Outcome | undefined, index: number): boolean => {
      const awaitsItsUpdate =
        !suspect.isUpdate && steps[index].sign !== this.usualSign && outcomes[index] !== "reversed";
      return outcome === (awaitsItsUpdate && replay.steps[index].sign === steps[index].sign ? "reversed" : "right");
    };
    const others =
      this.otherNumbers && after.some(isMended) ? outcomesOf(replay, convention, this.otherNumbers) : undefined;
    // Where an input of 0 makes the slope 0, only other numbers can show that a formula is right.
    const mended = this.faults.filter((index) => isMended(after[index], index));
    const zeroed = this.faults.filter((index) => after[index] === "untested");
    if (mended.length === 0 && zeroed.length > 0) {
      const elsewhere = outcomesOf(replay, convention, this.otherNumbers ?? "other weights");
      mended.push(...zeroed.filter((index) => isMended(elsewhere?.[index], index)));
    }
    if (mended.length < Math.max(fewest, this.best?.mended.length ?? 0)) return undefined;
    const isRobust = !others || mended.every((index) => isMended(others[index], index) || others[index] === "untested");
    if (!isRobust && outcomes.includes("right")) return undefined;
    const elsewhere = this.mendedElsewhere(suspect, formula);
    return elsewhere === undefined ? undefined : { suspect, formula, change, mended, isRobust, elsewhere };
  }

  /** How many faults the formula puts right in the other passes. Undefined if it breaks anything there. */
  private mendedElsewhere(suspect: Suspect, formula: FilledFormula): number | undefined {
    const { corrections, convention } = this;
    const copies = groupedBy(corrections.copiesOf(suspect.areas, this.replay.pass), ({ pass }) => pass);
    let mended = 0;
    for (const [pass, own] of [...copies].slice(0, MOST_PASSES_TRIED)) {
      const before =
        pass &&
        pass !== this.replay.pass &&
        judged(this.replayWith(corrections.replacementsOf(pass), pass), convention);
      if (!before) continue;
      const replacements = corrections.trying(
        formula,
        own.map(({ area }) => area),
        pass,
      );
      const after = replacements && judged(this.replayWith(replacements, pass), convention);
      if (!after || after.some((outcome, index) => isFault(outcome) && before[index] === "right")) return undefined;
      mended += before.filter(isFault).length - after.filter(isFault).length;
    }
    return mended;
  }
}

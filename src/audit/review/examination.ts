// Judges a network pass by pass, and stops at the first pass that needs explaining.
import { type Task } from "../../core/task";
import { type Recording } from "../../formulas/recording";
import { type Agreement, agreementOf, isSound, plausibility, rankedAgreements } from "../agreement/agreement";
import {
  errorsOf,
  hasLossLabel,
  isErrorSize,
  isLossLike,
  isSmoothLoss,
  labelOf,
  type Objective,
} from "../agreement/objectives";
import { Program } from "../agreement/program";
import { withSamples } from "../agreement/samples";
import { isClose, ratioOf } from "../agreement/signatures";
import { shifted } from "../cells/geometry";
import { LABELS } from "../cells/labels";
import { diagnose, type Diagnosis } from "../diagnosis/diagnosis";
import { type Network, offsetOfPass, opaqueFormulaOf, type Pass } from "../discovery/network";

export interface Examination {
  network: Network;
  /** Of the first pass that shows anything. */
  first?: Agreement;
  /** Of the latest pass that was sound. */
  latest?: Agreement;
  /** The weights that some pass has shown to be updated rightly, by their places. */
  confirmed: Set<number>;
  diagnosis?: Diagnosis;
  /** A formula that can't be followed, and so may be why the updates disagree. */
  opaque?: Recording["unsupported"][0];
  /** A cell that is called the loss, though the updates follow another objective. */
  disputedLoss?: Agreement;
  /** That other objective, in the same pass. */
  followed?: Objective;
  /** The other cells that might be the loss. */
  alternatives: Objective[];
  /** A pass has no loss and no error to hold its updates to. */
  hasNoObjective?: boolean;
}

const MOST_OBJECTIVES = 3;
const PASSES_BETWEEN_PAUSES = 20;

/** The same cells in another pass, if it has them. */
function movedTo(objective: Objective, from: number, { network, index }: Pass): Objective | undefined {
  if (objective.kind !== "cells") return objective;
  const { tape, generations } = network;
  const offset = offsetOfPass(network, from, index);
  const cells = objective.cells.map((cell) => tape.nodeAt(shifted(tape.cellOf(cell), offset)) ?? -1);
  return cells.every((cell) => generations[cell] === index) ? { kind: "cells", cells } : undefined;
}

/** The cells that pass for the loss, though the updates agree with `best` and not with them. */
function claimantsTo(best: Agreement, ranked: readonly Agreement[]): Agreement[] {
  const { program, objective } = best;
  const parts = objective.kind === "cells" ? objective.cells.map((cell) => program.indexOf(cell) as number) : [];
  const beforeOutputs = program.upstreamOf(errorsOf(program).map(({ output }) => output));
  const isPowerOfError = (cell: number): boolean => {
    const node = program.indexOf(cell) as number;
    return program.operation(node) === "^" && program.operation(program.source(program.operands(node)[0])) === "-";
  };
  const claimants = ranked.filter(({ objective: own, forward, wrong }) => {
    if (
      own.kind !== "cells" ||
      wrong === 0 ||
      own.cells.some((cell) => program.owners[program.indexOf(cell) as number] !== -1)
    )
      return false;
    const isCalledSo = own.cells.every(
      (cell) => hasLossLabel(program, cell) || labelOf(program, cell) === "" || isPowerOfError(cell),
    );
    const isSignedError = !forward.some(
      (flag, node) => flag && !beforeOutputs[node] && /^([*^]|L[NO]G?|ABS)$/.test(program.operation(node)),
    );
    if (isSignedError && parts.length === 0 && !/loss|cost/i.test(labelOf(program, own.cells[0]))) return false;
    // A total of the wrong column reads none of the parts.
    const isStrayTotal = (): boolean =>
      LABELS.onlyLoss.test(labelOf(program, own.cells[0])) && !isLossLike(program, own);
    return (
      isCalledSo &&
      (parts.length === 0 ||
        (own.cells.length === 1 &&
          !parts.includes(program.indexOf(own.cells[0]) as number) &&
          (parts.some((part) => forward[part]) || isStrayTotal())))
    );
  });
  // A part of a total is not expected to explain everything.
  const contains = (whole: Agreement, { objective: part }: Agreement): boolean =>
    part.kind === "cells" && part.cells.every((cell) => whole.forward[program.indexOf(cell) as number]);
  const isPart = (part: Agreement): boolean =>
    claimants.some((other) => contains(other, part) && !contains(part, other));
  return [...claimants]
    .sort((a, b) => Number(isPart(a)) - Number(isPart(b)) || plausibility(b) - plausibility(a))
    .slice(0, MOST_OBJECTIVES);
}

/** Whether two objectives fall in the same direction everywhere, as a loss and its square root do. */
function areParallel(a: Agreement, b: Agreement): boolean {
  const at = ({ claims }: Agreement, probe: number): number[] => claims.map(({ gradients }) => gradients[probe]);
  return [0, 1].every((probe) => ratioOf(at(a, probe), at(b, probe)) !== undefined);
}

/** A loss that could be trained on, and that no update is made from. */
function isShownLoss({ program, objective }: Agreement): boolean {
  return (
    objective.kind === "cells" &&
    objective.cells.every((cell) => program.owners[program.indexOf(cell) as number] === -1) &&
    isLossLike(program, objective) &&
    isSmoothLoss(program, objective)
  );
}

/** The updates are right for some objective. Is there a loss on the sheet that they should have been right for? */
function* questionLoss(best: Agreement, ranked: readonly Agreement[]): Task<never, Partial<Examination>> {
  const { program, objective } = best;
  // A gradient has no direction, so it agrees with a loss that is upside down or shifted.
  const mayBeUnlabelled = program.pass.network.kind === "gradient" && errorsOf(program).length > 0;
  const agreeing = objective.kind === "cells" ? [best] : ranked.filter(isSound);
  const held = agreeing.find(
    ({ objective: own }) =>
      own.kind === "cells" &&
      (hasLossLabel(program, own.cells[0]) || (mayBeUnlabelled && labelOf(program, own.cells[0]) === "")),
  );
  if (held && !isLossLike(program, held.objective)) return { disputedLoss: held };
  // Other measures of error may be shown beside the one that is followed, but they aren't called the loss.
  const isCalledLoss = (own: Agreement): boolean =>
    own.objective.kind === "cells" && /^(loss|cost)\b/i.test(labelOf(program, own.objective.cells[0]));
  if (objective.kind === "cells" && objective.cells.length === 1) {
    const isApart = ({ forward, wrong }: Agreement): boolean =>
      wrong > 0 && !forward[program.indexOf(objective.cells[0]) as number];
    const called = ranked.filter(isCalledLoss);
    return called.every(isApart) ? { disputedLoss: called[0] } : {};
  }
  const all = claimantsTo(best, ranked);
  const claimants = all.filter((own) => objective.kind === "cells" || !isErrorSize(program, own.objective));
  // With no label, a loss that has lost its minus can't be told from a likelihood.
  const mayBeLikelihood = ({ objective: own }: Agreement): boolean =>
    objective.kind === "cross-entropy" &&
    own.kind === "cells" &&
    labelOf(program, own.cells[0]) === "" &&
    program.probes.every((values) => values[program.indexOf(own.cells[0]) as number] < 0);
  for (const [rank, claimant] of claimants.entries()) {
    if (mayBeLikelihood(claimant)) return { disputedLoss: claimant };
    const others = objective.kind === "cells" ? [] : claimants.slice(rank + 1).filter((own) => !mayBeLikelihood(own));
    const diagnosis = yield* diagnose([claimant, ...others], { onlyLoss: true });
    // A column that reads all the parts of the loss may be meant as something else, such as the worst of them.
    const readsAll =
      objective.kind === "cells" && objective.cells.every((cell) => claimant.forward[program.indexOf(cell) as number]);
    const isSlight = ({ change }: Diagnosis["fixes"][0]): boolean =>
      change.kind === "operator" || (!readsAll && change.kind !== "form") || change.kind === "sign";
    if (isSound(diagnosis.after) && (objective.kind !== "cells" || diagnosis.fixes.every(isSlight)))
      return { diagnosis };
  }
  if (objective.kind.startsWith("perceptron")) return {};
  const named = objective.kind === "squared" && !agreeing.some(isCalledLoss) ? all.filter(isCalledLoss) : [];
  if (named.length > 0 && !named.some((own) => isErrorSize(program, own.objective) && areParallel(best, own)))
    return { disputedLoss: named[0] };
  // A loss of the kind that the updates lower, and of the same data, was meant to be that loss.
  const isRival = ({ forward }: Agreement): boolean =>
    program.kinds.every((kind, node) => kind !== "data" || !forward[node] || program.owners[node] !== -1) &&
    forward.some(
      (flag, node) =>
        flag && program.owners[node] === -1 && program.operation(node) === (objective.kind === "squared" ? "^" : "LN"),
    );
  const [whole] = claimants;
  if (whole && (whole.right > 0 || objective.kind !== "cells") && isRival(whole) && !areParallel(best, whole))
    return { disputedLoss: whole };
  const claimant = claimants.find(({ objective: own }) => own.kind === "cells" && hasLossLabel(program, own.cells[0]));
  // With no cell for the loss that is followed, one that the sheet does show, under any name, may have been meant.
  const shown = agreeing.some(({ objective: own }) => own.kind === "cells") ? undefined : ranked.find(isShownLoss);
  if (shown && (!claimant || objective.kind === "squared")) return { disputedLoss: shown };
  if (!claimant) return {};
  const isPercentage =
    claimant.objective.kind === "cells" && /%|percent|relative/i.test(labelOf(program, claimant.objective.cells[0]));
  if (!isLossLike(program, claimant.objective)) return isPercentage ? {} : { disputedLoss: claimant };
  const isTotal =
    claimant.objective.kind === "cells" && /^(\w[_ ])?(total|sum)/i.test(labelOf(program, claimant.objective.cells[0]));
  if ((isTotal || isCalledLoss(claimant)) && objective.kind === "cells" && !areParallel(best, claimant))
    return { disputedLoss: claimant };
  // A squared error with no derivative for the output agrees with a cross-entropy.
  if (objective.kind !== "cross-entropy" && objective.kind !== "softmax") return {};
  const diagnosis = best.claims.some(({ layer }) => layer > 1) ? yield* diagnose([claimant]) : undefined;
  return diagnosis && isSound(diagnosis.after) ? { diagnosis } : { disputedLoss: claimant };
}

/** The agreements to explain: with the `expected` objective, or else with those that look most like the loss. */
function likeliest(own: readonly Agreement[], expected?: Objective, named?: Objective, factor?: number): Agreement[] {
  const pass = withSamples(own[0]);
  const sampled = pass.samples ? rankedAgreements(new Program(pass), named) : [];
  const [best, ...others] =
    sampled[0]?.wrong > 0 && (sampled[0].right > 0 || own[0].right < own[0].claims.length / 2) ? sampled : own;
  if (expected) return [agreementOf(best.program, expected, { factor })];
  const close = others.filter((other) => plausibility(other) >= plausibility(best) - 0.2);
  return [best, ...close.sort((a, b) => plausibility(b) - plausibility(a))].slice(0, MOST_OBJECTIVES);
}

/** `loss` is the cell that the user named, in any pass. */
export function* examine(network: Network, loss?: number): Task<never, Examination> {
  const result: Examination = { network, alternatives: [], confirmed: new Set() };
  const passed = new Set<string>();
  for (const pass of network.passes) {
    if (pass.index % PASSES_BETWEEN_PAUSES === 0) yield;
    const program = new Program(pass);
    const { first, latest } = result;
    const named =
      loss === undefined
        ? undefined
        : movedTo({ kind: "cells", cells: [loss] }, Math.max(0, network.generations[loss]), pass);
    const expected = named ?? (latest && movedTo(latest.objective, latest.program.pass.index, pass));
    const fingerprint = `${program.fingerprint()} ${expected?.kind === "cells" ? expected.cells.map((cell) => program.indexOf(cell)) : expected?.kind}`;
    if (passed.has(fingerprint)) continue;
    let agreement = expected && agreementOf(program, expected);
    if (!agreement || agreement.wrong > 0) {
      const ranked = rankedAgreements(program, named);
      const isStill = program.probes.every((values) =>
        program.results.every((own, claim) => values[own] === values[program.weights[claim]]),
      );
      // Updates may be switched off once the loss is low enough.
      const isSwitched = !!first && pass.results.every((own) => /\bIF\(/i.test(network.tape.shapeOf(own)));
      if (isStill && (isSwitched || (!agreement && !ranked[0]?.wrong))) continue;
      if (ranked.length === 0 && agreement) ranked.push(agreement);
      if (ranked.length === 0) return { ...result, hasNoObjective: true };
      result.first ??= ranked[0];
      // No verdict can rest on a formula that can't be followed, so no cause is looked for.
      if (ranked[0].wrong > 0)
        result.opaque = opaqueFormulaOf(
          network,
          ranked[0].right > 0 || ranked[0].objective.kind === "cells" ? [] : undefined,
        );
      if (result.opaque) return result;
      if (!first) result.alternatives = ranked.map(({ objective }) => objective);
      if (ranked[0].wrong > 0) {
        const diagnosis = yield* diagnose(likeliest(ranked, agreement?.objective, named, latest?.factor), {
          factor: latest?.factor,
        });
        return { ...result, diagnosis };
      }
      const isHeld = ({ objective }: Agreement): boolean => objective.kind === "cells" && objective.cells.length === 1;
      if (agreement && isHeld(agreement) && !isHeld(ranked[0])) {
        const diagnosis = yield* diagnose([agreement], { onlyLoss: true });
        return {
          ...result,
          ...(isSound(diagnosis.after) ? { diagnosis } : { disputedLoss: agreement, followed: ranked[0].objective }),
        };
      }
      [agreement] = ranked;
      const isNew = !first || agreement.objective.kind !== first.objective.kind || (!!expected && isHeld(agreement));
      const question = named || !isNew ? {} : yield* questionLoss(agreement, ranked);
      if (question.diagnosis) return { ...result, ...question };
      // A slip that shows only in a later pass may be the reason.
      if (!result.disputedLoss) Object.assign(result, question, { followed: agreement.objective });
    }
    if (agreement.right === 0) continue;
    if (latest?.factor !== undefined && !isClose(agreement.factor ?? NaN, latest.factor)) {
      // A smaller last batch changes the factor too, so only a formula that has changed is at fault.
      const diagnosis = yield* diagnose([agreementOf(program, agreement.objective, { factor: latest.factor })], {
        factor: latest.factor,
        onlyFills: true,
      });
      if (isSound(diagnosis.after)) return { ...result, diagnosis };
    }
    result.first ??= agreement;
    result.latest = agreement;
    agreement.claims.forEach(({ status }, claim) => status === "right" && result.confirmed.add(claim));
    if (agreement.objective === expected) passed.add(fingerprint);
  }
  return result;
}

// Judges a network pass by pass, and stops at the first pass that needs explaining.
import type { Task } from "../core/task";
import type { SheetCell } from "../formulas/workbook-snapshot";
import { type Agreement, agreementOf, isSound, plausibility, rankedAgreements } from "./agreement";
import { offsetBetween, shifted } from "./cell-tape";
import { diagnose, type Diagnosis } from "./diagnosis";
import { type Network, opaqueFormulaOf, type Pass } from "./networks";
import { errorsOf, hasLossLabel, isLossLike, labelOf, type Objective } from "./objectives";
import { Program } from "./program";
import { isClose, ratioOf } from "./signatures";

export interface Examination {
  network: Network;
  /** Of the first pass that shows anything. */
  first?: Agreement;
  /** Of the latest pass that was sound. */
  latest?: Agreement;
  diagnosis?: Diagnosis;
  /** A cell that is called the loss, though the updates follow another objective. */
  disputedLoss?: Agreement;
  /** The other cells that might be the loss. */
  alternatives: Objective[];
  /** The first pass has no loss and no error to hold its updates to. */
  hasNoObjective?: boolean;
}

const MOST_OBJECTIVES = 3;
const PASSES_BETWEEN_PAUSES = 20;

/** Where an iteration is. The one after the last has weights but no updates. */
export function placeOfPass({ tape, passes, stride }: Network, index: number): SheetCell {
  const last = Math.min(index, passes.length - 1);
  const [weight, result] = [passes[last].weights[0], passes[last].results[0]].map((node) => tape.cellOf(node));
  return shifted(result, stride ?? offsetBetween(weight, result), index - last);
}

/** The same cells in another pass, if it has them. */
function movedTo(objective: Objective, from: number, { network, index }: Pass): Objective | undefined {
  if (objective.kind !== "cells") return objective;
  const { tape, generations } = network;
  const offset = offsetBetween(placeOfPass(network, from), placeOfPass(network, index));
  const cells = objective.cells.map((cell) => tape.nodeAt(shifted(tape.cellOf(cell), offset)) ?? -1);
  return cells.every((cell) => generations[cell] === index) ? { kind: "cells", cells } : undefined;
}

/** The cells that pass for the loss, though the updates agree with `best` and not with them. */
function claimantsTo(best: Agreement, ranked: readonly Agreement[]): Agreement[] {
  const { program, objective } = best;
  const parts = objective.kind === "cells" ? objective.cells.map((cell) => program.indexOf(cell) as number) : [];
  const beforeOutputs = program.upstreamOf(errorsOf(program).map(({ output }) => output));
  const claimants = ranked.filter(({ objective: own, forward, wrong }) => {
    if (
      own.kind !== "cells" ||
      wrong === 0 ||
      own.cells.some((cell) => program.owners[program.indexOf(cell) as number] !== -1)
    )
      return false;
    const isCalledSo = own.cells.every((cell) => hasLossLabel(program, cell) || labelOf(program, cell) === "");
    const isSignedError = !forward.some(
      (flag, node) => flag && !beforeOutputs[node] && /^([*^]|L[NO]G?|ABS)$/.test(program.operation(node)),
    );
    if (isSignedError && parts.length === 0 && !/loss|cost/i.test(labelOf(program, own.cells[0]))) return false;
    return (
      isCalledSo &&
      (parts.length === 0 ||
        (own.cells.length === 1 &&
          !parts.includes(program.indexOf(own.cells[0]) as number) &&
          parts.some((part) => forward[part])))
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
  if (objective.kind === "cells" && objective.cells.length === 1) return {};
  const claimants = claimantsTo(best, ranked);
  for (const claimant of claimants) {
    const diagnosis = yield* diagnose([claimant], { onlyLoss: true });
    // A column that reads all the parts of the loss may be meant as something else, such as the worst of them.
    const readsAll =
      objective.kind === "cells" && objective.cells.every((cell) => claimant.forward[program.indexOf(cell) as number]);
    const isSlight = ({ change }: Diagnosis["fixes"][0]): boolean =>
      change.kind === "operator" || (!readsAll && change.kind !== "form") || change.kind === "sign";
    if (isSound(diagnosis.after) && (objective.kind !== "cells" || diagnosis.fixes.every(isSlight)))
      return { diagnosis };
  }
  const claimant = claimants.find(({ objective: own }) => own.kind === "cells" && hasLossLabel(program, own.cells[0]));
  if (!claimant || objective.kind.startsWith("perceptron")) return {};
  const isPercentage =
    claimant.objective.kind === "cells" && /%|percent|relative/i.test(labelOf(program, claimant.objective.cells[0]));
  if (!isLossLike(program, claimant.objective)) return isPercentage ? {} : { disputedLoss: claimant };
  const isTotal =
    claimant.objective.kind === "cells" && /^(\w[_ ])?(total|sum)/i.test(labelOf(program, claimant.objective.cells[0]));
  if (isTotal && objective.kind === "cells" && !areParallel(best, claimant)) return { disputedLoss: claimant };
  // A squared error with no derivative for the output agrees with a cross-entropy.
  if (objective.kind !== "cross-entropy" && objective.kind !== "softmax") return {};
  const diagnosis = best.claims.some(({ layer }) => layer > 1) ? yield* diagnose([claimant]) : undefined;
  return diagnosis && isSound(diagnosis.after) ? { diagnosis } : { disputedLoss: claimant };
}

/** `loss` is the cell that the user named, in any pass. */
export function* examine(network: Network, loss?: number): Task<never, Examination> {
  const result: Examination = { network, alternatives: [] };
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
      if (isStill && !agreement && !ranked[0]?.wrong) continue;
      if (ranked.length === 0) return { ...result, hasNoObjective: !first };
      result.first ??= ranked[0];
      // No verdict can rest on a formula that can't be followed, so no cause is looked for.
      if (ranked[0].wrong > 0 && opaqueFormulaOf(network, [])) return result;
      if (!first) result.alternatives = ranked.map(({ objective }) => objective);
      if (ranked[0].wrong > 0) {
        const others = ranked
          .slice(1)
          .filter((other) => plausibility(other) >= plausibility(ranked[0]) - 0.2)
          .sort((a, b) => plausibility(b) - plausibility(a));
        const likeliest = agreement
          ? [agreementOf(program, agreement.objective, { factor: latest?.factor })]
          : [ranked[0], ...others].slice(0, MOST_OBJECTIVES);
        return { ...result, diagnosis: yield* diagnose(likeliest, { factor: latest?.factor }) };
      }
      const isHeld = ({ objective }: Agreement): boolean => objective.kind === "cells" && objective.cells.length === 1;
      if (agreement && isHeld(agreement) && !isHeld(ranked[0])) {
        const diagnosis = yield* diagnose([agreement], { onlyLoss: true });
        return { ...result, ...(isSound(diagnosis.after) ? { diagnosis } : { disputedLoss: agreement }) };
      }
      [agreement] = ranked;
      const isNew = !first || agreement.objective.kind !== first.objective.kind;
      const question = named || !isNew ? {} : yield* questionLoss(agreement, ranked);
      if (question.diagnosis || question.disputedLoss) return { ...result, ...question };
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
    if (agreement.objective === expected) passed.add(fingerprint);
  }
  return result;
}

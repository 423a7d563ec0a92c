// Why a diagnosis may have blamed the wrong cell. Many edits make the numbers agree, and only one was meant.
import { type Agreement } from "../agreement/agreement";
import { directionOf, hasRateLabel, isLossLike } from "../agreement/objectives";
import { largest } from "../agreement/signatures";
import { dominatorsOf } from "../agreement/update-rule";
import { shapeOf } from "../cells/edits";
import { NEIGHBOURS, shifted } from "../cells/geometry";
import { Departures } from "../diagnosis/departures";
import { type Diagnosis } from "../diagnosis/diagnosis";
import { editedTexts, type Rival } from "../diagnosis/explanations";
import { irregularitiesOf, strangenessOf, weightsBehind } from "../diagnosis/irregularities";
import { type Irregularity } from "../diagnosis/irregularity";
import { type Fix, FORWARD_COST } from "../diagnosis/trials";
import { namesOf } from "./findings";
import { listed, type Naming } from "./naming";

/** Explanations whose costs differ by less are about as likely. */
const MARGIN = 0.35;

/** The rivals that are about as likely. That slips are commoner in the backward pass is no evidence against one. */
export function closeRivalsOf({ before, fixes, rivals }: Diagnosis): Rival[] {
  const isBackward = fixes.every(({ isForward }) => !isForward);
  // If every update goes the wrong way, one sign that they share is as likely as a sign in each of them.
  const isInEach =
    before.right === 0 &&
    before.wrong > 1 &&
    fixes.every(({ suspect }) => before.program.pass.results.includes(suspect.origins[0]));
  return rivals.filter(
    ({ fix, margin, givesSameNumbers }) =>
      !givesSameNumbers &&
      ((isInEach && fix.change.kind === "sign") || margin < MARGIN + (fix.isForward && isBackward ? FORWARD_COST : 0)),
  );
}

/** Whether every wrong step still goes downhill at every probe, as it would under a method that we don't know. */
function isDownhill({ program, probes, claims }: Agreement): boolean {
  return claims.every(
    ({ status, gradients }, claim) =>
      status !== "wrong" ||
      probes.every(
        (values, probe) => (values[program.results[claim]] - values[program.weights[claim]]) * gradients[probe] <= 0,
      ),
  );
}

/** Whether the wrong claims are within a few per cent of their gradients, as finite differences are. */
function isApproximate({ program, probes, claims, forward }: Agreement): boolean {
  return claims.every(
    ({ status, gradients }, claim) =>
      status !== "wrong" ||
      dominatorsOf(program, claim, forward).some((node) => {
        const peak = gradients.findIndex((gradient) => Math.abs(gradient) === largest(gradients));
        const ratio = probes[peak]?.[node] / gradients[peak];
        return probes.every(
          (values, probe) => Math.abs(values[node] - ratio * gradients[probe]) < 0.02 * Math.abs(probes[peak][node]),
        );
      }),
  );
}

/**
 * What is still unusual on the way from a wrongly updated weight to the loss. It was meant if a right gradient goes
 * through it, or through its like.
 */
export function unconfirmedIn({ before, after, fixes }: Diagnosis): Irregularity[] {
  const edited = editedTexts(fixes);
  const unusual = irregularitiesOf(after).map((own) => {
    const statuses = weightsBehind(after.program, own.node).map((weight) => before.claims[weight].status);
    const isPassed = statuses.includes("right") && !edited.has(after.program.origins[own.node]);
    return {
      ...own,
      isPassed,
      isOnTheWay: statuses.length === 0 || statuses.includes("wrong"),
      isClear: !statuses.includes("wrong"),
    };
  });
  return unusual.filter(
    (own) =>
      own.isOnTheWay &&
      (own.isGrave ||
        !unusual.some(
          (other) => other.reason === own.reason && other.isPassed && (other.isClear || other.canBeConfirmed),
        )),
  );
}

/** Whether a fix makes a formula unlike all the others, though it was like one that is right. */
function leavesFellows({ before: { program }, fixes }: Diagnosis): boolean {
  const edited = editedTexts(fixes);
  const kept = program.cells.map((cell) => program.origins[cell]).filter((origin) => !edited.has(origin));
  const shapes = new Set(kept.map((origin) => program.cellTape.shapeOf(origin)));
  const isInFill = ({ suspect: { areas }, change }: Fix): boolean =>
    change.kind === "missing" &&
    change.part === "term" &&
    NEIGHBOURS.some((step) => {
      const other = shifted(areas[0], step);
      return (
        program.cellTape.formulaAt(other) === program.cellTape.formulaAt(areas[0]) &&
        kept.includes(program.cellTape.nodeAt(other) ?? -1)
      );
    });
  // Short formulas of different jobs are alike by chance.
  const isTelling = (shape: string): boolean => /\(/.test(shape);
  return (
    fixes.some(isInFill) ||
    fixes.some(
      ({ suspect, text, change }) =>
        change.kind !== "derivative" &&
        // A weight's gradient that lacks its input is like its bias's.
        program.owners[program.indexOf(suspect.origins[0]) ?? 0] < 0 &&
        isTelling(shapeOf(suspect.text)) &&
        shapes.has(shapeOf(suspect.text)) &&
        !shapes.has(shapeOf(text)),
    )
  );
}

/** The numbers that a claim is multiplied by, and that are neither data of the forward pass nor counts. */
function fixedFactorsOf({ program, forward }: Agreement, claim: number): number[] {
  const data = new Set(
    program.kinds.flatMap((kind, node) => (forward[node] && kind === "data" ? program.value(node) : [])),
  );
  return [...new Set(program.factorsOf(program.results[claim], forward).map(({ node }) => node))].filter(
    (node) =>
      program.kinds[node] === "data" && !data.has(program.value(node)) && !Number.isInteger(program.value(node)),
  );
}

/**
 * A number that would pass for a second rate. It may be typed over the factor that a fix supplies, or be an input that
 * the forward pass has lost.
 */
function strayFactorOf({ before, after, fixes }: Diagnosis): number | undefined {
  const backward = fixes.filter(({ isForward }) => !isForward);
  const supplies = backward.some(({ change }) => /missing|rewrite|form/.test(change.kind));
  const rates = Number(before.program.pass.network.kind === "update");
  for (const claim of backward.flatMap(({ claims }) => claims[0] ?? [])) {
    const factors = fixedFactorsOf(after, claim);
    const earlier = fixedFactorsOf(before, claim).map((node) => before.program.origins[node]);
    if (factors.length > Math.max(rates, supplies ? 0 : earlier.length)) return factors.at(-1);
    // It takes two right updates, or a label, to show that a number is the rate.
    const isUnproven = (node: number): boolean =>
      !earlier.includes(after.program.origins[node]) && !hasRateLabel(after.program, after.program.origins[node]);
    const added = before.right < 2 && supplies ? factors.find(isUnproven) : undefined;
    if (added !== undefined) return added;
  }
  return undefined;
}

/** Changing both passes can make any two formulas agree. */
function changesBothPasses({ before, after, fixes }: Diagnosis): boolean {
  return (
    fixes.some(({ isForward }) => isForward) &&
    (after.wrong > 0 || fixes.some(({ isForward }) => !isForward)) &&
    strangenessOf(after) >= strangenessOf(before)
  );
}

/** Completes "It has not passed: …". */
export function doubtAboutDiagnosis(diagnosis: Diagnosis, naming: Naming): string | undefined {
  const { before, after, fixes, culprits } = diagnosis;
  const { program } = before;
  const wrong = program.pass.weights.filter((_, claim) => before.claims[claim].status === "wrong");
  const results = program.pass.network.kind === "update" ? "updates" : "gradients";
  const direction = directionOf(program, before.objective);
  const isUphill =
    results === "updates" &&
    before.claims.every(({ status, rule }) => status !== "wrong" || (rule?.isLinear && direction * rule.gain > 0));
  const evidence = `the ${results} of ${namesOf(naming, wrong)} ${isUphill ? "go uphill, with the wrong sign" : "do not follow the true slope of the loss"}`;
  if (after.probes.length === 0)
    return "no loss could be calculated for it at any setting of the weights that was tried";

  const isRaised = isUphill && before.right === 0 && fixes.every(({ isForward }) => !isForward);
  if (isRaised && before.objective.kind === "cells" && !isLossLike(program, before.objective))
    return `its updates all raise ${namesOf(naming, before.objective.cells)}, which is right only if that is a likelihood`;

  // One small edit that makes everything agree is hardly chance. A new formula, or several edits, can be.
  const isSweeping =
    after.wrong > 0 || fixes.length > 2 || fixes.some(({ change }) => /rewrite|form|extra/.test(change.kind));
  const isUnfitted = before.claims.every(({ rule }) => !rule);
  if (isUnfitted && isSweeping && isApproximate(before))
    return `its ${results} are near the true slopes but not equal to them, as finite differences are`;
  const inUpdates = fixes.every(({ suspect }) => program.pass.results.includes(suspect.origins[0]));
  const isNumber = ({ change }: Fix): boolean =>
    change.kind === "reference" && Number.isFinite(Number(change.from) + Number(change.to));
  // A term or a number that a usual loss does not need may belong to another loss.
  const simplifies =
    before.right === 0 &&
    (fixes.some(({ change }) => change.kind === "extra" && change.part === "term") ||
      (before.objective.kind !== "cells" && fixes.some(isNumber)));
  if (simplifies || (isUnfitted && isSweeping && inUpdates && isDownhill(before)))
    return `${evidence}, and they may follow a method that Gridprop does not know`;
  const edited = editedTexts(fixes);
  // A weight that has slipped into a second sum has a second path, and with no updates nothing shows whether it should.
  const addsPath =
    results === "gradients" && fixes.some(({ change }) => change.kind === "missing" && change.part === "term");
  const unusual = unconfirmedIn(diagnosis).find(
    ({ node, isGrave, canBeConfirmed }) =>
      isGrave || isSweeping || addsPath || (canBeConfirmed && edited.has(after.program.origins[node])),
  );
  if (unusual)
    return `${evidence}, and the cause may be that ${naming.node(after.program.origins[unusual.node])} ${unusual.reason}`;
  const stray = strayFactorOf(diagnosis);
  if (stray !== undefined)
    return `${evidence}, and the cause may be that ${naming.node(after.program.origins[stray])} is neither an input of the forward pass nor the rate`;

  // Of two weights whose rules differ by a number, either may hold the slip.
  if (
    before.rivals.length > 0 &&
    before.right <= before.wrong &&
    fixes.some(isNumber) &&
    fixes.every(({ suspect }) => program.pass.results.includes(suspect.origins[0]))
  )
    return `${evidence} as the others do, and either could be the rule that was meant`;
  const reshaped = fixes.find(({ reshapes }) => reshapes);
  if (reshaped)
    return `${evidence}, and the cause may be that ${naming.place(reshaped.suspect.areas[0])} is not the formula that the backward pass was written for`;

  const cellsOf = (own: typeof fixes): string[] =>
    own.flatMap(({ suspect }) => suspect.areas.map((area) => naming.place(area)));
  const blamed = [...new Set([...cellsOf(fixes), ...culprits.map((cell) => naming.node(after.program.origins[cell]))])];
  const others = [...new Set(cellsOf(closeRivalsOf(diagnosis).map(({ fix }) => fix)))].filter(
    (cell) => !blamed.includes(cell),
  );
  if (others.length > 0 && blamed.length > 0)
    return `${evidence}, and the slip is either in ${listed(blamed)} or in ${listed(others)}`;
  const { passes, unmatched, kind } = program.pass.network;
  const isGuessed = (cell: number): boolean =>
    kind === "gradient" && after.program.results.includes(cell) && after.program.users(cell).length > 0;
  // If the backward pass reads an input that the forward pass does not, either may be the one that slipped.
  const readsUnusedInput = (cell: number): boolean =>
    after.program
      .cellsRead(cell)
      .some(
        (read) =>
          after.program.kinds[read] === "data" &&
          !after.forward[read] &&
          !after.claims.some(({ rates }) => rates.includes(read)),
      );
  const isWhole =
    unmatched.length === 0 &&
    !culprits.some(readsUnusedInput) &&
    !culprits.some(isGuessed) &&
    passes.every(({ weights }) => weights.length === passes[0].weights.length);
  if (
    !leavesFellows(diagnosis) &&
    !changesBothPasses(diagnosis) &&
    (after.wrong === 0 || (culprits.length > 0 && (isWhole || culprits.every((cell) => !after.program.varies[cell]))))
  )
    return undefined;
  const places = new Departures(before).first.map((node) => program.origins[node]);
  return `${evidence}, and no small slip explains it${places.length > 0 ? `. The backward pass first departs at ${namesOf(naming, places)}` : ""}`;
}

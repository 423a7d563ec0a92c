// What speaks for a fix, other than that it makes the numbers agree: the sheet's own like formulas, or a usual network.
import { type SheetCell } from "../../formulas/workbook-snapshot";
import { type Agreement } from "../agreement/agreement";
import { errorsOf } from "../agreement/objectives";
import { shapeOf } from "../cells/edits";
import { shifted } from "../cells/geometry";
import { type Diagnosis } from "../diagnosis/diagnosis";
import { editedTexts } from "../diagnosis/explanations";
import { activationsOf } from "../diagnosis/irregularities";
import { type Fix } from "../diagnosis/trials";
import { offsetOfPass } from "../discovery/network";

/**
 * Whether it has activations, or outputs and targets, and each weight is only added, multiplied by one cell, or penalised.
 * In any other model, a slip in the forward pass looks as much at home as the formula that was meant.
 */
function isUsualNetwork(agreement: Agreement): boolean {
  const { program, forward } = agreement;
  const [tape, errors] = [program.cellTape, errorsOf(program)];
  const usersOf = (node: number): number[] => program.users(node).filter((user) => forward[user]);
  const isTerm = (node: number): boolean =>
    program.isCell(node) || usersOf(node).every((user) => !/^[*/^]$/.test(program.operation(user)));
  const isGiven = (node: number): boolean => program.isCell(node) || program.kinds[node] === "literal";
  // As in EXP(-x*w) or -x1*w1-x2*w2.
  const startsNegatedSum = (node: number): boolean =>
    program.operation(program.operands(node)[0]) === "unary -" &&
    usersOf(node).every((user) => /^(EXP|-)$/.test(program.operation(user)));
  const isUsualUse = (user: number): boolean =>
    program.operation(user) === "*"
      ? (program.operands(user).every(isGiven) || startsNegatedSum(user)) && isTerm(user)
      : /^([-+^]|copy|[<>]=?)$/.test(program.operation(user));
  const isUsualOutput = (output: number): boolean =>
    program.isCell(output)
      ? !program.isWeight(output)
      : program.cellsRead(output).some((read) => program.isWeight(read));
  // A formula that reads no cell may have lost the one that it read.
  const isCutOff = (origin: number): boolean => tape.isTyped(origin) && /\(.*\d/.test(tape.shapeOf(origin));
  return (
    (errors.length > 0 || [...activationsOf(agreement)].some(([cell, isUsual]) => isUsual && forward[cell])) &&
    errors.every(({ output }) => isUsualOutput(output)) &&
    !program.origins.some(isCutOff) &&
    program.origins.every((_, node) => !program.isWeight(node) || usersOf(node).every(isUsualUse))
  );
}

/** The shapes of the formulas that no fix touches, and that have the fixed one's kind of job in its pass. */
function fellowShapes({ before: { program, forward }, fixes }: Diagnosis, { suspect }: Fix): Set<string> {
  const edited = editedTexts(fixes);
  const jobOf = (cell: number): string =>
    forward[cell] ? "forward" : program.results.includes(cell) ? "result" : `${Math.min(0, program.owners[cell])}`;
  const job = jobOf(program.indexOf(suspect.origins[0]) ?? 0);
  const fellows = program.cells.filter((cell) => !edited.has(program.origins[cell]) && jobOf(cell) === job);
  return new Set(fellows.map((cell) => program.cellTape.shapeOf(program.origins[cell])));
}

/** A weight's update that lacks its input is like its bias's. */
function suppliesInput({ after: { program, forward } }: Diagnosis, { change, suspect }: Fix): boolean {
  const { cellTape: tape } = program;
  const area =
    change.kind === "missing" && change.part === "factor" && tape.areaOfReference(change.text, suspect.areas[0]);
  const input = area ? tape.source(tape.nodeAt(area) ?? 0) : -1;
  const node = program.indexOf(input) ?? -1;
  return !!forward[node] && program.multipliesWeight(node) && !tape.cellsRead(suspect.origins[0]).includes(input);
}

function isSupported(diagnosis: Diagnosis, fix: Fix): boolean {
  if (/fill|anchor/.test(fix.change.kind)) return true;
  const { cellTape: tape, pass, owners } = diagnosis.before.program;
  const [from, to] = [fix.suspect.text, fix.text].map(shapeOf);
  // The iterations before were sound, though the first may start its state in another way.
  const earlier =
    pass.index > 1 && shifted(fix.suspect.areas[0], offsetOfPass(pass.network, pass.index, pass.index - 1));
  if (earlier && tape.formulaAt(earlier) && tape.shapeAt(earlier) !== from) return tape.shapeAt(earlier) === to;
  const shapes = fellowShapes(diagnosis, fix);
  if (shapes.has(to)) return true;
  const isOwn = owners[diagnosis.before.program.indexOf(fix.suspect.origins[0]) ?? 0] >= 0;
  const leavesFellows = isOwn && !fix.isForward && shapes.has(from) && !suppliesInput(diagnosis, fix);
  // Two edits for one weight, which nothing else bears out, may be making up for one slip elsewhere.
  const isAlone = diagnosis.fixes.every(
    (other) => other === fix || !other.claims.some((claim) => fix.claims.includes(claim)),
  );
  const addsNumber =
    fix.change.kind === "missing" &&
    fix.change.part === "term" &&
    !fix.isForward &&
    Number.isFinite(Number(fix.change.text));
  return isAlone && !leavesFellows && !addsNumber && isUsualNetwork(diagnosis.after);
}

/**
 * Two inputs that change places in one pass may as well have changed places in the other. So may two activations, if their
 * weights change places too.
 */
function exchangesCells({ before: { program }, fixes }: Diagnosis): boolean {
  const nodeOf = (reference: string, from: SheetCell): number | undefined => {
    const area = program.cellTape.areaOfReference(reference, from);
    return area && program.indexOf(program.cellTape.nodeAt(area) ?? -1);
  };
  const changes = fixes.flatMap(({ change, suspect: { areas } }) =>
    change.kind === "reference" ? [[change.from, change.to].map((reference) => nodeOf(reference, areas[0]))] : [],
  );
  const exchanged = changes.flatMap(([from, to]) =>
    from !== undefined && from !== to && changes.some((other) => other[0] === to && other[1] === from) ? from : [],
  );
  const weights = exchanged.filter((node) => program.isWeight(node));
  return exchanged.some((node) => !program.varies[node]) || (weights.length > 0 && weights.length < exchanged.length);
}

export function lacksSupport(diagnosis: Diagnosis): boolean {
  return exchangesCells(diagnosis) || diagnosis.fixes.some((fix) => !isSupported(diagnosis, fix));
}

// How far a pass is from the usual network. Where either side could hold a slip, the more usual network is the one meant.
import { type Agreement } from "../agreement/agreement";
import { errorsOf, isLossLike, seedsOf } from "../agreement/objectives";
import { type Program } from "../agreement/program";
import { isClose } from "../agreement/signatures";
import { cached, reachable } from "../cells/collections";
import { unlikeFellows } from "./fellows";
import { type Irregularity } from "./irregularity";
import { cellHolding, irregularSums } from "./weighted-sums";

const known = new WeakMap<Agreement, Irregularity[]>();
const knownWeights = new WeakMap<Program, Map<number, number[]>>();

const sigmoid = (z: number): number => 1 / (1 + Math.exp(-z));

/** The steps by which people work out a sigmoid or a softmax. */
const WORKING_STEPS = [Math.exp, (z: number) => Math.exp(-z), (z: number) => 1 + Math.exp(-z)];
const USUAL_FUNCTIONS: ((z: number) => number)[] = [
  sigmoid,
  Math.tanh,
  (z) => Math.max(0, z),
  (z) => Math.log(1 + Math.exp(z)),
  (z) => 2 * sigmoid(z) - 1,
  (z) => (z > 0 ? z : Math.exp(z) - 1),
  (z) => z * sigmoid(z),
  (z) => Number(z > 0),
  Math.sign,
  ...[0.01, 0.05, 0.1, 0.2].map((leak) => (z: number) => Math.max(z, leak * z)),
];

/** The cells that apply a function to one weighted sum, each with whether that function is a usual one. */
export function activationsOf({ program, probes }: Agreement): Map<number, boolean> {
  const bases = new Int32Array(program.size);
  const [isCurved, isGiven]: boolean[][] = [[], []];
  const activations = new Map<number, boolean>();
  for (let node = 0; node < program.size; node++) {
    const [operation, operands] = [program.operation(node), program.operands(node)];
    const moving = new Set(operands.filter((operand) => program.varies[operand]).map((operand) => bases[operand]));
    isGiven[node] = !program.varies[node] && (program.isCell(node) || operands.some((operand) => isGiven[operand]));
    const readsData = operands.some((operand) => isGiven[operand]);
    bases[node] = moving.size === 1 && !readsData ? [...moving][0] : node;
    if (bases[node] === node) continue;
    isCurved[node] =
      ["EXP", "TANH", "MAX", "MIN", "IF", "SIGN"].includes(operation) || operands.some((operand) => isCurved[operand]);
    if (!isCurved[node] || !program.isCell(node) || (operation === "copy" && program.isCell(operands[0]))) continue;
    const base = bases[node];
    const inline = reachable([base], (own) => (program.isCell(own) ? [] : program.operands(own)));
    const isNegated = [...inline].some(
      (own) =>
        !program.isCell(own) &&
        (program.operation(own).endsWith("-") || (program.kinds[own] === "literal" && program.tape.values[own] < 0)),
    );
    const matches = (usual: (z: number) => number): boolean =>
      (isNegated ? [1, -1] : [1]).some((sign) =>
        probes.every((values) => isClose(values[node], usual(sign * values[base]), 1e-12)),
      );
    const isUsual = USUAL_FUNCTIONS.some(matches);
    const isStep =
      program.users(node).some((user) => program.operation(user) === "/") ||
      program.users(node).every((user) => program.operation(user) === "+");
    if (isUsual || !isStep || !WORKING_STEPS.some(matches)) activations.set(node, isUsual);
    if (isUsual) [bases[node], isCurved[node]] = [node, false];
  }
  return activations;
}

/** 1/(1−EXP(−z)) has the sigmoid's own derivative, a(1−a), so no gradient shows that slip. */
function hasPole({ program, probes }: Agreement, cell: number): boolean {
  if (program.operation(cell) !== "/") return false;
  const signs = probes.map((values) => Math.sign(values[program.operands(cell)[1]]));
  return signs.includes(1) && signs.includes(-1);
}

/** 1/(1+EXP(z)) only turns every slope round, which gradients with no updates may do by convention. */
function isMirroredSigmoid({ program, probes }: Agreement, cell: number): boolean {
  const mirrors = (sum: number): boolean =>
    program.varies[sum] && probes.every((values) => isClose(values[cell], sigmoid(-values[sum]), 1e-12));
  return program.pass.network.kind === "gradient" && program.cellsRead(cell).some(mirrors);
}

/** What is unusual in the forward pass and the loss. */
export function irregularitiesOf(agreement: Agreement): Irregularity[] {
  if (!known.has(agreement)) known.set(agreement, findIrregularities(agreement));
  return known.get(agreement) as Irregularity[];
}

export function strangenessOf(agreement: Agreement): number {
  return irregularitiesOf(agreement).reduce((total, { isGrave }) => total + (isGrave ? 2 : 1), 0);
}

function findIrregularities(agreement: Agreement): Irregularity[] {
  const { program, forward, objective } = agreement;
  const found = irregularSums(agreement);
  const reached = program.upstreamOf(seedsOf(program, objective).map(([node]) => node));
  for (const weight of program.weights)
    if (!reached[weight])
      found.push({ node: weight, reason: "is updated, but the loss does not depend on it", isGrave: true });
  const { cellTape: tape, origins, pass } = program;
  const earlier = new Set(pass.network.passes.slice(0, pass.index).flatMap(({ weights }) => weights));
  const isBlank = (node: number): boolean =>
    program.kinds[node] === "data" && tape.graph.shown(tape.cellOf(origins[node])) === null;
  for (const [node, kind] of program.kinds.entries()) {
    const isEmpty = isBlank(node);
    // An empty target that the loss and the backward pass each read stands for 0.
    const isMeant = isEmpty && program.users(node).some((user) => !forward[user] && program.owners[user] !== -1);
    if (!forward[node] || isMeant || !(isEmpty || kind === "state")) continue;
    for (const user of program.users(node).filter((own) => forward[own])) {
      const isInput = program.operands(user).some((other) => program.isWeight(other));
      const reason = isEmpty ? "reads an empty cell" : "reads a cell of an earlier iteration";
      if (!isEmpty || !isInput)
        found.push({
          node: cellHolding(program, user),
          reason,
          isGrave: isEmpty || earlier.has(origins[node]),
          isUnverifiable: isEmpty && !forward.some((flag, other) => flag && other !== node && isBlank(other)),
        });
    }
  }
  const errors = errorsOf(program);
  // Only an autoencoder's targets are its inputs, and it has several.
  for (const user of errors.length === 1 ? program.users(errors[0].target) : [])
    if (forward[user] && program.operation(user) === "*" && program.operands(user).some((own) => program.isWeight(own)))
      found.push({ node: cellHolding(program, user), reason: "takes the target for an input", isGrave: false });
  const beforeOutputs = errors.length > 0 ? program.upstreamOf(errors.map(({ output }) => output)) : forward;
  for (const [node, isUsual] of activationsOf(agreement)) {
    const isMask = agreement.probes.every((values) => values[node] === 0 || values[node] === 1);
    const readsSum = program.cellsRead(node).some((read) => program.varies[read] && forward[read]);
    if (!isUsual && forward[node] && beforeOutputs[node])
      found.push({ node, reason: "is none of the usual activations", isGrave: false, canBeConfirmed: true });
    if (!isUsual && forward[node] && hasPole(agreement, node))
      found.push({ node, reason: "divides by a number that can be 0", isGrave: false, isUnverifiable: true });
    if (!isUsual && forward[node] && isMirroredSigmoid(agreement, node))
      found.push({ node, reason: "is a sigmoid without its minus", isGrave: false, isUnverifiable: true });
    if (isUsual && !forward[node] && !isMask && readsSum && program.owners[node] !== -1)
      found.push({ node, reason: "is an activation that the loss does not depend on", isGrave: false });
  }
  const shapeAt = (cell: number): string => program.cellTape.shapeOf(program.origins[cell]);
  const formulas = [...program.origins.keys()].filter(
    (node) =>
      program.isCell(node) && program.kinds[node] !== "weight" && program.cellTape.formulaOf(program.origins[node]),
  );
  const kept = formulas.filter((cell) => !program.replacements.has(program.origins[cell]));
  const loose = kept.filter((cell) =>
    forward[cell]
      ? !program.varies[cell]
      : program.owners[cell] === -1 && program.cellsRead(cell).some((read) => program.isWeight(read)),
  );
  const shapes = new Set(
    loose.length > 0
      ? kept.filter((cell) => forward[cell] && program.varies[cell] && program.source(cell) === cell).map(shapeAt)
      : [],
  );
  for (const node of loose.filter((cell) => shapes.has(shapeAt(cell))))
    found.push({
      node,
      reason: forward[node] ? "depends on no weight" : "is a weighted sum that the loss does not depend on",
      isGrave: false,
    });
  for (const node of errors.length === 0 ? forward.keys() : []) {
    const [base, other] =
      forward[node] && /^[*^]$/.test(program.operation(node))
        ? program.operands(node).map((own) => program.source(own))
        : [];
    const isSquare = base !== undefined && (base === other || program.tape.values[other] === 2) && program.varies[base];
    if (
      isSquare &&
      /^[+*/]$/.test(program.operation(base)) &&
      program.operands(base).some((term) => program.kinds[term] === "data")
    )
      found.push({
        node: cellHolding(program, base),
        reason: "is squared, but is no difference between an output and its target",
        isGrave: true,
      });
  }
  for (const node of unlikeFellows(agreement))
    found.push({
      node,
      reason: "differs from the formulas that do the same job",
      isGrave: false,
      isUnverifiable: true,
    });
  if (objective.kind === "cells") {
    const node = program.indexOf(objective.cells[0]) as number;
    if (!isLossLike(program, objective))
      found.push({ node, reason: "is not least where the outputs meet their targets", isGrave: true });
    else if (errors.some(({ target }) => program.kinds[target] === "data" && !forward[target]))
      found.push({ node, reason: "leaves out a target that the backward pass uses", isGrave: false });
  }
  return found;
}

/** The formula cells that nothing reads, in this pass or in any other. */
export function unreadCells(program: Program): number[] {
  const roots = new Set(program.results);
  return program.cells.filter((cell) => program.users(cell).length === 0 && !roots.has(cell));
}

/** The weights that a node depends on, by their places. */
export function weightsBehind(program: Program, node: number): readonly number[] {
  const find = (): number[] =>
    [...reachable([node], (own) => program.operands(own))].filter((own) => program.kinds[own] === "weight");
  return cached(
    cached(knownWeights, program, () => new Map<number, number[]>()),
    node,
    find,
  );
}

// Fits an update as a function of its weight, the true gradient and its state, whatever its form.
import { CODES, OPERATIONS } from "../../formulas/operations";
import { reachable } from "../cells/collections";
import { type Program } from "./program";
import { isClose, largest, ratioOf, type Signature } from "./signatures";

export interface UpdateRule {
  /** The change in the weight for each unit of a small gradient, at rest. It is negative in a descent. */
  gain: number;
  /** The change at each of TEST_POINTS, and how many cells hold its state, by which two weights' rules are compared. */
  response: number[];
  /** The node that holds the gradient, and the multiple of it that it holds. */
  gradient?: { node: number; scale: number; isOwnCell?: boolean };
  isLinear: boolean;
}

/** Weight, gradient and state. The first two show the decay and the gain. */
const TEST_POINTS = [
  [0.7, 0, 0],
  [0, 1e-3, 0],
  [0, -40, 0],
  [0, 1e-3, 0.3],
];
const WIDEST_CUT = 6;

export function decayOf({ response }: UpdateRule): number {
  return -response[0] / TEST_POINTS[0][0];
}

export function hasMomentum({ response }: UpdateRule): boolean {
  return response.length > 3 && !isClose(response[3], response[1]);
}

/**
 * The dominators of a result, from the result inwards: the nodes through which alone it depends on the forward pass.
 */
export function dominatorsOf(program: Program, claim: number, forward: Uint8Array): number[] {
  const dominators: number[] = [];
  const weight = program.weights[claim];
  const isLeaf = (node: number): boolean => !program.varies[node] || program.source(node) === weight;
  const isPrivate = (node: number): boolean =>
    program.kinds[node] === "operation" && program.owners[node] === claim && !forward[node];
  // Made from the weight and from constants alone, as a decay is.
  const isOwn = (root: number): boolean => {
    if (isLeaf(root) || !isPrivate(root)) return isLeaf(root);
    const nodes = new Set([root]);
    for (const node of nodes) {
      if (isLeaf(node)) continue;
      if (!isPrivate(node)) return false;
      for (const operand of program.operands(node)) nodes.add(operand);
    }
    return true;
  };
  const cut = [program.results[claim]];
  while (cut.length > 0 && cut.length <= WIDEST_CUT) {
    const node = cut.sort((a, b) => a - b).pop() as number;
    if (cut.length === 0) dominators.push(node);
    if (forward[node] || program.kinds[node] === "weight") break;
    for (const operand of program.operands(node)) if (!cut.includes(operand) && !isOwn(operand)) cut.push(operand);
  }
  return dominators;
}

/**
 * Calculates the formulas from the gradient to the update: with nothing to move the weight, and at each test point.
 * Undefined if they read anything else.
 */
function responseOf(
  program: Program,
  claim: number,
  scaleOf: (node: number) => number | undefined,
  forward: Uint8Array,
  scratch: Float64Array,
): { drift: number; response: number[] } | undefined {
  const [weight, result] = [program.weights[claim], program.results[claim]];
  const scales = new Map<number, number>();
  let isRule = true;
  const found = reachable([result], (node) => {
    if (!isRule) return [];
    if (!program.varies[node] || program.source(node) === weight) return program.operands(node);
    const scale = node === result ? undefined : scaleOf(node);
    if (scale !== undefined) scales.set(node, scale);
    else if (forward[node] || program.kinds[node] === "weight") isRule = false;
    return scale === undefined && isRule ? program.operands(node) : [];
  });
  if (!isRule || scales.size === 0) return undefined;
  const nodes = [...found].sort((a, b) => a - b);
  const states = nodes.filter((node) => program.kinds[node] === "state" && program.owners[node] === claim);
  const previous = states.length > 0 ? program.previousWeights().filter(([, own]) => own === weight) : [];
  const rule = nodes.filter((node) => !scales.has(node));
  const [drift, ...response] = [[0, 0, 0], ...TEST_POINTS].map(([value, gradient, state]) => {
    scratch[weight] = value;
    for (const [node, scale] of scales) scratch[node] = scale * gradient;
    for (const node of states) scratch[node] = state;
    for (const [node] of previous) scratch[node] += value;
    program.tape.forward(scratch, rule);
    // Adagrad with no epsilon divides 0 by 0.
    return gradient === 0 && Number.isNaN(scratch[result]) ? 0 : scratch[result] - value;
  });
  for (const node of nodes) scratch[node] = program.probes[0][node];
  // Momentum moves a weight away from its earlier value. A step that starts from that value moves it back.
  const setback = previous.length > 0 ? Math.max(0, response[3] - response[1]) : 0;
  return { drift: Math.abs(drift) + setback, response: [...response, states.length] };
}

/** Least squares for step = −decay × weight + gain × gradient. Undefined unless it fits every probe. */
export function linearFit(steps: Signature, weights: Signature, gradients: Signature): [number, number] | undefined {
  const floor = 1e-14 * largest(weights);
  const gain = ratioOf(steps, gradients, floor);
  if (gain !== undefined) return [0, gain];
  const dot = (a: Signature, b: Signature): number => a.reduce((total, value, probe) => total + value * b[probe], 0);
  const [ww, wg, gg, sw, sg] = [
    dot(weights, weights),
    dot(weights, gradients),
    dot(gradients, gradients),
    dot(steps, weights),
    dot(steps, gradients),
  ];
  const determinant = ww * gg - wg * wg;
  const [a, b] = [(sw * gg - sg * wg) / determinant, (sg * ww - sw * wg) / determinant];
  const slack = floor + 1e-9 * largest(steps);
  const fits = steps.every((step, probe) => isClose(step, a * weights[probe] + b * gradients[probe], slack));
  return fits && Math.abs(b) * largest(gradients) > 1e3 * slack ? [-a, b] : undefined;
}

/** For a linear rule, the change in the weight for each unit of its state. */
function carriedOver(program: Program, claim: number): number {
  if (!program.hasState) return 0;
  const own = reachable([program.results[claim]], (node) =>
    program.operands(node).filter((operand) => program.owners[operand] === claim),
  );
  const values = program.probes[0].slice();
  for (const node of own) if (program.kinds[node] === "state") values[node] += 1;
  program.tape.forward(
    values,
    [...own].sort((a, b) => a - b),
  );
  return values[program.results[claim]] - program.probes[0][program.results[claim]];
}

/** `valuesOf` gives a node's signature. Undefined if the result is no function of the gradient. */
export function fitRule(
  program: Program,
  claim: number,
  {
    gradients,
    forward,
    scratch,
    valuesOf,
  }: { gradients: Signature; forward: Uint8Array; scratch: Float64Array; valuesOf(node: number): Signature },
): UpdateRule | undefined {
  const [weights, results] = [valuesOf(program.weights[claim]), valuesOf(program.results[claim])];
  if (program.pass.network.kind === "gradient") {
    const scale = ratioOf(results, gradients);
    if (scale === undefined) return undefined;
    return { gain: scale, response: [0, scale], gradient: { node: program.results[claim], scale }, isLinear: true };
  }
  const readsState = (node: number): boolean =>
    program.hasState &&
    [...reachable([node], (own) => (program.owners[own] === claim && !forward[own] ? program.operands(own) : []))].some(
      (own) => program.kinds[own] === "state" && program.owners[own] === claim,
    );
  // A perceptron's test for a mistake can be a multiple of its gradient, but only at these probes.
  const scaleOf = (node: number): number | undefined =>
    OPERATIONS[CODES[program.operation(node)]].isTest || readsState(node)
      ? undefined
      : ratioOf(valuesOf(node), gradients);
  let gradient: UpdateRule["gradient"];
  for (const node of dominatorsOf(program, claim, forward).slice(1)) {
    const scale = scaleOf(node);
    if (scale === undefined) continue;
    if (!gradient || program.isCell(node) || !program.isCell(gradient.node))
      gradient = { node, scale, isOwnCell: program.isCell(node) && program.owners[node] === claim };
    // Further in lies a delta, which an input of 1 or a constant one makes proportional too.
    if (program.isCell(node) && isClose(Math.abs(scale), 1)) break;
  }
  const held = gradient;
  // With no one node for the gradient, it may be worked out afresh in several places.
  const { drift = 0, response } =
    responseOf(
      program,
      claim,
      held ? (node) => (node === held.node ? held.scale : undefined) : scaleOf,
      forward,
      scratch,
    ) ?? {};
  if (drift > 1e-14) return undefined;
  const fit = linearFit(
    results.map((result, probe) => result - weights[probe]),
    weights,
    gradients,
  );
  if (response) {
    const gain = response[1] / TEST_POINTS[1][1];
    const isLinear = isClose(gain, response[2] / TEST_POINTS[2][1]);
    // A test for one value of the gradient shows at the probes, and not at the test points.
    return isLinear && !fit && /IF\(/i.test(program.cellTape.shapeOf(program.pass.results[claim]))
      ? undefined
      : { gain, response, gradient, isLinear };
  }
  if (!fit) return undefined;
  const [decay, gain] = fit;
  const carried = carriedOver(program, claim);
  if (carried > 1e-14 && program.previousWeights().some(([, weight]) => weight === program.weights[claim]))
    return undefined;
  return {
    gain,
    response: TEST_POINTS.map(([weight, own, state]) => gain * own - decay * weight + carried * state),
    isLinear: true,
  };
}

/** With no gradient the weight stays or shrinks, and otherwise it moves against the gradient, and no less for a larger one. */
export function isDescent(rule: UpdateRule, direction: number): boolean {
  const decay = decayOf(rule);
  const isSteady = rule.response.every(Number.isFinite) && decay > -1e-9 && decay < 0.3;
  const isMonotonic = Math.abs(rule.response[2]) >= 0.999 * Math.abs(rule.response[1]);
  return isSteady && isMonotonic && direction * rule.gain < 0 && direction * rule.response[2] > 0;
}

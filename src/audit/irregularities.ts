// How far a pass is from the usual network. Where either side could hold a slip, the more usual network is the one meant.
import type { Agreement } from "./agreement";
import { groupedBy, reachable } from "./cell-tape";
import { shapeOf } from "./edits";
import { errorsOf, isLossLike } from "./objectives";
import type { Program } from "./program";
import { isClose } from "./signatures";

export interface Irregularity {
  /** A cell of the program. */
  node: number;
  /** Completes "The cell …". */
  reason: string;
  /** Hardly any sound network has it. */
  isGrave: boolean;
  /** It is as good as usual once some gradient is found to go through it rightly. */
  canBeConfirmed?: boolean;
}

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

/** The cell whose formula holds a node. */
function cellHolding(program: Program, node: number): number {
  let cell = node;
  while (!program.isCell(cell) && program.users(cell).length > 0) [cell] = program.users(cell);
  return cell;
}

/** The signed terms of a sum, as far as the cells that it reads. */
function termsOf(program: Program, sum: number): [node: number, sign: number][] {
  const [pending, terms]: [number, number][][] = [[[sum, 1]], []];
  for (const [node, sign] of pending) {
    const [operation, [first, second]] = [
      node !== sum && program.isCell(node) ? "input" : program.operation(node),
      program.operands(node),
    ];
    if (operation === "+" || operation === "-") pending.push([first, sign], [second, operation === "+" ? sign : -sign]);
    else if (operation === "unary -" || operation === "copy")
      pending.push([first, operation === "copy" ? sign : -sign]);
    else terms.push([node, sign]);
  }
  return terms;
}

/** The cells that apply a function to one weighted sum, each with whether that function is a usual one. */
export function activationsOf({ program, probes }: Agreement): Map<number, boolean> {
  const bases = new Int32Array(program.size);
  const isCurved: boolean[] = [];
  const activations = new Map<number, boolean>();
  for (let node = 0; node < program.size; node++) {
    const [operation, operands] = [program.operation(node), program.operands(node)];
    const moving = new Set(operands.filter((operand) => program.varies[operand]).map((operand) => bases[operand]));
    const readsData = operands.some(
      (operand) => program.kinds[operand] === "data" || program.kinds[operand] === "state",
    );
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

/** Each weighted sum should add its weights, each times an input of its own, as the layer's other sums do. */
export function inSums({ program, forward, claims }: Agreement): Irregularity[] {
  const found: Irregularity[] = [];
  const add = (node: number, reason: string, isGrave: boolean): unknown =>
    found.push({ node: cellHolding(program, node), reason, isGrave });
  const isWeight = (node: number): boolean => program.kinds[program.source(node)] === "weight";
  const isAdding = (node: number): boolean => ["+", "-", "unary -"].includes(program.operation(node));
  const productSums = new Map<string, string>();
  const sums: { node: number; layer: number; inputs: string }[] = [];
  for (let node = 0; node < program.size; node++) {
    if (!forward[node] || !program.varies[node]) continue;
    const [operation, operands] = [program.operation(node), program.operands(node)];
    if (
      operands.some(isWeight) &&
      !isAdding(node) &&
      operation !== "copy" &&
      (operation !== "*" || operands.every(isWeight))
    )
      add(node, "neither adds a weight nor multiplies an input by it", false);
    if (!isAdding(node) || (!program.isCell(node) && program.users(node).some(isAdding))) continue;
    const terms = termsOf(program, node);
    const products = terms.flatMap(([term, sign]) => {
      const factors =
        program.operation(term) === "*" ? program.operands(term).map((factor) => program.source(factor)) : [];
      const [weight, input] = [factors.find(isWeight), factors.find((factor) => !isWeight(factor))];
      return weight === undefined || input === undefined ? [] : [{ weight, input, sign }];
    });
    if (products.length === 0) continue;
    const biases = terms.filter(([term]) => isWeight(term)).map(([term]) => program.source(term));
    const weights = [...products.map(({ weight }) => weight), ...biases];
    if (new Set(products.map(({ input }) => input)).size < products.length) add(node, "reads one input twice", true);
    if (new Set(weights).size < weights.length) add(node, "reads one weight twice", true);
    // The same sum may be worked out twice, but two different ones share no product.
    const own = `${[...weights].sort()}`;
    const keys = products.map(({ weight, input }) => `${weight} ${input}`);
    if (keys.some((key) => (productSums.get(key) ?? own) !== own)) add(node, "shares a weight with another unit", true);
    for (const key of keys) productSums.set(key, own);
    if (biases.length > 1) add(node, "adds two weights that multiply nothing", true);
    if (new Set(products.map(({ sign }) => sign)).size > 1)
      add(node, "adds some of its products and subtracts others", true);
    else if (terms.some(([term, sign]) => isWeight(term) && sign !== products[0].sign))
      add(node, "subtracts its bias", false);
    if (products.some(({ input }) => program.kinds[input] === "operation" && program.operation(input) === "*"))
      add(node, "multiplies a weight by a product", false);
    sums.push({
      node,
      layer: claims[products[0].weight].layer,
      inputs: `${products.map(({ input }) => input).sort()}`,
    });
  }
  for (const layer of groupedBy(sums, (sum) => sum.layer).values()) {
    const sharing = [...groupedBy(layer, ({ inputs }) => inputs).values()];
    const isDense =
      layer.length > sharing.length ||
      new Set(layer.flatMap(({ inputs }) => inputs.split(","))).size <
        layer.flatMap(({ inputs }) => inputs.split(",")).length;
    for (const [{ node }, other] of isDense ? sharing : [])
      if (!other) add(node, "reads other inputs than its layer's other units do", false);
  }
  return found;
}

/** What is unusual in the forward pass and the loss. */
export function irregularitiesOf(agreement: Agreement): Irregularity[] {
  const { program, forward, objective } = agreement;
  const found = inSums(agreement);
  const reached = program.upstreamOf(program.cells.filter((cell) => forward[cell]));
  for (const weight of program.weights)
    if (!forward[weight] || (objective.kind !== "cells" && !reached[weight] && program.users(weight).length < 2))
      found.push({ node: weight, reason: "is updated, but the loss does not depend on it", isGrave: true });
  const { cellTape: tape, origins, pass } = program;
  const earlier = new Set(pass.network.passes.slice(0, pass.index).flatMap(({ weights }) => weights));
  for (const [node, kind] of program.kinds.entries()) {
    const isEmpty =
      kind === "data" && !tape.formulaOf(origins[node]) && tape.graph.shown(tape.cellOf(origins[node])) === null;
    if (!forward[node] || !(isEmpty || kind === "state")) continue;
    for (const user of program.users(node).filter((own) => forward[own])) {
      const isInput = program.operands(user).some((other) => program.kinds[program.source(other)] === "weight");
      const reason = isEmpty ? "reads an empty cell" : "reads a cell of an earlier iteration";
      if (!isEmpty || !isInput)
        found.push({ node: cellHolding(program, user), reason, isGrave: isEmpty || earlier.has(origins[node]) });
    }
  }
  const errors = errorsOf(program);
  const beforeOutputs = errors.length > 0 ? program.upstreamOf(errors.map(({ output }) => output)) : forward;
  for (const [node, isUsual] of activationsOf(agreement)) {
    const isMask = agreement.probes.every((values) => values[node] === 0 || values[node] === 1);
    const readsSum = program.cellsRead(node).some((read) => program.varies[read] && forward[read]);
    if (!isUsual && forward[node] && beforeOutputs[node])
      found.push({ node, reason: "is none of the usual activations", isGrave: false, canBeConfirmed: true });
    if (isUsual && !forward[node] && !isMask && readsSum && program.owners[node] !== -1 && objective.kind === "cells")
      found.push({ node, reason: "is an activation that the loss does not depend on", isGrave: false });
  }
  const shapeAt = (cell: number): string => shapeOf(program.cellTape.textOf(program.origins[cell]) ?? "");
  const formulas = [...program.origins.keys()].filter(
    (node) =>
      program.isCell(node) && program.kinds[node] !== "weight" && program.cellTape.formulaOf(program.origins[node]),
  );
  const kept = formulas.filter((cell) => !program.replacements.has(program.origins[cell]));
  const loose = kept.filter((cell) =>
    forward[cell]
      ? !program.varies[cell]
      : program.owners[cell] === -1 &&
        program.cellsRead(cell).some((read) => program.kinds[program.source(read)] === "weight"),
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
  if (objective.kind === "cells") {
    const node = program.indexOf(objective.cells[0]) as number;
    if (!isLossLike(program, objective))
      found.push({ node, reason: "is not least where the outputs meet their targets", isGrave: true });
    else if (errors.some(({ target }) => program.kinds[target] === "data" && !forward[target]))
      found.push({ node, reason: "leaves out a target that the backward pass uses", isGrave: false });
  }
  return found;
}

/** A cell's operations, with the cells that it reads numbered. */
function formOf(program: Program, cell: number): string {
  const reads: number[] = [];
  const parts: (string | number)[] = [];
  const pending = program.operands(cell);
  parts.push(program.operation(cell).replace("copy", ""));
  for (let node = pending.pop(); node !== undefined && parts.length < 400; node = pending.pop()) {
    if (program.isCell(node)) parts.push(`_${reads.includes(node) ? reads.indexOf(node) : reads.push(node) - 1}`);
    else if (program.kinds[node] === "literal") parts.push(program.tape.values[node]);
    else {
      parts.push(program.operation(node).replace("copy", ""));
      pending.push(...program.operands(node));
    }
  }
  return parts.join("");
}

/** The forward cells whose formulas are unlike those of the cells that do the same job. */
export function oddInForm({ program, forward }: Agreement): number[] {
  const depths = new Int32Array(program.size);
  const cells = program.cells.filter((cell) => forward[cell] && program.varies[cell]);
  for (const cell of cells)
    for (const read of program.cellsRead(cell))
      depths[cell] = Math.max(
        depths[cell],
        depths[read] + Number(program.source(cell) === cell || !program.isCell(program.source(cell))),
      );
  return [...groupedBy(cells, (cell) => depths[cell]).values()].flatMap((fellows) => {
    const shapes = [...groupedBy(fellows, (cell) => formOf(program, cell)).values()];
    return shapes.length > 1 ? shapes.filter(({ length }) => length === 1).flat() : [];
  });
}

/** The formula cells that nothing reads, in this pass or in any other. */
export function unreadCells(program: Program): number[] {
  const roots = new Set(program.results);
  return program.cells.filter((cell) => program.users(cell).length === 0 && !roots.has(cell));
}

/** The weights that a node depends on, by their places. */
export function weightsBehind(program: Program, node: number): number[] {
  return [...reachable([node], (own) => program.operands(own))].filter((own) => program.kinds[own] === "weight");
}

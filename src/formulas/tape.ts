// Formulas as a flat list of operations on numbers, for reverse-mode automatic differentiation.
import { CODES, OPERATION_NAMES, type OperationName, OPERATIONS, resultOnTape } from "./operations";

export const MOST_OPERANDS = 3;

/** Survives cloning, so that a Worker can be sent it. */
export interface TapeData {
  codes: Uint8Array;
  /** MOST_OPERANDS for each node, all earlier than it. An operation with fewer repeats its first. */
  operands: Int32Array;
  /** As they were recorded. NaN is an error. */
  values: Float64Array;
}

const { isFinite } = Number;
const { constant: CONSTANT, "+": ADD, "-": SUBTRACT, "*": MULTIPLY } = CODES;
/** The codes of the leaves come first. */
const LAST_LEAF = CONSTANT;

export class Tape {
  private everyNode = new Int32Array();

  /** Its recorder replaces `data` when it adds nodes. */
  constructor(public data: TapeData) {}

  get length(): number {
    return this.data.codes.length;
  }

  get values(): Float64Array {
    return this.data.values;
  }

  operation(node: number): OperationName {
    return OPERATION_NAMES[this.data.codes[node]];
  }

  operands(node: number): number[] {
    return OPERATIONS[this.data.codes[node]].partials.map(
      (_, index) => this.data.operands[MOST_OPERANDS * node + index],
    );
  }

  /**
   * The forward pass: calculates `nodes`, which ascend, again in `values`. All other nodes are held. A sum or difference
   * below `snap` times its first term becomes 0, as in a spreadsheet.
   */
  forward(values: Float64Array, nodes: ArrayLike<number> = this.all(), snap = 0): void {
    const { codes, operands } = this.data;
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      const code = codes[node];
      const at = MOST_OPERANDS * node;
      const a = values[operands[at]];
      const b = values[operands[at + 1]];
      // Most of a network is these three, and a call through the record would cost several times the arithmetic.
      let result: number;
      if (code === MULTIPLY) result = a * b;
      else if (code === ADD || code === SUBTRACT) {
        result = code === ADD ? a + b : a - b;
        if (Math.abs(result) < snap * Math.abs(a)) result = 0;
      } else if (code > LAST_LEAF) result = resultOnTape(code, a, b, values[operands[at + 2]]);
      else continue;
      values[node] = isFinite(result) ? result : NaN;
    }
  }

  /** The backward pass, from the last of `nodes` to the first. `adjoints` starts as 1 at the output and 0 elsewhere. */
  backward(values: Float64Array, adjoints: Float64Array, nodes: ArrayLike<number> = this.all()): void {
    const { codes, operands } = this.data;
    for (let index = nodes.length - 1; index >= 0; index--) {
      const node = nodes[index];
      const adjoint = adjoints[node];
      // This also keeps the NaN of a branch that was not taken out of the sums.
      if (adjoint === 0) continue;
      const code = codes[node];
      const at = MOST_OPERANDS * node;
      const left = operands[at];
      const right = operands[at + 1];
      if (code === MULTIPLY) {
        adjoints[left] += adjoint * values[right];
        adjoints[right] += adjoint * values[left];
      } else if (code === ADD) {
        adjoints[left] += adjoint;
        adjoints[right] += adjoint;
      } else if (code === SUBTRACT) {
        adjoints[left] += adjoint;
        adjoints[right] -= adjoint;
      } else {
        const partials = OPERATIONS[code].partials;
        for (let operand = 0; operand < partials.length; operand++) {
          const target = operands[at + operand];
          const partial = codes[target] === CONSTANT ? 0 : partials[operand](values[left], values[right], values[node]);
          if (partial !== 0) adjoints[target] += adjoint * partial;
        }
      }
    }
  }

  /** The nodes that depend on `inputs` and feed `outputs`, in order. Any node may be an input: it is held, and left out. */
  between(inputs: readonly number[], outputs: readonly number[]): Int32Array {
    const { codes, operands } = this.data;
    const first = inputs.reduce((least, node) => Math.min(least, node), this.length);
    const last = outputs.reduce((most, node) => Math.max(most, node), -1);
    if (last <= first) return new Int32Array();
    const [HELD, DEPENDS, FEEDS] = [1, 2, 3];
    const marks = new Uint8Array(last - first + 1);
    const markOf = (node: number): number => (node < first ? 0 : marks[node - first]);
    for (const node of inputs) marks[node - first] = HELD;
    for (let node = first; node <= last; node++) {
      if (markOf(node) === HELD || codes[node] <= LAST_LEAF) continue;
      const at = MOST_OPERANDS * node;
      if (markOf(operands[at]) || markOf(operands[at + 1]) || markOf(operands[at + 2])) marks[node - first] = DEPENDS;
    }
    let count = 0;
    const feed = (node: number): void => {
      if (markOf(node) !== DEPENDS) return;
      marks[node - first] = FEEDS;
      count++;
    };
    outputs.forEach(feed);
    for (let node = last; node >= first; node--) {
      if (markOf(node) !== FEEDS) continue;
      for (let operand = 0; operand < MOST_OPERANDS; operand++) feed(operands[MOST_OPERANDS * node + operand]);
    }
    const nodes = new Int32Array(count);
    for (let node = last; count > 0; node--) if (markOf(node) === FEEDS) nodes[--count] = node;
    return nodes;
  }

  /** The partial derivative of one node with respect to each of some others. */
  gradient(output: number, inputs: readonly number[], values = this.values): number[] {
    const adjoints = new Float64Array(output + 1);
    adjoints[output] = 1;
    this.backward(values, adjoints, this.between(inputs, [output]));
    return inputs.map((node) => adjoints[node] ?? 0);
  }

  private all(): Int32Array {
    if (this.everyNode.length < this.length) this.everyNode = new Int32Array(this.length).map((_, node) => node);
    return this.everyNode;
  }
}

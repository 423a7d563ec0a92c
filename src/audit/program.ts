// One pass as a small tape of its own, which can be calculated at other weights, and with trial formulas in its cells.
import { seededRandom } from "../core/random";
import { CODES, OPERATION_NAMES, type OperationName, OPERATIONS, resultOnTape } from "../formulas/operations";
import { MOST_OPERANDS, Tape } from "../formulas/tape";
import { ARITIES, type CellTape, operandsIn, reachable } from "./cell-tape";
import type { Pass } from "./networks";

/** For some cells' nodes, the node of a trial formula. */
export type Replacements = ReadonlyMap<number, number>;

/** "state" is carried over from an earlier pass, as momentum is. */
export type NodeKind = "weight" | "data" | "state" | "literal" | "operation";

/** The size of the weights at each probe after the first two, as a multiple of their starting size. */
const PROBE_SCALES = [1, -1, 1.5, -1.5, 3, -3];
const MOST_SHRINKS = 5;
/** Beyond it, a sigmoid's derivative is lost to rounding. */
const SATURATION = 12;
const IN_PROGRESS = -1;
const NO_REPLACEMENTS: Replacements = new Map();

const BRANCHES = OPERATIONS.map(({ isTest }, code) => isTest || /^(MAX|MIN|ABS|SIGN)$/.test(OPERATION_NAMES[code]));

const random = seededRandom(1);
const NOISE = Float64Array.from({ length: 1009 }, () => (0.2 + random()) * (random() < 0.5 ? -1 : 1));

function noise(probe: number, weight: number): number {
  return NOISE[(131 * probe + weight * (2 * probe + 1)) % NOISE.length];
}

function isNearE(value: number): boolean {
  return Math.abs(value - Math.E) < 0.02;
}

/** Nodes are numbered afresh. `origins` and `indexOf` convert to and from the workbook's tape. */
export class Program {
  readonly cellTape: CellTape;
  readonly tape: Tape;
  readonly origins: number[] = [];
  readonly kinds: NodeKind[] = [];
  /** Whether a node depends on this pass's weights. */
  readonly varies: boolean[] = [];
  readonly weights: number[];
  readonly results: number[];
  /** The cells with formulas, each after those that it reads. */
  readonly cells: number[] = [];
  /** The weight that is a node's only way to the results, by its place in `weights`; −1 for none, and −2 for several. */
  readonly owners: Int32Array;
  isCircular = false;
  hasState = false;
  /** What was seen through. */
  rounds = false;
  approximateE: number | undefined;
  private readonly indexes = new Map<number, number>();
  private readonly codes: number[] = [];
  private readonly links: number[] = [];
  private readonly values: number[] = [];
  /** The longest chain of operations from a weight. */
  private readonly depths: number[] = [];
  private probed: Float64Array[] | undefined;
  private userLists: number[][] | undefined;

  constructor(
    readonly pass: Pass,
    readonly replacements = NO_REPLACEMENTS,
  ) {
    this.cellTape = pass.network.tape;
    this.weights = pass.weights.map((weight) => this.addLeaf(weight, "weight"));
    for (const [copy, weight] of pass.network.copies)
      if (this.indexes.has(weight)) this.indexes.set(copy, this.indexes.get(weight) as number);
    this.results = pass.results.map((result) => this.add(result));
    for (const cell of pass.cells) this.add(cell);
    const { codes, links, values } = this;
    this.tape = new Tape({
      codes: new Uint8Array(codes),
      operands: new Int32Array(links),
      values: new Float64Array(values),
    });
    this.owners = new Int32Array(this.size).fill(-1);
    this.results.forEach((result, claim) => (this.owners[result] = claim));
    for (let node = this.size - 1; node >= 0; node--) {
      const owner = this.owners[node];
      for (let index = 0; owner !== -1 && index < ARITIES[codes[node]]; index++) {
        const operand = links[MOST_OPERANDS * node + index];
        this.owners[operand] = this.owners[operand] === -1 || this.owners[operand] === owner ? owner : -2;
      }
    }
  }

  get size(): number {
    return this.codes.length;
  }

  indexOf(origin: number): number | undefined {
    return this.indexes.get(origin);
  }

  operation(node: number): OperationName {
    return OPERATION_NAMES[this.codes[node]];
  }

  operands(node: number): number[] {
    return operandsIn(this.codes, this.links, node);
  }

  users(node: number): readonly number[] {
    if (!this.userLists) {
      const lists: number[][] = (this.userLists = this.codes.map(() => []));
      for (let user = 0; user < this.size; user++) for (const operand of this.operands(user)) lists[operand].push(user);
    }
    return this.userLists[node];
  }

  isCell(node: number): boolean {
    return this.cellTape.isCell(this.origins[node]);
  }

  /** Past any links. */
  source(node: number): number {
    let source = node;
    while (this.codes[source] === CODES.copy) source = this.links[MOST_OPERANDS * source];
    return source;
  }

  /** The cells that a cell's own formula reads. */
  cellsRead(cell: number): number[] {
    const found = new Set(this.operands(cell));
    for (const node of found) if (!this.isCell(node)) for (const operand of this.operands(node)) found.add(operand);
    return [...found].filter((node) => this.isCell(node));
  }

  /** Flags the roots and all that they are made from. */
  upstreamOf(roots: Iterable<number>): Uint8Array {
    const flags = new Uint8Array(this.size);
    for (const root of roots) flags[root] = 1;
    for (let node = flags.lastIndexOf(1); node >= 0; node--)
      for (let index = 0; flags[node] && index < ARITIES[this.codes[node]]; index++)
        flags[this.links[MOST_OPERANDS * node + index]] = 1;
    return flags;
  }

  /** The constants that a node is multiplied or divided by, from the outermost in, as far as the nodes in `stops`. */
  factorsOf(root: number, stops?: Uint8Array): { node: number; power: number; cell: number }[] {
    const factors = [];
    const pending = [{ node: root, cell: root, power: 1 }];
    for (const { node, cell: outer, power: outerPower } of pending) {
      if ((stops?.[node] && node !== root) || pending.length > 200) continue;
      const [operation, operands, cell] = [this.operation(node), this.operands(node), this.isCell(node) ? node : outer];
      const moving = operands.filter((operand) => this.varies[operand]);
      if (operation === "*" || operation === "/") {
        for (const [index, operand] of operands.entries()) {
          const power = operation === "/" && index === 1 ? -outerPower : outerPower;
          if (this.varies[operand] ? power > 0 : ["*", "/"].includes(this.operation(operand)))
            pending.push({ node: operand, cell, power });
          else if (!this.varies[operand])
            factors.push(
              this.operation(operand) === "unary -"
                ? { node: this.operands(operand)[0], power, cell }
                : { node: operand, power, cell },
            );
        }
      } else if (["+", "-", "unary -", "copy", "IF", "IFERROR", "MAX", "MIN"].includes(operation)) {
        const terms = (operation === "IF" ? operands.slice(1) : moving).filter((operand) => this.isComputed(operand));
        if (terms.length > 0)
          pending.push({ node: terms.sort((a, b) => this.depths[b] - this.depths[a])[0], cell, power: 1 });
      }
    }
    return factors;
  }

  /** Every node's value at several settings of the weights: near this pass's, near the first's, and far from both. */
  get probes(): Float64Array[] {
    return (this.probed ??= this.calculateProbes(2 + PROBE_SCALES.length));
  }

  /** Equal for passes with the same formulas and data, whose weights take the same branches. */
  fingerprint(): string {
    const { codes, links, values, kinds } = this;
    let [structure, data] = [0, 0];
    for (let node = 0; node < codes.length; node++) {
      const [code, a, b] = [codes[node], links[MOST_OPERANDS * node], links[MOST_OPERANDS * node + 1]];
      const branch = BRANCHES[code] ? Number(values[a] > (a === b ? 0 : values[b])) : 0;
      structure =
        (structure * 31 + code + 61 * a + 4099 * b + 17 * links[MOST_OPERANDS * node + 2] + 7 * branch) %
        99_999_999_999_973;
      if (kinds[node] === "data" || kinds[node] === "literal") data += values[node] * NOISE[node % NOISE.length];
    }
    return `${structure} ${data}`;
  }

  /** Only the first few probes, for a quick look. */
  calculateProbes(count: number): Float64Array[] {
    const { cellTape, weights, pass } = this;
    const starts = pass.network.passes[0].weights.map((weight) => cellTape.value(weight) || 0);
    const size = Math.sqrt(starts.reduce((total, start) => total + start * start, 0) / starts.length) || 0.5;
    const base = this.restingValues();
    const previous = this.previousWeights();
    const exponents: number[] = [];
    for (let node = 0; node < this.size; node++)
      if ((this.codes[node] === CODES.EXP || this.codes[node] === CODES.TANH) && this.varies[node])
        exponents.push(this.links[MOST_OPERANDS * node]);
    return Array.from({ length: count }, (_, probe) => {
      const values = base.slice();
      for (let shrinks = 0; shrinks <= MOST_SHRINKS; shrinks++) {
        weights.forEach((weight, index) => {
          const own = probe === 0 && Math.abs(base[weight]) < 1e3 * size ? base[weight] : (starts[index] ?? 0);
          const scale = Math.max(size, Math.abs(starts[index] ?? 0));
          const value =
            probe < 2
              ? own + 0.1 * (Math.abs(own) + 0.3 * size) * noise(probe, index)
              : PROBE_SCALES[probe - 2] * scale * noise(2 + (probe >> 1), index);
          values[weight] = value * 0.3 ** (shrinks * shrinks);
        });
        for (const [state, weight] of previous) values[state] = values[weight];
        this.tape.forward(values);
        if (!exponents.some((node) => Math.abs(values[node]) > SATURATION)) break;
      }
      return values;
    });
  }

  /** What a trial formula's node gives when this program's cells have these values. */
  trialValue(origin: number, values: Float64Array): number {
    const { cellTape: tape } = this;
    const { codes, operands } = tape.recording.tape.data;
    const [code, at] = [codes[origin], MOST_OPERANDS * origin];
    if (origin < tape.size || ARITIES[code] === 0) {
      const node = this.indexes.get(origin) ?? this.indexes.get(tape.source(origin));
      return node !== undefined ? values[node] : this.pass.network.generations[origin] >= 0 ? 0 : tape.value(origin);
    }
    const a = this.trialValue(operands[at], values);
    const b = ARITIES[code] > 1 ? this.trialValue(operands[at + 1], values) : a;
    if (code === CODES["^"] && isNearE(a)) return Math.exp(b);
    return code === CODES.ROUND && b > 0
      ? a
      : resultOnTape(code, a, b, ARITIES[code] > 2 ? this.trialValue(operands[at + 2], values) : a);
  }

  /** State that is a weight's own earlier value, as in `w + momentum * (w - previous)`, each with that weight. */
  previousWeights(): [state: number, weight: number][] {
    const before = this.pass.network.passes[this.pass.index - 1];
    if (!before || !this.hasState) return [];
    return before.weights.flatMap((old, claim): [number, number][] => {
      const [state, weight] = [this.indexes.get(old), this.indexes.get(before.results[claim])];
      const isOwn = state !== undefined && weight !== undefined && this.results[this.owners[state]] !== undefined;
      return isOwn && this.weights[this.owners[state]] === weight ? [[state, weight]] : [];
    });
  }

  /** The values with the optimizer at rest: its state is 0, also where the first pass has that typed in. */
  private restingValues(): Float64Array {
    const values = this.tape.values.slice();
    // If only one update reads the forward pass, its inputs are that update's alone, and are no state.
    const isShared = this.owners.some(
      (owner, node) => owner === -2 && this.kinds[node] === "operation" && this.varies[node],
    );
    for (let node = 0; node < this.size; node++) {
      const owner = this.owners[node];
      const isPrivate = this.kinds[node] === "data" && owner >= 0 && isShared && this.pass.network.kind === "update";
      if (isPrivate && this.isTypedState(node, owner)) this.kinds[node] = "state";
      if (this.kinds[node] !== "state" || owner < 0) continue;
      values[node] = 0;
      this.hasState = true;
    }
    return values;
  }

  private isTypedState(node: number, claim: number): boolean {
    if (this.pass.index > 0) return false;
    const factors = this.factorsOf(this.results[claim]).map((factor) => factor.node);
    return !reachable(factors, (factor) => this.operands(factor)).has(node);
  }

  private isComputed(node: number): boolean {
    return this.varies[node] && this.kinds[this.source(node)] !== "weight";
  }

  private push(origin: number, kind: NodeKind, code: number, operands: readonly number[]): number {
    const [node, [a = 0, b = a, c = a]] = [this.size, operands];
    this.origins.push(origin);
    this.kinds.push(kind);
    this.codes.push(code);
    this.links.push(a, b, c);
    this.values.push(this.cellTape.value(origin));
    this.varies.push(kind === "operation" ? this.varies[a] || this.varies[b] || this.varies[c] : kind === "weight");
    this.depths.push(
      kind === "operation" && this.varies[node] ? 1 + Math.max(this.depths[a], this.depths[b], this.depths[c]) : 0,
    );
    this.indexes.set(origin, node);
    return node;
  }

  private addLeaf(origin: number, kind: NodeKind): number {
    return this.indexes.get(origin) ?? this.push(origin, kind, CODES.input, []);
  }

  /** Adds a node and all that it needs. A running total can be too deep for recursion. */
  private add(root: number): number {
    const { cellTape: tape, indexes, replacements } = this;
    const { generations } = this.pass.network;
    const pending = [root];
    while (pending.length > 0) {
      const origin = pending[pending.length - 1];
      const known = indexes.get(origin);
      if (known !== undefined && known !== IN_PROGRESS) {
        pending.pop();
        continue;
      }
      const replacement = replacements.get(origin);
      const operands = replacement === undefined ? tape.operands(origin) : [replacement];
      const isEarlier = tape.isCell(origin) && !(generations[origin] >= this.pass.index) && replacement === undefined;
      if (isEarlier || operands.length === 0) {
        const kind = !tape.isCell(origin) ? "literal" : generations[origin] >= 0 ? "state" : "data";
        indexes.set(origin, this.addLeaf(tape.source(origin), kind));
      } else if (known === undefined) {
        indexes.set(origin, IN_PROGRESS);
        for (const operand of operands) {
          if (!indexes.has(operand)) pending.push(operand);
          else if (indexes.get(operand) === IN_PROGRESS) this.isCircular = true;
        }
      } else this.addOperation(origin, replacement === undefined ? tape.operation(origin) : "copy", operands);
    }
    return indexes.get(root) as number;
  }

  private addOperation(origin: number, operation: OperationName, origins: readonly number[]): void {
    const operands = origins.map((operand) => Math.max(0, this.indexes.get(operand) as number));
    const [first, second] = operands;
    // Whoever rounds a step of their working means the unrounded one. Rounding to a whole number is a threshold.
    const isRounding = operation === "ROUND" && this.values[second] > 0;
    this.rounds ||= isRounding;
    if (operation === "^" && !this.varies[first] && this.varies[second] && isNearE(this.values[first])) {
      if (Math.abs(this.values[first] - Math.E) > 1e-9) this.approximateE = this.values[first];
      this.push(origin, "operation", CODES.EXP, [second]);
    } else this.push(origin, "operation", CODES[isRounding ? "copy" : operation], isRounding ? [first] : operands);
    if (this.cellTape.isCell(origin)) this.cells.push(this.size - 1);
  }
}

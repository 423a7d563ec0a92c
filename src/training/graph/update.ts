// An iteration's update, compiled from its nodes.
import { ONE } from "../../network/graph/axis";
import { inOrder, type Node } from "../../network/graph/node";
import { APPLY, ARITHMETIC } from "../../network/graph/operations/elementwise";
import { CONSTANT } from "../../network/graph/operations/leaves";
import type { IterationGraph, Update } from "../../network/iteration-graph";
import type { AnyNetwork } from "../../network/network";
import type { Arena } from "../arena";
import type { Address } from "../kernel-pool";
import type { ParameterVectors, Place } from "../parameters";
import { Assembler, type Program } from "./assemble";
import { type Instruction, matrix, placed, type View } from "./instructions";
import { Lowering } from "./lower";

/** A sweep takes this much of each vector at a time, so that its working stays in the fastest cache. */
const STRIP_BYTES = 4096;
const CELL_BY_CELL: readonly unknown[] = [APPLY, ARITHMETIC, CONSTANT];

/** A program, and the number of strips that it is run along. */
interface Sweep extends Program {
  strips: number;
}

export class CompiledUpdate {
  private readonly sweeps: Sweep[];
  private readonly scalars = new Map<Node, View>();
  private readonly iteration: Address;
  private readonly count: Address;

  constructor(
    private readonly arena: Arena,
    private readonly vectors: ParameterVectors,
    private readonly graph: IterationGraph,
    network: AnyNetwork,
  ) {
    const scalar = (node: Node | undefined, value = 0): Address => {
      const address = arena.zeros(arena.size);
      arena.kernels.setNumber(address, value);
      if (node) this.scalars.set(node, matrix(1, 1, { address }));
      return address;
    };
    scalar(graph.rate, network.learningRate);
    scalar(graph.loss.decay, network.weightDecay);
    [this.iteration, this.count] = [scalar(graph.iteration), scalar(graph.loss.count)];

    this.sweeps = this.compile(graph.updates.filter(({ gradient }) => gradient));
  }

  /** Uses the summed gradient, and clears it. `divisor` is what the loss divides its sum by. */
  step(iteration: number, divisor: number): void {
    const { kernels } = this.arena;
    kernels.setNumber(this.iteration, iteration);
    kernels.setNumber(this.count, divisor);
    for (const { first, end, strips } of this.sweeps)
      kernels.runAlong(first, end, this.vectors.record, strips, STRIP_BYTES);
  }

  /** A rule that goes cell by cell sweeps a whole run of parameters as if they were one. */
  private compile(trained: readonly Update[]): Sweep[] {
    const assembler = new Assembler(this.arena);
    const sweep = (instructions: Instruction[], strips = 1): Sweep => ({ ...assembler.assemble(instructions), strips });
    const strip = STRIP_BYTES / this.arena.size;
    return this.vectors.runs.flatMap(({ parameters, offset, length }) => {
      const names = new Set(parameters.map(({ node }) => node.label.name));
      const updates = trained.filter(({ parameter }) => names.has(parameter.node.label.name));
      const sample = updates.find(({ parameter }) => this.graph.backward.errors.has(parameter.node));
      if (!sample || !this.nodesOf(sample).every(({ operation }) => CELL_BY_CELL.includes(operation)))
        return updates.map((update) => sweep(this.lower(update, this.vectors.placeOf(update.parameter.node))));
      const along = (start: number, columns: number, strips: number): Sweep[] =>
        columns && strips
          ? [sweep(this.lower(sample, { offset: start, rows: 1, columns, stride: columns }, true), strips)]
          : [];
      const rest = length % strip;
      return [...along(offset, strip, (length - rest) / strip), ...along(offset + length - rest, rest, 1)];
    });
  }

  /** The vector that each of the update's matrices is read from. */
  private sourcesOf({ parameter: { node }, state }: Update): Map<Node, Address> {
    const { parameters, negativeGradient } = this.vectors;
    const sources = new Map<Node, Address>(state.map(({ old }, i) => [old, this.vectors.slot(i)]));
    const error = this.graph.backward.errors.get(node);
    return (error ? sources.set(error, negativeGradient) : sources).set(node, parameters);
  }

  private nodesOf(update: Update): Node[] {
    const sources = this.sourcesOf(update);
    const isGiven = (node: Node): boolean => sources.has(node) || this.scalars.has(node);
    const roots = [update.updated, ...update.state.map(({ updated }) => updated)];
    return inOrder(roots, isGiven).filter((node) => !isGiven(node));
  }

  private lower(update: Update, place: Place, isStrip = false): Instruction[] {
    const { parameters, negativeGradient } = this.vectors;
    const sources = this.sourcesOf(update);
    const givens = new Map(this.scalars);
    for (const [node, address] of sources) givens.set(node, placed(address, place));

    // For a strip, each node that has the parameter's shape takes the strip's.
    const resized = new Map<Node, Node>([...sources.keys()].map((node) => [node, node]));
    const axes = { rows: ONE, columns: { ...ONE, size: place.columns } };
    for (const node of isStrip ? this.nodesOf(update) : []) {
      if (!node.operands.some((operand) => resized.has(operand))) continue;
      resized.set(node, { ...node, ...axes, operands: node.operands.map((x) => resized.get(x) ?? x) });
    }
    const roots = [update, ...update.state].map(({ updated }) => resized.get(updated) ?? updated);
    const lowering = new Lowering(this.arena.size, givens, roots);
    roots.forEach((root, i) =>
      lowering.apply("flush", lowering.viewOf(root), placed(parameters + i * this.vectors.bytes, place)),
    );
    lowering.add({ kernel: "zeros", result: placed(negativeGradient, place) });
    return lowering.instructions;
  }
}

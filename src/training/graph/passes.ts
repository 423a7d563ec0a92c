// Takes rows through any graph. No example affects another, so a batch goes through in chunks whose losses and
// gradients add up, and the memory that a pass needs does not grow with the rows.
import { sum } from "../../core/matrix";
import { exampleRows, type ForwardGraph, forwardGraph } from "../../network/forward-graph";
import { cellCount } from "../../network/graph/axis";
import { inOrder, is, type Node } from "../../network/graph/node";
import { PRODUCT } from "../../network/graph/operations/product";
import { iterationGraph } from "../../network/iteration-graph";
import type { LayerConfig } from "../../network/layers/kinds";
import type { Shape } from "../../network/layers/shape";
import { lossGraph, targetColumns } from "../../network/loss-graph";
import type { LossName } from "../../network/network";
import type { Arena } from "../arena";
import type { DropoutMasks } from "../dropout-masks";
import type { Address } from "../kernel-pool";
import type { ParameterVectors } from "../parameters";
import { KernelPass, type Passes, type PlacedRows } from "../passes";
import { Assembler, type Program } from "./assemble";
import { filled, matrix, placed, type View } from "./instructions";
import { Lowering } from "./lower";

export interface GraphModel {
  /** For one example. */
  forward: ForwardGraph;
  layers: readonly LayerConfig[];
  inputShape: Shape;
  loss?: LossName;
  trainBias: boolean;
  vectors: ParameterVectors;
  masks?: DropoutMasks;
}

const CHUNK_BYTES = 1 << 19;
const MOST_CHUNK_ROWS = 64;
const ROWS_THAT_REPAY_WEIGHTS = 64;

/** As many examples as keep the forward pass in the second cache, yet enough to repay reading the weights. */
function chunkRowsFor({ blocks }: ForwardGraph, size: number): number {
  const products = inOrder(blocks).filter((node) => is(node, PRODUCT));
  const fewest = ROWS_THAT_REPAY_WEIGHTS / Math.min(...products.map(({ rows }) => rows.size));
  const fitting = CHUNK_BYTES / (size * sum(blocks.map(cellCount)));
  // A power of two divides the usual batches evenly.
  return 2 ** Math.floor(Math.log2(Math.min(Math.max(fitting, fewest, 1), MOST_CHUNK_ROWS)));
}

export class GraphPasses implements Passes {
  readonly isFused = false;
  readonly chunkRows: number;
  private readonly assembler: Assembler;
  /** By the gradient's address, and then by the pass and the number of rows. */
  private readonly programs = new Map<Address, Program[]>();
  private gradient: Address;
  /** Room for one chunk of each. A prediction is written to `target`. */
  private readonly input: Address;
  private readonly target: Address;
  private readonly masks: Address[];
  private readonly inputs: number;
  private readonly outputs: number;

  constructor(
    private readonly arena: Arena,
    private readonly model: GraphModel,
  ) {
    const { forward, layers, loss, vectors } = model;
    this.chunkRows = chunkRowsFor(forward, arena.size);
    this.assembler = new Assembler(arena);
    this.gradient = vectors.negativeGradient;
    this.inputs = cellCount(forward.input);
    this.outputs = loss ? targetColumns(layers, forward.output).size : cellCount(forward.output.node);
    const chunk = (cells: number): Address => arena.reserve(this.chunkRows * cells * arena.size);
    [this.input, this.target] = [chunk(this.inputs), chunk(this.outputs)];
    this.masks = forward.masks.map(({ node }) => chunk(cellCount(node)));
  }

  setGradient(address: Address): void {
    this.gradient = address;
  }

  advance(rows: PlacedRows, pass: number, start: number, end: number, quota: number): number {
    const { arena, inputs, outputs } = this;
    const { kernels } = arena;
    if (!this.programs.has(this.gradient)) this.programs.set(this.gradient, []);
    const programs = this.programs.get(this.gradient)!;
    for (const limit = Math.min(start + quota, end); start < limit;) {
      const count = Math.min(end - start, this.chunkRows);
      const program = (programs[pass * MOST_CHUNK_ROWS + count - 1] ??= this.compile(pass, count));
      kernels.copyRows(this.input, rows.input, inputs, rows.record, start, count);
      if (pass !== KernelPass.predict) kernels.copyRows(this.target, rows.target, outputs, rows.record, start, count);
      this.model.masks?.copyTo(this.masks, start, count);
      kernels.run(program.first, program.end);
      if (pass === KernelPass.predict)
        kernels.copyRows(rows.target + start * outputs * arena.size, this.target, outputs, 0, 0, count);
      start += count;
    }
    return start;
  }

  private compile(pass: number, count: number): Program {
    const { layers, inputShape, loss: lossName = "squared", trainBias, vectors } = this.model;
    const settings = { layers, loss: lossName, reduction: "sum", trainBias } as const;
    const iteration =
      pass === KernelPass.gradient ? iterationGraph(settings, inputShape, exampleRows(count)) : undefined;
    const forward = iteration?.forward ?? forwardGraph(layers, inputShape, exampleRows(count), this.masks.length > 0);
    const loss = pass === KernelPass.predict ? undefined : (iteration?.loss ?? lossGraph(forward, settings));

    const at = (address: Address, { rows, columns }: Node): View => matrix(rows.size, columns.size, { address });
    const givens = new Map<Node, View>([[forward.input, at(this.input, forward.input)]]);
    if (loss) givens.set(loss.target, at(this.target, loss.target));
    for (const { node } of forward.parameters) givens.set(node, placed(vectors.parameters, vectors.placeOf(node)));
    // Where there is no dropout, as in L-BFGS, an iteration's masks are all ones.
    forward.masks.forEach(({ node }, i) =>
      givens.set(node, this.model.masks ? at(this.masks[i], node) : filled(node.rows.size, node.columns.size, 1)),
    );

    const errors = (iteration?.updates ?? []).flatMap(({ parameter: { node }, gradient }) => {
      const error = gradient && iteration!.backward.errors.get(node);
      return error ? [{ error, total: placed(this.gradient, vectors.placeOf(node)) }] : [];
    });
    const result = loss?.summed ?? forward.output.node;
    const blocks = [...forward.blocks, ...(loss?.blocks ?? []), result, ...(iteration?.backward.blocks ?? [])];
    const lowering = new Lowering(this.arena.size, givens, [result, ...errors.map(({ error }) => error)], blocks);
    if (loss) lowering.add({ kernel: "addLoss", result: matrix(1, 1), a: lowering.viewOf(result) });
    else lowering.copy(lowering.viewOf(result), at(this.target, result));
    for (const { error, total } of errors) lowering.accumulate(total, lowering.viewOf(error));
    return this.assembler.assemble(lowering.instructions);
  }
}

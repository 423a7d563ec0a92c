// Lowers a graph's nodes to instructions. It knows the operations, and nothing of layers or update rules.
import { calculator } from "../../network/graph/calculate";
import { inOrder, is, type Node } from "../../network/graph/node";
import { type Applied, APPLY, ARITHMETIC } from "../../network/graph/operations/elementwise";
import { GATHER, SCATTER } from "../../network/graph/operations/gather";
import { CONSTANT, PATTERN } from "../../network/graph/operations/leaves";
import { ONE_HOT } from "../../network/graph/operations/one-hot";
import { PRODUCT } from "../../network/graph/operations/product";
import { MAXIMUM, TOTAL } from "../../network/graph/operations/reduce";
import { RESHAPE } from "../../network/graph/operations/reshape";
import { CONCATENATE, type Concatenation, type Direction, SLICE } from "../../network/graph/operations/slice";
import { indexes } from "../../network/graph/text";
import {
  codeOf,
  filled,
  FUNCTION_NAMES,
  haveSameShape,
  type Instruction,
  isContiguous,
  matrix,
  OPERATORS,
  reshaped,
  Schedule,
  type Storage,
  type View,
} from "./instructions";
import { GatherLowering, GIVES_PLACE, IS_CAUSAL } from "./lower-gather";
import { ProductLowering } from "./lower-product";

/** The part of `whole` that has the shape of `part`, and starts at this column or step. */
function partOf(whole: View, along: Direction, offset: number, { rows, columns }: View): View {
  if (along === "columns") return { ...whole, offset: whole.offset + offset, columns };
  return { ...whole, offset: whole.offset + offset * whole.stride, rows, stride: (whole.rows / rows) * whole.stride };
}

export class Lowering extends Schedule {
  private readonly views: Map<Node, View>;
  /** How many nodes read each storage. Only what is read once is worth fusing into its reader. */
  private readonly readers = new Map<Storage, number>();
  private readonly products: ProductLowering;
  private readonly gathers: GatherLowering;

  /** `givens` are where the leaves lie. `earlier` sets the order: it lists nodes that the roots may depend on. */
  constructor(size: number, givens: ReadonlyMap<Node, View>, roots: readonly Node[], earlier: readonly Node[] = []) {
    super();
    this.views = new Map(givens);
    this.products = new ProductLowering(this, size);
    this.gathers = new GatherLowering(this, size);
    const order = inOrder([...earlier, ...roots], (node) => givens.has(node)).filter((node) => !givens.has(node));
    const uses = new Map<Node, number>();
    const use = (node: Node): unknown => uses.set(node, (uses.get(node) ?? 0) + 1);
    roots.forEach(use);
    for (const node of order.toReversed()) if (uses.has(node)) node.operands.forEach(use);
    for (const node of order) {
      if (!uses.has(node)) continue;
      const view = this.lower(node, node.operands.map(this.viewOf));
      this.views.set(node, view);
      // A node that is another view of its operand passes its own readers on.
      this.readers.set(view.storage, (this.readers.get(view.storage) ?? 1) + uses.get(node)! - 1);
    }
  }

  readonly viewOf = (node: Node): View => this.views.get(node)!;

  /** total += term */
  accumulate(total: View, term: View): void {
    const source = this.instructions.findLast(({ result }) => result.storage === term.storage);
    const isColumn = term.columns === 1 && isContiguous(total) && source?.result.columns === term.rows;
    const [result, part] = isColumn && source.result.rows === 1 ? [reshaped(total, 1), source.result] : [total, term];
    const open = this.openProduct(part);
    // In the product's own place, so that its operands' room is free again as early as before.
    if (open) Object.assign(open, { result, c: result });
    else this.add({ kernel: "arithmetic", form: codeOf(OPERATORS, "add"), result, a: result, b: part });
  }

  private onlySource(view: View): Instruction | undefined {
    return this.readers.get(view.storage) === 1 ? this.sourceOf(view) : undefined;
  }

  /** The product that gives this view, if nothing is added to it yet. */
  private openProduct(view: View): Instruction | undefined {
    const source = this.onlySource(view);
    const contents = source?.c?.storage.contents;
    return contents?.every((value) => value === 0) ? source : undefined;
  }

  private lower(node: Node, operands: View[]): View {
    const [[a, b], rows, columns] = [operands, node.rows.size, node.columns.size];
    const result = matrix(rows, columns);
    if (is(node, PATTERN) && node.attributes.pattern === "diagonal") {
      const contents = indexes(rows).map((row) => (row % columns) + 1);
      return this.add({ kernel: "oneHot", result, a: matrix(rows, 1, { contents }) });
    }
    if (node.operation === CONSTANT || node.operation === PATTERN)
      return matrix(rows, columns, { contents: calculator(() => undefined)(node).flat() });
    if (is(node, APPLY)) return this.applied(node.attributes, a);
    if (is(node, ARITHMETIC)) return this.arithmetic(node.attributes.operator, a, b, result);
    if (is(node, PRODUCT)) return this.products.lower(a, b, node.attributes);
    if (is(node, TOTAL)) return this.totals(a, result);
    if (is(node, MAXIMUM)) {
      const form = (node.attributes.gives === "place" ? GIVES_PLACE : 0) | (node.attributes.causalMask ? IS_CAUSAL : 0);
      return this.gathers.maxima(form, a, result) ?? this.add({ kernel: "maxima", form, result, a, depth: a.columns });
    }
    if (is(node, SLICE)) return partOf(a, node.attributes.along, node.attributes.offset, result);
    if (is(node, CONCATENATE)) return this.concatenated(node.attributes, operands, result);
    if (is(node, GATHER)) return this.gathers.gather(node.attributes, a, result);
    if (is(node, SCATTER)) return this.gathers.scatter(node.attributes, a, result);
    if (node.operation === RESHAPE) return this.reshape(a, rows);
    if (node.operation === ONE_HOT) return this.add({ kernel: "oneHot", result, a });
    throw new Error(`The trainer has no kernel for ${node.label?.name ?? node.operation.name}.`);
  }

  private applied({ name, isDerivative }: Applied, a: View): View {
    if (!isDerivative) return name === "linear" ? a : this.apply(name, a);
    const [result, ones] = [matrix(a.rows, a.columns), filled(1, a.columns, 1)];
    if (name === "linear") return { ...ones, rows: a.rows, stride: 0 };
    return this.add({ kernel: "timesDerivative", form: codeOf(FUNCTION_NAMES, name), result, a, b: ones });
  }

  private arithmetic(operator: string, a: View, b: View, result: View): View {
    for (const [x, other] of [
      [a, b],
      [b, a],
    ]) {
      if (!haveSameShape(x, result) || other.columns !== result.columns) continue;
      const product = operator === "add" && this.openProduct(x);
      if (product) return this.add({ ...product, result, c: other });
      const source = operator === "multiply" ? this.sourceOf(x) : undefined;
      if (source?.kernel === "timesDerivative" && source.b!.storage.contents?.every((value) => value === 1))
        return this.add({ ...source, result, b: other });
      if (operator === "multiply" && other.storage.contents?.every((value) => value === 1)) return x;
    }
    return this.add({ kernel: "arithmetic", form: codeOf(OPERATORS, operator), result, a, b });
  }

  private totals(terms: View, result: View): View {
    const { kernel, form = 0, a = terms, b = a } = this.onlySource(terms) ?? {};
    const isProduct =
      (kernel === "function" && FUNCTION_NAMES[form] === "square") ||
      (kernel === "arithmetic" && OPERATORS[form] === "multiply" && haveSameShape(a, b));
    const [first, second] = (isProduct ? [a, b] : [terms]).map((view) => this.reshape(view, result.rows));
    return this.add({ kernel: "totals", result, a: first, b: second, depth: first.columns });
  }

  private concatenated({ along, offsets }: Concatenation, parts: readonly View[], result: View): View {
    const covered = parts.reduce((cells, { rows, columns }) => cells + rows * columns, 0);
    if (covered < result.storage.length) this.add({ kernel: "zeros", result: { ...result } });
    parts.forEach((part, k) => this.copy(part, partOf(result, along, offsets[k], part)));
    return result;
  }
}

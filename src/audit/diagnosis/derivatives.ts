// Which derivative each cell of the backward pass stands for, and the chain rule written out in the sheet's own cells.
import { type SheetCell } from "../../formulas/workbook-snapshot";
import { type Agreement } from "../agreement/agreement";
import { errorsOf, seedsOf } from "../agreement/objectives";
import { directionKey, isClose, largest, ratioOf, type Signature } from "../agreement/signatures";
import { reachable } from "../cells/collections";
import { DERIVATIVES } from "../cells/edits";
import { type References } from "./references";

/** `scale` times the product of `factors`. */
interface Product {
  scale: number;
  factors: string[];
}

const LONGEST_FORMULA = 600;
const ACTIVATION_DERIVATIVES: Record<string, (a: number) => number> = {
  "a sigmoid": (a) => a * (1 - a),
  tanh: (a) => 1 - a * a,
  ReLU: (a) => Number(a > 0),
};

export function productText({ scale, factors }: Product): string {
  const size = Math.abs(scale);
  const isDivided = size < 0.5 && isClose(1 / size, Math.round(1 / size));
  const number = isDivided || (isClose(size, 1) && factors.length > 0) ? [] : [`${Number(size.toPrecision(10))}`];
  return (scale < 0 ? "-" : "") + [...number, ...factors].join("*") + (isDivided ? `/${Math.round(1 / size)}` : "");
}

export class Derivatives {
  private keys: Set<string> | undefined;
  private firstCells: Map<string, number> | undefined;
  /** One formula's adjoints. A new array for each would cost as much as the whole program. */
  private scratch: Float64Array | undefined;

  constructor(private readonly agreement: Agreement) {}

  /** Whether a node is a multiple of an adjoint, of one path's share of it, of a partial derivative, or of a forward value. */
  isKnown(signature: Signature): boolean {
    return largest(signature) === 0 || (this.keys ??= this.knownKeys()).has(directionKey(signature));
  }

  valuesOf(node: number): Signature {
    return this.agreement.probes.map((values) => values[node]);
  }

  adjointOf(node: number): Signature {
    return this.agreement.adjoints.map((adjoints) => adjoints[node]);
  }

  /** The adjoint of a forward cell as a formula in `cell` could write it, from cells that `isUsable` picks. */
  chainRule(
    node: number,
    cell: SheetCell,
    references: References,
    isUsable: (node: number) => boolean,
  ): Product | undefined {
    const { program, objective, forward } = this.agreement;
    const nameOf = (own: number): string => references.toNode(program, own, cell);
    const seeds = objective.kind === "cells" ? seedsOf(program, objective).map(([seed]) => seed) : [];
    const written = new Map<number, Product | undefined>();
    const write = (own: number): Product | undefined => {
      if (seeds.includes(own)) return { scale: 1, factors: [] };
      const adjoint = this.adjointOf(own);
      const isBare = program.kinds[own] !== "weight" || this.agreement.claims[own].isBias;
      const holder = isBare ? this.firstCellLike(adjoint) : undefined;
      const scale = holder === undefined || !isUsable(holder) ? undefined : ratioOf(adjoint, this.valuesOf(holder));
      if (holder !== undefined && scale !== undefined) return { scale, factors: [nameOf(holder)] };
      for (const { output, target } of isBare ? errorsOf(program) : []) {
        const ratio = ratioOf(
          adjoint,
          this.agreement.probes.map((values) => values[output] - values[target]),
        );
        if (ratio !== undefined && program.isCell(output) && program.isCell(target))
          return { scale: ratio, factors: [`(${nameOf(output)}-${nameOf(target)})`] };
      }
      const inner = reachable(program.users(own), (user) => (program.isCell(user) ? [] : program.users(user)));
      const paths = [...inner]
        .filter((user) => forward[user] && program.isCell(user))
        .map((reader) => {
          if (!written.has(reader)) written.set(reader, write(reader));
          const [outer, partial] = [written.get(reader), this.partial(reader, own, nameOf)];
          return (
            outer && partial && { scale: outer.scale * partial.scale, factors: [...outer.factors, ...partial.factors] }
          );
        });
      if (paths.length === 0 || !paths.every((path) => !!path)) return undefined;
      if (paths.length === 1) return paths[0];
      const sum = paths
        .map((path) => productText({ ...path, scale: path.scale / paths[0].scale }))
        .join("+")
        .replaceAll("+-", "-");
      return sum.length > LONGEST_FORMULA ? undefined : { scale: paths[0].scale, factors: [`(${sum})`] };
    };
    return write(node);
  }

  /** The derivative of one cell's formula with respect to a cell that it reads. */
  private partial(reader: number, read: number, nameOf: (node: number) => string): Product | undefined {
    const { program, probes } = this.agreement;
    const isInside = (node: number): boolean => node === reader || !program.isCell(node);
    const inside = reachable([reader], (node) => program.operands(node).filter(isInside));
    const product = program.users(read).find((user) => inside.has(user) && program.operation(user) === "*");
    const partners = program
      .operands(product ?? read)
      .filter((other) => product !== undefined && other !== read && program.isCell(other));
    const nodes = [...inside].sort((a, b) => a - b);
    const adjoints = (this.scratch ??= new Float64Array(program.size));
    const partials = probes.map((values) => {
      for (const node of nodes) for (const operand of program.operands(node)) adjoints[operand] = 0;
      adjoints[reader] = 1;
      program.tape.backward(values, adjoints, nodes);
      return adjoints[read];
    });
    for (const name of [undefined, ...Object.keys(DERIVATIVES)]) {
      const shape = probes.map(
        (values) =>
          (name ? ACTIVATION_DERIVATIVES[name](values[reader]) : 1) * (partners.length > 0 ? values[partners[0]] : 1),
      );
      const scale = largest(partials) + largest(shape) === 0 ? 1 : ratioOf(partials, shape);
      if (scale !== undefined)
        return {
          scale,
          factors: [...(name ? DERIVATIVES[name](nameOf(reader)).slice(0, 1) : []), ...partners.map(nameOf)],
        };
    }
    return undefined;
  }

  /** The first is the delta itself, and the later ones are the gradients that are made from it. */
  private firstCellLike(signature: Signature): number | undefined {
    const { program, forward } = this.agreement;
    const cells = (): number[] =>
      program.cells.filter((cell) => !forward[cell] && program.owners[cell] === -2).reverse();
    return (this.firstCells ??= new Map(cells().map((cell) => [directionKey(this.valuesOf(cell)), cell]))).get(
      directionKey(signature),
    );
  }

  private knownKeys(): Set<string> {
    const { program, forward, probes, adjoints } = this.agreement;
    const keys = new Set<string>();
    const add = (valueAt: (values: Float64Array, adjoints: Float64Array) => number): unknown =>
      keys.add(directionKey(probes.map((values, probe) => valueAt(values, adjoints[probe]))));
    for (const { output, target } of errorsOf(program)) add((values) => values[output] - values[target]);
    for (let node = 0; node < program.size; node++) {
      if (!forward[node] || !program.varies[node]) continue;
      add((_, own) => own[node]);
      if (program.operation(node) === "*")
        for (const operand of program.operands(node)) add((values, own) => own[node] * values[operand]);
      if (!program.isCell(node)) continue;
      add((values) => values[node]);
      add((values) => 1 - values[node]);
      for (const derivative of Object.values(ACTIVATION_DERIVATIVES)) add((values) => derivative(values[node]));
      for (const read of program.cellsRead(node)) add((_, own) => own[read] / own[node]);
    }
    return keys;
  }
}

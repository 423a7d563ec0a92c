// Writes the slope of the loss against a cell as a formula in the sheet's own cells, by symbolic differentiation.
import type { Replay } from "./replay";

interface Product {
  coefficient: number;
  factors: string[];
}

const LONGEST_FORMULA = 8000;

class CannotWrite extends Error {}

function written({ coefficient, factors }: Product): string {
  const size = Number(Math.abs(coefficient).toPrecision(15));
  const divisor = Math.round(1 / size);
  const isShare = divisor > 1 && Math.abs(divisor * size - 1) < 1e-12;
  const parts = size === 1 || isShare ? factors : [String(size), ...factors];
  const text = (parts.join("*") || "1").replaceAll("*1/", "/") + (isShare ? `/${divisor}` : "");
  if (text.length > LONGEST_FORMULA) throw new CannotWrite();
  return coefficient < 0 ? `-${text}` : text;
}

function sumOf(products: Product[]): Product {
  if (products.length === 1) return products[0];
  const { coefficient } = products[0];
  const terms = products.map((product) => written({ ...product, coefficient: product.coefficient / coefficient }));
  return { coefficient, factors: [`(${terms.join("+").replaceAll("+-", "-")})`] };
}

export class ChainRulePaths {
  /** For each forward node, the paths by which the loss depends on it. */
  private readonly paths = new Map<number, Product[]>();

  /** `replay.measure` must have just been called, as its values and slopes are read here. */
  constructor(
    private readonly replay: Replay,
    private readonly referenceTo: (cell: number) => string,
  ) {
    const { objective, order, forwardNodes, live } = replay;
    try {
      if (objective.kind === "cells")
        for (const node of objective.nodes) this.add(node, { coefficient: 1, factors: [] });
      else
        for (const { output, target, entry } of objective.errors)
          this.add(entry, { coefficient: 1, factors: [`(${this.text(output)}-${this.text(target)})`] });
      for (const node of [...order].reverse()) {
        const paths = this.paths.get(node);
        if (!paths || !forwardNodes.has(node) || !live.has(node)) continue;
        const slope = sumOf(paths);
        for (const [input, local] of this.localSlopes(node))
          this.add(input, {
            coefficient: slope.coefficient * local.coefficient,
            factors: [...slope.factors, ...local.factors],
          });
      }
    } catch (error) {
      if (!(error instanceof CannotWrite)) throw error;
      this.paths.clear();
    }
  }

  /** The nodes whose slopes it can write. */
  nodes(): number[] {
    return [...this.paths.keys()];
  }

  /** Without an "=". Undefined if it would be too long, or needs a function that this can't write. */
  slopeText(node: number, factor: number): string | undefined {
    const paths = this.paths.get(node);
    try {
      const slope = paths && sumOf(paths);
      return slope && written({ ...slope, coefficient: slope.coefficient * factor });
    } catch (error) {
      if (error instanceof CannotWrite) return undefined;
      throw error;
    }
  }

  private add(node: number, path: Product): void {
    if (this.replay.live.has(node))
      this.paths
        .set(node, this.paths.get(node) ?? [])
        .get(node)
        ?.push(path);
  }

  /** The node as formula text, bracketed so that it can be a factor of a product. */
  private text(node: number): string {
    const { tape } = this.replay.training;
    if (tape.isCell(node)) return this.referenceTo(node);
    if (tape.isLiteral(node)) return tape.value(node) < 0 ? `(${tape.value(node)})` : String(tape.value(node));
    const operation = tape.operation(node);
    const operands = tape.operands(node).map((operand) => this.text(operand));
    const text =
      operation === "copy"
        ? operands[0]
        : operation === "unary -"
          ? `(-${operands[0]})`
          : operation === "unary %"
            ? `${operands[0]}%`
            : /^[A-Z]/.test(operation)
              ? `${operation}(${operands.join(",")})`
              : `(${operands.join(operation)})`;
    if (text.length > LONGEST_FORMULA) throw new CannotWrite();
    return text;
  }

  /** If the cell's formula is sigmoid(x), the node of x. Its slope can then be written as a × (1 − a). */
  private sigmoidInput(cell: number): number | undefined {
    const { replay } = this;
    const { tape } = replay.training;
    const inner = tape.walk(replay.inputsOf(cell), (node) => (tape.isCell(node) ? [] : replay.inputsOf(node)));
    if (![...inner].some((node) => ["EXP", "^", "TANH"].includes(tape.operation(node)) && !tape.isCell(node)))
      return undefined;
    const output = replay.valueOf(cell);
    // The slope's sign is tested too: at x = 0, sigmoid(x) and sigmoid(−x) are both ½.
    return [...inner].find((node) => {
      const isSigmoid = Math.abs(1 / (1 + Math.exp(-replay.valueOf(node))) - output) < 1e-12;
      return isSigmoid && replay.live.has(node) && replay.slopeOf(node) * replay.slopeOf(cell) > 0;
    });
  }

  private localSlopes(node: number): [number, Product][] {
    const { replay } = this;
    const { tape } = replay.training;
    const by = (coefficient: number, ...factors: string[]): Product => ({ coefficient, factors });
    const times = (other: number): Product => (tape.isLiteral(other) ? by(tape.value(other)) : by(1, this.text(other)));
    const own = (): string => this.text(node);
    const sum = tape.isCell(node) ? this.sigmoidInput(node) : undefined;
    if (sum !== undefined) return [[sum, by(1, own(), `(1-${own()})`)]];
    const [a, b, c] = replay.inputsOf(node);
    if (replay.aliasOf(node) !== undefined) return [[a, by(1)]];
    const choice = (test: string, first: number, second: number): [number, () => Product][] => [
      [first, () => by(1, `IF(${test},1,0)`)],
      [second, () => by(1, `IF(${test},0,1)`)],
    ];
    const rules: Partial<Record<string, () => [number, () => Product][]>> = {
      "+": () => [
        [a, () => by(1)],
        [b, () => by(1)],
      ],
      "-": () => [
        [a, () => by(1)],
        [b, () => by(-1)],
      ],
      "unary -": () => [[a, () => by(-1)]],
      "*": () => [
        [a, () => times(b)],
        [b, () => times(a)],
      ],
      "/": () => [
        [a, () => (tape.isLiteral(b) ? by(1 / tape.value(b)) : by(1, `1/${this.text(b)}`))],
        [b, () => by(-1, own(), `1/${this.text(b)}`)],
      ],
      "^": () => [
        [a, () => by(tape.value(b), tape.value(b) === 2 ? this.text(a) : `${this.text(a)}^(${tape.value(b) - 1})`)],
        [b, () => by(1, own(), `LN(${this.text(a)})`)],
      ],
      EXP: () => [[a, () => by(1, own())]],
      LN: () => [[a, () => by(1, `1/${this.text(a)}`)]],
      LOG: () => [[a, () => by(1, `1/${this.text(a)}`, `1/LN(${this.text(b)})`)]],
      TANH: () => [[a, () => by(1, `(1-${own()}^2)`)]],
      ABS: () => [[a, () => by(1, `SIGN(${this.text(a)})`)]],
      MAX: () => choice(`${this.text(a)}>${this.text(b)}`, a, b),
      MIN: () => choice(`${this.text(a)}<${this.text(b)}`, a, b),
      IF: () => choice(this.text(a), b, c),
    };
    // Any other operation is left out, and the formula then fails its verification.
    return (rules[tape.operation(node)]?.() ?? [])
      .filter(([input]) => replay.live.has(input))
      .map(([input, slope]) => [input, slope()]);
  }
}

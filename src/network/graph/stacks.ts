// In an unrolled layer, every step sends an error to the same weights. With the steps stacked, one product adds them up.
import { type Axis, numbered, ONE, placesOfEach } from "./axis";
import type { BlockList } from "./block-list";
import { is, isInline, type Labelled, type Node } from "./node";
import { apply } from "./operations/elementwise";
import { PRODUCT, product } from "./operations/product";
import { total } from "./operations/reduce";
import { CONCATENATE, concatenate, SLICE } from "./operations/slice";

const REASON =
  "Every step used the same weights, so all of them pull on those weights. With the steps stacked, one matrix product adds that up.";

interface Series {
  /** By step. */
  errors: Labelled[];
  sizes?: string;
  stacked?: Labelled;
}

/** The Euclidean norm of each step's errors. */
function sizesBlock(name: string, errors: readonly Labelled[]): Labelled {
  const { layer, suffix } = errors[0].label;
  const norms = errors.map((error) => apply("sqrt", total(apply("square", error))));
  return {
    ...concatenate("steps", norms, { rows: numbered("step", errors.length), columns: ONE }),
    label: {
      name,
      layer,
      suffix,
      shaded: true,
      equation: "√(Σ delta²)",
      caption: "How much error reaches each step",
      sentence: ({ row }) =>
        `The size of all the deltas of step ${row + 1}. Where it is near 0, that step teaches the weights little.`,
      reason:
        "Each step back multiplies the error again. If these sizes shrink the gradient is vanishing, and if they grow it is exploding.",
    },
  };
}

export class Stacks {
  private readonly series = new Map<string, Series>();

  constructor(private readonly list: BlockList) {}

  /** Notes an error block, if it is one step's. */
  record(error: Labelled, sizes: string | undefined): Labelled {
    const { stack, step } = error.label;
    if (stack === undefined || step === undefined) return error;
    const series = this.series.get(stack) ?? { errors: [], sizes };
    series.errors[step] = error;
    this.series.set(stack, series);
    return error;
  }

  private stack(name: string, parts: readonly Node[], steps: number[], rows: Axis, caption: string): Labelled {
    const { layer, suffix } = parts[0].label!;
    const label = { name, layer, suffix, kind: "copy", caption, reason: REASON } as const;
    return this.list.add({ ...concatenate("steps", parts, { rows, columns: parts[0].columns }, steps), label });
  }

  /** The stack of all the steps' errors, if these are two or more of them, or the only one. */
  private stackOf(errors: readonly Node[]): Labelled | undefined {
    const name = errors[0].label?.stack;
    const series = name === undefined ? undefined : this.series.get(name);
    if (!name || !series || !errors.every((error) => series.errors.includes(error as Labelled))) return undefined;
    const present = series.errors.filter(Boolean);
    if (errors.length !== present.length && errors.length !== series.errors.length - 1) return undefined;
    if (!series.stacked) {
      if (series.sizes) this.list.add(sizesBlock(series.sizes, present));
      const rows = placesOfEach(errors[0].rows, numbered("step", series.errors.length));
      series.stacked = this.stack(
        name,
        present,
        present.map(({ label }) => label.step!),
        rows,
        "Every step's delta",
      );
    }
    return series.stacked;
  }

  /** What each step's error was multiplied by, stacked to match. A step that has none gets zeros. */
  private partnersOf(partners: readonly Node[], errors: readonly Node[], rows: Axis): Node {
    const steps = errors.map(({ label }) => label!.step!);
    const [first] = partners;
    const areSteps = partners.every(
      (x, k) => is(x, SLICE) && x.operands[0] === first.operands[0] && x.attributes.offset === steps[k],
    );
    if (areSteps) return first.operands[0];
    const name = partners.find(({ label }) => label?.stack)!.label!.stack!;
    return this.stack(name, partners, steps, rows, "The state before each step");
  }

  /** The errors that come back to one node, as a single one if they are one from each step. */
  merged(errors: readonly Node[], node: Node): readonly Node[] {
    const byStep = (a: Node, b: Node): number => (a.label?.step ?? 0) - (b.label?.step ?? 0);
    // A bias: Σ δₜ
    if (node.rows.of === "one" && errors.every(({ label }) => label)) return [this.stackOf(errors) ?? errors].flat();

    // The sequence that the steps were cut from: [δ₁ · W; δ₂ · W; …]
    const areSteps = errors.every((error) => isInline(error, CONCATENATE) && error.attributes.along === "steps");
    const terms = areSteps ? errors.flatMap(({ operands }) => operands) : errors;
    const products = terms
      .filter((term) => isInline(term, PRODUCT))
      .sort((a, b) => byStep(a.operands[0], b.operands[0]));
    if (products.length < terms.length) return errors;
    const [lefts, rights] = [0, 1].map((side) => products.map(({ operands }) => operands[side]));
    const { attributes } = products[0];
    if (areSteps ? new Set(rights).size > 1 : !attributes.transposeLeft) return errors;
    const stacked = this.stackOf(lefts);
    if (!stacked) return errors;
    // Otherwise weights: Σ δₜᵀ · xₜ
    return [product(stacked, areSteps ? rights[0] : this.partnersOf(rights, lefts, stacked.rows), attributes)];
  }
}

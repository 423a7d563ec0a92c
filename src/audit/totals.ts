// Finds a cell that is meant to add up the outputs' losses and does not. Comparing slopes misses it: it is not
// recognised as a loss, so the gradients are held to the sum that it should have been.
import { FilledFormula } from "../formulas/formula";
import { inReadingOrder } from "./cell-tape";
import { axisOf, type Correction, type Corrections } from "./corrections";
import { cellLabelOf } from "./labels";
import { groupedBy, type HandBuiltTraining, type Pass } from "./passes";

const TOTAL_LABEL = /^([EJL]|error|loss|cost|[ms]se)$|^[EJL][_ ]?tot|\b(total|sum)\b|_(total|sum)\b/i;
const ARITHMETIC = ["+", "-", "*", "/", "copy"];

export interface FalseTotal {
  cell: number;
  /** The cells that it should add up. Absent if its formula has more in it than those. */
  parts?: number[];
}

/** The operations of a cell's own formula, and the values that they start from. */
function anatomyOf({ tape, varies, losses }: HandBuiltTraining, cell: number): { steps: number[]; leaves: number[] } {
  const isLeaf = (node: number): boolean =>
    node !== cell && (tape.isCell(node) || losses.terms.has(node) || !varies(node));
  const steps = [...tape.ancestors([cell], isLeaf)].filter((node) => !isLeaf(node));
  return { steps, leaves: steps.flatMap((step) => tape.operands(step).filter(isLeaf)) };
}

/** Those of the first pass. */
export function falseTotals(corrections: Corrections): FalseTotal[] {
  const { training, passes } = corrections.network;
  const { tape, losses, owners, isWeight, varies } = training;
  const [objective] = passes[0].objectives;
  const whole = objective.kind === "cells" ? objective.nodes : [];
  const terms = passes[0].terms.filter(({ kind }) => kind !== "error").map(({ node }) => node);
  const above = tape.descendants(terms, (node) => losses.isLoss(node) || !(owners.has(node) || isWeight(node)));
  // Outputs that share no weight are networks of their own, but one cell may still total them.
  const isOfOtherNetwork = (node: number): boolean => owners.has(node) && !passes.includes(owners.get(node) as Pass);

  return [...above].flatMap((cell): FalseTotal[] => {
    if (!tape.isCell(cell) || whole.includes(cell) || terms.includes(cell)) return [];
    const { steps, leaves } = anatomyOf(training, cell);
    const read = leaves.filter(varies).map((leaf) => tape.source(leaf));
    const operations = steps.map((step) => tape.operation(step));
    if (read.length < 2 || !read.every((node) => losses.isLoss(node))) return [];
    if (!operations.every((operation) => ARITHMETIC.includes(operation))) return [];

    // A ratio of two losses may be wanted for its own sake, but their product means nothing.
    const isProduct = !losses.isLoss(cell) && !operations.includes("/");
    const label = cellLabelOf(tape.graph, tape.cellOf(cell), axisOf(corrections));
    if (label === undefined ? !isProduct : !TOTAL_LABEL.test(label)) return [];
    const lacksTotal = read.every((node) => above.has(node))
      ? whole.length !== 1
      : isProduct && above.has(read[0]) && read.slice(1).every(isOfOtherNetwork);
    if (!lacksTotal) return [];

    const readsOneTwice = new Set(read).size < read.length;
    if (readsOneTwice ? !losses.isLoss(cell) || read.length !== whole.length : losses.isLoss(cell)) return [];
    const isBare = read.length === leaves.length && leaves.every((leaf) => tape.isCell(leaf));
    return [{ cell, parts: !isBare ? undefined : readsOneTwice ? whole : read }];
  });
}

/** One for each filled formula among the false totals whose parts are known. */
export function totalCorrections(corrections: Corrections): Correction[] {
  const { network } = corrections;
  const [{ tape }, [pass]] = [network.training, network.passes];
  const known = falseTotals(corrections).filter(({ parts }) => parts);
  return [...groupedBy(known, ({ cell }) => tape.formulaOf(cell)?.key).values()].map((alike) => {
    const [{ cell, parts = [] }] = alike;
    const areas = alike.map((total) => tape.areaOf(total.cell));
    const cells = parts.map((part) => tape.cellOf(part)).sort(inReadingOrder);
    const addresses = cells.map((part) => tape.graph.address(part, areas[0].sheet));
    return {
      pass,
      cell,
      claims: [],
      copies: corrections.copiesOf(areas, pass),
      formula: new FilledFormula(`=${addresses.join("+")}`, areas[0]),
      changes: [{ kind: "total", parts: addresses, at: areas[0] }],
    };
  });
}

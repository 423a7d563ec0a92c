// Parts of a network that a slip has put out of action. The gradients of what is left still agree.
import { CODES, resultOnTape } from "../../../formulas/operations";
import { type Agreement } from "../../agreement/agreement";
import { hasLossLabel, isLossLike } from "../../agreement/objectives";
import { type CellTape } from "../../cells/cell-tape";
import { groupedBy } from "../../cells/collections";
import { isReference, tokensOf } from "../../cells/edits";
import { type LooseEnd } from "../../result";
import { type Naming } from "../naming";

const MOST_READS = 20;

/** A cell that an arithmetic formula reads to no effect, as in A1-A1. */
function cancelledIn(tape: CellTape, cell: number): number | undefined {
  const [reads, operations] = [tape.cellsRead(cell), tape.operationsIn(cell)];
  const isArithmetic = operations.every((node) => /^([-+*/^]|unary -|copy)$/.test(tape.operation(node)));
  // A term may be switched off on purpose.
  if (!isArithmetic || reads.length > MOST_READS || /\b0\*|\*0(?![.\d])/.test(tape.shapeOf(cell))) return undefined;
  // A1/$A$1 cancels only in its first copy.
  if (
    new Set(tokensOf(tape.textOf(cell) ?? "").flatMap((token) => (isReference(token) ? token.value : []))).size >
    reads.length
  )
    return undefined;
  const valueOf = (node: number, moved?: number): number => {
    if (node !== cell && tape.isCell(node)) return (node === moved ? 1.3 : 1) / Math.sqrt(2 + reads.indexOf(node));
    const [a, b = a] = tape.operands(node).map((operand) => valueOf(operand, moved));
    return a === undefined ? tape.value(node) : resultOnTape(CODES[tape.operation(node)], a, b, a);
  };
  const value = valueOf(cell);
  return reads.find((read) => Math.abs(valueOf(cell, read) - value) <= 1e-14 * Math.abs(value));
}

export function cancelledReads({ program: { cellTape: tape, pass } }: Agreement, naming: Naming): LooseEnd[] {
  const used = tape.upstreamOf(pass.network.passes.flatMap(({ cells, results }) => [...cells, ...results]));
  const cells = tape.cells.filter(
    (cell) => used[cell] && !tape.isTyped(cell) && !tape.graph.arrayAt(tape.cellOf(cell)),
  );
  const formulas = groupedBy(cells, (cell) => tape.shapeOf(cell));
  return [...formulas.values()].flatMap(([cell]) => {
    const read = cancelledIn(tape, cell);
    const reason = read !== undefined && `reads ${naming.node(read)}, but gives the same whatever that holds`;
    return reason ? [{ cell: tape.cellOf(cell), reason, isFault: false }] : [];
  });
}

/** In the backward pass, a formula that depends on no weight, though another of its shape does. */
export function constantDeltas({ program, forward }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, origins, pass } = program;
  const deltas = program.cells.filter((cell) => program.varies[cell] && !forward[cell] && program.owners[cell] !== -1);
  const shapes = groupedBy(deltas, (cell) => tape.shapeOf(origins[cell]));
  const [working, given] = [pass.results, origins.filter((_, node) => forward[node])].map((own) =>
    tape.upstreamOf(own),
  );
  return tape.cells
    .filter((cell) => working[cell] && !given[cell] && pass.network.generations[cell] < 0)
    .flatMap((cell) => {
      // A short formula, or a total, is like another by chance.
      const [like] = (/^[^:]*\([^:]*$/.test(tape.shapeOf(cell)) && shapes.get(tape.shapeOf(cell))) || [];
      const reason = like !== undefined && `depends on no weight, though ${naming.node(origins[like])} does`;
      return reason ? [{ cell: tape.cellOf(cell), reason, isFault: false }] : [];
    });
}

/** If the output is cut off from its sum, the error passes for a rate, and that sum for the loss. It has no least value. */
export function linearLoss({ program, objective, forward }: Agreement): LooseEnd[] {
  const { cellTape: tape, pass } = program;
  if (objective.kind !== "cells" || pass.network.kind !== "update") return [];
  const isLinear = (cell: number): boolean =>
    tape.operationsIn(cell).every((node) => /^[+*]$/.test(tape.operation(node))) &&
    program
      .cellsRead(program.indexOf(cell) as number)
      .some((read) => program.isWeight(read) && program.users(read).filter((user) => forward[user]).length === 1);
  return objective.cells
    .filter((cell) => isLinear(cell) && !hasLossLabel(program, cell) && !isLossLike(program, objective))
    .map((cell) => ({
      cell: tape.cellOf(cell),
      reason: "is all that the updates lower, and it is no loss",
      isFault: false,
    }));
}

// Recognises a smooth activation among a sheet's operations.
import type { CellTape } from "./cell-tape";

/** 2.718 and the like are meant as e. Taken at their word, they would put every slope out by about 1.0001. */
export function isNearlyE(base: number): boolean {
  return base >= 2.7 && base <= 2.72;
}

/** EXP, TANH, or a power of e. */
export function isActivation(tape: CellTape, node: number): boolean {
  const operation = tape.operation(node);
  return (
    operation === "EXP" || operation === "TANH" || (operation === "^" && isNearlyE(tape.value(tape.operands(node)[0])))
  );
}

// A natural size for each weight, so that one that multiplies 12,500 moves in smaller steps than one that multiplies 2.
import { CODES } from "../operations";
import { MOST_OPERANDS } from "../tape";
import type { Objective } from "./objective";

/**
 * The change in each weight that moves the first non-linear function after it by its own natural amount: 1 for an
 * activation, and a typical error for a square or an absolute value. It is judged with all the weights at 0.
 */
export function scalesOf(objective: Objective): Float64Array {
  const { job, start, values } = objective;
  const { nodes, output, constraints } = job;
  const { codes, operands } = job.tape;
  objective.at(start.map((_, weight) => objective.projected(weight, 0)));
  const varies = new Uint8Array(codes.length).fill(1, 0, start.length);
  for (const node of nodes) varies[node] = 1;
  const operandOf = (node: number, index: number): number => operands[MOST_OPERANDS * node + index];
  const measuresError = (node: number): boolean =>
    codes[node] === CODES.ABS ||
    (codes[node] === CODES["^"] && !varies[operandOf(node, 1)] && values[operandOf(node, 1)] > 1) ||
    (codes[node] === CODES["*"] && operandOf(node, 0) === operandOf(node, 1));

  let [squares, count] = [0, 0];
  for (const node of nodes) {
    const error = measuresError(node) && values[operandOf(node, 0)];
    if (error) [squares, count] = [squares + error * error, count + 1];
  }
  const typicalError = Math.sqrt(squares / count) || 1;

  // The largest factor by which a change in each node reaches a non-linear function.
  const sensitivities = new Float64Array(codes.length);
  const propagate = (node: number, sensitivity: number): void => {
    if (sensitivity > sensitivities[node]) sensitivities[node] = sensitivity;
  };
  // A factor that varies is often 0 here, and only here.
  const factor = (node: number): number =>
    varies[node] ? Math.max(Math.abs(values[node]) || 0, 1) : Math.abs(values[node]);
  // A linear objective has no natural amount, but a constraint has: the distance to its limit.
  sensitivities[output] = constraints.length > 0 ? 0 : 1;
  for (const { lesser, greater } of constraints) {
    const distance = Math.abs(values[lesser] - values[greater]);
    if (distance > 0) for (const side of [lesser, greater]) propagate(side, 1 / distance);
  }
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index];
    const [a, b, sensitivity] = [operandOf(node, 0), operandOf(node, 1), sensitivities[node]];
    if (measuresError(node)) {
      // A penalty on a weight itself says nothing of its size.
      if (a >= start.length) propagate(a, 1 / typicalError);
      continue;
    }
    switch (objective.tape.operation(node)) {
      case "*":
        propagate(a, sensitivity * factor(b));
        propagate(b, sensitivity * factor(a));
        break;
      case "/":
        propagate(a, sensitivity / factor(b));
        propagate(b, Math.min(1, 1 / factor(a)));
        break;
      case "IF":
        propagate(b, sensitivity);
        propagate(operandOf(node, 2), sensitivity);
        break;
      case "+":
      case "-":
      case "unary -":
      case "IFERROR":
        propagate(a, sensitivity);
        propagate(b, sensitivity);
        break;
      default:
        propagate(a, 1);
        propagate(b, 1);
    }
  }
  return start.map((_, weight) =>
    sensitivities[weight] > 0 && sensitivities[weight] < Infinity ? 1 / sensitivities[weight] : 1,
  );
}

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
  const gains = new Float64Array(codes.length);
  const reach = (node: number, gain: number): void => {
    if (gain > gains[node]) gains[node] = gain;
  };
  // A factor that varies is often 0 here, and only here.
  const factor = (node: number): number =>
    varies[node] ? Math.max(Math.abs(values[node]) || 0, 1) : Math.abs(values[node]);
  // A linear objective has no natural amount, but a constraint has: the distance to its limit.
  gains[output] = constraints.length > 0 ? 0 : 1;
  for (const { lesser, greater } of constraints) {
    const distance = Math.abs(values[lesser] - values[greater]);
    if (distance > 0) for (const side of [lesser, greater]) reach(side, 1 / distance);
  }
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index];
    const [a, b, gain] = [operandOf(node, 0), operandOf(node, 1), gains[node]];
    if (measuresError(node)) {
      // A penalty on a weight itself says nothing of its size.
      if (a >= start.length) reach(a, 1 / typicalError);
      continue;
    }
    switch (objective.tape.operation(node)) {
      case "*":
        reach(a, gain * factor(b));
        reach(b, gain * factor(a));
        break;
      case "/":
        reach(a, gain / factor(b));
        reach(b, Math.min(1, 1 / factor(a)));
        break;
      case "IF":
        reach(b, gain);
        reach(operandOf(node, 2), gain);
        break;
      case "+":
      case "-":
      case "unary -":
      case "IFERROR":
        reach(a, gain);
        reach(b, gain);
        break;
      default:
        reach(a, 1);
        reach(b, 1);
    }
  }
  return start.map((_, weight) => (gains[weight] > 0 && gains[weight] < Infinity ? 1 / gains[weight] : 1));
}

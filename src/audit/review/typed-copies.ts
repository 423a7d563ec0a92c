// A worked example may type its weights again beside the backward pass. Its slopes are right for as long as they match.
import { rankedAgreements } from "../agreement/agreement";
import { Program } from "../agreement/program";
import { groupedBy } from "../cells/collections";
import { type Network } from "../discovery/network";

/** Takes the numbers that only the backward pass reads for the weights that they equal, if more updates then agree. */
export function adoptTypedCopies(network: Network): void {
  const { tape, passes, kind, copies } = network;
  // In a second iteration they would be stale.
  if (kind !== "update" || passes.length > 1) return;
  const program = new Program(passes[0]);
  const byValue = groupedBy(passes[0].weights, (weight) => tape.value(weight));
  const equal = program.origins.flatMap((origin, node) => {
    const weights = program.kinds[node] === "data" && tape.isTyped(origin) && byValue.get(tape.value(origin));
    return weights && weights.length === 1 ? { node, origin, weight: weights[0] } : [];
  });
  const [before] = equal.length > 0 ? rankedAgreements(program) : [];
  if (!before?.wrong) return;
  const rates = new Set(before.claims.flatMap((claim) => (claim.status === "right" ? claim.rates : [])));
  const found = equal.filter(({ node }) => !before.forward[node] && !rates.has(node));
  network.copies = new Map([...copies, ...found.map(({ origin, weight }): [number, number] => [origin, weight])]);
  const [after] = rankedAgreements(new Program(passes[0]));
  if (!(after?.right > before.right)) network.copies = copies;
}

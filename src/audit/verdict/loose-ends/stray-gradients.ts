// Cells that look like gradients, and that were not judged as any weight's, or that no update reads.
import { type Agreement } from "../../agreement/agreement";
import { errorsOf, hasLossLabel } from "../../agreement/objectives";
import { isClose, largest, ratioOf } from "../../agreement/signatures";
import { reachable } from "../../cells/collections";
import { ACROSS, distance, DOWN, shifted } from "../../cells/geometry";
import { type LooseEnd } from "../../result";
import { headingDirection } from "../../review/broken-cells";
import { type Naming } from "../naming";

/** How far from its weight a gradient's input may lie. */
const NEARBY = 4;

/** In line with the gradients, a cell that nothing reads and that is no weight's gradient. */
export function strayGradients({ program, forward, probes, adjoints }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, pass } = program;
  if (pass.network.kind !== "gradient" || pass.network.chosen) return [];
  const isGradientOf = (weight: number, cell: number): boolean => {
    const [values, gradients] = [
      probes.map((own) => own[program.indexOf(cell) ?? -1]),
      adjoints.map((own) => own[program.indexOf(weight) ?? -1]),
    ];
    return largest(values) + largest(gradients) === 0 || ratioOf(values, gradients) !== undefined;
  };
  // Where a weight enters several sums, a slip in one of them spoils its gradient as well.
  const isPlainWeight = (weight: number): boolean => {
    const products = program.users(weight).filter((user) => forward[user] && program.operation(user) === "*");
    const isSubtracted = (node: number): boolean =>
      program.users(node).some((user) => program.operation(user) === "-" && program.operands(user)[1] === node);
    const uses = program.users(program.weights[0]).filter((user) => forward[user]).length;
    return products.length === uses && !products.some(isSubtracted);
  };
  const later = tape.propagate(new Map(pass.results.flatMap((result) => (tape.isRead(result) ? [] : [[result, 0]]))));
  return pass.results.flatMap((result, claim) =>
    [DOWN, ACROSS].flatMap((step): LooseEnd[] => {
      const [beside, cell] = [pass.weights[claim], result].map((own) => shifted(tape.cellOf(own), step));
      const [weight, node] = [tape.nodeAt(beside) ?? -1, tape.nodeAt(cell)];
      const own = pass.results[pass.weights.indexOf(weight)];
      if (node !== undefined && isGradientOf(weight, node)) return [];
      if (tape.isRead(result) || !forward[program.indexOf(weight) ?? -1] || !tape.isTyped(weight)) return [];
      if (node !== undefined && (tape.isRead(node) || pass.results.includes(node) || later[node] === 0)) return [];
      const reason = `stands where the gradient of ${naming.place(beside)} belongs, but is not that gradient`;
      // A bias's gradient is its delta, which passes for it when the gradient's own cell is wrong.
      if (own !== undefined) {
        const isOther =
          tape.graph.shown(cell) !== null &&
          tape.isRead(own) &&
          tape.source(node ?? 0) !== tape.source(own) &&
          tape.graph.shown(cell) !== tape.value(own);
        return isOther && !headingDirection(tape, cell) ? [{ cell, reason, isFault: false }] : [];
      }
      const isAlike =
        node !== undefined &&
        tape
          .cellsRead(node)
          .some(
            (read) =>
              !tape.isTyped(read) &&
              (tape.cellsRead(result).includes(read) ||
                (distance(tape.cellOf(read), beside) < NEARBY && forward[program.indexOf(read) ?? -1])),
          );
      const isInput = program.multipliesWeight(program.indexOf(weight) as number);
      return isAlike && !isInput && !hasLossLabel(program, node)
        ? [
            {
              cell,
              reason,
              isFault: pass.results.length > 2 && isPlainWeight(program.indexOf(weight) as number),
            },
          ]
        : [];
    }),
  );
}

/** A delta times an input, which nothing reads, and which is the gradient of nothing that the loss depends on. */
export function strandedGradients({ program, forward, probes, adjoints, claims }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, owners, pass } = program;
  if (pass.network.chosen) return [];
  const gradients = claims.flatMap(({ rule }) =>
    rule?.gradient && program.isCell(rule.gradient.node) ? [rule.gradient] : [],
  );
  // A slip may read one cell twice, which would make it another shape.
  const shapeAt = (node: number): string => tape.shapeOf(origins[node]).replace(/_\d+/g, "_");
  const shapes = new Set(gradients.map(({ node }) => shapeAt(node)));
  const scale = Math.abs(gradients[0]?.scale ?? 1);
  const isShare = (cell: number, node: number): boolean =>
    [node, ...(program.operation(node) === "*" ? program.operands(node) : [])].some((factor) =>
      [1, scale].some((own) =>
        probes.every((values, probe) =>
          isClose(
            Math.abs(values[cell]),
            own * Math.abs(adjoints[probe][node] * (factor === node ? 1 : values[factor])),
            1e-15,
          ),
        ),
      ),
    );
  const mayBeInput = (node: number): boolean =>
    !!forward[node] || tape.graph.shown(tape.cellOf(origins[node])) === null;
  const isZeroInput = (node: number): boolean =>
    forward[node] === 1 && !program.varies[node] && program.tape.values[node] === 0;
  return program.cells
    .filter((cell) => owners[cell] === -1 && !tape.isRead(origins[cell]) && shapes.has(shapeAt(cell)))
    .filter((cell) => program.operation(cell) === "*" && program.cellsRead(cell).some(mayBeInput))
    .filter((cell) => {
      const reads = program.cellsRead(cell);
      if (probes.every((values) => values[cell] === 0)) return !reads.some(isZeroInput);
      const isBackward = reads.length > 3 || reads.some((read) => !forward[read] && program.varies[read]);
      return isBackward && !forward.some((flag, node) => flag && isShare(cell, node));
    })
    .map((cell) => ({
      cell: tape.cellOf(origins[cell]),
      reason: "looks like a gradient, but is that of no weight",
      isFault: false,
    }));
}

/** The true gradient of a number that is never updated, where most gradients are used. */
export function unusedGradients({ program, forward, probes, adjoints, claims }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, origins, owners, pass } = program;
  if (pass.network.kind !== "update" || pass.network.chosen) return [];
  const scales = new Set(
    [1, ...claims.flatMap(({ rule }) => (rule ? [rule.gain, rule.gradient?.scale ?? 1] : []))].map(Math.abs),
  );
  const targets = new Set(errorsOf(program).map(({ target }) => target));
  const linked = new Set(tape.cells.flatMap((cell) => (tape.source(cell) === cell ? [] : tape.source(cell))));
  // Where every bias is one fixed cell, there is no place for an update, and its gradient is only for show.
  const isFixedBias = (node: number): boolean =>
    !claims.some(({ isBias }) => isBias) &&
    program.users(node).every((user) => program.operation(user) === "+") &&
    !linked.has(origins[node]) &&
    (pass.network.passes[pass.index + 1]?.cells ?? pass.cells).some((cell) =>
      tape.cellsRead(cell).includes(origins[node]),
    );
  const frozen = [...forward.keys()].filter(
    (node) => forward[node] && program.kinds[node] === "data" && !program.multipliesWeight(node) && !targets.has(node),
  );
  const unread = program.cells.filter(
    (cell) => owners[cell] === -1 && !forward[cell] && program.varies[cell] && !tape.isRead(origins[cell]),
  );
  const unused = frozen.flatMap((node) => {
    const gradients = adjoints.map((own) => own[node]);
    const isGradient = (cell: number): boolean => {
      const ratio = Math.abs(
        ratioOf(
          probes.map((values) => values[cell]),
          gradients,
        ) ?? NaN,
      );
      return [...scales].some((scale) => isClose(ratio, scale));
    };
    const cell = unread.find(isGradient);
    return cell === undefined || isFixedBias(node) ? [] : [{ cell, node }];
  });
  if (unused.length > claims.length) return [];
  return unused.map(({ cell, node }) => ({
    cell: tape.cellOf(origins[cell]),
    reason: `is the gradient of ${naming.node(origins[node])}, but no update reads it`,
    isFault: false,
  }));
}

/** An error times an input, where the input's weight was taken for frozen. One slip can spoil a whole layer's gradients. */
export function unmatchedGradients({ program, forward }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, owners, pass } = program;
  if (pass.network.kind !== "gradient" || pass.network.chosen) return [];
  const given = tape.upstreamOf(origins.filter((_, node) => forward[node]));
  const isDatum = (node: number): boolean =>
    tape.isCell(node) && tape.isTyped(tape.source(node)) && pass.network.generations[node] < 0;
  const inputs = new Set(
    [...given.keys()]
      .filter((node) => given[node] && tape.operation(node) === "*" && tape.operands(node).every(isDatum))
      .flatMap((product) => tape.operands(product)),
  );
  const targets = errorsOf(program).map(({ target }) => target);
  const products = [...reachable(targets, (node) => program.users(node))].filter(
    (node) =>
      !forward[node] &&
      program.operation(node) === "*" &&
      program.operands(node).some((own) => inputs.has(origins[own])),
  );
  return [...reachable(products, (node) => (program.isCell(node) ? [] : program.users(node)))]
    .filter((cell) => program.isCell(cell) && owners[cell] === -1 && !tape.isRead(origins[cell]))
    .map((cell) => ({
      cell: tape.cellOf(origins[cell]),
      reason: "looks like a gradient, but is that of no weight",
      isFault: false,
    }));
}

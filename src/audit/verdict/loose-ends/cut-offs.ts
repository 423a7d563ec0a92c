// A slip can cut cells out of a network, and leave a smaller one that is sound. These find what was left over.
import { isError } from "../../../core/cells";
import { quoted } from "../../../core/wording";
import { type Agreement } from "../../agreement/agreement";
import { adjointsOf, errorsOf, seedsOf } from "../../agreement/objectives";
import { largest } from "../../agreement/signatures";
import { distance, NEIGHBOURS, offsetBetween, placeKey, shifted } from "../../cells/geometry";
import { LABELS } from "../../cells/labels";
import { offsetOfPass } from "../../discovery/network";
import { firstCellIn } from "../../discovery/update-finder";
import { type LooseEnd } from "../../result";
import { headingDirection } from "../../review/broken-cells";
import { type Naming } from "../naming";

/** A step that was worked out by hand may be this far out. */
const HAND_ERROR = 0.05;

/** Where a weight's neighbour has its gradient or update, this weight has text, an error or a wrong number. */
export function missingResults({ program, objective, forward, claims }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, pass } = program;
  if (pass.network.chosen) return [];
  const { kind } = pass.network;
  const found = new Map<string, LooseEnd>();
  const targets = new Set(errorsOf(program).map(({ target }) => target));
  const factorsWith = (node: number): number[] =>
    program
      .users(node)
      .filter((user) => forward[user] && program.operation(user) === "*")
      .flatMap((user) => program.operands(user).filter((other) => other !== node));
  let adjoints: Float64Array | undefined;
  const offsets = pass.weights.map((weight, claim) =>
    placeKey(offsetBetween(tape.cellOf(weight), tape.cellOf(pass.results[claim]))),
  );
  // Weights may run across the sheet and their updates down it. Then no place is known to belong to any.
  if (offsets.length > 1 && new Set(offsets).size === offsets.length) return [];
  for (const [claim, { status, rule, isBias }] of claims.entries()) {
    for (const step of NEIGHBOURS) {
      const [beside, place] = [pass.weights[claim], pass.results[claim]].map((own) => shifted(tape.cellOf(own), step));
      const weight = program.indexOf(tape.nodeAt(beside) ?? -1);
      if (weight === undefined || program.kinds[weight] !== "data" || !forward[weight] || targets.has(weight)) continue;
      const [value, node] = [tape.exists(place) ? tape.graph.shown(place) : null, tape.nodeAt(place)];
      const factors = factorsWith(weight);
      if (value === null || factors.some((other) => program.isWeight(other))) continue;
      if (node !== undefined && (tape.isRead(node) || pass.network.generations[node] >= 0)) continue;
      const isFrozenBias =
        factors.every((other) => !program.varies[other] && Math.abs(program.tape.values[other]) === 1) &&
        !claims.some((other) => other.isBias);
      if (typeof value === "number") {
        if (status !== "right" || !rule?.isLinear || isBias !== (factors.length === 0) || isFrozenBias) continue;
        const values = program.tape.values.slice();
        program.tape.forward(values);
        adjoints ??= adjointsOf(program, seedsOf(program, objective), values);
        const [change, old] = [rule.gain * adjoints[weight], kind === "update" ? values[weight] : 0];
        const slack = HAND_ERROR * Math.abs(change) + 10 ** -Math.max(2, `${value}`.split(".")[1]?.length ?? 0);
        if (value === old || !(Math.abs(value - old - change) > slack)) continue;
      } else if (
        !isError(value) &&
        ((isFrozenBias && !LABELS.derivative.test(naming.label(place) ?? "")) ||
          (factors.length === 0 && headingDirection(tape, place)))
      )
        continue;
      const content = isError(value) ? value.error : typeof value === "string" ? `the text ${quoted(value)}` : value;
      found.set(placeKey(place), {
        cell: place,
        reason: `holds ${content}, where the ${kind} of ${naming.place(beside)} belongs`,
        isFault: !isFrozenBias || isError(value),
      });
    }
  }
  return [...found.values()];
}

/** A sum like the network's own and of the same inputs, but of other weights, which nothing reads. */
export function strandedSums({ program, forward }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, pass } = program;
  const { passes, generations, chosen } = pass.network;
  if (chosen) return [];
  const sums = program.cells.filter((cell) => forward[cell] && program.cellsRead(cell).length > 3);
  const shapes = new Set(sums.map((cell) => tape.shapeOf(origins[cell])));
  const inputs = tape.upstreamOf(sums.map((cell) => origins[cell]));
  const isStranded = (cell: number): boolean => {
    const reads = tape.cellsRead(cell);
    const others = reads.filter((read) => !inputs[read]);
    // Beside a table, it may be a fitted line to compare with. Then no update starts from its weights.
    const isUpdated = (): boolean => pass.cells.some((own) => others.includes(firstCellIn(tape, own)));
    return (
      others.length < reads.length &&
      !reads.some((read) => pass.weights.includes(tape.source(read))) &&
      (passes.length === 1 || isUpdated())
    );
  };
  return tape.cells
    .filter((cell) => !tape.isRead(cell) && generations[cell] < 0 && shapes.has(tape.shapeOf(cell)))
    .filter(isStranded)
    .map((cell) => ({
      cell: tape.cellOf(cell),
      reason: "is a weighted sum that the loss does not depend on",
      isFault: false,
    }));
}

/** A formula like the updates that is none of them, and that is no preview of one. A finite difference is near enough. */
export function strayUpdates({ program, probes, claims }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, pass, owners } = program;
  if (pass.network.kind !== "update" || pass.network.chosen) return [];
  const shapes = new Set(pass.results.map((result) => tape.shapeOf(result)));
  const isPreview = (cell: number, weight: number): boolean => {
    const [steps, { gradients }] = [probes.map((values) => values[cell] - values[weight]), claims[weight]];
    const peak = gradients.findIndex((gradient) => Math.abs(gradient) === largest(gradients));
    return steps.every(
      (step, probe) =>
        !(Math.abs(step - (steps[peak] / gradients[peak]) * gradients[probe]) > HAND_ERROR * largest(steps)),
    );
  };
  const weightsOf = (cell: number): number[] =>
    program
      .cellsRead(cell)
      .map((read) => program.source(read))
      .filter((read) => program.kinds[read] === "weight");
  const previews = new Set(
    program.cells
      .filter(
        (cell) =>
          owners[cell] === -1 &&
          shapes.has(tape.shapeOf(origins[cell])) &&
          weightsOf(cell).some((weight) => isPreview(cell, weight)),
      )
      .map((cell) => tape.formulaOf(origins[cell])),
  );
  const { passes, tail } = pass.network;
  const results = new Set(passes.flatMap((own) => own.results));
  const [formulas, working] = [new Set([...results].map((result) => tape.formulaOf(result))), tape.upstreamOf(results)];
  const rates = new Set(claims.flatMap((claim) => claim.rates.map((rate) => origins[rate])));
  const stray = [...passes.flatMap(({ cells }) => cells), ...tail].find((cell) => {
    const formula = working[cell] ? undefined : tape.formulaOf(cell);
    if (!formula || !shapes.has(tape.shapeOf(cell)) || (previews.has(formula) && !formulas.has(formula))) return false;
    const reads = tape.cellsRead(cell).map((read) => tape.source(read));
    return reads.some((read) => rates.has(read) || (formulas.has(formula) && results.has(read)));
  });
  return stray === undefined
    ? []
    : [
        {
          cell: tape.cellOf(stray),
          reason: "looks like an update, but does not follow on from the others",
          isFault: false,
        },
      ];
}

/** A fixed reference into a column of data, whose later rows are never trained on. */
export function pinnedData({ program }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, origins, pass, kinds } = program;
  const { stride, passes } = pass.network;
  if (!stride || stride.row + stride.column !== 1) return [];
  const axis = stride.row ? "row" : "column";
  const working = tape.upstreamOf(passes.flatMap(({ results }) => results));
  return program.cells.flatMap((cell): LooseEnd[] => {
    const reader = tape.cellOf(origins[cell]);
    const next = tape.nodeAt(shifted(reader, stride));
    const pinned = (next === undefined || program.owners[cell] === -1 ? [] : tape.cellsRead(next)).find((read) => {
      const place = tape.cellOf(read);
      const isUnread = (times: number): boolean => {
        const later = shifted(place, stride, times);
        return typeof tape.graph.shown(later) === "number" && !working[tape.nodeAt(later) ?? -1];
      };
      const rows = Array.from({ length: Math.min(passes.length - 1, 8) }, (_, index) => index + 1);
      const isInRow =
        place.sheet === reader.sheet && place[axis] === reader[axis] && kinds[program.indexOf(read) ?? -1] === "data";
      return (
        isInRow &&
        rows.slice(0, 3).every(isUnread) &&
        rows.some((times) => isUnread(times) && tape.graph.shown(shifted(place, stride, times)) !== tape.value(read))
      );
    });
    return pinned === undefined
      ? []
      : [
          {
            cell: reader,
            reason: `reads ${naming.node(pinned)} in every iteration, and no update is made from the data after it`,
            isFault: false,
          },
        ];
  });
}

/** In a later pass, a number in the forward pass that has learned from earlier ones, but by no update that was followed. */
export function unfollowedWeights({ program, forward }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, kinds, owners } = program;
  const { network, index, results } = program.pass;
  const step = offsetOfPass(network, Math.max(0, index - 1), index);
  // The last row of a table may update only some of the weights.
  const isFollowed = (origin: number): boolean => !!network.passes[index - 1]?.weights.includes(origin);
  const isLikeUpdate = (origin: number): boolean =>
    !isFollowed(origin) &&
    results.some(
      (result) =>
        tape.shapeOf(result) === tape.shapeOf(origin) ||
        distance(tape.cellOf(result), shifted(tape.cellOf(origin), step)) === 1,
    );
  return [...kinds.keys()]
    .filter((node) => kinds[node] === "state" && forward[node] && owners[node] < 0 && isLikeUpdate(origins[node]))
    .map((node) => ({
      cell: tape.cellOf(origins[node]),
      reason: "changes from one iteration to the next, but not by an update that could be followed",
      isFault: false,
    }));
}

/** After the first pass, an empty cell that one kind of formula reads on the way to an update, and that is no input. */
export function lateBlanks({ program: { cellTape: tape, pass } }: Agreement, naming: Naming): LooseEnd[] {
  const { passes, generations } = pass.network;
  const working = tape.upstreamOf(passes.flatMap(({ results }) => results));
  const blanks = new Set(
    tape.cells.filter((cell) => working[cell] && tape.isTyped(cell) && tape.graph.shown(tape.cellOf(cell)) === null),
  );
  if (blanks.size !== 1) return [];
  const [reader, ...others] = tape.cells.filter(
    (cell) => working[cell] && tape.cellsRead(cell).some((read) => blanks.has(read)),
  );
  if (others.some((other) => tape.shapeOf(other) !== tape.shapeOf(reader)) || !(generations[reader] > 0)) return [];
  return [
    {
      cell: tape.cellOf(reader),
      reason: `reads ${naming.address(tape.cellOf([...blanks][0]))}, which is empty`,
      isFault: false,
    },
  ];
}

/** Before the first update that was followed, another formula that reads the step in the same place. */
export function earlierUpdates({ program: { cellTape: tape, pass } }: Agreement): LooseEnd[] {
  const { stride, kind, passes } = pass.network;
  if (!stride || kind !== "update") return [];
  const earlier = (node: number): number => {
    const place = shifted(tape.cellOf(node), stride, -1);
    return (tape.exists(place) ? tape.nodeAt(place) : undefined) ?? -1;
  };
  return passes[0].results.flatMap((result): LooseEnd[] => {
    const before = earlier(result);
    // A weight that starts at 0 may only link to its first step.
    const isWorkedOut = before >= 0 && !tape.isTyped(before) && tape.source(before) === before;
    if (!isWorkedOut || tape.shapeOf(before) === tape.shapeOf(result)) return [];
    const steps = tape.cellsRead(result).filter((read) => passes[0].cells.includes(read));
    const reason = "stands before the first update that could be followed, and is not like it";
    return steps.some((step) => tape.cellsRead(before).includes(earlier(step)) && !tape.isTyped(earlier(step)))
      ? [{ cell: tape.cellOf(before), reason, isFault: false }]
      : [];
  });
}

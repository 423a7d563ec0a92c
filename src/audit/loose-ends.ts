// Faults that agreement can't show, as they cut a cell out of the network and leave a smaller one that is sound.
import { isError } from "../core/cells";
import { counted, quoted } from "../core/wording";
import type { SheetArea, SheetCell } from "../formulas/workbook-snapshot";
import type { Agreement } from "./agreement";
import { headingDirection } from "./broken-cells";
import {
  ACROSS,
  type CellTape,
  distance,
  DOWN,
  groupedBy,
  inReadingOrder,
  NEIGHBOURS,
  offsetBetween,
  placeKey,
  shifted,
} from "./cell-tape";
import { changeBetween, roundingOf, shapeOf } from "./edits";
import { placeOfPass } from "./examination";
import { LABELS } from "./labels";
import type { Naming } from "./naming";
import type { Network } from "./networks";
import { adjointsOf, errorsOf, hasLossLabel, labelOf, seedsOf } from "./objectives";
import type { Patch } from "./patch";
import { isRange } from "./references";
import type { LooseEnd } from "./result";
import type { Review } from "./review";
import {
  changedErrors,
  detachedErrors,
  droppedBiases,
  typedParts,
  uncheckedTail,
  unevenRates,
  vanishedGradients,
} from "./uneven-parts";

/** How far apart the like cells of two units may lie. */
const LONGEST_PERIOD = 4;
/** A step that was worked out by hand may be this far out. */
const HAND_ERROR = 0.05;

function shapeAt(tape: CellTape, cell: SheetCell): string | undefined {
  const formula = tape.formulaAt(cell);
  return formula && shapeOf(formula.textAt(cell));
}

/** Where a weight's neighbour has its gradient or update, this weight has text, an error or a wrong number. */
function missingResults({ program, objective, forward, claims }: Agreement, naming: Naming): LooseEnd[] {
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
  for (const [claim, { status, rule, isBias }] of claims.entries()) {
    for (const step of NEIGHBOURS) {
      const [beside, place] = [pass.weights[claim], pass.results[claim]].map((own) => shifted(tape.cellOf(own), step));
      const weight = program.indexOf(tape.nodeAt(beside) ?? -1);
      if (weight === undefined || program.kinds[weight] !== "data" || !forward[weight] || targets.has(weight)) continue;
      const [value, node] = [tape.exists(place) ? tape.graph.shown(place) : null, tape.nodeAt(place)];
      const factors = factorsWith(weight);
      if (value === null || factors.some((other) => program.kinds[program.source(other)] === "weight")) continue;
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

/** In line with the gradients, a cell that nothing reads and that is no weight's gradient. */
function strayGradients({ program, forward }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, pass } = program;
  if (pass.network.kind !== "gradient" || pass.network.chosen) return [];
  const later = tape.propagate(new Map(pass.results.flatMap((result) => (tape.isRead(result) ? [] : [[result, 0]]))));
  return pass.results.flatMap((result, claim) =>
    [DOWN, ACROSS].flatMap((step): LooseEnd[] => {
      const [beside, cell] = [pass.weights[claim], result].map((own) => shifted(tape.cellOf(own), step));
      const [weight, node] = [tape.nodeAt(beside) ?? -1, tape.nodeAt(cell)];
      const own = pass.results[pass.weights.indexOf(weight)];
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
                (distance(tape.cellOf(read), beside) < LONGEST_PERIOD && forward[program.indexOf(read) ?? -1])),
          );
      const isInput = program
        .users(program.indexOf(weight) as number)
        .some(
          (user) =>
            program.operation(user) === "*" &&
            program.operands(user).some((other) => program.kinds[program.source(other)] === "weight"),
        );
      return isAlike && !isInput && !hasLossLabel(program, node)
        ? [{ cell, reason, isFault: pass.results.length > 2 }]
        : [];
    }),
  );
}

/** A total that takes the parts of the loss from two iterations. One over an epoch takes the same part from each. */
function mixedTotals({ program, objective }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, pass } = program;
  const { network } = pass;
  if (objective.kind !== "cells" || objective.cells.length < 2 || !network.stride) return [];
  const parts = new Map<number, number>();
  for (let index = 0; index <= Math.min(network.passes.length, pass.index + 2); index++) {
    const offset = offsetBetween(placeOfPass(network, pass.index), placeOfPass(network, index));
    objective.cells.forEach((cell, part) => parts.set(tape.nodeAt(shifted(tape.cellOf(cell), offset)) ?? -1, part));
  }
  for (const cell of network.passes.slice(pass.index, pass.index + 3).flatMap(({ cells }) => cells)) {
    const reads = tape.isRead(cell) ? [] : tape.cellsRead(cell).filter((read) => parts.has(read));
    if (new Set(reads.map((read) => parts.get(read))).size < reads.length) continue;
    const stray = reads.find((read) => network.generations[read] !== network.generations[reads[0]]);
    if (stray !== undefined) {
      const reason = `mixes two iterations: it reads ${naming.node(reads[0])} and ${naming.node(stray)}`;
      return [{ cell: tape.cellOf(cell), reason, isFault: true }];
    }
  }
  return [];
}

/** A number typed where the total of the loss's parts would stand, between the last of them and the next formula. */
function typedTotals({ program: { cellTape: tape }, objective }: Agreement): LooseEnd[] {
  if (objective.kind !== "cells" || objective.cells.length < 2 || objective.cells.some((cell) => tape.isRead(cell)))
    return [];
  const [before, last] = objective.cells
    .map((cell) => tape.cellOf(cell))
    .sort(inReadingOrder)
    .slice(-2);
  const step = offsetBetween(before, last);
  const cell = shifted(last, step);
  if (
    distance(before, last) > 1 ||
    tape.formulaAt(cell) ||
    !tape.formulaAt(shifted(cell, step)) ||
    tape.nodeAt(cell) !== undefined
  )
    return [];
  const value = tape.graph.shown(cell);
  const total = objective.cells.reduce((sum, part) => sum + tape.value(part), 0);
  const isWrong =
    typeof value === "number"
      ? [1, objective.cells.length].every((count) => Math.abs(value * count - total) > HAND_ERROR * total)
      : isError(value);
  return isWrong
    ? [{ cell, reason: "stands after the parts of the loss, but is not their total", isFault: false }]
    : [];
}

/** Between two formulas of a single pass: an error that nothing reads, or a typed entry that is called the loss. */
function deadEntries({ program }: Agreement): LooseEnd[] {
  const { cellTape: tape, pass, origins } = program;
  if (pass.network.passes.length > 1) return [];
  return program.cells.flatMap((before) =>
    [DOWN, ACROSS].flatMap((step): LooseEnd[] => {
      const [cell, next] = [1, 2].map((times) => shifted(tape.cellOf(origins[before]), step, times));
      const [value, node] = [tape.graph.shown(cell), tape.nodeAt(cell)];
      const isUsed = node !== undefined && (tape.isRead(node) || !tape.isTyped(node));
      if (value === null || isUsed || program.indexOf(tape.nodeAt(next) ?? -1) === undefined || !tape.formulaAt(next))
        return [];
      if (isError(value)) return [{ cell, reason: `holds ${value.error}, where a formula belongs`, isFault: true }];
      const label = tape.graph.shown(shifted(cell, step === DOWN ? ACROSS : DOWN, -1));
      const isLoss =
        !tape.formulaAt(cell) && typeof label === "string" && LABELS.loss.test(label) && !headingDirection(tape, cell);
      const isAmongErrors =
        !tape.formulaAt(cell) &&
        [origins[before], tape.nodeAt(next) as number].every(
          (own) => !tape.isRead(own) && tape.operation(own) === "-",
        ) &&
        ![origins[before], tape.nodeAt(next) as number].some((own) => pass.results.includes(own));
      if (isAmongErrors) return [{ cell, reason: "is typed in, between two errors", isFault: false }];
      return isLoss
        ? [{ cell, reason: "is typed in, where a formula belongs", isFault: typeof value === "string" }]
        : [];
    }),
  );
}

/** A sigmoid or a tanh that gives one number whatever its sum. Its slope of 0 agrees with the backward pass. */
function stuckUnits({ program, forward, probes }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins } = program;
  const isFlat = (node: number): boolean => probes.every((values) => values[node] === probes[0][node]);
  return program.cells
    .filter((cell) => forward[cell] && program.varies[cell] && isFlat(cell) && !program.cellsRead(cell).every(isFlat))
    .filter((cell) => program.cellsRead(cell).length === 1 && /\b(EXP|TANH)\(/i.test(tape.textOf(origins[cell]) ?? ""))
    .map((cell) => ({
      cell: tape.cellOf(origins[cell]),
      reason: "gives one number whatever the weights",
      isFault: false,
    }));
}

/** The one formula that rounds more coarsely than all the others. Agreement sees through rounding. */
function coarseRounding({ program }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, owners } = program;
  const rounded = (program.rounds ? program.cells : []).flatMap((cell) => {
    const digits = Number(roundingOf(tape.textOf(origins[cell]) ?? "")?.digits);
    return digits > 0 && owners[cell] !== -1 ? [{ cell: tape.cellOf(origins[cell]), digits }] : [];
  });
  const [least, ...others] = rounded.sort((a, b) => a.digits - b.digits);
  if (others.length < 3 || least.digits === others[0].digits || others[0].digits !== others.at(-1)?.digits) return [];
  return [
    {
      cell: least.cell,
      reason: `rounds to ${counted(least.digits, "place")}, where the others keep ${others[0].digits}`,
      isFault: false,
    },
  ];
}

/** A sum like the network's own and of the same inputs, but of other weights, which nothing reads. */
function strandedSums({ program, forward }: Agreement): LooseEnd[] {
  const { cellTape: tape, origins, pass } = program;
  if (pass.network.passes.length > 1 || pass.network.chosen) return [];
  const sums = program.cells.filter((cell) => forward[cell] && program.cellsRead(cell).length > 3);
  const shapes = new Set(sums.map((cell) => shapeOf(tape.textOf(origins[cell]) ?? "")));
  const inputs = tape.upstreamOf(sums.map((cell) => origins[cell]));
  const isStranded = (cell: number): boolean => {
    const reads = tape.cellsRead(cell);
    return (
      reads.some((read) => inputs[read]) &&
      !reads.some((read) => pass.weights.includes(tape.source(read))) &&
      shapes.has(shapeOf(tape.textOf(cell) ?? ""))
    );
  };
  return tape.cells
    .filter((cell) => !tape.isRead(cell) && !program.cells.includes(program.indexOf(cell) ?? -1) && isStranded(cell))
    .map((cell) => ({
      cell: tape.cellOf(cell),
      reason: "is a weighted sum that the loss does not depend on",
      isFault: false,
    }));
}

/** Two units of a layer whose sums differ in one operator. The backward pass can't tell, if it is a frozen bias's. */
function unlikeSums({ program, forward }: Agreement, naming: Naming): LooseEnd[] {
  const { cellTape: tape, origins } = program;
  const sums = program.cells.flatMap((cell) => {
    const reads = forward[cell] ? program.cellsRead(cell) : [];
    const isSum = reads.length > 2 && reads.some((read) => program.kinds[program.source(read)] === "weight");
    return isSum ? [{ origin: origins[cell], shape: shapeOf(tape.textOf(origins[cell]) ?? "") }] : [];
  });
  return [...groupedBy(sums, ({ shape }) => shape.replace(/[-+*/]/g, " ")).values()].flatMap((fellows) => {
    const [usual, odd] = [...groupedBy(fellows, ({ shape }) => shape).values()].sort((a, b) => b.length - a.length);
    if (!odd || changeBetween(odd[0].shape, usual[0].shape)?.kind !== "operator") return [];
    const reason = `differs in one operator from ${naming.node(usual[0].origin)}, which does the same job`;
    return [{ cell: tape.cellOf(odd[0].origin), reason, isFault: false }];
  });
}

/** An error that is only there to be looked at, and that sets an output against something other than its target. */
function strayErrors({ program, forward }: Agreement): LooseEnd[] {
  const errors = errorsOf(program);
  const isError = (cell: number): boolean =>
    program.operation(cell) === "-" &&
    errors.some((error) =>
      [error.output, error.target].every((own) => program.operands(cell).some((read) => program.source(read) === own)),
    );
  const { cellTape: tape, origins } = program;
  const ends = program.cells.filter(
    (cell) =>
      !tape.isRead(origins[cell]) &&
      program.owners[cell] === -1 &&
      !forward[cell] &&
      /^[-+*/]$/.test(program.operation(cell)) &&
      program.operands(cell).every((read) => program.isCell(read) && program.kinds[read] !== "state"),
  );
  const outputs = new Set(errors.map(({ output }) => output));
  const sides = new Set([...outputs, ...errors.map(({ target }) => target)]);
  const after = tape.propagate(new Map([...outputs].map((output) => [origins[output], 0])));
  return ends.flatMap((cell): LooseEnd[] => {
    const reads = program.operands(cell).map((read) => program.source(read));
    const isNamedOtherwise = labelOf(program, origins[cell]) !== "" && !hasLossLabel(program, origins[cell]);
    // A target may be compared with a rounded output.
    const isDerived = reads.some((read) => !outputs.has(read) && after[origins[read]] === 0);
    if (isError(cell) || isNamedOtherwise || isDerived || !reads.some((read) => sides.has(read))) return [];
    const place = tape.cellOf(origins[cell]);
    const isFault = ends.some((other) => isError(other) && distance(tape.cellOf(origins[other]), place) === 1);
    return [{ cell: place, reason: "is not the difference between an output and its target", isFault }];
  });
}

export function looseEndsOf(agreement: Agreement, naming: Naming): LooseEnd[] {
  const finders = [
    missingResults,
    strayGradients,
    mixedTotals,
    deadEntries,
    typedTotals,
    stuckUnits,
    strandedSums,
    coarseRounding,
    unlikeSums,
    strayErrors,
    unevenRates,
    droppedBiases,
    uncheckedTail,
    changedErrors,
    typedParts,
    detachedErrors,
    vanishedGradients,
  ];
  const found = finders.flatMap((find) => find(agreement, naming));
  return [...groupedBy(found, ({ cell }) => placeKey(cell)).values()].map(([first]) => first);
}

/**
 * The one typed number that stands between formulas, where another unit has a formula. It is a fault if the formula
 * before it is left unread, or if the network `isDoubted`.
 */
export function typedAmongFormulas(tape: CellTape, sheet: number, isDoubted: boolean): LooseEnd[] {
  const flanked = tape.cells.flatMap((node) => {
    if (!tape.isTyped(node) || !tape.isRead(node)) return [];
    const cell = tape.cellOf(node);
    if (cell.sheet !== sheet || tape.formulaAt(cell) || typeof tape.graph.shown(cell) !== "number") return [];
    const isWorking = (place: SheetCell): boolean => {
      const own = tape.nodeAt(place);
      return own !== undefined && !tape.isTyped(tape.source(own));
    };
    return [DOWN, ACROSS]
      .filter((step) => [1, -1].every((times) => isWorking(shifted(cell, step, times))))
      .map((step) => ({ cell, step }));
  });
  const suspects = flanked.flatMap(({ cell, step }) => {
    const shape = (times: number): string | undefined => shapeAt(tape, shifted(cell, step, times));
    const isRead = (times: number): boolean => tape.isRead(tape.nodeAt(shifted(cell, step, times)) ?? -1);
    const periods = Array.from({ length: LONGEST_PERIOD }, (_, index) => [index + 1, -index - 1])
      .flat()
      .filter((period) => shape(period) !== undefined);
    const isCut = !isRead(-1) && periods.some((period) => shape(period - 1) === shape(-1) && isRead(period - 1));
    const isOutOfTurn = periods.some((period) => [1, -1].some((side) => shape(period + side) === shape(side)));
    const isAlone = flanked.length === 1;
    const trio = [-1, 0, 1].map((times) => tape.nodeAt(shifted(cell, step, times)) as number);
    const isInTotal = (): boolean =>
      tape.cells.some((total) => total > trio[2] && trio.every((part) => tape.cellsRead(total).includes(part)));
    if (isAlone && shape(-1) === shape(1) && isInTotal()) return [cell];
    return (isCut && (isAlone || isDoubted)) || (isDoubted && isAlone && (isOutOfTurn || !isRead(-1))) ? [cell] : [];
  });
  return suspects.length === 1
    ? [{ cell: suspects[0], reason: "is a typed number, where a formula belongs", isFault: true }]
    : [];
}

/** In a network that has not passed, the first formula on the way to the results that reads an empty cell. */
export function emptyReads({ tape: patched, passes }: Network, tape: CellTape, naming: Naming): LooseEnd[] {
  const inOriginal = (node: number): number[] => [tape.nodeAt(patched.cellOf(node)) ?? []].flat();
  const weights = new Set(passes[0].weights.flatMap(inOriginal));
  const behind = tape.upstreamOf(passes.flatMap(({ results }) => results.flatMap(inOriginal)));
  const { graph } = tape;
  const blanksOf = (cell: number): SheetArea[] =>
    graph.precedents(tape.cellOf(cell)).filter((area) => !isRange(area) && graph.shown(area) === null);
  const readers = tape.cells.filter((cell) => behind[cell] && tape.formulaOf(cell) && blanksOf(cell).length > 0);
  const [first] = readers;
  // An empty input, weight or starting state stands for 0, and then other formulas, or only the first copy, read it.
  if (first === undefined || blanksOf(first).some((area) => weights.has(tape.nodeAt(area) ?? -1))) return [];
  const shapes = new Set(readers.map((cell) => shapeOf(tape.textOf(cell) ?? "")));
  if (shapes.size > 1 || readers.length > passes.length || readers.length < passes.length - 1) return [];
  const reason = `reads ${naming.address(blanksOf(first)[0])}, which is empty`;
  return [{ cell: tape.cellOf(first), reason, isFault: true }];
}

/** Text typed over a formula, which a fix has only worked its way round. */
export function bypassedTexts({ original, patches }: Review, reported: readonly Patch[]): LooseEnd[] {
  const texts = patches.filter(
    (patch) =>
      patch.cause === "broken" && typeof patch.entry === "number" && patch.isPlaceholder && !reported.includes(patch),
  );
  const rebuilt = reported.filter(({ change }) => change && change.kind !== "reference" && change.kind !== "anchor");
  const reads = (areas: readonly SheetArea[]): SheetArea[] => areas.flatMap((area) => original.graph.precedents(area));
  const direct = texts.length > 0 ? reads(rebuilt.map(({ area }) => area)) : [];
  const behind = new Set([...direct, ...reads(direct)].map(placeKey));
  return texts
    .filter(({ area }) => behind.has(placeKey(area)) && !headingDirection(original, area))
    .map(({ area }) => ({ cell: area, reason: "holds no number, where one is read", isFault: true }));
}

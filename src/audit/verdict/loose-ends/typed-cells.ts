// Numbers and texts typed over formulas, where no filled run shows what stood there.
import { type SheetArea, type SheetCell } from "../../../formulas/workbook-snapshot";
import { type Agreement } from "../../agreement/agreement";
import { type CellTape } from "../../cells/cell-tape";
import { ACROSS, distance, DOWN, NEIGHBOURS, shifted } from "../../cells/geometry";
import { cellLabelOf, isCalledRate, LABELS } from "../../cells/labels";
import { isRange } from "../../diagnosis/references";
import { type Network } from "../../discovery/network";
import { type LooseEnd } from "../../result";
import { headingDirection } from "../../review/broken-cells";
import { isRounding } from "../../review/patch";
import { type Naming } from "../naming";

/** How far apart the like cells of two units may lie. */
const LONGEST_PERIOD = 4;

/** The book's answer may be typed beside a formula, to be compared with it. */
function isAnswer(tape: CellTape, cell: SheetCell): boolean {
  const value = tape.graph.shown(cell) as number;
  const beside = NEIGHBOURS.map((step) => shifted(cell, step)).filter((other) => tape.formulaAt(other));
  return !Number.isInteger(value) && beside.some((other) => isRounding(value, Number(tape.graph.shown(other))));
}

/**
 * Between two formulas of a single pass, one of which is only shown, an entry that no gradient reads. It is no label, and
 * no copy of a value in the pass.
 */
export function idleEntries({ program }: Agreement): LooseEnd[] {
  const { cellTape: tape, pass, origins, owners } = program;
  if (pass.network.passes.length > 1) return [];
  const feeds = (cell: SheetCell): boolean =>
    (owners[program.indexOf(tape.source(tape.nodeAt(cell) ?? 0)) ?? -1] ?? -1) !== -1 &&
    tape.nodeAt(cell) !== undefined;
  const isText = (cell: SheetCell): boolean =>
    tape.exists(cell) && !tape.formulaAt(cell) && typeof tape.graph.shown(cell) === "string";
  const isCopy = (value: number): boolean =>
    origins.some((origin, node) => program.isCell(node) && isRounding(value, tape.value(origin)));
  return program.cells.flatMap((own) =>
    [DOWN, ACROSS].flatMap((step): LooseEnd[] => {
      const [before, cell, next] = [0, 1, 2].map((times) => shifted(tape.cellOf(origins[own]), step, times));
      const value = tape.graph.shown(cell);
      if (value === null || tape.formulaAt(cell) || feeds(cell)) return [];
      const label = shifted(cell, step === DOWN ? ACROSS : DOWN, -1);
      const isLoss = isText(label) && LABELS.loss.test(`${tape.graph.shown(label)}`);
      const isFlanked = !!tape.formulaAt(next) && program.indexOf(tape.nodeAt(next) ?? -1) !== undefined;
      const isResult = (place: SheetCell): boolean => pass.results.includes(tape.nodeAt(place) ?? -1);
      const weight = pass.weights[pass.results.indexOf(tape.nodeAt(before) ?? -1)];
      const endsResults =
        weight !== undefined &&
        isResult(shifted(before, step, -1)) &&
        typeof tape.graph.shown(shifted(tape.cellOf(weight), step)) === "number";
      if (!isFlanked && !endsResults && (!isLoss || feeds(before))) return [];
      const isLabel =
        isText(cell) && (headingDirection(tape, cell) || [2, -2].some((times) => isText(shifted(cell, step, times))));
      const isMeant =
        typeof value === "number"
          ? (isCopy(value) && tape.nodeAt(cell) === undefined) ||
            isAnswer(tape, cell) ||
            (!isLoss && Number.isInteger(value))
          : isLabel;
      if (isMeant || (!isLoss && feeds(before) && feeds(next) && !isResult(next))) return [];
      return [{ cell, reason: "is typed in, where a formula belongs", isFault: isLoss && typeof value === "string" }];
    }),
  );
}

/** Whether the next cell has the same label but for its number, as "δ1" and "δ2" do, and is worked out from formulas. */
function hasWorkingTwin(tape: CellTape, cell: SheetCell): boolean {
  const label = cellLabelOf(tape.graph, cell) ?? "";
  return NEIGHBOURS.map((step) => shifted(cell, step)).some((other) => {
    const node = tape.exists(other) ? tape.nodeAt(other) : undefined;
    const own = node === undefined ? "" : (cellLabelOf(tape.graph, other) ?? "");
    return (
      own !== label &&
      own.replace(/\d+/g, "#") === label.replace(/\d+/g, "#") &&
      !tape.isTyped(tape.source(node as number)) &&
      tape.cellsRead(node as number).some((read) => !tape.isTyped(tape.source(read))) &&
      !tape.upstreamOf([node as number])[tape.nodeAt(cell) ?? -1]
    );
  });
}

/**
 * The one typed number that stands between formulas, where another unit has a formula. It is a fault if the formula
 * before it is left unread, or if the network `isDoubted`.
 */
export function typedAmongFormulas(tape: CellTape, sheet: number, isDoubted: boolean): LooseEnd[] {
  const typed = tape.cells.flatMap((node) => {
    if (!tape.isTyped(node) || !tape.isRead(node)) return [];
    const cell = tape.cellOf(node);
    if (cell.sheet !== sheet || tape.formulaAt(cell) || typeof tape.graph.shown(cell) !== "number") return [];
    return isAnswer(tape, cell) || isCalledRate(tape.graph, cell) ? [] : [cell];
  });
  const flanked = typed.flatMap((cell) => {
    const isWorking = (place: SheetCell): boolean => {
      const own = tape.nodeAt(place);
      return own !== undefined && !tape.isTyped(tape.source(own));
    };
    return [DOWN, ACROSS]
      .filter((step) => [1, -1].every((times) => isWorking(shifted(cell, step, times))))
      .map((step) => ({ cell, step }));
  });
  const suspects = flanked.flatMap(({ cell, step }) => {
    const shape = (times: number): string | undefined =>
      (tape.exists(shifted(cell, step, times)) && tape.shapeAt(shifted(cell, step, times))) || undefined;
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
  // A derivative that is typed on purpose is 1, or a copy of an input or a weight.
  const isTypedDerivative = (cell: SheetCell): boolean =>
    !Number.isInteger(tape.graph.shown(cell)) &&
    LABELS.derivative.test(cellLabelOf(tape.graph, cell) ?? "") &&
    tape.cells.filter((node) => tape.value(node) === tape.graph.shown(cell)).length === 1;
  if (suspects.length === 0 && isDoubted)
    suspects.push(...typed.filter((cell) => hasWorkingTwin(tape, cell) || isTypedDerivative(cell)));
  return suspects.length === 1
    ? [{ cell: suspects[0], reason: "is a typed number, where a formula belongs", isFault: true }]
    : [];
}

/** An empty cell between two formulas of a single pass. It is read, and has a label or a second reader. */
export function emptiedCells(tape: CellTape, sheet: number): LooseEnd[] {
  const { graph } = tape;
  const isWorking = (cell: SheetCell): boolean =>
    !!tape.formulaAt(cell) && !tape.isTyped(tape.source(tape.nodeAt(cell) ?? 0));
  const isText = (cell: SheetCell): boolean => tape.exists(cell) && typeof graph.shown(cell) === "string";
  const blanks = tape.cells.filter((node) => tape.isTyped(node) && graph.shown(tape.cellOf(node)) === null);
  return blanks.flatMap((node): LooseEnd[] => {
    const cell = tape.cellOf(node);
    const along = [DOWN, ACROSS].find((step) => [1, -1].every((times) => isWorking(shifted(cell, step, times))));
    if (cell.sheet !== sheet || !along) return [];
    // A range may span a gap.
    const readers = tape.cells.filter((own) =>
      graph.precedents(tape.cellOf(own)).some((area) => !isRange(area) && distance(area, cell) === 0),
    );
    const isLabelled = isText(shifted(cell, along === DOWN ? ACROSS : DOWN, -1));
    const isMeant =
      readers.length > Number(!isLabelled) && !readers.some((own) => /""|IS[BN]/i.test(tape.shapeOf(own)));
    return isMeant ? [{ cell, reason: "is empty, where a formula belongs", isFault: true }] : [];
  });
}

/** In a network that has not passed, the first formula on the way to the results that reads an empty cell. */
export function emptyReads({ tape: patched, passes }: Network, tape: CellTape, naming: Naming): LooseEnd[] {
  const inOriginal = (node: number): number[] => [tape.nodeAt(patched.cellOf(node)) ?? []].flat();
  const weights = new Set(passes[0].weights.flatMap(inOriginal));
  const behind = tape.upstreamOf(passes.flatMap(({ results }) => results.flatMap(inOriginal)));
  const { graph } = tape;
  if (!tape.cells.some((cell) => behind[cell] && tape.isTyped(cell) && graph.shown(tape.cellOf(cell)) === null))
    return [];
  const blanksOf = (cell: number): SheetArea[] =>
    graph.precedents(tape.cellOf(cell)).filter((area) => !isRange(area) && graph.shown(area) === null);
  // A formula with a test may be asking whether the cell is empty.
  const isPlain = (cell: number): boolean => !!tape.formulaOf(cell) && !/""|IS[BN]/i.test(tape.shapeOf(cell));
  const readers = tape.cells.filter((cell) => behind[cell] && isPlain(cell) && blanksOf(cell).length > 0);
  const [first] = readers;
  // An empty input, weight or starting state stands for 0, and then other formulas, or only the first copy, read it.
  if (first === undefined || blanksOf(first).some((area) => weights.has(tape.nodeAt(area) ?? -1))) return [];
  const blank = tape.nodeAt(blanksOf(first)[0]);
  const sharers = tape.cells.filter((cell) => !behind[cell] && tape.cellsRead(cell).includes(blank ?? -1));
  const shapes = new Set([...readers, ...sharers].map((cell) => tape.shapeOf(cell)));
  if (shapes.size > 1) return [];
  const [cell] = blanksOf(first);
  const label = [DOWN, ACROSS]
    .map((step) => shifted(cell, step, -1))
    .find((own) => tape.exists(own) && graph.shown(own) === naming.label(cell));
  // A label of its own shows that something stood there.
  if (label && passes.length === 1)
    return [{ cell, reason: `is empty, though ${naming.place(tape.cellOf(first))} reads it`, isFault: true }];
  if (readers.length > passes.length || readers.length < passes.length - 1) return [];
  return [{ cell: tape.cellOf(first), reason: `reads ${naming.address(cell)}, which is empty`, isFault: true }];
}

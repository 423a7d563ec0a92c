// Cells that hold text, an error or nothing where a number is read, each followed back to where it starts.
import { type CellValue, isError } from "../../core/cells";
import { type Expression } from "../../formulas/expression";
import { type FilledFormula } from "../../formulas/formula";
import { toNumber } from "../../formulas/values";
import { areaOfCell, cellsOf, type SheetArea, type SheetCell } from "../../formulas/workbook-snapshot";
import { Program } from "../agreement/program";
import { type CellTape } from "../cells/cell-tape";
import { formulaIn } from "../cells/edited-graph";
import { Editor } from "../cells/editor";
import { anchored } from "../cells/edits";
import { ACROSS, distance, DOWN, inReadingOrder, placeKey, shifted } from "../cells/geometry";
import { isCalledRate, ratesAtTop } from "../cells/labels";
import { type Network, type Pass } from "../discovery/network";
import { type Patch, PLACEHOLDER } from "./patch";

type Range = Extract<Expression, { type: "range" | "name" }>;

const ARITHMETIC = /^([-+*/^]|unary .|EXP|LN|LOG|TANH|SQRT|ABS|POWER|MMULT)$/;
const SUMS = /^(SUM\w*|PRODUCT|AVERAGE|MAX|MIN)$/;
const ARROW = /^[←-⇿]+$/;
const LONGEST_CHAIN = 200;
const ERROR_TEXT = /(?:'[^']+'!|\w+!)?#(?:REF!|N\/A|VALUE!|NAME\?|DIV\/0!|NUM!)|\bNA\(\)/g;

/** The references that a formula does arithmetic on, and those that it only adds up, which passes text over. */
function numericReads(expression: Expression, parent = ""): [reference: Range, isSummed: boolean][] {
  if (expression.type === "call")
    return expression.operands.flatMap((operand) => numericReads(operand, expression.name));
  if (expression.type !== "range" && expression.type !== "name") return [];
  return ARITHMETIC.test(parent) || SUMS.test(parent) ? [[expression, SUMS.test(parent)]] : [];
}

/** A reference that has slipped onto a heading is the formula's fault. The value that the heading names stands in. */
function offHeading(tape: CellTape, cell: SheetCell, heading: SheetCell, direction: SheetCell): Patch[] {
  const formula = tape.formulaAt(cell) as FilledFormula;
  const named = shifted(heading, direction);
  // A value that is worked out after the formula could make a circle.
  const mayBeLater =
    !!tape.formulaAt(named) &&
    (inReadingOrder(named, cell) >= 0 || (direction === ACROSS && named.column > cell.column));
  const text = new Editor(formula.textAt(cell)).renamed((reference) => {
    const area = tape.areaOfReference(reference, cell);
    if (!area || placeKey(area) !== placeKey(heading)) return reference;
    return mayBeLater
      ? `${PLACEHOLDER}`
      : anchored(tape.graph.address(named, cell.sheet), reference.includes("$") ? "$$" : "__");
  });
  const [entry, patches] = [formulaIn(text, cell), [] as Patch[]];
  for (let copy = cell; tape.formulaAt(copy) === formula; copy = shifted(copy, direction))
    patches.push({ area: tape.areaAt(copy), entry, cause: "broken", isPlaceholder: true, group: formula, heading });
  return patches;
}

/** Stands a number in for each, so that the rest of the network can be checked. */
export function brokenCells(tape: CellTape, formulaCells: readonly SheetCell[]): Patch[] {
  const { graph } = tape;
  const patches = new Map<string, Patch>();
  const reads = new Map<FilledFormula, ReturnType<typeof numericReads>>();
  const scanned = new Set<string>();
  const unsupported = new Set(tape.recording.unsupported.map(({ cell }) => placeKey(cell)));
  for (const cell of formulaCells) {
    const formula = graph.formulaAt(cell);
    if (
      !formula ||
      (patches.size > 0 && patches.has(placeKey(cell))) ||
      (unsupported.size > 0 && unsupported.has(placeKey(cell)))
    )
      continue;
    if (isError(graph.shown(cell)) && formula.key.match(ERROR_TEXT) && !/IF|ISN/i.test(formula.key)) {
      const entry = formulaIn(formula.textAt(cell).replace(ERROR_TEXT, `${PLACEHOLDER}`), cell);
      patches.set(placeKey(cell), {
        area: tape.areaAt(cell),
        entry,
        cause: "broken",
        isPlaceholder: true,
        group: formula,
      });
    }
    if (!reads.has(formula))
      reads.set(
        formula,
        /IF/i.test(formula.key) && !isError(graph.shown(cell)) ? [] : numericReads(formula.expression),
      );
    for (const [reference, isSummed] of reads.get(formula) ?? []) {
      const area = tape.areaOfExpression(reference, cell);
      if (!area) continue;
      const isOne = area.rows * area.columns === 1;
      const key = isOne ? "" : `${placeKey(area)},${area.rows},${area.columns}`;
      if (!isOne && scanned.has(key)) continue;
      scanned.add(key);
      for (const direct of isOne ? [area] : cellsOf(graph.clipped(area))) {
        const value = graph.shown(direct);
        if (typeof value !== "string" && !isError(value)) continue;
        // A plain link passes on the text that it reads.
        const link = graph.formulaAt(direct)?.expression;
        const linked = link && tape.areaOfExpression(link, direct);
        const [reader, read] = linked ? [direct, linked] : [cell, direct];
        if (graph.anchorOf(read)) continue;
        const number = toNumber(value);
        const isNumeral = typeof number === "number";
        if (isSummed && !isNumeral && !isError(value) && !isOne && !isAmongFormulas(tape, direct, area)) continue;
        const isText = !isNumeral && !isError(value);
        const direction = isOne && isText && headingDirection(tape, read);
        // A later copy that reads a heading has slid there, and its run's first copy is at fault.
        if (direction && tape.formulaAt(shifted(reader, direction, -1)) !== tape.formulaAt(reader)) {
          for (const patch of offHeading(tape, reader, read, direction)) patches.set(placeKey(patch.area), patch);
          continue;
        }
        patches.set(placeKey(read), {
          area: areaOfCell(read),
          entry: isNumeral ? number : PLACEHOLDER,
          cause: "broken",
          isPlaceholder: !isNumeral,
          reader:
            isText && (direction || ARROW.test(value) || !isEntry(tape, read))
              ? (patches.get(placeKey(read))?.reader ?? reader)
              : undefined,
        });
      }
    }
  }
  return [...patches.values()];
}

/** The given cells that most of a pass's steps are multiplied by, and that no weight is. */
export function rateCellsOf(pass: Pass): number[] {
  const program = new Program({ ...pass, cells: [] });
  const counts = new Map<number, number>();
  for (const result of program.results)
    for (const node of new Set(program.factorsOf(result).map((factor) => factor.node)))
      if (program.kinds[node] === "data") counts.set(node, (counts.get(node) ?? 0) + 1);
  const isInput = (node: number): boolean =>
    program
      .users(node)
      .some((user) => program.owners[user] === -2 && program.operands(user).some((other) => program.isWeight(other))) ||
    (program.weights.length === 1 && program.users(node).length > 1);
  return [...counts]
    .filter(([node, count]) => count > 0.6 * program.results.length && !isInput(node))
    .map(([node]) => program.origins[node]);
}

/** A rate that is empty is a fault. One that is 0 is not, but it would hide every other. */
export function missingRates({ tape, passes }: Network): Patch[] {
  const isStill = ({ weights, results }: Pass): boolean =>
    results.every((result, claim) => tape.value(result) === tape.value(weights[claim]));
  // A rate that has slid off its cell is empty in one iteration after another, and the updates are at fault.
  const suspects = passes.filter(
    (pass, index) =>
      isStill(pass) &&
      (index === 0 ||
        [index - 1, index + 1].every(
          (other) =>
            other in passes && !isStill(passes[other]) && Number.isFinite(tape.value(passes[other].results[0])),
        )),
  );
  const isIdle = (cell: SheetCell): boolean => !tape.isRead(tape.nodeAt(cell) ?? -1);
  const isNamedRate = (node: number): boolean =>
    isCalledRate(tape.graph, tape.cellOf(node)) && !ratesAtTop(tape.graph, tape.cellOf(node).sheet).some(isIdle);
  return (
    suspects
      .slice(0, 20)
      .map((pass) => rateCellsOf(pass).filter((node) => tape.isTyped(node)))
      // Beside a rate that is there, or with no label of a rate, an empty factor is a reference that has slipped.
      .flatMap((rates) =>
        rates.filter(
          (node) =>
            tape.value(node) === 0 &&
            ((rates.length === 1 && isNamedRate(node)) || tape.graph.shown(tape.cellOf(node)) !== null),
        ),
      )
      .map((node): Patch => {
        const area = tape.areaOf(node);
        return {
          area,
          entry: PLACEHOLDER,
          cause: tape.graph.shown(area) === null ? "broken" : "zero rate",
          isPlaceholder: true,
        };
      })
  );
}

/** The way from a text to the value that it names, if it is a heading and not an entry gone wrong. */
export function headingDirection(tape: CellTape, cell: SheetCell): SheetCell | undefined {
  const at = (place: SheetCell): "value" | "text" | "blank" => {
    const value = tape.exists(place) ? tape.graph.shown(place) : null;
    return value === null ? "blank" : typeof value === "string" && !tape.formulaAt(place) ? "text" : "value";
  };
  return [DOWN, ACROSS].find((step) => {
    const sides = [1, -1].map((times) => shifted(cell, step === DOWN ? ACROSS : DOWN, times));
    if (at(shifted(cell, step)) !== "value" || sides.some((side) => at(side) === "value")) return false;
    return (
      sides.some((side) => at(side) === "text" && at(shifted(side, step)) === "value") ||
      [...sides, shifted(cell, step, -1)].every((other) => at(other) === "blank")
    );
  });
}

/** Whether a text stands where a number would: between two values, or beside a label of its own. */
function isEntry(tape: CellTape, cell: SheetCell): boolean {
  const at = (step: SheetCell, times: number): CellValue => {
    const place = shifted(cell, step, times);
    return tape.exists(place) ? (tape.formulaAt(place) ? 0 : tape.graph.shown(place)) : null;
  };
  const isValue = (value: CellValue): boolean => value !== null && typeof value !== "string";
  // The same text in every block is a heading.
  const isRepeated = tape.graph.workbook.sheets.some(
    (_, sheet) => sheet !== cell.sheet && tape.graph.shown({ ...cell, sheet }) === tape.graph.shown(cell),
  );
  return (
    !isRepeated &&
    [DOWN, ACROSS].some((step) => {
      const other = step === DOWN ? ACROSS : DOWN;
      const isLabelled =
        typeof at(step, -1) === "string" && typeof at(step, 1) !== "string" && typeof at(other, 1) !== "string";
      // Settings may stand in one line, each after its label.
      const isNextLabel = typeof at(step, -2) === "string" && !isValue(at(step, 2));
      return isLabelled || (isValue(at(step, 1)) && isValue(at(step, -1)) && !isNextLabel);
    })
  );
}

/** Whether a text in a row or a column that is added up has the place of one of its formulas. */
function isAmongFormulas(tape: CellTape, cell: SheetCell, range: SheetArea): boolean {
  const others =
    Math.min(range.rows, range.columns) === 1 && range.rows * range.columns <= LONGEST_CHAIN
      ? cellsOf(range).filter((other) => distance(other, cell) > 0)
      : [];
  const isHeading = distance(cell, range) === 0;
  return !isHeading && !tape.formulaAt(cell) && others.length > 0 && others.every((other) => tape.formulaAt(other));
}

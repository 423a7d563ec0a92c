// The references that a corrected formula may use, spelled as the sheet's own formulas spell them.
import { formulaOf } from "../formulas/formula";
import { areaOfCell, type SheetArea, type SheetCell } from "../formulas/workbook-snapshot";
import { type CellTape, placeKey } from "./cell-tape";
import { isReference, tokensOf } from "./edits";
import type { Replay } from "./replay";

/** The limit on alternatives of each kind, nearest first: the right cell is seldom far from the wrong one. */
const MOST_ALTERNATIVES = 48;

export function areaOfReference(tape: CellTape, reference: string, from: SheetCell): SheetArea | undefined {
  const { expression } = formulaOf(`=${reference}`, { row: from.row, column: from.column });
  if (expression.type !== "range" && expression.type !== "name") return undefined;
  try {
    const area = tape.graph.resolve(expression, from);
    return "type" in area ? undefined : area;
  } catch {
    // A lost sheet or name refers to no cells.
    return undefined;
  }
}

function areaKey(area: SheetArea): string {
  return `${placeKey(area)},${area.rows},${area.columns}`;
}

function distance(a: SheetCell, b: SheetCell): number {
  return 1e6 * Math.abs(a.sheet - b.sheet) + Math.abs(a.row - b.row) + Math.abs(a.column - b.column);
}

export class References {
  /** The pass's cells, and those that are made from them and never used. */
  readonly cells: number[];
  private readonly spellings = new Map<string, { text: string; sheet: number }>();
  private readonly ranges = new Map<string, SheetArea>();

  constructor(private readonly replay: Replay) {
    const { tape, owners, isWeight } = replay.training;
    const own = [...replay.held, ...replay.order].filter((node) => node < tape.size);
    const spare = tape.descendants(
      own.filter((node) => replay.live.has(node) && !(isWeight(node) && !replay.pass.weights.has(node))),
      (node) => !owners.has(node) && !isWeight(node),
    );
    this.cells = [...new Set([...own, ...spare])].filter((node) => tape.isCell(node));
    for (const cell of this.cells) this.learnFrom(cell);
  }

  /**
   * How a formula on `sheet` should refer to the area: as the author did, with any $ or name, or else by its address.
   */
  spelling(area: SheetArea, sheet: number): string {
    const known = this.spellings.get(areaKey(area));
    return known?.sheet === sheet ? known.text : this.replay.training.tape.graph.address(area, sheet);
  }

  /** A reference to the node's value: of the cells that hold it or link to it, the nearest to `from`. */
  toCell(node: number, from: SheetCell): string {
    const { tape } = this.replay.training;
    const [nearest = node] = this.byDistance(
      this.cells.filter((cell) => tape.source(cell) === tape.source(node)),
      from,
    );
    return this.spelling(areaOfCell(tape.cellOf(nearest)), from.sheet);
  }

  /** What a formula in `from` might have meant by a reference or a number, the likeliest first. */
  alternatives(reference: string, from: SheetCell, admits: (cell: number) => boolean): string[] {
    const { tape } = this.replay.training;
    const area = areaOfReference(tape, reference, from);
    if (area && area.rows * area.columns > 1)
      return this.otherRanges(area).map((other) => this.spelling(other, from.sheet));
    const node = area && tape.nodeAt(area);
    const others = this.cells.filter((cell) => cell !== node && admits(cell));
    const isAlike = (cell: number): boolean => node !== undefined && this.roleOf(cell) === this.roleOf(node);
    const texts = [true, false]
      .flatMap((alike) =>
        this.byDistance(
          others.filter((cell) => isAlike(cell) === alike),
          area ?? from,
        ).slice(0, MOST_ALTERNATIVES),
      )
      .map((cell) => this.spelling(areaOfCell(tape.cellOf(cell)), from.sheet));
    const rates = area
      ? []
      : this.replay.steps.filter(({ rateCell }) => rateCell === undefined).map(({ rate }) => String(rate));
    return [...new Set([...rates, ...texts])];
  }

  byDistance(cells: number[], from: SheetCell): number[] {
    const { tape } = this.replay.training;
    return cells.sort((a, b) => distance(tape.cellOf(a), from) - distance(tape.cellOf(b), from));
  }

  private roleOf(node: number): string {
    const { training, forwardNodes, pass } = this.replay;
    const source = training.tape.source(node);
    if (pass.weights.has(source) || training.isWeight(source)) return "weight";
    if (!training.varies(source)) return "data";
    return forwardNodes.has(source) ? "forward" : "backward";
  }

  private otherRanges(area: SheetArea): SheetArea[] {
    const alike = [...this.ranges.values()].filter(
      (other) => other.rows * other.columns === area.rows * area.columns && areaKey(other) !== areaKey(area),
    );
    const resized = [1, -1].flatMap((by) => [
      { ...area, rows: area.rows + by },
      { ...area, columns: area.columns + by },
      { ...area, row: area.row - by, rows: area.rows + by },
      { ...area, column: area.column - by, columns: area.columns + by },
      { ...area, row: area.row + by },
      { ...area, column: area.column + by },
    ]);
    return [
      ...alike.sort((a, b) => distance(a, area) - distance(b, area)).slice(0, MOST_ALTERNATIVES),
      ...resized.filter(({ row, column, rows, columns }) => Math.min(row, column, rows - 1, columns - 1) >= 0),
    ];
  }

  private learnFrom(cell: number): void {
    const { tape } = this.replay.training;
    const own = tape.areaOf(cell);
    if (this.ranges.has(areaKey(own))) return;
    if (own.rows * own.columns > 1) this.ranges.set(areaKey(own), own);
    const text = this.replay.inputsOf(cell).length > 0 ? tape.formulaOf(cell)?.textAt(own) : undefined;
    for (const { value } of tokensOf(text ?? "=").filter(isReference)) {
      const area = areaOfReference(tape, value, own);
      if (!area) continue;
      if (area.rows * area.columns > 1) this.ranges.set(areaKey(area), area);
      if (!this.spellings.get(areaKey(area))?.text.includes("$"))
        this.spellings.set(areaKey(area), { text: value, sheet: own.sheet });
    }
  }
}

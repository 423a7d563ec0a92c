// Which formulas depend on some cells, judged by their references alone, so that no function need be known.
import type { Task } from "../core/task";
import { CellMap } from "./cell-map";
import type { FormulaGraph } from "./graph";
import { UnsupportedError } from "./values";
import type { SheetArea, SheetCell } from "./workbook-snapshot";

const WORK_BETWEEN_PAUSES = 20_000;
const MOST_CELLS_SCANNED = 50_000_000;
/** A narrower area costs less to scan again than to memoize. */
const MIN_COLUMNS_TO_MEMOIZE = 8;

/** A formula whose precedents are being searched, column by column. */
interface Visit {
  cell: SheetCell;
  depends: boolean;
  /** The last is being searched. */
  areas: SheetArea[];
  areaDepends: boolean;
  /** The next cell to look at, counted from that area's first. */
  down: number;
  across: number;
  /** The cells just looked at in this column, which all depend on the sources or all do not. */
  run?: { first: SheetCell; depends: boolean };
}

/** A depth-first search on a stack of its own, as chains of formulas are thousands of cells deep. */
export class Dependents {
  /** The formulas found to depend on the sources, each after its precedents. */
  readonly found: SheetCell[] = [];
  /** The first formula met that draws a random number. */
  random: { cell: SheetCell; name: string } | undefined;
  /** True too while a cell is being visited, so that a cycle is never taken for a constant. */
  private readonly depends = new CellMap<boolean>();
  // With these two, many formulas over one large range scan it once.
  private readonly runEnds = new CellMap<number>();
  private readonly wideAreas = new Map<string, boolean>();
  /** A blank source may lie beyond its sheet's used range. */
  private readonly sourceEnds: Pick<SheetArea, "rows" | "columns">[] = [];
  private scanned = 0;
  private pausedAt = 0;

  constructor(
    private readonly graph: FormulaGraph,
    sources: readonly SheetCell[],
  ) {
    for (const cell of sources) {
      this.depends.set(cell, true);
      const { rows = 0, columns = 0 } = this.sourceEnds[cell.sheet] ?? {};
      this.sourceEnds[cell.sheet] = { rows: Math.max(rows, cell.row + 1), columns: Math.max(columns, cell.column + 1) };
    }
  }

  /** Undefined if the search has not reached it. */
  known(cell: SheetCell): boolean | undefined {
    const own = this.depends.get(cell);
    if (own !== undefined) return own;
    const anchor = this.graph.anchorOf(cell);
    return anchor ? this.depends.get(anchor) : false;
  }

  *search(cell: SheetCell): Task<never, boolean> {
    const stack: Visit[] = [];
    if (this.known(cell) === undefined) stack.push(this.open(cell));
    while (stack.length > 0) {
      const visit = stack[stack.length - 1];
      const next = this.advance(visit);
      if (next) {
        stack.push(this.open(next));
      } else {
        stack.pop();
        this.depends.set(visit.cell, visit.depends);
        if (visit.depends) this.found.push(visit.cell);
      }
      if (++this.scanned > MOST_CELLS_SCANNED)
        throw Object.assign(new UnsupportedError("takes too long to follow"), { cell: visit.cell });
      if (this.scanned - this.pausedAt < WORK_BETWEEN_PAUSES) continue;
      this.pausedAt = this.scanned;
      yield;
    }
    return this.known(cell) === true;
  }

  private open(from: SheetCell): Visit {
    const cell = this.graph.anchorOf(from) ?? from;
    const { areas, isOpen, random } = this.graph.readingOf(cell);
    if (random) this.random ??= { cell, name: random };
    this.depends.set(cell, true);
    return { cell, depends: isOpen, areas: areas.reverse(), areaDepends: false, down: 0, across: 0, run: undefined };
  }

  /** Goes on to the next precedent that has not been visited. */
  private advance(visit: Visit): SheetCell | undefined {
    for (; visit.areas.length > 0; visit.areas.pop()) {
      const area = visit.areas[visit.areas.length - 1];
      const { sheet, row, column, rows, columns } = this.graph.clipped(area, this.sourceEnds[area.sheet]);
      const key = columns >= MIN_COLUMNS_TO_MEMOIZE ? [sheet, row, column, rows, columns].join() : undefined;
      const memoized = key === undefined ? undefined : this.wideAreas.get(key);
      for (; memoized === undefined && visit.across < columns; visit.across++, visit.down = 0) {
        const next = this.scan(visit, { sheet, row, column: column + visit.across }, rows);
        if (next) return next;
      }
      const depends = memoized ?? visit.areaDepends;
      if (key !== undefined) this.wideAreas.set(key, depends);
      visit.depends ||= depends;
      visit.areaDepends = false;
      visit.down = visit.across = 0;
    }
    return undefined;
  }

  private scan(visit: Visit, { sheet, row: top, column }: SheetCell, rows: number): SheetCell | undefined {
    for (; visit.down < rows; this.scanned++) {
      const cell = { sheet, row: top + visit.down, column };
      const depends = this.known(cell);
      if (depends === undefined) return cell;
      if (visit.run?.depends !== depends) visit.run = { first: cell, depends };
      const end = this.runEnds.get(cell) ?? cell.row + 1;
      if (visit.run.first !== cell) this.runEnds.set(visit.run.first, end);
      visit.areaDepends ||= depends;
      visit.down = end - top;
    }
    visit.run = undefined;
    return undefined;
  }
}

// The odd ones out: cells that differ, in R1C1 form, from the filled run round them.
import { CellMap } from "../../formulas/cell-map";
import { type FilledFormula } from "../../formulas/formula";
import { cellsOf, type SheetCell } from "../../formulas/workbook-snapshot";
import { type CellTape } from "../cells/cell-tape";
import { groupedBy } from "../cells/collections";
import { areAlike, filledInto, isSameFormula } from "../cells/edited-graph";
import { placeKey, shifted } from "../cells/geometry";
import { cellLabelOf, LABELS } from "../cells/labels";
import { type Patch } from "./patch";

/** Cells one stride apart, of which most hold one formula. */
interface Run {
  cells: SheetCell[];
  /** For each cell, whether it holds that formula. */
  holds: boolean[];
  /** One other formula fills all the rest. */
  isSplit?: boolean;
}

interface Deviation {
  cell: SheetCell;
  formula: FilledFormula;
  /** "later": one of the cells from which a second formula takes over. */
  place: "first" | "inside" | "last" | "later";
  model: SheetCell;
}

/** More are a pattern, such as a total at the end of each epoch. */
const MOST_DEVIATIONS = 2;
/** A row in which so many columns change is a break in the table, and is judged as it stands. */
const FEWEST_IN_A_BREAK = 3;

/** Within one pass, sums and activations alternate, so two like formulas make no run. */
const FEWEST_IN_ONE_PASS = 4;

function runsOf(tape: CellTape, formulaCells: readonly SheetCell[], stride: SheetCell): Run[] {
  const taken = new CellMap<true>();
  const runs: Run[] = [];
  for (const first of formulaCells) {
    if (taken.get(first)) continue;
    const cells = [shifted(first, stride, -1)];
    for (
      let cell = first;
      tape.formulaAt(cell) || tape.formulaAt(cells[cells.length - 1]);
      cell = shifted(cell, stride)
    ) {
      if (tape.exists(cell)) taken.set(cell, true);
      cells.push(cell);
    }
    if (cells.length < 5) continue;
    const formulas = cells.map((cell) => tape.formulaAt(cell));
    const holding = (model: number): boolean[] => {
      const formula = formulas[model];
      return cells.map(
        (cell, index) =>
          !!formula && isSameFormula(formulas[index], filledInto(tape.graph, formula, cells[model], cell)),
      );
    };
    const count = (holds: boolean[]): number => holds.filter(Boolean).length;
    const head = holding(1);
    if (count(head) === cells.length - 2) {
      runs.push({ cells, holds: head });
      continue;
    }
    const [middle, tail] = [holding(cells.length >> 1), holding(cells.length - 2)];
    const isSplit =
      Math.min(count(head), count(tail)) > 1 &&
      head.lastIndexOf(true) + 1 === tail.indexOf(true) &&
      count(head) + count(tail) === cells.length - 2;
    const holds = isSplit ? head : [middle, head, tail].sort((a, b) => count(b) - count(a))[0];
    if (isSplit || (count(holds) >= 2 && 2 * count(holds) > cells.length - 2)) runs.push({ cells, holds, isSplit });
  }
  return runs;
}

function deviationsOf(tape: CellTape, { cells, holds, isSplit }: Run, fewest: number): Deviation[] {
  const [first, last] = [holds.indexOf(true), holds.lastIndexOf(true)];
  // A blank row may part one epoch from the next.
  const isGap = (cell: SheetCell): boolean => tape.graph.shown(cell) === null && tape.nodeAt(cell) === undefined;
  const inside = [...holds.keys()].filter(
    (index) => !holds[index] && index > first && index < last && !isGap(cells[index]),
  );
  const count = holds.filter(Boolean).length;
  if (count < fewest || inside.length > MOST_DEVIATIONS || (inside.length > 1 && count < 5)) return [];
  const isAlone = (index: number, beyond: number): boolean =>
    count >= 3 && !(cells[beyond] && tape.formulaAt(cells[beyond]) && tape.formulaAt(cells[index]));
  const places = isSplit
    ? [...holds.keys()].slice(last + 1, -1)
    : [
        ...(isAlone(first - 1, first - 2) ? [first - 1] : []),
        ...inside,
        ...(isAlone(last + 1, last + 2) ? [last + 1] : []),
      ];
  return places
    .filter((index) => cells[index] && tape.exists(cells[index]))
    .map((index) => {
      const model = cells[index < first ? first : holds.lastIndexOf(true, index)];
      const formula = filledInto(tape.graph, tape.formulaAt(model) as FilledFormula, model, cells[index]);
      return {
        cell: cells[index],
        formula,
        model,
        place: isSplit ? "later" : index < first ? "first" : index > last ? "last" : "inside",
      };
    });
}

/**
 * Each odd cell, with its run's formula. `generations` tells which nodes depend on weights, `needed` which feed updates, `starts` are the weights'
 * first cells, and `rates` may be typed afresh anywhere.
 */
export function oddCells(
  tape: CellTape,
  formulaCells: readonly SheetCell[],
  stride: SheetCell,
  {
    generations,
    needed,
    starts,
    rates,
  }: { generations: Int32Array; needed: Uint8Array; starts: ReadonlySet<number>; rates: ReadonlySet<number> },
): Patch[] {
  const { graph } = tape;
  const runs = runsOf(tape, formulaCells, stride);
  const positionOf = (cell: SheetCell): string =>
    stride.sheet ? `${cell.sheet}` : `${cell.sheet} ${stride.row ? cell.row : cell.column}`;
  const widths = new Map<string, number>();
  for (const { cells, holds } of runs)
    cells.forEach(
      (cell, index) => holds[index] && widths.set(positionOf(cell), (widths.get(positionOf(cell)) ?? 0) + 1),
    );
  const startPositions = new Set([...starts].map((weight) => positionOf(tape.cellOf(weight))));
  const varies = (cell: SheetCell): boolean => generations[tape.nodeAt(cell) ?? -1] >= 0;

  /** It only has another rate, or other data. */
  const isSetting = ({ cell, formula }: Pick<Deviation, "cell" | "formula">): boolean => {
    const blurred = (key = ""): string => key.replace(/\$[A-Z]+\$\d+|(?<![[\d-])\d*\.\d+/g, "#");
    return !varies(cell) || blurred(tape.formulaAt(cell)?.key) === blurred(formula.key);
  };
  const isNeeded = (cell: SheetCell): boolean =>
    !!needed[tape.nodeAt(cell) ?? -1] ||
    tape.shapeAt(cell) === "=_0-_1" ||
    LABELS.loss.test(cellLabelOf(graph, cell) ?? "");

  const isOdd = ({ cell, formula, place, model }: Deviation): boolean => {
    const [value, node, own] = [graph.shown(cell), tape.nodeAt(cell), tape.formulaAt(cell)];
    if (value === null && !own && (node === undefined || place === "first")) return false;
    if (cell.sheet !== model.sheet && !areAlike(graph, cell.sheet, model.sheet)) return false;
    if (graph.arrayAt(model) && !graph.arrayAt(cell)) return false;
    if (place === "later") return varies(model) && isNeeded(model) && !isSetting({ cell, formula });
    if (rates.has(tape.source(tape.nodeAt(model) ?? -1)) || rates.has(tape.source(node ?? -1)))
      return typeof value !== "number";
    // The run's formula must make sense here: a heading or a starting value has nothing above it to read.
    const trial = tape.record(formula.textAt(cell), tape.areaAt(cell))?.[0];
    const isEnd = place !== "inside";
    if (trial === undefined) return !isEnd;
    const inputs = [...tape.ancestors([trial], (other) => other !== trial && tape.isCell(other))].filter(
      (other) => other !== trial,
    );
    const readsNonsense = inputs.some((other) =>
      tape.isCell(other)
        ? graph.shown(tape.cellOf(other)) === null
        : tape.operands(other).length === 0 && Number.isNaN(tape.value(other)),
    );
    if (node !== undefined && inputs.includes(node)) return false;
    if (!isEnd) return true;
    if (
      readsNonsense &&
      !(
        own &&
        place === "last" &&
        varies(model) &&
        !inputs.some((other) => tape.isCell(other) && graph.shown(tape.cellOf(other)) === null)
      )
    )
      return false;
    const isTotal = graph
      .precedents(cell)
      .some(
        (area) =>
          area.rows * area.columns > 2 &&
          cellsOf(graph.clipped(area)).some((read) => placeKey(read) === placeKey(model)),
      );
    const isInTable =
      (place === "first" && startPositions.has(positionOf(cell))) ||
      2 * (widths.get(positionOf(cell)) ?? 0) >= (widths.get(positionOf(model)) ?? 0) - 1 ||
      (place === "last" && !!own && varies(cell) && generations[node ?? -1] > generations[tape.nodeAt(model) ?? -1]);
    if (isTotal || !isInTable) return false;
    if (place === "last")
      return (
        typeof value !== "string" ||
        node !== undefined ||
        !!own ||
        4 * (widths.get(positionOf(cell)) ?? 0) > 3 * (widths.get(positionOf(model)) ?? 0)
      );
    return (
      varies(model) &&
      !(starts.has(tape.source(node ?? -1)) && !inputs.includes(tape.nodeAt(shifted(cell, stride, -1)) ?? -1)) &&
      inputs.some(
        (other) => generations[other] >= 0 || (tape.isCell(other) && varies(shifted(tape.cellOf(other), stride))),
      )
    );
  };

  const odd = runs.flatMap((run) => deviationsOf(tape, run, starts.size > 0 ? 2 : FEWEST_IN_ONE_PASS)).filter(isOdd);
  return [...groupedBy(odd, ({ cell }) => positionOf(cell)).values()]
    .flatMap((row) => {
      const settings = row.filter((deviation) =>
        tape.formulaAt(deviation.cell) ? isSetting(deviation) : !varies(deviation.model),
      );
      return row.length >= FEWEST_IN_A_BREAK && 3 * row.length > (widths.get(positionOf(row[0].model)) ?? 0) / 2
        ? []
        : row.filter((deviation) => settings.length < 2 || !settings.includes(deviation));
    })
    .map(({ cell, formula, place, model }) => ({
      area: tape.areaAt(cell),
      entry: formula,
      cause: "odd",
      model,
      group: place === "later" ? model : undefined,
      isReversible: (place === "later" || place === "first") && !!tape.formulaAt(cell),
    }));
}

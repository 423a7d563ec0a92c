// Finds the formula that makes a circular reference: the one that reads ahead of the way that the sheet runs.
import { cellsOf, type SheetCell } from "../formulas/workbook-snapshot";
import { type CellTape, groupedBy, inReadingOrder, placeKey } from "./cell-tape";

const MOST_CELLS = 20_000;

/** The shortest chain of references from a cell back to itself. */
function circleThrough({ graph }: CellTape, start: SheetCell): SheetCell[] {
  const readers = new Map<string, SheetCell>();
  const pending = [start];
  for (const cell of pending) {
    for (const read of graph.precedents(cell).flatMap((area) => cellsOf(graph.clipped(area)))) {
      if (readers.has(placeKey(read)) || pending.length > MOST_CELLS) continue;
      readers.set(placeKey(read), cell);
      pending.push(read);
    }
    if (readers.has(placeKey(start))) break;
  }
  const circle: SheetCell[] = [];
  for (let cell = readers.get(placeKey(start)); cell; cell = cell === start ? undefined : readers.get(placeKey(cell)))
    circle.unshift(cell);
  return circle;
}

/** Its first cell. Undefined if several formulas do, or one chooses by IF, as on a sheet that iterates on purpose. */
export function causeOfCircle(tape: CellTape, stride?: SheetCell): SheetCell | undefined {
  const starts = tape.recording.unsupported.filter(({ reason }) => reason.includes("circular")).slice(0, 20);
  const order = (a: SheetCell, b: SheetCell): number =>
    stride?.column ? a.column - b.column || a.row - b.row : inReadingOrder(a, b);
  const ahead = starts.flatMap(({ cell }) =>
    circleThrough(tape, cell).filter((own, at, circle) => order(own, circle[(at + 1) % circle.length]) <= 0),
  );
  const [first, ...others] = groupedBy(ahead.sort(order), (cell) => tape.formulaAt(cell));
  const isOneLine = first?.[1].every((cell) =>
    stride?.column ? cell.row === first[1][0].row : cell.column === first[1][0].column,
  );
  return isOneLine && others.length === 0 && !/\bIF\(/i.test(first[0]?.key ?? "") ? first[1][0] : undefined;
}

// The decision boundary as shaded cells: a grid of points in the plane goes through a forward pass of its own.
import { build } from "../../core/matrix";
import { extent } from "../../core/statistics";
import { isCalculated } from "../../lesson/blocks/block";
import { formulaContent } from "../../lesson/blocks/formulas";
import { forwardBlocks, plainPass } from "../../lesson/blocks/forward-blocks";
import type { Design } from "../../lesson/design";
import type { Lesson } from "../../lesson/lesson";
import { blockPanel } from "./block-panel";
import { type Panel, plainPanel } from "./panels";

const GRID = { rows: 15, columns: 11 };
const MARKS = ["○", "●"];

export interface Boundary {
  map: Panel;
  /** The cells that hold a training row, with a number format that shows its class. */
  marks: { row: number; column: number; numberFormat: string }[];
  working: Panel[];
}

export function boundaryOf({ examples }: Lesson, design: Design): Boundary {
  const [across, down] = [0, 1].map((axis) => {
    const [low, high] = extent(examples.input.map((row) => row[axis]));
    const cells = axis === 0 ? GRID.columns : GRID.rows;
    const step = (high - low || 1) / (cells - 1);
    // The top row has the highest value.
    const [start, stride] = axis === 0 ? [low, step] : [high, -step];
    return {
      at: (cell: number): number => Number((start + cell * stride).toFixed(3)),
      cellOf: (value: number): number => Math.round((value - start) / stride),
    };
  });
  const size = GRID.rows * GRID.columns;
  const values = build(size, 2, (i, axis) =>
    axis === 0 ? across.at(i % GRID.columns) : down.at(Math.floor(i / GRID.columns)),
  );
  const result = (name: string): string => `plane_${name}`;
  const plain = plainPass(design);
  const input = { ...plain.input, name: result("input"), rows: { of: "points", size } } as const;
  const pass = forwardBlocks(design, { ...plain, section: "support", input, result }).filter(isCalculated);
  const formulas = Array.from({ length: GRID.rows }, (_, row) =>
    Array.from(
      { length: GRID.columns },
      (_, column) => `=INDEX(${result("output")},${row * GRID.columns + column + 1},1)`,
    ),
  );
  const marked = new Map<number, string>();
  examples.input.forEach(([x, y], i) => {
    const cell = down.cellOf(y) * GRID.columns + across.cellOf(x);
    marked.set(cell, (marked.get(cell) ?? "") + MARKS[Math.round(examples.target[i][0])]);
  });
  return {
    map: plainPanel({
      name: "boundary",
      title: "The decision boundary",
      equations: ["Darker is nearer 1. The sheet was made with the points ○ (0) and ● (1)."],
      ...GRID,
      pass: "forward",
      style: "shades",
      numberFormat: ";;",
      content: { formulas },
    }),
    marks: [...marked].map(([cell, marks]) => ({
      row: Math.floor(cell / GRID.columns),
      column: cell % GRID.columns,
      numberFormat: `"${[...marks].sort().slice(0, 3).join("")}"`,
    })),
    working: [
      plainPanel({ name: input.name, title: input.name, rows: size, columns: 2, content: { values } }),
      ...pass.map((block) => blockPanel(block, design, {}, formulaContent(block, design))),
    ],
  };
}

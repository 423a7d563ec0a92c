// The block by which a heading that is typed over becomes its block's label.
import { type Cell, cellAddress } from "../../core/cells";
import { isGiven, isLessonStep } from "../../lesson/blocks/block";
import { HEADINGS, TITLE } from "../../lesson/presentation";
import type { Canvas } from "./canvas";
import type { SheetParts } from "./parts";

/** Once every block is drawn. An exercise has none, as its labels are the lecturer's. */
export function drawHeadingsBlock(canvas: Canvas, { design, blocks, title }: SheetParts, { row, column }: Cell): void {
  if (design.exercise) return;
  const headings = blocks
    .filter((block) => isGiven(block) || isLessonStep(block))
    .flatMap(({ name }) => canvas.headings.find((heading) => heading.name === name) ?? []);
  const all = [{ name: TITLE, text: title, cell: { row: 0, column: 0 } }, ...headings];
  const area = { row: row + 1, column, rows: all.length, columns: 3 };
  canvas.text({ row, column }, "asideName", HEADINGS);
  const values = all.map(({ name, text }) => [name, text]);
  canvas.add({ area: { ...area, columns: 2 }, style: "setting", content: { values } });
  const formulas = all.map(({ cell }) => [`=${cellAddress(cell)}`]);
  canvas.add({ area: { ...area, column: column + 2, columns: 1 }, style: "setting", content: { formulas } });
  canvas.name(HEADINGS, area);
}

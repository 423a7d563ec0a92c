import { type ReactElement, useSyncExternalStore } from "react";
import { HEADINGS } from "./grid-geometry";
import type { GridView } from "./grid-view";
import { SheetChart, SheetDrawing } from "./SheetChart";

/** A chart that would pass under the pane is drawn narrower, if that leaves it this many pixels. */
const NARROWEST = 280;

/** The charts of the sheet in view, laid over the grid's canvas, which can't draw them. */
export function ChartLayer({ model }: { model: GridView }): ReactElement[] {
  const view = useSyncExternalStore(model.onDraw, () => model.drawn);
  if (!view) return [];
  const { display, rows, columns } = view;
  return display.sheet.charts.map((plan, index) => {
    const { row, column } = plan.area;
    // A chart slides under the headings and the frozen panes.
    const top = row < rows.frozen ? HEADINGS.height : rows.scrollingStart;
    const left = column < columns.frozen ? HEADINGS.width : columns.scrollingStart;
    const width = columns.length(column, column + plan.area.columns);
    const toEdge = display.windowWidth - columns.start(column);
    const Chart = plan.isDrawing ? SheetDrawing : SheetChart;
    return (
      <div key={index} className="demo-chart-window" style={{ top, left }}>
        <div style={{ translate: `${columns.start(column) - left}px ${rows.start(row) - top}px` }}>
          <Chart
            plan={plan}
            sheet={display.sheet}
            width={toEdge >= NARROWEST ? Math.min(width, toEdge) : width}
            height={rows.length(row, row + plan.area.rows)}
          />
        </div>
      </div>
    );
  });
}

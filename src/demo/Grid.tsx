import { IronCalc } from "@ironcalc/workbook";
import { memo, type ReactElement, useEffect, useLayoutEffect, useReducer, useRef } from "react";
import type { EmbeddedWorkbook } from "../hosts/embedded/embedded-workbook";
import { GRID_FONT } from "./cell-display";
import type { GridModel } from "./grid-model";

const THEME = {
  "--typography-font-family": '"Segoe UI", Arial, sans-serif',
  "--palette-sheet-default-cell-font-family": GRID_FONT,
  "--palette-sheet-default-text-color": "#000000",
};

interface Props {
  workbook: EmbeddedWorkbook;
  model: GridModel;
  /** Changes when the page's own buttons have changed the workbook. */
  revision: number;
}

/** Drawing it again drops a cell that is being edited, so it is drawn only when the workbook has changed. */
export const Grid = memo(function Grid({ workbook, model }: Props): ReactElement {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const focused = useRef<Element | null>(null);

  useEffect(() => {
    const stops = [
      workbook.onWrite(() => {
        model.follow();
        redraw();
      }),
      workbook.onSelectionChange(() => model.follow() && redraw()),
    ];
    return () => stops.forEach((stop) => stop());
  }, [workbook, model]);

  // The grid takes the focus each time that it is drawn, which would throw a keyboard user out of the pane.
  useLayoutEffect(() => {
    focused.current = document.activeElement;
  });
  useEffect(() => {
    if (focused.current instanceof HTMLElement && !focused.current.closest(".demo-grid"))
      focused.current.focus({ preventScroll: true });
  });

  return (
    <section className="demo-grid" aria-label="Spreadsheet">
      <IronCalc model={model} themeVariables={THEME} />
    </section>
  );
});

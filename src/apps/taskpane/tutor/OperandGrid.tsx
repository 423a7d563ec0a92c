import { makeStyles, mergeClasses, tokens } from "@fluentui/react-components";
import type { ReactElement } from "react";
import { shown } from "../../../core/number-display";
import type { OperandView } from "../../../lesson/explain/operand-views";
import { Hint } from "../components/layout";

/** More columns than this leave no room for their numbers in the narrowest pane. */
const MOST_WITH_NUMBERS = 9;

const useStyles = makeStyles({
  grid: { display: "grid", gap: "1px", fontSize: tokens.fontSizeBase100, lineHeight: tokens.lineHeightBase200 },
  cell: {
    minHeight: "8px",
    textAlign: "center",
    whiteSpace: "nowrap",
    color: tokens.colorNeutralForeground2,
    backgroundColor: tokens.colorNeutralBackground4,
  },
  used: {
    color: tokens.colorNeutralForeground1,
    backgroundColor: tokens.colorPaletteMarigoldBackground2,
    outline: `1px solid ${tokens.colorPaletteMarigoldBorderActive}`,
    "@media (forced-colors: active)": { color: "Highlight", backgroundColor: "Canvas" },
  },
  winner: { fontWeight: tokens.fontWeightBold, outline: `2px solid ${tokens.colorNeutralForeground1}`, zIndex: 1 },
});

/** In at most five characters, or six for a number that needs an exponent. */
function brief(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e4 || (size > 0 && size < 0.001)) return value.toExponential(0).replace(/^-/, "−").replace("+", "");
  return shown(Number(value.toFixed(size < 0.1 ? 3 : size < 10 ? 2 : 0))).replace(/0(?=\.\d{3})/, "");
}

/** One of the blocks that a cell is made from, with the cells that go into it lit. */
export function OperandGrid({ view: { block, size, first, cells } }: { view: OperandView }): ReactElement {
  const styles = useStyles();
  const [rows, columns] = [cells.length, cells[0].length];
  const part = [
    rows < size.rows && `rows ${first.row + 1} to ${first.row + rows} of ${size.rows}`,
    columns < size.columns && `columns ${first.column + 1} to ${first.column + columns} of ${size.columns}`,
  ].filter(Boolean);
  return (
    <>
      <div
        role="img"
        aria-label={`${block}, with the cells that are used lit`}
        className={styles.grid}
        style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 44px))` }}
      >
        {cells.flat().map(({ value, isUsed, isWinner }, i) => (
          <span key={i} className={mergeClasses(styles.cell, isUsed && styles.used, isWinner && styles.winner)}>
            {columns <= MOST_WITH_NUMBERS && brief(value)}
          </span>
        ))}
      </div>
      {part.length > 0 && <Hint>Showing {part.join(", and ")}.</Hint>}
    </>
  );
}

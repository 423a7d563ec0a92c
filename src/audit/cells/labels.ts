// What the author calls a cell: the text beside it, or at the head of its column or row.
import { type FormulaGraph } from "../../formulas/graph";
import { cellsOf, type SheetCell } from "../../formulas/workbook-snapshot";

/** Longer text is a note or a title. */
const LONGEST_LABEL = 40;
const MOST_BLANKS = 1;
/** The rows and columns in which a sheet's settings are looked for. */
const TOP_SIZE = 20;

export type LabelAxis = "row" | "column";

function textBefore(
  graph: FormulaGraph,
  cell: SheetCell,
  axis: LabelAxis,
  furthest = cell[axis],
): { text: string; distance: number } | undefined {
  for (let distance = 1, blanks = 0; distance <= Math.min(furthest, cell[axis]) && blanks <= MOST_BLANKS; distance++) {
    const value = graph.shown({ ...cell, [axis]: cell[axis] - distance });
    const text = typeof value === "string" ? value.replace(/\s+/g, " ").replace(/^ |[ =:]+$/g, "") : undefined;
    // An arrow or a rule between cells names nothing.
    if (text && /[\p{L}\p{N}]/u.test(text)) return text.length <= LONGEST_LABEL ? { text, distance } : undefined;
    blanks = value === null ? blanks + 1 : 0;
  }
  return undefined;
}

/** `along` is the way that the iterations run, if the cell is one of a series. */
export function cellLabelOf(graph: FormulaGraph, cell: SheetCell, along?: LabelAxis): string | undefined {
  const above = textBefore(graph, cell, "row");
  // The nearer text wins, which saves a search along a wide table.
  const left = textBefore(graph, cell, "column", along === "column" ? undefined : above?.distance);
  const isBeside = (step: LabelAxis): boolean => typeof graph.shown({ ...cell, [step]: cell[step] + 1 }) === "number";
  if (
    along === "row" &&
    (isBeside("row") || (above?.distance ?? 1) > 1) &&
    !(left?.distance === 1 && !isBeside("column"))
  )
    return above?.text;
  if (along === "column" && (isBeside("column") || (left?.distance ?? 1) > 1) && left) return left.text;
  if (!above || !left) return (above ?? left)?.text;
  return left.distance < above.distance || (left.distance === above.distance && !isBeside("column"))
    ? left.text
    : above.text;
}

/** Labels only break ties between readings that the numbers allow. */
export const LABELS = {
  loss: /loss|c[ou]st|err|total|objective|entrop|verlust|fehler|perte|coût|p[eé]rd|galat|hata|[損损]失|[誤误]差|ошибк|потер|^e ?(²|\^2)$|\b(r?mse|sse|ssr|rss|b?ce|nll|[EJL][\d_]*|E_t)\b/i,
  /** Names that can only mean the loss. "Error" and "total" can mean other things. */
  onlyLoss: /^((total|mean|average) )?(loss|cost|r?mse|sse)( [EJL])?$/i,
  /** Training raises it. */
  reward: /likelihood|reward|profit|utility|\bLL\b/i,
  rate: /rate|^step|\bta(sa|xa|ux)\b|学[習习]率|скорост|шаг|^(lr|eta|alpha|[ηαμ])$/i,
  target: /target|desired|expected|actual|^soll|^[tyd][\d_]*$/i,
  derivative: /[∂∇]|grad|deriv|slope of|\b[dδ] ?\w+ ?\/ ?[dδ]|^[dg]_?[wb]/i,
};

export function isCalledRate(graph: FormulaGraph, cell: SheetCell): boolean {
  return LABELS.rate.test(cellLabelOf(graph, cell) ?? "");
}

/** The typed numbers at the top of a sheet that are called a rate. */
export function ratesAtTop(graph: FormulaGraph, sheet: number): SheetCell[] {
  return cellsOf(graph.clipped({ sheet, row: 0, column: 0, rows: TOP_SIZE, columns: TOP_SIZE })).filter(
    (cell) => typeof graph.shown(cell) === "number" && !graph.formulaAt(cell) && isCalledRate(graph, cell),
  );
}

/** Something that an example shows at the top of its first page, under its explanation. They stand side by side. */
export type Exhibit =
  /** The decision boundary of a network with two inputs and one output, as shaded cells. */
  | { kind: "boundary" }
  /** The loss chart. */
  | { kind: "curves" }
  /** A live, shaded copy of a block. With `words`, these formulas label both its axes, and every block's steps. */
  | { kind: "heatMap"; block: string; title?: string; words?: string[] }
  /** A column chart of a block's first column, against its row labels. */
  | { kind: "bars"; block: string; title: string }
  /** A named cell that is wide enough for words. It is boxed, to be typed in, unless it is a formula. */
  | { kind: "cell"; name: string; text: string; isFormula?: boolean; width?: number };

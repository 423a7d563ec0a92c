/** Something that an example shows at the top of its first page, under its explanation. They stand side by side. */
export type Exhibit =
  /** The decision boundary of a network with two inputs and one output, as shaded cells. */
  | { kind: "boundary" }
  /** The loss chart. */
  | { kind: "curves" }
  /** A live, shaded copy of a block. */
  | { kind: "heatMap"; block: string; title?: string }
  /** With a vocabulary: a cell to type in, which starts as `text`, and the likeliest tokens to follow it. */
  | { kind: "prompt"; text?: string }
  /** With a vocabulary: this step's sentence, and the probability that each of its tokens is given. */
  | { kind: "sentence" }
  /** With a vocabulary: a chart of each token's first two features. */
  | { kind: "embeddings" }
  /** A column chart of a block's first column, against its row labels. */
  | { kind: "bars"; block: string; title: string }
  /** A named cell that is wide enough for words. It is boxed, to be typed in, unless it is a formula. */
  | { kind: "cell"; name: string; text: string; isFormula?: boolean; width?: number };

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
  /** With a recurrent layer: a row for each step, and a column from each of these blocks, such as `cell` for cell_t1_h. */
  | { kind: "steps"; columns: { label: string; stem: string; column?: number }[] }
  /** The size of each hidden layer's delta, with the residuals' shortcuts and without them. */
  | { kind: "shortcuts" }
  /** The loss before and after the step, with the normalization layers and without them. */
  | { kind: "unnormalized" }
  /** The first rows of the input as pictures of this shape, each beside its output. The target follows the input. */
  | { kind: "reconstructions"; shape: [height: number, width: number] }
  /** A chart of each row at its two activations, if a hidden layer has two units. */
  | { kind: "codes" }
  /** An image to draw in, with its maps and probabilities. It starts with ink at each #. */
  | { kind: "drawing"; start: string[] }
  /** A column chart of a block's first column, against its row labels. */
  | { kind: "bars"; block: string; title: string }
  /** A named cell that is wide enough for words. It is boxed, to be typed in, unless it is a formula. */
  | { kind: "cell"; name: string; text: string; isFormula?: boolean; width?: number };

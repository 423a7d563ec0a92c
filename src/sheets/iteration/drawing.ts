// A picture to draw in. It goes through a forward pass of its own, to the first maps and each class's probability.
import { largestSize } from "../../core/matrix";
import { isCalculated } from "../../lesson/blocks/block";
import { formulaContent } from "../../lesson/blocks/formulas";
import { forwardBlocks, plainPass } from "../../lesson/blocks/forward-blocks";
import { type Design, inputShapeOf } from "../../lesson/design";
import type { Lesson } from "../../lesson/lesson";
import { shapesOf } from "../../network/forward-graph";
import { indexes } from "../../network/graph/text";
import { blockPanel } from "./block-panel";
import { copyOf, type Panel, plainPanel } from "./panels";
import { channelsOf } from "./pictures";

const DRAWING = "drawing";
const drawn = (name: string): string => `drawn_${name}`;

export interface Drawing {
  probabilities: Panel;
  /** The drawing, and then its maps. */
  pictures: Panel[];
  working: Panel[];
}

/** Any text is full ink, and so is the largest number, so that 1s, or pixels from 0 to 16 or 255, all suit the network. */
function pixelFormula(row: number, column: number, fullInk: number): string {
  const cell = `INDEX(${DRAWING},${row + 1},${column + 1})`;
  const share = `IF(ISNUMBER(${cell}),IF(${cell}>0,${cell}/MAX(${DRAWING}),0),IF(TRIM(${cell})="",0,1))`;
  return fullInk === 1 ? `=${share}` : `=${fullInk}*${share}`;
}

/** `start` has a string for each row, with a # for ink. */
export function drawingOf({ examples, labels }: Lesson, design: Design, start: readonly string[]): Drawing {
  const [[height, width], mapShape] = shapesOf(design.layers, inputShapeOf(design));
  const plain = plainPass(design);
  const input = { ...plain.input, name: drawn("input"), rows: { of: "rows", size: 1 } } as const;
  const pass = forwardBlocks(design, { ...plain, section: "support", input, result: drawn })
    .filter(isCalculated)
    .map((block) => ({ ...blockPanel(block, design, labels, formulaContent(block, design)), numberFormat: "0.00" }));
  const [maps, output] = ["hidden_activations", "output"].map((name): Panel => ({
    ...(pass.find((panel) => panel.name === drawn(name)) as Panel),
    pass: "forward",
  }));
  const fullInk = largestSize(examples.input);
  const pixels = indexes(design.inputs).map((pixel) => pixelFormula(Math.floor(pixel / width), pixel % width, fullInk));
  const drawing = plainPanel({
    name: DRAWING,
    title: "drawing: type 1 for ink, and delete to rub out",
    rows: height,
    columns: width,
    pass: "given",
    style: "givenPixels",
    content: { values: start.map((row) => [...row].map((mark) => (mark === "#" ? 1 : null))) },
  });
  return {
    probabilities: {
      ...copyOf(output),
      title: "How likely each digit is, for the drawing",
      equations: [],
      rowLabel: undefined,
      style: "pixels",
      numberFormat: "0%",
      shaded: true,
    },
    pictures: [drawing, ...channelsOf(maps, mapShape, "its map")],
    working: [
      plainPanel({
        name: input.name,
        title: input.name,
        equations: ["The drawing, row by row"],
        rows: 1,
        columns: design.inputs,
        content: { formulas: [pixels] },
      }),
      ...pass,
    ],
  };
}

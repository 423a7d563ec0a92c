// What a sheet with a vocabulary opens on: the prompt, this step's sentence, and the chart of the embeddings.
import type { Area } from "../../core/cells";
import type { ChartPlan, Content, Region } from "../../core/sheet/plan";
import { PALETTE } from "../../core/sheet/styles";
import type { Design } from "../../lesson/design";
import type { Exhibit } from "../../lesson/point";
import { VOCABULARY, type Vocabulary } from "../../lesson/text/vocabulary";
import { indexes } from "../../network/graph/text";
import type { Canvas } from "./canvas";
import type { Panel } from "./panels";
import { promptNote, promptWorking, ranked } from "./prompt-working";
import { textPixels } from "./text-size";
import { tokenIn, vocabularyPanel, wordPixels } from "./word-labels";

const WIDTHS = { prompt: 280, temperature: 70, word: 70, line: 700 };
const WIDEST_PROMPT = 460;
/** The prompt's type against the page's. */
const PROMPT_SCALE = 1.2;
const FIGURE_HEIGHT = 22;
const ARROW_WIDTH = 14;
const LIKELIEST = 5;
/** More would be a blur. The vocabulary starts with the commonest. */
const MOST_PLOTTED = 24;

const formula = (text: string): Content => ({ formulas: [[text]] });

/** Puts merged cells side by side. */
function lineOn(canvas: Canvas, row: number): (width: number, region: Omit<Region, "area">, name?: string) => Area {
  let column = 1;
  return (width, region, name) => {
    const area = { row, column, rows: 1, columns: canvas.endOf(column, width) - column };
    canvas.add({ ...region, area });
    canvas.claim(column, column + area.columns, width);
    if (name) canvas.name(name, { ...area, columns: 1 });
    column += area.columns;
    return area;
  };
}

/** Returns the row below it. */
function drawPrompt(canvas: Canvas, text: string, design: Design, vocabulary: Vocabulary, top: number): number {
  const [cells, shares] = [lineOn(canvas, top + 1), lineOn(canvas, top + 2)];
  const titled = ({ column }: Area, pass: "given" | "forward", title: string): void =>
    canvas.text({ row: top, column }, `${pass}Name`, title);
  const typed = {
    style: "givenWords",
    numberFormat: "@",
    content: { values: [[text || null]] },
  } satisfies Partial<Region>;
  const width = Math.min(WIDEST_PROMPT, Math.max(WIDTHS.prompt, Math.ceil(textPixels(text) * PROMPT_SCALE)));
  titled(cells(width, typed, "prompt"), "given", "prompt: type the start of a sentence");
  const temperature = cells(WIDTHS.temperature, { style: "givenWords", content: { values: [[1]] } }, "temperature");
  titled(temperature, "given", "temperature");
  const noted = temperature.column + temperature.columns - 1;
  const note = formula(promptNote(design, vocabulary));
  canvas.name("prompt_note", {
    ...shares(canvas.widthBetween(1, 1 + noted), { style: "warningWords", content: note }),
    columns: 1,
  });
  for (const line of [cells, shares]) line(1, { style: "plain" });
  for (const rank of indexes(Math.min(LIKELIEST, vocabulary.tokens.length)).map((i) => i + 1)) {
    const word = { style: "nextWord", content: formula(ranked(VOCABULARY, rank)) } as const;
    const area = cells(WIDTHS.word, word, rank === 1 ? "next_word" : undefined);
    if (rank <= 2) titled(area, "forward", rank === 1 ? "next_word" : "and the next likeliest");
    const share = formula(ranked("next_probabilities", rank));
    shares(canvas.widthBetween(area.column, area.column + area.columns), {
      style: "nextShare",
      numberFormat: "0.0%",
      content: share,
    });
  }
  canvas.setHeight(top + 1, FIGURE_HEIGHT);
  return canvas.spacer(top + 3);
}

/** Returns the row below it. */
function drawSentence(canvas: Canvas, design: Design, { unit }: Vocabulary, row: number): number {
  const tokens = indexes(design.inputs).map((step) => tokenIn("input", 0, step));
  const text = `="This step learns from:  "&${tokens.join(unit === "words" ? '&" "&' : "&")}`;
  lineOn(canvas, row)(WIDTHS.line, { style: "figure", content: formula(text) });
  canvas.setHeight(row, FIGURE_HEIGHT);
  return row + 1;
}

/** At each step of the sentence, the probability that the network gives to what does come next. */
function chancesPanel({ inputs: steps }: Design, vocabulary: Vocabulary): Panel {
  const next = (step: number): string => `INDEX(target,1,${step + 1})`;
  return {
    title: "Chance given",
    equations: [],
    rows: steps,
    columns: 1,
    rowLabel: (step) => `guess ${step + 1}`,
    rowLabelFormula: (step) =>
      `=IF(${next(step)}=0,"",${tokenIn("input", 0, step)}&" → "&${tokenIn("target", 0, step)})`,
    rowLabelWidth: 2 * wordPixels(vocabulary) + ARROW_WIDTH,
    pass: "forward",
    style: "pixels",
    numberFormat: "0%",
    cellWidth: 35,
    content: {
      formulas: indexes(steps).map((step) => [`=IF(${next(step)}=0,"",INDEX(output,${step + 1},${next(step)}))`]),
    },
  };
}

/** Each token at its first two features. */
function embeddingChart(canvas: Canvas, { tokens }: Vocabulary): Omit<ChartPlan, "area"> {
  const [x, y] = [0, 1].map((column) => canvas.columnOf("W_h", column));
  const series = tokens.slice(0, MOST_PLOTTED).map((name, i) => {
    const cell = { row: x.row + i, rows: 1 };
    return { name, x: { ...x, ...cell }, y: { ...y, ...cell }, color: PALETTE.blue, mark: "points" as const };
  });
  const title = tokens.length > MOST_PLOTTED ? `The first ${MOST_PLOTTED} rows of W_h` : "The rows of W_h";
  return { kind: "scatter", title, xTitle: "f1", yTitle: "f2", series, labelsPoints: true };
}

export interface LanguageExhibits {
  /** Draws what goes above the other exhibits, and returns the row below it. */
  draw(canvas: Canvas, top: number): number;
  /** These stand beside the heat maps. */
  panels: Panel[];
  chart(canvas: Canvas): Omit<ChartPlan, "area">;
  working: Panel[];
}

export function languageExhibits(point: readonly Exhibit[], design: Design, vocabulary: Vocabulary): LanguageExhibits {
  const prompt = point.find((exhibit) => exhibit.kind === "prompt");
  const hasSentence = point.some(({ kind }) => kind === "sentence");
  return {
    draw(canvas, top) {
      const row = prompt ? drawPrompt(canvas, prompt.text ?? "", design, vocabulary, top) : top;
      return hasSentence ? drawSentence(canvas, design, vocabulary, row) : row;
    },
    panels: hasSentence ? [chancesPanel(design, vocabulary)] : [],
    chart: (canvas) => embeddingChart(canvas, vocabulary),
    working: [vocabularyPanel(vocabulary), ...(prompt ? promptWorking(design, vocabulary) : [])],
  };
}

// The formulas from a typed prompt to each next token's probability. They split it as `readPrompt` does. Text is only
// ever matched by FIND, which has no wildcards, and no text function is given an array, which only Excel would take.
import { type Area, cellAddress } from "../../core/cells";
import type { Content } from "../../core/sheet/plan";
import { isCalculated } from "../../lesson/blocks/block";
import { formulaContent } from "../../lesson/blocks/formulas";
import { forwardBlocks, plainPass } from "../../lesson/blocks/forward-blocks";
import type { Design } from "../../lesson/design";
import { LEAST_TEMPERATURE } from "../../lesson/text/generate";
import {
  BOUNDARY,
  BOUNDARY_NUMBER,
  breaksOf,
  longestToken,
  READ_AS,
  SPACE,
  tokenNoun,
  VOCABULARY,
  type Vocabulary,
} from "../../lesson/text/vocabulary";
import { indexes } from "../../network/graph/text";
import { PERCENT } from "../number-formats";
import { blockPanel } from "./block-panel";
import { type Panel, plainPanel } from "./panels";
import { wordLabels } from "./word-labels";

/** The columns of prompt_split. After them comes one for each length of token that is tried. */
const SPLIT = ["rest", "length", "token", "number", "count", "unknown"] as const;
type SplitColumn = (typeof SPLIT)[number];

const splitCell = (row: number | string, column: SplitColumn): string =>
  `INDEX(prompt_split,${row},${SPLIT.indexOf(column) + 1})`;
const keyFormula = (text: string): string => `SUBSTITUTE(LOWER(${text}),"ς","σ")`;

function cellPanel(name: string, caption: string, content: Content): Panel {
  return plainPanel({ name, title: name, equations: [caption], rows: 1, columns: 1, content });
}

function formulaPanel(name: string, caption: string, formula: string): Panel {
  return cellPanel(name, caption, { formulas: [[`=${formula}`]] });
}

/** What stands between tokens in prompt_keys: whichever of the two spaces prompt_text never holds. */
function separatorOf({ unit }: Vocabulary): string {
  return unit === "words" ? `"${SPACE}"` : '" "';
}

function textPanels(vocabulary: Vocabulary): Panel[] {
  const typed = keyFormula(READ_AS.reduce((text, [from, to]) => `SUBSTITUTE(${text},"${from}","${to}")`, 'prompt&""'));
  // Among letters a last space counts, so a mark keeps TRIM from taking it.
  const letters = `SUBSTITUTE(SUBSTITUTE(TRIM(${typed}&"${BOUNDARY}"),"${BOUNDARY}","")," ","${SPACE}")`;
  const separator = separatorOf(vocabulary);
  const keys = keyFormula(`TEXTJOIN(${separator},FALSE,${VOCABULARY})`);
  return [
    formulaPanel("prompt_text", "The prompt, in lower case", vocabulary.unit === "words" ? `TRIM(${typed})` : letters),
    formulaPanel("prompt_keys", "The vocabulary, likewise", `${separator}&${keys}&${separator}`),
    cellPanel("prompt_breaks", "A token may end beside these", { values: [[breaksOf(vocabulary)]] }),
  ];
}

/** Each row reads the one above it, so they use addresses: the block's own name would be a circular reference. */
function splitPanel(vocabulary: Vocabulary, rows: number): Panel {
  const [longest, separator] = [longestToken(vocabulary), separatorOf(vocabulary)];
  const place = (text: string): string => `FIND(${separator}&${text}&${separator},prompt_keys)`;
  const rowAt = (area: Area, row: number): string[] => {
    const at = (column: number, up = 0): string =>
      cellAddress({ row: area.row + row - up, column: area.column + column });
    const [rest, length, token, number] = indexes(4).map((column) => at(column));
    const above = (column: SplitColumn): string => at(SPLIT.indexOf(column), 1);
    const tried = `${at(SPLIT.length)}:${at(SPLIT.length + longest - 1)}`;
    const isBreak = (back: number): string => `ISNUMBER(FIND(LEFT(RIGHT(${rest},${back}),1),prompt_breaks))`;
    const own: Record<SplitColumn, string> = {
      rest: row === 0 ? "prompt_text" : `TRIM(LEFT(${above("rest")},LEN(${above("rest")})-${above("length")}))`,
      length: `IF(${rest}="",0,IF(MAX(${tried})>0,MAX(${tried}),IFERROR(MATCH(0,${tried},0),${longest})))`,
      token: `RIGHT(${rest},${length})`,
      number: `IF(MAX(${tried})>0,${place(token)}-LEN(SUBSTITUTE(LEFT(prompt_keys,${place(token)}),${separator},"")),0)`,
      count: `${row === 0 ? "" : `${above("count")}+`}IF(${length}>0,1,0)`,
      unknown: `IF(AND(${length}>0,${number}=0)," “"&${token}&"”","")${row === 0 ? "" : `&${above("unknown")}`}`,
    };
    const trials = indexes(longest).map((i) => {
      const fits = `AND(LEN(${rest})>${i},OR(LEN(${rest})=${i + 1},${isBreak(i + 1)},${isBreak(i + 2)}))`;
      return `IF(${fits},IF(ISNUMBER(${place(`RIGHT(${rest},${i + 1})`)}),${i + 1},0),-1)`;
    });
    return [...SPLIT.map((column) => own[column]), ...trials].map((formula) => `=${formula}`);
  };
  return plainPanel({
    name: "prompt_split",
    title: "prompt_split",
    equations: [
      "From the end, each row takes the longest known token. Under each length: itself if known, 0 if not, −1 inside a word",
    ],
    rows,
    columns: SPLIT.length + longest,
    columnLabel: (column) => SPLIT[column] ?? String(column - SPLIT.length + 1),
    content: undefined,
    contentAt: (area) => ({ formulas: indexes(rows).map((row) => rowAt(area, row)) }),
  });
}

function passPanels(design: Design, vocabulary: Vocabulary): Panel[] {
  const steps = design.inputs;
  const pass = plainPass(design);
  const input = { ...pass.input, name: "prompt_input", rows: { of: "rows", size: 1 } } as const;
  const blocks = forwardBlocks(design, { ...pass, section: "support", input, result: (name) => `prompt_${name}` });
  const number = (step: number): string =>
    step === 0 ? `${BOUNDARY_NUMBER}` : `IF(prompt_count<${step},0,${splitCell(`prompt_count-${step - 1}`, "number")})`;
  // The softmax is worked again at the temperature, so the pass stops at its sums.
  const toSums = blocks.slice(0, 1 + blocks.findIndex(({ name }) => name === "prompt_w_output"));
  return [
    formulaPanel("prompt_count", "The tokens read", splitCell(steps - 1, "count")),
    plainPanel({
      name: input.name,
      title: input.name,
      equations: ["Their numbers. 0 is padding, or unknown"],
      rows: 1,
      columns: steps,
      content: { formulas: [indexes(steps).map((step) => `=${number(step)}`)] },
    }),
    ...toSums.filter(isCalculated).map((block) => ({
      ...blockPanel(block, design, {}, formulaContent(block, design)),
      columnLabel: wordLabels(block, design, vocabulary).columnLabel,
      numberFormat: "0.00",
    })),
  ];
}

function nextPanels({ tokens }: Vocabulary): Panel[] {
  const column = (name: string, caption: string, formula: (row: number) => string, numberFormat?: string): Panel =>
    plainPanel({
      name,
      title: name,
      equations: [caption],
      rows: tokens.length,
      columns: 1,
      rowLabel: (row) => tokens[row],
      numberFormat,
      content: { formulas: indexes(tokens.length).map((row) => [`=${formula(row + 1)}`]) },
    });
  const sum = (row: number): string => `INDEX(next_sums,${row},1)`;
  const equalsAbove = (row: number): string =>
    `SUMPRODUCT((next_sums=${sum(row)})*(ROW(next_sums)<MIN(ROW(next_sums))+${row}))`;
  return [
    column("next_sums", "The last step's sums", (row) => `INDEX(prompt_w_output,prompt_count+1,${row})`, "0.00"),
    column(
      "next_weights",
      "exp((sum − largest) / temperature)",
      (row) => `EXP(MAX(-700,(${sum(row)}-MAX(next_sums))/MAX(temperature,${LEAST_TEMPERATURE})))`,
      "0.000",
    ),
    column("next_probabilities", "Their shares", (row) => `INDEX(next_weights,${row},1)/SUM(next_weights)`, PERCENT),
    column("next_ranks", "1 is the likeliest", (row) => `SUMPRODUCT((next_sums>${sum(row)})*1)+${equalsAbove(row)}`),
  ];
}

export function promptWorking(design: Design, vocabulary: Vocabulary): Panel[] {
  return [
    ...textPanels(vocabulary),
    splitPanel(vocabulary, design.inputs - 1),
    ...passPanels(design, vocabulary),
    ...nextPanels(vocabulary),
  ];
}

/** The formula for the entry of `column` that belongs to the token of this rank. */
export function ranked(column: string, rank: number): string {
  return `=INDEX(${column},MATCH(${rank},next_ranks,0),1)`;
}

/** The formula that says what could not be read. */
export function promptNote(design: Design, { unit }: Vocabulary): string {
  const last = design.inputs - 1;
  const unknown = splitCell(last, "unknown");
  const notes = [
    `IF(${unknown}="","","Unknown ${tokenNoun(unit)}, read as a blank:"&${unknown}&". ")`,
    `IF(LEN(${splitCell(last, "rest")})>${splitCell(last, "length")},"It reads only the last ${last}. ","")`,
    `IF(ISNUMBER(temperature),IF(temperature<0,"A temperature below 0 counts as 0.",""),"The temperature is not a number, so it counts as 0.")`,
  ];
  return `=${notes.join("&")}`;
}

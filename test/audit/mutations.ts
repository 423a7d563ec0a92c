// Makes random edits to sound sheets, and scores what the check says of them. IronCalc supplies every number.
import { tokenize } from "@borgar/fx";
import { cellAddress } from "../../src/core/cells";
import { seededRandom } from "../../src/core/random";
import { formulaOf } from "../../src/formulas/formula";
import { generated, isFormula, type Place, type Sheets, type Subject } from "./subjects";
import { audited, cellAt, workbookOf } from "./workbooks";

/** Each changes one token, or a few beside it, if it can. `at` is the token's place. */
const EDITS: Record<string, (tokens: string[], at: number, choice: number) => void> = {
  "a neighbouring cell"(tokens, at, choice) {
    const [, sheet = "", column, row] = /^(.*!)?(\$?)[A-Z]+(\$?)\d+$/.exec(tokens[at]) ?? [];
    if (column === undefined) return;
    const cell = cellAt(tokens[at].slice(sheet.length));
    const [down, across] = [
      [0, 1],
      [0, -1],
      [1, 0],
      [-1, 0],
      [0, 2],
      [0, -2],
      [2, 0],
      [-2, 0],
    ][choice % 8];
    if (cell.row + down < 0 || cell.column + across < 0) return;
    tokens[at] =
      sheet +
      cellAddress({ row: cell.row + down, column: cell.column + across }).replace(
        /(\D+)(\d+)/,
        (_, a, b) => column + a + row + b,
      );
  },
  "another operator"(tokens, at, choice) {
    const isBinary = at > 1 && !"(,^*".includes(tokens[at - 1]);
    if (isBinary && /^[-+*/]$/.test(tokens[at])) tokens[at] = "+-*/".replace(tokens[at], "")[choice % 3];
  },
  "a part left out"(tokens, at) {
    if (/^[+*]$/.test(tokens[at]) && /[A-Z]\$?\d+$/.test(tokens[at + 1])) tokens[at] = tokens[at + 1] = "";
  },
  "a lost minus"(tokens, at) {
    if (tokens[at] === "-" && "=(".includes(tokens[at - 1])) tokens[at] = "";
  },
  "lost brackets"(tokens, at) {
    if (tokens[at] !== "(" || /^[A-Z]+$/.test(tokens[at - 1])) return;
    let end = at;
    for (let depth = 1; depth > 0;) depth += { "(": 1, ")": -1 }[tokens[++end]] ?? 0;
    tokens[at] = tokens[end] = "";
  },
  "another number"(tokens, at, choice) {
    if (/^[\d.]+$/.test(tokens[at])) tokens[at] = `${[1, 2, 3, 0.5][choice % 4]}`;
  },
  "a $ lost or added"(tokens, at) {
    if (/^\$?[A-Z]{1,3}\$?\d+$/.test(tokens[at]))
      tokens[at] = tokens[at].includes("$")
        ? tokens[at].replaceAll("$", "")
        : tokens[at].replace(/(\D+)(\d+)/, "$$$1$$$2");
  },
  "a lost reference"(tokens, at, choice) {
    if (/[A-Z]\$?\d+$/.test(tokens[at]) && choice % 4 === 0) tokens[at] = "#REF!";
  },
};

/** Edits one cell, or a run from its first or a later cell on. Returns the cells, or nothing if the edit had no place. */
export function mutate(
  sheets: Sheets,
  { runs }: Subject,
  random: () => number,
): { places: Place[]; what: string } | undefined {
  const below = (count: number) => Math.floor(random() * count);
  const run = runs[below(runs.length)];
  const [scope, start] = [random(), below(run.length)];
  const places = scope < 0.4 ? [run[start]] : run.slice(scope < 0.85 ? 0 : start);
  const [[sheet, address]] = places;
  const first = sheets[sheet][address];
  if (!isFormula(first)) return undefined;
  if (places.length === 1 && random() < 0.12) {
    sheets[sheet][address] = [0.25, 0.25, "n/a", "=NA()"][below(4)];
    return { places, what: `${address} ${first} → ${sheets[sheet][address]}` };
  }
  const tokensOf = (text: string) => tokenize(text, { negativeNumbers: false }).map(({ value }) => value);
  const kinds = [...Object.keys(EDITS), "a neighbouring cell", "another operator"];
  const [kind, at, choice] = [kinds[below(kinds.length)], 1 + below(tokensOf(first).length - 1), below(24)];
  const edited = (text: string) => {
    const tokens = tokensOf(text);
    EDITS[kind](tokens, at, choice);
    return tokens.join("");
  };
  if (edited(first) === first) return undefined;
  const [before, after] = [first, edited(first)].map((text) => formulaOf(text, cellAt(address)));
  const copies = places.filter(
    ([own, cell]) =>
      isFormula(sheets[own][cell]) && tokensOf(sheets[own][cell] as string).length === tokensOf(first).length,
  );
  for (const [own, cell] of copies) {
    const isFilled = before.textAt(cellAt(cell)) === sheets[own][cell];
    sheets[own][cell] = isFilled ? after.textAt(cellAt(cell)) : edited(sheets[own][cell] as string);
  }
  return { places: copies, what: `${address} and ${copies.length - 1} more: ${first} → ${edited(first)}` };
}

async function numbersOf(sheets: Sheets, runs: Place[][]) {
  const workbook = await workbookOf(sheets);
  const read = (await workbook.readWorkbook()).sheets;
  return {
    workbook,
    numbers: runs.flat().map(([sheet, address]) => read.find(({ name }) => name === sheet)!.value(cellAt(address))),
  };
}

const areSame = (a: unknown[], b: unknown[]) =>
  a.every(
    (value, index) =>
      typeof b[index] === "number" &&
      Math.abs((value as number) - (b[index] as number)) <= 1e-9 * Math.abs(value as number) + 1e-15,
  );

export type Outcome = "placed" | "can't tell" | "misplaced" | "passed" | "harmed";

/** Undefined if no edit was found that changes a number. */
export async function trial(
  seed: number,
  edits: number,
  subjectOf = generated,
  edit = mutate,
): Promise<{ outcome: Outcome; story: string; isCorrected: boolean; sheets: Sheets } | undefined> {
  const subject = await subjectOf(seed);
  const random = seededRandom(7919 * seed + edits);
  const { numbers: original } = await numbersOf(subject.sheets, subject.runs);
  for (let attempt = 0; attempt < 5; attempt++) {
    const sheets = structuredClone(subject.sheets);
    const made: NonNullable<ReturnType<typeof mutate>>[] = [];
    while (made.length < edits) made.push(...[edit(sheets, subject, random) ?? []].flat());
    const { workbook, numbers } = await numbersOf(sheets, subject.runs);
    if (areSame(original, numbers)) continue;
    const { networks, findings, verdicts } = await audited(workbook);
    const infos = await workbook.listSheets();
    const corrected = structuredClone(sheets);
    for (const { area, after, sheetId } of findings.flatMap(({ changes }) => changes)) {
      const { name } = infos.find(({ id }) => id === sheetId)!;
      corrected[name][cellAddress(area)] = "formula" in after ? after.formula : (after.value as number);
    }
    const isCorrected = findings.some(({ changes }) => changes.length > 0);
    const isEdited = ({ sheet, area }) =>
      made.some(({ places }) => places.some(([own, address]) => own === sheet && address === cellAddress(area)));
    let outcome: Outcome = findings.every(isEdited) ? "placed" : "misplaced";
    if (findings.length === 0)
      outcome = verdicts.includes("sound") && !verdicts.includes("unsure") ? "passed" : "can't tell";
    if (isCorrected && !areSame(original, (await numbersOf(corrected, subject.runs)).numbers)) outcome = "harmed";
    const said = [...networks.map(({ summary }) => summary), ...findings.map(({ message }) => message)];
    return {
      outcome,
      isCorrected,
      sheets,
      story: [`seed ${seed}: ${subject.name}`, ...made.map(({ what }) => what), ...said].join("\n  "),
    };
  }
  return undefined;
}

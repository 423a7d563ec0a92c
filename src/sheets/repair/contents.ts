// Puts back what a block should hold: its formula, its link, or the best number that is known for each bad cell.
import { type Area, type Cell, cellAddress } from "../../core/cells";
import type { Matrix } from "../../core/matrix";
import type { Content } from "../../core/sheet/plan";
import { cellIn, cellsIn, findArea, findCell, ifReadable, numbersIn, requireArea } from "../../core/sheet/reading";
import { SheetSettings } from "../../core/sheet/settings";
import type { StyleName } from "../../core/sheet/styles";
import { counted } from "../../core/wording";
import { type Block, type CalculatedBlock, isCalculated, readsDataSheet } from "../../lesson/blocks/block";
import { blocksOf } from "../../lesson/blocks/blocks";
import { formulaContents, historyContent, recordedContent } from "../../lesson/blocks/contents";
import { formulaContent } from "../../lesson/blocks/formulas";
import { startName } from "../../lesson/blocks/names";
import { isLinkedInChain, linkedSheet, linkFormula } from "../../lesson/chain";
import { scoresNow } from "../../lesson/check/data-sheet";
import { canRefill, isValidCell, leastOf, spelledNumber } from "../../lesson/check/givens";
import { isAnswer } from "../../lesson/check/judge";
import { type Negated, signedFormula } from "../../lesson/check/signs";
import { dataLinkContent, sheetReadBy } from "../../lesson/data-link";
import { STARTING_RATE } from "../../lesson/design";
import { readCurve, readExamples, readHistory, readIteration, readLayers } from "../../lesson/state";
import { drawnMasks } from "../../lesson/training-state";
import { stableRate } from "../../network/stable-rate";
import { cellStyle } from "../iteration/block-panel";
import type { RepairDraft } from "./draft";

/** A number for a cell, and where it came from, to complete "C7 in W_h is now 0.5, …". */
type Refill = [value: number, source: string];

function textbookContent({ design }: RepairDraft, block: CalculatedBlock): Content {
  return design.exercise?.blanks.includes(block.name) ? formulaContent(block, design) : formulaContents(design)(block);
}

export function styleOn(draft: RepairDraft, block: Block): StyleName {
  const isFormula =
    isCalculated(block) || readsDataSheet(block) || (draft.previous !== undefined && isLinkedInChain(block));
  const content = isFormula ? { arrayFormula: "" } : { values: [] };
  return cellStyle(block, draft.design, isAnswer({ design: draft.design, block }) ? undefined : content);
}

/** Whether it is a formula that the block was made with, in whichever of its cells. */
export function isOurFormula(draft: RepairDraft, block: Block, formula: string | undefined): boolean {
  if (formula === undefined || isAnswer({ design: draft.design, block })) return false;
  if (readsDataSheet(block)) return /^=(INDEX|ROWS|SUMPRODUCT)\(.*\)$/.test(formula) && !!sheetReadBy(formula);
  if (!isCalculated(block))
    return draft.previous !== undefined && linkedSheet(draft.sheet, block) === draft.previous && formula.includes("!");
  const firstRow = { ...block, rows: { ...block.rows, size: 1 } };
  const content = textbookContent(draft, firstRow);
  const ours = "formulas" in content ? content.formulas[0][0] : "arrayFormula" in content ? content.arrayFormula : "";
  // Formulas for single cells differ only in the row or the class that they pick.
  const pattern = (text: string): string => ("formulas" in content ? text.replace(/\d+/g, "#") : text).toLowerCase();
  return pattern(formula) === pattern(ours);
}

function overwrite(draft: RepairDraft, block: Block, content: Content): void {
  const area = requireArea(draft.sheet, block.name);
  for (const cell of cellsIn(area))
    if (!isOurFormula(draft, block, draft.sheet.formula(cell))) draft.keepCopy(cell, block.name);
  draft.apply({ kind: "write", area, content });
}

export function restoreFormula(draft: RepairDraft, block: CalculatedBlock, negated: Negated): void {
  const content = textbookContent(draft, block);
  const inOwnSigns = (formula: string): string => signedFormula(formula, block, negated);
  if ("arrayFormula" in content) content.arrayFormula = inOwnSigns(content.arrayFormula);
  if ("formulas" in content) content.formulas = content.formulas.map((row) => row.map(inOwnSigns));
  overwrite(draft, block, content);
}

function compactHistory(draft: RepairDraft, block: Block, area: Area): void {
  const { sheet } = draft;
  if (!findCell(area, (cell) => !isValidCell(sheet, block, area, cell))) return;
  numbersIn(sheet, area).forEach((point, row) => {
    if (!point.every(Number.isFinite))
      for (const column of [0, 1]) draft.keepCopy(cellIn(area, row, column), block.name);
  });
  draft.apply({ kind: "write", area, content: historyContent(readCurve(sheet, block.name)) });
  draft.notes.add(`${block.name} keeps its complete points.`);
}

function rateFor({ sheet, design }: RepairDraft): Refill {
  const first = ifReadable(() => new SheetSettings(sheet, "iteration").number(STARTING_RATE));
  if (first !== undefined) return [first, "the rate that the sheet was made with"];
  const stable = ifReadable(() =>
    stableRate({ ...design, layers: readLayers(sheet, design), learningRate: 0 }, readExamples(sheet, design)),
  );
  return stable === undefined ? [0, "as its value is lost"] : [stable, "a rate that trains stably, as its own is lost"];
}

/** `trained` holds a mask as drawn, or what training from the start again gave, if that agrees with the rest of the sheet. */
function refillFor(draft: RepairDraft, block: Block, row: number, column: number, trained?: Matrix): Refill {
  const { sheet } = draft;
  const numberIn = (name: string, down = row, across = column): number | undefined => {
    const area = findArea(sheet, name);
    const value = area && down < area.rows && across < area.columns ? sheet.value(cellIn(area, down, across)) : null;
    return typeof value === "number" ? value : undefined;
  };
  if (block.kind.role === "rate") return rateFor(draft);
  if (block.kind.role === "decay") return [draft.design.weightDecay ?? 0, "the decay that the sheet was made with"];
  if (block.kind.role === "mask" && trained) return [trained[row][column], "as the seed draws it"];
  if (block.kind.role === "count") {
    const last = ifReadable(() => readHistory(sheet).at(-1)?.iteration) ?? 0;
    return [Math.max(0, Math.round(last)), "where loss_history ends"];
  }
  if (trained) return [trained[row][column], "as training from the starting weights gives it"];
  const isUntrained = numberIn("iteration", 0, 0) === 0;
  if (block.kind.role === "state") return [0, `its starting value${isUntrained ? "" : ", as its trained one is lost"}`];
  const [twin, source] =
    block.kind.role === "start"
      ? [numberIn(block.parameter ?? ""), `its present value${isUntrained ? "" : ", as its first one is lost"}`]
      : [numberIn(startName(block.name)), `its starting value${isUntrained ? "" : ", as its trained one is lost"}`];
  return twin === undefined ? [0, "as its value is lost"] : [twin, source];
}

function refillCells(draft: RepairDraft, block: Block, area: Area, trained?: Matrix): void {
  const { sheet, design } = draft;
  const isBad = (cell: Cell): boolean =>
    !isValidCell(sheet, block, area, cell) && canRefill(sheet, design, block, area, cell);
  const cells = [...cellsIn(area)];
  const refills = cells.filter(isBad).map((cell) => {
    const spelled = spelledNumber(sheet.value(cell));
    const isUsable =
      spelled !== undefined &&
      spelled >= leastOf(block) &&
      (block.kind.role !== "count" || (Number.isInteger(spelled) && spelled >= 0));
    const [value, source]: Refill = isUsable
      ? [spelled, "as its text spelled"]
      : refillFor(draft, block, cell.row - area.row, cell.column - area.column, trained);
    draft.keepCopy(cell, block.name);
    return { cell, value, source };
  });
  if (refills.length === 0) return;
  const [{ cell, value, source }] = refills;
  const others =
    refills.length > 1
      ? ` ${counted(refills.length - 1, "more cell")} of it ${refills.length > 2 ? "were" : "was"} refilled too.`
      : "";
  draft.notes.add(`${cellAddress(cell)} in ${block.name} is now ${Number(value.toPrecision(6))}, ${source}.${others}`);

  // One edit for each run of cells down a column, so that the cells between them are not touched.
  const sorted = refills.sort((a, b) => a.cell.column - b.cell.column || a.cell.row - b.cell.row);
  for (let first = 0, end = 1; first < sorted.length; first = end++) {
    const start = sorted[first].cell;
    while (sorted[end]?.cell.column === start.column && sorted[end].cell.row === start.row + end - first) end++;
    const values = sorted.slice(first, end).map((refill) => [refill.value]);
    draft.apply({ kind: "write", area: { ...start, rows: values.length, columns: 1 }, content: { values } });
  }
}

function restoreDataLink(draft: RepairDraft, block: Block): void {
  const { data } = draft.sheet;
  const content = data && dataLinkContent(block, draft.design, data.name);
  if (!content) return;
  overwrite(draft, block, content);
  draft.notes.add(`${block.name} follows the sheet ${data.name} again.`);
}

/** The scores are of one moment, so all are recorded together. */
export function recordScores(draft: RepairDraft): void {
  const { sheet, design } = draft;
  const scores = scoresNow(sheet, design);
  for (const block of blocksOf(design)) {
    const [values, area] = [scores?.get(block.name), findArea(sheet, block.name)];
    if (!values || area?.rows !== block.rows.size || area.columns !== block.columns.size) continue;
    for (const cell of cellsIn(area))
      if (sheet.formula(cell) || sheet.value(cell) !== values[cell.row - area.row][cell.column - area.column])
        draft.keepCopy(cell, block.name);
    draft.apply({ kind: "write", area, content: recordedContent(values) });
    draft.notes.add("The scores are recorded again.");
  }
}

/** For a block that is not calculated. Its valid numbers stay as they are. */
export function restoreValues(draft: RepairDraft, block: Block, trained?: Matrix): void {
  const area = requireArea(draft.sheet, block.name);
  if (readsDataSheet(block)) restoreDataLink(draft, block);
  else if (block.kind.role === "history") compactHistory(draft, block, area);
  else if (block.kind.role === "mask") {
    const iteration = ifReadable(() => readIteration(draft.sheet)) ?? 0;
    refillCells(draft, block, area, drawnMasks(draft.design, iteration).get(block.name)!);
  } else if (draft.previous === undefined) refillCells(draft, block, area, trained);
  else {
    overwrite(draft, block, { arrayFormula: linkFormula(block, draft.previous) });
    draft.notes.add(`${block.name} follows the sheet ${draft.previous} again.`);
  }
}

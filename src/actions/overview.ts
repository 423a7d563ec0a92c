// What the pane shows of the active sheet.
import { sum } from "../core/matrix";
import { findArea, ifReadable } from "../core/sheet/reading";
import type { SheetInfo, SheetReading, WorkbookReader } from "../hosts/workbook";
import { type Design, isIterationSheet } from "../lesson/design";
import { overtypedHeadings, TITLE } from "../lesson/presentation";
import { readExamples, readHeldOut, readHistory, readLayers, readScalar } from "../lesson/state";
import { readVocabulary } from "../lesson/text/read-words";
import { VOCABULARY, type Vocabulary } from "../lesson/text/vocabulary";
import { type AnyLayer, isDense } from "../network/layers/kinds";
import { type Examples, type Layer, parameterCount } from "../network/network";
import type { LossPoint } from "../training/macro-job";
import { blocksNamed, isHeldOutRows, isProgress, isTrainingRows, type OpenSheet, openSheet } from "./open-sheet";

export { architectureOf, architectureText } from "../lesson/design";
export { unitPhrase } from "../lesson/blocks/names";
export { parameterCount, widthsOf } from "../network/network";
export { networkOutput } from "../network/reference";

export interface SheetWords {
  vocabulary: Vocabulary;
  /** As typed on the sheet, or "". */
  prompt: string;
  temperature: string;
  /** Absent while the scores are out of date. */
  bigramLoss?: number;
}

export interface Overview {
  sheetId: string;
  sheetName: string;
  design: Design;
  /** The sheet as it was just read. Absent if this overview reuses an earlier read. */
  opened?: OpenSheet;
  /** It is a later sheet of a chain, which follows the first and can't be trained itself. */
  isChained: boolean;
  /** A block's heading has been typed over. */
  hasOwnHeadings: boolean;
  /** Each of these is absent while its cells are not all numbers. The check says why. */
  layers?: AnyLayer[];
  iteration?: number;
  loss?: number;
  history?: LossPoint[];
  /** Only with a vocabulary. */
  words?: SheetWords;
  /** Only with two inputs, for the decision boundary. */
  examples?: Examples;
  heldOut?: Examples;
  /** Calculation is manual, and the sheet may be showing old results. */
  awaitsCalculation?: boolean;
}

/** Above this many cells, a sheet is not read in full each time that the selection moves. */
const CHEAP_CELLS = 5000;

function isCostly({ layers = [], examples, heldOut }: Overview): boolean {
  return (
    sum(layers.map(parameterCount)) + 3 * sum([examples, heldOut].map((rows) => rows?.input.length ?? 0)) > CHEAP_CELLS
  );
}

function headline({ sheet }: OpenSheet): Pick<Overview, "iteration" | "loss" | "awaitsCalculation"> {
  return {
    iteration: ifReadable(() => readScalar(sheet, "iteration")),
    loss: ifReadable(() => readScalar(sheet, "loss")),
    awaitsCalculation: (sheet as SheetReading).awaitsCalculation,
  };
}

const isWords = blocksNamed([VOCABULARY, "prompt", "temperature", "test_bigram_loss", "scores_status"]);

function wordsOn({ sheet, design }: OpenSheet): SheetWords {
  const typedIn = (name: string): string => {
    const area = findArea(sheet, name);
    const value = area && sheet.value(area);
    return typeof value === "string" || typeof value === "number" ? String(value) : "";
  };
  return {
    vocabulary: readVocabulary(sheet, design),
    prompt: typedIn("prompt"),
    temperature: typedIn("temperature"),
    bigramLoss: ifReadable(() =>
      readScalar(sheet, "scores_status") >= 0 ? readScalar(sheet, "test_bigram_loss") : undefined,
    ),
  };
}

export function denseLayers(layers: AnyLayer[]): Layer[] | undefined {
  return layers.every(isDense) ? layers : undefined;
}

/**
 * Undefined unless the active sheet is an iteration sheet. Pass the last overview as `recent` if no change has been
 * reported since, so that a large sheet need not be read again.
 */
export async function overview(
  workbook: WorkbookReader,
  sheets: readonly SheetInfo[],
  recent?: Overview,
): Promise<Overview | undefined> {
  const active = sheets.find((info) => info.active);
  if (!active || !isIterationSheet(active.names)) return undefined;
  if (recent?.sheetId === active.id && isCostly(recent)) {
    // A change that Excel didn't report still shows in these two cells.
    const now = headline(await openSheet(workbook, active.id, blocksNamed(["iteration", "loss"])));
    if (now.iteration === recent.iteration && now.loss === recent.loss)
      return { ...recent, ...now, sheetName: active.name, opened: undefined };
  }
  const { sheet, design } = await openSheet(workbook, active.id, isProgress, isWords);
  const rows =
    design.inputs === 2 && !design.tokens && !design.exercise
      ? await openSheet(workbook, sheet.id, isTrainingRows, isHeldOutRows)
      : undefined;
  const count = findArea(sheet, "iteration");
  return {
    sheetId: sheet.id,
    sheetName: sheet.name,
    design,
    opened: { sheet, design },
    isChained: !!count && !!sheet.formula(count)?.includes("!"),
    hasOwnHeadings: [...overtypedHeadings(sheet).keys()].some((name) => name !== TITLE),
    layers: ifReadable(() => readLayers(sheet, design)),
    ...headline({ sheet, design }),
    history: ifReadable(() => readHistory(sheet)),
    words: design.tokens && ifReadable(() => wordsOn({ sheet, design })),
    examples: rows && ifReadable(() => readExamples(rows.sheet, design)),
    heldOut: rows && design.heldOutRows > 0 ? ifReadable(() => readHeldOut(rows.sheet, design)) : undefined,
  };
}

// The verdicts on the blocks that rest on a data sheet: those that read it, and the scores of its rows.
import { type Area, type Cell, cellAddress } from "../../core/cells";
import { UserError } from "../../core/errors";
import type { Matrix } from "../../core/matrix";
import { cellsIn, describeContent, findArea, findCell, ifReadable, requireNumbers } from "../../core/sheet/reading";
import type { Block } from "../blocks/block";
import { checksumWithMargin, dataNames } from "../blocks/kinds/checksum";
import { sheetReadBy } from "../data-link";
import type { Design, LessonSheet } from "../design";
import { recordedScores } from "../recorded-scores";
import { readAllRows, readExamples, readNetwork, readScalar } from "../state";
import type { BlockVerdict } from "./findings";
import { spelledNumber } from "./givens";

const CLOSE = 1e-9;

/** What the macro would record now. Undefined while a weight or a row can't be read. */
export function scoresNow(sheet: LessonSheet, design: Design): Map<string, Matrix> | undefined {
  return ifReadable(() =>
    recordedScores(design, { network: readNetwork(sheet, design), ...readAllRows(sheet, design) }),
  );
}

/** What a block that reads the data sheet should show, with the size that its rounding scales with. */
function linkedValues(
  sheet: LessonSheet,
  design: Design,
  name: string,
): { values: Matrix; margin?: number } | undefined {
  const { data } = sheet;
  if (!data) return undefined;
  if (name === "data_rows") return { values: [[design.rows]] };
  if (name === "data_checksum") {
    const [checksum, margin] = checksumWithMargin(dataNames(design).map((block) => requireNumbers(data, block)));
    return { values: [[checksum]], margin };
  }
  const all = requireNumbers(data, name);
  const values = requireNumbers(sheet, "batch_rows").map(([row]) => all.at(row - 1) ?? []);
  return values.every((row) => row.length > 0) ? { values } : undefined;
}

function firstDifference(sheet: LessonSheet, area: Area, values: Matrix, margin = 0): Cell | undefined {
  return findCell(area, (cell) => {
    const [found, wanted] = [sheet.value(cell), values[cell.row - area.row]?.[cell.column - area.column]];
    if (!Number.isFinite(wanted)) return found !== null;
    return typeof found !== "number" || Math.abs(found - wanted) > margin + CLOSE * Math.abs(wanted);
  });
}

function wrong(sheet: LessonSheet, { name }: Block, cell: Cell, but: string): BlockVerdict {
  const formula = sheet.formula(cell);
  const content = formula ? `holds the formula ${formula.slice(0, 80)}` : describeContent(sheet.value(cell));
  const message = `${cellAddress(cell)} in ${name} ${content}, but ${but}.`;
  return { status: "wrong", finding: { block: name, cell, message, repairable: true } };
}

/** A fault in the data sheet itself is not this block's, and leaves it waiting. */
export function judgeDataLink(sheet: LessonSheet, design: Design, block: Block, area: Area): BlockVerdict {
  const { data } = sheet;
  if (!data) return { status: "waiting" };
  const expected = ifReadable(() => linkedValues(sheet, design, block.name));
  const cell =
    findCell(area, (cell) => sheetReadBy(sheet.formula(cell)) !== data.name) ??
    (expected && firstDifference(sheet, area, expected.values, expected.margin));
  if (cell) return wrong(sheet, block, cell, `it must follow the sheet ${data.name}, where the rows can be changed`);
  return { status: expected ? "right" : "waiting" };
}

/** The data sheet's numbers that are stored as text. */
export function spelledInData({ data }: LessonSheet, design: Design): { cell: Cell; value: number }[] {
  if (!data) return [];
  return dataNames(design)
    .flatMap((name) => findArea(data, name) ?? [])
    .flatMap((area) => [...cellsIn(area)])
    .flatMap((cell) => {
      const value = data.formula(cell) ? undefined : spelledNumber(data.value(cell));
      return value === undefined ? [] : { cell, value };
    });
}

/** The first fault in the data sheet. */
function dataSheetFault(sheet: LessonSheet, design: Design, block: Block): BlockVerdict | undefined {
  try {
    (design.scoring === "none" ? readExamples : readAllRows)(sheet, design);
    return undefined;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const { data } = sheet;
    const cell = data?.used && findCell(data.used, (cell) => cellAddress(cell) === error.place.cell);
    const repairable =
      !!cell && spelledInData(sheet, design).some((other) => cellAddress(other.cell) === error.place.cell);
    return {
      status: "wrong",
      finding: {
        block: block.name,
        message: error.message,
        cell,
        onSheet: data && { id: data.id, name: data.name },
        repairable,
      },
    };
  }
}

/** Scores that the sheet shows as out of date make no claim, so they pass. */
export function dataSheetJudge(sheet: LessonSheet, design: Design): (block: Block, area: Area) => BlockVerdict {
  const now = findArea(sheet, "scores_status") && scoresNow(sheet, design);
  const isCurrent = (ifReadable(() => readScalar(sheet, "scores_status")) ?? -1) >= 0;
  return (block, area) => {
    if (block.kind.role !== "score") {
      const fault = block.name === "data_rows" ? dataSheetFault(sheet, design, block) : undefined;
      return fault ?? judgeDataLink(sheet, design, block, area);
    }
    const scores = now?.get(block.name);
    if (!scores) return { status: "waiting" };
    // These two say what was scored, so they may rightly differ from what the sheet holds now.
    const isStamp = block.section === "support";
    const cell = isStamp
      ? findCell(area, (cell) => typeof sheet.value(cell) !== "number")
      : isCurrent && firstDifference(sheet, area, scores, 1e-12);
    if (cell) return wrong(sheet, block, cell, "that is not what the macro recorded");
    return { status: "right" };
  };
}

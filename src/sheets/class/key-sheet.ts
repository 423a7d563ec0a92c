// The lecturer's key: one row for each block of each variant, with what was given and what the answers are.
import { cellAddress } from "../../core/cells";
import { UserError } from "../../core/errors";
import { build, type Matrix, sum } from "../../core/matrix";
import type { Constant, SheetPlan } from "../../core/sheet/plan";
import { cellIn, notANumberMessage, requireArea } from "../../core/sheet/reading";
import { type Setting, SheetSettings } from "../../core/sheet/settings";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { type Block, blockCellCount, isGiven } from "../../lesson/blocks/block";
import { blocksOf } from "../../lesson/blocks/blocks";
import { workedOut } from "../../lesson/blocks/reference-values";
import { type Design, designFrom, designSettings } from "../../lesson/design";
import { solutionOf } from "../../lesson/exercise/solution";
import type { Variant } from "../../lesson/exercise/variant";
import { designOf, givenValues } from "../../lesson/lesson";
import { MAX_LIVE_CELLS } from "../../lesson/limits";
import type { GradeColumn } from "../../marking/class/grade-columns";
import type { Student } from "../../marking/class/student";
import type { Key, KeyEntry } from "../../marking/key";
import { iterationPlan } from "../iteration/layout";
import { Page } from "../page";
import { settingsPanel } from "../settings-panel";
import { freeSheetName } from "../sheet-names";
import { readClassList } from "./class-list-sheet";

/** The blocks of the key, one under another for each variant, each as many rows deep as on the student's sheet. */
function keyBlocks(design: Design): Block[] {
  return blocksOf(design).filter((block) => isGiven(block) || design.exercise?.blanks.includes(block.name));
}

/** Before the numbers come the variant, the student and the block's name. */
const LABEL_COLUMNS = 7;
/** The settings that list the grade book's columns. */
const [GRADED, UNGRADED] = ["graded column", "empty column"];
const VARIANT_WIDTH = 22;
const [VARIANT_COLUMN, STUDENT_COLUMN, BLOCK_COLUMN] = [0, 1, 4];

function keyRows({ student, lesson }: Variant<Student>, design: Design, width: number): Constant[][] {
  const givens = givenValues(lesson);
  const valuesOf = workedOut(design, blocksOf(design), (block) => givens.get(block.name));
  return keyBlocks(design).flatMap((block, index) =>
    (valuesOf(block.name) ?? []).map((values, row) => {
      const cells = new Array<Constant>(width).fill(null);
      if (row === 0) cells[BLOCK_COLUMN] = block.name;
      if (row === 0 && index === 0)
        [cells[VARIANT_COLUMN], cells[STUDENT_COLUMN]] = [lesson.exercise.variant, student.name || null];
      if (!values.every(Number.isFinite))
        throw new UserError("over-limit", `${block.name} is too large to calculate, so it has no answer.`, {
          block: block.name,
        });
      cells.splice(LABEL_COLUMNS, values.length, ...values);
      return cells;
    }),
  );
}

export function keyPlan(
  variants: readonly Variant<Student>[],
  seed: number | string,
  gradeColumns: readonly GradeColumn[],
  takenNames: readonly string[],
): SheetPlan {
  const [{ lesson }] = variants;
  const design = designOf(lesson);
  const blocks = keyBlocks(design);
  if (variants.length * sum(blocks.map(blockCellCount)) > MAX_LIVE_CELLS) {
    throw new UserError(
      "over-limit",
      `The key would have over ${MAX_LIVE_CELLS.toLocaleString("en")} numbers. Use fewer rows or students.`,
    );
  }
  const width = LABEL_COLUMNS + Math.max(...blocks.map((block) => block.columns.size));
  const values = variants.flatMap((variant) => keyRows(variant, design, width));

  const page = new Page(freeSheetName("Key", takenNames), Math.max(14, width + 1));
  page.title("Answer key");
  page.paragraph(
    "For each variant: what was given, then the answers. Marking takes the givens from here. Keep this file from students, " +
      "and the seed too: it makes this set again.",
  );
  page.gap();
  const columns = gradeColumns.map(({ header, hasGrades }): Setting => [hasGrades ? GRADED : UNGRADED, header]);
  page.panels([settingsPanel("key", [["seed", String(seed)], ...designSettings(design), ...columns])]);
  const headers = Object.assign(new Array<string>(width).fill(""), {
    [VARIANT_COLUMN]: "variant",
    [STUDENT_COLUMN]: "student",
    [BLOCK_COLUMN]: "block",
  });
  const table = {
    rows: values.length,
    columns: width,
    style: "plain",
    content: { values },
  } as const;
  page.panels([{ ...table, name: "variants", title: "variants", columnLabel: (column) => headers[column] }]);

  const plan = page.plan();
  const columnWidths = [...plan.columnWidths];
  columnWidths[page.areaOf("variants").column + VARIANT_COLUMN] = VARIANT_WIDTH;
  return { ...plan, columnWidths };
}

/** `index` is the variant's place in its set. */
export function solutionPlan(variant: Variant<Student>, index: number, takenNames: readonly string[]): SheetPlan {
  const name = index === 0 ? "Worked solution" : `Solution ${index + 1}`;
  return iterationPlan(solutionOf(variant), freeSheetName(name, takenNames));
}

/** A format 1 key has no class list, and knows its students by name alone. */
export function readKey(sheet: SheetSnapshot, classList?: SheetSnapshot): Key {
  const settings = new SheetSettings(sheet, "key");
  const design = designFrom(settings);
  const { exercise } = design;
  const blocks = keyBlocks(design);
  const depth = sum(blocks.map((block) => block.rows.size));
  const area = requireArea(sheet, "variants");
  if (!exercise || area.rows % depth !== 0)
    throw new UserError(
      "broken-sheet",
      `Rows have been added to the sheet ${sheet.name}, or deleted from it. Use the key as it was written.`,
      { sheet: sheet.name, block: "variants" },
    );

  const entries = new Map<string, KeyEntry>();
  for (let top = 0; top < area.rows; top += depth) {
    const textAt = (column: number): string => String(sheet.value(cellIn(area, top, column)) ?? "");
    const givens = new Map<string, Matrix>();
    let first = top;
    for (const block of blocks.filter(isGiven)) {
      const numberAt = (row: number, column: number): number => {
        const cell = cellIn(area, first + row, LABEL_COLUMNS + column);
        const value = sheet.value(cell);
        if (typeof value !== "number")
          throw new UserError("broken-sheet", notANumberMessage(sheet, "the key", cell), {
            sheet: sheet.name,
            cell: cellAddress(cell),
            block: "variants",
          });
        return value;
      };
      givens.set(block.name, build(block.rows.size, block.columns.size, numberAt));
      first += block.rows.size;
    }
    entries.set(textAt(VARIANT_COLUMN), { student: textAt(STUDENT_COLUMN), givens });
  }
  const listed = classList && readClassList(classList);
  const roster = new Map(
    [...entries].map(([variant, { student }]) => [variant, listed?.get(variant) ?? { name: student }]),
  );
  const gradeColumns = [GRADED, UNGRADED].flatMap((key) =>
    settings.list(key).map((header) => ({ header, hasGrades: key === GRADED })),
  );
  return { design: { ...design, exercise }, entries, roster, gradeColumns };
}

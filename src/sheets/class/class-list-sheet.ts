// The key's list of who has which variant. The lecturer may sort it, correct it and fill it in.
import type { SheetPlan } from "../../core/sheet/plan";
import { requireArea, valuesIn } from "../../core/sheet/reading";
import type { SheetSnapshot } from "../../core/sheet/snapshot";
import { labelOf } from "../../data/parse/labels";
import { cleanId, DETAIL_HEADERS, DETAILS, type Student } from "../../marking/class/student";
import { tablePlan } from "../table-plan";

export const CLASS_LIST_NAME = "gridprop_class_list";

const FAMILY_NAME = "family name";

export interface Handout {
  variant: string;
  file: string;
  student: Student;
}

export function classListPlan(handouts: readonly Handout[], takenNames: readonly string[]): SheetPlan {
  const header = ["variant", "file", "student", ...DETAILS.map((detail) => DETAIL_HEADERS[detail]), FAMILY_NAME];
  const rows = handouts.map(({ variant, file, student }) =>
    [variant, file, student.name, ...DETAILS.map((detail) => student[detail]), student.familyName].map(
      (text) => text || null,
    ),
  );
  const area = { row: 0, column: 0, rows: rows.length + 1, columns: header.length };
  const plan = tablePlan("Class list", [header, ...rows], takenNames);
  // As text, so that an ID that is typed in later keeps its leading zeros.
  const regions = plan.regions.map((region) => ({ ...region, numberFormat: "@" }));
  return { ...plan, regions, names: [{ name: CLASS_LIST_NAME, area }] };
}

/** By variant. */
export function readClassList(sheet: SheetSnapshot): Map<string, Student> {
  const [header, ...rows] = valuesIn(sheet, requireArea(sheet, CLASS_LIST_NAME)).map((cells) => cells.map(labelOf));
  return new Map(
    rows.map((cells) => {
      const under = (name: string): string => cells[header.indexOf(name)] ?? "";
      const details = [
        ...DETAILS.map((detail) => [detail, cleanId(under(DETAIL_HEADERS[detail]))]),
        ["familyName", under(FAMILY_NAME)],
      ].filter(([, text]) => text);
      return [under("variant"), { name: under("student"), ...Object.fromEntries(details) }];
    }),
  );
}

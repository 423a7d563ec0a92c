import { parseA1Range } from "@borgar/fx";
import { auditWorkbook } from "../../src/audit/audit";
import type { AuditChoices } from "../../src/audit/result";
import { cellAddress } from "../../src/core/cells";
import { runToEnd } from "../../src/core/task";
import { createEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import { blankSheet, writeContent } from "../../src/hosts/stored/sheet";
import type { WorkbookReader } from "../../src/hosts/workbook";

/** By address. Text that starts with "=" is a formula, which spills if it gives an array. */
export type Cells = Record<string, string | number>;

export function cellAt(address: string) {
  const { top, left } = parseA1Range(address)!;
  return { row: top!, column: left! };
}

/** IronCalc calculates it. */
export async function workbookOf(sheets: Record<string, Cells>, workbook = createEmbeddedWorkbook()) {
  const { book } = await workbook;
  const ids = Object.keys(sheets).map((name) => book.add((id) => blankSheet(id, name)));
  Object.values(sheets).forEach((cells, index) =>
    book.edit(ids[index], (sheet) => {
      for (const [address, entry] of Object.entries(cells)) {
        const text = String(entry);
        const content = text.startsWith("{=")
          ? { arrayFormula: text.slice(1, -1) }
          : text.startsWith("=")
            ? { formulas: [[text]] }
            : { values: [[entry]] };
        writeContent(sheet, { ...cellAt(address), rows: 1, columns: 1 }, content);
      }
    }),
  );
  book.select(ids[0]);
  return workbook;
}

export async function audited(reader: WorkbookReader, choices: AuditChoices = {}) {
  const workbook = await reader.readWorkbook();
  const networks = runToEnd(auditWorkbook({ workbook, sheetIds: workbook.sheets.map(({ id }) => id), choices }));
  const findings = networks.flatMap((network) => network.findings);
  return {
    networks,
    findings,
    verdicts: networks.map(({ verdict }) => verdict),
    cells: findings.map(({ area }) => cellAddress(area)),
  };
}

// No library writes all that a sheet needs: dynamic arrays with typed results, sheet-scoped names, charts and print set-up.
import { absoluteAddress, quotedSheet } from "../../core/cells";
import type { DefinedName, StoredSheet, StoredWorkbook } from "../stored/sheet";
import { formulaForFile, withEscapes } from "./file-syntax";
import { RichErrorWriter } from "./rich-errors";
import { numberErrors, rowsXml } from "./write-cells";
import { drawingPart } from "./write-charts";
import { metadataParts } from "./write-metadata";
import { NAMESPACES, type Part, relationshipId, writePackage } from "./write-package";
import { sheetXml } from "./write-sheet";
import { StyleWriter } from "./write-styles";
import { tag } from "./xml";

function definedNamesXml({ sheets, globalNames }: StoredWorkbook): string {
  const nameXml = ({ name, formula, hidden, comment }: DefinedName, localSheetId?: number): string =>
    tag("definedName", { name, comment, localSheetId, hidden: hidden ? 1 : undefined }, formulaForFile(`=${formula}`));
  const local = sheets.flatMap((sheet, index) => {
    const prefix = `${quotedSheet(sheet.name)}!`;
    const ranges = sheet.names.map((entry) => ({ ...entry, formula: prefix + absoluteAddress(entry.area) }));
    return [...ranges, ...sheet.formulaNames].map((entry) => nameXml(entry, index));
  });
  const all = [...local, ...globalNames.map((entry) => nameXml(entry))].join("");
  return all && tag("definedNames", {}, all);
}

function workbookXml(stored: StoredWorkbook, active: StoredSheet): string {
  const sheets = stored.sheets.map((sheet, index) =>
    tag("sheet", {
      name: withEscapes(sheet.name),
      sheetId: index + 1,
      state: sheet.hidden && sheet !== active ? "hidden" : undefined,
      "r:id": relationshipId(index),
    }),
  );
  const content =
    tag("bookViews", {}, tag("workbookView", { activeTab: stored.sheets.indexOf(active) })) +
    tag("sheets", {}, sheets.join("")) +
    definedNamesXml(stored) +
    tag("calcPr", { fullCalcOnLoad: 1 });
  return tag("workbook", { xmlns: NAMESPACES.spreadsheet, "xmlns:r": NAMESPACES.relationships }, content);
}

/** The sheets must have their results. */
export function writeXlsx(stored: StoredWorkbook): Promise<Uint8Array> {
  const { sheets, activeId } = stored;
  const active = sheets.find(({ id }) => id === activeId) ?? sheets.find(({ hidden }) => !hidden) ?? sheets[0];
  const [styles, richErrors] = [new StyleWriter(), new RichErrorWriter()];
  for (const sheet of sheets) numberErrors(sheet, richErrors);
  const counts = { drawing: 0, chart: 0 };
  const nextPath = (kind: keyof typeof counts): string => `xl/${kind}s/${kind}${++counts[kind]}.xml`;
  const worksheets = sheets.map((sheet, index): Part => ({
    kind: "worksheet",
    path: `xl/worksheets/sheet${index + 1}.xml`,
    xml: () => sheetXml(sheet, sheet === active, rowsXml(sheet, styles, richErrors)),
    related: sheet.charts.length > 0 ? [drawingPart(sheet, nextPath)] : [],
  }));
  return writePackage({
    kind: "officeDocument",
    path: "xl/workbook.xml",
    xml: () => [workbookXml(stored, active)],
    related: [
      ...worksheets,
      // After the sheets, whose cells number the styles.
      { kind: "styles", path: "xl/styles.xml", xml: () => [styles.xml()] },
      ...metadataParts(richErrors),
    ],
  });
}

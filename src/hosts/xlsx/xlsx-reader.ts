import { parseA1Ref } from "@borgar/fx";
import { type Area, type Cell, cellAddress, contains } from "../../data/cells";
import { UserError } from "../../errors";
import { FIRST_CELL, parseArea } from "../areas";
import { sameName, sheetGone } from "../rules";
import { sheetIdOf, sheetInfo, snapshotOf, tableOf } from "../stored/reading";
import { areaOf, sheetOf } from "../stored/references";
import { blankSheet, type StoredSheet, type StoredWorkbook } from "../stored/sheet";
import type { WorkbookReader } from "../workbook";
import { child, descendants, isTrue, Package, type XmlElement } from "./package";
import { CellReader, RichText, type SharedParts } from "./read-cells";
import { readCharts } from "./read-charts";
import { readFormats } from "./read-formats";
import { formulaFromFile, textFromFile } from "./spelling";

type SheetEntry = Pick<StoredSheet, "id" | "name" | "names" | "hidden"> & { path: string };

interface ReadSheet {
  sheet: StoredSheet;
  uncalculated: Cell[];
  selected: Area;
}

function areaOnSheet(formula: string, sheetName: string): Area | undefined {
  const reference = parseA1Ref(formula);
  return reference && sameName(sheetOf(reference) ?? sheetName, sheetName) ? areaOf(reference) : undefined;
}

function readTables({
  attributes: { ref = "", headerRowCount, totalsRowCount = "0" },
}: XmlElement): StoredSheet["tables"] {
  const area = parseArea(ref);
  return area
    ? [{ area: { ...area, rows: area.rows - Number(totalsRowCount) }, hasHeader: headerRowCount !== "0" }]
    : [];
}

/** Only the list of sheets is read at once; a sheet is read when it is first asked for. */
class XlsxFile {
  readonly entries: SheetEntry[];
  readonly activeId: string;
  readonly globalNames: StoredWorkbook["globalNames"];
  private readonly file: Package;
  private readonly related: ReturnType<Package["related"]>;
  private readonly uses1904: boolean;
  private readonly read = new Map<string, ReadSheet>();
  private parts: SharedParts | undefined;

  constructor(bytes: Uint8Array, fileName: string) {
    const file = (this.file = new Package(bytes, fileName));
    const path = file.related("").find(({ kind }) => kind === "officeDocument")?.path;
    if (!path?.endsWith(".xml")) throw file.notWorkbook();
    const workbook = file.tree(path);
    this.related = file.related(path);
    this.uses1904 = isTrue(child(workbook, "workbookPr")?.attributes.date1904);
    const definitions = descendants(workbook, "definedName")
      .map(({ attributes: { name = "", localSheetId }, text }) => ({ name, scope: localSheetId, formula: text }))
      .filter(({ name }) => !name.startsWith("_xl"));
    this.globalNames = definitions
      .filter(({ scope }) => scope === undefined)
      .map(({ name, formula }) => ({ name, formula: formulaFromFile(formula).slice(1) }));
    this.entries = descendants(workbook, "sheet").flatMap(({ attributes }, index) => {
      const part = this.related.find(({ id }) => id === attributes.id);
      if (part?.kind !== "worksheet") return [];
      const [id, name] = [String(index), textFromFile(attributes.name ?? "")];
      const names = definitions.flatMap((definition) => {
        const area = definition.scope === id && areaOnSheet(definition.formula, name);
        return area ? [{ name: definition.name, area }] : [];
      });
      return [{ id, name, names, hidden: (attributes.state ?? "visible") !== "visible", path: part.path }];
    });
    if (this.entries.length === 0) throw file.notWorkbook();
    const activeTab = descendants(workbook, "workbookView")[0]?.attributes.activeTab;
    this.activeId = (this.entries.find(({ id }) => id === activeTab) ?? this.entries[0]).id;
  }

  sheet(id: string): ReadSheet {
    const read = this.read.get(id) ?? this.readSheet(id);
    this.read.set(id, read);
    return read;
  }

  charts({ path, name }: SheetEntry): StoredSheet["charts"] {
    const drawings = this.file.related(path).filter(({ kind }) => kind === "drawing");
    return drawings.flatMap((drawing) => readCharts(this.file, drawing.path, (formula) => areaOnSheet(formula, name)));
  }

  private readSheet(id: string): ReadSheet {
    const entry = this.entries.find((candidate) => candidate.id === id);
    if (!entry) throw sheetGone();
    const { path, ...identity } = entry;
    const tableParts = this.file.related(path).filter(({ kind }) => kind === "table");
    const tables = tableParts.flatMap((part) => readTables(this.file.tree(part.path)));
    const sheet = { ...blankSheet(id, entry.name), ...identity, tables };
    const reader = new CellReader(sheet, (this.parts ??= this.readSharedParts()));
    this.file.stream(path, reader);
    return { sheet, uncalculated: reader.uncalculated, selected: reader.selected ?? FIRST_CELL };
  }

  private readSharedParts(): SharedParts {
    const pathOf = (wanted: string): string | undefined =>
      this.related.find(({ kind, path }) => kind === wanted && this.file.has(path))?.path;
    const [stringsPath, stylesPath] = [pathOf("sharedStrings"), pathOf("styles")];
    const strings: string[] = [];
    const richText = new RichText();
    if (stringsPath) {
      this.file.stream(stringsPath, {
        open: (name) => richText.open(name),
        close: (name, text) => (name === "si" ? strings.push(richText.take()) : richText.close(name, text)),
      });
    }
    return { strings, formats: stylesPath ? readFormats(this.file.tree(stylesPath)) : [], uses1904: this.uses1904 };
  }
}

/** Reads the values that the file holds, which are what its owner last saw. Nothing is calculated. */
export function openXlsx(bytes: Uint8Array, fileName: string): WorkbookReader {
  const file = new XlsxFile(bytes, fileName);
  const refuseUncalculated = (sheet: StoredSheet, cell: Cell | undefined): void => {
    if (!cell) return;
    throw new UserError(
      `${fileName} holds no calculated value for the formula in ${cellAddress(cell)} on "${sheet.name}". ` +
        "Open it in Excel or LibreOffice, and save it again.",
    );
  };
  return {
    listSheets: async () => file.entries.map((entry) => sheetInfo(entry, file.activeId)),
    async readSheet(sheetId = file.activeId) {
      const { sheet, uncalculated } = file.sheet(sheetId);
      refuseUncalculated(sheet, uncalculated[0]);
      return snapshotOf(sheet);
    },
    async readTable(source) {
      const { sheet, uncalculated, selected } = file.sheet(sheetIdOf(source, file.entries, file.activeId));
      if (source.kind === "sheet") refuseUncalculated(sheet, uncalculated[0]);
      const table = tableOf(sheet, source, selected);
      const area = { ...table.origin, rows: table.rows, columns: table.columns };
      refuseUncalculated(
        sheet,
        uncalculated.find((cell) => contains(area, cell)),
      );
      return table;
    },
  };
}

/** Everything that the embedded host keeps. A sheet without calculated values comes without results. */
export function readWholeXlsx(bytes: Uint8Array, fileName: string): StoredWorkbook {
  const file = new XlsxFile(bytes, fileName);
  const sheets = file.entries.map((entry) => {
    const { sheet, uncalculated } = file.sheet(entry.id);
    return { ...sheet, charts: file.charts(entry), results: uncalculated.length > 0 ? undefined : sheet.results };
  });
  return { sheets, activeId: file.activeId, globalNames: file.globalNames };
}

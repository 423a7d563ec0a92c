import type { Area, Cell } from "../../core/cells";
import { FIRST_CELL, parseArea } from "../areas";
import { sheetGone } from "../rules";
import { sortNames } from "../stored/references";
import { blankSheet, type DefinedName, type StoredSheet } from "../stored/sheet";
import { formulaFromFile, textFromFile } from "./file-syntax";
import { Package } from "./package";
import { CellReader, RichText, type SharedParts } from "./read-cells";
import { readFormats } from "./read-formats";
import { readLayout, selectedIn } from "./read-layout";
import { readRichErrors } from "./rich-errors";
import { child, descendants, isTrue, type XmlElement } from "./xml";

/** What a file says of who calculated it. */
export type CalculationSource = "by Excel" | "left to Excel" | "unknown";

type SheetEntry = Pick<StoredSheet, "id" | "name" | "names" | "formulaNames" | "hidden"> & { path: string };

export interface ReadSheet {
  sheet: StoredSheet;
  /** The formulas that the file gives no value for. */
  uncalculated: Cell[];
  selected: Area;
  /** The sheet's XML without its rows. */
  outline: XmlElement;
  styleNumbers: Set<number>;
  /** Features of its rows and cells that a StoredSheet can't hold, in a user's words. */
  unread: Set<string>;
}

function readTables({ attributes }: XmlElement): StoredSheet["tables"] {
  const { ref = "", headerRowCount, totalsRowCount = "0" } = attributes;
  const area = parseArea(ref);
  if (!area) return [];
  const totalsRows = Number(totalsRowCount);
  return [
    { area: { ...area, rows: area.rows - totalsRows }, hasHeader: headerRowCount !== "0", hasTotals: totalsRows > 0 },
  ];
}

function readNames(workbook: XmlElement, scope: string | undefined): DefinedName[] {
  return descendants(workbook, "definedName")
    .filter(({ attributes }) => attributes.localSheetId === scope)
    .map(({ attributes: { name = "", hidden, comment }, text }) => ({
      name,
      formula: formulaFromFile(text).slice(1),
      ...(isTrue(hidden) && { hidden: true }),
      ...(comment && { comment }),
    }));
}

/** Only the list of sheets is read at once; a sheet is read when it is first asked for. */
export class XlsxFile {
  readonly package: Package;
  /** The path of the workbook part, usually xl/workbook.xml. */
  readonly path: string;
  readonly workbook: XmlElement;
  readonly related: ReturnType<Package["related"]>;
  readonly entries: SheetEntry[];
  readonly activeId: string;
  readonly globalNames: DefinedName[];
  private readonly read = new Map<string, ReadSheet>();
  private parts: SharedParts | undefined;

  constructor(bytes: Uint8Array, fileName: string) {
    const file = (this.package = new Package(bytes, fileName));
    const path = file.related("").find(({ kind }) => kind === "officeDocument")?.path;
    if (!path?.endsWith(".xml")) throw file.notWorkbook();
    this.path = path;
    const workbook = (this.workbook = file.tree(path));
    this.related = file.related(path);
    this.globalNames = readNames(workbook, undefined);
    this.entries = descendants(workbook, "sheet").flatMap(({ attributes }, index) => {
      const part = this.related.find(({ id }) => id === attributes.id);
      if (part?.kind !== "worksheet") return [];
      const [id, name] = [String(index), textFromFile(attributes.name ?? "")];
      const hidden = (attributes.state ?? "visible") !== "visible";
      return [{ id, name, ...sortNames(readNames(workbook, id), name), hidden, path: part.path }];
    });
    if (this.entries.length === 0) throw file.notWorkbook();
    const activeTab = descendants(workbook, "workbookView")[0]?.attributes.activeTab;
    const visible = this.entries.filter(({ hidden }) => !hidden);
    this.activeId = (visible.find(({ id }) => id === activeTab) ?? visible[0] ?? this.entries[0]).id;
  }

  sheet(id: string): ReadSheet {
    const read = this.read.get(id) ?? this.readSheet(id);
    this.read.set(id, read);
    return read;
  }

  /** A calcChain part shows that Excel calculated the file, as other programs don't write one. */
  calculationOf(id: string): CalculationSource {
    const requests = [child(this.workbook, "calcPr"), child(this.sheet(id).outline, "sheetCalcPr")];
    if (requests.some((element) => isTrue(element?.attributes.fullCalcOnLoad))) return "left to Excel";
    return this.pathOf("calcChain") ? "by Excel" : "unknown";
  }

  /** One of the workbook's small parts, such as "styles". */
  part(kind: string): XmlElement | undefined {
    const path = this.pathOf(kind);
    return path === undefined ? undefined : this.package.tree(path);
  }

  private pathOf(wanted: string): string | undefined {
    return this.related.find(({ kind, path }) => kind === wanted && this.package.has(path))?.path;
  }

  private readSheet(id: string): ReadSheet {
    const entry = this.entries.find((candidate) => candidate.id === id);
    if (!entry) throw sheetGone();
    const { path, ...identity } = entry;
    const tableParts = this.package.related(path).filter(({ kind }) => kind === "table");
    const tables = tableParts.flatMap((part) => readTables(this.package.tree(part.path)));
    const cells = { ...blankSheet(id, entry.name), ...identity, tables };
    const reader = new CellReader(cells, (this.parts ??= this.readSharedParts()));
    this.package.stream(path, reader);
    const { uncalculated, styleNumbers, unread } = reader;
    const outline = reader.outline.root;
    const sheet = { ...cells, ...readLayout(outline) };
    return { sheet, uncalculated, selected: selectedIn(outline) ?? FIRST_CELL, outline, styleNumbers, unread };
  }

  private readSharedParts(): SharedParts {
    const stringsPath = this.pathOf("sharedStrings");
    const strings: string[] = [];
    const richText = new RichText();
    if (stringsPath) {
      this.package.stream(stringsPath, {
        open: (name) => richText.open(name),
        close: (name, text) => (name === "si" ? strings.push(richText.take()) : richText.close(name, text)),
      });
    }
    return {
      strings,
      hasFormattedRuns: richText.hasFormattedRuns,
      formats: readFormats(this.part("styles"), this.part("theme")),
      richErrors: readRichErrors(
        ...["sheetMetadata", "rdRichValue", "rdRichValueStructure"].map((kind) => this.part(kind)),
      ),
      uses1904: isTrue(child(this.workbook, "workbookPr")?.attributes.date1904),
    };
  }
}

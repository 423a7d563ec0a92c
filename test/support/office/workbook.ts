// The part of Excel's object model that the test host knows, under the names that the client sends.
import { absoluteAddress, areaAddress, isError } from "../../../src/core/cells";
import { parseArea } from "../../../src/hosts/areas";
import { calculateSheets } from "../../../src/hosts/embedded/ironcalc";
import { sameName, sheetPrefix } from "../../../src/hosts/rules";
import { usedArea } from "../../../src/hosts/stored/reading";
import { blankSheet, type DefinedName, namedArea, storedValueAt } from "../../../src/hosts/stored/sheet";
import { chartCollection } from "./chart";
import { EVENTS, ExcelError, type ExcelState } from "./excel-state";
import { Range } from "./range";
import { PAGE_LAYOUT, settable } from "./settings";
import { tableCollection } from "./tables";

const LEGAL_NAME = /^(?![A-Z]{1,3}\d+$|[RC]$|R\d*C\d*$)[\p{L}_\\][\p{L}\d_.\\]{0,254}$/iu;

const ERROR_TYPES = {
  "#NULL!": 1,
  "#DIV/0!": 2,
  "#VALUE!": 3,
  "#REF!": 4,
  "#NAME?": 5,
  "#NUM!": 6,
  "#N/A": 7,
  "#SPILL!": 9,
  "#CALC!": 14,
};

function requireSheetName(excel: ExcelState, name: string): void {
  const legal = name.length > 0 && name.length <= 31 && !/[/\\?*:[\]]|^'|'$|^history$/i.test(name);
  excel.require(legal, "InvalidArgument");
  excel.require(!excel.book.sheetNames.some((taken) => sameName(taken, name)), "ItemAlreadyExists");
}

function namedFormula({ name, formula }: DefinedName) {
  return { Name: name, _Id: name, Formula: `=${formula}`, GetRangeOrNullObject: () => null };
}

function nameCollection(excel: ExcelState, id: string) {
  const { book } = excel;
  const find = (name: string) => {
    const area = namedArea(book.sheet(id), name);
    if (!area) return null;
    const range = () => new Range(excel, id, area);
    const Delete = () =>
      book.edit(id, (sheet) => (sheet.names = sheet.names.filter((entry) => !sameName(entry.name, name))));
    const Formula = `=${sheetPrefix(book.sheet(id).name)}!${absoluteAddress(area)}`;
    return { Name: name, _Id: name, Formula, GetRange: range, GetRangeOrNullObject: range, Delete };
  };
  return {
    // A print name has no range here, so asking for one fails, as it may in Excel when it has two areas.
    items: () => [
      ...book.sheet(id).names.map(({ name }) => find(name)),
      ...book
        .sheet(id)
        .formulaNames.filter(({ name }) => !name.startsWith("_xlnm"))
        .map(namedFormula),
      ...Object.entries(excel.printNames[id] ?? {}).map(([Name, Formula]) => ({ Name, _Id: Name, Formula })),
    ],
    item(name: string) {
      excel.require(find(name), "ItemNotFound");
      return find(name);
    },
    GetItemOrNullObject: find,
    Add(name: string, range: Range) {
      excel.require(LEGAL_NAME.test(name) && range instanceof Range && range.sheetId === id, "InvalidArgument");
      excel.require(!find(name), "ItemAlreadyExists");
      book.edit(id, (sheet) => (sheet.names = [...sheet.names, { name, area: range.area }]));
      return find(name);
    },
  };
}

function workbookNames(excel: ExcelState) {
  const { book } = excel;
  const item = (entry: DefinedName) => ({
    ...namedFormula(entry),
    get Value() {
      if (!excel.hasLambda && /LAMBDA\(/.test(entry.formula)) return "#NAME?";
      const scratch = blankSheet("scratch", "scratch");
      scratch.formulas.set(0, 0, { text: `=${entry.formula}` });
      return calculateSheets({ sheets: [scratch], globalNames: [] })[0].values.get(0, 0);
    },
    Delete() {
      book.state = { ...book.state, globalNames: book.state.globalNames.filter(({ name }) => name !== entry.name) };
    },
  });
  const find = (name: string) => book.state.globalNames.filter((entry) => sameName(entry.name, name)).map(item)[0];
  return {
    items: () => book.state.globalNames.map(namedFormula),
    GetItemOrNullObject: (name: string) => find(name) ?? null,
    Add(name: string, formula: string, comment?: string) {
      excel.require(LEGAL_NAME.test(name) && formula.startsWith("=") && formula.length <= 8192, "InvalidArgument");
      excel.require((comment?.length ?? 0) <= 255, "InvalidArgument");
      excel.require(!find(name), "ItemAlreadyExists");
      book.define([{ name, formula }]);
      return find(name);
    },
  };
}

function pageLayout(excel: ExcelState, id: string, record: (path: string, value: unknown) => void) {
  const set = (path: string, value: unknown) => {
    excel.require(!excel.refusesPageSetup, "GeneralException");
    record(path, value);
  };
  const read = (path: string) =>
    excel.settings[excel.book.sheet(id).name]?.[path] ?? (path === "PageLayout.Orientation" ? "Portrait" : null);
  const setRange = (path: string, name: string) => (range: Range) => {
    set(`PageLayout.${path}`, areaAddress(range.area));
    const names = (excel.printNames[id] ??= {});
    names[name] = name === "Print_Titles" && names[name] ? `${names[name]},${range.Address}` : `=${range.Address}`;
  };
  return Object.assign(settable(PAGE_LAYOUT, "PageLayout", set, read), {
    SetPrintMargins: (unit: string, margins: object) => set("PageLayout.Margins", { unit, ...margins }),
    SetPrintArea: setRange("PrintArea", "Print_Area"),
    SetPrintTitleRows: setRange("TitleRows", "Print_Titles"),
    SetPrintTitleColumns: setRange("TitleColumns", "Print_Titles"),
  });
}

function worksheet(excel: ExcelState, Id: string) {
  const { book } = excel;
  const record = (path: string, value: unknown) => void ((excel.settings[book.sheet(Id).name] ??= {})[path] = value);
  const pageBreaks = (axis: "row" | "column") => ({
    Add(cell: string) {
      excel.require(parseArea(cell)?.[axis], "InvalidArgument");
      record(`PageBreak.${cell}`, true);
      return {};
    },
  });
  return {
    Id,
    Visibility: book.sheet(Id).hidden ? "Hidden" : "Visible",
    get Name() {
      return book.sheet(Id).name;
    },
    set Name(name: string) {
      requireSheetName(excel, name);
      if (excel.profile.platform !== "OfficeOnline") excel.undoList.empty();
      excel.settings[name] = excel.settings[book.sheet(Id).name] ?? {};
      book.rename(Id, name);
    },
    set Gridlines(shown: boolean) {
      record("ShowGridlines", shown);
    },
    get Names() {
      excel.require(!excel.otherWorkbookInFront, "InvalidSelection");
      return nameCollection(excel, Id);
    },
    Tables: tableCollection(excel, Id),
    AutoFilter: {
      get IsDataFiltered() {
        return excel.filtered;
      },
    },
    Charts: chartCollection(excel, Id),
    Protection: {
      get Protected() {
        return excel.protectedSheets.has(Id);
      },
      Protect() {
        excel.undoList.empty();
        excel.protectedSheets.add(Id);
      },
    },
    PageLayout: pageLayout(excel, Id, record),
    FreezePanes: {
      FreezeRows: (count: number) => record("FrozenRows", count),
      FreezeColumns: (count: number) => record("FrozenColumns", count),
      FreezeAt: ({ area }: Range) => (record("FrozenRows", area.rows), record("FrozenColumns", area.columns)),
    },
    HorizontalPageBreaks: pageBreaks("row"),
    VerticalPageBreaks: pageBreaks("column"),
    GetRange: (address: string) => new Range(excel, Id, parseArea(address)!),
    GetRangeByIndexes: (row: number, column: number, rows: number, columns: number) =>
      new Range(excel, Id, { row, column, rows, columns }),
    GetUsedRangeOrNullObject(valuesOnly: boolean) {
      if (!valuesOnly) throw new Error("The test host knows the used range only by values.");
      const area = usedArea(excel.shown(Id));
      return area ? new Range(excel, Id, area) : null;
    },
    Calculate: () => excel.calculate(Id),
    Activate() {
      excel.require(!excel.otherWorkbookInFront, "GeneralException");
      excel.chartSheetInFront = false;
      book.select(Id);
      excel.raise(EVENTS.activated);
    },
    Delete() {
      excel.require(!excel.workbookProtected, "AccessDenied");
      excel.require(book.state.sheets.length > 1, "InvalidOperation");
      excel.undoList.empty();
      book.remove(Id);
      excel.charts = excel.charts.filter(({ sheetId }) => sheetId !== Id);
    },
  };
}

export function workbookObject(excel: ExcelState) {
  const { book } = excel;
  const find = (key: string) => book.state.sheets.find(({ id, name }) => id === key || sameName(name, key));
  const open = (base64: string) => void excel.createdWorkbooks.push(new Uint8Array(Buffer.from(base64, "base64")));
  return {
    Application: {
      CalculationMode: excel.manualCalculation ? "Manual" : "Automatic",
      CalculationState: excel.calculationPending ? "Pending" : "Done",
      Calculate: () => book.state.sheets.forEach(({ id }) => excel.calculate(id)),
      SuspendApiCalculationUntilNextSync: () => void (excel.calculationSuspended = true),
      CreateWorkbook: (base64: string) => ({ Open: () => open(base64) }),
    },
    CreateAndOpenWorkbook: open,
    Functions: {
      Date: (year: number, month: number, day: number) => ({
        Value: (Date.UTC(year, month - 1, day) - excel.dayZero) / 864e5,
      }),
      Error_Type({ sheetId, area }: Range) {
        const value = storedValueAt(excel.shown(sheetId), area.row, area.column);
        return { Value: (isError(value) && ERROR_TYPES[value.error as keyof typeof ERROR_TYPES]) || null };
      },
    },
    Names: workbookNames(excel),
    Protection: { Protected: excel.workbookProtected },
    Tables: {
      item: (key: string) =>
        tableCollection(excel, key.split("/")[0])
          .items()
          .find(({ Id }) => Id === key),
    },
    GetSelectedRange() {
      excel.require(
        !excel.severalAreasSelected && !excel.otherWorkbookInFront && !excel.chartSheetInFront,
        "InvalidSelection",
      );
      return new Range(excel, book.selection.sheetId, book.selection.area);
    },
    Worksheets: {
      items: () => book.state.sheets.map(({ id }) => worksheet(excel, id)),
      item(key: string) {
        const sheet = find(key);
        excel.require(sheet, "ItemNotFound");
        return worksheet(excel, sheet!.id);
      },
      GetItemOrNullObject: (key: string) => (find(key) ? worksheet(excel, find(key)!.id) : null),
      GetFirst: () => worksheet(excel, book.state.sheets[0].id),
      GetActiveWorksheet() {
        if (excel.chartSheetInFront) throw new ExcelError("ItemNotFound", "WorksheetCollection.getActiveWorksheet");
        return worksheet(excel, book.state.activeId);
      },
      Add(name: string) {
        excel.require(!excel.otherWorkbookInFront, "GeneralException");
        excel.require(!excel.workbookProtected, "AccessDenied");
        requireSheetName(excel, name);
        return worksheet(
          excel,
          book.add((id) => blankSheet(id, name)),
        );
      },
      _RegisterSelectionChangedEvent: () => void excel.registeredEvents.add(EVENTS.selectionChanged),
      _RegisterDataChangedEvent: () => void excel.registeredEvents.add(EVENTS.changed),
      _RegisterCalculatedEvent: () => void excel.registeredEvents.add(EVENTS.calculated),
      _RegisterAddedEvent: () => void excel.registeredEvents.add(EVENTS.added),
      _RegisterDeletedEvent: () => void excel.registeredEvents.add(EVENTS.deleted),
      _RegisterEventNameChanged: () => void excel.registeredEvents.add(EVENTS.renamed),
      _RegisterActivatedEvent: () => void excel.registeredEvents.add(EVENTS.activated),
    },
  };
}

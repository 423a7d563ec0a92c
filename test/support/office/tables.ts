// Excel tables. The book has no structured references, so a column's formula is kept with addresses.
import { type Area, columnLetters } from "../../../src/core/cells";
import { clearContent, type StoredSheet, storedValueAt, writeContent } from "../../../src/hosts/stored/sheet";
import type { ExcelState } from "./excel-state";
import { Range } from "./range";

function table(excel: ExcelState, id: string, index: number) {
  const { book } = excel;
  const area = () => book.sheet(id).tables[index].area;
  const headers = () =>
    Array.from({ length: area().columns }, (_, across) =>
      String(storedValueAt(excel.shown(id), area().row, area().column + across)),
    );
  const resize = (by: number, change: (sheet: StoredSheet) => void) => {
    excel.require(!excel.protectedSheets.has(id), "AccessDenied");
    book.edit(id, (sheet) => {
      change(sheet);
      sheet.tables = sheet.tables.with(index, {
        ...sheet.tables[index],
        area: { ...area(), columns: area().columns + by },
      });
    });
  };
  const withAddresses = (formula: string, row: number) =>
    formula.replace(/\[@\[((?:'.|[^'[\]#@])*)\]\]/g, (_, name) => {
      const across = headers().indexOf(name.replace(/'(.)/g, "$1"));
      excel.require(across >= 0, "InvalidArgument");
      return `${columnLetters(area().column + across)}${row + 1}`;
    });
  const column = (Name: string) => {
    const across = headers().indexOf(Name);
    const cells: Area = { ...area(), column: area().column + across, columns: 1 };
    const body = { ...cells, row: cells.row + 1, rows: cells.rows - 1 };
    const range = Object.defineProperty(new Range(excel, id, body), "Formulas", {
      set(formula: string) {
        const formulas = Array.from({ length: body.rows }, (_, down) => [withAddresses(formula, body.row + down)]);
        excel.require(!formulas[0][0].includes("["), "InvalidArgument");
        excel.calculatedColumns[Name] = formula;
        book.edit(id, (sheet) => writeContent(sheet, body, { formulas }));
      },
    });
    const Delete = () => {
      if (across !== area().columns - 1) throw new Error("The test host deletes only a table's last column.");
      resize(-1, (sheet) => clearContent(sheet, cells));
      delete excel.calculatedColumns[Name];
    };
    return { Id: across + 1, Name, GetDataBodyRange: () => range, Delete };
  };
  return {
    Id: `${id}/${index}`,
    Name: `Table${index + 1}`,
    Columns: {
      items: () => headers().map((Name, across) => ({ Id: across + 1, Name })),
      GetItemOrNullObject: (name: string) => (headers().includes(name) ? column(name) : null),
      item: (key: number) => column(headers()[key - 1]),
      Add(position: unknown, values: unknown, name: string) {
        if (position != null || values != null) throw new Error("The test host adds only an empty last column.");
        excel.require(!headers().includes(name), "InvalidArgument");
        resize(1, (sheet) => sheet.constants.set(area().row, area().column + area().columns, name));
        return column(name);
      },
    },
    AutoFilter: { IsDataFiltered: excel.filtered },
    ShowHeaders: book.sheet(id).tables[index].hasHeader,
    ShowTotals: false,
    GetRange: () => new Range(excel, id, area()),
  };
}

export function tableCollection(excel: ExcelState, id: string) {
  const items = () => excel.book.sheet(id).tables.map((_, index) => table(excel, id, index));
  const Add = ({ area }: Range, hasHeader: boolean) => {
    excel.book.edit(id, (sheet) => (sheet.tables = [...sheet.tables, { area, hasHeader }]));
    return items().at(-1);
  };
  return { items, Add };
}

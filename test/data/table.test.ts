import fc from "fast-check";
import Papa from "papaparse";
import type { CellValue } from "../../src/core/cells";
import { readDelimited } from "../../src/data/detect/delimited";
import { findLayout } from "../../src/data/detect/layout";
import { rowNumber } from "../../src/data/detect/row-numbers";
import { findColumn, readTable, type Table } from "../../src/data/detect/table";
import { inferTask } from "../../src/data/prepare/infer-task";
import { readTarget } from "../../src/data/prepare/target";
import { gridOf, textGrid } from "./grids";

const HEADER = ["city", "price", "share", "member", "signed", "churn"];
const ROWS = Array.from({ length: 30 }, (_, i) => ({
  city: ["Köln", "Paris", "São Paulo"][i % 3],
  price: ((i * 7919) % 1000) * 13.25 - 500,
  share: ((i * 37) % 101) / 1000,
  member: i % 4 === 0 ? 1 : 0,
  date: [2023, 1 + ((i * 5) % 12), 1 + ((i * 11) % 28)],
  churn: i % 5 < 2 ? "yes" : "no",
}));
const two = (n: number) => String(n).padStart(2, "0");
const cellsOf = ({ city, price, share, member, date: [y, m, d], churn }: (typeof ROWS)[0]) =>
  [city, price, share, member, `${y}-${two(m)}-${two(d)}`, churn].map(String);
const CLEAN = [HEADER, ...ROWS.map(cellsOf)];
const csv = (rows: string[][], options = {}) => Papa.unparse(rows, { newline: "\n", ...options });
const rewritten = (column: number, write: (row: (typeof ROWS)[0], i: number) => string) => [
  HEADER,
  ...ROWS.map((row, i) => cellsOf(row).with(column, write(row, i))),
];
const contents = (table: Table) =>
  table.columns.map((column) => ({ ...column, position: 0, boolean: false, conventions: {} }));
const read = (text: string, options = {}) => readTable(textGrid(text), options);
const total = (key: "price" | "share" | "member", rows = ROWS) => String(rows.reduce((sum, row) => sum + row[key], 0));
const totals = (label: string, rows = ROWS) => [
  label,
  total("price", rows),
  total("share", rows),
  total("member", rows),
  "",
  "",
];
const column = (cells: CellValue[], options = {}) =>
  readTable(gridOf([["x", "y"], ...cells.map((cell, i) => [cell, (i * 7) % 5])]), options).columns[0];
const MANY = Array.from({ length: 30 }, (_, i) => ((i * 37) % 101) + 0.5);

test("a clean table gets its roles and values", () => {
  const { columns, rows, dropped } = read(csv(CLEAN));
  expect([rows, dropped]).toEqual([30, []]);
  expect(columns.map(({ role }) => role)).toEqual(["category", "number", "number", "number", "date", "category"]);
  expect(columns[0]).toMatchObject({
    labels: ["Köln", "Paris", "São Paulo"],
    codes: Int32Array.from(ROWS, (_, i) => i % 3),
  });
  expect([...columns[1].values]).toEqual(ROWS.map(({ price }) => price));
  expect(columns[4].values[0]).toBe(44927);
});

test.each<[string, string]>([
  ["Windows line ends", csv(CLEAN, { newline: "\r\n" })],
  ["old Mac line ends", csv(CLEAN, { newline: "\r" })],
  ["a byte-order mark", `\uFEFF${csv(CLEAN)}`],
  ["tabs", csv(CLEAN, { delimiter: "\t" })],
  ["bars", csv(CLEAN, { delimiter: "|" })],
  ["a sep line", `sep=;\n${csv(CLEAN, { delimiter: ";" })}`],
  ["quotes and spaces", csv(CLEAN, { quotes: true }).replaceAll('","', '", "')],
  ["semicolons and decimal commas", csv(CLEAN, { delimiter: ";" }).replaceAll(".", ",")],
  ["a title", `Churn, by city\n\n${csv(CLEAN)}`],
  ["a year as the title", `2024\n${csv(CLEAN)}`],
  ["export details", `Exported,2024-01-05\nRows,30\n${csv(CLEAN)}`],
  ["a row of groups", `Who,Money,Money,,When,\n${csv(CLEAN)}`],
  ["a row of units", csv(CLEAN.toSpliced(1, 0, ["", "EUR", "-", "-", "", ""]))],
  [
    "a row of dashes",
    csv(
      CLEAN.toSpliced(
        1,
        0,
        HEADER.map(() => "-"),
      ),
    ),
  ],
  [
    "blank rows",
    `${csv(
      CLEAN.toSpliced(
        5,
        0,
        [" "],
        HEADER.map(() => ""),
      ),
    )}\n\n,,,,,\n`,
  ],
  ["margins", csv(CLEAN.map((row) => ["", ...row, ""]))],
  ["repeated headers", csv(CLEAN.toSpliced(4, 0, [""], HEADER).toSpliced(20, 0, HEADER))],
  ["a totals row", csv([...CLEAN, totals("Total")])],
  ["a totals row with no label", csv([...CLEAN, totals("")])],
  ["subtotals", csv([...CLEAN.toSpliced(11, 0, totals("Subtotal", ROWS.slice(0, 10))), totals("Grand total")])],
  ["an average and a footnote", `${csv([...CLEAN, ["Average", "6000", "0.05", "0.3", "", ""]])}\n\nSource: sales`],
  ["a code fence", `\`\`\`csv\n${csv(CLEAN)}\n\`\`\``],
  ["case and spaces", csv(rewritten(0, ({ city }, i) => (i % 7 ? city : ` ${city.toUpperCase()} `)))],
  ["separate accents", csv(rewritten(0, ({ city }, i) => (i % 2 ? city : city.normalize("NFD"))))],
  ["dollars", csv(rewritten(1, ({ price }) => price.toLocaleString("en-US", { style: "currency", currency: "USD" })))],
  ["accounting", csv(rewritten(1, ({ price }) => (price < 0 ? `($${-price})` : `$${price}`)))],
  ["euros", csv(rewritten(1, ({ price }) => price.toLocaleString("de-DE", { style: "currency", currency: "EUR" })))],
  ["spaced thousands", csv(rewritten(1, ({ price }) => price.toLocaleString("sv-SE")))],
  ["a unit", csv(rewritten(1, ({ price }) => `${price} kg`))],
  ["percentages", csv(rewritten(2, ({ share }) => `${(share * 100).toFixed(1)}%`))],
  ["exponents", csv(rewritten(2, ({ share }) => share.toExponential().toUpperCase()))],
  ["booleans", csv(rewritten(3, ({ member }) => (member ? "True" : "FALSE")))],
  ["day-first dates", csv(rewritten(4, ({ date: [y, m, d] }) => `${two(d)}/${two(m)}/${y}`))],
  ["month-first dates", csv(rewritten(4, ({ date: [y, m, d] }) => `${m}/${d}/${y % 100} 12:00 AM`))],
  ["dotted dates", csv(rewritten(4, ({ date: [y, m, d] }) => `${d}.${m}.${y}`))],
  ["named months", csv(rewritten(4, ({ date: [y, m, d] }) => new Date(y, m - 1, d).toDateString()))],
  ["zoned times", csv(rewritten(4, ({ date: [y, m, d] }) => `${y}-${two(m)}-${two(d)}T02:00:00+02:00`))],
])("%s gives the clean table", (_, text) => {
  expect(contents(read(text))).toEqual(contents(read(csv(CLEAN))));
});

test("UTF-16 and Windows-1252 are read", () => {
  const utf16 = Buffer.from(`\uFEFF${csv(CLEAN, { delimiter: "\t" })}`, "utf16le");
  expect(contents(readTable(readDelimited(utf16, "a.txt")))).toEqual(contents(read(csv(CLEAN))));
  expect(contents(readTable(readDelimited(Buffer.from(csv(CLEAN), "latin1"), "a.csv")))).toEqual(
    contents(read(csv(CLEAN))),
  );
  const named = readDelimited(Buffer.from([0x80, 0xe9, 0x0a, 0x31]), "a.csv", "windows-1252");
  expect(named.value(0, 0)).toBe("€é");
});

test("a sheet's typed cells give the same table as text", () => {
  const serial = ([y, m, d]: number[]) => Date.UTC(y, m - 1, d) / 86_400_000 + 25_569;
  const cells = ROWS.map((row) => [row.city, row.price, row.share, row.member === 1, serial(row.date), row.churn]);
  const grid = gridOf([HEADER, ...cells], { numberKind: (_, c) => (c === 4 ? "date" : "plain") });
  expect(contents(readTable(grid))).toEqual(contents(read(csv(CLEAN))));
});

test("every dropped row is counted, and the rest keep their places", () => {
  const rows = [
    ["Title"],
    ...rewritten(5, ({ churn }, i) => (i === 1 ? "NA" : churn)).toSpliced(3, 0, [""], HEADER),
    totals("Total"),
  ];
  const table = readTable(gridOf(rows, { origin: { row: 10, column: 2 } }));
  expect([0, 1, 2].map((row) => rowNumber(table, row))).toEqual([13, 14, 17]);
  expect(readTarget(table, 5).dropped.map(({ reason, count, examples }) => [reason, count, ...examples])).toEqual([
    ["title or note", 1, 11],
    ["blank", 1, 15],
    ["repeated header", 1, 16],
    ["totals", 1, 45],
    ["no target", 1, 14],
  ]);
});

describe("headers", () => {
  test.each([
    ["numbers", "1,2,a\n3,4,b\n5,7,a", false, 3],
    ["a sparse first row", "1,,,,a\n3,4,5,6,b\n5,7,1,1,a\n2,2,2,2,b", false, 4],
    ["text", "colour,size\nred,S\nblue,S\nred,M", true, 3],
    ["text alone", "red,S\nblue,S\nred,M", false, 3],
    ["years", "name,2019,2021\na,5,6\nb,7,9", true, 2],
    ["counted columns", "0,1,2,3\n5,6,2,2\n7,9,1,0", true, 2],
    ["details over a narrow table", "Source,shop\nRows,2\n\nx,y\n1,2\n3,5", true, 2],
    ["a slip in the first row", "x,y\nabout 1,2\n3,5\n4,4\n6,1", true, 4],
    ["a slip in the only number", "x,y\nabout 1,a\n3,b\n4,a\n6,b", true, 4],
    ["aligned columns", "  1.5   2\n 13.5   4\n  2.0   1", false, 3],
    ["labels that look like totals", "rating,n\naverage,1\ngood,2\nTotal,7\nTotal,1\naverage,3", true, 5],
  ])("%s", (_, text, hasHeader, rows) => {
    expect(read(text)).toMatchObject({ hasHeader, rows });
  });

  test("R's unnamed column of row names does not shift the header", () => {
    expect(read('"a","b"\n"1",5,6\n"2",7,9').columns.map(({ name }) => name)).toEqual(["Column 1", "a", "b"]);
  });

  test("are unique, and found by name before number", () => {
    const table = read("a b,A B,1,\n1,2,3,4\n5,6,7,9");
    expect(table.columns.map(({ name }) => name)).toEqual(["a b", "A B (2)", "1", "Column 4"]);
    expect([" A_b ", "1", 1, "4"].map((wanted) => findColumn(table, wanted))).toEqual([0, 2, 0, 3]);
    expect(() => findColumn(table, "z")).toThrow(/no column "z".*1 to 4/);
  });
});

describe("columns", () => {
  test("labels stay as typed", () => {
    const labels = ["007", "7", "-", "-x", "1/2", "=1+1", "@a", 'a"b*', "None"];
    expect(
      read(
        csv([["x", "y"], ...[...labels, ...labels].map((label, i) => [label, `${i}`])]),
      ).columns[0].labels.toSorted(),
    ).toEqual(labels.toSorted());
    expect(column(["007", "008", "007", "010"]).labels).toEqual(["007", "008", "010"]);
  });

  test("marks for no value are blanks", () => {
    const { values } = column([1, 2, null, "NA", "?", "-", "#DIV/0!", { error: "#N/A" }, " ", "3"]);
    expect([...values]).toEqual([1, 2, ...Array(7).fill(NaN), 3]);
  });

  test.each<[CellValue[], RegExp]>([
    [[...MANY, "12 or so"], /A32 \("12 or so"\) is not a number/],
    [["1,234", "2,500"], /A2 \("1,234"\) could have decimals or thousands/],
    [["987", "1.234"], /A3 \("1.234"\) could have decimals or thousands/],
    [["1,5", "2.5"], /A3 .* and A2 .* different decimal marks/],
    [["01/02/2024", "03/02/2024"], /A2 .* day or the month first/],
    [["13/02/2024", "02/13/2024"], /A2 .* and A3 .* different orders/],
    [["$5", "€6"], /different units/],
    [[...MANY.map((n) => `${n} kg`), "5 g"], /A32 .* different units/],
    [[1.4, "1 May 2024", 2.2], /A3 .* is a date, but A2 .* is a number/],
  ])("an ambiguous or odd cell is named: %#", (cells, message) => {
    expect(column(cells).problem).toMatch(message);
    expect(column(cells, { roles: [{ column: "x", role: "ignored" }] })).toMatchObject({ reason: "your choice" });
  });

  test("months or quarters that run on over the years settle the order of day and month", () => {
    for (const step of [1, 3]) {
      const months = Array.from({ length: 20 }, (_, i) => [((i * step) % 12) + 1, 2015 + Math.floor((i * step) / 12)]);
      const { values } = column(months.map(([month, year]) => `${year}-${String(month).padStart(2, "0")}-01`));
      expect(column(months.map(([month, year]) => `${month}/1/${year}`)).values).toEqual(values);
      expect(column(months.map(([month, year]) => `1/${month}/${year}`)).values).toEqual(values);
    }
    expect(column(Array.from({ length: 12 }, (_, i) => `${i + 1}/1/2015`)).problem).toMatch("day or the month first");
  });

  test("other cells or an option settle an ambiguity", () => {
    expect([...column(["1,234", "2,5"]).values]).toEqual([1.234, 2.5]);
    expect([...read("a;b\n1.234;2,5\n2.500;3").columns[0].values]).toEqual([1234, 2500]);
    expect([...column(["1,234", "2,500"], { decimal: "point" }).values]).toEqual([1234, 2500]);
    expect([...column(["01/02/2024", "01/03/2024"], { dateOrder: "month-first" }).values]).toEqual([45293, 45294]);
  });

  test("identifiers, constants and empty columns are left out, unless given a role, and free text is marked", () => {
    const rows = MANY.map((x, i) => [i + 1, `c-${i}`, 5000 + 7 * i, `a note about ${x}`, 4, null, 1990 + i, x]);
    const grid = gridOf([["n", "code", "CustomerID", "note", "k", "gap", "year", "y"], ...rows]);
    expect(readTable(grid).columns.map((one) => one.reason ?? (one.isText ? "free text" : one.role))).toEqual([
      ...["identifier", "identifier", "identifier", "free text", "constant", "empty", "number", "number"],
    ]);
    const { columns } = readTable(grid, {
      roles: [
        { column: 1, role: "number" },
        { column: "y", role: "category" },
      ],
    });
    expect([columns[0].values[2], columns[7].labels[0]]).toEqual([3, "0.5"]);
  });

  test.each<[CellValue[], string]>([
    [[0, 1], "binary"],
    [["a", "b", "c"], "multiclass"],
    [[0, 1, 2], "multiclass"],
    [[3, 5, 9], "regression"],
    [[0.5, 1, 2], "regression"],
  ])("%j sets a %s task", (cells, task) => {
    expect(inferTask({ columns: [column(Array(8).fill(cells).flat())], rows: 8 * cells.length }, 0)).toBe(task);
  });
});

test("a broken file is refused with its row", () => {
  expect(() => textGrid("a,b\n1,2\n3,4,5\n6,7")).toThrow(/Row 3 of data.csv has 3 values where the others have 2/);
  expect(() => textGrid('a,b\n1,2\n3,"4\n6,7')).toThrow(/Row 3 .* quotation mark/);
  expect(() => read("")).toThrow(/is empty/);
  expect(() => read("a,b\n")).toThrow(/no data rows/);
});

test("any cells survive being written and read, across blocks of rows", () => {
  const row = fc.array(fc.string({ unit: fc.constantFrom(...'ab1 ,;"\né'), minLength: 1 }), {
    minLength: 3,
    maxLength: 3,
  });
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 20 }), fc.constantFrom(",", ";", "\t"), (some, delimiter) => {
      const rows = [...Array(2040).fill(["p", "q", "r"]), ...some];
      const grid = textGrid(csv(rows, { delimiter }));
      expect(some.map((cells, i) => cells.map((_, c) => grid.value(2040 + i, c)))).toEqual(some);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("any number reads back from any locale's spelling", () => {
  const locale = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "sv-SE");
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: -1e11, max: 1e11 }), { minLength: 1, maxLength: 6 }),
      locale,
      (cents, name) => {
        const numbers = cents.map((amount) => amount / 100);
        const texts = numbers.map((number) => number.toLocaleString(name, { minimumFractionDigits: 2 }));
        expect([...column(texts, { roles: [{ column: 1, role: "number" }] }).values]).toEqual(numbers);
      },
    ),
    { seed: 1 },
  );
});

test("any grid is read or refused with a message, and no row goes missing", () => {
  const cell = fc.constantFrom<CellValue>(null, 1, 2, 3.5, "a", "b", "Total", "-", "NA", "1,5", "2024-01-02", true, {
    error: "#N/A",
  });
  fc.assert(
    fc.property(fc.array(fc.array(cell, { maxLength: 4 }), { maxLength: 12 }), (rows) => {
      let table;
      try {
        table = readTable(gridOf(rows));
      } catch (error) {
        return expect(error.name).toBe("UserError");
      }
      const lost = table.dropped.filter(({ reason }) => reason !== "blank").reduce((sum, { count }) => sum + count, 0);
      expect(table.rows + lost + findLayout(gridOf(rows), {}).headerRows.length).toBe(
        rows.filter((row) => row.some((v) => v !== null)).length,
      );
    }),
    { seed: 1, numRuns: 1000 },
  );
});

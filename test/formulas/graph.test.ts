import { isError } from "../../src/core/cells";
import { valuesIn } from "../../src/core/sheet/reading";
import { Calculation } from "../../src/formulas/calculation";
import { formulaOf } from "../../src/formulas/formula";
import { FormulaGraph } from "../../src/formulas/graph";
import { UnsupportedError } from "../../src/formulas/values";
import { parseArea } from "../../src/hosts/areas";
import { createEmbedded } from "../support/hosts";
import { NUMBERS, randomFormulas } from "./random-formulas";

/** A sheet with the numbers in A1:C3, and these entries typed in. */
async function sheetWith(entries) {
  const { workbook, user } = await createEmbedded();
  const id = user.addSheet("Own", NUMBERS);
  for (const [address, text] of entries) user.type(id, parseArea(address), text);
  return workbook.readSheet(id, { wholeSheet: true });
}

const calculated = (sheet, address, inputs = []) =>
  new Calculation(new FormulaGraph(sheet), inputs).valuesIn(parseArea(address));

test("seeded random formulas give IronCalc's values", async () => {
  const formulas = randomFormulas(5, 1500).map(({ text }) => text);
  const sheet = await sheetWith(formulas.map((formula, i) => [`E${4 * i + 1}`, `=${formula}`]));
  const graph = new FormulaGraph(sheet);
  const calculation = new Calculation(graph, []);
  const results = formulas.map((formula, i) => {
    const area = parseArea(`E${4 * i + 1}:G${4 * i + 3}`);
    const ours = calculation.valuesIn(area);
    const theirs = valuesIn(sheet, area);
    // Unlike Excel, IronCalc lets a comparison swallow an array's errors.
    const isQuirk = ours.flat().some(isError) && /[<>=]/.test(formula);
    return { formula, ours, theirs, agree: isQuirk || graph.reproduces(area, ours) };
  });
  expect(results.filter(({ agree }) => !agree)).toEqual([]);
  expect(results.filter(({ ours }) => !ours.flat().some(isError)).length).toBeGreaterThan(900);
});

const error = (text) => expect.objectContaining({ error: text });

// Excel's rules for blanks, text and errors, written out. A4 is blank and B4 holds text.
test.each([
  ["=-A1^2", [[0.7 ** 2]]],
  ["=2^3^2", [[64]]],
  ["=EXP(709)>0", [[true]]],
  ["=1/(1+EXP(710))", [[error("#NUM!")]]],
  ["=1E308*10", [[error("#NUM!")]]],
  ["=LN(0)", [[error("#NUM!")]]],
  ["=0^0", [[error("#NUM!")]]],
  ["=A1/A4", [[error("#DIV/0!")]]],
  ["=A4", [[0]]],
  ["=B4+1", [[error("#VALUE!")]]],
  ['="2"+TRUE', [[3]]],
  ["=B4>1E9", [[true]]],
  ["=SUM(A3:B4)", [[1.9 + 0.23]]],
  ["=COUNT(A1:C4)", [[9]]],
  ["=SUMPRODUCT(--(A1:C3>0))", [[5]]],
  ["=SUMPRODUCT(A1:C1,A1:A3)", [[error("#VALUE!")]]],
  ["=MMULT(A3:A4,{1})", [[error("#VALUE!")]]],
  ["=MMULT(A1:C1,A1:C1)", [[error("#VALUE!")]]],
  ["=MAX(A1:C1,0)", [[2.1]]],
  ["={1,2,3}+{10,20}", [[11, 22, error("#N/A")]]],
  ["=IFERROR(1/{2,0},9)", [[0.5, 9]]],
  ["=IF(A1>0,1,1/0)", [[1]]],
  ["=ROUND({-2.5,1.005},{0,2})", [[-3, 1.01]]],
  ["=INDEX(A1:C1,2)", [[-1.3]]],
  ["=INDEX(A1:C3,4,1)", [[error("#REF!")]]],
  ["=SUM(INDEX(A1:C3,1,2):C1)", [[-1.3 + 2.1]]],
  ["=@A1:A3", [[0.7]]],
  ["=MATCH(MAX(A2:C2),A2:C2,0)", [[3]]],
  ["=TRANSPOSE(BYROW(A1:C2,LAMBDA(r,MAX(r))))", [[2.1, 1.6]]],
  ["=BYCOL(A1:B3,LAMBDA(c,MIN(c)))", [[-0.4, -1.3]]],
  ["=MAP(A1:B1,LAMBDA(z,MAX(z,0)))", [[0.7, 0]]],
  ["=MAKEARRAY(1,2,LAMBDA(i,j,10*i+j))", [[11, 12]]],
  ["=TOROW(SEQUENCE(2,2,1,2))", [[1, 3, 5, 7]]],
  ["=CHOOSECOLS(CHOOSEROWS(A1:C3,-1),2)", [[0.23]]],
  ["=ROW()+COLUMN(B1:C1)+ROWS(A1:C2)", [[5, 6]]],
  ["=AND(A1>0,OR(B1>0,NOT(C1<0)))", [[true]]],
  ["=LOG10(1000)", [[3]]],
  ['={"5%","-1,250.5","($3)","1,5"}*100', [[5, -125050, -300, error("#VALUE!")]]],
  ["=LOOKUP(3,{1;2;3},A1:C1)", [[2.1]]],
  ["=IF(A1>0,1,GAMMA(2))+IFERROR(2,GAMMA(2))+CHOOSE(2,GAMMA(2),4)", [[7]]],
  ["=B4&1/4&A4&TRUE", [["text0.25TRUE"]]],
  ["=MEDIAN(A1:C4)", [[0.23]]],
  ['=SUMIF(A1:A4,">0",C1)', [[2.1 - 2.2]]],
  ["=Own!A1", [[0.7]]],
])("%s is as in Excel", async (formula, values) => {
  const sheet = await sheetWith([
    ["B4", "text"],
    ["E1", formula],
  ]);
  expect(calculated(sheet, `E1:${"EFGH"[values[0].length - 1]}1`)).toEqual(values);
});

test("other inputs reach a cell through scratch cells and spills", async () => {
  const sheet = await sheetWith([
    ["E1", "=A1:B2*2"],
    ["H1", "=F2+1"],
    ["H2", "=SUM(E1#)+H1"],
  ]);
  const values = [
    [1, 2],
    [3, 4],
  ];
  expect(calculated(sheet, "H1:H2", [{ name: "x", area: parseArea("A1:B2"), values: () => values }])).toEqual([
    [9],
    [29],
  ]);
});

test("a blocked spill is an error, and an overflow keeps its cause", async () => {
  const sheet = await sheetWith([
    ["E1", "=A1:A3"],
    ["E3", "1"],
    ["F1", "=1+EXP(1000*C1)"],
  ]);
  expect(calculated(sheet, "E1:F1")).toEqual([
    [error("#SPILL!"), { error: "#NUM!", operation: "EXP", operands: [2100] }],
  ]);
});

/** A column of formulas with no engine behind it. */
const columnOf = (formulaAt) => ({
  name: "Own",
  names: new Map(),
  used: parseArea("A1:A20000"),
  value: () => null,
  formula: ({ row }) => formulaAt(row),
  isSpilled: () => false,
});

test("a running total of 20,000 cells is calculated from its far end, and its cells share one tree", () => {
  expect(
    calculated(
      columnOf((row) => (row === 0 ? "=1" : `=A${row}+1`)),
      "A20000",
    ),
  ).toEqual([[20000]]);
  expect(formulaOf("=A1+$B$1", { row: 1, column: 0 })).toBe(formulaOf("=A7+$B$1", { row: 7, column: 0 }));
});

test.each([
  ["an unknown function", () => "=GAMMA(2)", /uses GAMMA/],
  ["another sheet", () => "=Other!A1", /another sheet, Other/],
  ["an unknown name", () => "=rate*2", /uses rate/],
  ["a whole column", () => "=SUM(B:B)", /whole rows or columns/],
  ["a huge array", () => "=SUM(SEQUENCE(1000000,1000))", /millions of cells/],
  ["broken text", () => "=1+*", /unusual/],
  ["a short cycle", () => "=A1+1", /circular/],
  ["a long cycle", (row) => `=A${((row + 1) % 777) + 1}`, /circular/],
])("%s is refused, not guessed at", (_, formulaAt, message) => {
  const calculate = () => calculated(columnOf(formulaAt), "A1");
  expect(calculate).toThrow(UnsupportedError);
  expect(calculate).toThrow(message);
});

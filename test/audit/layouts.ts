// Small sound sheets in layouts that the generated corpus lacks.
import { columnLetters } from "../../src/core/cells";
import { formulaOf } from "../../src/formulas/formula";
import { cellAt, type Cells } from "./workbooks";

/** Writes entries across from `address`. */
function across(address: string, ...entries: (string | number | null)[]): Cells {
  const { row, column } = cellAt(address);
  return Object.fromEntries(
    entries.flatMap((entry, index) => (entry === null ? [] : [[columnLetters(column + index) + (row + 1), entry]])),
  );
}

/** The cells, and `copies` copies of them, each `rows` further down. */
export function filled(cells: Cells, copies: number, rows = 1): Cells {
  const all: Cells = {};
  for (const [address, entry] of Object.entries(cells)) {
    const from = cellAt(address);
    const formula = `${entry}`.startsWith("=") ? formulaOf(entry as string, from) : undefined;
    for (let copy = 0; copy <= copies; copy++) {
      const to = { row: from.row + copy * rows, column: from.column };
      all[columnLetters(to.column) + (to.row + 1)] = formula?.textAt(to) ?? entry;
    }
  }
  return all;
}

/** Rows of data from `address` down. */
function table(address: string, rows: number[][], times = 1): Cells {
  const { row, column } = cellAt(address);
  const all = Array.from({ length: times }, () => rows).flat();
  return Object.assign({}, ...all.map((own, index) => across(columnLetters(column) + (row + 1 + index), ...own)));
}

const AND = [
  [0, 0, 0],
  [0, 1, 0],
  [1, 0, 0],
  [1, 1, 1],
];
const POINTS = [
  [1, 2.9],
  [2, 5.2],
  [3, 6.8],
  [4, 9.1],
  [5, 11.3],
];

const perceptron = (output: string): Cells => ({
  ...across("A1", "alpha", 0.1, "threshold", 0.2),
  ...across("A2", "x1", "x2", "Yd", "w1", "w2", "Y", "error", "new w1", "new w2"),
  ...table("A3", AND, 4),
  ...filled(across("F3", output, "=C3-F3", "=D3+$B$1*A3*G3", "=E3+$B$1*B3*G3"), 15),
  ...across("D3", 0.3, -0.1),
  ...filled(across("D4", "=H3", "=I3"), 14),
});

/** A table of examples for each iteration, with its totals under it. */
function lineInBlocks(): Cells {
  const blocks = [3, 13, 23, 33].map((top, index) => {
    const column = (letter: string) => `${letter}${top + 2}:${letter}${top + 6}`;
    const [m, b] = index === 0 ? [0.5, 0] : [`=B${top - 10}-$B$1*F${top - 3}`, `=D${top - 10}-$B$1*G${top - 3}`];
    const r = top + 2;
    return {
      ...across(`A${top}`, "m", m, "b", b),
      ...across(`A${top + 1}`, "x", "y", "predicted", "error", "squared", "dm", "db"),
      ...table(`A${r}`, POINTS),
      ...filled(
        across(`C${r}`, `=$B$${top}*A${r}+$D$${top}`, `=C${r}-B${r}`, `=D${r}^2`, `=2*D${r}*A${r}`, `=2*D${r}`),
        4,
      ),
      ...across(`D${top + 7}`, "MSE", ...["E", "F", "G"].map((letter) => `=AVERAGE(${column(letter)})`)),
    };
  });
  return Object.assign(across("A1", "learning rate", 0.01), ...blocks);
}

/** Each epoch is four rows, a total and a gap. */
function epochs(): Cells {
  const parts = [3, 10, 17].map((top) => ({
    ...across(`A${top - 1}`, "x1", "x2", "t", "w1", "w2", "b", "net", "out", "error", "squared", "dw1", "dw2", "db"),
    ...table(`A${top}`, AND),
    ...filled(
      across(
        `G${top}`,
        `=SUMPRODUCT(A${top}:B${top},D${top}:E${top})+F${top}`,
        `=1/(1+EXP(-G${top}))`,
        `=C${top}-H${top}`,
        `=I${top}^2`,
        ...["A", "B"].map((x) => `=$B$1*I${top}*H${top}*(1-H${top})*${x}${top}`),
        `=$B$1*I${top}*H${top}*(1-H${top})`,
      ),
      3,
    ),
    ...filled(across(`D${top + 1}`, `=D${top}+K${top}`, `=E${top}+L${top}`, `=F${top}+M${top}`), 2),
    ...(top === 3
      ? across("D3", 0.2, -0.3, 0.1)
      : across(`D${top}`, ...["DK", "EL", "FM"].map(([w, d]) => `=${w}${top - 4}+${d}${top - 4}`))),
    ...across(`I${top + 4}`, "MSE", `=AVERAGE(J${top}:J${top + 3})`),
  }));
  return Object.assign(across("A1", "rate", 0.5), ...parts);
}

const oneStep = (old: (cell: string) => string): Cells => ({
  ...across("A1", "x1", 0.35, "x2", 0.9, "target", 0.5, "rate", 0.8),
  ...across("A2", "w1", 0.1, "w2", 0.8, "w3", 0.4, "w4", 0.6, "w5", 0.3, "w6", 0.7),
  ...across(
    "A4",
    "h1",
    "=1/(1+EXP(-(B2*B1+D2*D1)))",
    "h2",
    "=1/(1+EXP(-(F2*B1+H2*D1)))",
    "y",
    "=1/(1+EXP(-(J2*B4+L2*D4)))",
    "error",
    "=F1-F4",
  ),
  ...across("A5", "d1", "=B4*(1-B4)*J2*F5", "d2", "=D4*(1-D4)*L2*F5", "dy", "=F4*(1-F4)*H4"),
  ...across(
    "A6",
    "step",
    "=H1*B5*B1",
    null,
    "=H1*B5*D1",
    null,
    "=H1*D5*B1",
    null,
    "=H1*D5*D1",
    null,
    "=H1*F5*B4",
    null,
    "=H1*F5*D4",
  ),
  ...Object.fromEntries([..."BDFHJL"].map((letter) => [`${letter}9`, `=${old(letter)}+${letter}6`])),
});

export const LAYOUTS: Record<string, Cells> = {
  "a perceptron with new weights beside the old": perceptron("=IF(A3*D3+B3*E3>=$D$1,1,0)"),
  "a perceptron that subtracts its threshold": perceptron("=IF(ROUND(A3*D3+B3*E3-$D$1,5)<0,0,1)"),
  "a line, with a table for each iteration": lineInBlocks(),
  "epochs with totals between them": epochs(),
  "one step": oneStep((letter) => `${letter}2`),
  "one step from retyped weights": {
    ...oneStep((letter) => `${letter}8`),
    ...across("A8", "old", 0.1, null, 0.8, null, 0.4, null, 0.6, null, 0.3, null, 0.7),
  },
  "a line with large numbers and a rate for each weight": {
    ...across("A1", "rates", 1e-7, 0.01),
    ...across("A2", "slope", "intercept", "cost", "gradient", "gradient", null, "area", "price"),
    ...table("G3", [
      [2104, 399900],
      [1600, 329900],
      [2400, 369000],
      [1416, 232000],
    ]),
    ...across("A3", 0, 0),
    ...filled(
      across(
        "C3",
        "=SUMXMY2(A3*$G$3:$G$6+B3,$H$3:$H$6)/(2*COUNT($G$3:$G$6))",
        "=SUMPRODUCT(B3+A3*$G$3:$G$6-$H$3:$H$6,$G$3:$G$6)/4",
        "=A3*AVERAGE($G$3:$G$6)+B3-AVERAGE($H$3:$H$6)",
      ),
      9,
    ),
    ...filled(across("A4", "=A3-$B$1*D3", "=B3-$C$1*E3"), 8),
  },
  "a likelihood, raised": {
    ...across("A1", "rate", 0.1),
    ...across("A2", "x1", "x2", "y", "w1", "w2", "b", "p", "log likelihood", "right?", "total"),
    ...table("A3", AND, 3),
    ...across("D3", 0, 0, 0),
    ...filled(
      across(
        "G3",
        "=EXP(F3+D3*A3+E3*B3)/(1+EXP(F3+D3*A3+E3*B3))",
        "=IF(C3=1,LN(G3),LN(1-G3))",
        "=IF(ROUND(G3,0)=C3,1,0)",
        "=SUM(H$3:H3)",
      ),
      11,
    ),
    ...filled(across("D4", "=D3+$B$1*(C3-G3)*A3", "=E3+$B$1*(C3-G3)*B3", "=F3+$B$1*(C3-G3)"), 10),
  },
  "momentum from the last two weights, and a rate that changes": {
    ...across("A1", "learning rate", 0.02, "momentum", 0.5),
    ...across("A2", "x", "y", "m", "b", "loss", "dm", "db"),
    ...table("A3", POINTS, 2),
    ...across("C3", 1, 1),
    ...filled(across("E3", "=(B3-C3*A3-D3)^2", "=-2*A3*(B3-C3*A3-D3)", "=-2*(B3-C3*A3-D3)"), 9),
    ...across("C4", "=C3-$B$1*F3", "=D3-$B$1*G3"),
    ...filled(across("C5", "=C4-$B$1*F4+$D$1*(C4-C3)", "=D4-$B$1*G4+$D$1*(D4-D3)"), 3),
    ...filled(across("C9", "=C8-0.01*F8+$D$1*(C8-C7)", "=D8-0.01*G8+$D$1*(D8-D7)"), 3),
  },
  "a function of one number": {
    ...across("A1", "learning rate", 0.1),
    ...across("A2", "x", "f(x)", "f'(x)"),
    A3: 5,
    ...filled(across("B3", "=A3^2-4*A3+1", "=2*A3-4"), 9),
    ...filled({ A4: "=A3-$B$1*C3" }, 8),
  },
};

/** One input, `units` hidden units side by side and one output, a row for each iteration. */
export function wide(units: number, iterations: number, delta = (own: string) => own): Cells {
  const at = (block: number, unit: number, row = 3) => `${columnLetters(5 + block * units + unit)}${row}`;
  const all = (block: number) => `${at(block, 0)}:${at(block, units - 1)}`;
  const [first, each, later]: Cells[] = [
    { A1: "rate", B1: 0.1 },
    across("A3", 0.6, 0.9, `=SUMPRODUCT(${all(1)},${all(2)})`, "=(C3-B3)^2/2", "=C3-B3"),
    {},
  ];
  for (let unit = 0; unit < units; unit++) {
    const [w, v, h, d, gw, gv] = [0, 1, 2, 3, 4, 5].map((block) => at(block, unit));
    Object.assign(first, { [w]: Math.sin(unit + 1), [v]: Math.cos(3 * unit) / 10 });
    Object.assign(each, {
      [h]: `=1/(1+EXP(-${w}*$A3))`,
      [d]: delta(`=$E3*${v}*${h}*(1-${h})`),
      [gw]: `=${d}*$A3`,
      [gv]: `=$E3*${h}`,
    });
    Object.assign(later, { [at(0, unit, 4)]: `=${w}-$B$1*${gw}`, [at(1, unit, 4)]: `=${v}-$B$1*${gv}` });
  }
  return { ...first, ...filled(each, iterations), ...filled(later, iterations - 1) };
}

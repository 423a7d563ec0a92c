// Slips that people make, and that one random edit seldom does.
import { filled } from "./layouts";
import { audited, workbookOf } from "./workbooks";

const column = (letter: string, first: number, values: (number | string)[]) =>
  Object.fromEntries(values.map((value, index) => [`${letter}${first + index}`, value]));

/** A straight line, with momentum. */
const line = {
  ...{ A1: "rate", B1: 0.03, D1: "momentum", E1: 0.9, C4: 0.5, D4: 0.1, E4: 0, F4: 0 },
  ...column("A", 4, [1, 2, 3, 1.5, 2.5, 0.5]),
  ...column("B", 4, [2.1, 3.9, 6.2, 3.1, 4.8, 1.2]),
  ...filled({ G4: "=C4*A4+D4", H4: "=(G4-B4)^2", I4: "=2*(G4-B4)*A4", J4: "=2*(G4-B4)" }, 5),
  ...filled({ C5: "=C4+E5", D5: "=D4+F5", E5: "=$E$1*E4-$B$1*I4", F5: "=$E$1*F4-$B$1*J4" }, 4),
};

/** One step of two leaky units and two outputs, down the page. Both units' sums are positive. */
const step = {
  ...column("A", 1, ["x", "t1", "t2", "rate", "note"]),
  ...column("B", 1, [0.8, 0.1, 0.9, 0.5, 0.35]),
  ...column("E", 1, [0.15, 0.25, 0.4, 0.45, 0.5, 0.55]),
  ...column("A", 8, ["z1", "z2", "h1", "h2", "o1", "o2", "E1", "E2", "E total"]),
  ...column("B", 8, ["=E1*B1", "=E2*B1", "=IF(B8>0,B8,0.1*B8)", "=IF(B9>0,B9,0.1*B9)"]),
  ...column("B", 12, ["=E3*B10+E4*B11", "=E5*B10+E6*B11", "=(B2-B12)^2/2", "=(B3-B13)^2/2", "=B14+B15"]),
  ...column("D", 8, ["delta o1", "delta o2", "delta h1", "delta h2"]),
  ...column("E", 8, ["=B12-B2", "=B13-B3", "=(E8*E3+E9*E5)*IF(B8>0,1,0.1)", "=(E8*E4+E9*E6)*IF(B9>0,1,0.1)"]),
  ...column("G", 8, ["dE/dw1", "dE/dw2", "dE/dw3", "dE/dw4", "dE/dw5", "dE/dw6"]),
  ...column("H", 8, ["=E10*B1", "=E11*B1", "=E8*B10", "=E8*B11", "=E9*B10", "=E9*B11"]),
  ...filled({ J8: "=E1-$B$4*H8" }, 5),
};

const fourthPower = { B14: "=(B2-B12)^4", B15: "=(B3-B13)^4", E8: "=4*(B12-B2)^3", E9: "=4*(B13-B3)^3" };
/** The line's updates without momentum, and with a number under the rate. */
const plain = { B2: 7, ...filled({ C5: "=C4-$B$1*I4", D5: "=D4-$B$1*J4" }, 4), ...filled({ E5: 0, F5: 0 }, 4) };

/** One step of a sigmoid unit, whose target is 1. */
const unit = {
  ...{ A1: "x1", B1: "x2", C1: "target", D1: "rate", A2: 0.7, B2: 0.2, C2: 1, D2: 0.5, A4: 0.4, B4: -0.3, C4: 0.1 },
  ...{ A5: "net", B5: "out", C5: "loss", A6: "=A2*A4+B2*B4+C4", B6: "=1/(1+EXP(-A6))", C6: "=0.5*(C2-B6)^2" },
  ...{ A8: "=($B6-$C2)*$B6*(1-$B6)*A2", B8: "=($B6-$C2)*$B6*(1-$B6)*B2", C8: "=($B6-$C2)*$B6*(1-$B6)" },
  ...{ A9: "=A4-$D2*A8", B9: "=B4-$D2*B8", C9: "=C4-$D2*C8", D9: "new weights" },
};

/** One step of a regression on four rows, with a penalty on its two slopes. */
const ridge = {
  ...{ A1: "rate", B1: 0.05, A2: "lambda", B2: 0.1, A5: "weights", B5: 0.2, C5: 0.4, D5: -0.3 },
  ...column("A", 7, [1.2, 0.4, -0.7, 2.1]),
  ...column("B", 7, [0.3, -1.1, 0.8, 0.5]),
  ...column("C", 7, [1.5, 0.2, -0.4, 2.6]),
  ...filled({ D7: "=B$5+C$5*A7+D$5*B7", E7: "=C7-D7", F7: "=E7*A7", G7: "=E7*B7" }, 3),
  ...{ A12: "loss", B12: "=SUMSQ(E7:E10)/4+B2/2*SUMSQ(C5:D5)" },
  ...{ E12: "=AVERAGE(E7:E10)", F12: "=AVERAGE(F7:F10)", G12: "=AVERAGE(G7:G10)" },
  ...{ A14: "gradient", B14: "=-2*E12", C14: "=-2*F12+$B2*C5", D14: "=-2*G12+$B2*D5" },
  ...{ A15: "new", B15: "=B5-$B1*B14", C15: "=C5-$B1*C14", D15: "=D5-$B1*D14" },
};

const checked = async (cells) => audited(await workbookOf({ S: cells }));

test("the sheets are sound as they stand", async () => {
  for (const cells of [line, step, unit, ridge, { ...step, ...fourthPower }, { ...line, ...plain }])
    expect((await checked(cells)).verdicts).toEqual(["sound"]);
});

test.each([
  ["the next weight's velocity", line, filled({ E5: "=$E$1*F4-$B$1*I4" }, 4), "E5", "=$E$1*E4-$B$1*I4"],
  ["the last weight's velocity", line, filled({ F5: "=$E$1*E4-$B$1*J4" }, 4), "F5", "=$E$1*F4-$B$1*J4"],
  ["a slope for sums that are not yet negative", step, { E11: "=(E8*E4+E9*E6)*IF(B9>0,1,0)" }, "E11", step.E11],
  ["a rate that slides down the weights", step, filled({ J8: "=E1-B4*H8" }, 5), "J8", step.J8],
  ["an update of the wrong cell", step, { J9: "=B2-$B$4*H9" }, "J9", "=E2-$B$4*H9"],
  ["a delta without its power", { ...step, ...fourthPower }, { E9: "=4*(B13-B3)" }, "E9", fourthPower.E9],
  ["a rate that slides over another setting", { ...line, ...plain }, filled({ C5: "=C4-B1*I4" }, 4), "C5", plain.C5],
  ["updates that add", step, filled({ J8: "=E1+$B$4*H8" }, 5), "J8", step.J8],
])("%s is corrected", async (_, sound, slip, cell, formula) => {
  const { cells, findings } = await checked({ ...sound, ...slip });
  expect([cells, findings[0].formula]).toEqual([[cell], formula]);
});

test.each([
  ["a number typed over the first delta", { E8: 0.0381 }, "E8"],
  ["a total that takes in its own cell", { B16: "=SUM(B14:B16)" }, "B16"],
])("%s is placed", async (_, slip, cell) => {
  expect((await checked({ ...step, ...slip })).cells).toEqual([cell]);
});

test.each([
  ["a number typed over the total", { B16: 0.25 }, "B16"],
  ["a total that links to one part", { B16: "=B14" }, "B16"],
  ["updates that leave out the rate", filled({ J8: "=E1-H8" }, 5), "B4"],
])("%s does not pass, and its cell is named", async (_, slip, cell) => {
  const { verdicts, networks, cells } = await checked({ ...step, ...slip });
  expect(verdicts).not.toEqual(["sound"]);
  expect([networks[0].summary, ...cells].join()).toContain(cell);
});

test("deltas that read the updated weights, each in a cell of its own, get the old ones", async () => {
  const parts = { F10: "=E8*E3", F11: "=E9*E5", E10: "=(F10+F11)*IF(B8>0,1,0.1)" };
  const { findings } = await checked({ ...step, ...parts, F10: "=E8*J10", F11: "=E9*J12" });
  expect(findings.map(({ formula }) => formula)).toEqual([parts.F10, parts.F11]);
});

test("a target of 1 is not taken for a factor", async () => {
  const { findings } = await checked({ ...unit, C8: "=($B6-$C2)*$B6" });
  expect(findings.map(({ message }) => /=\S+(?=[.,] |\.$)/.exec(message)?.[0])).toEqual([unit.C8]);
});

test("updates that follow another loss than the sheet's don't pass, and naming that loss finds the slip", async () => {
  const cells = { ...unit, C6: "=-(C2*LN(B6)+(1-C2)*LN(1-B6))" };
  expect((await checked(cells)).networks).toMatchObject([{ verdict: "unsure", lossChoices: ["C6"] }]);
  expect((await audited(await workbookOf({ S: cells }), { loss: "C6" })).verdicts).not.toContain("sound");
});

test("with the weights named, each gradient is still tied to its own weight", async () => {
  const cells = { ...unit, A9: 0, B9: 0, C9: 0 };
  const { networks } = await audited(await workbookOf({ S: cells }), { loss: "C6", weights: "A4:C4" });
  expect(networks).toMatchObject([{ verdict: "sound", parts: { weights: "A4:C4" } }]);
});

test("a network on several sheets is found from each, and its cells are named with their sheets", async () => {
  const sheets = {
    Weights: { A1: 0.4, B1: -0.3, D1: 0.5, A2: "=A1-$D1*Back!A2", B2: "=B1-$D1*Back!B2" },
    Back: { A1: "=(Forward!D1-Forward!C1)*Forward!D1", A2: "=$A1*Forward!A1", B2: "=$A1*Forward!B1" },
    Forward: { A1: 0.7, B1: 0.2, C1: 0.9, D1: "=1/(1+EXP(-(A1*Weights!A1+B1*Weights!B1)))", E1: "=(C1-D1)^2/2" },
  };
  for (const sheet of Object.keys(sheets)) {
    const { findings } = await audited(await workbookOf(sheets), { sheet });
    expect(findings.map(({ message }) => message)).toEqual([expect.stringMatching(/^Back!A1 /)]);
  }
});

test("an empty target stands for 0", async () => {
  const cells = Object.fromEntries(Object.entries(unit).filter(([address]) => address !== "C2"));
  expect((await checked(cells)).verdicts).toEqual(["sound"]);
});

test("a sum that is negated term by term is a weighted sum, and a sign in it is not put right elsewhere", async () => {
  const sound = { ...unit, A6: 0, B6: "=1/(1+EXP(-A4*A2-B4*B2-C4))" };
  expect((await checked(sound)).verdicts).toEqual(["sound"]);
  expect((await checked({ ...sound, B6: "=1/(1+EXP(-A4*A2-B4*B2+C4))" })).cells).toEqual(["B6"]);
});

test("a range is not moved on to an empty cell, though a starting state of 0 would hide it", async () => {
  const recurrent = {
    ...{ A2: "Wx", B2: 0.7, A3: "Wh", B3: 0.4, D2: "rate", E2: 0.15, D3: "target", E3: 0.8, C6: 0 },
    ...column("B", 7, [0.5, -0.3, 0.9]),
    ...filled({ C7: "=TANH($B$2*B7+$B$3*C6)", E7: "=D7*(1-C7^2)" }, 2),
    ...{ D7: "=E8*$B$3", D8: "=E9*$B$3", D9: "=C9-E3", G9: "loss", H9: "=(C9-E3)^2/2" },
    ...{ B12: "=SUMPRODUCT(E7:E9,B7:B9)", B13: "=SUMPRODUCT(E7:E9,C7:C9)", D12: "=B2-$E$2*B12", D13: "=B3-$E$2*B13" },
  };
  expect((await checked(recurrent)).findings[0].message).toContain("=SUMPRODUCT(E7:E9,C6:C8)");
});

test("weights that slide down a column of predictions do not pass", async () => {
  const batch = {
    ...{ B2: 0.4, C2: -0.6, F2: 0.1, B4: "size", C4: "rooms" },
    ...column("B", 5, [1.21, -0.44, 0.56, 1.14, 0.27]),
    ...column("C", 5, [0.68, -0.61, 0.95, 1.38, -0.36]),
    ...column("D", 5, [0.36, -0.79, 0.61, 0.48, 0.06]),
    ...filled({ E5: "=SUMPRODUCT(B2:C2,B5:C5)", F5: "=E5-D5", G5: "=F5*B5", H5: "=F5*C5" }, 4),
    ...{ D11: "J", E11: "=SUMXMY2(E5:E9,D5:D9)/10+0.05/2*SUMSQ(B2:C2)" },
    ...{ B13: "=SUM(G5:G9)/5+0.05*B2", C13: "=SUM(H5:H9)/5+0.05*C2", B14: "=B2-$F$2*B13", C14: "=C2-$F$2*C13" },
  };
  expect((await checked(batch)).verdicts).not.toContain("sound");
});

test("a decay curve, whose whole range is multiplied by one negated weight, is sound", async () => {
  const curve = {
    ...{ D1: "learning rate", E1: 0.05, D3: 1.5, E3: 0.4, F2: "loss" },
    ...column("A", 3, [0.5, 1, 2, 3]),
    ...column("B", 3, [1.7, 1.2, 0.8, 0.4]),
    F3: "=SUMPRODUCT((D3*EXP(-E3*A3:A6)-B3:B6)^2)",
    G3: "=2*SUMPRODUCT((D3*EXP(-E3*A3:A6)-B3:B6)*EXP(-E3*A3:A6))",
    H3: "=-2*D3*SUMPRODUCT((D3*EXP(-E3*A3:A6)-B3:B6)*A3:A6*EXP(-E3*A3:A6))",
    ...{ D4: "=D3-E1*G3", E4: "=E3-E1*H3" },
  };
  expect((await checked(curve)).verdicts).toEqual(["sound"]);
});

test("a sound verdict names a weight whose input is always 0", async () => {
  const { networks } = await checked({ ...unit, A2: 0 });
  expect(networks).toMatchObject([{ verdict: "sound" }]);
  expect(networks[0].notes.join()).toMatch(/The slope for .*A4.* was 0 wherever it was tried/);
});

test.each(["log loss", "BCE", "Fehler", "交差エントロピー"])(
  "a squared error's delta under a cross-entropy called '%s' is asked about",
  async (label) => {
    const { networks } = await checked({ ...unit, C5: label, C6: "=-(C2*LN(B6)+(1-C2)*LN(1-B6))" });
    expect(networks).toMatchObject([{ verdict: "unsure", lossChoices: ["C6"] }]);
  },
);

test("an absolute error beside a squared error's delta is sound", async () => {
  expect((await checked({ ...unit, C5: "abs error", C6: "=ABS(C2-B6)" })).verdicts).toEqual(["sound"]);
});

test("a Poisson likelihood is a loss though it is negative, so a slip beside it is placed", async () => {
  const counts = {
    ...{ A1: "rate", B1: 0.01, F3: "NLL", C4: 0.9, D4: 0.8 },
    ...column("A", 4, [1, 2, 1.5, 0.5]),
    ...column("B", 4, [6, 14, 9, 4]),
    ...filled({ E4: "=EXP(C4*A4+D4)", F4: "=E4-B4*LN(E4)", G4: "=E4-B4", H4: "=G4*A4" }, 3),
    ...filled({ C5: "=C4-$B$1*H4", D5: "=D4-$B$1*G4" }, 2),
  };
  expect((await checked(counts)).verdicts).toEqual(["sound"]);
  const { findings } = await checked({ ...counts, ...filled({ H4: "=G4*B4" }, 3) });
  expect(findings.map(({ message }) => message)).toEqual([expect.stringMatching(/^H4 .*=G4\*A4/)]);
});

test("a $ that is lost from a formula filled across is one finding, at its first cell", async () => {
  const across = {
    ...{ A1: "x", B1: 0.7, C1: 0.2, D1: -0.5, E1: 0.9, G1: "rate", H1: 0.5, A2: "kernel", B2: 0.4, C2: -0.3 },
    ...{
      A3: "out",
      B3: "=SUMPRODUCT($B2:$C2,B1:C1)",
      C3: "=SUMPRODUCT($B2:$C2,C1:D1)",
      D3: "=SUMPRODUCT($B2:$C2,D1:E1)",
    },
    ...{ A4: "target", B4: 1, C4: 0.3, D4: -0.2, A5: "loss", B5: "=SUMXMY2(B3:D3,B4:D4)/2" },
    ...{ A6: "delta", B6: "=B3-B4", C6: "=C3-C4", D6: "=D3-D4" },
    ...{ A7: "gradient", B7: "=SUMPRODUCT(B6:D6,B1:D1)", C7: "=SUMPRODUCT(C6:E6,C1:E1)" },
    ...{ A8: "new kernel", B8: "=B2-$H1*B7", C8: "=C2-$H1*C7" },
  };
  const { findings } = await checked(across);
  expect(findings).toMatchObject([{ formula: "=SUMPRODUCT($B$6:$D$6,B1:D1)", changes: { length: 2 } }]);
});

test("a number typed over a sigmoid's slope does not pass for a cross-entropy's rate", async () => {
  const factors = { C5: "C", A7: "=B6-C2", B7: 0.731, A8: "=A7*B7*A2", B8: "=A7*B7*B2", C8: "=A7*B7" };
  expect((await checked({ ...unit, ...factors, B7: "=B6*(1-B6)" })).verdicts).toEqual(["sound"]);
  expect((await checked({ ...unit, ...factors })).verdicts).not.toContain("sound");
});

test("where the updates run down the sheet, a label beside one is no lost update", async () => {
  const down = {
    ...{ A9: "new w1", B9: "=A4-D2*A8", A10: "new w2", B10: "=NA()", A11: "new b", B11: "=C4-D2*C8" },
    ...{ C9: "checked", C10: "to do", C11: "checked" },
  };
  expect((await checked({ ...unit, ...down })).cells.filter((cell) => cell !== "B10")).toEqual([]);
});

test("updates that follow another measure than the cell called the loss are asked about", async () => {
  const signs = {
    ...{ H3: "loss", K3: "abs" },
    ...filled({ I4: "=SIGN(G4-B4)*A4", J4: "=SIGN(G4-B4)", K4: "=ABS(G4-B4)" }, 5),
  };
  const { networks } = await checked({ ...line, ...plain, ...signs });
  expect(networks).toMatchObject([
    { verdict: "unsure", summary: expect.stringMatching(/follow abs \(K\d\), and not loss/) },
  ]);
});

test("a power on the wrong side of its bracket is corrected", async () => {
  const tanh = { ...unit, B6: "=TANH(A6)", A8: "=C8*A2", B8: "=C8*B2", C8: "=(B6-C2)*(1-B6)^2" };
  expect((await checked(tanh)).findings).toMatchObject([{ formula: "=(B6-C2)*(1-B6^2)" }]);
});

test.each([
  ["a penalty that has lost its weight", { C14: "=-2*F12+$B2", D14: "=-2*G12+$B2" }],
  ["a term too many in two gradients of three", { B12: "=SUMSQ(E7:E10)/4", C14: "=-2*F12+F12", D14: "=-2*G12+G12" }],
  ["a 1 typed over a weight", filled({ D7: "=B$5+1*A7+D$5*B7" }, 3)],
])("%s gets no correction but the original formula", async (_, slip) => {
  const { verdicts, findings, cells } = await checked({ ...ridge, ...slip });
  expect(verdicts).not.toContain("sound");
  expect(cells.filter((cell) => !(cell in slip))).toEqual([]);
  expect(findings.filter(({ formula }, index) => formula && formula !== ridge[cells[index]])).toEqual([]);
});

test("a half typed over an output in its slope is not kept in a correction", async () => {
  const { verdicts, findings } = await checked({ ...unit, A8: "=C8*A2", B8: "=C8*B2", C8: "=(B6-C2)*B6*(1-0.5)" });
  expect(verdicts).not.toContain("sound");
  expect(findings.filter(({ formula }) => formula?.includes("0.5"))).toEqual([]);
});

/** The one step, with tanh units. */
const smooth = {
  ...{ ...step, B4: 0.3, B10: "=TANH(B8)", B11: "=TANH(B9)" },
  ...{ E10: "=(E8*E3+E9*E5)*(1-B10^2)", E11: "=(E8*E4+E9*E6)*(1-B11^2)" },
};

test.each([
  ["a delta", "E11", "=(E8*E3+E9*E6)*(1-B11^2)", {}],
  ["an output", "B13", "=E5*B10+E4*B11", {}],
  ["an update", "J9", "=E1-$B$4*H9", {}],
  ["a delta that reads the rate", "E11", "=(E8*B4+E9*E6)*(1-B11^2)", { B4: 0.5 }],
  ["a gradient that reads a weight for its input", "H8", "=E10*E1", { B1: 0.5 }],
])("where every weight starts at 0.5, the wrong cell in %s is found", async (_, cell, formula, values) => {
  const sound = { ...smooth, ...column("E", 1, Array(6).fill(0.5)), ...values };
  expect((await checked(sound)).verdicts).toEqual(["sound"]);
  const { cells, findings } = await checked({ ...sound, [cell]: formula });
  expect([cells, findings[0].formula]).toEqual([[cell], sound[cell]]);
});

test("weights that are typed again for the backward pass are judged, and named", async () => {
  const retyped = {
    ...{ ...smooth, ...column("L", 3, [0.4, 0.45, 0.5, 0.55]) },
    ...{ E10: "=(E8*L3+E9*L5)*(1-B10^2)", E11: "=(E8*L4+E9*L6)*(1-B11^2)" },
  };
  const { networks } = await checked(retyped);
  expect(networks).toMatchObject([{ verdict: "sound" }]);
  expect(networks[0].notes.join()).toContain("typed copies of the weights, in L3:L6");
  expect((await checked({ ...retyped, L4: 0.47 })).verdicts).not.toContain("sound");
  expect((await checked({ ...retyped, H10: "=E8*B11" })).cells).toEqual(["H10"]);
});

/** Two tanh units that start alike and so stay alike, a row for each iteration. */
const twins = {
  ...{ A1: "rate", B1: 0.1, C4: 0.5, D4: 0.5, E4: 0.5, F4: 0.5 },
  ...column("A", 4, [1, 2, -1, 1.5, -2.5, 0.5, 0.7, -0.3]),
  ...column("B", 4, [0.6, 0.9, -0.5, 0.8, -1, 0.3, 0.4, -0.2]),
  ...filled({ G4: "=TANH(C4*A4)", H4: "=TANH(D4*A4)", I4: "=E4*G4+F4*H4", J4: "=(I4-B4)^2/2", K4: "=I4-B4" }, 7),
  ...filled({ L4: "=K4*E4*(1-G4^2)", M4: "=K4*F4*(1-H4^2)" }, 7),
  ...filled({ C5: "=C4-$B$1*L4*A4", D5: "=D4-$B$1*M4*A4", E5: "=E4-$B$1*K4*G4", F5: "=F4-$B$1*K4*H4" }, 6),
};

test.each([
  ["weight", "M7", "=K7*E7*(1-H7^2)"],
  ["unit", "I8", "=E8*G8+F8*G8"],
  ["old weight", "F8", "=E7-$B$1*K7*H7"],
])("one row that reads the other twin's %s is found, though no number changes", async (_, cell, formula) => {
  const { cells, findings } = await checked({ ...twins, [cell]: formula });
  expect([cells, findings[0].formula]).toEqual([[cell], twins[cell]]);
});

test("one row that spells its formula another way is no fault", async () => {
  for (const edit of [{}, { M7: "=(I7-B7)*F7/COSH(D7*A7)^2" }, { F8: "=F7-0.1*H7*K7" }])
    expect((await checked({ ...twins, ...edit })).verdicts).toEqual(["sound"]);
});

/** One step of a straight line on four rows, with a column of squared errors and their mean. */
const batch = {
  ...{ A1: "rate", B1: 0.02, A2: "slope", B2: 0.4, A3: "intercept", B3: 0.1 },
  ...column("A", 6, [1, 2, 3, 4.5]),
  ...column("B", 6, [2.1, 3.9, 6.4, 8.8]),
  ...filled({ C6: "=$B$2*A6+$B$3", D6: "=C6-B6", E6: "=D6^2", F6: "=D6*A6" }, 3),
  ...column("A", 12, ["MSE", "new slope", "new intercept"]),
  ...column("B", 12, ["=AVERAGE(E6:E9)", "=B2-B1*2*AVERAGE(F6:F9)", "=B3-B1*2*AVERAGE(D6:D9)"]),
};

test("a loss that averages the signed errors is found, but a mean error beside the loss passes", async () => {
  const { cells, findings } = await checked({ ...batch, B12: "=AVERAGE(D6:D9)" });
  expect([cells, findings[0].formula]).toEqual([["B12"], batch.B12]);
  expect((await checked({ ...batch, A12: "mean error", B12: "=AVERAGE(D6:D9)" })).verdicts).toEqual(["sound"]);
});

test("a loss that stands above the new weights, as the rate does above the old, is no update", async () => {
  expect((await checked(batch)).verdicts).toEqual(["sound"]);
});

test.each(["B", "C", "F"])("a loss that averages column %s does not pass", async (letter) => {
  const { verdicts } = await checked({ ...batch, B12: `=AVERAGE(${letter}6:${letter}9)` });
  expect(["faulty", "unsure"]).toContain(verdicts[0]);
});

test("a total that is right is not blamed with a like one that is short", async () => {
  const softmax = {
    ...{ A1: "x", B1: 1.4, A2: "rate", B2: 0.1, G8: "loss" },
    ...column("B", 5, [-0.2, -0.1, 0.3]),
    ...column("C", 5, [0.1, 0.2, -0.3]),
    ...column("G", 5, [0, 1, 0]),
    ...filled({ D5: "=B5*$B$1+C5", E5: "=EXP(D5)", F5: "=E5/$E$8", H5: "=-G5*LN(F5)", I5: "=F5-G5" }, 2),
    ...filled({ B11: "=B5-$B$2*I5*$B$1", C11: "=C5-$B$2*I5" }, 2),
    ...{ E8: "=SUM(E5:E6)", H8: "=SUM(H5:H7)" },
  };
  expect((await checked(softmax)).cells).toEqual(["E8"]);
});

test("gradients that point downhill are said to have the opposite sign", async () => {
  const gradients = Object.fromEntries(Object.entries(unit).filter(([cell]) => !cell.endsWith("9") && cell[0] !== "D"));
  const reversed = Object.entries(gradients).map(([cell, own]) => [cell, /8/.test(cell) ? `=-${own.slice(1)}` : own]);
  const notesOf = async (cells) => (await checked(cells)).networks[0].notes.join();
  expect(await notesOf(gradients)).not.toContain("opposite sign");
  expect(await notesOf(Object.fromEntries(reversed))).toContain("opposite sign");
});

test("a number after the new weights, where a frozen bias would be updated, is not overwritten", async () => {
  const frozen = { ...unit, C8: 0, C9: 7 };
  expect((await checked(frozen)).findings.flatMap(({ changes }) => changes)).toEqual([]);
  const named = { ...frozen, A3: "w1", B3: "w2", C3: "b", A8: "new w1", B8: "new w2", C8: "epoch" };
  const updates = { A9: `=A4-$D2*${unit.A8.slice(1)}`, B9: `=B4-$D2*${unit.B8.slice(1)}` };
  expect((await checked({ ...named, ...updates })).verdicts).toEqual(["sound"]);
});

// One step of a sound network passes in whatever order its cells are laid out.
import { cellAddress } from "../../src/core/cells";
import { seededRandom, shuffled } from "../../src/core/random";
import { audited, workbookOf } from "./workbooks";

/** Groups of cells that stay together: the given numbers, then the formulas, which name cells in braces. */
const MODELS = [
  {
    given: [{ x1: 0.7, x2: 0.2 }, { target: 1 }, { rate: 0.5 }, { w1: 0.4, w2: -0.3 }, { b: 0.1 }],
    worked: [
      { z: "{w1}*{x1}+{w2}*{x2}+{b}", out: "1/(1+EXP(-{z}))" },
      { loss: "0.5*({target}-{out})^2" },
      { delta: "({out}-{target})*{out}*(1-{out})" },
      { "new w1": "{w1}-{rate}*{delta}*{x1}", "new w2": "{w2}-{rate}*{delta}*{x2}" },
      { "new b": "{b}-{rate}*{delta}" },
    ],
  },
  {
    given: [{ x: 2 }, { y: 5 }, { rate: 0.05 }, { m: 0.4 }, { c: 0.1 }],
    worked: [
      { prediction: "{m}*{x}+{c}" },
      { error: "{prediction}-{y}" },
      { loss: "{error}^2" },
      { "dL/dm": "2*{error}*{x}", "dL/dc": "2*{error}" },
      { "new m": "{m}-{rate}*{dL/dm}" },
      { "new c": "{c}-{rate}*{dL/dc}" },
      { "absolute error": "ABS({error})" },
    ],
  },
  // Its biases are frozen, so any cell may stand where their updates would.
  {
    given: [{ x: 0.6 }, { y: 0.9 }, { rate: 0.3 }, { w1: 0.4, w2: 0.8 }, { b1: 0.1, b2: 0.25 }, { epoch: 1 }],
    worked: [
      { h: "TANH({w1}*{x}+{b1})", o: "{w2}*{h}+{b2}" },
      { loss: "({o}-{y})^2/2" },
      { d2: "{o}-{y}", d1: "{d2}*{w2}*(1-{h}^2)" },
      { g1: "{d1}*{x}", g2: "{d2}*{h}" },
      { "new w1": "{w1}-{rate}*{g1}", "new w2": "{w2}-{rate}*{g2}" },
      { "relative error": "{d2}/{y}" },
    ],
  },
];

function cellsOf(seed: number) {
  const random = seededRandom(seed);
  const pick = (count: number) => Math.floor(random() * count);
  const model = MODELS[seed % MODELS.length];
  const [given, worked] = [model.given, model.worked].map((groups) =>
    shuffled(groups, random).flatMap((group) => Object.entries(group)),
  );
  const [isAcross, isBeside, hasTypedRate, gap] = [pick(4) === 0, pick(2) === 0, pick(3) === 0, pick(3)];
  const addressOf = (index: number, side: number) => {
    const isWorked = index >= given.length;
    const along = isWorked ? index + gap - (isBeside ? given.length : 0) : index;
    const line = side + (isWorked && isBeside ? 3 : 0);
    return cellAddress(isAcross ? { row: line, column: along } : { row: along, column: line });
  };
  const entries = [...given, ...worked];
  const references = Object.fromEntries(entries.map(([name], index) => [name, addressOf(index, 1)]));
  if (hasTypedRate) references.rate = Object.fromEntries(given).rate;
  return Object.fromEntries(
    entries.flatMap(([name, entry], index) => [
      [addressOf(index, 0), name],
      [
        addressOf(index, 1),
        typeof entry === "number" ? entry : `=${entry.replace(/\{(.*?)\}/g, (_, own) => references[own])}`,
      ],
    ]),
  );
}

test("one sound step passes in any order", async () => {
  for (let seed = 0; seed < 300; seed++) {
    const { verdicts } = await audited(await workbookOf({ S: cellsOf(seed) }));
    expect([seed, verdicts]).toEqual([seed, ["sound"]]);
  }
}, 60_000);

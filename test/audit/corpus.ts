// Builds networks as students do, in many layouts.
import { cellAddress } from "../../src/core/cells";
import { seededRandom } from "../../src/core/random";
import { type Cells, workbookOf } from "./workbooks";

export interface Style {
  layout: "rows" | "columns" | "blocks" | "sheets" | "one pass" | "one step";
  widths: number[];
  activation: "sigmoid" | "tanh" | "relu" | "2.718" | "softplus" | "root";
  loss: "half squares" | "squares" | "cross-entropy" | "none" | "huber" | "fourth power";
  /** "online" takes the next example at each iteration. */
  examples: "one" | "online" | "batch" | "batch mean";
  biases: "none" | "trained" | "frozen";
  rate: "cell" | "column" | "literal";
  /** Where the deltas and gradients are worked out. */
  working: "long formulas" | "deltas" | "factors" | "in the update";
  /** The error is target − output, and the updates add. */
  addsSteps: boolean;
  rule: "descent" | "momentum" | "decay" | "clipping" | "rmsprop" | "adam";
  rounds: boolean;
  linksData: boolean;
  labels: boolean;
  seed: number;
}

export const MAZUR: Style = {
  layout: "rows",
  widths: [2, 2, 2],
  activation: "sigmoid",
  loss: "half squares",
  examples: "one",
  biases: "none",
  rate: "cell",
  working: "long formulas",
  addsSteps: false,
  rule: "descent",
  rounds: false,
  linksData: false,
  labels: true,
  seed: 0,
};

/** A formula names cells as {name}, or {name-1} in the iteration before. */
export interface Quantity {
  name: string;
  role: "data" | "weight" | "forward" | "loss" | "delta" | "gradient" | "velocity";
  formula?: string;
  start?: number | string;
  values?: number[];
}

const range = (count: number) => [...Array(count).keys()];

export function quantitiesOf(style: Style): Quantity[] {
  const { widths, activation, loss, working, addsSteps, biases } = style;
  const random = seededRandom(style.seed);
  const draw = (low: number, high: number) => Number((low + (high - low) * random()).toFixed(2)) || 0.11;
  const last = widths.length - 1;
  const batch = range(style.examples.startsWith("batch") ? 3 : 1);
  const of = (name: string, n: number) => (batch.length > 1 ? `${name}_${n + 1}` : name);
  const unit = (layer: number, j: number, n: number) =>
    of(layer === 0 ? `i${j + 1}` : layer === last ? `a_o${j + 1}` : `a_h${layer}${j + 1}`, n);
  const weight = (layer: number, j: number, i: number) => `w${layer}${j + 1}${i + 1}`;
  const list: Quantity[] = [];
  const round = (formula: string) => (style.rounds ? `ROUND(${formula},4)` : formula);
  const isMazur = style.seed === 0;
  const data = (name: string, mazur: number) =>
    list.push({
      name,
      role: "data",
      values: range(style.examples === "online" ? 4 : 1).map(() =>
        isMazur && style.examples === "one" ? mazur : draw(0.05, 0.95),
      ),
    });
  for (const n of batch) {
    for (const j of range(widths[last])) data(of(`t${j + 1}`, n), [0.01, 0.99, 0.5][j]);
    for (const i of range(widths[0])) data(unit(0, i, n), 0.05 * (i + 1));
  }
  if (style.rate === "column") list.push({ name: "eta", role: "data", values: [0.5, 0.45, 0.4, 0.35] });

  const kindAt = (layer: number) => (layer === last && activation !== "2.718" ? "sigmoid" : activation);
  const slope = (layer: number, a: string) =>
    ({
      tanh: `(1-{${a}}^2)`,
      relu: `IF({${a}}>0,1,0)`,
      softplus: `(1-EXP(-{${a}}))`,
      root: `(1+{${a.slice(2)}}^2)^(-1.5)`,
    })[kindAt(layer)] ?? `{${a}}*(1-{${a}})`;
  const helpers: Quantity[] = [];
  const helper = (name: string, formula: string) => {
    if (!helpers.some((other) => other.name === name)) helpers.push({ name, role: "delta", formula });
    return `{${name}}`;
  };
  const factor = (name: string, formula: string) => (working === "factors" ? helper(name, formula) : formula);
  const delta = (layer: number, j: number, n: number): string => {
    const [a, t] = [unit(layer, j, n), of(`t${j + 1}`, n)];
    const paths = () => range(widths[layer + 1]).map((k) => `${delta(layer + 1, k, n)}*{${weight(layer + 1, k, j)}}`);
    const gap = addsSteps ? `({${t}}-{${a}})` : `({${a}}-{${t}})`;
    const error =
      layer < last
        ? `(${paths().join("+")})`
        : ({ huber: `MAX(-0.1,MIN(0.1,${gap}))`, "fourth power": `4*${gap}^3` }[loss] ?? gap);
    const whole =
      layer === last && loss === "cross-entropy"
        ? error
        : `${factor(`dE/d${a}`, error)}*${factor(`slope ${a}`, slope(layer, a))}`;
    return working === "deltas" || working === "in the update" ? helper(`δ ${a}`, round(whole)) : whole;
  };

  const rate = style.rate === "cell" ? "{rate}" : style.rate === "column" ? "{eta-1}" : "0.5";
  const sign = addsSteps ? "+" : "-";
  const gradients: Quantity[] = [];
  let count = 0;
  const train = (name: string, terms: string[], start: number) => {
    const total = terms.length > 1 ? `(${terms.join("+")})${style.examples === "batch mean" ? "/3" : ""}` : terms[0];
    const isInline = working === "in the update" && style.layout !== "one pass";
    if (!isInline) gradients.push({ name: `∂E/∂${name}`, role: "gradient", formula: total });
    const gradient = isInline ? total : `{∂E/∂${name}}`;
    if (style.rule === "momentum")
      gradients.push({
        name: `Δ${name}`,
        role: "velocity",
        start: `${rate.replace("-1", "")}*${gradient}`,
        formula: `0.9*{Δ${name}-1}+${rate.replace("-1", "")}*${gradient}`,
      });
    const earlier = gradient.replaceAll("}", "-1}");
    const average = (letter: string, formula: string) =>
      gradients.push({ name: letter + name, role: "velocity", start: 0, formula });
    if (style.rule === "adam") average("m", `0.9*{m${name}-1}+0.1*${earlier}`);
    if (style.rule === "adam" || style.rule === "rmsprop") average("s", `0.99*{s${name}-1}+0.01*(${earlier})^2`);
    const step =
      {
        momentum: `{Δ${name}-1}`,
        clipping: `${rate}*MAX(-0.05,MIN(0.05,${earlier}))`,
        rmsprop: `${rate}/50*${earlier}/SQRT({s${name}}+0.00000001)`,
        adam: `${rate}/50*{m${name}}/(SQRT({s${name}})+0.00000001)`,
      }[style.rule] ?? `${rate}*${earlier}`;
    const kept = style.rule === "decay" ? `{${name}-1}*(1-${rate}*0.01)` : `{${name}-1}`;
    list.push({ name, role: "weight", start, formula: round(`${kept}${sign}${step}`) });
  };
  for (let layer = 1; layer <= last; layer++) {
    const start = () =>
      isMazur
        ? Number((0.15 + 0.05 * (count++ + (layer > 1 ? 1 : 0))).toFixed(2))
        : draw(activation === "relu" ? 0.1 : -0.9, 0.9);
    for (const j of range(widths[layer])) {
      for (const i of range(widths[layer - 1]))
        train(
          weight(layer, j, i),
          batch.map((n) => `${delta(layer, j, n)}*{${unit(layer - 1, i, n)}}`),
          start(),
        );
      if (biases === "trained")
        train(
          `b${layer}${j + 1}`,
          batch.map((n) => delta(layer, j, n)),
          draw(0.1, 0.6),
        );
      if (biases === "frozen") list.push({ name: `b${layer}${j + 1}`, role: "data", values: [draw(0.1, 0.6)] });
    }
    for (const n of batch) {
      for (const j of range(widths[layer])) {
        const [a, sum] = [unit(layer, j, n), unit(layer, j, n).slice(2)];
        const products = range(widths[layer - 1]).map((i) => `{${weight(layer, j, i)}}*{${unit(layer - 1, i, n)}}`);
        list.push({
          name: sum,
          role: "forward",
          formula: [...products, ...(biases === "none" ? [] : [`{b${layer}${j + 1}}`])].join("+"),
        });
        const formula = {
          sigmoid: `1/(1+EXP(-{${sum}}))`,
          "2.718": `1/(1+2.718^(-{${sum}}))`,
          tanh: `TANH({${sum}})`,
          relu: `MAX(0,{${sum}})`,
          softplus: `LN(1+EXP({${sum}}))`,
          root: `{${sum}}/SQRT(1+{${sum}}^2)`,
        }[kindAt(layer)];
        list.push({ name: a, role: "forward", formula: round(formula) });
      }
    }
  }
  const errors = batch.flatMap((n) =>
    range(widths[last]).map((j): Quantity => {
      const [t, a] = [`{${of(`t${j + 1}`, n)}}`, `{${unit(last, j, n)}}`];
      const formula = {
        "half squares": `0.5*(${t}-${a})^2`,
        squares: `POWER(${t}-${a},2)`,
        "cross-entropy": `-(${t}*LN(${a})+(1-${t})*LN(1-${a}))`,
        none: `${t}-${a}`,
        huber: `IF(ABS(${t}-${a})<0.1,(${t}-${a})^2/2,0.1*(ABS(${t}-${a})-0.05))`,
        "fourth power": `(${t}-${a})^4`,
      }[loss];
      return { name: of(`E${j + 1}`, n), role: "loss", formula };
    }),
  );
  list.push(...errors);
  if (loss !== "none" && errors.length > 1)
    list.push({ name: "E_total", role: "loss", formula: errors.map(({ name }) => `{${name}}`).join("+") });
  return [...list, ...helpers, ...gradients];
}

export function iterationsOf({ layout }: Style): number {
  return { rows: 6, columns: 6, blocks: 4, sheets: 4, "one pass": 1, "one step": 2 }[layout];
}

export function placeOf(style: Style, index: number, iteration: number, count: number) {
  switch (style.layout) {
    case "rows":
      return { sheet: 0, row: 7 + iteration, column: 1 + index };
    case "columns":
      return { sheet: 0, row: 6 + index, column: 2 + iteration };
    case "blocks":
      return {
        sheet: 0,
        row: 7 + 3 * Math.floor(index / 8) + iteration * (3 * Math.ceil(count / 8) + 1),
        column: 1 + (index % 8),
      };
    case "sheets":
      return { sheet: iteration, row: 6 + (index % 12), column: 2 + 3 * Math.floor(index / 12) };
    default:
      return { sheet: 0, row: 6 + index, column: 2 + 3 * iteration };
  }
}

export function cellsFor(style: Style, quantities: Quantity[], rate = 0.5): Cells[] {
  const sheets: Cells[] = range(style.layout === "sheets" ? iterationsOf(style) : 1).map(() => ({}));
  Object.assign(sheets[0], {
    A1: "Backpropagation, week 6",
    A2: "E = ½ Σ (t − o)², as in the notes. The picture is on the right.",
    C4: "η =",
    D4: rate,
  });
  const at = (name: string, iteration: number) => {
    const index = quantities.findIndex((quantity) => quantity.name === name);
    if (index < 0) throw new RangeError(name);
    return placeOf(style, index, iteration, quantities.length);
  };
  for (const iteration of range(iterationsOf(style))) {
    for (const { name, role, formula, start, values } of quantities) {
      if (style.layout === "one step" && iteration > 0 && role !== "weight") continue;
      const place = at(name, iteration);
      const address = (other: typeof place, text = cellAddress(other)) =>
        other.sheet === place.sheet ? text : `'Step ${other.sheet + 1}'!${text}`;
      const spelled = (text: string) =>
        "=" +
        text.replace(/\{([^}]+?)(-1)?\}/g, (_, other, back) => {
          if (other === "rate") return address({ sheet: 0, row: 3, column: 3 }, "$D$4");
          if (other !== "sliding rate") return address(at(other, iteration - (back ? 1 : 0)));
          const first = at(name, 1);
          return address({ sheet: 0, row: 3 + place.row - first.row, column: 3 + place.column - first.column });
        });
      const own = iteration === 0 && start !== undefined ? start : formula;
      const isLink = values?.length === 1 && iteration > 0 && style.linksData;
      sheets[place.sheet][cellAddress(place)] = isLink
        ? spelled(`{${name}-1}`)
        : values
          ? values[iteration % values.length]
          : typeof own === "string"
            ? spelled(own)
            : (own as number);
      const isAbove = style.layout === "rows" || style.layout === "blocks";
      if (style.labels && (iteration === 0 || !["rows", "columns"].includes(style.layout)))
        sheets[place.sheet][
          cellAddress(isAbove ? { ...place, row: place.row - 1 } : { ...place, column: place.column - 1 })
        ] = style.layout === "one step" && iteration > 0 ? `new ${name}` : name;
    }
  }
  return sheets;
}

export function workbookFor(style: Style, quantities = quantitiesOf(style)) {
  return workbookOf(
    Object.fromEntries(cellsFor(style, quantities).map((cells, index) => [`Step ${index + 1}`, cells])),
  );
}

export function randomStyle(seed: number): Style {
  const random = seededRandom(1000 + seed);
  const pick = <const Item>(...items: Item[]) => items[Math.floor(random() * items.length)];
  const layout = pick("rows", "rows", "columns", "blocks", "sheets", "one pass", "one step");
  return {
    layout,
    widths: pick([2, 2, 2], [2, 2, 2], [2, 2, 1], [3, 2, 1], [2, 3, 2], [2, 2, 2, 1], [2, 1]),
    activation: pick("sigmoid", "sigmoid", "sigmoid", "tanh", "relu", "2.718", "softplus", "root"),
    loss: pick("half squares", "half squares", "squares", "cross-entropy", "none", "huber", "fourth power"),
    examples: pick("one", "one", "online", "batch", "batch mean"),
    biases: pick("none", "trained", "frozen"),
    rate: pick("cell", "cell", "column", "literal"),
    working: pick("long formulas", "deltas", "factors", "in the update"),
    addsSteps: pick(false, false, true),
    rule: layout.startsWith("one")
      ? "descent"
      : pick("descent", "descent", "descent", "descent", "momentum", "decay", "clipping", "rmsprop", "adam"),
    rounds: pick(false, false, false, true),
    linksData: pick(false, true),
    labels: pick(true, true, false),
    seed: seed + 1,
  };
}

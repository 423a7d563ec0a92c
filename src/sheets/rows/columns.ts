// One iteration as a row of scalar formulas: the weights, each example's two passes, and the gradients.
import type { Area } from "../../core/cells";
import { sum } from "../../core/matrix";
import { exampleRows } from "../../network/forward-graph";
import { is, type Node } from "../../network/graph/node";
import { APPLY } from "../../network/graph/operations/elementwise";
import { cellText } from "../../network/graph/print";
import { indexes } from "../../network/graph/text";
import { iterationGraph } from "../../network/iteration-graph";
import { configOf } from "../../network/layers/kinds";
import { type Network, widthsOf } from "../../network/network";

/** Gives the address of the cell under a header, in the formula's own row or the one before. */
export type Lookup = (header: string) => string;

export interface IterationColumn {
  section: string;
  header: string;
  formula(own: Lookup, previous: Lookup): string;
  /** What the first iteration holds in place of the formula. */
  start?: number;
}

/** Absolute addresses of the cells that every iteration reads. */
export interface GivenAddresses {
  rate: string;
  input: string[][];
  target: string[][];
}

export const LOSS_HEADER = "loss";

interface Weight {
  header: string;
  start: number;
  layer: number;
  unit: number;
  /** The input or unit that it multiplies. A bias has none. */
  source?: number;
}

function unitName({ layers }: Network, layer: number, unit: number): string {
  if (layer < 0) return `x${unit + 1}`;
  if (layer === layers.length - 1) return `o${unit + 1}`;
  return layers.length > 2 ? `h${layer + 1}.${unit + 1}` : `h${unit + 1}`;
}

function weightsOf(network: Network): Weight[] {
  return network.layers.flatMap(({ weights, bias }, layer) =>
    weights.flatMap((row, unit): Weight[] => {
      const name = unitName(network, layer, unit);
      const own = row.map((start, source) => ({
        header: `w ${unitName(network, layer - 1, source)}→${name}`,
        start,
        layer,
        unit,
        source,
      }));
      return bias ? [...own, { header: `b ${name}`, start: bias[unit], layer, unit }] : own;
    }),
  );
}

export function iterationColumnCount(network: Network, examples: number): number {
  return 2 + 2 * weightsOf(network).length + examples * (1 + 3 * sum(widthsOf(network.layers).slice(1)));
}

export function iterationColumns(network: Network, given: GivenAddresses): IterationColumn[] {
  const { layers, loss, reduction, trainBias } = network;
  const last = layers.length - 1;
  const weights = weightsOf(network);
  const examples = indexes(given.input.length);
  const unitsOf = (layer: number): number[] => indexes(layers[layer].weights.length);
  const inExample = (header: string, example: number): string =>
    examples.length > 1 ? `${header} (${example + 1})` : header;
  const headerOf = (prefix: string, layer: number, unit: number, example: number): string =>
    inExample(prefix + unitName(network, layer, unit), example);
  const activationOf = (at: Lookup, layer: number, unit: number, example: number): string =>
    layer < 0 ? given.input[example][unit] : at(headerOf("", layer, unit, example));
  const reduced = (terms: string[]): string =>
    reduction === "mean" && terms.length > 1 ? `(${terms.join("+")})/${terms.length}` : terms.join("+");
  const isTrained = ({ source }: Weight): boolean => trainBias || source !== undefined;

  const graph = iterationGraph({ ...network, layers: layers.map(configOf) }, [given.input[0].length], exampleRows(1));
  const { forward, backward } = graph;
  const parameterOf = ({ layer, source }: Weight): Node =>
    forward.parameters.filter(({ node }) => node.label.layer === layer)[Number(source === undefined)].node;
  const deltaOf = (layer: number): Node => backward.errors.get(forward.layers[layer].sums!)!;
  /** The nodes that have a column for each unit. All others are written out where they are used. */
  const shown = new Map(
    forward.layers.flatMap(({ node, sums }, layer): [Node, [prefix: string, layer: number]][] => [
      [sums!, ["sum ", layer]],
      [node, ["", layer]],
      [deltaOf(layer), ["δ ", layer]],
    ]),
  );

  /** One cell of a node, for one example. */
  const formulaFor = (block: Node, cell: [number, number], example: number, at: Lookup): string => {
    const reference = (node: Node, row: number, column: number): string | undefined => {
      const place = shown.get(node);
      if (place) return at(headerOf(place[0], place[1], column, example));
      if (node === forward.input) return given.input[example][column];
      // This layout has the usual sign, and the backward pass is linear in the error that it starts from.
      if (node === graph.loss.error)
        return `${reference(forward.output.node, row, column)}-${given.target[example][column]}`;
      const weight = weights.find(
        (one) => one.unit === row && (one.source ?? 0) === column && parameterOf(one) === node,
      );
      return weight && at(weight.header);
    };
    const range = (node: Node, { column, columns }: Area): string | undefined =>
      node.label?.kind === "sums" && columns > 1 && block === forward.output.node
        ? `${reference(node, 0, column)}:${reference(node, 0, column + columns - 1)}`
        : undefined;
    const printer = { notation: "formula", isPlain: false, text: () => "", range } as const;
    // A linear unit's slope is 1, which is not worth multiplying by.
    const [error, slope] = block.operands;
    const isUnchanged = slope?.label?.kind === "slope" && is(slope, APPLY) && slope.attributes.name === "linear";
    return (
      (isUnchanged && reference(error, ...cell)) ||
      cellText(isUnchanged ? error : block, cell, "formula", reference, printer)
    );
  };

  const columnsOf = (node: Node, example: number): Omit<IterationColumn, "section">[] => {
    const [prefix, layer] = shown.get(node)!;
    return unitsOf(layer).map((unit) => ({
      header: headerOf(prefix, layer, unit, example),
      formula: (at: Lookup) => formulaFor(node, [0, unit], example, at),
    }));
  };

  const exampleLoss = (at: Lookup, example: number): string => {
    const terms = unitsOf(last).map((unit) => {
      const [output, target] = [activationOf(at, last, unit, example), given.target[example][unit]];
      if (loss === "squared") return `(${target}-${output})^2/2`;
      // A saturated output is exactly 0 or 1, and LN(0) is an error.
      const log = (share: string): string => `LN(MAX(${share},1E-300))`;
      const other = layers[last].activation === "softmax" ? "" : `-(1-${target})*${log(`1-${output}`)}`;
      return `-${target}*${log(output)}${other}`;
    });
    return terms.join(loss === "squared" ? "+" : "");
  };

  const passes = examples.flatMap((example) => {
    const title = (pass: string): string => (examples.length > 1 ? `Example ${example + 1}: ${pass}` : pass);
    const lossColumn = { header: inExample("E", example), formula: (at: Lookup) => exampleLoss(at, example) };
    const deltas = indexes(layers.length)
      .reverse()
      .flatMap((layer) => columnsOf(deltaOf(layer), example));
    return [
      ...[
        ...forward.layers.flatMap(({ node, sums }) => [sums!, node]).flatMap((node) => columnsOf(node, example)),
        lossColumn,
      ].map((column) => ({
        ...column,
        section: title("Forward"),
      })),
      ...deltas.map((column) => ({ ...column, section: title("Backward") })),
    ];
  });

  const gradientHeader = ({ header }: Weight): string => `∂loss/∂${header}`;
  return [
    { section: "Progress", header: "iteration", start: 0, formula: (_, previous) => `${previous("iteration")}+1` },
    {
      section: "Progress",
      header: LOSS_HEADER,
      formula: (at) => reduced(examples.map((example) => at(inExample("E", example)))),
    },
    ...weights.map((weight) => ({
      section: "Weights",
      header: weight.header,
      start: weight.start,
      formula: (_: Lookup, previous: Lookup) =>
        previous(weight.header) + (isTrained(weight) ? `-${given.rate}*${previous(gradientHeader(weight))}` : ""),
    })),
    ...passes,
    ...weights.filter(isTrained).map((weight) => ({
      section: "Gradients",
      header: gradientHeader(weight),
      formula: (at: Lookup) =>
        reduced(
          examples.map((example) =>
            formulaFor(backward.errors.get(parameterOf(weight))!, [weight.unit, weight.source ?? 0], example, at),
          ),
        ),
    })),
  ];
}

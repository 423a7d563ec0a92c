// What a layer kind builds its forward nodes with.
import type { ActivationName } from "../activations";
import { fieldError } from "../fields";
import { type Axes, type Axis, gridPlaces, numbered, placesOfEach } from "../graph/axis";
import type { BlockList } from "../graph/block-list";
import type { ErrorLabel, Label, Labelled, Node, Place, Wording } from "../graph/node";
import { given } from "../graph/operations/leaves";
import { reshape } from "../graph/operations/reshape";
import type { Softmax } from "../graph/softmax";
import type { LayerParameters } from "./layer-fields";
import type { LayerNames } from "./names";
import { dimensionsText, type Shape, sizeOf } from "./shape";

/** What passes from layer to layer. Read row by row, the node holds each example's array in turn, last index fastest. */
export interface Flow {
  node: Labelled;
  shape: Shape;
  /** From a dense layer: its weighted sums, and any softmax's working. The loss is calculated from them. */
  sums?: Labelled;
  softmax?: Softmax;
}

/** How a parameter starts: drawn at the scale that suits an activation, or at one value throughout. */
export type Start = { drawnFor: ActivationName } | { fill: number };

export interface Parameter {
  node: Labelled;
  /** Its field in the spec's layer: "weights", or inside a residual, "layers.1.weights". */
  key: string;
  start: Start;
  /** What its rows and its columns count, for messages. */
  counts: readonly [rows: string, columns: string];
}

/** `error` is what to call the block's error, if not error_ and its name. With false, it is no block of its own. */
export type BlockOptions = Partial<Omit<Label, "name" | "layer" | "suffix">> &
  Partial<Axes> & { error?: false | Partial<ErrorLabel>; slope?: string };

/** The graph so far, which every layer adds to. */
export interface GraphInProgress {
  examples: Axis;
  list: BlockList;
  parameters: Parameter[];
}

export interface LayerPlace {
  /** The layer's place, from 0, then its place in each residual that holds it. */
  path: readonly number[];
  names: LayerNames;
  noun: string;
  /** Builds the layers that this one holds. */
  inner(input: Flow): Flow;
}

/** "layers[1].layers[0]" */
export function fieldAt(path: readonly number[]): string {
  return path.map((index) => `layers[${index}]`).join(".");
}

export class LayerBuilder {
  readonly names: LayerNames;
  readonly examples: Axis;
  readonly place: Place;
  /** The layer's place in the spec, for messages. */
  readonly field: string;

  constructor(
    private readonly graph: GraphInProgress,
    readonly at: LayerPlace,
  ) {
    this.names = at.names;
    this.examples = graph.examples;
    this.place = { layer: at.path[0], suffix: at.names.suffix };
    this.field = fieldAt(at.path);
  }

  /** "patches" gives "patches_h". */
  name(stem: string): string {
    return `${stem}_${this.names.suffix}`;
  }

  /** The layer's own units. Without a noun, the sheet calls them hidden units or outputs. */
  units(size: number, noun = this.at.path.length > 1 ? "unit" : undefined): Axis {
    return { ...(noun && numbered(noun, size)), of: "units", layer: this.place.layer, size };
  }

  /** A row for each example and step. */
  steps(count: number): Axis {
    return placesOfEach(this.examples, numbered("step", count));
  }

  parameter(
    key: keyof LayerParameters,
    name: string,
    axes: Axes,
    {
      start,
      counts = ["units", "inputs to that layer"],
      ...wording
    }: Wording & Pick<Parameter, "start"> & Partial<Parameter>,
  ): Labelled {
    const node = given({ ...this.place, ...wording, name }, axes);
    const path = this.at.path.slice(1).map((index) => `layers.${index}.`);
    this.graph.parameters.push({ node, key: path.join("") + key, start, counts });
    return node;
  }

  block(name: string, node: Node, options: BlockOptions = {}): Labelled {
    const { rows = node.rows, columns = node.columns, error, slope, ...label } = options;
    const place = { ...this.place, step: label.step };
    return this.graph.list.add({
      ...node,
      rows,
      columns,
      slope,
      label: { ...place, ...label, name },
      error: error === false ? undefined : { ...place, name: `error_${name}`, role: "error", ...error },
    });
  }

  /** The block that the next layer reads. */
  output(node: Node, shape: Shape, options: BlockOptions = {}): Flow {
    const error = { ...options.error, name: this.names.error };
    return { node: this.block(this.names.activations, node, { ...options, error }), shape };
  }

  /** The input with one row for each example. */
  flattened({ node, shape }: Flow): Labelled {
    if (node.columns.size === sizeOf(shape)) return node;
    const axes = { rows: this.examples, columns: this.inputsOf({ node, shape }) };
    return this.block(this.name("flat"), reshape(node, axes), {
      kind: "copy",
      caption: "Flattened: one row for each example",
    });
  }

  /** All that one example brings to the layer, as one axis. */
  inputsOf({ shape }: Flow): Axis {
    const [size, { path }] = [sizeOf(shape), this.at];
    return path.length > 1 ? numbered("input", size) : { of: "units", layer: path[0] - 1, size };
  }

  /** The input with its last axis along the rows: a row for each example and step, or each example and pixel. */
  alongLastAxis({ node, shape }: Flow, options: BlockOptions = {}): Labelled {
    const width = shape[shape.length - 1];
    if (node.columns.size === width && (shape.length === 1 || node.rows.of === "positions")) return node;
    const isImage = shape.length > 2;
    const rows = isImage ? placesOfEach(this.examples, gridPlaces(shape.slice(0, 2))) : this.steps(shape[0]);
    const axes = { rows, columns: numbered(isImage ? "channel" : "feature", width) };
    const caption = `One row for each ${isImage ? "pixel" : "step"}`;
    return this.block(this.name(isImage ? "pixels" : "steps"), reshape(node, axes), {
      kind: "copy",
      caption,
      ...options,
    });
  }

  /** The input, which must be a sequence, with a row for each example and step. */
  sequence(input: Flow, options?: BlockOptions): Labelled {
    if (input.shape.length !== 2) throw this.misfit("[steps, features]", input.shape);
    return this.alongLastAxis(input, options);
  }

  misfit(wanted: string, shape: Shape): Error {
    const remedy = this.at.path.every((index) => index === 0) && shape.length === 1 ? ": set inputShape" : "";
    return fieldError(
      this.field,
      `is ${this.at.noun}, which needs ${wanted}, but is given ${dimensionsText(shape)}${remedy}`,
    );
  }
}

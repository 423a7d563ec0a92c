import type { TaskKind } from "../../data/prepare/target";
import { OUTPUT_ACTIVATIONS } from "../../model/model";
import type { DenseSpec } from "../../network/layers/dense";
import type { Examples, LossName } from "../../network/network";
import type { Spec } from "../../network/spec";
import type { Scoring } from "../design";
import type { Labels } from "../lesson";
import type { Exhibit } from "../point";
import type { TokenUnit } from "../text/vocabulary";

/** Generated rows: two classes of points in a plane. */
export interface PointSet {
  shape: "blobs" | "circle" | "xor" | "moons" | "spiral";
  /** For training. As many again are held out. */
  rows: number;
  /** The standard deviation of the shift that is added to each coordinate. The shapes span about −1 to 1. */
  noise: number;
}

/** A spec, with the words that present it. */
export interface LessonRecipe {
  sheetName: string;
  title: string;
  explanation?: string;
  /** What goes under the explanation, at the top of the first page. */
  point?: Exhibit[];
  spec: Spec;
  /** Rows that training never sees, to go with the spec's own. */
  heldOut?: Examples;
  /** In place of the spec's rows and `heldOut`, where making them would slow every start. */
  generateRows?(): { examples: Examples; heldOut: Examples };
  /**
   * It is meant for a table of images too. Their pixels then share one scale, it keeps its rate, words and point, and by
   * default a random fifth of them is held out.
   */
  readsImages?: boolean;
  /** What both sets of rows were generated from. */
  points?: PointSet;
  /** In place of the spec's rows, with a sentence on each line. `explanation` is one that holds for any text. */
  text?: { sentences: string; unit: TokenUnit; explanation: string };
  labels?: Labels;
  scoring?: Scoring;
  /**
   * A preset is adapted to a table: its rate, and its output layer if that has no fixed weights. A user's spec never
   * is.
   */
  isPreset?: boolean;
  /** In place of the layers' own. It is applied last, as the hidden layers may yet be changed. */
  dropout?: number;
  /** Whether to search for a stable learning rate when the spec gives none. */
  choosesRate?: boolean;
  /** For weights that were fitted to one table, read in one way. */
  fittedTo?: { raw: boolean; trainRows: number };
}

export function recipeOf(spec: Spec): LessonRecipe {
  return { sheetName: "Iteration", title: "One iteration of backpropagation", spec };
}

export interface Output {
  layer: DenseSpec & { units: number };
  loss: LossName;
}

export function suggestedOutput(task: TaskKind, classes: number): Output {
  const isMany = task === "multiclass";
  return {
    layer: { activation: OUTPUT_ACTIVATIONS[task], units: isMany ? classes : 1 },
    loss: isMany ? "cross-entropy" : "squared",
  };
}

export function suggestedSpec(task: TaskKind, classes: number): Spec {
  const { layer, loss } = suggestedOutput(task, classes);
  return { layers: [{ activation: "sigmoid", units: Math.max(3, layer.units) }, layer], loss };
}

export interface Preset extends LessonRecipe {
  explanation: string;
  /** Enough iterations to see what it has to show. */
  iterations: number;
}

/** The examples of one topic, by their names. */
export interface PresetGroup {
  title: string;
  presets: Record<string, Preset>;
}

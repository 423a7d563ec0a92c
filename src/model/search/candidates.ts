// What the search tries. Nothing here depends on a table's values: only on its size, and on the expert's settings.
import { sum } from "../../core/matrix";
import type { LayerShape } from "../../network/initialise";
import type { Recipe } from "../estimators";
import type { BoostingRecipe } from "../estimators/boosting";
import type { DataShape } from "../estimators/estimator";
import { describeLayers, type NetworkRecipe, passWork } from "../estimators/network";
import { hiddenLayersOf, kindOfModel, type Model, type Settings } from "../model";

/** For one fit, in multiply-adds of a forward pass. A larger table gets fewer epochs. */
const MOST_FIT_WORK = 5e9;
const FEWEST_EPOCHS = { "l-bfgs": 30, batches: 2 };
/** So that a tiny table, whose epoch is a step or two, still gets trained. */
const FEWEST_STEPS = 500;
/** Above this many rows, mini-batches get further than L-BFGS for the same work. */
const LBFGS_ROWS = 5000;
const RATES = { sgd: 0.1, momentum: 0.02, adam: 0.02, adamw: 0.02 };
/** AdamW's decay, summed over a fit: with no gradient, a weight would shrink by a factor of e to this power. */
const TOTAL_SHRINKAGE = 3;
const FINE_TUNING_RATES = [0.0002, 0.002];
const MOST_PIECES = 256;
/** The limit on trees × leaves × outputs, as each takes a cell on the model sheet. */
const MOST_LEAF_VALUES = 32_000;

export interface Candidate {
  /** The blend takes at most one of a family, its best. */
  family: string;
  /** `main` may be a model's main network. A `yardstick` is a linear model that the expert's settings don't touch. */
  role: "main" | "member" | "yardstick" | "guess";
  /** Whether skewed columns are evened out first. */
  transform: boolean;
  recipe(shape: DataShape): Recipe;
}

/** What a network's recipe is worked out from, for any number of rows. */
interface NetworkDesign extends Pick<NetworkRecipe, "hidden" | "optimizer" | "pieces" | "adaptiveDecay"> {
  epochs: number;
  learningRate?: number;
  /** Weight decay × rows: the strength of a prior, which carries over from a fold to the whole table. */
  penalty?: number;
}

function layers(activation: LayerShape["activation"], ...widths: number[]): LayerShape[] {
  return widths.map((units) => ({ activation, units }));
}

function networkRecipe(design: NetworkDesign, shape: DataShape, settings: Settings): NetworkRecipe {
  const { hidden, pieces, penalty } = design;
  const inSteps = (settings.learningRate ?? settings.batchSize) !== undefined;
  const optimizer = settings.optimizer ?? (inSteps ? "adam" : design.optimizer);
  const affordable = Math.floor(MOST_FIT_WORK / (shape.rows * passWork(shape, design)));
  const adaptiveDecay = design.adaptiveDecay && (settings.epochs ?? settings.weightDecay) === undefined;
  const shared = { kind: "network", hidden, pieces, adaptiveDecay, optimizer } as const;
  const weightDecay = settings.weightDecay ?? (penalty ?? 1) / shape.rows;
  if (optimizer === "l-bfgs") {
    const epochs = settings.epochs ?? Math.max(FEWEST_EPOCHS[optimizer], Math.min(design.epochs, affordable));
    return { ...shared, epochs, weightDecay };
  }
  const batchSize = settings.batchSize ?? Math.max(32, Math.min(256, 2 ** Math.round(Math.log2(shape.rows) / 2)));
  const batches = Math.ceil(shape.rows / batchSize);
  const wanted = Math.max(design.epochs, Math.ceil(FEWEST_STEPS / batches));
  const epochs = settings.epochs ?? Math.max(FEWEST_EPOCHS.batches, Math.min(wanted, affordable));
  const ownRate = optimizer === design.optimizer ? design.learningRate : undefined;
  const learningRate = settings.learningRate ?? ownRate ?? RATES[optimizer];
  const shrinks = optimizer === "adamw" && (settings.weightDecay ?? penalty) === undefined;
  return {
    ...{ ...shared, epochs, batchSize, learningRate },
    weightDecay: shrinks ? TOTAL_SHRINKAGE / ((learningRate * epochs * batches) / 2) : weightDecay,
    constantRate: settings.learningRate !== undefined,
  };
}

/** Shallow trees in short steps suit noisy tables, and deep trees in long steps suit clean ones. */
function boostingRecipes({ task, outputs }: DataShape): BoostingRecipe[] {
  const l2 = task === "regression" ? 3 : 1;
  const fitting = (wanted: number, deepest: number, learningRate: number): BoostingRecipe => {
    if (outputs === 1) return { kind: "trees", trees: wanted, depth: deepest, learningRate, l2 };
    const trees = Math.min(Math.round(wanted / 4), Math.floor(MOST_LEAF_VALUES / outputs / 8));
    const depth = Math.min(deepest, Math.floor(Math.log2(MOST_LEAF_VALUES / outputs / trees)));
    return { kind: "trees", trees, depth, learningRate: 2.5 * learningRate, l2 };
  };
  return [fitting(300, 3, 0.07), fitting(500, 6, 0.1)];
}

function blendDesigns(shape: DataShape): [family: string, NetworkDesign][] {
  const labels = sum(shape.categories.map(({ count }) => count));
  const numbers = shape.inputs - labels;
  const pieces = Math.min(8, Math.floor(MOST_PIECES / numbers));
  const small = { hidden: layers("tanh", 8), optimizer: "l-bfgs", epochs: 100, penalty: 1 } as const;
  const wide = { hidden: layers("relu", 64, 32), optimizer: "adamw" } as const;
  const designs: ([string, NetworkDesign] | false)[] = [
    ["small", small],
    shape.rows <= LBFGS_ROWS && ["small", { ...small, epochs: 50, penalty: 5 }],
    shape.rows <= LBFGS_ROWS && ["small", { ...small, hidden: layers("tanh", 16), epochs: 150, penalty: 0.1 }],
    shape.rows <= LBFGS_ROWS && ["adaptive", { ...small, epochs: 120, penalty: 2, adaptiveDecay: true }],
    ["wide", { ...wide, epochs: 40, learningRate: 0.02 }],
    numbers > 0 &&
      pieces >= 3 && ["pieces", { ...wide, hidden: layers("relu", 32, 32), pieces, epochs: 25, learningRate: 0.01 }],
  ];
  return designs.filter((design) => design !== false);
}

function singleDesigns(hidden: LayerShape[], shape: DataShape, { weightDecay }: Settings): NetworkDesign[] {
  const isSmall = shape.rows <= LBFGS_ROWS && 200 * shape.rows * passWork(shape, { hidden }) <= MOST_FIT_WORK / 4;
  const method =
    isSmall || hidden.length === 0 ? { optimizer: "l-bfgs", epochs: 200 } : { optimizer: "adam", epochs: 100 };
  return (weightDecay === undefined ? [1, 0.2, 5, 0.03] : [1]).map(
    (penalty) => ({ hidden, ...method, penalty }) as NetworkDesign,
  );
}

/** Training further goes on from the saved network of the same shape, or the one on pieces. Trees are grown afresh. */
export function continued(recipe: NetworkRecipe, from: Model | undefined): NetworkRecipe {
  const start = from?.networks.find((saved) =>
    recipe.pieces
      ? saved.pieces
      : !saved.pieces && describeLayers(hiddenLayersOf(saved)) === describeLayers(recipe.hidden),
  );
  if (!start) return recipe;
  return { ...recipe, hidden: hiddenLayersOf(start), start: { layers: start.layers, pieces: start.pieces } };
}

export interface CandidateJob {
  /** Of all the rows that the search may use. */
  shape: DataShape;
  settings: Settings;
  from?: Model;
  /** Whether every fit goes on from that model's weights. */
  startsFromSaved?: boolean;
  /** The settings of runs that every fit repeats first. */
  earlier?: Settings[];
  /** The ways to prepare the columns, the networks' first. */
  transforms: boolean[];
}

/** The layers of the one network to train, if the user chose them or is training such a model further. */
export function chosenLayers({ settings, from }: Pick<CandidateJob, "settings" | "from">): LayerShape[] | undefined {
  return settings.hidden ?? (from && kindOfModel(from) !== "blend" ? hiddenLayersOf(from.networks[0]) : undefined);
}

/** In the order in which a run that may be stopped should try them. */
export function candidatesFor(job: CandidateJob): Candidate[] {
  const { shape, settings, transforms, earlier = [] } = job;
  const start = job.startsFromSaved ? job.from : undefined;
  const [transform] = transforms;
  const network = (family: string, role: Candidate["role"], design: NetworkDesign): Candidate => {
    const recipe = (rows: DataShape): Recipe => {
      if (role === "yardstick") return networkRecipe(design, rows, {});
      const before = earlier.map((run) => networkRecipe(design, rows, run));
      return continued({ ...networkRecipe(design, rows, settings), ...(before.length > 0 && { before }) }, start);
    };
    return { family, role, transform, recipe };
  };
  // A full run on a few rows forgets what the saved network knew.
  const fineTuned = (start ? FINE_TUNING_RATES : []).map((learningRate) => {
    const hidden = hiddenLayersOf((start as Model).networks[0]);
    return network("fine-tuned", "main", { hidden, optimizer: "adam", epochs: 10, learningRate, penalty: 0 });
  });
  const yardsticks = transforms.flatMap((transform) =>
    (shape.rows > LBFGS_ROWS ? [1, 30] : [1, 5, 25, 125, 0.2, 0.02]).map((penalty) => {
      const design: NetworkDesign = { hidden: [], optimizer: "l-bfgs", epochs: 100, penalty };
      return { ...network("linear", "yardstick", design), transform };
    }),
  );
  const guess: Candidate = { family: "guess", role: "guess", transform, recipe: () => ({ kind: "guess" }) };
  const hidden = chosenLayers(job);
  if (hidden) {
    const [first, ...others] = singleDesigns(hidden, shape, settings).map((design) => network("own", "main", design));
    return [first, ...yardsticks, guess, ...others, ...fineTuned];
  }
  const networks = blendDesigns(shape).map(([family, design]) =>
    network(family, design.pieces ? "member" : "main", design),
  );
  const trees = boostingRecipes(shape).map((recipe): Candidate => {
    return { family: "trees", role: "member", transform, recipe: () => recipe };
  });
  return [...yardsticks, guess, ...networks, ...fineTuned, ...trees];
}

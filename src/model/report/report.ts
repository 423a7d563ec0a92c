// Everything that a report shows, as plain data. Every number is finite; one that cannot be had is null.
// Every score is from held-out rows: those of each fold in turn, or a share that the user set aside.
import type { Role } from "../../data/detect/roles";
import type { DroppedRows } from "../../data/detect/row-numbers";
import type { DateStyle } from "../../data/parse/date-serial";
import type { TaskKind } from "../../data/prepare/target";
import type { LayerShape } from "../../network/initialise";
import type { FitOptimizer } from "../../training/fit-options";
import type { Comparison, Estimate } from "../evaluate/intervals";
import type { Settings, Stage } from "../model";
import type { SplitSummary } from "../validation/plan";

export type Metric = "AUC" | "accuracy" | "RMSE";

/** A forecast that needs no model, and how the model compares with it. */
export interface Yardstick {
  name: string;
  estimate: Estimate;
  versus: Comparison;
}

export interface Verdict {
  metric: Metric;
  /** The model's score, whatever kind of model it is. */
  network: Estimate;
  /** A linear or logistic regression on the same rows. Null after an early Stop. */
  linear: Estimate | null;
  /** Always answering the commonest class, or the mean. */
  baseline: Estimate;
  /** For rows split in time: the last value, and the same time last season. */
  forecasts: Yardstick[];
  versusLinear: Comparison | null;
  versusBaseline: Comparison;
  split: SplitSummary;
  /** `good` only if no yardstick is clearly better, and nothing casts doubt on the scores. */
  tone: "good" | "caution" | "bad";
  /** The sentence that concludes. */
  headline: string;
  /** How the rows were split, if by group or time; then the headline; then the figures. */
  sentences: string[];
  /** The one of those that a change of threshold makes untrue, if any. */
  atThreshold: string | null;
}

/** The saved model beside the one that training it further gave. */
export interface Further {
  /** The tested rows that were new to the saved model. If there are any, both scores are on them alone. */
  newRows: number;
  /** With no new rows, from the saved model's own test, if it recorded one. */
  before: Estimate | null;
  after: Estimate;
  /** The saved model's share of the new one. At 1, nothing did better, and it is unchanged. */
  keptShare: number;
}

/** Of a linear model, in the user's units. */
export interface Coefficients {
  /** Whether it is the saved model, and not only one that does about as well. */
  isSaved: boolean;
  /** What each of a term's values changes: the number, the log-odds of the class to act on, or a class's score. */
  outputs: string[];
  /** The intercept has no column. It is given where no input is a date or has had its logarithm taken. */
  terms: { column: string | null; term: string; values: number[] }[];
}

export interface HeldOut {
  /** As the sheet or file numbers them, in order. At most 20,000. */
  rowNumbers: number[];
  /** The number in the user's units, or the class's index among the labels. */
  actual: number[];
  /** Likewise. For two classes it follows the threshold. */
  predicted: number[];
  /** For two classes, of the second label; for many, of the predicted one. Empty for a number. */
  probability: number[];
}

export interface ClassScore {
  label: string;
  /** Among all rows, for the histogram of the classes. */
  rows: number;
  heldOutRows: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

export interface RocPoint {
  falsePositiveRate: number;
  truePositiveRate: number;
}

/** Acting on this share of the rows, from the likeliest down, catches that share of the positive class. */
export interface GainsPoint {
  share: number;
  caught: number;
  /** How many times more than acting on as many rows at random. */
  lift: number;
}

/** Rows with like probabilities: their mean probability, and how often it came true. */
export interface CalibrationPoint {
  rows: number;
  predicted: number;
  observed: number;
}

/** In any one unit. A right decision costs nothing. */
export interface Costs {
  missed: number;
  falseAlarm: number;
}

/** For each row, on average. */
export interface ExpectedCosts {
  atThreshold: number;
  everyone: number;
  noOne: number;
}

/** How one of two classes is picked. */
export interface Decision {
  /** The class to act on, as an index and as a label. It is predicted when its probability reaches the threshold. */
  positive: number;
  label: string;
  threshold: number;
  /** These three are null unless the user gave a cost. */
  costs: Costs | null;
  expectedCosts: ExpectedCosts | null;
  /** Whether the saving over acting on everyone and on no one is more than luck would give. */
  savesClearly: boolean | null;
}

export interface DoubtfulRow {
  rowNumber: number;
  /** As in `HeldOut`, but the predicted class is the likeliest. */
  actual: number;
  predicted: number;
  /** Of the actual class. */
  probability: number | null;
  /** If not, the prediction is the saved model's, which has learned from the row. */
  heldOut: boolean;
}

export interface SecondLook {
  examined: number;
  /** The worst first. None if the model is no better than guessing. */
  rows: DoubtfulRow[];
}

export interface ClassMetrics {
  kind: "classes";
  classes: ClassScore[];
  /** `confusion[actual][predicted]`. */
  confusion: number[][];
  accuracy: number;
  balancedAccuracy: number;
  /** For two classes, of the one to act on; for many, the plain mean over the classes. Undefined ones count as 0. */
  precision: number;
  recall: number;
  f1: number;
  /** For many classes, the mean of each against the rest. */
  auc: number | null;
  logLoss: number;
  /** At most about 200 points, for the second label or, of many classes, the mean of each against the rest. */
  roc: RocPoint[];
  /** The commonest class has at least twice the rows of the rarest. */
  imbalanced: boolean;
  /** Empty for many classes. */
  gains: GainsPoint[];
  /** Of the positive class or, for many classes, of the likeliest. */
  calibration: CalibrationPoint[];
  /** For two imbalanced classes at a threshold of 0.5. It suggests the positive class's share of the rows. */
  suggestion: { threshold: number; precision: number; recall: number; balancedAccuracy: number } | null;
}

export interface NumberMetrics {
  kind: "number";
  rmse: number;
  mse: number;
  mae: number;
  r2: number | null;
}

/** From a fit with the chosen settings on part of the training rows, validated on the rest of them. */
export interface LossCurves {
  /** "log loss", or "half the squared error, standardised". */
  measure: string;
  /** At most about 200 points. Empty after an early Stop. */
  epochs: number[];
  training: number[];
  validation: number[];
}

export interface Importance {
  column: string;
  /** How much `Report.importanceMeasure` rises when this column is shuffled. */
  increase: number;
}

export interface ColumnNote {
  name: string;
  role: Role | "target";
  /** What was done to it: "3 blanks filled with 41.2; logarithm taken; standardised". */
  treatment: string;
}

/** The most important first. */
export const WARNING_KINDS = [
  "stopped",
  "by position",
  "seen before",
  "gives away",
  "split",
  "last value",
  "few rows",
  "imbalance",
  "duplicates",
  "redundant",
] as const;

export interface Warning {
  kind: (typeof WARNING_KINDS)[number];
  /** The columns that it names. */
  columns: string[];
  message: string;
}

/** How the main network was trained. */
export interface ReportedRecipe {
  hidden: LayerShape[];
  transform: boolean;
  /** Whether the weight decay is shifted, in rounds, onto the inputs that the network finds least useful. */
  focus: boolean;
  optimizer: FitOptimizer;
  /** Null for L-BFGS. */
  learningRate: number | null;
  batchSize: number | null;
  epochs: number;
  weightDecay: number;
}

export interface Trial {
  description: string;
  validationLoss: number;
}

type Line = { x: number[]; y: number[] };

/** A forecast's target against its time column. Rows that share a time are averaged. */
export interface OverTime {
  column: string;
  isDate: boolean;
  actual: Line;
  /** The forecasts that were tested. */
  tested: Line;
  /** Empty if the model needs other columns too. */
  forecast: Line;
}

export interface Report {
  source: string;
  target: string;
  task: TaskKind;
  /** The target is a date: its values here are serial numbers, and its errors are in days. */
  dates?: DateStyle;
  verdict: Verdict;
  /** Null unless a saved model was trained further. */
  further: Further | null;
  /** Null unless a linear model is better than guessing, and about as good as any. */
  coefficients: Coefficients | null;
  /** To show beside the verdict, most important first. */
  warnings: Warning[];
  heldOut: HeldOut;
  metrics: ClassMetrics | NumberMetrics;
  /** For two classes. */
  decision: Decision | null;
  secondLook: SecondLook;
  /** Null unless the model is a forecast. */
  overTime: OverTime | null;
  curves: LossCurves;
  /** Largest first. Empty after an early Stop. */
  importance: Importance[];
  importanceMeasure: "log loss" | "RMSE";
  /** `heldOut` rows were tested, the first of them by a model fitted to `training` rows. The saved model was fitted to `final` rows. */
  rows: { usable: number; training: number; heldOut: number; final: number };
  dropped: DroppedRows[];
  columns: ColumnNote[];
  /** What was done to the rows, and how the model was chosen, in sentences. */
  steps: string[];
  /** The same table, target, task, seed and settings give the same model, unless the run was stopped. */
  seed: number;
  settings: Settings;
  recipe: ReportedRecipe;
  /** How many networks and sets of trees the saved model blends. `summary` lists them. */
  members: number;
  /** The seed, the settings and the recipe as labelled text, ready to list. */
  summary: { label: string; value: string }[];
  /** Every candidate that the search tried, best first. */
  trials: Trial[];
  stoppedWhile: Stage | null;
}

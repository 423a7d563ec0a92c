// Two classes of points in a plane, so that all a network has learned can be drawn.
import { UserError } from "../../core/errors";
import { asColumn } from "../../core/matrix";
import { type Random, seededRandom } from "../../core/random";
import type { ActivationName } from "../../network/activations";
import type { Examples } from "../../network/network";
import type { Spec } from "../../network/spec";
import type { Exhibit } from "../point";
import type { LessonRecipe, PointSet } from "./recipe";

type Point = [x: number, y: number];

/** A standard normal number, by the Box–Muller transform. */
function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

function polar(radius: number, turns: number): Point {
  return [radius * Math.cos(2 * Math.PI * turns), radius * Math.sin(2 * Math.PI * turns)];
}

/** A point of class 0 or 1, before noise. `along` runs evenly from 0 to 1, so that a few points cover the shape. */
const SHAPES: Record<PointSet["shape"], (label: number, along: number, random: Random) => Point> = {
  blobs: (label, along, random) => {
    const [x, y] = polar(0.5 * Math.sqrt(along), random());
    return [x + label - 0.5, y + label - 0.5];
  },
  circle: (label, along, random) => polar(label === 1 ? 0.45 * Math.sqrt(random()) : 0.75 + 0.25 * random(), along),
  xor: (label, along, random) => {
    const side = along < 0.5 ? -1 : 1;
    return [side * (0.15 + 0.85 * random()), (label === 1 ? -side : side) * (0.15 + 0.85 * random())];
  },
  moons: (label, along) => {
    const [x, y] = polar(0.7, along / 2);
    return label === 1 ? [0.35 - x, 0.15 - y] : [x - 0.35, y - 0.15];
  },
  spiral: (label, along) => polar(0.15 + 0.85 * along, 1.25 * along + label / 2),
};

export const MAX_NOISE = 1;

function points({ shape, rows, noise }: PointSet, random: Random): Examples {
  const labels = Array.from({ length: rows }, (_, row) => row % 2);
  // A golden-ratio (low-discrepancy) sequence, so that any mini-batch of consecutive rows covers the whole shape.
  const start = random();
  const input = labels.map((label, row) =>
    SHAPES[shape](label, (start + Math.floor(row / 2) * 0.618034) % 1, random).map(
      // Adding 0 turns −0 into 0.
      (value) => Number((value + noise * normal(random)).toFixed(2)) + 0,
    ),
  );
  return { input, target: asColumn(labels) };
}

/** The recipe on those points. They don't depend on its seed, so that different starts meet the same rows. */
export function onPoints<Base extends LessonRecipe>(recipe: Base, set: PointSet): Base {
  const random = seededRandom(1);
  const spec = { ...recipe.spec, ...points(set, random) };
  const labels = { inputs: ["x", "y"], outputs: ["class"] };
  const point: Exhibit[] = recipe.point ?? [{ kind: "boundary" }, { kind: "curves" }];
  return { ...recipe, point, spec, heldOut: points(set, random), points: set, labels, scoring: "classes" };
}

export function withNoise(recipe: LessonRecipe, noise: number): LessonRecipe {
  const place = { field: "noise" };
  if (!recipe.points)
    throw new UserError("invalid-option", "Noise applies only to the examples with generated points.", place);
  if (!(noise >= 0 && noise <= MAX_NOISE))
    throw new UserError("invalid-option", `The noise must be from 0 to ${MAX_NOISE}, not ${noise}.`, place);
  return onPoints(recipe, { ...recipe.points, noise });
}

/** Tells two classes apart, through hidden layers of these widths. */
export function classifier(activation: ActivationName, widths: number[], settings: Partial<Spec>): Spec {
  const layers = [...widths.map((units) => ({ activation, units })), { activation: "sigmoid", units: 1 } as const];
  return { layers, loss: "cross-entropy", reduction: "mean", ...settings };
}

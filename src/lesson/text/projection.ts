// Embeddings as points in a plane.
import { dot, type Matrix, multiply, sum, transpose } from "../../core/matrix";

const POWER_ITERATIONS = 100;

/** The first principal component of centred rows, by power iteration. Its fixed start keeps a chart from flipping. */
function principalComponent(rows: Matrix): number[] {
  const covariance = multiply(transpose(rows), rows);
  let direction = covariance.map((_, i) => 1 / (i + 1));
  for (let i = 0; i < POWER_ITERATIONS; i++) {
    const next = covariance.map((row) => dot(row, direction));
    const length = Math.hypot(...next) || 1;
    direction = next.map((value) => value / length);
  }
  return direction;
}

/** Each row's two coordinates: its own if it has two, and otherwise its first two principal components. */
export function inTwoDimensions(rows: Matrix): Matrix {
  if (rows[0].length === 2) return rows;
  const means = transpose(rows).map((column) => sum(column) / rows.length);
  const centred = rows.map((row) => row.map((value, i) => value - means[i]));
  const first = principalComponent(centred);
  const rest = centred.map((row) => row.map((value, i) => value - dot(row, first) * first[i]));
  const second = principalComponent(rest);
  return centred.map((row, i) => [dot(row, first), dot(rest[i], second)]);
}

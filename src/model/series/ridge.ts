import { dot } from "../../core/least-squares";

/** The columns' weights, with no intercept, by a Cholesky factor. `penalty` is a share of each column's sum of squares. */
export function ridge(columns: Float64Array[], target: Float64Array, penalty: number): number[] {
  const lower = columns.map(() => new Float64Array(columns.length));
  const weights = new Float64Array(columns.length);
  columns.forEach((column, i) => {
    for (let j = 0; j < i; j++) lower[i][j] = (dot(column, columns[j]) - dot(lower[i], lower[j])) / lower[j][j];
    lower[i][i] = Math.sqrt((1 + penalty) * dot(column, column) - dot(lower[i], lower[i])) || 1;
    weights[i] = (dot(column, target) - dot(lower[i], weights)) / lower[i][i];
  });
  for (let i = columns.length - 1; i >= 0; i--) {
    for (let j = i + 1; j < columns.length; j++) weights[i] -= lower[j][i] * weights[j];
    weights[i] /= lower[i][i];
  }
  return [...weights];
}

// Small linear regressions, by Gram–Schmidt.
import { mean } from "./statistics";

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function centred(values: Float64Array): Float64Array {
  const centre = mean(values);
  return values.map((value) => value - centre);
}

/** Takes out of `values` its projection on `direction`, in place. Only the first `fitted` entries decide the slope. */
export function project(values: Float64Array, direction: Float64Array, fitted = values.length): void {
  const part = direction.subarray(0, fitted);
  const slope = dot(part, values) / dot(part, part);
  for (let i = 0; i < values.length; i++) values[i] -= slope * direction[i];
}

/** The residuals of a regression with no intercept. It is fitted to the first `fitted` entries, and applied to all. */
export function residualsOf(target: Float64Array, columns: Float64Array[], fitted = target.length): Float64Array {
  const size = (values: Float64Array): number => dot(values.subarray(0, fitted), values);
  const [residuals, ...rest] = [target, ...columns].map((values) => values.slice());
  rest.forEach((direction, i) => {
    if (size(direction) <= 1e-12 * size(columns[i])) return;
    for (const values of [residuals, ...rest.slice(i + 1)]) project(values, direction, fitted);
  });
  return residuals;
}

// exp and log on vectors, to within a few units in the last place. They use only IEEE arithmetic, so every
// machine gives the same bits.
import { add, addProduct, divide, maximum, multiply, SINGLE, splat, subtract } from "./vector";

const FRACTION_BITS: i32 = SINGLE ? 23 : 52;
/** Adding this rounds a number to an integer, and leaves that integer, biased as an exponent, in the low bits. */
const ROUNDER: f64 = SINGLE ? 12582912.0 + 127 : 6755399441055744.0 + 1023;
/** ln 2 in two parts, the first so short that its multiples are exact. */
const LN2_HIGH: f64 = SINGLE ? 0.693359375 : 0.6931471803691238;
const LN2_LOW: f64 = SINGLE ? -2.1219444005469057e-4 : 1.9082149292705877e-10;
/** exp is 0 below this, early enough that products of its results are seldom subnormal. */
const LOWEST: f64 = SINGLE ? -40 : -700;
/** exp overflows here, and means nothing above. */
export const HIGHEST: f64 = SINGLE ? 89 : 710;

// @inline
function line(constant: f64, factor: f64, x: v128): v128 {
  return addProduct(splat(constant), splat(factor), x);
}

enum Form {
  Exp,
  Logistic,
  HalfTanh,
}

/**
 * With x = n ln 2 + r, Padé's approximant gives exp(x) = 2ⁿ (even + odd) / (even − odd), from two short polynomials
 * in r. So 1 / (1 + exp(x)) and tanh(x / 2) need only the same one division. |x| is at most −LOWEST.
 */
// @inline
function exponential(form: Form, x: v128): v128 {
  const rounded = line(ROUNDER, Math.LOG2E, x);
  const n = subtract(rounded, splat(ROUNDER));
  const r = addProduct(addProduct(x, n, splat(-LN2_HIGH)), n, splat(-LN2_LOW));
  const power = SINGLE ? i32x4.shl(rounded, FRACTION_BITS) : i64x2.shl(rounded, FRACTION_BITS);
  const r2 = multiply(r, r);
  const r4 = multiply(r2, r2);
  const even = SINGLE
    ? line(1, 1.0 / 10, r2)
    : addProduct(line(1, 5.0 / 44, r2), line(1.0 / 792, 1.0 / 665280, r2), r4);
  const odd = multiply(
    r,
    SINGLE ? line(0.5, 1.0 / 120, r2) : addProduct(line(0.5, 1.0 / 66, r2), splat(1.0 / 15840), r4),
  );
  if (form == Form.HalfTanh) {
    const less = subtract(power, splat(1));
    const more = add(power, splat(1));
    return divide(addProduct(multiply(less, even), more, odd), addProduct(multiply(more, even), less, odd));
  }
  const above = multiply(power, add(even, odd));
  const below = subtract(even, odd);
  return form == Form.Exp ? divide(above, below) : divide(below, add(below, above));
}

// @inline
function zeroBelowLowest(value: v128, x: v128): v128 {
  return v128.andnot(value, v128.lt<Real>(x, splat(LOWEST)));
}

/** For x up to HIGHEST. */
// @inline
export function exp(x: v128): v128 {
  return zeroBelowLowest(exponential(Form.Exp, x), x);
}

// @inline
export function sigmoid(x: v128): v128 {
  return zeroBelowLowest(exponential(Form.Logistic, maximum(subtract(splat(0), x), splat(LOWEST))), x);
}

// @inline
export function tanh(x: v128): v128 {
  return exponential(Form.HalfTanh, v128.pmin<Real>(maximum(add(x, x), splat(-40)), splat(40)));
}

/** log(offset + x) for a positive sum, as n ln 2 + 2 atanh(s), where |s| < 0.172. */
// @inline
function logarithm(offset: f64, x: v128): v128 {
  const scaled = multiply(add(x, splat(offset)), splat(Math.SQRT2));
  const power = v128.and(scaled, splat(Infinity));
  const exponent = SINGLE ? i32x4.shr_u(power, FRACTION_BITS) : i64x2.shr_u(power, FRACTION_BITS);
  const n = subtract(v128.or(exponent, splat(ROUNDER - (SINGLE ? 127 : 1023))), splat(ROUNDER));
  const s = divide(add(x, subtract(splat(offset), power)), add(x, add(splat(offset), power)));
  const s2 = multiply(s, s);
  const s4 = multiply(s2, s2);
  let high = line(2.0 / 5, 2.0 / 7, s2);
  if (!SINGLE) {
    const top = addProduct(line(2.0 / 13, 2.0 / 15, s2), line(2.0 / 17, 2.0 / 19, s2), s4);
    high = addProduct(high, addProduct(line(2.0 / 9, 2.0 / 11, s2), top, s4), s4);
  }
  return addProduct(multiply(n, splat(Math.LN2)), s, addProduct(line(2, 2.0 / 3, s2), high, s4));
}

// @inline
export function log1p(x: v128): v128 {
  return logarithm(1, x);
}

// @inline
export function log(x: v128): v128 {
  return logarithm(0, x);
}

// exp and log on vectors, to within a few units in the last place. They use only IEEE arithmetic, so every
// machine gives the same bits.
import { add, addProduct, all, divide, larger, multiply, SINGLE, subtract } from "./vector";

const FRACTION_BITS: i32 = SINGLE ? 23 : 52;
/** Adding this rounds a number to an integer, and leaves that integer, biased as an exponent, in the low bits. */
const ROUNDER: f64 = SINGLE ? 12582912.0 + 127 : 6755399441055744.0 + 1023;
/** ln 2 in two parts, the first so short that its multiples are exact. */
const LN2_HIGH: f64 = SINGLE ? 0.693359375 : 0.6931471803691238;
const LN2_LOW: f64 = SINGLE ? -2.1219444005469057e-4 : 1.9082149292705877e-10;
/** exp is 0 below this, early enough that products of its results are seldom subnormal. */
const LOWEST: f64 = SINGLE ? -40 : -700;

// @inline
function line(constant: f64, slope: f64, x: v128): v128 {
  return addProduct(all(constant), all(slope), x);
}

/** exp(r) − 1 for |r| ≤ ln 2 / 2: Taylor's series, with its terms paired so that they run side by side. */
// @inline
function series(r: v128): v128 {
  const r2 = multiply(r, r);
  const r4 = multiply(r2, r2);
  const low = addProduct(line(1.0 / 2, 1.0 / 6, r), line(1.0 / 24, 1.0 / 120, r), r2);
  let high = all(1.0 / 720);
  if (!SINGLE) {
    const middle = addProduct(line(1.0 / 720, 1.0 / 5040, r), line(1.0 / 40320, 1.0 / 362880, r), r2);
    const top = addProduct(line(1.0 / 3628800, 1.0 / 39916800, r), all(1.0 / 479001600), r2);
    high = addProduct(middle, top, r4);
  }
  return addProduct(r, addProduct(low, high, r4), r2);
}

/** exp(x) + `shift`, for |x| up to −LOWEST. A shift of −1 loses nothing near x = 0. */
// @inline
function shiftedExp(x: v128, shift: f64): v128 {
  const rounded = line(ROUNDER, Math.LOG2E, x);
  const n = subtract(rounded, all(ROUNDER));
  const r = addProduct(addProduct(x, n, all(-LN2_HIGH)), n, all(-LN2_LOW));
  const power = SINGLE ? i32x4.shl(rounded, FRACTION_BITS) : i64x2.shl(rounded, FRACTION_BITS);
  return addProduct(shift == 0 ? power : add(power, all(shift)), power, series(r));
}

/** For x ≤ 0. */
// @inline
export function exp(x: v128): v128 {
  return v128.andnot(shiftedExp(x, 0), v128.lt<Real>(x, all(LOWEST)));
}

// @inline
export function minusAbs(x: v128): v128 {
  return v128.or(x, all(-0.0));
}

/** exp(−x), which is infinite for a very low x, so that a sigmoid made from it reaches 0. */
// @inline
export function expOfMinus(x: v128): v128 {
  const power = shiftedExp(larger(v128.neg<Real>(x), all(LOWEST)), 0);
  return v128.bitselect(all(Infinity), power, v128.lt<Real>(x, all(LOWEST)));
}

/** exp(2x) − 1, held finite. */
// @inline
export function expm1OfTwice(x: v128): v128 {
  return shiftedExp(v128.pmin<Real>(larger(add(x, x), all(-40)), all(40)), -1);
}

/** log(1 + x) for x ≥ 0, as n ln 2 + 2 atanh(s), where |s| < 0.172. */
// @inline
export function log1p(x: v128): v128 {
  const scaled = multiply(add(x, all(1)), all(Math.SQRT2));
  const power = v128.and(scaled, all(Infinity));
  const exponent = SINGLE ? i32x4.shr_u(power, FRACTION_BITS) : i64x2.shr_u(power, FRACTION_BITS);
  const n = subtract(v128.or(exponent, all(ROUNDER - (SINGLE ? 127 : 1023))), all(ROUNDER));
  const s = divide(add(x, subtract(all(1), power)), add(x, add(all(1), power)));
  const s2 = multiply(s, s);
  const s4 = multiply(s2, s2);
  let high = line(2.0 / 5, 2.0 / 7, s2);
  if (!SINGLE) {
    const top = addProduct(line(2.0 / 13, 2.0 / 15, s2), line(2.0 / 17, 2.0 / 19, s2), s4);
    high = addProduct(high, addProduct(line(2.0 / 9, 2.0 / 11, s2), top, s4), s4);
  }
  return addProduct(multiply(n, all(Math.LN2)), s, addProduct(line(2, 2.0 / 3, s2), high, s4));
}

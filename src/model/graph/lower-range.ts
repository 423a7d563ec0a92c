// From a predicted number to its range. The spread is that of `logSpreads`, to which it was fitted.
import { LAST_TIME } from "../../data/parse/date-serial";
import type { NumberCoding } from "../../data/prepare/target";
import type { Node } from "../../network/graph/node";
import { add, apply, multiply } from "../../network/graph/operations/elementwise";
import { weighed } from "../../network/graph/operations/product";
import { type RangeChoice, type Ranges, sharePercent, type Spread } from "../decision/ranges";
import { step, stored, storedNumber } from "./nodes";
import { scalar } from "./scalars";

export interface Predicted {
  inputs: Node;
  /** In the target's units. */
  amount: Node;
  /** The amount, less the target's centre and over its scale. */
  standardised: Node;
  /** Of a forecast: what the spread is multiplied by. */
  growth?: Node;
}

function lowerSpread(
  { intercept, limits, slopes, bends, pieces, rises }: Spread,
  { inputs, standardised }: Predicted,
): Node {
  const rowsOf = (block: string, rows: number[][]): Node[] =>
    rows.map((values, row) => stored(block, [values], { row, column: 0 }));
  const [start, min, max] = [intercept, ...limits].map((value, column) =>
    storedNumber("spread_limits", value, 0, column),
  );
  const [ofInputs, ofSizes] = rowsOf("spread_weights", [slopes, bends]);
  const [from, to, ofPieces] = rowsOf("spread_pieces", [
    pieces.map(({ from }) => from),
    pieces.map(({ to }) => to),
    rises,
  ]);
  const terms = [
    weighed(inputs, ofInputs),
    weighed(scalar("abs", inputs), ofSizes),
    weighed(scalar("ramp", standardised, from, to), ofPieces),
  ];
  return apply(
    "exp",
    scalar(
      "clamp",
      terms.reduce((total, term) => add(total, term), start),
      min,
      max,
    ),
  );
}

/** The low end and the high. A range always holds its prediction. */
export function lowerRange(target: NumberCoding, ranges: Ranges, choice: RangeChoice, predicted: Predicted): Node[] {
  const { amount, growth } = predicted;
  const caption = `spread, for a ${sharePercent(choice.share)} range`;
  const own = lowerSpread(ranges.spread, predicted);
  const spread = step("spread", growth ? multiply(own, growth) : own, { heading: () => caption });
  const end = (side: "min" | "max", place: number): Node =>
    add(amount, multiply(scalar(side, 0, storedNumber("range_errors", ranges.errors[place], place, 0)), spread));
  const [low, high] = [end("min", choice.low), end("max", choice.high)];
  return [
    ranges.nonNegative ? scalar("max", low, scalar("min", 0, amount)) : low,
    target.dates === "time" ? scalar("min", high, scalar("max", LAST_TIME, amount)) : high,
  ];
}

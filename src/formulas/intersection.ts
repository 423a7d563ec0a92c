// Before arrays spilled, a range where one value was expected meant its cell in the formula's own row or column.
// Excel now shows that as "@", but a file leaves it unsaid.
import type { Expression } from "./expression";
import { FUNCTIONS } from "./functions";

/** Their arguments are arrays, with or without Ctrl+Shift+Enter. */
const TAKES_ARRAYS = /^(SUMPRODUCT|SUMXMY2|MMULT|TRANSPOSE|LOOKUP|COVAR.*|CORREL|PEARSON|RSQ)$/;
/** They take ranges whole, though arithmetic within their arguments is done on single values. */
const TAKES_RANGES =
  /^(SUM|SUMSQ|PRODUCT|AVERAGE|MAX|MIN|AND|OR|COUNTA?|MEDIAN|VAR.*|STDEV.*|DEVSQ|\w+IFS?|ROWS|COLUMNS|:)$/;
/** The one argument that they take whole. */
const RANGE_ARGUMENT: Record<string, number> = { INDEX: 0, OFFSET: 0, MATCH: 1, VLOOKUP: 1, HLOOKUP: 1 };

const rewritten = new WeakMap<Expression, Expression>();

function intersecting(expression: Expression, isTakenWhole: boolean): Expression {
  let inner = expression;
  if (expression.type === "call" && !TAKES_ARRAYS.test(expression.name)) {
    const { name, operands } = expression;
    const takesWhole = (index: number): boolean => TAKES_RANGES.test(name) || RANGE_ARGUMENT[name] === index;
    inner = { ...expression, operands: operands.map((operand, index) => intersecting(operand, takesWhole(index))) };
  }
  const definition = FUNCTIONS.get("unary @");
  return isTakenWhole || !definition ? inner : { type: "call", name: "unary @", definition, operands: [inner] };
}

/** The formula with "@" wherever such an Excel implies it. */
export function withIntersections(expression: Expression): Expression {
  const known = rewritten.get(expression) ?? intersecting(expression, false);
  rewritten.set(expression, known);
  return known;
}

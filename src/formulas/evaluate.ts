// The value of one formula, given a way to read the cells that it refers to.
import type { Expression } from "./expression";
import type { SheetFunction } from "./functions/sheet-function";
import type { ReferenceExpression } from "./graph";
import { ERRORS, firstItem, isSingle, Reference, Traced, UnsupportedError, type Value } from "./values";
import type { SheetCell } from "./workbook-snapshot";

export interface Resolver {
  reference(expression: ReferenceExpression, cell: SheetCell): Value;
  /** All the cells that the formula in `anchor` fills. */
  spill(anchor: SheetCell): Value;
}

/** The variables of LET and LAMBDA, in lower case. */
type Variables = ReadonlyMap<string, Value>;

const NO_VARIABLES: Variables = new Map();

function withVariables(outer: Variables, names: readonly string[], values: readonly Value[]): Variables {
  if (names.length === 0) return outer;
  return new Map([...outer, ...names.map((name, index) => [name.toLowerCase(), values[index] ?? null] as const)]);
}

/** Whether the argument after `earlier` must be evaluated. As in Excel, a branch that is not taken is not. */
function isNeeded({ needs }: SheetFunction, earlier: readonly Value[]): boolean {
  if (!needs || earlier.length === 0 || !isSingle(earlier[0])) return true;
  const first = firstItem(earlier[0]);
  return first instanceof Traced || needs(first, earlier.length);
}

export function evaluate(expression: Expression, cell: SheetCell, resolver: Resolver, variables = NO_VARIABLES): Value {
  switch (expression.type) {
    case "constant":
      return expression.value;
    case "range":
    case "table":
      return resolver.reference(expression, cell);
    case "name": {
      const variable = expression.sheet ? undefined : variables.get(expression.name.toLowerCase());
      return variable === undefined ? resolver.reference(expression, cell) : variable;
    }
    case "spill": {
      const anchor = evaluate(expression.anchor, cell, resolver, variables);
      return anchor instanceof Reference ? resolver.spill(anchor.area) : ERRORS.reference;
    }
    case "call": {
      const { operands, definition } = expression;
      const values: Value[] = [];
      for (const operand of operands)
        values.push(isNeeded(definition, values) ? evaluate(operand, cell, resolver, variables) : null);
      return definition.value(values, cell);
    }
    case "let": {
      const value = evaluate(expression.value, cell, resolver, variables);
      return evaluate(expression.body, cell, resolver, withVariables(variables, [expression.name], [value]));
    }
    case "lambda":
      return (...values) =>
        evaluate(expression.body, cell, resolver, withVariables(variables, expression.parameters, values));
    case "unsupported":
      throw new UnsupportedError(expression.reason);
  }
}

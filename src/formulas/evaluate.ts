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
  /** The result of a defined name that holds a LAMBDA. Undefined if there is no such name. */
  callNamed?(name: string, values: () => Value[], cell: SheetCell): Value | undefined;
}

/** The variables of LET and LAMBDA, in lower case, from the innermost out. */
type Variables = { name: string; value: Value; outer: Variables } | undefined;

function withVariables(outer: Variables, names: readonly string[], values: readonly Value[]): Variables {
  return names.reduce<Variables>(
    (rest, name, i) => ({ name: name.toLowerCase(), value: values[i] ?? null, outer: rest }),
    outer,
  );
}

function variableNamed(name: string, variables: Variables): Value | undefined {
  let variable = variables;
  while (variable && variable.name !== name) variable = variable.outer;
  return variable?.value;
}

/** Whether the argument after `earlier` must be evaluated. As in Excel, a branch that is not taken is not. */
function isNeeded({ needs }: SheetFunction, earlier: readonly Value[]): boolean {
  if (!needs || earlier.length === 0 || !isSingle(earlier[0])) return true;
  const first = firstItem(earlier[0]);
  return first instanceof Traced || needs(first, earlier.length);
}

export function evaluate(expression: Expression, cell: SheetCell, resolver: Resolver, variables?: Variables): Value {
  switch (expression.type) {
    case "constant":
      return expression.value;
    case "range":
    case "table":
      return resolver.reference(expression, cell);
    case "name": {
      const variable = expression.sheet ? undefined : variableNamed(expression.name.toLowerCase(), variables);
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
    case "unsupported": {
      const { name, operands, reason } = expression;
      const values = (): Value[] => (operands ?? []).map((operand) => evaluate(operand, cell, resolver, variables));
      const result = name === undefined ? undefined : resolver.callNamed?.(name, values, cell);
      if (result === undefined) throw new UnsupportedError(reason);
      return result;
    }
  }
}

// A formula's syntax tree, with Excel's operator precedence.
import { type AstExpression, parse, type Token, tokenize, tokenTypes } from "@borgar/fx";

/** The function that `A1#` is a call of, as in an xlsx file. */
export const SPILL_FUNCTION = "ANCHORARRAY";

const operator = (value: string): Token => ({ type: tokenTypes.OPERATOR, value });

/** Removes and returns the last reference, call or bracketed expression. */
function popOperand(tokens: Token[]): Token[] {
  let start = tokens.length;
  let depth = 0;
  do {
    const { value } = tokens[--start];
    depth += Number(value === ")") - Number(value === "(");
  } while (depth > 0);
  if (tokens[start - 1]?.type === tokenTypes.FUNCTION) start--;
  return tokens.splice(start);
}

/** `A1:B2` is one token, but the `#` of `A1:B2#` belongs to B2 alone. */
function splitRange(token: Token): Token[] {
  const parts = token.type === tokenTypes.REF_RANGE && /^(.*!|)([^!:]+):([^!:]+)$/s.exec(token.value);
  if (!parts) return [token];
  const [, sheet, first, last] = parts;
  return [{ ...token, value: sheet + first }, operator(":"), { ...token, value: sheet + last }];
}

/**
 * Throws on a syntax error. Excel binds `#` tighter than any other operator, and fx binds it as loosely as a minus
 * sign, so each `#` is handed over as a call.
 */
export function parseFormula(text: string): AstExpression {
  const tokens: Token[] = [];
  for (const token of tokenize(text)) {
    if (token.value !== "#") {
      tokens.push(token);
      continue;
    }
    tokens.push(...tokens.splice(-1).flatMap(splitRange));
    const anchor = popOperand(tokens);
    tokens.push({ type: tokenTypes.FUNCTION, value: SPILL_FUNCTION }, operator("("), ...anchor, operator(")"));
  }
  return parse(tokens, { looseRefCalls: true });
}

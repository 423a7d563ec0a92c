// A file spells text and formulas differently from the formula bar.
import { tokenize, tokenTypes } from "@borgar/fx";
import { escapeXml } from "./xml";

/** Functions newer than Excel 2007, which a file marks with a prefix. */
const NEWER_FUNCTION = new RegExp(
  `^(${`ACOTH? ARABIC ARRAYTOTEXT BASE BIT(AND|OR|XOR|[LR]SHIFT) BY(COL|ROW) CHOOSE(COL|ROW)S COMBINA CONCAT COTH? CSCH?
  DAYS DECIMAL DROP EXPAND FORMULATEXT GAMMA GAUSS [HV]STACK IFNA IFS ISFORMULA ISOMITTED ISOWEEKNUM LAMBDA LET MAKEARRAY
  MAP (MAX|MIN)IFS MUNIT NUMBERVALUE PHI RANDARRAY REDUCE SCAN SECH? SEQUENCE SHEETS? SORTBY SWITCH TAKE
  TEXT(AFTER|BEFORE|JOIN|SPLIT) TO(COL|ROW) UNICHAR UNICODE UNIQUE VALUETOTEXT WRAP(COL|ROW)S XLOOKUP XMATCH XOR
  (?!_|ERROR|ISO|NETWORKDAYS|WORKDAY)\\w+\\.[\\w.]+`.replace(/\s+/g, "|")})$`,
);
const NEWER_SHEET_FUNCTION = /^(FILTER|SORT)$/;
const OPERAND = String.raw`(?:'(?:[^']|'')+'!)?[\p{L}\d_.$:!]+`;

export function textFromFile(text: string): string {
  if (!text.includes("_x")) return text;
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_escape, code) => String.fromCharCode(parseInt(code, 16)));
}

/** XML can't hold control characters, so they are spelled _x000D_, and text that looks like that is itself escaped. */
export function withEscapes(text: string): string {
  const escape = (letter: string): string => `_x${letter.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  return text.replace(/_(?=x[\dA-Fa-f]{4})|(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, escape);
}

export const textForFile = (text: string): string => withEscapes(escapeXml(text));

const FILE_MARKS = new RegExp(
  String.raw`("[^"]*")|_xlfn\.ANCHORARRAY\((${OPERAND})\)|_xlfn\.SINGLE\((${OPERAND})\)|(_xlfn\.SINGLE)|_xl(?:fn|ws|pm)\.`,
  "gu",
);

export function formulaFromFile(stored: string): string {
  const text = textFromFile(stored);
  if (!text.includes("_xl")) return `=${text}`;
  return `=${text.replace(FILE_MARKS, (_mark, quoted, spill, operand, single) =>
    spill ? `${spill}#` : operand ? `@${operand}` : single ? "@" : (quoted ?? ""),
  )}`;
}

const OPERATORS = new RegExp(
  String.raw`("[^"]*"|\[[^\]]*\])|(${OPERAND})#(?![A-Z])|@(${OPERAND}(?![\w(]))?|('[^']*')`,
  "gu",
);

/** The variables of LET and LAMBDA: names that are a whole argument of one, and not its last. */
function variablesOf(tokens: ReturnType<typeof tokenize>): Set<string> {
  const variables = new Set<string>();
  const calls: { name: string; position: number }[] = [];
  const solid = tokens.filter(({ value }) => value.trim() !== "");
  solid.forEach(({ type, value }, index) => {
    const call = calls.at(-1);
    if (value === "(" || value === "{") calls.push({ name: solid[index - 1]?.value.toUpperCase(), position: 0 });
    else if (value === ")" || value === "}") calls.pop();
    else if (value === "," && call) call.position++;
    else if (type === tokenTypes.REF_NAMED && solid[index + 1]?.value === ",") {
      if (call?.name === "LAMBDA" || (call?.name === "LET" && call.position % 2 === 0))
        variables.add(value.toLowerCase());
    }
  });
  return variables;
}

function prefixed(name: string): string {
  return NEWER_SHEET_FUNCTION.test(name) ? `_xlfn._xlws.${name}` : NEWER_FUNCTION.test(name) ? `_xlfn.${name}` : name;
}

/** Names of functions that a file spells as the formula bar does. */
const plainNames = new Set<string>();

function isPlainName(name: string): boolean {
  if (plainNames.has(name)) return true;
  return /^[A-Z]+\d*$/.test(name) && prefixed(name) === name && !!plainNames.add(name);
}

export function formulaForFile(formula: string): string {
  let text = formula.slice(1);
  // Nearly every formula needs no respelling, and a sheet may have half a million.
  if (!/[#@]/.test(text) && (text.match(/[\w.]+(?=\()/g) ?? []).every(isPlainName)) return textForFile(text);
  if (/\b(LET|LAMBDA)\(/i.test(text)) {
    const tokens = tokenize(text);
    const variables = variablesOf(tokens);
    text = tokens.map(({ value }) => (variables.has(value.toLowerCase()) ? `_xlpm.${value}` : value)).join("");
  }
  text = text.replace(/"[^"]*"|'[^']*'|(?<![\w.])([A-Z][\w.]*)(?=\()/gi, (match, name) =>
    // No function of Excel's has an underscore, and a defined name keeps its spelling.
    name && !name.includes("_") ? prefixed(name.toUpperCase()) : match,
  );
  if (/[#@]/.test(text)) {
    text = text.replace(OPERATORS, (match, kept, spill, operand, sheet) => {
      if (kept ?? sheet) return match;
      return spill ? `_xlfn.ANCHORARRAY(${spill})` : operand ? `_xlfn.SINGLE(${operand})` : "_xlfn.SINGLE";
    });
  }
  return textForFile(text);
}

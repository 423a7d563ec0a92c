// Excel's formulas, respelled so that IronCalc gives Excel's answers. Nothing is ever translated back.
import { type AstExpression, type CallExpression, type Identifier, parseA1Ref, stringifyA1Ref } from "@borgar/fx";
import { absoluteAddress } from "../../core/cells";
import { parseFormula, SPILL_FUNCTION } from "../../formulas/syntax";
import { cellCount } from "../areas";
import { sameName } from "../rules";
import { areaOf, namesInUse, sheetOf } from "../stored/references";
import { blankSheet, isFunction, namedArea, type StoredSheet, type StoredWorkbook } from "../stored/sheet";

export interface EngineFormula {
  text: string;
  /** Whether it may give several cells. */
  isArray: boolean;
}

const words = (list: string): Set<string> => new Set(list.split(/\s+/));
/** Functions that return one value even when given arrays. */
const REDUCING = words(`SUM SUMSQ SUMPRODUCT SUMXMY2 PRODUCT AVERAGE MEDIAN MIN MAX COUNT COUNTA COUNTBLANK AND OR ROWS
  COLUMNS STDEV STDEV.P STDEV.S STDEVP VAR VAR.P VAR.S VARP CORREL CONCAT TEXTJOIN COUNTIF COUNTIFS SUMIF SUMIFS
  AVERAGEIF AVERAGEIFS MATCH VLOOKUP HLOOKUP LOOKUP`);
/** Functions that may return an array even when given single values. */
const SPREADING = words("SEQUENCE RANDARRAY MUNIT MAKEARRAY OFFSET INDIRECT TEXTSPLIT HSTACK VSTACK EXPAND");
/** Excel applies these to each element of an array, and IronCalc doesn't. */
const SCALAR_ONLY = words(`ROUND ROUNDUP ROUNDDOWN TRUNC MOD LOG NOT N LEN TRIM EXACT SUBSTITUTE VALUE ISNUMBER ISTEXT
  ISBLANK ISLOGICAL ISERROR ISERR ISNA`);
const LARGEST_EXPONENT = Math.log(Number.MAX_VALUE);

const single = (text: string): EngineFormula => ({ text, isArray: false });
const combine = (text: string, ...parts: EngineFormula[]): EngineFormula => ({
  text,
  isArray: parts.some(({ isArray }) => isArray),
});
const list = (parts: EngineFormula[]): string => parts.map(({ text }) => text).join(",");

/** IronCalc's own name for the sheet at a position. */
export const engineSheetName = (index: number): string => `Sheet${index + 1}`;

function binary(operator: string, left: EngineFormula, right: EngineFormula): EngineFormula {
  if (operator === ":") return { text: `${left.text}:${right.text}`, isArray: true };
  // IronCalc takes anything within 2e-16 of zero for zero, which would switch off a barely active ReLU.
  const first = /[<>]/.test(operator) && right.text === "0" ? `IFERROR(SIGN(${left.text}),${left.text})` : left.text;
  return combine(`(${first}${operator}${right.text})`, left, right);
}

function elementwise(name: string, parts: EngineFormula[]): string {
  const parameter = (part: EngineFormula): string => `element_${parts.indexOf(part)}`;
  const arrays = parts.filter(({ isArray }) => isArray);
  const inner = parts.map((part) => (part.isArray ? parameter(part) : part.text));
  return `MAP(${list(arrays)},LAMBDA(${arrays.map(parameter).join(",")},${name}(${inner.join(",")})))`;
}

/** INDEX at constant positions in a fixed range, as an address. IronCalc's own gives no reference that ":" accepts. */
function fixedPart([range, ...positions]: EngineFormula[]): EngineFormula | undefined {
  const isFixed = /^(\w+!)?\$[A-Z]+\$\d+(:\$[A-Z]+\$\d+)?$/.exec(range.text);
  if (!isFixed || positions.length !== 2 || !positions.every(({ text }) => /^\d+$/.test(text))) return undefined;
  const reference = parseA1Ref(range.text);
  const whole = reference && !("name" in reference) && areaOf(reference);
  const [row, column] = positions.map(({ text }) => Number(text));
  if (!whole || row > whole.rows || column > whole.columns) return undefined;
  const part = {
    ...whole,
    ...(row > 0 && { row: whole.row + row - 1, rows: 1 }),
    ...(column > 0 && { column: whole.column + column - 1, columns: 1 }),
  };
  return { text: (isFixed[1] ?? "") + absoluteAddress(part), isArray: cellCount(part) > 1 };
}

/** ROW or COLUMN of a fixed range, as a list. IronCalc's own gives only the first number. */
function numbersAlong(name: "ROW" | "COLUMN", { text }: EngineFormula): EngineFormula | undefined {
  const reference = /^(\w+!)?[$A-Z\d]+:[$A-Z\d]+$/.test(text) ? parseA1Ref(text) : undefined;
  const area = reference && !("name" in reference) && areaOf(reference);
  if (!area) return undefined;
  const [size, first] = name === "ROW" ? [`${area.rows},1`, area.row] : [`1,${area.columns}`, area.column];
  return { text: `SEQUENCE(${size},${first + 1})`, isArray: true };
}

function call(name: string, parts: EngineFormula[]): EngineFormula {
  const [first, second] = parts;
  const anyArray = parts.some(({ isArray }) => isArray);
  if (name === "POWER" && parts.length === 2) return binary("^", first, second);
  if (name === "SUMXMY2" && parts.length === 2 && anyArray) {
    // IronCalc's SUMXMY2 refuses ranges on two sheets, and takes a blank for 0 where Excel leaves the pair out.
    const filled = parts.map(({ text }) => `TOCOL(((${text})&""<>"")*1)`).join("*");
    return single(`SUMXMY2(${parts.map(({ text }) => `TOCOL((${text})*1)*${filled}`).join(",")})`);
  }
  if (SCALAR_ONLY.has(name) && anyArray) return { text: elementwise(name, parts), isArray: true };
  if (name === "EXP" && parts.length === 1 && anyArray) {
    // On arrays IronCalc overflows to infinity, which hides the #NUM! that Excel shows.
    return combine(`LET(power_,${first.text}+0,IF(power_>${LARGEST_EXPONENT},#NUM!,EXP(power_)))`, first);
  }
  if (name === "COUNT" && parts.length === 1 && anyArray && first.text.includes("(")) {
    return single(`SUM(${elementwise("ISNUMBER", parts)}*1)`);
  }
  const fixedDecimals = name === "TEXT" && /^"[#,]*0(?:\.(0+))?(%?)"$/.exec(second?.text ?? "");
  if (fixedDecimals && !anyArray) {
    // IronCalc's TEXT loses a carry (0.996 shows as 0.00) unless the number is already rounded.
    const decimals = (fixedDecimals[1]?.length ?? 0) + (fixedDecimals[2] ? 2 : 0);
    return single(`TEXT(IFERROR(ROUND(${first.text},${decimals}),${first.text}),${second.text})`);
  }
  const part = name === "INDEX" && first && fixedPart(parts);
  if (part) return part;
  const numbers = (name === "ROW" || name === "COLUMN") && first && numbersAlong(name, first);
  if (numbers) return numbers;
  const text = `${name}(${list(parts)})`;
  // IronCalc's MATCH refuses a single cell, so it is written as a range, A1:A1.
  if (name === "MATCH" && !anyArray && parts[2]?.text === "0" && /^[\w!]*\$[A-Z]+\$\d+$/.test(second.text)) {
    return single(`MATCH(${first.text},${second.text}:${second.text.replace(/^.*!/, "")},0)`);
  }
  // IronCalc takes a one-cell range for a plain value, which its INDEX refuses.
  if (name === "INDEX" && !first.isArray && parts.slice(1).every((part) => /^[01]?$/.test(part.text))) return first;
  if (name === "INDEX") return { text, isArray: parts.slice(1).some((part) => part.isArray || /^0?$/.test(part.text)) };
  return { text, isArray: SPREADING.has(name) || (anyArray && !REDUCING.has(name)) };
}

/**
 * Names become plain references: IronCalc recalculates everything for each name defined, and can't parse another
 * sheet's.
 */
class Translator {
  private readonly expanding = new Set<string>();
  private locals: string[] = [];

  constructor(
    private readonly home: StoredSheet,
    private readonly workbook: Omit<StoredWorkbook, "activeId">,
    /** Inside a named function, a variable is taken for one value unless the function maps over it. */
    private readonly inFunction = false,
  ) {}

  formula(text: string): EngineFormula {
    try {
      return this.expression(parseFormula(text));
    } catch {
      return single("#NAME?");
    }
  }

  private expression(node: AstExpression | Identifier | null): EngineFormula {
    switch (node?.type) {
      case undefined:
        return single("");
      case "Literal":
        return single(typeof node.value === "number" && node.value < 0 ? `(${node.value})` : node.raw);
      case "ErrorLiteral":
        return single(node.value);
      case "ArrayExpression": {
        const rows = node.elements.map((row) => row.map((element) => ("raw" in element ? element.raw : "")).join(","));
        return { text: `{${rows.join(";")}}`, isArray: true };
      }
      case "ReferenceIdentifier":
        return this.reference(node.value);
      case "UnaryExpression":
        return this.unary(node.operator, this.expression(node.arguments[0]));
      case "Identifier":
        return this.reference(node.name);
      case "BinaryExpression":
        return binary(node.operator, this.expression(node.arguments[0]), this.expression(node.arguments[1]));
      case "CallExpression":
        return this.call(node);
      case "LambdaExpression": {
        const names = node.params.map(({ name }) => name);
        return this.scoped(names, () => `LAMBDA(${[...names, this.expression(node.body).text].join(",")})`);
      }
      case "LetExpression": {
        const outer = this.locals;
        const pairs = node.declarations.map(({ id, init }) => {
          const pair = `${id.name},${this.expression(init).text}`;
          this.locals = [...this.locals, id.name];
          return pair;
        });
        const text = `LET(${pairs.join(",")},${this.expression(node.body).text})`;
        this.locals = outer;
        return { text, isArray: true };
      }
    }
  }

  private scoped(names: string[], spell: () => string): EngineFormula {
    const outer = this.locals;
    this.locals = [...outer, ...names];
    const text = spell();
    this.locals = outer;
    return { text, isArray: true };
  }

  private unary(operator: string, operand: EngineFormula): EngineFormula {
    if (operator === "-") return combine(`(0-${operand.text})`, operand);
    if (operator === "%") return combine(`(${operand.text}/100)`, operand);
    return operator === "@" ? single(`@${operand.text}`) : operand;
  }

  private call({ callee, arguments: nodes }: CallExpression): EngineFormula {
    if (callee.type === "Identifier" && callee.name === SPILL_FUNCTION) {
      const [anchor] = nodes;
      if (anchor?.type === "ReferenceIdentifier") return this.reference(anchor.value, "spill");
      return { text: `${this.expression(anchor).text}#`, isArray: true };
    }
    const parts = nodes.map((node) => this.expression(node));
    if (callee.type === "Identifier" && sameName(callee.name, "LOOKUP") && parts.length > 1 && parts[0].isArray) {
      // IronCalc's LOOKUP takes one value and reads every key. With the keys 1, 2, 3 …, INDEX does the same for less.
      const count = parts.length === 3 ? this.countingKeys(nodes[1]) : 0;
      const each =
        count > 1
          ? `IF(key_<1,#N/A,INDEX(${parts[2].text},MIN(key_,${count})))`
          : `LOOKUP(key_,${list(parts.slice(1))})`;
      return { text: `MAP(${parts[0].text},LAMBDA(key_,${each}))`, isArray: true };
    }
    const named =
      callee.type === "Identifier" && this.workbook.globalNames.find(({ name }) => sameName(name, callee.name));
    if (named && isFunction(named)) return { text: `${named.name}(${list(parts)})`, isArray: !this.inFunction };
    if (callee.type === "Identifier") return call(callee.name.toUpperCase(), parts);
    return { text: `${this.expression(callee).text}(${list(parts)})`, isArray: true };
  }

  /** How many cells a fixed range has, if they hold the constants 1, 2, 3 …, and otherwise 0. */
  private countingKeys(node: AstExpression | Identifier | null): number {
    const reference = node?.type === "ReferenceIdentifier" && parseA1Ref(node.value);
    if (!reference || !("range" in reference) || !reference.range.$top || !reference.range.$bottom) return 0;
    const sheet = this.workbook.sheets.find(({ name }) => sameName(name, sheetOf(reference) ?? this.home.name));
    const area = areaOf(reference);
    if (!sheet || !area || Math.min(area.rows, area.columns) > 1) return 0;
    for (let i = 0; i < cellCount(area); i++) {
      const [row, column] = area.rows > 1 ? [area.row + i, area.column] : [area.row, area.column + i];
      if (sheet.constants.get(row, column) !== i + 1) return 0;
    }
    return cellCount(area);
  }

  private reference(text: string, extent?: "spill"): EngineFormula {
    const local = this.locals.find((name) => sameName(name, text));
    if (local) return { text: local, isArray: !this.inFunction };
    const reference = parseA1Ref(text);
    if (!reference) return single("#REF!");
    const { sheets } = this.workbook;
    const index = sheets.findIndex(({ name }) => sameName(name, sheetOf(reference) ?? this.home.name));
    if (index < 0) return single("#REF!");
    const prefix = sheets[index] === this.home ? "" : `${engineSheetName(index)}!`;
    const area = "name" in reference ? namedArea(sheets[index], reference.name) : areaOf(reference);
    if (!area) return this.namedFormula("name" in reference ? reference.name : text, sheets[index]);
    const address = "name" in reference ? absoluteAddress(area) : stringifyA1Ref({ range: reference.range });
    if (!extent) return { text: prefix + address, isArray: cellCount(area) > 1 };
    // A calculated sheet reaches IronCalc as plain values, with no spills, so A1# becomes the spill's address.
    const { results } = sheets[index];
    const spill = results && absoluteAddress(results.spills.get(area.row, area.column) ?? area);
    return { text: prefix + (spill ?? `${address}#`), isArray: true };
  }

  private namedFormula(name: string, scope: StoredSheet): EngineFormula {
    const definition = [...scope.formulaNames, ...this.workbook.globalNames].find((entry) =>
      sameName(entry.name, name),
    );
    if (!definition || this.expanding.has(definition.name)) return single("#NAME?");
    this.expanding.add(definition.name);
    const expanded = this.formula(definition.formula);
    this.expanding.delete(definition.name);
    return expanded;
  }
}

/** The named functions that the sheets to be calculated call, each with its formula for IronCalc. */
export function functionsCalled(workbook: Omit<StoredWorkbook, "activeId">): Map<string, string> {
  const called = workbook.sheets.flatMap(({ formulas, results }) =>
    results ? [] : namesInUse(formulas, workbook.globalNames),
  );
  // Every reference in a name has its sheet.
  const translator = new Translator(blankSheet("", ""), workbook, true);
  return new Map(called.filter(isFunction).map(({ name, formula }) => [name, `=${translator.formula(formula).text}`]));
}

const RELATIVE_ROW = /"[^"]*"|'[^']*'|(?<![\p{L}\d_.])([A-Z]{1,3})(\d+)(?![\p{L}\d_.(!])/giu;

/** The text between a formula's relative row numbers, and how far each of those is from `row`. */
function splitAtRows(formula: string, row: number): { pieces: string[]; offsets: number[] } {
  const pieces: string[] = [];
  const offsets: number[] = [];
  let start = 0;
  for (const match of formula.matchAll(RELATIVE_ROW)) {
    if (match[2] === undefined) continue;
    pieces.push(formula.slice(start, match.index + match[1].length));
    offsets.push(Number(match[2]) - row);
    start = match.index + match[0].length;
  }
  pieces.push(formula.slice(start));
  return { pieces, offsets };
}

/** Translates the formulas of one sheet. One that is filled down is parsed only once. */
export function createTranslator(
  home: StoredSheet,
  workbook: Omit<StoredWorkbook, "activeId">,
): (formula: string, row: number) => EngineFormula {
  const templates = new Map<string, ReturnType<typeof splitAtRows> & { isArray: boolean }>();
  return (formula, row) => {
    const shape = splitAtRows(formula, row);
    const key = `${shape.offsets.join()}\0${shape.pieces.join("\0")}`;
    let template = templates.get(key);
    if (!template) {
      const { text, isArray } = new Translator(home, workbook).formula(formula);
      template = { ...splitAtRows(`=${text}`, row), isArray };
      // What A1# stands for may differ from row to row.
      if (!/\d#/.test(formula)) templates.set(key, template);
    }
    const { pieces, offsets, isArray } = template;
    return { text: pieces.reduce((text, piece, index) => `${text}${offsets[index - 1] + row}${piece}`), isArray };
  };
}

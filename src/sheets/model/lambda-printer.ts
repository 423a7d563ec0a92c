// Prints a model's graph as named functions. Each step is a name in a LET, and the preparation goes into helper
// functions, so that none is too long to read or for Excel to hold.
import type { Area } from "../../core/cells";
import type { NamedFunction } from "../../core/sheet/plan";
import { indexAll } from "../../model/graph/lookups";
import {
  type ColumnOf,
  isCell,
  isModelOperation,
  type LambdaPrinter,
  NUMBER_CELL,
  type StepWords,
  STORED,
  widthOf,
} from "../../model/graph/nodes";
import { is, isLabelled, type Label, type Labelled, type Node } from "../../network/graph/node";
import { CONCATENATE } from "../../network/graph/operations/slice";
import { indexes } from "../../network/graph/text";
import { numberOf, readingFormula } from "./cell-formulas";
import { type Saved, storedAddress } from "./formula-columns";
import { arrayText, isSingle, Tokens, wholeOf } from "./formula-templates";

/**
 * A helper takes no more parts once it is this long, as Excel's Name Manager shows about 2,000 characters. A wide model
 * needs longer ones, or their calls would not fit one formula.
 */
const HELPER_LENGTH = { usual: 1200, forEachColumn: 18 };
/** Shared between the parameters' names, which a function spells once to declare them and again to pass them on. */
const CHARACTERS_FOR_NAMES = 2000;
const LONGEST_NAME = 30;
/** With less room than this, the parameters are numbered. */
const SHORTEST_NAME = 12;

/** The user's text as part of a name that Excel allows. It never has two underscores together. */
export function asName(text: string, longest: number): string {
  const words = text.normalize("NFC").match(/[\p{L}\d]+/gu) ?? [];
  return [...words.join("_")].slice(0, longest).join("").replace(/_$/, "");
}

function freeName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${wanted}_${count}`;
  taken.add(name.toLowerCase());
  return name;
}

/** What all of one model's functions share. */
export class FunctionLibrary {
  /** Each comes after those that it calls. */
  readonly helpers: NamedFunction[] = [];
  readonly tokens = new Tokens();
  /** The leading underscore keeps a column such as "x1" or "year" from being taken for a cell or a function. */
  readonly parameters: Map<Node, string>;
  private readonly helperNames = new Set<string>();

  constructor(
    private readonly prefix: string,
    readonly saved: Saved,
    cells: readonly Node<ColumnOf>[],
  ) {
    const taken = new Set<string>();
    const longest = Math.min(LONGEST_NAME, Math.floor(CHARACTERS_FOR_NAMES / cells.length) - 4);
    const nameOf = ({ attributes: { input, place } }: Node<ColumnOf>): string =>
      `_${(longest >= SHORTEST_NAME && asName(input.name, longest)) || place + 1}`;
    this.parameters = new Map(cells.map((cell) => [cell, freeName(nameOf(cell), taken)]));
  }

  /** The text with its tokens made addresses on the model's sheet. */
  addressed(template: string): string {
    return this.tokens.filled(template, ({ node, area }) =>
      is(node, STORED) ? storedAddress(this.saved, node.attributes, area) : "",
    );
  }

  /** Helpers with the same formula are one. */
  define(name: string, parameters: readonly string[], body: string): string {
    const formula = `=LAMBDA(${[...parameters, body].join()})`;
    const known = this.helpers.find((helper) => helper.formula === formula);
    if (known) return known.name;
    this.helpers.push({ name: freeName(this.prefix + name, this.helperNames), formula });
    return this.helpers[this.helpers.length - 1].name;
  }
}

/** The body of one function. */
export class Scope implements LambdaPrinter {
  readonly notation = "formula";
  readonly isPlain = false;
  private readonly steps: string[] = [];
  private readonly names = new Map<Node, string>();
  private readonly taken: Set<string>;
  /** In a helper: the names that its caller must pass. */
  private readonly borrowed = new Set<string>();

  constructor(
    private readonly library: FunctionLibrary,
    private readonly caller?: Scope,
  ) {
    this.taken = new Set([...library.parameters.values()].map((name) => name.toLowerCase()));
  }

  readonly text = (node: Node): string => this.range(node, wholeOf(node));

  cell(node: Node, row: number, column: number): string {
    return this.range(node, { row, column, rows: 1, columns: 1 });
  }

  range(node: Node, area: Area): string {
    const isWhole = area.rows === node.rows.size && area.columns === widthOf(node);
    if (isCell(node)) return this.cellText(node);
    if (is(node, STORED) && (!isWhole || node.attributes.at)) return this.library.tokens.for(node, area);
    if (node.label || is(node, STORED)) {
      const name = this.nameOf(node);
      if (isWhole) return name;
      const first = area.column + 1;
      return isSingle(area)
        ? `INDEX(${name},1,${first})`
        : indexAll(this, name, "1", `SEQUENCE(1,${area.columns},${first})`);
    }
    const within = node.operation.within?.(area, node);
    if (within) return this.range(...within);
    return isWhole ? this.writtenOut(node) : node.operation.cell(this, node, area.row, area.column);
  }

  helper(name: string, parameters: string[], body: string): string {
    return this.library.define(name, parameters, body);
  }

  step(wanted: string, expression: string): string {
    const name = freeName(/^\p{L}/u.test(wanted) ? wanted : `step_${wanted}`, this.taken);
    this.steps.push(`${name},${expression}`);
    return name;
  }

  /** The finished formula, which gives `result`. */
  body(result: string): string {
    const lines = [...this.steps, result].map((line) => `\n  ${this.library.addressed(line)}`);
    return this.steps.length > 0 ? `LET(${lines.join()})` : lines[0];
  }

  /** Prints the parts in helpers that are each short, and joins the calls of those as it joins the parts. */
  inHelpers(name: string, parts: readonly ((scope: Scope) => string)[], join: (texts: string[]) => string): string {
    const calls: string[] = [];
    const longest = Math.max(HELPER_LENGTH.usual, HELPER_LENGTH.forEachColumn * this.library.parameters.size);
    for (let next = 0; next < parts.length;) {
      const [scope, texts] = [new Scope(this.library, this), [] as string[]];
      do texts.push(parts[next++](scope));
      while (next < parts.length && scope.body(join(texts)).length < longest);
      const parameters = [...scope.borrowed];
      calls.push(`${this.helper(name, parameters, scope.body(join(texts)))}(${parameters.join()})`);
    }
    return calls.length === 1 ? calls[0] : join(calls);
  }

  private borrow(name: string): string {
    this.borrowed.add(name);
    this.taken.add(name.toLowerCase());
    return name;
  }

  private cellText(node: Node<ColumnOf>): string {
    const [{ input }, parameter] = [node.attributes, this.borrow(this.library.parameters.get(node) as string)];
    if (node.operation !== NUMBER_CELL || !("fill" in input)) return parameter;
    const body = `LET(as_read,${readingFormula(input, "entry")},${numberOf("as_read", true)})`;
    return `${this.helper(input.role, ["entry"], body)}(${parameter})`;
  }

  private nameOf(node: Node): string {
    if (this.caller && is(node, CONCATENATE)) return this.borrow(this.caller.nameOf(node));
    const name = this.names.get(node) ?? (isLabelled(node) ? this.stepFor(node) : this.blockFor(node));
    this.names.set(node, name);
    return name;
  }

  private stepFor(node: Labelled): string {
    const { name, caption, hasHelper }: Label & StepWords = node.label;
    const [last, ...words] = (caption ?? "").split(" ").reverse();
    const wanted = caption ? `${asName(words.reverse().join(" "), LONGEST_NAME)}_${last}` : name;
    if (hasHelper) return this.step(wanted, this.inHelpers(name, [(scope) => scope.writtenOut(node)], String));
    if (!is(node, CONCATENATE)) return this.step(wanted, this.writtenOut(node));
    const parts = node.operands.map((part) => (scope: Scope) => scope.text(part));
    const row = this.inHelpers(name, parts, (texts) => `HSTACK(${texts.join()})`);
    // One number is printed as a value, not as an array.
    return this.step(wanted, widthOf(node) === 1 ? `SUM(${row})` : row);
  }

  private blockFor(node: Node): string {
    return this.step(is(node, STORED) ? node.attributes.block : "", this.library.tokens.for(node, wholeOf(node)));
  }

  private writtenOut(node: Node): string {
    const { operation } = node;
    const cellAt = (column: number): string => operation.cell(this, node, 0, column);
    return (
      (isModelOperation(operation) ? operation.lambda?.(this, node) : undefined) ??
      (isSingle(wholeOf(node))
        ? cellAt(0)
        : (arrayText(this, node) ?? `HSTACK(${indexes(widthOf(node)).map(cellAt).join()})`))
    );
  }
}

// Prints a model's graph as ordinary formulas along one row, which work in any spreadsheet. Each step gets columns of
// its own, unless it is working that can be written out where it is used.
import type { Area } from "../../core/cells";
import { sum } from "../../core/matrix";
import { transposedName } from "../../model/graph/blocks";
import { type ColumnOf, headingOf, isCell, isModelOperation, STORED, widthOf } from "../../model/graph/nodes";
import { type CellPrinter, expressionOf, inOrder, is, isLabelled, type Node } from "../../network/graph/node";
import { PRODUCT } from "../../network/graph/operations/product";
import { CONCATENATE } from "../../network/graph/operations/slice";
import { bracketed, indexes } from "../../network/graph/text";
import { along, type FormulaColumn, type RowReference, type Saved, storedAddress } from "./formula-columns";
import { arrayText, isSingle, TOKEN, Tokens, type Use, wholeOf } from "./formula-templates";

/** How many times over a step may be calculated, to save giving it columns. */
const MOST_REPEATS = 8;
/** Stands for the row's number, until the formula is cut at it. No sheet's name can hold it. */
const ROW = "\0";
const ANY_ROW = ROW as unknown as number;
const TRANSPOSED = new RegExp(String.raw`TRANSPOSE\((${TOKEN.source})\)`, "g");

export interface RowSetup {
  saved: Saved;
  cellText(cell: Node<ColumnOf>, row: number): string;
  /** Nodes whose columns are fixed, each with its first. */
  results: ReadonlyMap<Node, number>;
  /** Nodes that other formulas will hold, once each. */
  others: readonly Node[];
  firstWorking: number;
}

function workOf(node: Node): number {
  if (is(node, PRODUCT)) return widthOf(node) * widthOf(node.operands[0]);
  return (isModelOperation(node.operation) && node.operation.work?.(node)) || 0;
}

export class RowPrinter {
  readonly working: FormulaColumn[] = [];
  /** About how many multiplications a row costs. */
  work = 0;
  private readonly tokens = new Tokens();
  /** How often each part of each step is written out, by the formulas printed so far. */
  private readonly demand = new Map<Node, Map<string, Use & { times: number }>>();
  /** The templates of the nodes that have a run of columns. */
  private readonly runs = new Map<Node, string[]>();
  /** Every node that is in a run: the run's own node, and where in it this one starts. */
  private readonly places = new Map<Node, { run: Node; offset: number }>();
  private readonly firstColumns: Map<Node, number>;
  private readonly print: CellPrinter = {
    notation: "formula",
    isPlain: false,
    text: (node) => this.part(node, wholeOf(node)),
    cell: (node, row, column) => this.part(node, { row, column, rows: 1, columns: 1 }),
    range: (node, area) => this.part(node, area),
  };

  constructor(private readonly setup: RowSetup) {
    const { results, others, firstWorking } = setup;
    for (const result of results.keys()) this.place(result);
    for (const other of others) this.count(this.print.text(other), 1);
    const steps = inOrder([...results.keys(), ...others]).filter(isLabelled);
    // A step's users come before it here, so how often it is needed is known by then.
    for (const step of steps.toReversed()) {
      const uses = [...(this.demand.get(step)?.values() ?? [])];
      const repeats = sum(uses.map(({ area, times }) => times * area.columns)) / widthOf(step);
      if (!this.places.has(step) && (!step.label.isWorking || repeats > MOST_REPEATS)) this.place(step);
      if (!this.places.has(step)) for (const { area, times } of uses) this.count(this.writtenOut(step, area), times);
      const own = expressionOf(step).filter((node) => node === step || !node.label);
      this.work += (this.places.has(step) ? 1 : repeats) * sum(own.map(workOf));
    }
    this.firstColumns = new Map(results);
    const placed = steps.filter((step) => this.runs.has(step) && !results.has(step));
    placed.reduce((first, step) => (this.firstColumns.set(step, first), first + widthOf(step)), firstWorking);
    for (const step of placed)
      this.working.push(...this.formulasOf(step).map((formula, i) => ({ header: headingOf(step, i), formula })));
  }

  /** For each column of a result. */
  formulasOf(node: Node): RowReference[] {
    return (this.runs.get(node) as string[]).map((template) => this.formula(template));
  }

  /** An expression for a node that is one number. */
  expressionOf(node: Node): RowReference {
    return this.formula(this.print.text(node));
  }

  private formula(template: string): RowReference {
    const pieces = this.filled(template).split(ROW);
    return (row) => pieces.join(String(row));
  }

  private part(node: Node, area: Area): string {
    if (node.label || isCell(node) || is(node, STORED)) return this.tokens.for(node, area);
    const within = node.operation.within?.(area, node);
    return within ? this.part(...within) : this.writtenOut(node, area);
  }

  private writtenOut(node: Node, area: Area): string {
    const text = isSingle(area)
      ? node.operation.cell(this.print, node, area.row, area.column)
      : arrayText(this.print, node);
    if (text === undefined) throw new Error(`${node.operation.name} has no formula for a whole row. Make it a step.`);
    return text;
  }

  private count(template: string, times: number): void {
    for (const use of this.tokens.usesIn(template).filter(({ node }) => node.label)) {
      const parts = this.demand.get(use.node) ?? new Map();
      const key = `${use.area.column},${use.area.columns}`;
      this.demand.set(use.node, parts.set(key, { ...use, times: times + (parts.get(key)?.times ?? 0) }));
    }
  }

  /** The parts of a concatenation lie inside its run, so that each of them is a range too. */
  private place(run: Node): void {
    const templates: string[] = [];
    const add = (node: Node): void => {
      const isPlaced = this.places.has(node);
      if (!isPlaced) this.places.set(node, { run, offset: templates.length });
      if (!isPlaced && is(node, CONCATENATE)) return node.operands.forEach(add);
      for (const column of indexes(widthOf(node))) {
        const area = { row: 0, column, rows: 1, columns: 1 };
        templates.push(isPlaced ? this.part(node, area) : this.writtenOut(node, area));
      }
    };
    add(run);
    this.runs.set(run, templates);
    for (const template of templates) this.count(template, 1);
  }

  private filled(template: string): string {
    const { saved, cellText } = this.setup;
    // TRANSPOSE works only in an array formula, so the model's sheet keeps its hidden layers both ways round.
    const untransposed = template.replace(TRANSPOSED, (whole, token) => {
      const [{ node }] = this.tokens.usesIn(token);
      return is(node, STORED) ? `\uE002${node.attributes.block}\uE002` : whole;
    });
    const textOf = ({ node, area }: Use): string => {
      if (is(node, STORED)) return storedAddress(saved, node.attributes, area);
      if (isCell(node)) return cellText(node, ANY_ROW);
      const place = this.places.get(node);
      if (!place) return this.filled(bracketed(this.writtenOut(node, area)));
      const first = (this.firstColumns.get(place.run) as number) + place.offset + area.column;
      return along({ first, count: area.columns })(ANY_ROW);
    };
    return untransposed
      .split("\uE002")
      .map((piece, i) => (i % 2 ? saved(transposedName(piece)) : this.tokens.filled(piece, textOf)))
      .join("");
  }
}

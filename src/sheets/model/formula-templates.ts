// What both printers of a model's graph as formulas share.
//
// Operations judge their brackets by reading their operands' text, and a sheet's name may hold any character. So a
// formula is first printed as a template, with a token for each thing that it reads.
import type { Area } from "../../core/cells";
import type { FunctionName } from "../../network/graph/functions";
import { LEAK } from "../../network/graph/functions";
import { is, type Node, type Printer } from "../../network/graph/node";
import { APPLY } from "../../network/graph/operations/elementwise";
import { bracketed } from "../../network/graph/text";

/** Part of a node. */
export interface Use {
  node: Node;
  area: Area;
}

export const TOKEN = /\uE000(\d+)\uE001/g;

export class Tokens {
  private readonly uses: Use[] = [];

  for(node: Node, area: Area): string {
    return `\uE000${this.uses.push({ node, area }) - 1}\uE001`;
  }

  usesIn(template: string): Use[] {
    return [...template.matchAll(TOKEN)].map(([, index]) => this.uses[Number(index)]);
  }

  filled(template: string, text: (use: Use) => string): string {
    return template.replace(TOKEN, (_, index) => text(this.uses[Number(index)]));
  }
}

export function wholeOf({ rows, columns }: Node): Area {
  return { row: 0, column: 0, rows: rows.size, columns: columns.size };
}

export function isSingle({ rows, columns }: Area): boolean {
  return rows * columns === 1;
}

/** Outside an array formula, IF takes only one value, even inside SUMPRODUCT. */
const WITHOUT_IF: Partial<Record<FunctionName, (x: string) => string>> = {
  sigmoid: (x) => `(1+TANH(${x}/2))/2`,
  relu: (x) => `(${x}>0)*${x}`,
  "leaky-relu": (x) => `(${LEAK}+${1 - LEAK}*(${x}>0))*${x}`,
  step: (x) => `(${x}>0)*1`,
};

/** A record's whole row of the node as one expression, if it has one. */
export function arrayText(print: Printer, node: Node): string | undefined {
  const withoutIf = is(node, APPLY) ? WITHOUT_IF[node.attributes.name] : undefined;
  return withoutIf ? withoutIf(bracketed(print.text(node.operands[0]))) : node.operation.text(print, node);
}

/** A formula's term for one flag. `subject` is a formula for the column's name. */
export function flagText(when: string, words: string, subject?: string): string {
  return `IF(${when},${subject ? `${subject}&": ` : '"'}${words.replaceAll('"', '""')}. ","")`;
}

// What both printers of a model's graph as formulas share.
//
// Operations judge their brackets by reading their operands' text, and a sheet's name may hold any character. So a
// formula is first printed as a template, with a token for each thing that it reads.
import type { Area } from "../../core/cells";
import { FUNCTIONS } from "../../network/graph/functions";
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

/**
 * A record's whole row of the node as one expression, if it has one. Outside an array formula, IF takes only one value,
 * even inside SUMPRODUCT.
 */
export function arrayText(print: Printer, node: Node): string | undefined {
  const branchless = is(node, APPLY) ? FUNCTIONS[node.attributes.name].branchlessFormula : undefined;
  if (!branchless) return node.operation.text(print, node);
  const x = print.text(node.operands[0]);
  return branchless(bracketed(x), x);
}

/** A formula's term for one flag. `subject` is a formula for the column's name. */
export function flagText(when: string, words: string, subject?: string): string {
  return `IF(${when},${subject ? `${subject}&": ` : '"'}${words.replaceAll('"', '""')}. ","")`;
}

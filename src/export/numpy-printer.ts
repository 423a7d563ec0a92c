// Prints a model's graph as lines of NumPy: one for each step, with the stored numbers as arrays at the script's end.
import { isCell, isModelOperation, NUMBER_CELL, STORED, type Stored, storedName } from "../model/graph/nodes";
import { inOrder, is, isLabelled, type Labelled, type Node, type Printer } from "../network/graph/node";

const NUMBERS_IN_A_LINE = 64;

function arrayText(values: number[][]): string {
  const [rows, columns] = [values.length, values[0].length];
  if (rows * columns === 1) return `np.array([[${values[0][0]}]], dtype=float)`;
  // A tall, narrow block would take a line for each of its thousands of rows.
  const isFolded = rows > NUMBERS_IN_A_LINE && columns < NUMBERS_IN_A_LINE;
  const flat = values.flat();
  const lines = isFolded
    ? Array.from({ length: Math.ceil(flat.length / NUMBERS_IN_A_LINE) }, (_, i) =>
        flat.slice(i * NUMBERS_IN_A_LINE, (i + 1) * NUMBERS_IN_A_LINE).join(", "),
      )
    : values.map((row) => `[${row.join(", ")}]`);
  return `np.array([\n${lines.map((line) => `    ${line},\n`).join("")}], dtype=float)${isFolded ? `.reshape(-1, ${columns})` : ""}`;
}

export class NumpyPrinter implements Printer {
  readonly notation = "numpy";
  readonly isPlain = false;
  private readonly arrays = new Map<string, string>();
  private readonly definitions = new Set<string>();

  readonly text = (node: Node): string => {
    if (isLabelled(node)) return node.label.name;
    if (is(node, STORED)) return this.storedText(node.attributes);
    if (!isCell(node)) return this.writtenOut(node);
    const { place } = node.attributes;
    return node.operation === NUMBER_CELL ? `_numbers(cells[${place}], COLUMNS[${place}])[:, None]` : `cells[${place}]`;
  };

  range(): undefined {
    return undefined;
  }

  /** The steps that the roots need, in order. */
  steps(roots: readonly Node[]): Labelled[] {
    return inOrder(roots).filter(isLabelled);
  }

  lines(steps: readonly Labelled[], depth = 1): string {
    return steps.map((step) => `${"    ".repeat(depth)}${step.label.name} = ${this.writtenOut(step)}\n`).join("");
  }

  /** The functions and the arrays that all that was printed refers to. */
  appendix(): string {
    const arrays = [...this.arrays].map(([name, text]) => `${name} = ${text}\n`);
    return [...this.definitions, arrays.join("")].join("\n\n\n");
  }

  private storedText(stored: Stored): string {
    const { values, isNumber } = stored;
    if (isNumber) return values[0][0] < 0 ? `(${values[0][0]})` : String(values[0][0]);
    const name = storedName(stored).toUpperCase();
    if (!this.arrays.has(name)) this.arrays.set(name, arrayText(values));
    return name;
  }

  private writtenOut(node: Node): string {
    const { operation } = node;
    if (isModelOperation(operation) && operation.python) this.definitions.add(operation.python);
    return operation.text(this, node) as string;
  }
}

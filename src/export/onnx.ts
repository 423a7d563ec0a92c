// Prints a model's graph as ONNX in float64, from numbers and labels to predictions.
import { lowerModel } from "../model/graph/lower";
import {
  type ColumnOf,
  isCell,
  isModelOperation,
  NUMBER_CELL,
  type OnnxPrinter,
  STORED,
  widthOf,
} from "../model/graph/nodes";
import type { Model } from "../model/model";
import { decisionRuleOf } from "../model/outputs";
import { type FunctionName, GELU, LEAK } from "../network/graph/functions";
import { is, type Node } from "../network/graph/node";
import { APPLY, ARITHMETIC } from "../network/graph/operations/elementwise";
import { CONSTANT } from "../network/graph/operations/leaves";
import { PRODUCT } from "../network/graph/operations/product";
import { MAXIMUM, TOTAL } from "../network/graph/operations/reduce";
import { RESHAPE } from "../network/graph/operations/reshape";
import { CONCATENATE, SLICE } from "../network/graph/operations/slice";
import { indexes } from "../network/graph/text";
import { ELEMENT, Graph } from "./onnx-graph";

const OPERATORS = { add: "Add", subtract: "Sub", multiply: "Mul", divide: "Div", power: "Pow", mask: "Mul" };

/** An operator's name, or a function in other operators. */
const FUNCTIONS: Record<FunctionName, string | ((print: OnnxPrinter, x: string) => string)> = {
  ...{ sigmoid: "Sigmoid", tanh: "Tanh", relu: "Relu", linear: "Identity" },
  ...{ negate: "Neg", sqrt: "Sqrt", exp: "Exp", log: "Log" },
  square: (print, x) => print.node("Mul", [x, x]),
  step: (print, x) => print.cast(print.node("Greater", [x, print.scalar(0)]), "double"),
  // ONNX Runtime's own operators for the rest take only float32.
  "leaky-relu": (print, x) => print.node("Max", [x, print.node("Mul", [x, print.scalar(LEAK)])]),
  gelu(print, x) {
    const cubic = print.node("Mul", [print.node("Pow", [x, print.scalar(3)]), print.scalar(GELU.cubic)]);
    const doubled = print.node("Mul", [print.node("Add", [x, cubic]), print.scalar(2 * GELU.scale)]);
    return print.node("Mul", [x, print.node("Sigmoid", [doubled])]);
  },
  softplus(print, x) {
    const small = print.node("Exp", [print.node("Neg", [print.node("Abs", [x])])]);
    return print.node("Add", [
      print.node("Relu", [x]),
      print.node("Log", [print.node("Add", [small, print.scalar(1)])]),
    ]);
  },
};

class Printer extends Graph implements OnnxPrinter {
  private readonly tensors = new Map<Node, string>();

  constructor(
    private readonly numbers: readonly Node<ColumnOf>[],
    private readonly categories: readonly Node<ColumnOf>[],
  ) {
    super();
    const description = "One column for each name in the metadata's";
    if (numbers.length > 0) {
      const notes = "NaN is blank; a date is Excel's serial number.";
      this.input({
        name: "numbers",
        element: "double",
        columns: numbers.length,
        description: `${description} numbers. ${notes}`,
      });
    }
    if (categories.length > 0)
      this.input({
        name: "categories",
        element: "string",
        columns: categories.length,
        description: `${description} categories.`,
      });
  }

  readonly of = (node: Node): string => {
    const tensor = this.tensors.get(node) ?? this.printed(node);
    this.tensors.set(node, tensor);
    return tensor;
  };

  scalar(value: number): string {
    return this.constant("double", [value], []);
  }

  cast(tensor: string, element: "double" | "int64"): string {
    return this.node("Cast", [tensor], { to: ELEMENT[element] });
  }

  private columns(tensor: string, places: number[]): string {
    return this.node("Gather", [tensor, this.constant("int64", places)], { axis: 1 });
  }

  private cell(node: Node<ColumnOf>): string {
    if (node.operation !== NUMBER_CELL) return this.columns("categories", [this.categories.indexOf(node)]);
    const given = this.columns("numbers", [this.numbers.indexOf(node)]);
    if (!node.attributes.input.conventions?.blankIsZero) return given;
    return this.node("Where", [this.node("IsNaN", [given]), this.scalar(0), given]);
  }

  private printed(node: Node): string {
    const { operation, rows } = node;
    if (isModelOperation(operation)) return operation.onnx(this, node);
    if (isCell(node)) return this.cell(node);
    if (is(node, STORED)) return this.constant("double", node.attributes.values.flat(), [rows.size, widthOf(node)]);
    if (is(node, CONSTANT)) return this.scalar(node.attributes.value);
    const operands = node.operands.map(this.of);
    const alongRows = (): string[] => [operands[0], this.constant("int64", [1])];
    if (is(node, ARITHMETIC)) return this.node(OPERATORS[node.attributes.operator], operands);
    if (is(node, APPLY)) {
      const how = FUNCTIONS[node.attributes.name];
      return typeof how === "string" ? this.node(how, operands) : how(this, operands[0]);
    }
    if (is(node, PRODUCT) && node.attributes.transposeRight) {
      const product = this.node("MatMul", [operands[0], this.node("Transpose", [operands[1]])]);
      // ONNX Runtime drops a bias of 0, and would then fold the scale that follows into the product, in float32.
      return widthOf(node) === 1 ? this.columns(product, [0]) : product;
    }
    if (operation === RESHAPE) return this.node("Reshape", [operands[0], this.constant("int64", [-1, widthOf(node)])]);
    if (is(node, CONCATENATE)) return this.node("Concat", operands, { axis: 1 });
    if (is(node, SLICE))
      return this.columns(
        operands[0],
        indexes(widthOf(node)).map((i) => node.attributes.offset + i),
      );
    if (is(node, TOTAL)) return this.node("ReduceSum", alongRows());
    if (!is(node, MAXIMUM)) throw new Error(`${operation.name} has no form in ONNX.`);
    if (node.attributes.gives === "value") return this.node("ReduceMax", alongRows());
    return this.node("Add", [this.cast(this.node("ArgMax", operands, { axis: 1 }), "double"), this.scalar(1)]);
  }
}

export function onnxBytes(model: Model): Uint8Array {
  const { target } = model;
  const { columns, prediction, probabilities } = lowerModel(model);
  const cells = columns.map(({ cell }) => cell);
  const [numbers, categories] = [true, false].map((wanted) =>
    cells.filter((cell) => (cell.operation === NUMBER_CELL) === wanted),
  );
  const print = new Printer(numbers, categories);
  const flat = print.node("Squeeze", [print.of(prediction), print.constant("int64", [1])]);
  if (probabilities) {
    print.output({ name: "prediction", element: "string", description: "The predicted class." }, flat);
    const description = "One column for each of the metadata's classes.";
    print.output(
      { name: "probabilities", element: "double", columns: widthOf(probabilities), description },
      print.of(probabilities),
    );
  } else {
    const description = target.dates ? "A date, as Excel's serial number." : "In the target's own units.";
    print.output({ name: "prediction", element: "double", description }, flat);
  }
  const listed = (some: Node<ColumnOf>[], text: (input: ColumnOf["input"]) => string): string =>
    JSON.stringify(some.map(({ attributes }) => text(attributes.input)));
  return print.toBytes({
    numbers: listed(numbers, ({ name }) => name),
    categories: listed(categories, ({ name }) => name),
    units: listed(numbers, ({ role, conventions }) => (role === "date" ? role : (conventions?.unit ?? ""))),
    target: target.name,
    ...(target.task !== "regression" && { classes: JSON.stringify(target.labels) }),
    ...(target.task === "binary" && {
      positive: target.labels[decisionRuleOf(target).positive],
      threshold: String(decisionRuleOf(target).threshold),
    }),
  });
}

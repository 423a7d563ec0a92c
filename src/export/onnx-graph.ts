// Just enough of ONNX's protobuf schema to write a graph. The field numbers are those of onnx.proto.
import Pbf from "pbf";

export const ELEMENT = { int64: 7, string: 8, double: 11 } as const;
export type Element = keyof typeof ELEMENT;

const IR_VERSION = 9;
/** The first with RegexFullMatch. */
const OPSET = 20;
const ATTRIBUTE_TYPE = { number: 2, string: 3 };

type Writer = (pbf: Pbf) => void;

function nested(pbf: Pbf, field: number, write: Writer): void {
  pbf.writeMessage(field, (_, inner) => write(inner), null);
}

/** Its first dimension is the rows, of which there may be any number. */
export interface Port {
  name: string;
  element: Element;
  columns?: number;
  description: string;
}

function writePort(pbf: Pbf, field: number, { name, element, columns, description }: Port): void {
  const shape: Writer = (inner) => {
    nested(inner, 1, (dimension) => dimension.writeStringField(2, "rows"));
    if (columns !== undefined) nested(inner, 1, (dimension) => dimension.writeVarintField(1, columns));
  };
  const tensorType: Writer = (inner) => {
    inner.writeVarintField(1, ELEMENT[element]);
    nested(inner, 2, shape);
  };
  nested(pbf, field, (port) => {
    port.writeStringField(1, name);
    nested(port, 2, (type) => nested(type, 1, tensorType));
    port.writeStringField(3, description);
  });
}

/** Each method that makes a value returns its name. */
export class Graph {
  private readonly parts: Writer[] = [];

  input(port: Port): string {
    this.parts.push((graph) => writePort(graph, 11, port));
    return port.name;
  }

  output(port: Port, value: string): void {
    this.node("Identity", [value], {}, port.name);
    this.parts.push((graph) => writePort(graph, 12, port));
  }

  constant(element: Element, values: readonly (number | string)[], shape = [values.length]): string {
    const name = `constant_${this.parts.length}`;
    this.parts.push((graph) =>
      nested(graph, 5, (tensor) => {
        for (const size of shape) tensor.writeVarintField(1, size);
        tensor.writeVarintField(2, ELEMENT[element]);
        if (element === "string") for (const value of values) tensor.writeStringField(6, String(value));
        else if (element === "int64") tensor.writePackedVarint(7, values.map(Number));
        else tensor.writePackedDouble(10, values.map(Number));
        tensor.writeStringField(8, name);
      }),
    );
    return name;
  }

  /** A number among the attributes is a whole one. */
  node(
    operator: string,
    inputs: string[],
    attributes: Record<string, number | string> = {},
    name = `${operator}_${this.parts.length}`,
  ): string {
    this.parts.push((graph) =>
      nested(graph, 1, (node) => {
        for (const input of inputs) node.writeStringField(1, input);
        node.writeStringField(2, name);
        node.writeStringField(4, operator);
        for (const [key, value] of Object.entries(attributes)) {
          nested(node, 5, (attribute) => {
            attribute.writeStringField(1, key);
            if (typeof value === "number") attribute.writeVarintField(3, value);
            else attribute.writeStringField(4, value);
            attribute.writeVarintField(20, ATTRIBUTE_TYPE[typeof value === "number" ? "number" : "string"]);
          });
        }
      }),
    );
    return name;
  }

  toBytes(metadata: Record<string, string>): Uint8Array {
    const model = new Pbf();
    model.writeVarintField(1, IR_VERSION);
    model.writeStringField(2, "Gridprop");
    nested(model, 7, (graph) => {
      graph.writeStringField(2, "gridprop_model");
      for (const write of this.parts) write(graph);
    });
    nested(model, 8, (opset) => opset.writeVarintField(2, OPSET));
    for (const [key, value] of Object.entries(metadata)) {
      nested(model, 14, (entry) => {
        entry.writeStringField(1, key);
        entry.writeStringField(2, value);
      });
    }
    return model.finish();
  }
}

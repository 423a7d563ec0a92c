// What the NumPy and the PyTorch script of an iteration share: the numbers, the batch, and a line for each block.
import type { Matrix } from "../../core/matrix";
import { graphOf } from "../../lesson/blocks/iteration-blocks";
import type { Design } from "../../lesson/design";
import { carriedValues } from "../../lesson/training-state";
import type { Labelled } from "../../network/graph/node";
import { expressionText, type Naming } from "../../network/graph/print";
import { moduleOf, type PythonLibrary } from "../../network/graph/text";
import type { AnyNetwork, Examples } from "../../network/network";

/** One iteration, as its sheet holds it now. */
export interface SheetIteration {
  design: Design;
  network: AnyNetwork;
  examples: Examples;
  /** One for each layer with dropout. */
  masks: Matrix[];
}

export const ownName: Naming = ({ label }) => label.name;

export function trainedNames({ design }: SheetIteration): string[] {
  return graphOf(design).updates.flatMap(({ parameter, gradient }) => (gradient ? ownName(parameter.node) : []));
}

/** `array` wraps a Python list. */
export function numberLines(iteration: SheetIteration, array: (list: string, isTrained: boolean) => string): string[] {
  const { design, network, examples, masks } = iteration;
  const { state, batchSize, weightDecay } = network;
  const trained = trainedNames(iteration);
  const assign = (name: string, values: Matrix): string => {
    const rows = values.map((row) => `[${row.join(", ")}]`);
    const list = rows.join(", ").length > 80 ? `[\n    ${rows.join(",\n    ")},\n]` : `[${rows.join(", ")}]`;
    return `${name} = ${array(list, trained.includes(name))}`;
  };
  const all = batchSize ? "data_" : "";
  const batch = [
    `batch = [(iteration * ${batchSize} + i) % len(data_input) for i in range(${batchSize})]`,
    "input, target = data_input[batch], data_target[batch]",
  ];
  return [
    assign(`${all}input`, examples.input),
    assign(`${all}target`, examples.target),
    ...[...carriedValues(design, network)].map(([name, values]) => assign(name, values)),
    ...graphOf(design).forward.masks.map(({ node }, i) => assign(ownName(node), masks[i])),
    `learning_rate = ${network.learningRate}`,
    ...(weightDecay === undefined ? [] : [`weight_decay = ${weightDecay}`]),
    ...(batchSize || design.optimizer ? [`iteration = ${state?.iteration ?? 0}`] : []),
    ...(batchSize ? batch : []),
  ];
}

export function blockLines(blocks: readonly Labelled[], library: PythonLibrary, nameOf = ownName): string[] {
  return blocks.map((block) => `${nameOf(block)} = ${expressionText(block, library, nameOf)}`);
}

const HELPERS: Record<string, (module: string) => string> = {
  windows: (module) => `def windows(image, size, stride, padding):
    """For each place of a window, each of its cells and each channel: its index in the flat image, or -1 outside."""
    height, width, channels = image
    def index(y, x, channel):
        return (y * width + x) * channels + channel if 0 <= y < height and 0 <= x < width else -1
    return ${module}.asarray([
        [[index(top + y, left + x, c) for c in range(channels)] for y in range(size[0]) for x in range(size[1])]
        for top in range(-padding, height + padding - size[0] + 1, stride[0])
        for left in range(-padding, width + padding - size[1] + 1, stride[1])
    ])
`,
  gather: (module) => `def gather(rows, indices):
    """Copies each row's cells at these indices. An index of -1 gives 0."""
    return ${module}.hstack([rows, ${module}.zeros((len(rows), 1))])[:, indices.reshape(-1)]
`,
  scatter: () => `def scatter(copies, indices, length):
    """The way back through gather: each cell takes the sum of its copies."""
    rows = np.zeros((len(copies), length + 1))
    np.add.at(rows, (slice(None), indices.reshape(-1)), copies)
    return rows[:, :-1]
`,
};

/** The functions that these lines call. */
export function helperLines(lines: readonly string[], library: PythonLibrary): string[] {
  return Object.entries(HELPERS)
    .filter(([name]) => lines.some((line) => line.includes(`${name}(`)))
    .map(([, definition]) => definition(moduleOf(library)));
}

/** `value` gives what to print for a block. */
export function printingLines({ design }: SheetIteration, value: (name: string) => string): string[] {
  const names = ["output", "loss", ...graphOf(design).updates.map(({ updated }) => ownName(updated)), "loss_new"];
  return names.map((name) => `print("${name}", ${value(name)}, sep="\\n")`);
}

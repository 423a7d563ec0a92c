import type { Axis } from "../network/graph/axis";
import { axisLabel, type Labels } from "./blocks/axis-labels";
import type { AnyArchitecture } from "./design";

const LETTERS: Record<string, string> = { input: "x", hidden: "h", output: "y", feature: "f" };

/** An axis's labels as a sheet prints them, short enough for a column of numbers: "x2", "h2.1", "(1,3)". */
export function shortAxisLabel(axis: Axis, design: AnyArchitecture, labels: Labels): Axis["label"] {
  const [label, usual] = [axisLabel(axis, design, labels), axisLabel(axis, design, {})];
  if (!label) return undefined;
  const isOfOneExample = axis.of === "positions" && axis.examples?.size === 1;
  return (index) => {
    const text = label(index);
    if (text !== usual?.(index)) return text;
    if (isOfOneExample) return text.replace(/^(batch )?row 1 /, "");
    // A layer's own labels, such as an LSTM's "input 1" for its input gate, keep their words.
    const nouns = axis.label ? /^(feature) (?=\d+$)/ : /^(input|hidden|output) (?=[\d.]+$)/;
    return text.replace(nouns, (_, noun: string) => LETTERS[noun]).replace(/^at (?=step)/, "");
  };
}

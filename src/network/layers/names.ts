// The names of a layer's blocks.

export interface LayerNames {
  /** Ends the names of its own blocks: "h", "h_2", "o", or inside a residual, "h_2_1". */
  suffix: string;
  weights: string;
  bias: string;
  sums: string;
  activations: string;
  error: string;
  slope: string;
  delta: string;
}

/** `path` is the layer's place, from 0, then its place in each residual that holds it. */
export function namesAt(path: readonly number[], isOutput: boolean): LayerNames {
  const number = path.length === 1 && path[0] === 0 ? "" : path.map((index) => `_${index + 1}`).join("");
  const pick = (output: string, hidden: string): string => (isOutput ? output : hidden + number);
  const activations = pick("output", "hidden_activations");
  return {
    suffix: pick("o", "h"),
    weights: pick("W_o", "W_h"),
    bias: pick("b_o", "b_h"),
    sums: pick("w_output", "hidden_input"),
    activations,
    error: pick("error_output", "error_hidden"),
    slope: `slope_${activations}`,
    delta: `delta_${activations}`,
  };
}

export function newName(name: string): string {
  return `${name}_new`;
}

// A layer as one line of a sheet's settings: "3 sigmoid", "convolution 3x3, 2 relu, stride 2, dropout 0.2".
import * as v from "valibot";
import { UserError } from "../../core/errors";
import { configOf, type LayerConfig, layerSchema } from "./kinds";

interface Phrase {
  /** Falsy where the layer has nothing of the sort. */
  text(config: LayerConfig): string | number | false | undefined;
  pattern: RegExp;
  /** The spec's fields, from the pattern's groups. */
  fields(first: string, second: string): object;
}

function numberPhrase(word: string, size: keyof LayerConfig, field: string = size): Phrase {
  return {
    text: (config) => !!config[size] && `${word} ${config[size]}`,
    pattern: new RegExp(`^${word} (\\S+)$`),
    fields: (number) => ({ [field]: Number(number) }),
  };
}

function flagPhrase(words: string, holds: (config: LayerConfig) => boolean | undefined, fields: object): Phrase {
  return { text: (config) => holds(config) && words, pattern: new RegExp(`^${words}$`), fields: () => fields };
}

const PHRASES: readonly Phrase[] = [
  {
    text: ({ units, activation = "units", keyUnits }) => !!units && !keyUnits && `${units} ${activation}`,
    pattern: /^(\d+) ([a-z-]+)$/,
    fields: (units, activation) => ({ units: Number(units), ...(activation !== "units" && { activation }) }),
  },
  numberPhrase("keys", "keyUnits"),
  { ...numberPhrase("values", "units"), text: ({ units, keyUnits }) => keyUnits && `values ${units}` },
  numberPhrase("heads", "heads"),
  numberPhrase("projection", "projectionUnits", "projection"),
  flagPhrase("causal", ({ causal }) => causal, { causal: true }),
  numberPhrase("vocabulary", "vocabulary"),
  flagPhrase("positions", ({ hasPositions }) => hasPositions, { positions: true }),
  flagPhrase("no bias", ({ hasBias }) => hasBias === false, { bias: false }),
  numberPhrase("padding", "padding"),
  numberPhrase("stride", "stride"),
  flagPhrase("each step", ({ eachStep }) => eachStep, { eachStep: true }),
  numberPhrase("dropout", "dropout"),
];

export function configText(config: LayerConfig): string {
  const { kind = "dense", size, layers } = config;
  const detail = size?.join("x") ?? (layers && `(${layers.map(configText).join("; ")})`);
  const head = kind !== "dense" && (detail ? `${kind} ${detail}` : kind);
  return [head, ...PHRASES.map(({ text }) => text(config))].filter(Boolean).join(", ");
}

/** Splits at each separator that is outside all brackets. */
function split(text: string, separator: string): string[] {
  const parts: string[] = [];
  for (const piece of text.split(separator)) {
    const last = parts.at(-1) ?? "";
    if (last.split("(").length > last.split(")").length) parts[parts.length - 1] += separator + piece;
    else parts.push(piece);
  }
  return parts;
}

function specOf(text: string): object {
  const fields = split(text, ", ").map((part) => {
    for (const { pattern, fields } of PHRASES) {
      const match = pattern.exec(part);
      if (match) return fields(match[1], match[2]);
    }
    const [, kind = part, size, layers] = /^([a-z]+)(?: (\d+x\d+)| \((.*)\))?$/.exec(part) ?? [];
    return {
      kind,
      ...(size && { size: size.split("x").map(Number) }),
      ...(layers && { layers: split(layers, "; ").map(specOf) }),
    };
  });
  return Object.assign({}, ...fields);
}

export function parseConfig(text: string): LayerConfig | undefined {
  const { success, output } = v.safeParse(layerSchema, specOf(text));
  try {
    return success ? configOf(output) : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

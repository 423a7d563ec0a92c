// An example that learns from a text, which decides its rows and the size of its vocabulary.
import { UserError } from "../../core/errors";
import { readCorpus } from "../text/corpus";
import { writtenOut } from "../text/generate";
import { TOKEN_UNITS, type TokenUnit } from "../text/vocabulary";
import type { LessonRecipe } from "./recipe";

/** The example on the user's own text, or with other tokens. What is left out stays as the example has it. */
export function withText(recipe: LessonRecipe, sentences?: string, unit?: TokenUnit): LessonRecipe {
  if (sentences === undefined && unit === undefined) return recipe;
  const { text } = recipe;
  const field = sentences === undefined ? "tokens" : "text";
  if (!text)
    throw new UserError("invalid-option", `\`${field}\` needs the preset language-model or embedding.`, { field });
  if (unit !== undefined && !TOKEN_UNITS.includes(unit))
    throw new UserError("invalid-option", `\`tokens\` must be ${TOKEN_UNITS.join(" or ")}.`, { field: "tokens" });
  const changed = { ...text, sentences: sentences ?? text.sentences, unit: unit ?? text.unit };
  if (changed.sentences === text.sentences && changed.unit === text.unit) return recipe;
  return { ...recipe, text: changed, explanation: text.explanation };
}

/** The first prompt is a sentence that training never sees, if there is one, without its last word. */
export function withRowsOfText(recipe: LessonRecipe, seed: number): LessonRecipe {
  const { text, spec, point } = recipe;
  if (!text) return recipe;
  const { vocabulary, examples, heldOut } = readCorpus(text.sentences, text.unit, seed);
  const size = vocabulary.tokens.length;
  const layers = spec.layers.map((layer, i) => ({
    ...layer,
    ...(i === 0 && { vocabulary: size }),
    ...(i === spec.layers.length - 1 && { units: size }),
  }));
  const sentence = (heldOut ?? examples).input[0].slice(1).filter(Boolean);
  const lastWord = sentence.findLastIndex((number) => /[\p{L}\p{N}]/u.test(vocabulary.tokens[number - 1]));
  const prompt = writtenOut("", sentence.slice(0, lastWord), vocabulary);
  return {
    ...recipe,
    spec: { ...spec, ...examples, layers },
    heldOut,
    labels: { vocabulary },
    point: point?.map((exhibit) => (exhibit.kind === "prompt" ? { ...exhibit, text: prompt } : exhibit)),
  };
}

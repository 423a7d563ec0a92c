import { isDense } from "../../network/layers/kinds";
import { fieldError, type LayerSpec, type Spec } from "../../network/spec";
import type { LessonRecipe } from "./recipe";

export type UpdateChoices = Pick<Spec, "optimizer" | "batchSize" | "weightDecay"> & Pick<LessonRecipe, "dropout">;

/** Dropout on every dense hidden layer, or else on the last hidden layer, and on no other. */
export function withDropout(layers: readonly LayerSpec[], dropout: number): LayerSpec[] {
  const hidden = layers.slice(0, -1);
  if (!(dropout >= 0 && dropout < 1))
    throw fieldError("dropout", `is the share that is dropped, so it must be at least 0 and below 1, not ${dropout}`);
  if (dropout > 0 && hidden.length === 0)
    throw fieldError("dropout", "needs a hidden layer, and this network has none");
  const dropping = new Set(hidden.some(isDense) ? hidden.filter(isDense) : hidden.slice(-1));
  return layers.map((layer, i) =>
    i < hidden.length ? { ...layer, dropout: dropping.has(layer) ? dropout : undefined } : layer,
  );
}

/** The recipe, trained another way. What is left out stays as the recipe has it. */
export function withTraining(recipe: LessonRecipe, choices: UpdateChoices): LessonRecipe {
  const { spec } = recipe;
  const { optimizer = spec.optimizer, batchSize = spec.batchSize, weightDecay = spec.weightDecay, dropout } = choices;
  const changed = { ...recipe, dropout, spec: { ...spec, optimizer, batchSize, weightDecay } };
  const isSameRule = (optimizer ?? "sgd") === (spec.optimizer ?? "sgd");
  const ownDropout = Math.max(...spec.layers.map((layer) => layer.dropout ?? 0));
  const isSame =
    isSameRule &&
    batchSize === spec.batchSize &&
    (weightDecay ?? 0) === (spec.weightDecay ?? 0) &&
    (dropout ?? ownDropout) === ownDropout;
  if (recipe.isPreset && !isSame)
    changed.explanation = `${recipe.explanation} Here the way that it trains has been changed.`;
  // A rate that suits one rule can be a hundred times too large for another.
  return isSameRule ? changed : { ...changed, spec: { ...changed.spec, learningRate: undefined }, choosesRate: true };
}

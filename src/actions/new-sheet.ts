// What the form for a new iteration sheet offers, and the request that it makes.

export { recipeOf, suggestedOutput } from "../lesson/presets/recipe";
export { ACTIVATION_NAMES, ACTIVATIONS, suitsHiddenLayer } from "../network/activations";
export { DEFAULT_SEED, FieldError, MAX_HIDDEN_LAYERS, parseSpecText } from "../network/spec";
export { buildLesson, onSample, previewNetwork } from "../lesson/presets/build-lesson";
export { parameterCount } from "../network/network";
export { MAX_CHAIN, MAX_LAYER_WIDTH, TooManyRowsError } from "../lesson/limits";
export { DIGITS_CREDIT, preset, PRESET_NAMES, TRANSFUSION_CREDIT } from "../lesson/presets/presets";
export { generatedRows, generatedTokens } from "../lesson/presets/generated-rows";
export { withNoise } from "../lesson/presets/point-sets";
export { PRESET_GROUPS } from "../lesson/presets/presets";
export { withTraining } from "../lesson/presets/training-choices";
export { configOf, fieldsOf, isDense, kindOf, LAYER_KINDS } from "../network/layers/kinds";
export { configText } from "../network/layers/config-text";
export { shapesOf } from "../network/forward-graph";
export { sizeOf } from "../network/layers/shape";
export { OPTIMIZERS } from "../network/optimizers";
export { withText } from "../lesson/presets/text-recipe";

import { preset, PRESET_NAMES } from "../../src/lesson/presets/presets";

/** The examples that the tests' own hand working covers: dense layers and plain descent, on a few given rows. */
export const HAND_WORKED_PRESETS = PRESET_NAMES.filter(
  (name) => !preset(name).point && !preset(name).spec.inputShape && !preset(name).text,
);

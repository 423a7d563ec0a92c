// The built-in examples. Each topic has a file in groups/.
import { UserError } from "../../core/errors";
import { BOUNDARIES } from "./groups/boundaries";
import { DEEP } from "./groups/deep";
import { FAILURES, REGULARISATION } from "./groups/failures";
import { HIDDEN_LAYERS } from "./groups/hidden-layers";
import { IMAGES } from "./groups/images";
import { LANGUAGE } from "./groups/language";
import { SEQUENCES } from "./groups/sequences";
import { SINGLE_UNITS } from "./groups/single-units";
import { UPDATE_RULE_EXAMPLES } from "./groups/update-rules";
import { WALKTHROUGH } from "./groups/walkthrough";
import type { Preset } from "./recipe";

export const TRANSFUSION_CREDIT =
  "Blood Transfusion Service Center data © I-Cheng Yeh; Yeh, Yang and Ting, Expert Systems with Applications, 2008.";

export const DIGITS_CREDIT =
  "Optical Recognition of Handwritten Digits, by E. Alpaydin and C. Kaynak; UCI Machine Learning Repository, 1998.";

/** In teaching order. */
export const PRESET_GROUPS = [
  WALKTHROUGH,
  SINGLE_UNITS,
  HIDDEN_LAYERS,
  BOUNDARIES,
  UPDATE_RULE_EXAMPLES,
  FAILURES,
  REGULARISATION,
  DEEP,
  IMAGES,
  SEQUENCES,
  LANGUAGE,
];

type NamesIn<Group> = Group extends { presets: infer Presets } ? keyof Presets : never;
export type PresetName = NamesIn<(typeof PRESET_GROUPS)[number]>;

const CATALOGUE = new Map(PRESET_GROUPS.flatMap(({ presets }) => Object.entries<Preset>(presets)));
export const PRESET_NAMES = [...CATALOGUE.keys()] as PresetName[];

export function preset(name: string): Preset {
  const known = CATALOGUE.get(name);
  if (known) return { ...known, isPreset: true };
  const message = `There is no preset named "${name}". Choose one of ${PRESET_NAMES.join(", ")}.`;
  throw new UserError("invalid-option", message, { field: "preset" });
}

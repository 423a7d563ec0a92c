import { OPTIMIZERS, preset, PRESET_GROUPS, PRESET_NAMES } from "../../../actions/new-sheet";
import type { PresetName } from "../../../lesson/presets/presets";
import type { OptimizerName } from "../../../network/optimizers";
import type { ChoiceGroup } from "./fields";

export const PRESET_CHOICES = PRESET_NAMES.map((name) => [name, `Example: ${preset(name).sheetName}`] as const);

export const EXAMPLE_GROUPS: ChoiceGroup<PresetName>[] = PRESET_GROUPS.map(({ title, presets }) => ({
  title,
  choices: PRESET_CHOICES.filter(([name]) => name in presets),
}));

export const OPTIMIZER_CHOICES = Object.entries(OPTIMIZERS).map(
  ([name, { label }]) => [name as OptimizerName, label] as const,
);

export const TASK_CHOICES = [
  ["binary", "Two classes"],
  ["multiclass", "Many classes"],
  ["regression", "A number"],
] as const;

export const NOTATION_CHOICES = [
  ["walkthrough", "Walkthrough: errors and deltas"],
  ["textbook", "Textbook: Z1, A1, dZ2, dW1"],
] as const;

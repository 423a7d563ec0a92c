// One habit costs one mark, however many steps it shows in.
import { TYPED_NUMBER } from "../lesson/blocks/common-mistakes";
import type { Answer } from "../lesson/check/follow-through";
import { GIVEN_TYPED, TOO_FEW_DECIMALS } from "../lesson/check/mistakes";

/** The method is right in spite of these, by the habit that each belongs to. */
const HABITS: Partial<Record<string, string>> = {
  "rate-typed": GIVEN_TYPED.name,
  [GIVEN_TYPED.name]: GIVEN_TYPED.name,
  [TOO_FEW_DECIMALS.name]: TOO_FEW_DECIMALS.name,
};
/** An update with one of these shows no method to give credit for. */
const NO_METHOD: readonly string[] = ["no-step", "step-alone", TYPED_NUMBER.name];

/** The blocks whose mistake has already cost its mark: a habit, or one misreading of the rule in every update. */
export function repeatsOfHabits(answers: readonly Answer[]): Set<string> {
  const updates = answers.filter(
    ({ block, status }) => block.operands.old && block.operands.rate && status !== "blank",
  );
  const [shared, another] = new Set(updates.map(({ mistake }) => mistake ?? ""));
  // Among many wrong numbers, typed ones may fit a mistake by chance.
  const otherSlips = answers.filter((answer) => answer.status === "wrong" && !updates.includes(answer)).length;
  const isMeant = otherSlips < 3 || updates.every(({ byFormula }) => byFormula);
  const misreading = another === undefined && shared && isMeant && !NO_METHOD.includes(shared) ? shared : undefined;
  const charged = new Set<string>();
  const repeats = new Set<string>();
  for (const answer of answers) {
    const habit = HABITS[answer.mistake ?? ""] ?? (updates.includes(answer) ? misreading : undefined);
    if (!habit) continue;
    if (charged.has(habit)) repeats.add(answer.block.name);
    charged.add(habit);
  }
  return repeats;
}

// Rewrites the library's errors and notes, which name its options, to name command-line flags.
import type { Option } from "commander";
import type { Listeners } from "../../actions/library/input";
import { UserError } from "../../core/errors";
import { say, showProgress } from "./messages";

/** Names flags in a UserError's message. Any other error, and a spec's, is returned as it is. */
export function withFlags(error: unknown, options: readonly Option[]): unknown {
  if (!(error instanceof UserError) || error.code === "invalid-spec") return error;
  const flags = new Map(options.map((option) => [option.attributeName(), option.long]));
  const message = error.message.replace(/`(\w+):?( \d+)?`/g, (text, name: string, value = "") =>
    flags.has(name) ? flags.get(name) + value : text,
  );
  const flag = flags.get(error.place.field ?? "");
  const remedy =
    !flag || message.includes(flag) ? "" : error.code === "not-found" ? ` Choose one with ${flag}.` : ` See ${flag}.`;
  return new UserError(error.code, message + remedy, { ...error.place, cause: error });
}

/** Quoted for pasting. Double quotes suit every shell, but only single ones stop $ and the like. */
function shellWord(text: string): string {
  if (/^[\w-]+$/.test(text)) return text;
  return /["$`\\!]/.test(text) ? `'${text.replaceAll("'", "'\\''")}'` : `"${text}"`;
}

export const LISTENERS: Listeners = {
  onProgress: showProgress,
  onNote({ message, option, value }) {
    if (!option) return say(message);
    const flag = `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    const argument = value === undefined ? " and the right name." : value && ` ${shellWord(value)}`;
    say(`${message} If that is wrong, add ${flag}${argument}`);
  },
};

import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { chardet } from "jschardet";
import { UserError } from "../../core/errors";

/** Among more code pages, the few accented letters of a table are too little to go by, and detection goes wrong. */
const DETECTED = ["utf-8", "windows-1252"];

export interface DecodedText {
  /** Every line ends in "\n". */
  text: string;
  encoding: string;
}

/** A byte order mark overrules `encoding`. */
export function decodeText(
  bytes: Uint8Array,
  name: string,
  encoding?: string,
  remedy = 'Save it as "CSV UTF-8" or as .xlsx.',
): DecodedText {
  const options = { includeEncodings: DETECTED, maxBytes: bytes.length + 1 };
  const label = getBOMEncoding(bytes) ?? encoding ?? chardet.detect(bytes, options).encoding ?? undefined;
  const decoder = new TextDecoder(label, { fatal: true });
  try {
    return { text: decoder.decode(bytes).replace(/\r\n?/g, "\n"), encoding: decoder.encoding };
  } catch {
    throw new UserError("invalid-file", `${name} is not ${decoder.encoding.toUpperCase()} text. ${remedy}`, {
      file: name,
    });
  }
}

/** Shows whether a guess at the code page was right. */
export function firstAccentedWord(text: string): string | undefined {
  const at = text.search(/[\x80-\uFFFF]/);
  if (at < 0) return undefined;
  const [word] = /[a-z]*[\x80-\uFFFF][a-z\x80-\uFFFF]*/i.exec(text.slice(Math.max(0, at - 12), at + 12)) ?? [];
  // Copied, since a slice would keep the whole text alive.
  return [...(word ?? "")].join("");
}

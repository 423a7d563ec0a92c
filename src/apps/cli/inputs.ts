// From the paths on the command line to what the library takes.
import { basename } from "node:path";
import type { InputFile } from "../../actions/input-file";
import { UserError } from "../../core/errors";
import { readInput } from "./files";

export interface OutputFlags {
  output: string;
  force?: boolean;
}

/** A command's flags are the library's options, but with a path for each of `Paths`. */
export type Flags<Options, Paths extends keyof Options = never> = OutputFlags &
  Omit<Options, Paths> & { [Path in Paths]?: string };

export function fileAt(path: string): InputFile {
  return { name: path, bytes: async () => readInput(path) };
}

/** Named without its folders, because the name goes into a report that may be shared. */
export function tableAt(path: string): InputFile {
  return { ...fileAt(path), name: basename(path) };
}

export function ifGiven(path: string | undefined, at = fileAt): InputFile | undefined {
  return path === undefined ? undefined : at(path);
}

export function lessonFiles({
  spec,
  data,
  text,
}: {
  spec?: string;
  data?: string;
  text?: string;
}): Record<"spec" | "data" | "text", InputFile | undefined> {
  return { spec: ifGiven(spec), data: ifGiven(data, tableAt), text: ifGiven(text) };
}

export function extensionOf<Extension extends string>(path: string, allowed: readonly Extension[]): Extension {
  const extension = allowed.find((candidate) => path.toLowerCase().endsWith(`.${candidate}`));
  if (!extension)
    throw new UserError(
      "invalid-option",
      `The output's name must end in ${allowed.map((name) => `.${name}`).join(" or ")}, unlike ${path}.`,
      { file: path },
    );
  return extension;
}

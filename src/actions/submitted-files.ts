// What was handed in, one file at a time, out of the zips that hold it.
import { messageOf, UserError } from "../core/errors";
import { entryBytes, zipEntries, type ZipEntry } from "../hosts/zip-reader";
import type { InputFile } from "./input-file";

export interface SubmittedFile extends InputFile {
  /** With its folders, which may say who sent it. By default, its name. */
  path?: string;
  /** It was found in a folder or a zip, and not chosen, so it may be anything. */
  isFound?: boolean;
  /** Its name was in an unknown code page, so its letters may be wrong. */
  isGarbled?: boolean;
}

const MAX_FILES = 20_000;
const MAX_FILE_MB = 100;
const MAX_TOTAL_MB = 4000;
/** Levels of nested zips: the platform's download, a student's zip inside it, and one more. */
const MAX_DEPTH = 3;

/** What macOS, Windows and open workbooks leave beside files. */
export function isLitter(name: string): boolean {
  return /^(__MACOSX$|~\$|\.[^./]|Thumbs\.db$|desktop\.ini$)/i.test(name);
}

export const pathOf = ({ path, name }: SubmittedFile): string[] => (path ?? name).split(/[\\/]/);

async function entriesOf(zip: InputFile): Promise<ZipEntry[]> {
  const bytes = await zip.bytes();
  const entries: ZipEntry[] = [];
  try {
    // Entries are never extracted to disk, so names such as "../x" are harmless.
    for (const entry of zipEntries(bytes)) {
      if (!/[\\/]$/.test(entry.name) && entries.push(entry) > MAX_FILES) break;
    }
  } catch (cause) {
    throw new UserError("invalid-submission", `${zip.name} is not a zip, or is cut short. Download it again.`, {
      file: zip.name,
      cause,
    });
  }
  return entries;
}

function fileIn(zip: SubmittedFile, entry: ZipEntry, isOnlyZip: boolean): SubmittedFile {
  const { name: filename, isUnicode, isEncrypted, size } = entry;
  return {
    name: isOnlyZip ? filename : `${zip.name}/${filename}`,
    path: `${zip.path ?? zip.name}/${filename}`,
    isFound: true,
    isGarbled: zip.isGarbled || !isUnicode,
    async bytes() {
      if (isEncrypted)
        throw new UserError(
          "invalid-submission",
          "It is in a zip that has a password. Unpack it, and mark the files.",
          { file: filename },
        );
      if (size > MAX_FILE_MB * 1e6)
        throw new UserError("over-limit", `It is over the limit of ${MAX_FILE_MB} MB.`, { file: filename });
      try {
        return entryBytes(entry);
      } catch (cause) {
        throw new UserError("invalid-submission", `It is damaged in its zip: ${messageOf(cause)}.`, {
          file: filename,
          cause,
        });
      }
    },
  };
}

/**
 * Each file in turn, with a zip's files in its place. A zip that can't be opened is given as a file whose bytes fail.
 * `share` is how much of the whole has gone before it.
 */
export async function* unpacked(files: readonly SubmittedFile[]): AsyncGenerator<[file: SubmittedFile, share: number]> {
  let [count, size] = [0, 0];
  async function* walk(
    some: readonly SubmittedFile[],
    depth: number,
    from: number,
    span: number,
  ): ReturnType<typeof unpacked> {
    for (const [index, file] of some.entries()) {
      const share = from + (span * index) / some.length;
      if (!/\.zip$/i.test(file.name)) {
        yield [file, share];
        continue;
      }
      let entries: ZipEntry[];
      try {
        if (depth === MAX_DEPTH)
          throw new UserError("over-limit", `It is a zip inside ${MAX_DEPTH} others. Unpack it first.`, {
            file: file.name,
          });
        entries = await entriesOf(file);
        const added = entries.reduce((sum, entry) => sum + (entry.size > MAX_FILE_MB * 1e6 ? 0 : entry.size), 0);
        if (count + entries.length > MAX_FILES || size + added > MAX_TOTAL_MB * 1e6) {
          const limits = `${MAX_FILES.toLocaleString("en")} files or ${MAX_TOTAL_MB / 1000} GB`;
          throw new UserError("over-limit", `${file.name} unpacks past the limit of ${limits}. Mark it in parts.`, {
            file: file.name,
          });
        }
        [count, size] = [count + entries.length, size + added];
        entries = entries.filter(({ name }) => !name.split(/[\\/]/).some(isLitter));
        if (entries.length === 0)
          throw new UserError("invalid-submission", `${file.name} has no files in it.`, { file: file.name });
      } catch (error) {
        yield [{ ...file, isFound: false, bytes: () => Promise.reject(error) }, share];
        continue;
      }
      yield* walk(
        entries.map((entry) => fileIn(file, entry, depth === 0 && files.length === 1)),
        depth + 1,
        share,
        span / some.length,
      );
    }
  }
  yield* walk(files, 0, 0, 1);
}

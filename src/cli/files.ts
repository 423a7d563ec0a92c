import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { UserError } from "../errors";

export interface WriteOptions {
  /** Whether an existing file may be replaced. */
  force?: boolean;
}

const CAUSES: Record<string, string> = {
  EACCES: "permission is denied",
  EPERM: "permission is denied, or another program has it open",
  EBUSY: "another program has it open. Close it there and try again",
  EISDIR: "it is a folder. Name a file",
  ENOTDIR: "part of its path is not a folder",
  ENAMETOOLONG: "its name is too long",
  ELOOP: "its links go round in a circle",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EROFS: "the disk is read-only",
  ERR_FS_FILE_TOO_LARGE: "it is larger than 2 GB",
};

/** Runs a file operation, and turns the system's refusal into a message. */
export function explained<Result>(verb: "read" | "write", path: string, operation: () => Result): Result {
  try {
    return operation();
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === undefined) throw cause;
    const missing = verb === "read" ? "there is no such file" : "its folder does not exist";
    throw new UserError(`Can't ${verb} ${path}: ${code === "ENOENT" ? missing : (CAUSES[code] ?? code)}.`, { cause });
  }
}

export function readInput(path: string): Uint8Array {
  return explained("read", path, () => readFileSync(path));
}

/** For refusing an output before the work, and not after it. */
export function assertWritable(path: string, { force }: WriteOptions): void {
  explained("write", path, () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile())
      throw new UserError(`Can't write ${path}: it is a folder or a device. Name a file.`);
    if (existing && !force)
      throw new UserError(`${path} already exists. Choose another name, or add --force to replace it.`);
    accessSync(dirname(path), constants.W_OK);
  });
}

/** The data goes to a temporary file that then takes the name, so an interrupted run keeps the old file. */
export function writeOutput(path: string, data: Uint8Array | string, options: WriteOptions): void {
  assertWritable(path, options);
  const contents = typeof data === "string" ? data : Buffer.from(data.buffer, data.byteOffset, data.length);
  explained("write", path, () => writeFileAtomic.sync(path, contents));
}

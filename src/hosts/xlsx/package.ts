// An .xlsx file is a zip of XML parts. Parts are streamed, so memory never depends on what they unpack to.
import { strFromU8, strToU8, zipSync } from "fflate";
import { decode, Parser } from "saxen";
import { UserError } from "../../core/errors";
import { entryBytes, OverrunError, streamEntry, zipEntries, type ZipEntry } from "../zip-reader";
import { localName, TreeBuilder, type XmlElement, type XmlHandler } from "./xml";

const UNPACKED_LIMIT_MB = 600;
/** Far more than a cell's 32,767 characters can take, and than any real nesting. */
const LONGEST_TEXT = 4_000_000;
const DEEPEST = 100;

export class Package {
  private readonly entries: Map<string, ZipEntry>;

  constructor(
    readonly bytes: Uint8Array,
    readonly fileName: string,
  ) {
    if (bytes.length === 0)
      throw new UserError("invalid-file", `${fileName} is empty. Save the workbook again.`, { file: fileName });
    if (bytes[0] === 0xd0 && bytes[1] === 0xcf) throw this.compoundFile(bytes);
    if (bytes[0] !== 0x50 || bytes[1] !== 0x4b) throw this.notWorkbook();
    const entries = this.guarded(() => [...zipEntries(bytes)]);
    this.entries = new Map(entries.map((entry) => [entry.name.replaceAll("\\", "/").toLowerCase(), entry]));
    const declared = [...this.entries.values()].reduce((sum, { size }) => sum + size, 0);
    if (declared > UNPACKED_LIMIT_MB * 1e6) throw this.tooLarge("unpacks to more than");
  }

  notWorkbook(): UserError {
    return new UserError("invalid-file", `${this.fileName} is not an Excel workbook. Save it from Excel as .xlsx.`, {
      file: this.fileName,
    });
  }

  has(path: string): boolean {
    return this.entries.has(path.toLowerCase());
  }

  stream(path: string, handler: XmlHandler): void {
    let text = "";
    let depth = 0;
    let sinceTag = 0;
    const parser = new Parser()
      .on("openTag", (name, attributes) => {
        if (++depth > DEEPEST) throw new RangeError("Nested too deeply");
        text = "";
        sinceTag = 0;
        handler.open(localName(name), attributes);
      })
      .on("text", (raw) => (text += raw.includes("&") ? decode(raw) : raw))
      .on("cdata", (raw) => (text += raw))
      .on("closeTag", (name) => {
        depth--;
        handler.close(localName(name), text);
        text = "";
      });
    this.guarded(() => {
      const decoder = new TextDecoder();
      this.unpack(path, (chunk) => {
        if (sinceTag > LONGEST_TEXT) throw new RangeError("Text too long");
        sinceTag += chunk.length;
        parser.write(decoder.decode(chunk, { stream: true }));
      });
      parser.end();
    });
  }

  /** The whole file again, with some parts' text changed. A change that gives undefined removes its part. */
  rewritten(changes: ReadonlyMap<string, (text: string) => string | undefined>): Uint8Array {
    const parts = [...this.entries].flatMap(([key, entry]) => {
      const bytes = this.guarded(() => entryBytes(entry));
      const change = [...changes].find(([path]) => path.toLowerCase() === key)?.[1];
      if (!change) return [[entry.name, bytes] as const];
      const text = change(strFromU8(bytes));
      return text === undefined ? [] : [[entry.name, strToU8(text)] as const];
    });
    return zipSync(Object.fromEntries(parts));
  }

  /** Parses a whole part into memory, so use it only for small ones. */
  tree(path: string): XmlElement {
    const builder = new TreeBuilder();
    this.stream(path, builder);
    return builder.root;
  }

  /** The parts that a part points to. `kind` is the last word of the relationship's type. */
  related(path: string): { id?: string; kind?: string; path: string }[] {
    const relationships = path.replace(/[^/]*$/, "_rels/$&.rels");
    if (!this.has(relationships)) return [];
    return this.tree(relationships).children.flatMap(({ attributes: { Id, Type, Target = "", TargetMode } }) => {
      if (TargetMode === "External") return [];
      const target = this.guarded(() => decodeURI(new URL(Target, `file:///${path}`).pathname.slice(1)));
      return [{ id: Id, kind: Type?.split("/").pop(), path: target }];
    });
  }

  private unpack(path: string, take: (chunk: Uint8Array) => void): void {
    const entry = this.entries.get(path.toLowerCase());
    if (!entry) throw new RangeError(`No part ${path}`);
    if (entry.size === 0) throw new RangeError(`Part ${path} is empty`);
    streamEntry(entry, take);
  }

  private guarded<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (cause) {
      if (cause instanceof UserError) throw cause;
      // The declared sizes are within the limit, so holding each part to its own keeps the whole within it.
      if (cause instanceof OverrunError) throw this.tooLarge("unpacks to more than it declares, so it may be past");
      throw new UserError("invalid-file", `${this.fileName} is damaged or cut short. Copy or save it again.`, {
        file: this.fileName,
        cause,
      });
    }
  }

  private tooLarge(how: string): UserError {
    return new UserError(
      "over-limit",
      `${this.fileName} ${how} the limit of ${UNPACKED_LIMIT_MB} MB. Save only the sheet that you need, or use CSV.`,
      { file: this.fileName },
    );
  }

  /** An .xls file and an encrypted .xlsx share one container, whose directory names its streams in UTF-16. */
  private compoundFile(bytes: Uint8Array): UserError {
    const marker = [..."EncryptedPackage"].flatMap((letter) => [letter.charCodeAt(0), 0]);
    for (let at = 0; at < bytes.length; at += 128) {
      if (marker.every((byte, index) => bytes[at + index] === byte)) {
        return new UserError(
          "invalid-file",
          `${this.fileName} is encrypted. Open it in Excel and save a copy without a password.`,
          { file: this.fileName },
        );
      }
    }
    return new UserError(
      "invalid-file",
      `${this.fileName} is in the old .xls format. Open it in Excel and save it as .xlsx.`,
      { file: this.fileName },
    );
  }
}

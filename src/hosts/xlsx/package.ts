// An .xlsx file is a zip of XML parts. Parts are streamed, so memory never depends on what they unpack to.
import { Inflate, strFromU8, strToU8, zipSync } from "fflate";
import { decode, Parser } from "saxen";
import { UserError } from "../../core/errors";
import { localName, TreeBuilder, type XmlElement, type XmlHandler } from "./xml";

const UNPACKED_LIMIT_MB = 600;
/** Deflate packs at most about 1,000 to 1, so one slice gives at most 4 MB. */
const SLICE = 4096;
/** Far more than a cell's 32,767 characters can take, and than any real nesting. */
const LONGEST_TEXT = 4_000_000;
const DEEPEST = 100;

interface Entry {
  name: string;
  stored: boolean;
  packed: Uint8Array;
  size: number;
}

/** Reads the zip's central directory. fflate's own readers either trust declared sizes or guess where a part ends. */
function listEntries(bytes: Uint8Array): Map<string, Entry> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const short = (at: number): number => view.getUint16(at, true);
  const long = (at: number): number => view.getUint32(at, true);
  const wide = (at: number): number => Number(view.getBigUint64(at, true));
  let end = bytes.length - 22;
  while (long(end) !== 0x06054b50) end--;
  const entries = new Map<string, Entry>();
  let at = long(end + 16) === 0xffffffff ? wide(wide(end - 12) + 48) : long(end + 16);
  for (; long(at) === 0x02014b50; at += 46 + short(at + 28) + short(at + 30) + short(at + 32)) {
    let extra = at + 46 + short(at + 28);
    const name = new TextDecoder().decode(bytes.subarray(at + 46, extra));
    const fields = [long(at + 24), long(at + 20), long(at + 42)];
    // Zip64 moves the fields that don't fit into the extra field whose id is 1.
    while (fields.includes(0xffffffff) && short(extra) !== 1) extra += 4 + short(extra + 2);
    const [size, packedSize, header] = fields.map((field) => (field === 0xffffffff ? wide((extra += 8) - 4) : field));
    const start = header + 30 + short(header + 26) + short(header + 28);
    const entry = { name, stored: short(at + 10) === 0, packed: bytes.subarray(start, start + packedSize), size };
    entries.set(name.replaceAll("\\", "/").toLowerCase(), entry);
  }
  return entries;
}

export class Package {
  private readonly entries: Map<string, Entry>;

  constructor(
    readonly bytes: Uint8Array,
    readonly fileName: string,
  ) {
    if (bytes.length === 0)
      throw new UserError("invalid-file", `${fileName} is empty. Save the workbook again.`, { file: fileName });
    if (bytes[0] === 0xd0 && bytes[1] === 0xcf) throw this.compoundFile(bytes);
    if (bytes[0] !== 0x50 || bytes[1] !== 0x4b) throw this.notWorkbook();
    this.entries = this.guarded(() => listEntries(bytes));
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
    const parts = [...this.entries].flatMap(([key, { name, size }]) => {
      const bytes = new Uint8Array(size);
      let end = 0;
      const append = (chunk: Uint8Array): void => bytes.set(chunk, (end += chunk.length) - chunk.length);
      if (size > 0) this.guarded(() => this.unpack(key, append));
      const change = [...changes].find(([path]) => path.toLowerCase() === key)?.[1];
      if (!change) return [[name, bytes] as const];
      const text = change(strFromU8(bytes));
      return text === undefined ? [] : [[name, strToU8(text)] as const];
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
    let unpacked = 0;
    const count = (chunk: Uint8Array): void => {
      unpacked += chunk.length;
      // The declared sizes are within the limit, so holding each part to its own keeps the whole within it.
      if (unpacked > entry.size) throw this.tooLarge("unpacks to more than it declares, so it may be past");
      take(chunk);
    };
    const inflater = new Inflate(count);
    for (let at = 0; at < entry.packed.length; at += SLICE) {
      const slice = entry.packed.subarray(at, at + SLICE);
      if (entry.stored) count(slice);
      else inflater.push(slice, at + SLICE >= entry.packed.length);
    }
    if (unpacked < Math.max(entry.size, 1)) throw new RangeError(`Part ${path} is cut short`);
  }

  private guarded<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (cause) {
      if (cause instanceof UserError) throw cause;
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

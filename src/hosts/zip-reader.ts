// Reads a zip without waiting, and unpacks in slices, so memory never depends on what an entry unpacks to. fflate's own
// readers unpack an entry whole or guess where it ends, so the central directory is read here.
import { Inflate, ZipPassThrough } from "fflate";

const SIGNATURES = { directoryEnd: 0x06054b50, zip64End: 0x06064b50, directoryEntry: 0x02014b50 };
const EXTRA_FIELDS = { zip64: 1, unicodePath: 0x7075 };
const METHODS = { stored: 0, deflate: 8 };
/** A size or offset with this value is in the Zip64 records. */
const TOO_LARGE = 0xffffffff;
/** Deflate packs at most about 1,000 to 1, so one slice gives at most 4 MB. */
const SLICE = 4096;
/** From 0x80 on, the letters of code page 437, which the format prescribes for a name that is not UTF-8. */
const CP437_LETTERS = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑ";

export interface ZipEntry {
  name: string;
  /** Otherwise it is in a code page that the zip doesn't name, and its letters may be wrong. */
  isUnicode: boolean;
  isEncrypted: boolean;
  method: number;
  crc: number;
  /** As the directory declares it. */
  size: number;
  packed: Uint8Array;
}

export class OverrunError extends Error {
  override message = "it unpacks to more than it declares";
}

function nameOf(bytes: Uint8Array): Pick<ZipEntry, "name" | "isUnicode"> {
  // macOS writes UTF-8 without setting the flag for it, so the bytes decide.
  const name = new TextDecoder().decode(bytes);
  if (!name.includes("\uFFFD")) return { name, isUnicode: true };
  const letters = [...bytes].map((byte) =>
    byte < 0x80 ? String.fromCharCode(byte) : (CP437_LETTERS[byte - 0x80] ?? "\uFFFD"),
  );
  return { name: letters.join(""), isUnicode: false };
}

/** Throws a RangeError if the bytes are not a whole zip. */
export function* zipEntries(bytes: Uint8Array): Generator<ZipEntry> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const short = (at: number): number => view.getUint16(at, true);
  const long = (at: number): number => view.getUint32(at, true);
  const wide = (at: number): number => Number(view.getBigUint64(at, true));
  let end = bytes.length - 22;
  // Only a comment, of at most 65,535 bytes, follows the end record.
  while (long(end) !== SIGNATURES.directoryEnd)
    if (--end < bytes.length - 22 - 0xffff) throw new RangeError("No directory");
  let at = long(end + 16) === TOO_LARGE ? wide(wide(end - 12) + 48) : long(end + 16);
  // A cut zip may end with a stored zip, whose offsets then lead nowhere.
  if (!Object.values(SIGNATURES).includes(long(at))) throw new RangeError("No directory");
  for (; long(at) === SIGNATURES.directoryEntry; at += 46 + short(at + 28) + short(at + 30) + short(at + 32)) {
    const nameEnd = at + 46 + short(at + 28);
    const extras = new Map<number, number>();
    for (let extra = nameEnd; extra + 4 <= nameEnd + short(at + 30); extra += 4 + short(extra + 2))
      extras.set(short(extra), extra + 4);
    let next = extras.get(EXTRA_FIELDS.zip64) ?? bytes.length;
    const [size, packedSize, header] = [long(at + 24), long(at + 20), long(at + 42)].map((field) =>
      field === TOO_LARGE ? wide((next += 8) - 8) : field,
    );
    const path = extras.get(EXTRA_FIELDS.unicodePath);
    const start = header + 30 + short(header + 26) + short(header + 28);
    yield {
      ...nameOf(path ? bytes.subarray(path + 5, path + short(path - 2)) : bytes.subarray(at + 46, nameEnd)),
      isEncrypted: short(at + 8) % 2 === 1,
      method: short(at + 10),
      crc: long(at + 16),
      size,
      packed: bytes.subarray(start, start + packedSize),
    };
  }
}

/** Gives `take` the entry's bytes in turn, and never more than it declares. */
export function streamEntry({ method, size, packed }: ZipEntry, take: (chunk: Uint8Array) => void): void {
  if (method !== METHODS.stored && method !== METHODS.deflate) throw new RangeError("it is not packed with Deflate");
  let unpacked = 0;
  const count = (chunk: Uint8Array): void => {
    if ((unpacked += chunk.length) > size) throw new OverrunError();
    take(chunk);
  };
  const inflater = new Inflate(count);
  for (let at = 0; at < packed.length; at += SLICE) {
    const slice = packed.subarray(at, at + SLICE);
    if (method === METHODS.stored) count(slice);
    else inflater.push(slice, at + SLICE >= packed.length);
  }
  if (unpacked < size) throw new RangeError("it is cut short");
}

export function entryBytes(entry: ZipEntry): Uint8Array {
  const bytes = new Uint8Array(entry.size);
  let end = 0;
  streamEntry(entry, (chunk) => bytes.set(chunk, (end += chunk.length) - chunk.length));
  // fflate gives a CRC only as part of writing an entry.
  const checksum = new ZipPassThrough("");
  checksum.ondata = () => {};
  checksum.push(bytes, true);
  if (checksum.crc >>> 0 !== entry.crc) throw new RangeError("its checksum is wrong");
  return bytes;
}

import { strToU8, Zip, ZipPassThrough } from "fflate";
import { occasionalPause } from "../../core/next-turn";
import { createDeflater } from "../system";

/** Short enough for the garbage collector to free each piece's strings while they are young. */
const PIECE_LENGTH = 1 << 18;
const MOST_PIECES_WAITING = 8;
const DEFLATE = 8;
/** Bit 3 of the general purpose flags, which fflate counts from bit 1. */
const SIZES_FOLLOW: number = 1 << 2;

class DeflatedPart extends ZipPassThrough {
  override compression = DEFLATE;
  /** fflate says "sizes follow the data" in a part's own header but not in the directory, which strict readers refuse. */
  readonly flag = SIZES_FOLLOW as 0;
  private readonly deflate = createDeflater();
  private readonly waiting: { output: Promise<Uint8Array[]>; isLast: boolean }[] = [];

  protected override process(piece: Uint8Array, isLast: boolean): void {
    this.waiting.push({ output: this.deflate(piece, isLast), isLast });
  }

  /** Hands compressed pieces to the archive, in order, until only `kept` are waiting. */
  async drain(kept: number): Promise<void> {
    for (const { output, isLast } of this.waiting.splice(0, this.waiting.length - kept)) {
      for (const chunk of await output) this.ondata(null, new Uint8Array(chunk), false);
      if (isLast) this.ondata(null, new Uint8Array(), true);
    }
  }
}

async function pushText(part: DeflatedPart, texts: Iterable<string>): Promise<void> {
  let piece = "";
  for (const text of texts) {
    piece += text;
    if (piece.length < PIECE_LENGTH) continue;
    part.push(strToU8(piece));
    piece = "";
    await part.drain(MOST_PIECES_WAITING);
  }
  part.push(strToU8(piece), true);
  await part.drain(0);
}

/** A zip archive of text files. A part's text is never in memory all at once. */
export async function zipParts(parts: Iterable<[path: string, texts: Iterable<string>]>): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  const pause = occasionalPause();
  for (const [path, texts] of parts) {
    await pause();
    const part = new DeflatedPart(path);
    zip.add(part);
    await pushText(part, texts);
  }
  zip.end();
  const archive = new Uint8Array(chunks.reduce((size, { length }) => size + length, 0));
  let end = 0;
  for (const chunk of chunks) {
    archive.set(chunk, end);
    end += chunk.length;
  }
  return archive;
}

// Node's version of system.ts.
import { promisify } from "node:util";
import { setFlagsFromString } from "node:v8";
import { constants, deflateRaw } from "node:zlib";
import type { Deflater } from "./system";

/** zlib works on other threads. Each piece is compressed alone and ends on a whole byte, so they can be joined. */
export function createDeflater(): Deflater {
  return async (piece, isLast) => [
    await promisify(deflateRaw)(piece, {
      level: 1,
      finishFlush: isLast ? constants.Z_FINISH : constants.Z_SYNC_FLUSH,
      // With room for all the output, zlib need not wait for our busy thread to give it more.
      chunkSize: piece.length + constants.Z_DEFAULT_CHUNK,
    }),
  ];
}

/**
 * V8 would spend half a second optimising one huge function of IronCalc, and Node can't exit until it has.
 * The filter names a function that no module has. It holds for the whole process, so it is taken off at once.
 */
export function withoutOptimising<Result>(work: () => Result): Result {
  setFlagsFromString(`--wasm-tier-up-filter=${2 ** 30}`);
  try {
    return work();
  } finally {
    setFlagsFromString("--wasm-tier-up-filter=-1");
  }
}

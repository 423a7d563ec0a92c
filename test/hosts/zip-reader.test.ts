// Against zips that another library writes.
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import fc from "fast-check";
import { entryBytes, zipEntries } from "../../src/hosts/zip-reader";

async function zipOf(files: [string, Uint8Array][], options = {}, comment?: Uint8Array) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [name, bytes] of files) await writer.add(name, new Uint8ArrayReader(bytes), options);
  return writer.close(comment);
}

const read = (zip: Uint8Array) => [...zipEntries(zip)].map((entry) => [entry.name, entryBytes(entry)]);
const BYTES = Uint8Array.from({ length: 30_000 }, (_, i) => Math.sin(i) * 100);

test("any names and contents come back, whichever of the format's options were used", async () => {
  const name = fc.stringMatching(/^[a-zé李😀]{1,5}(\/[a-z]{1,3})?$/u);
  const content = fc.oneof(fc.uint8Array(), fc.constant(BYTES));
  const files = fc.uniqueArray(fc.tuple(name, content), { selector: ([path]) => path, maxLength: 3 });
  const [zip64, dataDescriptor, useUnicodeFileNames] = [fc.boolean(), fc.boolean(), fc.boolean()];
  const options = fc.record({ zip64, dataDescriptor, useUnicodeFileNames, level: fc.constantFrom(0, 6) });
  const property = fc.asyncProperty(files, options, async (given, chosen) => {
    expect(read(await zipOf(given, chosen, new TextEncoder().encode("a comment")))).toEqual(given);
  });
  await fc.assert(property, { numRuns: 25, seed: 1 });
});

test("a name in an old code page is marked as such, unless the zip also has it in Unicode", async () => {
  const encodeText = () => Uint8Array.of(0x5a, 0x6f, 0x89);
  const old = { encodeText, useUnicodeFileNames: false };
  expect([...zipEntries(await zipOf([["x", BYTES]], old))]).toMatchObject([{ name: "Zoë", isUnicode: false }]);
  const extraField = new Map([[0x7075, Uint8Array.of(1, 0, 0, 0, 0, ...new TextEncoder().encode("Зоя"))]]);
  const both = await zipOf([["x", BYTES]], { ...old, extraField });
  expect([...zipEntries(both)]).toMatchObject([{ name: "Зоя", isUnicode: true }]);
});

test("a password is noticed, and so is a changed byte", async () => {
  expect([...zipEntries(await zipOf([["x", BYTES]], { password: "p" }))][0].isEncrypted).toBe(true);
  const zip = await zipOf([["x", BYTES]], { level: 0 });
  zip[5000] ^= 1;
  expect(() => read(zip)).toThrow(/checksum/);
});

test("a zip that is cut anywhere is refused, even just after a zip that is stored in it", async () => {
  const inner = await zipOf([["a", BYTES.slice(0, 50)]]);
  const zip = await zipOf([["inner.xlsx", inner]], { level: 0 });
  for (let length = 0; length < zip.length; length++) expect(() => read(zip.slice(0, length))).toThrow(RangeError);
});

import type { InputFile } from "../actions/input-file";

export function inputFile(file: File): InputFile {
  return { name: file.name, bytes: async () => new Uint8Array(await file.arrayBuffer()) };
}

export function download(bytes: Uint8Array, fileName: string, type = "application/octet-stream"): void {
  const href = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>], { type }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

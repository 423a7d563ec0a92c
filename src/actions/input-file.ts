/** A file that the user has named or picked, read only when its turn comes. */
export interface InputFile {
  name: string;
  bytes(): Promise<Uint8Array>;
}

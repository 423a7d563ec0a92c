/** A failure whose message is written for the user: it names the cause and, where it can, the remedy. */
export class UserError extends Error {
  override name = "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

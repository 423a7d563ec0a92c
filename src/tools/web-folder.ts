import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../errors";

/** The package's own folder: this code runs two levels below it, in dist/cli when built and in src/tools in tests. */
export const PACKAGE_FOLDER = join(__dirname, "../..");

/** The built pages, once the one that is needed is known to be there. */
export function webFolder(page: string): string {
  const folder = join(PACKAGE_FOLDER, "dist/web");
  if (!existsSync(join(folder, page))) throw new UserError(`${page} has not been built. Run "npm run build" first.`);
  return folder;
}

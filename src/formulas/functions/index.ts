import { ARITHMETIC } from "./arithmetic";
import { ARRAYS } from "./arrays";
import { CRITERIA } from "./criteria";
import { DATES } from "./dates";
import { LOGIC } from "./logic";
import { LOOKUPS } from "./lookups";
import { REFERENCES } from "./references";
import type { SheetFunction } from "./sheet-function";
import { STATISTICS } from "./statistics";
import { TEXT } from "./text";

/** Every function and operator that the graph calculates, by its name in capitals. */
export const FUNCTIONS: ReadonlyMap<string, SheetFunction> = new Map(
  Object.entries({
    ...ARITHMETIC,
    ...LOGIC,
    ...ARRAYS,
    ...REFERENCES,
    ...LOOKUPS,
    ...STATISTICS,
    ...CRITERIA,
    ...TEXT,
    ...DATES,
  }),
);

const LONGEST_NAME = 31;

/** A legal sheet name like `wanted`, numbered if need be so that it differs from all of `taken`. */
export function freeSheetName(wanted: string, taken: readonly string[]): string {
  const used = new Set(["history", ...taken.map((name) => name.toLowerCase())]);
  const legal = wanted.replace(/[/\\?*:[\]\p{Cc}]/gu, " ");
  for (let copy = 1; ; copy++) {
    const suffix = copy === 1 ? "" : ` (${copy})`;
    const stem = legal.slice(0, LONGEST_NAME - suffix.length).replace(/^[\s']+|[\s'\ud800-\udbff]+$/g, "") || "Sheet";
    if (!used.has((stem + suffix).toLowerCase())) return stem + suffix;
  }
}

export function freeSheetNames(wanted: readonly string[], taken: readonly string[]): string[] {
  const names: string[] = [];
  for (const name of wanted) names.push(freeSheetName(name, [...taken, ...names]));
  return names;
}

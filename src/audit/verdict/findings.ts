// Words the differences between a sheet and the one that its author meant: a finding for each faulty formula.
import { isError } from "../../core/cells";
import { shown, shownApart } from "../../core/number-display";
import { quoted } from "../../core/wording";
import { type FilledFormula } from "../../formulas/formula";
import { toNumber } from "../../formulas/values";
import { type SheetArea, type SheetCell } from "../../formulas/workbook-snapshot";
import { type CellTape } from "../cells/cell-tape";
import { groupedBy } from "../cells/collections";
import { isSameFormula } from "../cells/edited-graph";
import { type Change, changeBetween, NO_DERIVATIVE } from "../cells/edits";
import { distance, inReadingOrder } from "../cells/geometry";
import { type AuditFinding, type CellChange } from "../result";
import { firstDifference, isFault, type Patch, valuesOf } from "../review/patch";
import { type Review } from "../review/review";
import { withAnchors } from "./anchors";
import { listed, type Naming } from "./naming";

const OPERATORS: Partial<Record<string, [string, string]>> = {
  "+": ["adds", "add"],
  "-": ["subtracts", "subtract"],
  "*": ["multiplies", "multiply"],
  "/": ["divides", "divide"],
  "^": ["raises to a power", "raise to a power"],
};
/** Two like neighbours may be chance. More are one formula, filled across. */
const FEWEST_FILLED_ACROSS = 3;

export function findingAt(tape: CellTape, { sheet, ...area }: SheetArea, message: string): AuditFinding {
  const { id, name } = tape.graph.workbook.sheets[sheet];
  return { sheetId: id, sheet: name, area, message, changes: [] };
}

function changeText(change: Change, naming: Naming, cell: SheetCell): string {
  const named = (text: string): string => naming.reference(text, cell);
  switch (change.kind) {
    case "reference":
      // A range's label is that of its first cell, which says nothing of where it ends.
      if (change.from.includes(":") && change.to.includes(":"))
        return `uses the range ${change.from} where it needs ${change.to}`;
      return `uses ${named(change.from)} where it needs ${named(change.to)}`;
    case "anchor":
      return change.to.length > change.from.length
        ? `has ${change.from} for ${change.to}, so the reference slides as the formula is filled`
        : `has ${change.from} for ${change.to}, so every copy reads the same cell`;
    case "operator": {
      const [from, to] = [OPERATORS[change.from], OPERATORS[change.to]];
      return from && to
        ? `${from[0]} (${change.from}) where it should ${to[1]} (${change.to})`
        : `has ${change.from} where it needs ${change.to}`;
    }
    case "function":
      return `uses ${change.from} where it needs ${change.to}`;
    case "swap":
      return `has ${named(change.first)} and ${named(change.second)} the wrong way round`;
    case "missing":
      return `lacks the ${change.part} ${named(change.text)}`;
    case "extra":
      return `has a ${change.part} too many, ${named(change.text)}`;
    case "derivative":
      if (change.to === NO_DERIVATIVE)
        return `has a factor too many, the slope of ${change.from} for ${named(change.unit)}`;
      return `uses the slope of ${change.from} for ${named(change.unit)}, which needs that of ${change.to}`;
    case "brackets":
      return "has its brackets wrong";
    case "transpose":
      return "has a matrix the wrong way round";
    case "sign":
      return "has a sign wrong";
    case "fill":
    case "form":
      return "differs from the formulas that do the same job";
    case "rewrite":
      return "does not follow the chain rule";
  }
}

function causeText(
  { original }: Review,
  { area, entry, cause, change, weight, isForward, heading, isCircular }: Patch,
  naming: Naming,
): string {
  const [value, formula] = [original.graph.shown(area), original.formulaAt(area)];
  if (!formula) {
    if (value === null)
      return cause === "broken"
        ? "is the rate, and it is empty, so no weight moves"
        : "is empty, where its neighbours have a formula";
    if (isError(value)) return `holds ${value.error}, where a number is read`;
    if (typeof value !== "string") return "is a typed number, where a formula belongs";
    return typeof toNumber(value) === "number"
      ? "is a number stored as text, which SUM and its like pass over"
      : `holds the text ${quoted(value)}, where a number is read`;
  }
  if (isCircular) return "reads a cell that is worked out from it, which is a circular reference";
  if (heading) return `reads the heading in ${naming.address(heading)}, where it needs a number`;
  const lost = /#(REF!|N\/A|VALUE!|NAME\?)|\bNA\(\)/.exec(formula.key);
  if (lost) return `has ${lost[0]} in its formula, where a number or a reference belongs`;
  const difference = typeof entry === "number" ? undefined : changeBetween(formula.textAt(area), entry.textAt(area));
  if (!change)
    return `differs from the filled formula round it${difference ? `: it ${changeText(difference, naming, area)}` : ""}`;
  const isOwnUpdate = weight && naming.label(weight) === naming.label(area);
  const told = difference ?? change;
  if (told.kind === "anchor") return changeText(told, naming, area);
  const effect = isForward
    ? ", so it is not the formula that the backward pass was written for"
    : weight && !isOwnUpdate
      ? `, so it is wrong for ${naming.place(weight)}`
      : "";
  return changeText(told, naming, area) + effect;
}

function changeOf({ original }: Review, { area: { sheet, ...area }, entry }: Patch): CellChange {
  const cell = { sheet, ...area };
  const [formula, value] = [original.graph.workbook.sheets[sheet].formula(cell), original.graph.shown(cell)];
  const { sheets } = original.graph.workbook;
  const after = typeof entry === "number" ? { value: entry } : { formula: entry.textAt(cell) };
  const texts = `${formula} ${after.formula}`.replaceAll("'", "");
  const named = texts.includes("!") ? sheets.filter(({ name }) => texts.includes(`${name.replaceAll("'", "")}!`)) : [];
  return {
    sheetId: sheets[sheet].id,
    area,
    isArray: !!original.graph.arrayAt(cell),
    before: formula !== undefined ? { formula } : isError(value) ? { formula: `=${value.error}` } : { value },
    after,
    ...(named.length > 0 && { sheetNames: Object.fromEntries(named.map(({ id, name }) => [id, name])) }),
  };
}

function findingOf(review: Review, patches: Patch[], naming: Naming, mayCorrect: boolean): AuditFinding {
  const { original } = review;
  const [{ area, entry }] = patches;
  const isUncertain =
    !mayCorrect && patches[0].cause === "fix" && !!original.formulaAt(area) && !isError(original.graph.shown(area));
  const copies =
    patches.length > 2
      ? `, here and in its ${patches.length - 1} copies`
      : patches.length > 1
        ? ", here and in its copy"
        : "";
  const cause = isUncertain
    ? `is the likeliest reason that the true slopes are not followed. It may be meant as ${(entry as FilledFormula).textAt(area)}${copies}, but that is not certain`
    : causeText(review, patches[0], naming);
  const sentences = [`${naming.place(area)} ${cause}.`];
  if (!mayCorrect || patches.some(({ isPlaceholder }) => isPlaceholder))
    return { ...findingAt(original, area, sentences[0]), ...(isUncertain && { isUncertain }) };
  let numbers: Pick<AuditFinding, "found" | "expected"> = {};
  for (const patch of patches.slice(0, 200)) {
    const now = original.graph.filledBy(patch.area).map((cell) => original.graph.shown(cell));
    const right =
      typeof patch.entry === "number" ? undefined : valuesOf(original, patch.entry.textAt(patch.area), patch.area);
    const at = right && now.every((value) => typeof value === "number") ? firstDifference(right, now) : -1;
    if (!right || at < 0 || !Number.isFinite(right[at])) continue;
    numbers = { found: now[at] as number, expected: right[at] };
    const [found, expected] =
      shown(now[at] as number, 6) === shown(right[at], 6)
        ? shownApart(now[at] as number, right[at])
        : [now[at] as number, right[at]].map((value) => shown(value, 6));
    sentences.push(
      `${patch === patches[0] ? "It" : `In ${naming.address(patch.area)} it`} gives ${found}, and should give ${expected}.`,
    );
    break;
  }
  const formula = typeof entry === "number" ? undefined : entry.textAt(area);
  sentences.push(formula ? `Use ${formula}${copies}.` : `Enter the number ${entry as number}.`);
  return {
    ...findingAt(original, area, sentences.join(" ")),
    ...numbers,
    formula,
    changes: patches.map((patch) => changeOf(review, patch)),
  };
}

/** Joins the groups that are one filled formula, with one correction. */
function joined({ original }: Review, groups: Patch[][]): Patch[][] {
  const keyOf = ([{ area, entry }]: Patch[]): unknown =>
    typeof entry === "number" ? area : `${original.formulaAt(area)?.key} ${entry.key}`;
  return [...groupedBy(groups, keyOf).values()].flatMap((alike) => {
    const isOneColumn =
      alike.length > 1 && new Set(alike.map(([{ area }]) => `${area.sheet} ${area.column}`)).size === 1;
    const isFilled =
      (alike.length >= FEWEST_FILLED_ACROSS || (isOneColumn && alike[0].length > 1)) &&
      !!original.formulaAt(alike[0][0].area);
    return isFilled ? [alike.flat().sort((a, b) => inReadingOrder(a.area, b.area))] : alike;
  });
}

/** `mayCorrect` says whether the patches are known to be what the author meant. */
export function findingsOf(
  review: Review,
  patches: readonly Patch[],
  naming: Naming,
  mayCorrect: boolean,
): AuditFinding[] {
  const { original } = review;
  const changed = withAnchors(review, patches)
    .filter(({ area, entry }) => typeof entry === "number" || !isSameFormula(original.formulaAt(area), entry))
    .sort((a, b) => inReadingOrder(a.area, b.area));
  const byFormula = [...groupedBy(changed, (patch) => patch.group ?? patch).values()];
  const faulty = byFormula.filter((group) => group.some((patch) => isFault(review, patch)));
  // A text that is read all down a column is one fault.
  const groups = joined(review, faulty).filter(
    ([{ area, isPlaceholder }], index, all) =>
      !(isPlaceholder && index > 0 && all[index - 1][0].isPlaceholder && distance(area, all[index - 1][0].area) === 1),
  );
  return groups
    .sort(([a], [b]) => inReadingOrder(a.area, b.area))
    .map((group) => findingOf(review, group, naming, mayCorrect));
}

/** "w1 (D5) and w2 (E5)" */
export function namesOf(naming: Naming, nodes: readonly number[]): string {
  return listed([...new Set(nodes)].map((node) => naming.node(node)));
}

// Puts each correction into words, with the values found and the true ones.
import { shown, shownApart } from "../core/number-display";
import { counted } from "../core/wording";
import { cellsOf, type SheetCell } from "../formulas/workbook-snapshot";
import { offsetBetween } from "./cell-tape";
import { axisOf, type Correction, type Corrections } from "./corrections";
import { replayOf, usualRate } from "./judge";
import { listed, Naming } from "./naming";
import { areaOfReference } from "./references";
import type { Replay } from "./replay";
import type { AuditFinding, CellChange } from "./result";
import type { Review } from "./review";

const OPERATOR_WORDS: Record<string, string> = { "+": "adds", "-": "subtracts", "*": "multiplies", "/": "divides" };
const NONE = new Map<number, number>();

export function nodeOfReference(
  { training: { tape } }: Pick<Replay, "training">,
  text: string,
  from: SheetCell,
): number | undefined {
  const area = /^[\d.]/.test(text) ? undefined : areaOfReference(tape, text, from);
  const node = area && area.rows * area.columns === 1 ? tape.nodeAt(area) : undefined;
  return node === undefined ? undefined : tape.source(node);
}

/** A clause that names the forward cells that the corrected formula depends on and the faulty one does not, or "". */
function leftOut(correction: Correction, before: Replay, after: Replay, naming: Naming): string {
  const { tape } = before.training;
  const restsOn = (replay: Replay): number[] =>
    replay
      .cellsBehind(
        correction.cell,
        (node) => tape.isCell(node) && replay.forwardNodes.has(node) && !replay.training.losses.errorAt(node),
      )
      .filter(
        (cell) => replay.forwardNodes.has(cell) && tape.source(cell) === cell && !replay.training.losses.errorAt(cell),
      );
  const [had, needs] = [restsOn(before), restsOn(after)];
  const names = (cells: number[], others: number[]): string[] =>
    cells.filter((cell) => !others.includes(cell)).map((cell) => naming.node(cell));
  const [missing, extra] = [names(needs, had), names(had, needs)];
  if (missing.length === 0) return "";
  return extra.length > 0
    ? `: it uses ${listed(extra)} where it needs ${listed(missing)}`
    : `: it leaves out ${listed(missing)}`;
}

function phraseOf(
  change: Correction["changes"][number],
  correction: Correction,
  replays: [Replay, Replay],
  naming: Naming,
): string {
  const [before, after] = replays;
  const name = (text: string): string => naming.reference(text, change.at);
  const [claim] = correction.claims;
  const isUpdate = before.pass.claims.some(({ kind, result }) => kind === "update" && result === correction.cell);
  const isForward = before.forwardNodes.has(correction.cell);
  switch (change.kind) {
    case "typed":
      return "is a typed number among filled formulas, so it does not follow from the cells before it";
    case "total":
      return `does not add up ${listed(change.parts.map(name))}, as the total loss must`;
    case "fill":
      return "differs from the formula that the iterations beside it have in that place";
    case "anchor":
      return change.to.split("$").length > change.from.split("$").length
        ? `reads ${name(change.from)} without the $ that holds it still, so each copy of the formula reads another cell`
        : `reads ${name(change.from)} with a $, so its copies do not move on to their own cells`;
    case "operator":
      if (isUpdate && "+-".includes(change.from) && "+-".includes(change.to))
        return `${OPERATOR_WORDS[change.from]} its step, which takes ${naming.node(claim.weight)} uphill`;
      return `${OPERATOR_WORDS[change.from]} (${change.from}) where it should ${OPERATOR_WORDS[change.to].replace(/ies$/, "y").replace(/s$/, "")} (${change.to})`;
    case "swap":
      return `has ${name(change.first)} and ${name(change.second)} the wrong way round`;
    case "slope":
      return `uses the slope of ${change.from} for ${name(change.unit)}, which needs that of ${change.to}`;
    case "brackets":
      return "has its brackets wrong, so its operations are done in the wrong order";
    case "transpose":
      return "takes a matrix the wrong way round: rows for columns";
    case "sign":
      return isForward ? "lacks the minus sign in its exponent" : "has the wrong sign";
    case "missing":
      return `lacks the factor ${name(change.factor)}`;
    case "extra":
      return `has a factor too many, ${name(change.factor)}`;
    case "rewrite":
      return `does not follow the chain rule${leftOut(correction, before, after, naming)}`;
    case "reference": {
      const [from, to] = [change.from, change.to].map((text) => nodeOfReference(before, text, change.at));
      const { weights } = before.pass;
      if (isUpdate && from !== undefined && before.steps.some(({ gradientCell }) => gradientCell === from))
        return `is updated by ${name(change.from)}, but the gradient of ${naming.node(claim.weight)} is ${name(change.to)}`;
      if (isUpdate && to === claim.weight)
        return `starts from ${name(change.from)}, and not from its own old value, ${name(change.to)}`;
      if (
        isUpdate ||
        isForward ||
        from === undefined ||
        to === undefined ||
        !weights.has(to) ||
        claim.kind === "gradient"
      )
        return `uses ${name(change.from)} where it needs ${name(change.to)}`;
      if (before.training.previous(from) === to)
        return `goes back through ${name(change.from)}, which is already updated, and not ${name(change.to)}`;
      return `goes back through ${name(change.from)}, but the path from ${naming.node(claim.weight)} to the loss runs through ${name(change.to)}`;
    }
  }
}

/** The faulty cell's value, or the first element of its array that is wrong. */
function valuesOf({ cell }: Correction, after: Replay): { at: SheetCell; found: number; expected: number } | undefined {
  const { tape } = after.training;
  if (!after.measure("own")) return undefined;
  const values = cellsOf(tape.areaOf(cell)).map((at) => {
    const node = tape.nodeAt(at) ?? cell;
    return { at, found: tape.value(node), expected: after.valueOf(node) };
  });
  return values.find(({ found, expected }) => !(Math.abs(found - expected) <= 1e-9 * Math.abs(expected)));
}

/** For a fault with no correction: the found and true values of the gradient or new weight that it spoils. */
function claimedValues(
  { claims: [claim] }: Correction,
  replay: Replay,
  { convention }: Review,
): ReturnType<typeof valuesOf> {
  const { tape } = replay.training;
  const measurements = replay.measure("own") ?? [];
  const own = measurements.find((measurement) => measurement.claim === claim);
  const rate = convention.usesRates ? usualRate(replay.steps) : 1;
  if (!own || rate === undefined) return undefined;
  const [found, amount] = [tape.value(claim.result), own.slope * rate * (convention.factor ?? 1)];
  return {
    at: tape.cellOf(claim.result),
    found,
    expected: claim.kind === "gradient" ? amount : found + own.amount - amount,
  };
}

function findingOf(correction: Correction, review: Review): AuditFinding {
  const { corrections, convention } = review;
  const { network } = corrections;
  const { tape } = network.training;
  const { pass, copies, formula, changes, cell } = correction;
  const [{ area: first }] = copies;
  const { id: sheetId, name: sheet } = tape.graph.workbook.sheets[first.sheet];
  const naming = new Naming(tape, first.sheet, axisOf(corrections));
  const before = replayOf(network, pass, convention.objective, NONE);
  const after = replayOf(network, pass, convention.objective, corrections.replacementsOf(pass));

  // These two kinds of correction are in no replay, so they are calculated on their own.
  const alone = ["typed", "total"].includes(changes[0]?.kind) && formula && tape.record(formula, first);
  const values = alone
    ? { at: first, found: tape.value(cell), expected: tape.value(alone[0]) }
    : formula
      ? valuesOf(correction, after)
      : claimedValues(correction, after, review);
  const weight = correction.claims.length > 0 ? naming.node(correction.claims[0].weight) : "";
  const hasBlankRate = before.steps.some(
    ({ rate }, index) => rate === 0 && pass.claims[index] === correction.claims[0],
  );
  const fault = formula
    ? changes.map((change) => phraseOf(change, correction, [before, after], naming)).join(", and ")
    : hasBlankRate
      ? `does not move ${weight}, as the rate that it reads is blank`
      : `does not give the slope of the loss against ${weight}`;
  const sentences = [`${naming.place(first)} ${fault}.`];
  if (values && Number.isFinite(values.expected)) {
    const [found, expected] = Number.isFinite(values.found)
      ? shownApart(values.found, values.expected)
      : ["an error", shown(values.expected)];
    const subject = naming.address(values.at) === naming.address(first) ? "It" : naming.address(values.at);
    if (values.found !== values.expected) sentences.push(`${subject} gives ${found}, and should give ${expected}.`);
  }
  const more =
    copies.length > 1 ? `, here and in its ${counted(copies.length - 1, "copy").replace("copys", "copies")}` : "";
  sentences.push(formula ? `Use ${formula.textAt(first)}${more}.` : "No corrected formula was found.");
  return {
    sheetId,
    sheet,
    area: { row: first.row, column: first.column, rows: first.rows, columns: first.columns },
    message: sentences.join(" "),
    found: Number.isFinite(values?.found) ? values?.found : undefined,
    expected: Number.isFinite(values?.expected) ? values?.expected : undefined,
    formula: formula?.textAt(first),
    changes: (formula ? copies : []).map(({ area: { sheet: place, ...area } }): CellChange => {
      const own = tape.graph.workbook.sheets[place];
      return {
        sheetId: own.id,
        area,
        isArray: !!tape.graph.arrayAt({ ...area, sheet: place }),
        before: own.formula(area) ?? (own.value(area) as number),
        after: (corrections.formulaAt({ ...area, sheet: place }) ?? formula)?.textAt(area) as string,
      };
    }),
  };
}

/**
 * Merges the corrections of a formula that is filled over a block of weights, as the search makes one for each weight.
 */
function merged(corrections: Corrections): Correction[] {
  const { tape } = corrections.network.training;
  const result: Correction[] = [];
  for (const correction of corrections.list) {
    const [{ area }] = correction.copies;
    const isFilledFrom = ({ formula, copies }: Correction): boolean =>
      !!formula &&
      formula.key === correction.formula?.key &&
      tape.graph.formulaAt(copies[0].area) === tape.graph.formulaAt(area) &&
      copies.some(
        (copy) => Object.values(offsetBetween(copy.area, area)).reduce((sum, step) => sum + Math.abs(step), 0) === 1,
      );
    const earlier = axisOf(corrections) ? undefined : result.find(isFilledFrom);
    if (earlier) earlier.copies = [...earlier.copies, ...correction.copies];
    else result.push({ ...correction });
  }
  return result;
}

export function findingsOf(review: Review): AuditFinding[] {
  return merged(review.corrections).map((correction) => findingOf(correction, review));
}

// What the author of a faulty formula might have meant, the smallest and likeliest edits first.
import type { SheetArea } from "../formulas/workbook-snapshot";
import type { Agreement } from "./agreement";
import { distance, groupedBy, shifted } from "./cell-tape";
import { filledInto, formulaIn } from "./edited-graph";
import { type Change, DERIVATIVES, type Edit, Editor, roundedLike, roundingOf, shapeOf } from "./edits";
import { activationsOf } from "./irregularities";
import { errorsOf } from "./objectives";
import { isRange, type References } from "./references";

/** One formula under suspicion: a cell, an array, or all of a pass's copies of a filled formula. */
export interface Suspect {
  areas: SheetArea[];
  /** Their cells, area by area and row by row, as nodes of the workbook's tape. */
  origins: number[];
  text: string;
}

/** How unlikely a slip of each kind is. */
export const COSTS: Record<Change["kind"], number> = {
  anchor: 0.6,
  fill: 0.8,
  reference: 1,
  operator: 1,
  function: 1,
  sign: 1,
  brackets: 1,
  transpose: 1,
  derivative: 1,
  swap: 1.1,
  missing: 1.2,
  extra: 1.3,
  form: 1.6,
  rewrite: 2.5,
};

const MOST_ALTERNATIVES = 40;
const LIKELIEST = 6;
const MOST_FELLOWS = 6;
const MOST_NUMBERS = 8;
const USUAL_NUMBERS = ["1", "2", "0", "0.5"];
const USUAL_ACTIVATIONS = [
  (z: string) => `1/(1+EXP(-${z}))`,
  (z: string) => `TANH(${z})`,
  (z: string) => `MAX(0,${z})`,
];

/** The formulas that hold these cells of the program: each by itself, and then those that are copies of one another. */
export function suspectsAmong(
  { program }: Agreement,
  cells: readonly number[],
): { singles: Suspect[]; groups: Suspect[] } {
  const { cellTape: tape } = program;
  const seen = new Set<number>();
  const singles = cells.flatMap((cell): Suspect[] => {
    const origin = program.origins[cell];
    const area = tape.areaOf(origin);
    const origins = tape.graph.filledBy(area).map((place) => tape.nodeAt(place) ?? -1);
    const isOpaque = tape.operation(origin) === "input" && !!tape.formulaOf(origin);
    if (seen.has(origin) || origins.includes(-1) || isOpaque) return [];
    for (const own of origins) seen.add(own);
    return [{ areas: [area], origins, text: tape.textOf(origin) ?? `=${tape.value(origin)}` }];
  });
  const copies = [...groupedBy(singles, ({ areas: [area] }) => tape.formulaAt(area)).values()].filter(
    ({ length }) => length > 1,
  );
  const groups = copies.map((own) => ({
    areas: own.flatMap(({ areas }) => areas),
    origins: own.flatMap(({ origins }) => origins),
    text: own[0].text,
  }));
  return { singles, groups };
}

export class Candidates {
  private activations: number[] | undefined;
  private literals: string[] | undefined;

  constructor(
    private readonly agreement: Agreement,
    private readonly references: References,
    private readonly onlyFills = false,
  ) {}

  *editsOf(suspect: Suspect, isForward: boolean): Generator<Edit> {
    const seen = new Set([suspect.text]);
    for (const bare of this.all(suspect, isForward)) {
      const edit = roundedLike(suspect.text, bare);
      if (seen.has(edit.text)) continue;
      seen.add(edit.text);
      yield edit;
    }
  }

  private *all(suspect: Suspect, isForward: boolean): Generator<Edit> {
    const [[area], editor] = [suspect.areas, new Editor(roundingOf(suspect.text)?.inner ?? suspect.text)];
    const known = new Map<string, string[]>();
    const alternatives = (text: string): string[] => {
      if (!known.has(text)) known.set(text, this.alternativesTo(text, area));
      return known.get(text) as string[];
    };
    if (!this.onlyFills) yield* this.anchors(suspect);
    yield* this.fills(suspect);
    if (this.onlyFills) return;
    yield* editor.substitutions(alternatives, 0, LIKELIEST);
    for (const edits of [editor.derivatives(), editor.operators(), editor.signs(), editor.brackets(), editor.swaps()])
      yield* edits;
    if (/MMULT|TRANSPOSE/i.test(suspect.text)) yield* editor.transposes();
    yield* this.skippedActivations(editor, area);
    yield* this.oldWeights(editor, area);
    yield* editor.removals();
    yield* editor.additions(this.parts(suspect, isForward, LIKELIEST));
    yield* this.usualForms(editor, suspect, isForward);
    yield* editor.substitutions(alternatives, LIKELIEST, MOST_ALTERNATIVES);
    if (!isRange(area))
      yield* editor.splits([
        ...this.unusedWeights(area),
        ...this.references.near(area, false, 24).map((own) => this.references.spelling(own, area.sheet)),
      ]);
    yield* editor.additions(this.parts(suspect, isForward, 24));
  }

  private alternativesTo(text: string, from: SheetArea): string[] {
    const { program, claims } = this.agreement;
    const area = program.cellTape.areaOfReference(text, from);
    const rates = claims.filter(({ status }) => status === "right").flatMap(({ rates: own }) => own.slice(0, 1));
    const [rate] = rates.map((node) =>
      program.isCell(node) ? this.references.toNode(program, node, from) : `${program.probes[0][node]}`,
    );
    const isStep = program.results.some(
      (result) => distance(program.cellTape.areaOf(program.origins[result]), from) === 0,
    );
    const first = rate !== undefined && isStep && rate !== text ? [rate] : [];
    if (area) return [...first, ...this.references.alternatives(area, from, MOST_ALTERNATIVES), ...USUAL_NUMBERS];
    const counts = [errorsOf(program).length, 2 * errorsOf(program).length].map(String);
    const isUsual = USUAL_NUMBERS.includes(text);
    const cells = isUsual
      ? []
      : this.references.near(from, false, 24).map((own) => this.references.spelling(own, from.sheet));
    return [...new Set([...first, ...USUAL_NUMBERS, ...counts, ...this.numbers(), ...cells])].filter(
      (other) => other !== text,
    );
  }

  /** A filled formula that is right in its first copy has a $ too few or too many. */
  private *anchors({ areas, text }: Suspect): Generator<Edit> {
    const { cellTape: tape, pass } = this.agreement.program;
    const { stride, generations } = pass.network;
    const [area] = areas;
    const formula = tape.formulaAt(area);
    let first: SheetArea = area;
    while (stride && formula && tape.formulaAt(shifted(first, stride, -1)) === formula)
      first = { ...first, ...shifted(first, stride, -1) };
    for (const home of new Set([first, ...(areas.length > 1 ? [area] : [])])) {
      if (!formula || (home === area && areas.length === 1)) continue;
      const editor = new Editor(formula.textAt(home));
      const isGiven = (reference: string): boolean =>
        !(generations[tape.nodeAt(tape.areaOfReference(reference, home) ?? home) ?? -1] >= 0);
      const given = [...editor.references.keys()].filter(isGiven);
      for (const fixed of [given, given.filter((reference) => reference.includes(":"))]) {
        for (const { text: own, change } of editor.anchors(fixed)) {
          const moved = formulaIn(own, home).textAt(area);
          const pinsFormula =
            change.kind === "anchor" &&
            change.to.length > change.from.length &&
            !given.includes(change.from) &&
            areas.length === 1;
          if (moved !== text && !pinsFormula) yield { text: moved, change };
        }
      }
    }
  }

  /** The formulas of the same cell in other iterations, and of its neighbours in this one. */
  private *fills({ areas, origins }: Suspect): Generator<Edit> {
    const { cellTape: tape, pass, cells, origins: all } = this.agreement.program;
    const [area] = areas;
    const { passes } = pass.network;
    const anchorOf = (index: number): SheetArea => tape.areaOf(passes[index].results[0]);
    const others = [pass.index - 1, 0, pass.index + 1]
      .filter((index) => index in passes)
      .map((index) => {
        const [from, to] = [anchorOf(pass.index), anchorOf(index)];
        return shifted(area, { sheet: to.sheet - from.sheet, row: to.row - from.row, column: to.column - from.column });
      });
    const own = new Set(origins);
    const fellows = cells
      .filter((cell) => !own.has(all[cell]))
      .map((cell) => tape.areaOf(all[cell]))
      .filter((other) => distance(other, area) <= 12);
    const nearest = [
      ...groupedBy(
        fellows.sort((a, b) => distance(a, area) - distance(b, area)),
        (other) => tape.formulaAt(other),
      ).values(),
    ];
    for (const from of [...others, ...nearest.slice(0, MOST_FELLOWS).map(([first]) => first)]) {
      const formula = tape.formulaAt(from);
      if (formula) yield { text: filledInto(tape.graph, formula, from, area).textAt(area), change: { kind: "fill" } };
    }
  }

  /** Each weighted sum for its activation, all at once. */
  private *skippedActivations(editor: Editor, area: SheetArea): Generator<Edit> {
    const { program } = this.agreement;
    const { cellTape: tape } = program;
    const activationOf = (reference: string): string => {
      const read = tape.areaOfReference(reference, area);
      const sum = read && program.indexOf(tape.nodeAt(read) ?? -1);
      const unit = this.units().find((cell) => sum !== undefined && program.cellsRead(cell).includes(sum));
      if (unit === undefined || !read) return reference;
      return this.references.spelling(
        { ...read, ...tape.cellOf(program.origins[unit]), rows: read.rows, columns: read.columns },
        area.sheet,
      );
    };
    const from =
      editor.references.size > 30
        ? undefined
        : [...editor.references.keys()].find((reference) => activationOf(reference) !== reference);
    if (from !== undefined)
      yield { text: editor.renamed(activationOf), change: { kind: "reference", from, to: activationOf(from) } };
  }

  /** Each updated weight's old value, all at once: the backward pass must use the weights that the forward pass did. */
  private *oldWeights(editor: Editor, area: SheetArea): Generator<Edit> {
    const { program } = this.agreement;
    const { cellTape: tape, pass, weights } = program;
    const oldOf = (reference: string): string => {
      const read = tape.areaOfReference(reference, area);
      const claim = read && !isRange(read) ? pass.results.indexOf(tape.source(tape.nodeAt(read) ?? 0)) : -1;
      return claim < 0 ? reference : this.references.toNode(program, weights[claim], area);
    };
    const from =
      pass.network.kind === "update" ? [...editor.references.keys()].find((own) => oldOf(own) !== own) : undefined;
    if (from !== undefined) yield { text: editor.renamed(oldOf), change: { kind: "reference", from, to: oldOf(from) } };
  }

  /** The weights whose updates are wrong, those that the loss does not depend on first. */
  private unusedWeights(from: SheetArea): string[] {
    const { program, forward, claims } = this.agreement;
    const wrong = program.weights.filter((weight) => claims[weight].status === "wrong");
    const unused = wrong.filter((weight) => !forward[weight]);
    return (unused.length > 0 ? unused : wrong)
      .slice(0, 3)
      .map((weight) => this.references.toNode(program, weight, from));
  }

  /** The numbers that the pass's formulas hold. One in the loss or an activation turns up again in its derivative. */
  private numbers(): string[] {
    const { kinds, tape } = this.agreement.program;
    return (this.literals ??= [
      ...new Set(kinds.flatMap((kind, node) => (kind === "literal" ? `${Math.abs(tape.values[node])}` : []))),
    ].slice(0, MOST_NUMBERS));
  }

  private units(): number[] {
    const { program } = this.agreement;
    const isCurved = (cell: number): boolean =>
      /\b(EXP|TANH|MAX|IF)\(|[>^]/i.test(program.cellTape.textOf(program.origins[cell]) ?? "") &&
      this.agreement.forward[cell] === 1 &&
      program.owners[cell] !== -1;
    return (this.activations ??= [
      ...new Set([...activationsOf(this.agreement).keys(), ...program.cells.filter(isCurved)]),
    ]);
  }

  /** The factors and terms that a formula might lack. */
  private parts({ areas: [area], text }: Suspect, isForward: boolean, most: number): string[] {
    const { agreement, references } = this;
    const { program, forward } = agreement;
    const { cellTape: tape } = program;
    const spell = (own: SheetArea): string => references.spelling(own, area.sheet);
    const takesRanges = isRange(area) || /SUMPRODUCT|MMULT/i.test(text);
    const near = [
      ...(takesRanges ? references.near(area, true, most) : []),
      ...(isRange(area) ? [] : references.near(area, false, most)),
    ].map(spell);
    const errors = errorsOf(program)
      .filter(({ output, target }) => program.isCell(output) && program.isCell(target))
      .slice(0, 4);
    const count = errorsOf(program).length;
    const numbers = ["*2", "/2", ...(count > 2 ? [`/${count}`] : []), "^2", "+1"];
    const unused = this.unusedWeights(area);
    if (isForward)
      return [
        ...unused.flatMap((weight) => [`+${weight}`, `*${weight}`, ...near.map((input) => `+${weight}*${input}`)]),
        ...near.flatMap((own) => [`*${own}`, `+${own}`, `-${own}`]),
        ...numbers,
      ];
    const units = [
      ...new Set(
        this.units()
          .filter((unit) => forward[unit])
          .map((unit) => spell(tape.areaOf(program.origins[unit]))),
      ),
    ];
    const read = units.filter((unit) => text.includes(unit));
    const derivatives = [...new Set([...read, ...units.slice(0, most)])].flatMap((unit) => [
      `*${unit}`,
      `*(1-${unit})`,
      ...Object.values(DERIVATIVES).map((spellings) => `*${spellings(unit)[0]}`),
    ]);
    const rates =
      agreement.claims.find(({ status }) => status === "right")?.rates.filter((node) => program.isCell(node)) ?? [];
    return [
      ...rates.map((node) => `*${references.toNode(program, node, area)}`),
      ...derivatives,
      ...near.map((own) => `*${own}`),
      ...errors.map(
        ({ output, target }) =>
          `*(${references.toNode(program, output, area)}-${references.toNode(program, target, area)})`,
      ),
      ...errors.map(({ target }) => `-${references.toNode(program, target, area)}`),
      ...numbers,
      ...(most > LIKELIEST ? near.map((own) => `+${own}`) : []),
    ];
  }

  /** Its own references, in the form of a fellow's formula or of a usual one. */
  private *usualForms(
    editor: Editor,
    { areas: [area], origins: [origin] }: Suspect,
    isForward: boolean,
  ): Generator<Edit> {
    const { program } = this.agreement;
    const { cellTape: tape } = program;
    const [own, change] = [[...editor.references.keys()], { kind: "form" } as const];
    const claim = program.pass.results.indexOf(origin);
    if (claim >= 0 && program.pass.network.kind === "update")
      yield* editor.prefixes([this.references.toNode(program, program.weights[claim], area)]);
    const texts = program.cells
      .map((cell) => program.origins[cell])
      .filter((other) => distance(tape.cellOf(other), area) <= 12)
      .map((other) => tape.textOf(other) ?? "=");
    for (const [text] of groupedBy(texts, shapeOf).values()) {
      const fellow = new Editor(text);
      const theirs = [...fellow.references.keys()];
      if (theirs.length === own.length)
        yield { text: fellow.renamed((reference) => own[theirs.indexOf(reference)]), change };
    }
    if (!isForward) return;
    if (own.length === 1) for (const form of USUAL_ACTIVATIONS) yield { text: `=${form(own[0])}`, change };
  }
}

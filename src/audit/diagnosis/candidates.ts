// What the author of a faulty formula might have meant, the smallest and likeliest edits first.
import { type SheetArea, type SheetCell } from "../../formulas/workbook-snapshot";
import { type Agreement } from "../agreement/agreement";
import { errorsOf } from "../agreement/objectives";
import { groupedBy } from "../cells/collections";
import { filledInto, formulaIn } from "../cells/edited-graph";
import { Editor } from "../cells/editor";
import {
  anchored,
  type Change,
  DERIVATIVES,
  type Edit,
  roundedLike,
  roundingOf,
  tidied,
  tokensOf,
} from "../cells/edits";
import { distance, offsetBetween, shifted } from "../cells/geometry";
import { offsetOfPass } from "../discovery/network";
import { overlapOf, takenFromFellow } from "./copies";
import { activationsOf } from "./irregularities";
import { isRange, type References } from "./references";

/** One formula under suspicion: a cell, an array, or a pass's formulas of one shape. */
export interface Suspect {
  areas: SheetArea[];
  /** Their cells, area by area and row by row, as nodes of the workbook's tape. */
  origins: number[];
  text: string;
}

/** An edit for each of a suspect's areas, and for each of its cells, the node of the new formula. */
export interface Trial {
  suspect: Suspect;
  edits: Edit[];
  replacements: Map<number, number>;
}

/** How unlikely a slip of each kind is. */
const COSTS: Record<Change["kind"], number> = {
  anchor: 0.6,
  fill: 0.8,
  reference: 1,
  operator: 1,
  function: 1,
  sign: 1,
  brackets: 1,
  transpose: 1,
  derivative: 1,
  swap: 1.3,
  missing: 1.2,
  extra: 1.5,
  form: 1.6,
  rewrite: 2.5,
};

/** An author is less likely to have meant an unusual number than a usual one. */
export function costOf(change: Change): number {
  const isUnusual = (text: string): boolean => Number.isFinite(Number(text)) && ![0, 0.5, 1, 2].includes(Number(text));
  return (
    COSTS[change.kind] + (change.kind === "reference" && isUnusual(change.to) && !isUnusual(change.from) ? 0.6 : 0)
  );
}

/** Nobody means to add a cell to itself, to take it from itself, or to multiply by 0. */
const IDLE = /[(=+,](\$?[A-Z]+\$?\d+)[-+]\1(?:$|[-+),])|[-+(=,]0\*|\(1\*|[*^]0(?![.\d])/;
const MOST_ALTERNATIVES = 40;
const LIKELIEST = 6;
const MOST_FELLOWS = 4;
const MOST_NUMBERS = 8;
const USUAL_NUMBERS = ["1", "2", "0", "0.5", "3", "4"];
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
  // The units of one layer have one shape, and the same inputs.
  const layerOf = ({ origins: [origin] }: Suspect): string => {
    const inputs = program.cellsRead(program.indexOf(origin) as number).filter((read) => !program.isWeight(read));
    return tape.shapeOf(origin) && `${tape.shapeOf(origin)} ${inputs.sort()}`;
  };
  const alike = [
    groupedBy(singles, ({ areas: [area] }) => tape.formulaAt(area)),
    groupedBy(singles, ({ origins: [origin] }) => tape.shapeOf(origin)),
    groupedBy(singles, layerOf),
  ].flatMap((groups) => [...groups].flatMap(([key, group]) => (key && group.length > 1 ? [group] : [])));
  const distinct = groupedBy(alike, (group) => `${group[0].origins[0]} ${group.length}`);
  const groups = [...distinct.values()].map(([own]) => ({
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

  /** The likely edits, or else the long tail of the others. */
  *editsOf(suspect: Suspect, isForward: boolean, areLikely: boolean): Generator<Edit> {
    const costs = new Map([[suspect.text, 0]]);
    for (const bare of this.all(suspect, isForward, areLikely)) {
      const edit = roundedLike(suspect.text, tidied(suspect.text, bare));
      if (
        (costs.get(edit.text) ?? Infinity) <= COSTS[edit.change.kind] ||
        (IDLE.test(edit.text) && !IDLE.test(suspect.text))
      )
        continue;
      costs.set(edit.text, COSTS[edit.change.kind]);
      yield edit;
      // A cell that no formula fixes yet may be one that all the copies should read.
      const isNew = (reference: string): boolean => !suspect.text.includes(reference) && !reference.includes("$");
      const isFilled = suspect.areas.length > 1 && isForward && edit.change.kind === "missing" && areLikely;
      if (isFilled)
        yield { ...edit, text: new Editor(edit.text).renamed((own) => (isNew(own) ? anchored(own, "$$") : own)) };
    }
  }

  private *all(suspect: Suspect, isForward: boolean, areLikely: boolean): Generator<Edit> {
    const [[area], editor] = [suspect.areas, new Editor(roundingOf(suspect.text)?.inner ?? suspect.text)];
    const known = new Map<string, string[]>();
    const { program, forward } = this.agreement;
    const unread = isForward && program.weights.some((weight) => !forward[weight]) ? this.unusedWeights(area) : [];
    const inputs = isForward ? this.unusedInputs(area) : [];
    const alternatives = (text: string): string[] => {
      if (!known.has(text))
        known.set(text, [
          ...unread,
          ...(editor.references.has(text) ? inputs : []),
          ...this.alternativesTo(text, area),
        ]);
      return known.get(text) as string[];
    };
    if (this.onlyFills) return yield* areLikely ? this.fills(suspect) : [];
    if (!areLikely) {
      yield* editor.substitutions(alternatives, LIKELIEST, MOST_ALTERNATIVES);
      const near = isRange(area)
        ? []
        : this.references.near(area, false, 24).map((own) => this.references.spelling(own, area.sheet));
      yield* editor.splits([...(isRange(area) ? [] : this.unusedWeights(area)), ...near]);
      return yield* editor.additions(this.parts(suspect, isForward, 24));
    }
    yield* this.anchors(suspect);
    yield* this.fills(suspect);
    for (const fellow of this.fellows(suspect))
      yield* takenFromFellow(this.agreement.program.cellTape, suspect.text, area, fellow);
    yield* editor.substitutions(alternatives, 0, LIKELIEST);
    for (const edits of [editor.derivatives(), editor.operators(), editor.signs(), editor.brackets(), editor.swaps()])
      yield* edits;
    if (/MMULT|TRANSPOSE/i.test(suspect.text)) yield* editor.transposes();
    // A ReLU's slope that returns the sum, as its value does.
    if (!isForward && /\bIF\(/i.test(suspect.text))
      yield* editor.substitutions((text) => (editor.references.get(text)?.[1] ? ["1"] : []), 0, 1);
    yield* this.skippedActivations(editor, area);
    yield* editor.removals();
    yield* editor.additions(this.parts(suspect, isForward, LIKELIEST));
    if (!isForward) yield* editor.powers(this.loweredPowers());
    yield* this.usualForms(editor, suspect, isForward);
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
    if (area) return [...first, ...this.references.alternatives(area, from, MOST_ALTERNATIVES)];
    const counts = [errorsOf(program).length, 2 * errorsOf(program).length].map(String);
    const isUsual = USUAL_NUMBERS.includes(text);
    const cells = isUsual
      ? this.settings(from)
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
    const startOf = (step?: SheetCell): SheetArea => {
      let first = area;
      while (step && formula && tape.formulaAt(shifted(first, step, -1)) === formula)
        first = { ...first, ...shifted(first, step, -1) };
      return first;
    };
    // A formula is filled through the iterations, or through the weights of one.
    const starts = areas.length > 1 ? [area, startOf(offsetBetween(area, areas[1]))] : [];
    // The typed start of a series, such as a first velocity, is no setting that a reference has slid off.
    const startsSeries = (read: SheetArea, home: SheetArea): boolean => {
      const next = stride && shifted(read, stride);
      return !!next && !!tape.formulaAt(next) && (stride.row ? next.row === home.row : next.column === home.column);
    };
    for (const home of new Set([startOf(stride), ...starts])) {
      if (!formula || (home === area && areas.length === 1)) continue;
      const editor = new Editor(formula.textAt(home));
      const isGiven = (reference: string): boolean => {
        const read = tape.areaOfReference(reference, home) ?? home;
        const node = tape.nodeAt(read);
        const isWorkedOut =
          !!tape.formulaAt(read) &&
          (node === undefined ||
            (!!stride && !!tape.formulaAt(shifted(read, stride)) && read.sheet === home.sheet && !isRange(read)));
        return !isWorkedOut && !(generations[node ?? -1] >= 0) && !startsSeries(read, home);
      };
      const given = [...editor.references.keys()].filter(isGiven);
      for (const fixed of [given, given.filter((reference) => reference.includes(":"))]) {
        for (const { text: own, change } of editor.anchors(fixed)) {
          const moved = formulaIn(own, home).textAt(area);
          const pinsFormula =
            change.kind === "anchor" &&
            change.to.length > change.from.length &&
            !given.includes(change.from) &&
            (areas.length === 1 ||
              (home !== area && distance(home, startOf(stride)) === 0) ||
              !tape.nodeAt(tape.areaOfReference(change.from, home) ?? home));
          if (moved !== text && !pinsFormula) yield { text: moved, change };
        }
      }
    }
  }

  /** The formulas of the same cell in other iterations. */
  private *fills({ areas: [area] }: Suspect): Generator<Edit> {
    const { cellTape: tape, pass } = this.agreement.program;
    for (const index of [pass.index - 1, 0, pass.index + 1].filter((own) => own in pass.network.passes)) {
      const from = shifted(area, offsetOfPass(pass.network, pass.index, index));
      const formula = tape.formulaAt(from);
      if (formula) yield { text: filledInto(tape.graph, formula, from, area).textAt(area), change: { kind: "fill" } };
    }
  }

  /** The nearest formulas that are most like the suspect's, at most two of a shape. */
  private fellows({ areas: [area], origins, text }: Suspect): SheetArea[] {
    const { cellTape: tape, cells, origins: all } = this.agreement.program;
    const own = new Set(origins);
    const others = cells
      .map((cell) => all[cell])
      .filter((origin) => !own.has(origin) && tape.formulaAt(tape.cellOf(origin)))
      .map((origin) => ({ shape: tape.shapeOf(origin), place: tape.areaOf(origin) }))
      .sort((a, b) => distance(a.place, area) - distance(b.place, area));
    return [...groupedBy(others, ({ shape }) => shape).values()]
      .flatMap((group) => {
        const model = tape.formulaAt(group[0].place)?.textAt(group[0].place) ?? "=";
        const [start, end, shorter] = overlapOf(text, model);
        const shared = Math.min(shorter, start + end);
        const gap = tokensOf(text).length - shared + 0.2 * (tokensOf(model).length - shared);
        return group
          .slice(0, 2)
          .map(({ place }) => ({ place, rank: (tape.formulaAt(area) ? gap : 0) + distance(place, area) / 2 }));
      })
      .sort((a, b) => a.rank - b.rank)
      .slice(0, MOST_FELLOWS)
      .map(({ place }) => place);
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

  /** The weights whose updates are wrong, those that the loss does not depend on first. */
  private unusedWeights(from: SheetArea): string[] {
    const { program, forward, claims } = this.agreement;
    const wrong = program.weights.filter((weight) => claims[weight].status === "wrong");
    const unused = wrong.filter((weight) => !forward[weight]);
    return (unused.length > 0 ? unused : wrong)
      .slice(0, 3)
      .map((weight) => this.references.toNode(program, weight, from));
  }

  /** The numbers that only wrong steps are multiplied by. The forward pass may have lost them. */
  private unusedInputs(from: SheetArea): string[] {
    const { program, claims } = this.agreement;
    const factors = (wanted: string): number[] =>
      claims.flatMap(({ status, rates }) => (status === wanted ? rates : []));
    const shared = new Set(factors("right"));
    const own = new Set(factors("wrong").filter((node) => program.kinds[node] === "data" && !shared.has(node)));
    return shared.size > 0 ? [...own].slice(0, 2).map((node) => this.references.toNode(program, node, from)) : [];
  }

  /** The cells that hold a constant of the pass, such as a leaky ReLU's slope. */
  private settings(from: SheetArea): string[] {
    const { program } = this.agreement;
    const data = [...program.kinds.keys()].filter((node) => program.kinds[node] === "data");
    const spellings = data.slice(0, MOST_ALTERNATIVES).map((node) => this.references.toNode(program, node, from));
    return spellings.filter((text) => !/[A-Z]\d+$/.test(text) || data.length <= MOST_NUMBERS).slice(0, MOST_NUMBERS);
  }

  /** The numbers that the pass's formulas hold. One in the loss or an activation turns up again in its derivative. */
  private numbers(): string[] {
    const { kinds, tape } = this.agreement.program;
    return (this.literals ??= [
      ...new Set(kinds.flatMap((kind, node) => (kind === "literal" ? `${Math.abs(tape.values[node])}` : []))),
    ].slice(0, MOST_NUMBERS));
  }

  /** The exponents that the derivatives of the forward pass's powers have, apart from 1. */
  private loweredPowers(): string[] {
    const { program, forward } = this.agreement;
    const exponents = program.origins.flatMap((_, node) =>
      forward[node] && program.operation(node) === "^" ? program.value(program.operands(node)[1]) : [],
    );
    return [...new Set(exponents)].filter((own) => Number.isInteger(own) && own > 2).map((own) => `${own - 1}`);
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
    const numbers = ["*2", "/2", ...(count > 2 ? [`/${count}`] : []), "^2", ...(isRange(area) ? [] : ["+1"])];
    const unused = this.unusedWeights(area);
    const isBackward = (reference: string): boolean => {
      const node = program.indexOf(tape.nodeAt(tape.areaOfReference(reference, area) ?? area) ?? -1) ?? -1;
      return (
        program.varies[node] &&
        !forward[program.source(node)] &&
        program.owners[node] !== -1 &&
        !this.units().includes(node)
      );
    };
    if (isForward)
      return [
        ...unused.flatMap((weight) => [`+${weight}`, `*${weight}`, ...near.map((input) => `+${weight}*${input}`)]),
        ...near.filter((own) => !isBackward(own)).flatMap((own) => [`*${own}`, `+${own}`, `-${own}`]),
        ...numbers,
      ];
    const units = [
      ...new Set(
        this.units()
          .filter((unit) => forward[unit])
          .map((unit) =>
            spell(
              isRange(area) ? { ...area, ...tape.cellOf(program.origins[unit]) } : tape.areaOf(program.origins[unit]),
            ),
          ),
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
      ...near.slice(0, 2).map((own) => `+${own}`),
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

  /** Its own references, in the form of an update or of a usual activation. */
  private *usualForms(
    editor: Editor,
    { areas: [area], origins: [origin] }: Suspect,
    isForward: boolean,
  ): Generator<Edit> {
    const { program } = this.agreement;
    const [own, change] = [[...editor.references.keys()], { kind: "form" } as const];
    const claim = program.pass.results.indexOf(origin);
    if (claim >= 0 && program.pass.network.kind === "update")
      yield* editor.prefixes([this.references.toNode(program, program.weights[claim], area)]);
    if (!isForward) return;
    if (own.length === 1) for (const form of USUAL_ACTIVATIONS) yield { text: `=${form(own[0])}`, change };
  }
}

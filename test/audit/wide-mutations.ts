// A second family of random edits, which reach further than a slip of one token: any cell nearby, a neighbour's formula.
import { tokenize } from "@borgar/fx";
import { cellAddress } from "../../src/core/cells";
import { formulaOf } from "../../src/formulas/formula";
import { isFormula, type Place, type Sheets, type Subject } from "./subjects";
import { cellAt } from "./workbooks";

const FUNCTIONS = {
  ...{ EXP: "ABS", LN: "LOG", TANH: "TAN", MAX: "MIN", MIN: "MAX" },
  ...{ SQRT: "ABS", ABS: "", SUM: "AVERAGE", AVERAGE: "SUM" },
};

/** As `mutate` does. */
export function mutateWidely(
  sheets: Sheets,
  { runs }: Subject,
  random: () => number,
): { places: Place[]; what: string } | undefined {
  const below = (count: number) => Math.floor(random() * count);
  const pick = (items) => items[below(items.length)];
  const run = pick(runs);
  const [scope, start] = [random(), below(run.length)];
  const places: Place[] = scope < 0.4 ? [run[start]] : run.slice(scope < 0.85 ? 0 : start);
  const [[sheet, address]] = places;
  const [cells, first, home] = [sheets[sheet], sheets[sheet][address], cellAt(address)];
  if (!isFormula(first)) return undefined;
  const kind = below(11);
  if (kind === 0) {
    if (places.length > 1) return undefined;
    const typed = pick([0, 1, 0.5, -0.013, 0.731, 0.0421, undefined, undefined]);
    if (typed === undefined) delete cells[address];
    else cells[address] = typed;
    return { places, what: `${address} ${first} → ${typed ?? "empty"}` };
  }

  const tokens = tokenize(first, { negativeNumbers: false }).map(({ value }) => value);
  const references = [...tokens.keys()].filter((at) => /^(.*!)?\$?[A-Z]{1,3}\$?\d+$/.test(tokens[at]));
  if (references.length === 0) return undefined;
  const [at, other] = [pick(references), pick(references)];
  const moved = (down: number, across: number) => ({ row: home.row + down, column: home.column + across });
  const addressOf = (cell) => (cell.row < 0 || cell.column < 0 ? "" : cellAddress(cell));
  let near = "";
  for (let tries = 0; !near && tries < 40; tries++) {
    const cell = addressOf(
      random() < 0.5
        ? moved(0, below(17) - 8)
        : random() < 0.7
          ? moved(below(17) - 8, 0)
          : moved(below(7) - 3, below(7) - 3),
    );
    if (cell !== address && (typeof cells[cell] === "number" || isFormula(cells[cell]))) near = cell;
  }
  if (!near) return undefined;

  const withTokens = (changes: Record<number, string>) => Object.assign([...tokens], changes).join("");
  const own = tokens[at];
  const edits = {
    "a cell nearby": () => withTokens({ [at]: near }),
    "another of its references": () => withTokens({ [at]: tokens[other] }),
    "two references exchanged": () => withTokens({ [at]: tokens[other], [other]: own }),
    "a part too many": () => withTokens({ [at]: own + pick(["*", "+", "-"]) + pick([near, near, tokens[other]]) }),
    "a reference worked on": () =>
      withTokens({ [at]: pick([`(1-${own})`, `(-${own})`, `${own}^2`, `ABS(${own})`, `2*${own}`]) }),
    "another function"() {
      const names = [...tokens.keys()].filter((index) => tokens[index] in FUNCTIONS);
      const name = names.length > 0 && pick(names);
      return name ? withTokens({ [name]: FUNCTIONS[tokens[name]] }) : first;
    },
    "a neighbour's formula"() {
      const [down, across] = pick([
        [0, 1],
        [0, -1],
        [1, 0],
        [-1, 0],
      ]);
      const entry = cells[addressOf(moved(down, across))];
      if (!isFormula(entry)) return first;
      return random() < 0.7 ? formulaOf(entry, moved(down, across)).textAt(home) : entry;
    },
    "a first factor left out": () => (tokens[at + 1] === "*" ? withTokens({ [at]: "", [at + 1]: "" }) : first),
    "another complement"() {
      const [whole, inner] = /\(1-([^()]+)\)/.exec(first) ?? [];
      return whole ? first.replace(whole, pick([`(${inner}-1)`, inner, "1"])) : first;
    },
    "a number for a reference": () => withTokens({ [at]: pick(["1", "0.5", "0.3"]) }),
  };
  const edited = Object.values(edits)[kind - 1]();
  if (edited === first || edited.includes("#REF")) return undefined;
  const [before, after] = [first, edited].map((text) => formulaOf(text, home));
  const copies = places.filter(([name, cell]) => before.textAt(cellAt(cell)) === sheets[name][cell]);
  for (const [name, cell] of copies) sheets[name][cell] = after.textAt(cellAt(cell));
  return { places: copies, what: `${address} and ${copies.length - 1} more: ${first} → ${edited}` };
}

// The small visible block by which a sheet describes itself.
import { cellAddress, type CellValue } from "../cells";
import { UserError } from "../errors";
import type { Constant } from "./plan";
import { cellIn, describeContent, requireArea, valuesIn } from "./reading";
import type { SheetSnapshot } from "./snapshot";

export const FORMAT_VERSION = 3;

/** The defined name of each kind of sheet's settings. A key may repeat, to make a list. */
export const SETTINGS_NAMES = {
  iteration: "gridprop_iteration",
  model: "gridprop_model",
  key: "gridprop_key",
} as const;
export type SheetKind = keyof typeof SETTINGS_NAMES;

/** Starts a name that a host gives a sheet until all of it is written. */
export const UNFINISHED = "gridprop_unfinished_";

export type Setting = [key: string, value: Constant];

export class SheetSettings {
  /** The version of the format that the sheet was written in. */
  readonly format: number;
  private readonly rows: CellValue[][];

  constructor(
    private readonly sheet: SheetSnapshot,
    private readonly kind: SheetKind,
  ) {
    if ([...sheet.names.keys()].some((name) => name.startsWith(UNFINISHED))) {
      throw new UserError(
        "broken-sheet",
        `The sheet ${sheet.name} is unfinished: the pane was closed while it was being made, or part of it was undone. ` +
          "Delete it, and make it again.",
        { sheet: sheet.name },
      );
    }
    this.rows = valuesIn(sheet, requireArea(sheet, SETTINGS_NAMES[kind]));
    this.format = this.number("format", 1);
    if (this.format > FORMAT_VERSION) {
      throw new UserError(
        "broken-sheet",
        `The sheet ${sheet.name} is in format ${this.format}, from a newer Gridprop. ` +
          `This one reads up to format ${FORMAT_VERSION}: update Gridprop to use it.`,
        { sheet: sheet.name },
      );
    }
  }

  has(key: string): boolean {
    return this.rows.some(([name]) => name === key);
  }

  /** Every value of a repeated key. */
  list(key: string): string[] {
    return this.rows.filter(([name]) => name === key).map((row) => String(row.at(-1) ?? ""));
  }

  text(key: string): string {
    return this.parsed(key, "text", (text) => text);
  }

  number(key: string, least = 0): number {
    return this.parsed(key, `a number from ${least}`, (text) =>
      text && Number(text) >= least ? Number(text) : undefined,
    );
  }

  choice<Choice extends string>(key: string, choices: readonly Choice[]): Choice {
    return this.parsed(key, `one of ${choices.join(", ")}`, (text) => choices.find((choice) => choice === text));
  }

  parsed<Value>(key: string, wanted: string, parse: (text: string) => Value | undefined): Value {
    const name = SETTINGS_NAMES[this.kind];
    const row = this.rows.findIndex(([label]) => label === key);
    if (row < 0)
      throw new UserError(
        "broken-sheet",
        `The setting "${key}" is missing from ${name} on the sheet ${this.sheet.name}.`,
        { sheet: this.sheet.name, block: name },
      );
    // The last column, because a column may have been inserted between the keys and their values.
    const column = this.rows[row].length - 1;
    const value = parse(String(this.rows[row][column] ?? ""));
    if (value !== undefined) return value;
    const cell = cellAddress(cellIn(requireArea(this.sheet, name), row, column));
    const content = describeContent(this.rows[row][column]);
    throw new UserError(
      "broken-sheet",
      `The setting "${key}" in ${this.sheet.name}!${cell} ${content}, but it must be ${wanted}.`,
      { sheet: this.sheet.name, block: name, cell },
    );
  }
}

// One record's prediction as ordinary formulas along its own row, so that filling down scores a new record.
import { absoluteAddress, columnLetters, quotedSheet } from "../../data/cells";
import { inputNames, inputWidth, type NumberInput } from "../../data/preparation";
import type { Model } from "../../model/model";
import { ACTIVATIONS } from "../../network/activations";
import { requireArea, type SheetOutline } from "../reading";
import { type FormulaColumn, outputSums, type Reference } from "./layer-formulas";
import { PREPARATION_FIELDS, type PreparationField } from "./model-sheet";

/** Keeps a formula under Excel's 8,192 characters, whatever the model sheet is named. */
const FLAGS_IN_A_FORMULA = 16;

export interface FormulaColumns {
  /** `prediction`, any probabilities, then `flags`. */
  results: FormulaColumn[];
  working: FormulaColumn[];
}

interface Span {
  first: number;
  count: number;
}

function along({ first, count }: Span): Reference {
  const [left, right] = [first, first + count - 1].map(columnLetters);
  return count === 1 ? (row) => `${left}${row}` : (row) => `${left}${row}:${right}${row}`;
}

function cellAt(column: number): Reference {
  return along({ first: column, count: 1 });
}

export function resultHeaders({ target }: Model): string[] {
  return ["prediction", ...(target.task === "regression" ? [] : target.labels.map((label) => `p(${label})`))];
}

/** `rawColumns` has the sheet column of each of the preparation's inputs, and results start at `firstResult`. */
export function formulaColumns(
  model: Model,
  modelSheet: SheetOutline,
  rawColumns: readonly number[],
  firstResult: number,
): FormulaColumns {
  const { preparation, target, layers } = model;
  const headers = resultHeaders(model);
  const working: FormulaColumn[] = [];
  const addWorking = (columns: FormulaColumn[]): Span => {
    const first = firstResult + headers.length + 1 + working.length;
    working.push(...columns);
    return { first, count: columns.length };
  };
  /** A whole block of the model sheet, or one of its rows or cells. */
  const saved = (name: string, row?: number, column?: number): string => {
    const area = { ...requireArea(modelSheet, name) };
    if (row !== undefined) [area.row, area.rows] = [area.row + row, 1];
    if (column !== undefined) [area.column, area.columns] = [area.column + column, 1];
    return `${quotedSheet(modelSheet.name)}!${absoluteAddress(area)}`;
  };
  const fieldsOf = (slot: number): Record<PreparationField, string> =>
    Object.fromEntries(
      PREPARATION_FIELDS.map((field, column) => [field, saved("preparation", slot, column)]),
    ) as Record<PreparationField, string>;

  const preparedNumber = ({ transform }: NumberInput, raw: Reference, slot: number): Reference => {
    const { fill, origin, width, centre, scale } = fieldsOf(slot);
    return (row) => {
      // Times 1 takes TRUE, and a number stored as text. Any other text or error counts as blank.
      const x = `IFERROR(IF(${raw(row)}="",${fill},${raw(row)}*1),${fill})`;
      return `(${transform ? `SIGN(${x}-${origin})*LN(1+ABS(${x}-${origin})/${width})` : x}-${centre})/${scale}`;
    };
  };
  const preparedLabel = (raw: Reference, slot: number): Reference => {
    const label = saved("input_labels", slot);
    return (row) => `IFERROR(IF(EXACT(LOWER(TRIM(${raw(row)})),LOWER(TRIM(${label}))),1,0),0)`;
  };

  const names = inputNames(preparation);
  const flags: Reference[] = [];
  const firstPrepared = addWorking([]).first;
  preparation.inputs.forEach((input, i) => {
    const [raw, slot, header] = [cellAt(rawColumns[i]), working.length, `${columnLetters(rawColumns[i])}$1`];
    const columns = Array.from({ length: inputWidth(input) }, (_, offset) => ({
      header: `input: ${names[slot + offset]}`,
      formula: input.role === "category" ? preparedLabel(raw, slot + offset) : preparedNumber(input, raw, slot),
    }));
    const slots = along(addWorking(columns));
    const { min, max } = fieldsOf(slot);
    flags.push((row) =>
      input.role === "category"
        ? `IF(AND(SUM(${slots(row)})=0,IFERROR(TRIM(${raw(row)}),"")<>""),${header}&": unseen category. ","")`
        : `IFERROR(IF(${raw(row)}="","",IF(ABS(${raw(row)}-(${min}+${max})/2)>${max}-${min},${header}&": far outside the training range. ","")),${header}&": not a number. ")`,
    );
  });

  const prepared = along({ first: firstPrepared, count: names.length });
  const units = addWorking(outputSums(layers, prepared, saved, (columns) => along(addWorking(columns))));
  const sums = along(units);
  let results: Reference[];
  if (target.task === "regression") {
    const [centre, scale] = [0, 1].map((column) => saved("target_scaling", 0, column));
    results = [(row) => `${sums(row)}*${scale}+${centre}`];
  } else if (target.task === "binary") {
    const [second, no, yes] = [cellAt(firstResult + 2), saved("classes", 0), saved("classes", 1)];
    results = [
      (row) => `IF(${second(row)}>=0.5,${yes},${no})`,
      (row) => `1-${second(row)}`,
      (row) => ACTIVATIONS.sigmoid.value.formula(sums(row)),
    ];
  } else {
    const powerOf = (label: string, i: number): FormulaColumn => {
      const sum = cellAt(units.first + i);
      return { header: `power of ${label}`, formula: (row) => `EXP(${sum(row)}-MAX(${sums(row)}))` };
    };
    const powers = addWorking(target.labels.map(powerOf));
    const [classes, all] = [saved("classes"), along(powers)];
    const shares = target.labels
      .map((_, i) => cellAt(powers.first + i))
      .map(
        (power): Reference =>
          (row) =>
            `${power(row)}/SUM(${all(row)})`,
      );
    results = [(row) => `INDEX(${classes},MATCH(MAX(${sums(row)}),${sums(row)},0))`, ...shares];
  }

  const joined =
    (parts: Reference[]): Reference =>
    (row) =>
      parts.map((part) => part(row)).join("&");
  const groups = Array.from({ length: Math.ceil(flags.length / FLAGS_IN_A_FORMULA) }, (_, group) =>
    joined(flags.slice(group * FLAGS_IN_A_FORMULA, (group + 1) * FLAGS_IN_A_FORMULA)),
  );
  const allFlags =
    groups.length === 1
      ? groups[0]
      : joined(groups.map((formula, i) => cellAt(addWorking([{ header: `flags ${i + 1}`, formula }]).first)));
  return {
    results: [
      ...results.map((formula, i) => ({ header: headers[i], formula })),
      { header: "flags", formula: allFlags },
    ],
    working,
  };
}

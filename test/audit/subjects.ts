// Sound workbooks to make edits in: generated ones, our own `rows` layout, and the varied fixtures.
import { readdirSync, readFileSync } from "node:fs";
import { generateRows } from "../../src/actions/rows-layout";
import { groupedBy } from "../../src/audit/cells/collections";
import { inReadingOrder } from "../../src/audit/cells/geometry";
import { review } from "../../src/audit/review/review";
import { cellAddress } from "../../src/core/cells";
import { runToEnd } from "../../src/core/task";
import { FormulaGraph } from "../../src/formulas/graph";
import { createEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { preset } from "../../src/lesson/presets/presets";
import { cellsFor, iterationsOf, placeOf, quantitiesOf, randomStyle } from "./corpus";
import type { Cells } from "./workbooks";

export type Sheets = Record<string, Cells>;
export type Place = [sheet: string, address: string];

export interface Subject {
  name: string;
  sheets: Sheets;
  /** Each quantity's cells, an iteration after another. */
  runs: Place[][];
}

export const isFormula = (entry: unknown): entry is string => typeof entry === "string" && entry.startsWith("=");

async function ownRows(name: string): Promise<Subject> {
  const workbook = await createEmbeddedWorkbook();
  const [id] = await generateRows(workbook, { recipe: preset(name) }, 5);
  const sheet = (await workbook.readWorkbook()).sheets.find((own) => own.id === id)!;
  const [cells, runs]: [Cells, Place[][]] = [{}, []];
  for (let row = 0; row < sheet.used!.row + sheet.used!.rows; row++) {
    for (let column = 0; column < sheet.used!.columns; column++) {
      const entry = sheet.formula({ row, column }) ?? sheet.value({ row, column });
      if (entry !== null) cells[cellAddress({ row, column })] = entry as string | number;
      // The iteration's number is no part of the network.
      if (isFormula(entry) && column > 0) (runs[column] ??= []).push(["Rows", cellAddress({ row, column })]);
    }
  }
  return { name: `${name} in rows`, sheets: { Rows: cells }, runs: runs.filter(Boolean) };
}

export async function generated(seed: number): Promise<Subject> {
  if (seed % 8 === 7) return ownRows(seed % 16 === 7 ? "xor" : "tutorial");
  const style = randomStyle(seed);
  const quantities = quantitiesOf(style);
  const sheets = Object.fromEntries(cellsFor(style, quantities).map((cells, index) => [`Step ${index + 1}`, cells]));
  const runs = quantities.map((_, index) =>
    Array.from({ length: iterationsOf(style) }, (_, iteration): Place => {
      const place = placeOf(style, index, iteration, quantities.length);
      return [`Step ${place.sheet + 1}`, cellAddress(place)];
    }).filter(([sheet, address]) => isFormula(sheets[sheet][address])),
  );

  // Another input or target makes another sound sheet.
  return {
    name: Object.values(style).join(" "),
    sheets,
    runs: runs.filter((run, index) => run.length > 0 && quantities[index].role !== "data"),
  };
}

const FOLDER = "test/fixtures/hand-built";

export function varied(seed: number): Promise<Subject> {
  // A workbook is rebuilt from its cells, which would lose its names.
  const names = readdirSync(`${FOLDER}/varied`).filter((name) => !/defined-names|matrices-one-step/.test(name));
  return subjectIn(`varied/${names[seed % names.length]}`);
}

/** Its runs are the formulas between the weights and the updates or the loss. Others make another sound sheet, or only a note. */
export async function subjectIn(name: string): Promise<Subject> {
  const graph = new FormulaGraph(await openXlsx(readFileSync(`${FOLDER}/${name}`), name).readWorkbook());
  const sheets: Sheets = {};
  // A new workbook has a Sheet1 of its own.
  const nameOf = (sheet: number) => graph.workbook.sheets[sheet].name.replace(/^Sheet1$/, "Work");
  graph.workbook.sheets.forEach((own, sheet) => {
    const cells: Cells = (sheets[nameOf(sheet)] = {});
    for (let row = 0; row < own.used!.row + own.used!.rows; row++) {
      for (let column = 0; column < own.used!.column + own.used!.columns; column++) {
        const [formula, array] = [own.formula({ row, column }), graph.arrayAt({ sheet, row, column })];
        const entry = array ? formula && `{${formula}}` : (formula ?? own.value({ row, column }));
        if (entry !== null && entry !== undefined) cells[cellAddress({ row, column })] = entry as string | number;
      }
    }
  });
  const scope = { sheets: [...graph.workbook.sheets.keys()], choices: {}, home: 0 };
  const [{ network, first }] = runToEnd(review(graph, scope)).examinations;
  const { tape, passes, generations, stride } = network;
  const losses = first!.objective.kind === "cells" ? first!.objective.cells : [];
  const behind = tape.upstreamOf([...passes.flatMap(({ results }) => results), ...losses]);
  const lineOf = (node: number) => {
    const { row, column } = tape.cellOf(node);
    return `${tape.formulaOf(node)?.key} ${stride?.row === 1 ? column : stride?.column === 1 ? row : ""}`;
  };
  const working = tape.cells.filter((node) => generations[node] >= 0 && !tape.isTyped(tape.source(node)));
  const runs = [...groupedBy(working, lineOf).values()]
    .filter((run) => run.some((node) => behind[node]) && !graph.arrayAt(tape.cellOf(run[0])))
    .map((run) => run.map((node) => tape.cellOf(node)).sort(inReadingOrder))
    .map((run) => run.map((cell): Place => [nameOf(cell.sheet), cellAddress(cell)]));
  return { name, sheets, runs };
}

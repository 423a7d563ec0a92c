import type { Constant } from "../../core/sheet/plan";
import { type ClassResults, detailedStudent, type Result, scoreOf } from "./results";
import { DETAIL_HEADERS, detailsOf } from "./student";

type Column = [header: string, cell: (result: Result) => Constant | undefined];

export function percentOf(score: number, outOf: number): number {
  return Math.round((1000 * score) / outOf) / 10;
}

/** A header, then one row for each result. The columns after the blocks' are there only if they have something. */
export function marksTable({ key, results }: ClassResults): Constant[][] {
  const { blanks } = key.design.exercise;
  const scored =
    (cell: (marks: NonNullable<Result["marks"]>) => Constant | undefined): Column[1] =>
    ({ status, marks }) =>
      status === "marked" && marks ? cell(marks) : null;
  const optional: Column[] = [
    ["submitted", ({ stamp }) => stamp?.submitted],
    ["late", ({ stamp }) => (stamp?.late ? "late" : null)],
    ["flag", ({ flag }) => flag],
  ];
  const columns: Column[] = [
    ["file", ({ file }) => file],
    ["student", ({ student }) => student?.name],
    ["variant", ({ variant }) => variant],
    ["status", ({ status }) => status],
    ["score", scored(scoreOf)],
    ["out of", () => blanks.length],
    ["percent", scored((marks) => percentOf(scoreOf(marks), blanks.length))],
    ["mistakes", scored(({ mistakes }) => mistakes.join("; "))],
    ["notes", ({ flag, notes }) => [flag, ...notes].filter(Boolean).join(" ")],
    ...blanks.map((name): Column => [name, scored(({ outcomes }) => outcomes.get(name) ?? "blank")]),
    ...detailsOf(results.map(detailedStudent)).map((detail): Column => [
      DETAIL_HEADERS[detail],
      (result) => detailedStudent(result)?.[detail],
    ]),
    ...optional.filter(([, cell]) => results.some(cell)),
  ];
  const rows = results.map((result) =>
    columns.map(([, cell]) => cell(result) ?? null).map((cell) => (cell === "" ? null : cell)),
  );
  return [columns.map(([header]) => header), ...rows];
}

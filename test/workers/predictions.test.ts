import { train } from "../../src";
import { predictOnRunner } from "../../src/actions/background-predictions";
import { gridOfRows } from "../../src/actions/library/input";
import { addPredictions, listModels } from "../../src/actions/model";
import { runToEnd } from "../../src/core/task";
import { openEmbeddedWorkbook } from "../../src/hosts/embedded/embedded-workbook";
import { connectRunner } from "../../src/workers/connect";
import { inPieces, planAssembly } from "../../src/workers/plan-pieces";
import { fakeWorker } from "./fake-worker";

test("a plan comes back whole from pieces of at most 10,000 rows", () => {
  const values = Array.from({ length: 25_000 }, (_, row) => [row]);
  const regions = [
    { content: { values } },
    {},
    { content: { formulas: [["=1"]], filledDown: true } },
    { content: { arrayFormula: "=A1" } },
  ];
  const [{ add, whole }, sizes] = [planAssembly(), []];
  const outline = runToEnd(inPieces({ name: "Plan", regions }), (piece) => (sizes.push(piece.rows.length), add(piece)));
  expect([sizes, outline.regions[0].content.values]).toEqual([[10_000, 10_000, 5000, 1], []]);
  expect(whole(outline)).toEqual({ name: "Plan", regions });
});

test("a Worker plans the same Predictions sheet as this thread, and a stop adds none", async () => {
  const rows = Array.from({ length: 40 }, (_, i) => ({ x: Math.sin(i), kind: "abc"[i % 3], y: Math.sin(i) + (i % 3) }));
  const { bytes } = await train(rows, { hidden: [2], optimizer: "adam", epochs: 2 });
  const workbook = await openEmbeddedWorkbook(bytes, "model.xlsx");
  const [[{ id }], runner] = [await listModels(workbook), connectRunner(() => fakeWorker())];
  const grid = gridOfRows([...rows.slice(0, 3), { x: null, kind: "new" }]);
  const [here, there] = [await addPredictions(workbook, id, grid), await predictOnRunner(workbook, runner, id, grid)];
  const cells = ({ sheetId }) => workbook.book.calculated(sheetId).results;
  expect(cells(there)).toEqual(cells(here));
  expect(there.notes.join(" ")).toMatch(/Predicted 4 rows.*"new"/);

  const before = workbook.book.sheetNames;
  const stopped = predictOnRunner(workbook, runner, id, grid, {}, { signal: AbortSignal.abort() });
  await expect(stopped).rejects.toMatchObject({ code: "stopped" });
  expect(workbook.book.sheetNames).toEqual(before);
});

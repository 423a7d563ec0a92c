// LibreOffice, forced to recalculate, is a second engine for everything that we write.
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { checkAll } from "../../src/actions/iteration";
import { addPredictions, findModel, saveModel } from "../../src/actions/model";
import { addGradientCheck } from "../../src/actions/tutor";
import { valuesOf } from "../../src/data/detect/grid-values";
import { readTable } from "../../src/data/detect/table";
import { SAMPLES } from "../../src/data/samples";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { preset, PRESET_NAMES } from "../../src/lesson/presets/presets";
import { predictTable } from "../../src/model/predict";
import oracle from "../fixtures/one-step.json";
import { expectClose } from "../support/close";
import { createEmbedded } from "../support/hosts";
import { recalculate } from "../support/libreoffice";
import { expectedResults, expectSameResults, MODEL_KINDS, NEW_ROWS, trained } from "../support/models";
import { blockValues, gridOf, withSheet } from "../support/sheets";
import { ANSWERS, handIn, marksOf, setExercises } from "../support/students";

function editSheets(file, edit) {
  const parts = unzipSync(file);
  for (const path of Object.keys(parts).filter((name) => /worksheets\/sheet\d+\.xml$/.test(name)))
    parts[path] = strToU8(edit(strFromU8(parts[path])));
  return zipSync(parts);
}

/** With every formula's cached number wrong, so that only a real recalculation can pass. */
const spoiled = (file) => editSheets(file, (xml) => xml.replace(/(<\/f><v>)[-\d.eE+]+(<\/v>)/g, "$1-12345$2"));

async function throughLibreOffice(workbooks, prepare = spoiled) {
  const files = await recalculate(
    await Promise.all(workbooks.map(async (workbook) => prepare(await workbook.toXlsx()))),
  );
  return files.map((bytes) => openXlsx(bytes, "saved.xlsx"));
}

const findingsIn = async (file) => (await checkAll(file)).flatMap(({ findings }) => findings);
const sheetNamed = async (file, name) => (await file.listSheets()).find((sheet) => sheet.name === name).id;

test("all 12 oracle cases match PyTorch", async () => {
  const hosts = await Promise.all(oracle.cases.map(({ spec }) => withSheet(spec)));
  for (const [i, file] of (await throughLibreOffice(hosts.map(({ workbook }) => workbook))).entries()) {
    const { name, expected } = oracle.cases[i];
    for (const [block, values] of Object.entries(expected))
      expectClose(await blockValues(file, undefined, block), values, 1e-11, `${name} ${block}`);
    expect(await findingsIn(file)).toEqual([]);
  }
});

test("every preset, a chain and sheets on tables pass the check", async () => {
  const onTable = (name) => {
    const table = readTable(gridOf(SAMPLES[name].values()));
    return { data: { table, target: table.columns.length - 1, trainRows: 100, shuffle: true } };
  };
  const requests = [...PRESET_NAMES, { recipe: preset("xor"), chain: 3 }, onTable("iris"), onTable("rents")];
  const hosts = await Promise.all(requests.map((request) => withSheet(request)));
  for (const file of await throughLibreOffice(hosts.map(({ workbook }) => workbook)))
    expect(await findingsIn(file)).toEqual([]);
});

test("a broken formula is found alike, and a gradient check agrees", async () => {
  const { workbook, sheet } = await withSheet("tutorial");
  await addGradientCheck(workbook, sheet.id, { layer: 0, unit: 1, from: 2 });
  await sheet.type("W_o_new", "=W_o-learning_rate*MMULT(TRANSPOSE(delta_output),hidden_activations)");
  await sheet.fill("ones", () => 1);
  const [file] = await throughLibreOffice([workbook]);
  expect(await findingsIn(file)).toEqual(await findingsIn(workbook));
  expect(await findingsIn(file)).toHaveLength(2);
  expect(await blockValues(file, await sheetNamed(file, "Gradient W_h"), "verdict")).toEqual([["They agree"]]);
});

test("exercises and their key, saved again, check and mark the same", async () => {
  const { key, files } = await setExercises(["A", "B", "C", "D"], { mode: "practice" });
  const attempts = [ANSWERS, { ...ANSWERS, delta_output: "=error_output" }, { error_output: () => () => 0.25 }, {}];
  const handedIn = await Promise.all(files.map((file, i) => handIn(file, attempts[i])));
  const [savedKey, ...saved] = await recalculate([key, ...handedIn]);
  const marks = await marksOf(handedIn, key);
  expect(marks.map(({ score }) => score)).toEqual([3, 2, 0, 0]);
  expect(await marksOf(saved, savedKey)).toEqual(marks);
  const verdicts = (some) =>
    Promise.all(some.map(async (bytes) => (await checkAll(openXlsx(bytes, "a.xlsx")))[0].blocks));
  expect(await verdicts(saved)).toEqual(await verdicts(handedIn));
});

/** Does what filling the last row down does, with the new row's given cells left blank. */
function filledDown(file) {
  const last = NEW_ROWS.length;
  return editSheets(spoiled(file), (xml) =>
    !xml.includes("IFERROR(")
      ? xml
      : xml.replace(new RegExp(`<row r="${last}".*?</row>`), (row) => {
          const moved = row
            .replace(new RegExp(`(?<![$\\w])([A-Z]{1,2})${last}\\b`, "g"), `$1${last + 1}`)
            .replace(`r="${last}"`, `r="${last + 1}"`);
          return (
            row +
            moved
              .replace(/<c r="[A-E]\d+".*?<\/c>/g, "")
              .replace(
                /(<row [^>]*>)/,
                `$1<c r="B${last + 1}"><v>1.75</v></c><c r="D${last + 1}" t="inlineStr"><is><t> -X</t></is></c>`,
              )
          );
        }),
  );
}

test("prediction formulas agree with the trainer, and filling down scores a new record", async () => {
  const hosts = [];
  for (const kind of MODEL_KINDS) {
    const [{ workbook }, result] = [await createEmbedded(), await trained(kind)];
    await addPredictions(workbook, await saveModel(workbook, result), gridOf(NEW_ROWS));
    hosts.push({ workbook, ...result });
  }
  for (const [i, file] of (
    await throughLibreOffice(
      hosts.map(({ workbook }) => workbook),
      filledDown,
    )
  ).entries()) {
    const { model, report } = hosts[i];
    const [header, ...rows] = valuesOf(await file.readTable({ kind: "sheet", name: "Predictions" }));
    const wanted = expectedResults(predictTable(gridOf([...NEW_ROWS, [null, 1.75, null, "-x", null]]), model));
    expectSameResults(
      rows.map((row) => row.slice(5, header.indexOf("flags"))),
      wanted,
    );
    expect(rows.map((row) => !!row[header.indexOf("flags")])).toEqual([false, true, true, false, true, false]);
    expectClose(
      (await blockValues(file, await sheetNamed(file, "Report"), "scores"))[0],
      report.metrics.accuracy ?? report.metrics.rmse,
      1e-12,
    );
    expect((await findModel(file)).target.labels).toEqual(model.target.labels);
  }
});

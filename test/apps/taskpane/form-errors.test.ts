import fc from "fast-check";
import { inFormWords } from "../../../src/apps/taskpane/new/form-errors";
import { FIRST_VALUES, requestOf } from "../../../src/apps/taskpane/new/new-form";
import { UserError } from "../../../src/core/errors";
import { readTable } from "../../../src/data/detect/table";
import { SAMPLES } from "../../../src/data/samples";
import { buildLesson, previewNetwork } from "../../../src/lesson/presets/build-lesson";
import { PRESET_NAMES } from "../../../src/lesson/presets/presets";
import { ACTIVATION_NAMES } from "../../../src/network/activations";
import { configText } from "../../../src/network/layers/config-text";
import { configOf } from "../../../src/network/layers/kinds";
import { gridOf } from "../../support/sheets";

const tableOf = (sample) => readTable(gridOf(sample.values().filter((_, row) => row % 8 === 0)));
const TABLES = [
  { table: tableOf(SAMPLES.iris), target: 4, task: "multiclass", classes: 3 },
  { table: tableOf(SAMPLES.rents), target: 5, task: "regression", classes: 0 },
];

const SPEC_FIELD = /\w\[\d|\w\.[a-z]+ |^[a-z]/;

function problemWith(changes, data?) {
  const values = { ...FIRST_VALUES, ...changes };
  try {
    previewNetwork(requestOf(values, data));
    return "";
  } catch (error) {
    expect(error).toBeInstanceOf(UserError);
    return (inFormWords(error, values) as Error).message;
  }
}

test("no setting of the form gives an error that names a field of a spec", () => {
  const form = fc.record({
    start: fc.oneof(fc.constantFrom(...PRESET_NAMES), fc.constantFrom("own", "table")),
    onTable: fc.boolean(),
    hiddenWidths: fc.constantFrom("", "", "0", "2", "1,1,1,1,1,1,1,1,1", "2000000"),
    task: fc.constantFrom("binary", "multiclass", "regression"),
    hidden: fc.constantFrom([], FIRST_VALUES.hidden, [{ units: "2000000", activation: "relu" }]),
    output: fc.constantFrom("", ...ACTIVATION_NAMES),
    loss: fc.constantFrom("", "squared", "cross-entropy"),
  });
  const property = fc.property(form, fc.constantFrom(...TABLES), (changes, data) => {
    expect(problemWith(changes, data)).not.toMatch(SPEC_FIELD);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
  for (const start of PRESET_NAMES)
    for (const data of TABLES) expect(problemWith({ start, onTable: true }, data)).not.toMatch(SPEC_FIELD);
});

test("an error uses the form's label, but a spec's own errors keep their fields", () => {
  expect(problemWith({ start: "own", output: "step" })).toMatch(/^Output is step, whose perceptron rule/);
  const specText = '{ "input": [[1]], "target": [[1]], "layers": [{ "activation": "softmax", "units": 1 }] }';
  expect(problemWith({ start: "spec", specText })).toMatch(/^layers\[0]\.activation is softmax/);
});

const lessonWith = (changes) => buildLesson(requestOf({ ...FIRST_VALUES, ...changes }));

test("dropout is applied or refused, whatever the layers", () => {
  const shares = (changes) =>
    lessonWith({ dropout: "0.2", ...changes }).network.layers.map(({ dropout = 0 }) => dropout);
  expect(shares({ start: "shapes" })).toEqual([0, 0.2, 0]);
  expect(shares({ start: "single-layer", hiddenWidths: "2,2" })).toEqual([0.2, 0.2, 0]);
  expect(shares({ start: "dropout", dropout: "0" })).toEqual([0, 0]);
  for (const changes of [{ start: "perceptron" }, { start: "xor", hiddenWidths: "0" }])
    expect(problemWith({ ...changes, dropout: "0.2" })).toMatch(/^Dropout needs a hidden layer/);
  const specText = '{ "input": [[1]], "target": [[1]], "layers": [{ "activation": "linear", "units": 1 }] }';
  for (const start of ["attention", "own", "spec"])
    expect(problemWith({ start, specText, dropout: "7" })).toMatch(/^Dropout .* below 1, not 7/);
});

test("a batch is no larger than the training rows", () => {
  expect(() => lessonWith({ start: "own", batchSize: "99" })).toThrow(/99, but that is more than the 8 training rows/);
  expect(lessonWith({ start: "own", batchSize: "8" }).network.batchSize).toBe(8);
});

test("an example's caption says that it was changed only if it was", () => {
  const caption = (changes) => lessonWith({ start: "large-rate", ...changes }).introduction.join();
  expect(caption({ optimizer: "sgd", dropout: "0", weightDecay: "0", learningRate: "30" })).toBe(caption({}));
  expect(caption({ learningRate: "1" })).toMatch(/another learning rate/);
  expect(caption({ dropout: "0.1" })).toMatch(/the way that it trains has been changed/);
});

test("a limit on one layer names it as the form does", () => {
  const hidden = [{ ...FIRST_VALUES.hidden[0], kind: "recurrent" }];
  expect(problemWith({ start: "own", rowKind: "sequence", sequenceShape: "900 × 1", hidden })).toMatch(/layer 1/i);
});

test("the form builds every kind of layer, and names a fault inside a residual by its place", () => {
  const draft = (kind, more = {}) => ({ kind, units: "4", activation: "gelu", ...more });
  const block = (heads) =>
    draft("residual", { layers: [draft("normalization"), draft("attention", { heads, projection: true })] });
  const tokens = { start: "own", rowKind: "tokens", positions: true, output: "next-token" };
  const hidden = [
    block("2"),
    draft("lstm", { eachStep: true }),
    draft("gru", { eachStep: true }),
    draft("dense", { eachStep: true }),
  ];
  const texts = (changes) => lessonWith(changes).network.layers.map(configOf).map(configText);
  expect(texts({ ...tokens, hidden })).toEqual([
    "embedding, 4 units, vocabulary 5, positions",
    "residual (normalization; attention, keys 4, values 4, heads 2, projection 4)",
    "lstm, 4 units, each step",
    "gru, 4 units, each step",
    "4 gelu, each step",
    "5 softmax, each step",
  ]);
  const filters = draft("convolution", { padding: "1", stride: "2" });
  expect(texts({ start: "own", rowKind: "image", hidden: [filters] })[0]).toBe(
    "convolution 2x2, 4 gelu, padding 1, stride 2",
  );
  expect(problemWith({ ...tokens, hidden: [block("3")] })).toMatch(/^Heads 1.2 is 3, which does not divide/);
  expect(problemWith({ start: "own", hidden: [draft("residual")] })).toMatch(
    /^The layers in residual 1 give a flat list of 4/,
  );
});

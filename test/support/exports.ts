// Programs that run an export in a process of its own, as it would be run by a user.

export const RUN_ONNX = `
const { InferenceSession, Tensor, env } = require("onnxruntime-web");
const fs = require("node:fs");
env.wasm.numThreads = 1;
const { path, numbers, categories } = JSON.parse(fs.readFileSync(0, "utf8"));
InferenceSession.create(fs.readFileSync(path)).then(async (session) => {
  const { prediction, probabilities } = await session.run({
    ...(numbers && { numbers: new Tensor("float64", Float64Array.from(numbers.flat(), (value) => value ?? NaN), [numbers.length, numbers[0].length]) }),
    ...(categories && { categories: new Tensor("string", categories.flat(), [categories.length, categories[0].length]) }),
  });
  const width = probabilities?.dims[1] ?? 0;
  const shares = (row) => Array.from(probabilities?.data.slice(row * width, (row + 1) * width) ?? []);
  console.log(JSON.stringify(Array.from(prediction.data, (value, row) => [value, ...shares(row)])));
});`;

export const RUN_NUMPY = `
import json, runpy, sys
given = json.loads(sys.stdin.buffer.read())
model = runpy.run_path(given["path"])
def results():
    shares = model["predict_proba"](given["rows"]).tolist() if "predict_proba" in model else [[]] * len(given["rows"])
    return [[prediction, *row] for prediction, row in zip(model["predict"](given["rows"]), shares)]
before = results()
losses = model["fit"]([row[:-1] for row in given["more"]], [row[-1] for row in given["more"]], epochs=30, weight_decay=0)
print(json.dumps({"before": before, "after": results(), "losses": losses}))`;

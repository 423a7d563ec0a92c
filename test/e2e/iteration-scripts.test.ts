// Runs each script in Python, and holds what it prints to the reference.
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { numpyIteration } from "../../src/export/lesson/numpy-script";
import { torchIteration } from "../../src/export/lesson/torch-script";
import { parameterBlocks } from "../../src/lesson/blocks/parameter-blocks";
import { designOf } from "../../src/lesson/lesson";
import { carriedValues, drawnMasks } from "../../src/lesson/training-state";
import { examplesOf, networkOf } from "../../src/network/from-spec";
import { iterate, lossAfter } from "../../src/network/reference";
import { parseSpec } from "../../src/network/spec";
import graphs from "../fixtures/graphs.json";
import oracle from "../fixtures/layers.json";
import { smallSpec } from "../network/stacks";
import { expectClose } from "../support/close";
import { anySpec } from "../support/sheets";

const RUN_ALL = `
import json, sys
results = []
for script in json.load(sys.stdin):
    printed = {}
    exec(script, {"print": lambda name, value, sep: printed.update({name: getattr(value, "tolist", lambda: value)()})})
    results.append(printed)
json.dump(results, sys.stdout)`;

const STACKS = Array.from({ length: 60 }, (_, seed) => smallSpec(seed));
const SPECS = [
  ...[...oracle.cases, ...graphs.cases].map(({ spec }) => spec),
  ...STACKS,
  ...fc.sample(anySpec(), { seed: 5, numRuns: 40 }),
];

// From the third iteration, so that the optimizer's state, the batch and the masks are not the first ones.
const ITERATIONS = SPECS.map(parseSpec).map((spec) => {
  const examples = examplesOf(spec);
  const network = iterate(iterate(networkOf(spec, examples), examples).updated, examples).updated;
  const design = designOf({ network, examples, labels: {}, scoring: "none" });
  return { network, examples, design, masks: [...drawnMasks(design, 2).values()] };
});

test.each([
  ["NumPy", numpyIteration],
  ["PyTorch", torchIteration],
])("the %s script prints the iteration's numbers, for every kind of layer and rule", (_, scriptOf) => {
  const input = JSON.stringify(ITERATIONS.map(scriptOf));
  const results = JSON.parse(
    execFileSync("/usr/bin/python3", ["-c", RUN_ALL], { input, encoding: "utf8", maxBuffer: 1e8 }),
  );
  ITERATIONS.forEach(({ network, examples, design }, i) => {
    const { graph, valuesOf, loss, updated } = iterate(network, examples);
    const expected = {
      output: valuesOf(graph.forward.output.node),
      loss,
      ...Object.fromEntries(
        parameterBlocks(design).map(({ name }) => [`${name}_new`, carriedValues(design, updated).get(name)]),
      ),
      loss_new: lossAfter(network, updated, examples),
    };
    expect(Object.keys(results[i])).toEqual(Object.keys(expected));
    expectClose(Object.values(results[i]), Object.values(expected), 1e-9, `spec ${i}`);
  });
});

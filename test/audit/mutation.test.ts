import { mutate, trial } from "./mutations";
import { generated, subjectIn, varied } from "./subjects";
import { mutateWidely } from "./wide-mutations";

/** `npm run bench:mutations` takes a larger sample. */
const count = 24;

async function trials(first: number, size: number, edits: (seed: number) => number, subjectOf = generated) {
  const results = [];
  for (let seed = first; seed < first + size; seed++) results.push(await trial(seed, edits(seed), subjectOf));
  return results.filter((result) => result !== undefined);
}

const storiesOf = (results, ...outcomes) =>
  results.filter(({ outcome }) => outcomes.includes(outcome)).map(({ story }) => story);

test(
  "one edit is placed, or else the check says that it can't tell",
  async () => {
    const results = await trials(0, count, () => 1);
    expect(storiesOf(results, "passed", "harmed", "misplaced")).toEqual([]);
    expect(storiesOf(results, "placed").length / results.length).toBeGreaterThanOrEqual(0.9);
  },
  6_000 * count,
);

test.each([
  ["a total that reads the next row", 353],
  ["text over the last gradient", 371],
  ["a reference that has slipped onto a heading", 382],
  ["a link to a heading", 348],
  ["a number typed over an activation", 1052],
  ["a number typed over one part of the loss", 1102],
  ["an error over the only loss", 1244],
  ["a last gradient that adds", 2020],
  ["a number typed over the only output", 700467],
  ["a number typed over one example's sum", 641101],
  ["a slope that reads two iterations ahead, from the second on", 1100352],
  ["a pinned sum, which would make a circle of the iteration before", 1100341],
])("%s is placed", async (_, seed) => {
  expect(await trial(seed, 1)).toMatchObject({ outcome: "placed" });
});

test.each([
  ["a loss that is upside down", 384],
  ["an input left out of a sum", 1033],
  ["a frozen bias that is subtracted", 1158],
  ["a delta that reads an empty cell", 1212],
  ["a gradient typed over, beside a frozen bias", 3043],
  ["one of two updates that reads an empty cell", 2100],
  ["one update that is rounded to a single place", 2102],
  ["a velocity after the last update", 90012],
  ["another rate typed into one update", 90096],
  ["a frozen bias left out", 90112],
  ["text that cuts the iterations short", 90129],
  ["an activation of the next unit's sum", 3041],
  ["a shown error that turns into a product", 93016],
  ["a number typed over the first part of the loss", 93096],
  ["a shown error that reads an empty cell", 92061],
  ["text over a shown error", 92075],
  ["a circular reference that is multiplied by 0", 92175],
  ["an input that is read from the next iteration", 91000],
  ["a slope that is always 0", 91038],
  ["a lost reference in an error that is only shown", 91092],
  ["a link that is pinned to the first iteration", 90040],
  ["two products run together", 90127],
  ["a gradient that repeats the next one", 90140],
  ["a rate that is pinned, in a column of rates", 90121],
  ["a rate that is read from an empty cell", 93007],
  ["an input that is subtracted from its weight", 92105],
  ["a gradient that reads the wrong column", 120058],
  ["another constant in a Huber loss", 120138],
  ["a factor lost from a gradient", 120108],
  ["a loss that reads a later iteration", 200104],
  ["a number typed over the output's delta", 200154],
  ["an activation of an empty cell", 200194],
  ["an output sigmoid without its minus", 200237],
  ["one example's sum with another unit's bias", 200303],
  ["an update that divides by the rate", 200317],
  ["a number typed over a hidden delta", 200352],
  ["an update that lost its gradient", 200522],
  ["a pinned weight beside a first velocity", 200653],
  ["a factor lost from one of three cells", 200907],
  ["an update that reads the next row's rate", 201083],
  ["a Huber loss with another target in one branch", 201912],
  ["a number typed over a sum in one pass", 202177],
  ["a sum that reads an example's number", 202183],
  ["another divisor in one of two updates", 202460],
  ["a sigmoid without brackets under a cross-entropy", 202469],
  ["a product that is subtracted in one example", 204044],
  ["text over a Huber loss", 204386],
  ["an input left out of a gradient under RMSprop", 300100],
  ["an update that subtracts its rate", 300273],
  ["an input left out of the only sum", 400044],
  ["a Huber loss that reads an empty cell in one branch", 400382],
  ["an update that reads an input for its column of rates", 500081],
  ["an error against an input", 600217],
  ["another power in a delta", 600385],
  ["a running average that reads the other one", 610140],
  ["a sum that reads the next row's input", 610307],
  ["an update that reads an input for the rate", 610717],
  ["a sum whose input is pinned", 611385],
  ["an update of an input", 611757],
  ["a number typed over the second sheet's delta", 611958],
  ["text over the last velocity", 612289],
  ["a number typed over the second sheet's loss", 612486],
  ["a lone sum that lacks its first input", 640170],
  ["a lone sum that lacks its second input", 640349],
  ["a pinned link to a delta", 642346],
  ["a lone sum that lacks its bias", 642380],
  ["a velocity that reads another gradient from one iteration on", 642548],
  ["a number typed over an activation in a batch", 700569],
  ["a decay that divides", 700748],
  ["text over the gradient of a bias", 610670],
  ["a number typed over an activation that both passes read", 900008],
  ["an update that reads its input for the rate", 900518],
  ["a shown loss that reads a bias for the output", 611684],
  ["a slope that cancels to 1", 650328],
  ["a shown loss that reads an empty cell in the second sheet", 650728],
  ["a total that reads a label in the later sheets", 650676],
  ["a loss that adds its half, after softplus units", 700425],
  ["a last velocity that is pinned", 800232],
  ["a step that lacks its gradient, under momentum", 1400348],
  ["a gradient that lacks its input, under momentum", 1400578],
  ["an output sigmoid without its minus, and no updates", 1700258],
])("%s is placed, or else the check says that it can't tell", async (_, seed) => {
  expect(["placed", "can't tell"]).toContain((await trial(seed, 1))!.outcome);
});

test.each([
  ["a number typed over a delta in a diagram", 2017],
  ["another constant in a plain function", 2050],
  ["a derivative that its loss could be made to suit", 3109],
  ["a residual of an empty cell in one block", 3205],
  ["a lost reference in a test for stopping", 3356],
  ["pinned weights in every matrix", 3497],
  ["a circular reference in a perceptron", 3531],
  ["a pinned input in the forward pass", 3672],
  ["a later block that divides by its input", 7276],
  ["a likelihood that divides", 9142],
  ["a filter that reads a later sample", 10034],
  ["a filter whose forward pass is pinned to one sample", 45404],
  ["a last sheet whose links read headings", 45054],
  ["one odd threshold among epochs with gaps", 45081],
])("%s is neither passed nor harmed", async (_, seed) => {
  expect(["passed", "harmed"]).not.toContain((await trial(seed, 1, varied))!.outcome);
});

test.each([
  ["a shown loss against a number", 1000049],
  ["an example's sum that was deleted", 1000099],
  ["a shown error against a complement", 1000121],
  ["a delta that cancels to 0", 1000132],
  ["a deleted delta that three gradients read", 1000236],
  ["an output of a number, under a Huber loss", 1000489],
  ["a hidden unit of a number", 1000560],
  ["a gradient that is only its input", 1000688],
  ["a total that counts one output twice", 1002466],
  ["an error that has lost its output", 1002526],
  ["two weights exchanged in a sum", 1003101],
  ["two activations exchanged in a sum", 1200342],
  ["a total with one part squared", 1200623],
  ["an activation that spoils its whole layer's gradients", 1200790],
])("%s is neither passed nor harmed", async (_, seed) => {
  expect(["passed", "harmed"]).not.toContain((await trial(seed, 1, generated, mutateWidely))!.outcome);
});

test.each([
  ["a last update that was deleted", 1200035],
  ["a slope that is wrong from the second iteration on", 1200495],
  ["a gradient that is wrong from the second block on", 1200502],
])("%s is placed", async (_, seed) => {
  expect(await trial(seed, 1, generated, mutateWidely)).toMatchObject({ outcome: "placed" });
});

test.each([
  ["a filter that squares an input", 40274],
  ["a perceptron that negates a weight", 40311],
  ["an update that adds its tolerance", 40376],
  ["an update that has 1 for its gradient", 42212],
  ["an error against 1, which leaves only decibels for a loss", 42224],
  ["an error against a complement", 42636],
  ["two references exchanged in an expanded square", 43003],
  ["a plain function that lost a variable", 43338],
  ["an error that takes its target from itself", 46498],
])("%s is neither passed nor harmed", async (_, seed) => {
  expect(["passed", "harmed"]).not.toContain((await trial(seed, 1, varied, mutateWidely))!.outcome);
});

test.each([
  ["a half typed over an output in its slope", "momentum-across", 3161, mutateWidely],
  ["a first velocity typed over", "momentum-across", 3093, mutateWidely],
  ["the rate's value typed over an input", "xor-in-sheets", 3890, mutateWidely],
  ["an update that reads a later weight, through 24 rows", "rmsprop-with-accuracy", 3775, mutateWidely],
  ["an error that cancels in the last rows", "relative-errors", 3083, mutateWidely],
  ["a loss that loses its output half-way", "loss-curve", 3094, mutateWidely],
  ["a number for the output in a logarithm", "xor-in-sheets", 6212, mutateWidely],
  ["a number in one branch of a leaky unit", "diagram-with-test-input", 6368, mutateWidely],
  ["one update with no rate", "recurrent", 3327, mutateWidely],
  ["an old weight that is #REF!", "adaline-with-lookups", 1269, mutate],
  ["a pinned target that a side column still reads", "relative-errors", 1995, mutate],
  ["a shown loss with #REF! for its targets", "xor-in-matrices", 1077, mutate],
  ["#N/A for the loss, on another sheet than the weights", "a-sheet-for-each-pass", 1087, mutate],
])("%s is neither passed nor harmed", async (_, name, seed, edit) => {
  const { outcome } = (await trial(seed, 1, () => subjectIn(`cluttered/${name}.xlsx`), edit))!;
  expect(["passed", "harmed"]).not.toContain(outcome);
});

test("a right correction is withheld while a whole layer's gradients are wrong too", async () => {
  expect(["passed", "harmed"]).not.toContain((await trial(1830094, 3))!.outcome);
});

test("a stray term is not corrected to a term of 0", async () => {
  expect(await trial(1840336, 1, generated, mutateWidely)).toMatchObject({ isCorrected: false });
});

test("text over the output after the last update is not passed", async () => {
  expect(["passed", "harmed"]).not.toContain((await trial(1700476, 1))!.outcome);
});

test(
  "two or three edits are never passed, and never harmed",
  async () => {
    expect(storiesOf(await trials(1000, count / 4, (seed) => 2 + (seed % 2)), "passed", "harmed")).toEqual([]);
  },
  6_000 * count,
);

test(
  "an edit to a varied workbook is never harmed, passed or misplaced",
  async () => {
    const results = await trials(0, count, () => 1, varied);
    expect(storiesOf(results, "passed", "harmed", "misplaced")).toEqual([]);
  },
  6_000 * count,
);

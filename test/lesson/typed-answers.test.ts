import { addExercise, lessonOnSheet } from "../../src/actions/exercise";
import { checkIteration } from "../../src/actions/iteration";
import { seededRandom } from "../../src/core/random";
import { variantsOf } from "../../src/lesson/exercise/variant";
import { givenValues } from "../../src/lesson/lesson";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { preset } from "../../src/lesson/presets/presets";
import { markSheet } from "../../src/marking/mark";
import { createEmbedded } from "../support/hosts";
import { HAND_WORKED_PRESETS } from "../support/presets";
import { handle } from "../support/sheets";
import { each, keyOf, rounded, typingInto, workThrough } from "./hand-worker";

const STUDENTS = Number(process.env.STUDENTS ?? 1);
const DECIMALS = [1, 2, 3];
const CASES = HAND_WORKED_PRESETS.flatMap((name) =>
  (name === "deep-regression" ? [3] : DECIMALS).map((decimals) => [name, decimals]),
);

function classOf(name, decimals, changes = {}) {
  const options = { mode: "assessed", tolerance: 10 ** -decimals, seed: 4, ...changes };
  const variants = variantsOf(buildLesson({ recipe: preset(name) }), new Array(12).fill(""), options);
  const key = keyOf(variants);
  const students = variants.slice(0, STUDENTS).map(({ lesson }) => {
    const type = typingInto(lesson);
    const mark = (answers) => {
      const marks = markSheet(type(answers), key);
      return { ...marks, lost: marks.blocks.filter(({ outcome }) => outcome === "wrong" || outcome === "blank") };
    };
    return { lesson, mark };
  });
  return { students, classmate: variants.at(-1).lesson, blanks: key.design.exercise.blanks };
}

/** Ways to fill a sheet with no arithmetic on its own numbers, by name. */
function noWorkStrategies(lesson, decimals, outsider, random) {
  const givens = givenValues(lesson);
  const shapes = workThrough(lesson);
  const oldWeights = (name) => givens.get(name.replace(/_new$/, ""));
  const fill = (entry) =>
    Object.fromEntries(
      Object.entries(shapes).map(([name, values]) => [name, each(values, (_, i, j) => entry(name, i, j))]),
    );
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const noise = (size) => Number((size * (2 * random() - 1)).toFixed(decimals));
  const zeroNetwork = lesson.network.layers.map((layer) => ({
    ...layer,
    weights: each(layer.weights, () => 0),
    bias: layer.bias?.map(() => 0),
  }));
  const bases = {
    ...Object.fromEntries([0, 1, 0.5, 0.25, 0.2, 0.001].map((value) => [`all ${value}`, fill(() => value)])),
    "likely values": fill((name) => (/^slope/.test(name) ? 0.25 : /^(output|hidden_act)/.test(name) ? 0.5 : 0)),
    "output is the target": fill((name, i, j) => (name === "output" ? lesson.examples.target[i][j] : 0)),
    "as if the weights were 0": workThrough(
      { ...lesson, network: { ...lesson.network, layers: zeroNetwork } },
      rounded(decimals),
    ),
    // At one decimal, another network's answers can fit these weights too.
    ...(decimals > 1 && { "another set's answers": workThrough(outsider, rounded(decimals)) }),
    noise: fill(() => noise(1)),
    "faint noise": fill(() => noise(3 * 10 ** -decimals)),
    "noise, then zeros": fill((name) => (/^(delta|error_hidden|slope)/.test(name) ? 0 : noise(1))),
  };
  for (let i = 0; i < 4; i++) {
    const constants = Object.fromEntries(Object.keys(shapes).map((name) => [name, pick([0, 0, 1, 0.5, 0.1, -1])]));
    bases[`a constant in each block ${i}`] = fill((name) => constants[name]);
  }
  return Object.entries(bases).flatMap(([name, answers]) => [
    [name, answers],
    [
      `${name}, old weights`,
      Object.fromEntries(Object.entries(answers).map(([block, values]) => [block, oldWeights(block) ?? values])),
    ],
  ]);
}

describe.each(CASES)("%s, to %i decimals", (name, decimals) => {
  let set;
  beforeAll(() => (set = classOf(name, decimals)));

  test("no strategy without working earns more than 1", () => {
    const { classmate: outsider } = classOf(name, decimals, { seed: 5 });
    const random = seededRandom(decimals);
    const overpaid = set.students.flatMap(({ lesson, mark }, i) =>
      [
        ...noWorkStrategies(lesson, decimals, outsider, random),
        ["a classmate's", workThrough(set.classmate, rounded(decimals))],
      ]
        .map(([strategy, answers]) => [
          i,
          strategy,
          mark(answers)
            .blocks.filter(({ outcome }) => outcome !== "wrong")
            .map(({ block }) => block),
        ])
        .filter(([, , earned]) => earned.length > 1),
    );
    expect(overpaid).toEqual([]);
  });

  test("honest working gets full marks, whether it is rounded at each step or only when written down", () => {
    for (const { lesson, mark } of set.students) {
      const exact = Object.entries(workThrough(lesson));
      const roundedLast = Object.fromEntries(exact.map(([block, values]) => [block, rounded(decimals)(block, values)]));
      for (const answers of [workThrough(lesson, rounded(decimals)), roundedLast])
        expect(mark(answers)).toMatchObject({ lost: [], copiedFrom: undefined, notes: [] });
    }
  });

  // At one decimal, small deltas round to 0 and take their slips and updates with them.
  if (decimals === 1) return;

  test("one slip in honest working costs one mark", () => {
    const slips = {
      "one cell": (values) =>
        each(values, (value, i, j) => value + (i + j === 0 ? 0.3 + 3 * 10 ** -decimals + Math.abs(value) / 100 : 0)),
      sign: (values) => each(values, (value) => -value),
    };
    const misjudged = set.students.flatMap(({ lesson, mark }, i) =>
      set.blanks.flatMap((block) =>
        Object.entries(slips).flatMap(([kind, slip]) => {
          if (kind === "sign" && !/^(error|delta)/.test(block)) return [];
          const write = (at, values) => rounded(decimals)(at, at === block ? slip(values) : values);
          const { lost, copiedFrom } = mark(workThrough(lesson, write));
          return lost.length === 1 && lost[0].block === block && !copiedFrom
            ? []
            : { student: i, block, kind, lost, copiedFrom };
        }),
      ),
    );
    expect(misjudged).toEqual([]);
  });

  test("weights left as they were lose their own mark", () => {
    for (const { lesson, mark } of set.students) {
      for (const block of set.blanks.filter((blank) => blank.endsWith("_new"))) {
        const answers = {
          ...workThrough(lesson, rounded(decimals)),
          [block]: givenValues(lesson).get(block.slice(0, -4)),
        };
        expect(mark(answers).mistakes).toEqual([`${block}: no update`]);
      }
    }
  });
});

test.each(HAND_WORKED_PRESETS)(
  "on %s, a classmate's values are flagged as theirs, even with a slip of their own",
  (name) => {
    const { students, classmate, blanks } = classOf(name, 3);
    const slipped = (block, values) =>
      rounded(3)(block, block === blanks[0] ? each(values, (value) => value * 1.1) : values);
    for (const write of [rounded(3), slipped])
      expect(students[0].mark(workThrough(classmate, write)).copiedFrom).toBe(classmate.exercise.variant);
  },
);

test("an update smaller than the tolerance is judged by its change, to the digits that the student keeps", () => {
  const exercise = {
    mode: "assessed",
    blanks: ["delta_hidden_activations", "W_h_new"],
    tolerance: 0.001,
    variant: "A-1",
  };
  const lesson = { ...buildLesson({ recipe: preset("mazur") }), exercise };
  const mistakesIn = (answers) => markSheet(typingInto(lesson)(answers), keyOf([{ student: "", lesson }])).mistakes;
  const W_h_new = lesson.network.layers[0].weights;
  expect(mistakesIn({ ...workThrough(lesson, rounded(5)), W_h_new })).toEqual(["W_h_new: no update"]);
  expect(mistakesIn({ W_h_new })).toEqual(["W_h_new: no update"]);
  expect(mistakesIn(workThrough(lesson, rounded(5)))).toEqual([]);
  // Mazur's own step is under 0.0005, so it does not show at three decimals.
  const coarse = { ...workThrough(lesson, rounded(3)), W_h_new };
  expect(mistakesIn(coarse)).toEqual([]);
});

test("the check of a practice exercise credits what the marks do", async () => {
  const host = await createEmbedded();
  const options = { mode: "practice", tolerance: 0.001, seed: 1 };
  const sheet = handle(host, await addExercise(host.workbook, buildLesson({ recipe: preset("mazur") }), options));
  const lesson = await lessonOnSheet(host.workbook, sheet.id);
  const rightAfter = async (answers) => {
    for (const [block, values] of Object.entries(answers)) await sheet.fill(block, (i, j) => values[i][j]);
    return (await checkIteration(host.workbook)).blocks.filter(
      ({ block, status }) => status === "right" && block in answers,
    ).length;
  };
  const strategies = Object.fromEntries(noWorkStrategies(lesson, 3, lesson, seededRandom(1)));
  expect(await rightAfter(strategies["output is the target, old weights"])).toBe(0);
  expect(await rightAfter(workThrough(lesson, rounded(3)))).toBe(13);
  const slip = (block, values) =>
    rounded(3)(block, block === "w_output" ? each(values, (value) => value + 0.2) : values);
  expect(await rightAfter(workThrough(lesson, slip))).toBe(12);
});

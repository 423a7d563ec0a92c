import fc from "fast-check";
import { checkIteration } from "../../src/actions/iteration";
import { generateText, selectedText } from "../../src/actions/language";
import { stepSheet } from "../../src/actions/macro";
import { repair } from "../../src/actions/repair";
import { explainSelection } from "../../src/actions/tutor";
import { maximum } from "../../src/core/matrix";
import { seededRandom } from "../../src/core/random";
import { runToEnd } from "../../src/core/task";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { buildLesson } from "../../src/lesson/presets/build-lesson";
import { preset } from "../../src/lesson/presets/presets";
import { withText } from "../../src/lesson/presets/text-recipe";
import { bigramLoss } from "../../src/lesson/text/bigram";
import { readCorpus } from "../../src/lesson/text/corpus";
import { nextProbabilities, readPrompt, writeOn, writtenOut } from "../../src/lesson/text/generate";
import { inTwoDimensions } from "../../src/lesson/text/projection";
import { heldOutLoss } from "../../src/network/reference";
import { runMacro } from "../../src/training/macro";
import { expectClose } from "../support/close";
import { createEmbedded } from "../support/hosts";
import { withSheet } from "../support/sheets";

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const tokensOf = (text, unit = "words") => readCorpus(text, unit, 1).vocabulary.tokens;
const onText = (text, unit?) => ({ recipe: withText(preset("language-model"), text, unit) });

function modelOf(lesson, layers = lesson.network.layers) {
  return { vocabulary: lesson.labels.vocabulary, layers, steps: lesson.examples.input[0].length };
}

function trained(name, seed) {
  const lesson = buildLesson({ recipe: preset(name), seed });
  const { layers } = runToEnd(runMacro({ ...lesson, heldOut: undefined, iterations: preset(name).iterations }));
  return { lesson, layers, model: modelOf(lesson, layers) };
}

describe("a text", () => {
  test("gives rows in which each target is the next token, and 0 pads", () => {
    const { vocabulary, examples } = readCorpus("\uFEFFThe cat saw Tom.\r\n\r\n  so the\u00A0cat ", "words", 1);
    expect(vocabulary.tokens).toEqual(["¶", "the", "cat", "saw", "Tom", ".", "so"]);
    expect(examples.input.map((row, i) => `${row} ${examples.target[i]}`).sort()).toEqual([
      "1,2,3,4,5,6 2,3,4,5,6,1",
      "1,7,2,3,0,0 7,2,3,1,0,0",
    ]);
  });

  test("is split in any script, and keeps its signs", () => {
    expect(tokensOf("我喜欢猫")).toEqual(["¶", "我", "喜欢", "猫"]);
    expect(tokensOf("2+3=5, don’t")).toEqual(["¶", "2", "+", "3", "=", "5", ",", "don't"]);
    expect(tokensOf("Ae\u0301 a", "letters")).toEqual(["¶", "a", "é", "␣"]);
  });

  test("holds out no sentence that is also trained on, and no token's last use", () => {
    const sentence = fc.array(fc.constantFrom(..."abcdefghijklmnop"), { minLength: 1, maxLength: 2 });
    fc.assert(
      fc.property(fc.array(sentence, { minLength: 30, maxLength: 80 }), (sentences) => {
        const { examples, heldOut } = readCorpus(sentences.map((words) => words.join(" ")).join("\n"), "words", 1);
        const held = heldOut?.input ?? [];
        expect(examples.input.length + held.length).toBe(sentences.length);
        for (const row of held) expect(examples.input).not.toContainEqual(row);
        expect(examples.input.flat()).toEqual(expect.arrayContaining(held.flat().filter(Boolean)));
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  test("is refused with what fits, and that does fit", () => {
    const lines = Array.from({ length: 400 }, (_, i) => `the w${i}`);
    expect(() => tokensOf(lines.join("\n"))).toThrow(
      "more than the 250 different words that a sheet takes with sentences of 2. Its first 249 sentences fit.",
    );
    expect(tokensOf(lines.slice(0, 249).join("\n"))).toHaveLength(251);
    expect(() => tokensOf("a b\n".repeat(6000))).toThrow("Its first 5,000 sentences fit.");
    expect(() => tokensOf(`a\n${"so ".repeat(31)}`)).toThrow(/^Line 2, .* 31 words and marks\. 30 fit/);
    const long = [`${"the ".repeat(29)}w0`, ...lines];
    expect(() => tokensOf(long.join("\n"))).toThrow(
      "128 different words that a sheet takes with sentences of 30. Its first 128 s",
    );
    expect(buildLesson(onText(long.slice(0, 128).join("\n"))).labels.vocabulary.tokens).toHaveLength(129);
    expect(() => tokensOf(" \n")).toThrow("The text is empty");
    expect(readCorpus("It was a fine day. ".repeat(9), "words", 1).examples.input).toHaveLength(9);
  });

  test("can come from cells", async () => {
    const { workbook, user } = await createEmbedded();
    user.addSheet("Text", [
      ["one cat", "sat"],
      ["=dogs", 2],
    ]);
    expect(await selectedText(workbook)).toBe("one cat sat\n=dogs 2");
  });
});

test("the bigram's loss is the one worked by hand", () => {
  // After 1 come 2, 2 and 3. The unigrams of 2 and 3 are 3/6 and 2/6.
  const training = { input: [[1], [1], [1]], target: [[2], [2], [3]] };
  const heldOut = { input: [[1, 2, 0]], target: [[2, 3, 0]] };
  expect(bigramLoss(training, heldOut, 3)).toBeCloseTo(-(Math.log((2 + 2 * 0.5) / 5) + Math.log(1 / 3)) / 2, 12);
});

test("points in a tilted plane keep their distances when projected", () => {
  const points = [1, -2, 4, 0].map((a, i) => [a + i * i, a - i * i, a, 3]);
  const distances = (rows) => rows.map((a) => rows.map((b) => Math.hypot(...a.map((value, i) => value - b[i]))));
  expectClose(distances(inTwoDimensions(points)), distances(points), 1e-9);
});

describe("a prompt", () => {
  const TEXT = 'the baker said "no"\nTom = 2 * a?\ndon\'t bake TRUE ~ 007\n我喜欢猫\nο δρόμος';
  const { vocabulary } = readCorpus(TEXT, "words", 1);

  test.each([
    ["  THE\u00A0Baker ", ["the", "baker"], []],
    ["the bakery", ["the", undefined], ["bakery"]],
    ["thebaker", [undefined], ["thebaker"]],
    ['tom=2*a? "no', ["Tom", "=", "2", "*", "a", "?", '"', "no"], []],
    ["b*", [undefined, "*"], ["b"]],
    ["我喜欢狗猫", ["我", "喜欢", undefined, "猫"], ["狗"]],
    ["ΔΡΌΜΟΣ don’t", ["δρόμος", "don't"], []],
  ])("%s is split by the vocabulary", (prompt, tokens, unknown) => {
    const read = readPrompt(prompt, vocabulary, 8);
    expect([read.numbers.map((number) => vocabulary.tokens[number - 1]), read.unknown]).toEqual([tokens, unknown]);
  });

  test.each([
    [
      "words",
      TEXT,
      ['=2*A? "no', "我喜欢狗猫 ΔΡΌΜΟΣ", "", "007", "true don’t ~ b* bakery", "said the baker the baker the baker"],
    ],
    ["letters", "ab c\nC=a*", ["Ab ", " c=z*", "", "abcabc"]],
  ])("in %s gives the reference's probabilities by formulas", async (unit, text, prompts) => {
    const model = modelOf(buildLesson(onText(text, unit)));
    const { sheet } = await withSheet(onText(text, unit));
    await sheet.type("temperature", 0.5);
    for (const prompt of prompts) {
      await sheet.type("prompt", prompt);
      const { numbers, unknown, isCut } = readPrompt(prompt, model.vocabulary, model.steps - 1);
      const expected = nextProbabilities(model, numbers, 0.5);
      expectClose((await sheet.values("next_probabilities")).flat(), expected, 1e-9);
      expect(await sheet.number("next_word")).toBe(model.vocabulary.tokens[expected.indexOf(maximum(expected))]);
      const note = String((await sheet.number("prompt_note")) ?? "");
      expect([note.match(/(?<=“).*?(?=”)/g) ?? [], note.includes("only the last")]).toEqual([unknown, isCut]);
    }
  });
});

test("language-model ends unseen sentences rightly, and beats the bigram, on at least 9 seeds of 10", () => {
  const learnt = SEEDS.filter((seed) => {
    const { lesson, layers, model } = trained("language-model", seed);
    const endsRightly = lesson.heldOut.input.every((row) => {
      const numbers = row.slice(1).filter(Boolean);
      const [start, whole] = [numbers.slice(0, -1), numbers].map((some) => writtenOut("", some, model.vocabulary));
      return writeOn(model, start, 0, seededRandom(1)) === whole;
    });
    const baseline = bigramLoss(lesson.examples, lesson.heldOut, model.vocabulary.tokens.length);
    return endsRightly && heldOutLoss({ ...lesson.network, layers }, lesson.heldOut) < baseline;
  });
  expect(learnt.length).toBeGreaterThanOrEqual(9);
});

test("in embedding, each word ends nearer to all of its kind than to any other, on at least 9 seeds of 10", () => {
  const kinds = [
    ["cats", "dogs", "owls"],
    ["eat", "like"],
    ["fish", "meat"],
  ];
  const clustered = SEEDS.filter((seed) => {
    const { layers, model } = trained("embedding", seed);
    const at = (word) => layers[0].weights[model.vocabulary.tokens.indexOf(word)];
    const distances = (word, others) => others.map((other) => Math.hypot(...at(word).map((x, i) => x - at(other)[i])));
    return kinds.every((kind) => {
      const others = kinds.flat().filter((word) => !kind.includes(word));
      return kind.every((word) => Math.max(...distances(word, kind)) < Math.min(...distances(word, others)));
    });
  });
  expect(clustered.length).toBeGreaterThanOrEqual(9);
});

test("in embedding, a step changes only the rows of its sentence, and the tutor names their words", async () => {
  const { workbook, sheet, user } = await withSheet("embedding");
  const [[used], before, tokens] = await Promise.all(["input", "W_h", "vocabulary"].map(sheet.values));
  const sentenceAt = async (...place: [string, number, number]) => {
    user.select(sheet.id, await sheet.cell(...place));
    return (await explainSelection(workbook)).sentence;
  };
  const second = tokens[Number(used[1]) - 1][0];
  expect(await sentenceAt("output", 1, 2)).toContain(`Its row is for “${second}”, and its column for “${tokens[2]}”.`);
  expect(await sentenceAt("input", 0, 1)).toContain(`stands for “${second}”`);
  expect(user.value(sheet.id, await sheet.cell("tokens_h", 1, -1))).toBe(second);

  await stepSheet(workbook, sheet.id);
  const changed = (await sheet.values("W_h")).flatMap((row, i) => (String(row) === String(before[i]) ? [] : i + 1));
  expect(changed).toEqual(used.toSorted());
});

test("a block under labels that are formulas gets its lost name back, and a saved file writes the same text", async () => {
  const { workbook, sheet, user } = await withSheet(onText("a cat sat\nthe dog ran off"));
  const name = "scores_head1_h_2_2";
  const area = await sheet.area(name);
  user.deleteName(sheet.id, name);
  await repair(workbook, sheet.id, name);
  expect([await sheet.area(name), (await checkIteration(workbook, sheet.id)).findings]).toEqual([area, []]);

  const file = openXlsx(await workbook.toXlsx(), "saved.xlsx");
  const [{ id }] = await file.listSheets();
  const request = { prompt: "The cow", temperature: 1, seed: 3 };
  const generated = await generateText(workbook, sheet.id, request);
  expect(generated.unknown).toEqual(["cow"]);
  expect(await generateText(file, id, request)).toEqual(generated);
  expect(await generateText(file, id, { ...request, seed: 4 })).not.toEqual(generated);
});

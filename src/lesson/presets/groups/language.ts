import type { PresetGroup } from "../recipe";

/** Every way of taking one phrase from each list. */
function sentences(...lists: string[][]): string[] {
  return lists.reduce((starts, list) => starts.flatMap((start) => list.map((phrase) => `${start} ${phrase}`)));
}

const MEALS = Object.entries({ cat: "fish", dog: "meat", cow: "hay", hen: "corn", owl: "mice" }).flatMap(
  ([animal, food]) =>
    sentences(
      [`the ${animal}`],
      ["ran", "went", "came"],
      ["for", "out for", "in for", "home for", "back for", "back in for", "back out for", "back home for"],
      [food],
    ),
);

const LOOKUP =
  "Each word is a row of W_h: two numbers, which are its place on the chart. Looking a word up is a product with " +
  "a one-hot row, so only this sentence's words have a gradient, and only their rows change.";
const TRANSFORMER =
  "A transformer reads a sentence, and at each step guesses what comes next. ¶ marks the start and the end. " +
  "Each head mixes in what came earlier, by the shares in its heat map.";

export const LANGUAGE = {
  title: "Language",
  presets: {
    embedding: {
      sheetName: "Embedding",
      title: "Like words drift together",
      explanation:
        `${LOOKUP} The network guesses each next word, and ¶ marks a sentence's start and end. Train it: ` +
        "the animals, the verbs and the foods form three clusters, though nothing says which is which.",
      point: [{ kind: "sentence" }, { kind: "embeddings" }],
      iterations: 1000,
      text: {
        sentences: sentences(["cats", "dogs", "owls"], ["eat", "like"], ["fish", "meat"]).join("\n"),
        unit: "words",
        explanation: `${LOOKUP} The network guesses each next word. Train it, and words with like followers drift together.`,
      },
      spec: {
        layers: [
          { kind: "embedding", units: 2 },
          { activation: "softmax", eachStep: true, bias: false },
        ],
        loss: "cross-entropy",
        reduction: "mean",
        batchSize: 1,
        learningRate: 0.5,
      },
    },
    "language-model": {
      sheetName: "Language model",
      title: "A transformer learns sentences",
      explanation:
        `${TRANSFORMER} Here the food depends on the animal, which counting pairs of words can't tell. ` +
        "Train it, and it ends sentences that it has never seen.",
      point: [
        { kind: "prompt" },
        { kind: "sentence" },
        { kind: "heatMap", block: "attention_head1_h_2_2", title: "Where head 1 looks" },
        { kind: "heatMap", block: "attention_head2_h_2_2", title: "Where head 2 looks" },
      ],
      iterations: 8000,
      text: { sentences: MEALS.join("\n"), unit: "words", explanation: `${TRANSFORMER} Train it, then try a prompt.` },
      spec: {
        layers: [
          { kind: "embedding", units: 8, positions: true },
          {
            kind: "residual",
            layers: [
              { kind: "normalization" },
              { kind: "attention", units: 8, heads: 2, causal: true, projection: true },
            ],
          },
          {
            kind: "residual",
            layers: [
              { kind: "normalization" },
              { activation: "gelu", units: 16, eachStep: true },
              { activation: "linear", units: 8, eachStep: true },
            ],
          },
          { activation: "softmax", eachStep: true },
        ],
        loss: "cross-entropy",
        reduction: "mean",
        optimizer: "adam",
        batchSize: 1,
        learningRate: 0.003,
      },
    },
  },
} satisfies PresetGroup;

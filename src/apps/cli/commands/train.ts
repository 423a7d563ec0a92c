import { InvalidArgumentError, Option } from "commander";
import { train, type TrainOptions, type TrainResult } from "../../..";
import { typedAmount } from "../../../actions/amounts";
import { ACTIVATION_NAMES, FIT_OPTIMIZERS, suitsHiddenLayer } from "../../../actions/choices";
import type { CommandDefinition } from "../command";
import { assertWritable, printResult, writeOutput } from "../files";
import { extensionOf, type Flags, ifGiven, tableAt } from "../inputs";
import { printable, say } from "../messages";
import * as shared from "../options";
import { LISTENERS } from "../remedies";

const MOST_TERMS = 30;
const { list, number, whole } = shared;
const HIDDEN_ACTIVATIONS: string[] = ACTIVATION_NAMES.filter(suitsHiddenLayer);

function activations(text: string): string[] {
  if (list(text).every((name) => HIDDEN_ACTIVATIONS.includes(name))) return list(text);
  throw new InvalidArgumentError(`Allowed choices are ${HIDDEN_ACTIVATIONS.join(", ")}.`);
}

function cost(text: string): number {
  const amount = typedAmount(text);
  if (amount === undefined) throw new InvalidArgumentError("It must be an amount, such as 100 or 1,000.");
  return amount;
}

const decisionOptions = [
  new Option("--cost-missed <amount>", "for two classes: the cost of passing over a row to act on").argParser(cost),
  new Option("--cost-false-alarm <amount>", "the cost of acting on another row").argParser(cost),
  new Option("--positive <class>", "the class to act on (default: a yes, or else the rarer)"),
  new Option("--fill-blanks", "also predict the rows that have no target, on a sheet of their own"),
];

const expertOptions = [
  shared.hiddenOption(),
  new Option("--activation <names>", `for those layers: ${HIDDEN_ACTIVATIONS.join(", ")} (default: tanh)`).argParser(
    activations,
  ),
  new Option("--optimizer <name>", "how the weights are moved").choices(FIT_OPTIMIZERS),
  shared.rateOption(),
  new Option("--batch-size <rows>", "the rows in each step").argParser(whole(1)),
  new Option("--epochs <n>", "the passes over the rows").argParser(whole(1)),
  new Option("--weight-decay <amount>", "how hard the weights are pulled towards 0").argParser(number),
  shared.yesOrNoOption("--transform", "whether to take logarithms of skewed columns"),
  new Option("--class-weights <weights>", "balanced, or one number for each class").argParser((text) =>
    text === "balanced" ? text : list(text).map(number),
  ),
  new Option("--group <column>", "keep rows that share a value of this column together"),
  new Option("--time <column>", "test on the latest rows by this column"),
  new Option("--split <how>", "split at random, despite groups or dates").choices(["random"]),
  new Option("--held-out <share>", "the share of rows to judge by, in place of cross-validation").argParser(number),
  new Option("--train-rows <n>", "train on the first n rows, and judge by the rest").argParser(whole(1)),
  new Option("--from <model>", "train this saved model further"),
  shared.modelSheetOption(),
];

async function reportLines(report: TrainResult["report"], couldFillBlanks: boolean): Promise<string[]> {
  const { verdict, warnings, dropped, columns, coefficients } = report;
  const { coefficientSentence, decisionSentences, rounded, secondLookSentences } =
    await import("../../../actions/train");
  const offersBlanks = couldFillBlanks && dropped.some(({ reason }) => reason === "no target");
  const { describeDropped } = await import("../../../actions/table");
  return [
    ...verdict.sentences,
    ...(["random", "first"].includes(verdict.split.kind)
      ? []
      : ["To split another way, use --group, --time or --split random."]),
    ...decisionSentences(report),
    ...warnings.map(({ message }) => `Note: ${message}`),
    ...columns.filter(({ role }) => role === "ignored").map(({ name, treatment }) => `Column "${name}": ${treatment}.`),
    ...dropped.map(describeDropped),
    ...(offersBlanks ? ["To predict the rows with no target, add --fill-blanks."] : []),
    ...secondLookSentences(report),
    ...(coefficients ? [coefficientSentence(coefficients)] : []),
    ...(coefficients && coefficients.outputs.length === 1 && coefficients.terms.length <= MOST_TERMS
      ? coefficients.terms.map(({ term, values }) => `  ${term}: ${rounded(values[0])}`)
      : coefficients
        ? ["The report lists them."]
        : []),
  ];
}

export const trainCommand: CommandDefinition = {
  usage: "train <data>",
  description: "Train a model on a table, and write it with its report.",
  example: "train flowers.csv --target species -o model.xlsx",
  options: [
    ...shared.outputOptions("model.xlsx", "the workbook to write"),
    ...shared.readingOptions(),
    ...shared.columnOptions(),
    shared.seedOption("decides the split and the starting weights"),
    shared.jsonOption("the report"),
    ...decisionOptions.map((option) => option.helpGroup("Deciding:")),
    ...expertOptions.map((option) => option.helpGroup("Expert options (what is left out is searched for):")),
  ],
  async run(path: string, flags: Flags<TrainOptions, "from"> & { json?: boolean }) {
    extensionOf(flags.output, ["xlsx"]);
    assertWritable(flags.output, flags);
    const { bytes, report } = await train(tableAt(path), { ...flags, from: ifGiven(flags.from), ...LISTENERS });
    writeOutput(flags.output, bytes, flags);
    say(`Wrote ${flags.output}.`);
    printResult(
      flags.json
        ? JSON.stringify(report)
        : printable((await reportLines(report, !flags.fillBlanks && flags.from === undefined)).join("\n")),
    );
  },
};

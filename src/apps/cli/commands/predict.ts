import { Option } from "commander";
import { predict, type PredictOptions } from "../../..";
import type { CommandDefinition } from "../command";
import { assertWritable, writeOutput } from "../files";
import { extensionOf, fileAt, type Flags, tableAt } from "../inputs";
import { keepHeapLean } from "../lean-heap";
import { say } from "../messages";
import { modelSheetOption, number, outputOptions, readingOptions, whole } from "../options";
import { LISTENERS } from "../remedies";

export const predictCommand: CommandDefinition = {
  usage: "predict <model.xlsx> [data]",
  description: "Score a table's rows with a saved model, or forecast the next steps.",
  example: "predict model.xlsx new.csv -o scored.xlsx",
  options: [
    ...outputOptions("file", ".csv for values, or .xlsx for live formulas"),
    ...readingOptions(),
    modelSheetOption(),
    new Option("--horizon <n>", "for a series, in place of the data: forecast the next n steps").argParser(whole(1)),
    new Option("--threshold <p>", "for two classes: act from this probability up (default: the model's)").argParser(
      number,
    ),
    new Option("--range <share>", "for a number: add low and high, to hold this share of rows, such as 0.9").argParser(
      number,
    ),
    new Option("--one-column", "in an .xlsx: call the model's named function, which needs LAMBDA, with no working"),
    new Option("--ranked", "put the rows in order: the likeliest to act on first, or the largest number"),
    new Option("--reasons <k>", "add the k columns that moved each row's prediction most").argParser(whole(1)),
  ],
  async run(model: string, data: string | undefined, flags: Flags<PredictOptions>) {
    const format = extensionOf(flags.output, ["csv", "xlsx"]);
    assertWritable(flags.output, flags);
    if (format === "xlsx") await keepHeapLean();
    const { bytes } = await predict(fileAt(model), data === undefined ? undefined : tableAt(data), {
      ...flags,
      format,
      ...LISTENERS,
    });
    writeOutput(flags.output, bytes, flags);
    say(`Wrote ${flags.output}.`);
  },
};

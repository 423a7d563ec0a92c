import { evaluate, type EvaluateOptions } from "../../..";
import type { CommandDefinition } from "../command";
import { printResult } from "../files";
import { fileAt, tableAt } from "../inputs";
import { printable } from "../messages";
import { jsonOption, modelSheetOption, readingOptions } from "../options";
import { LISTENERS } from "../remedies";

const RETRAIN =
  "To retrain, run gridprop train on these rows with --from and the model's file, or on the old and new rows together.";

export const evaluateCommand: CommandDefinition = {
  usage: "evaluate <data> <model.xlsx...>",
  description: "Score saved models on newly labelled rows, beside what each promised.",
  example: "evaluate march.csv model.xlsx",
  options: [...readingOptions(), modelSheetOption(), jsonOption("the findings")],
  async run(data: string, paths: string[], flags: EvaluateOptions & { json?: boolean }) {
    const { source, models, best } = await evaluate(tableAt(data), paths.map(fileAt), { ...flags, ...LISTENERS });
    if (flags.json) return printResult(JSON.stringify({ source, models, best }));
    const paragraphs = [
      ...models.map(({ model, sentences }) => [`${model}:`, ...sentences].join("\n  ")),
      ...(best ? [best] : []),
      ...(models.some(({ status, shifted }) => status === "slipped" || shifted.length > 0) ? [RETRAIN] : []),
    ];
    printResult(printable(paragraphs.join("\n\n")));
  },
};

import { Option } from "commander";
import { solve, type SolveOptions } from "../../..";
import type { CommandDefinition } from "../command";
import { assertWritable, printResult, writeOutput } from "../files";
import { extensionOf, fileAt, type Flags } from "../inputs";
import { printable, say } from "../messages";
import { jsonOption, outputOptions, seedOption } from "../options";
import { LISTENERS } from "../remedies";

export const solveCommand: CommandDefinition = {
  usage: "solve <file.xlsx>",
  description: "Train the weights of your own sheet, by the exact slopes of its formulas.",
  example: "solve network.xlsx --loss E15 --weights E3:E13 -o trained.xlsx",
  options: [
    ...outputOptions("file.xlsx", "the same workbook, with the new weights"),
    new Option("--sheet <name>", "the sheet to train (default: the one in front, or the one with a Solver set-up)"),
    new Option("--loss <cell>", "the cell to make least (default: Solver's objective)"),
    new Option(
      "--weights <ranges>",
      "the cells to change, with commas between them (default: Solver's variables)",
    ).argParser((text, earlier?: string) => (earlier ? `${earlier},${text}` : text)),
    new Option("--goal <goal>", "minimum, maximum or a number (default: Solver's, or minimum)").argParser((text) =>
      /\d/.test(text) ? Number(text) : text,
    ),
    new Option("--non-negative", "keep each weight that has no lower bound at 0 or above"),
    new Option("--allow-negative", "allow negative weights, even if Solver's set-up keeps them at 0 or above"),
    seedOption("draws the random starts"),
    jsonOption("the result"),
  ],
  async run(path: string, flags: Flags<SolveOptions> & { json?: boolean }) {
    // A workbook with macros keeps them, and Excel opens it only under its own extension.
    extensionOf(flags.output, [/\.xlsm$/i.test(path) ? "xlsm" : "xlsx"]);
    assertWritable(flags.output, flags);
    const { bytes, ...result } = await solve(fileAt(path), { ...flags, ...LISTENERS });
    writeOutput(flags.output, bytes, flags);
    say(`Wrote ${flags.output}.`);
    printResult(flags.json ? JSON.stringify(result) : printable(result.summary));
    if (result.lossAllowingNegative !== undefined) say("Add --allow-negative to allow negative weights.");
  },
};

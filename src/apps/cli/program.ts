import { Command } from "commander";
import packageJson from "../../../package.json";
import { checkCommand } from "./commands/check";
import { deployCommand } from "./commands/deploy";
import { evaluateCommand } from "./commands/evaluate";
import { exerciseCommand } from "./commands/exercise";
import { exportCommand } from "./commands/export";
import { markCommand } from "./commands/mark";
import { predictCommand } from "./commands/predict";
import { serveCommand } from "./commands/serve";
import { sheetCommand } from "./commands/sheet";
import { solveCommand } from "./commands/solve";
import { trainCommand } from "./commands/train";
import { whatIfCommand } from "./commands/what-if";
import { withFlags } from "./remedies";

const COMMANDS = [
  sheetCommand,
  checkCommand,
  solveCommand,
  trainCommand,
  predictCommand,
  evaluateCommand,
  whatIfCommand,
  exportCommand,
  exerciseCommand,
  markCommand,
  serveCommand,
  deployCommand,
];

export function createProgram(): Command {
  const program = new Command("gridprop")
    .description("Neural networks as live spreadsheet formulas.")
    .version(packageJson.version)
    .addHelpText("after", "\nExample:\n  gridprop sheet --preset tutorial -o tutorial.xlsx")
    .showSuggestionAfterError()
    .exitOverride();
  for (const { usage, description, example, options, run } of COMMANDS) {
    const command = program.command(usage).description(description);
    for (const option of options) command.addOption(option);
    command.addHelpText("after", `\nExample:\n  gridprop ${example}`).action((...inputs) =>
      run(...(inputs as never[])).catch((error: unknown) => {
        throw withFlags(error, options);
      }),
    );
  }
  return program;
}

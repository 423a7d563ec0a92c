// Finds every network in a workbook: those that update their weights, and then single passes.
import { UserError } from "../core/errors";
import { FormulaGraph } from "../formulas/graph";
import { areasOf } from "../formulas/places";
import { recordCells } from "../formulas/recording";
import { cellsOf, type WorkbookSnapshot } from "../formulas/workbook-snapshot";
import { isActivation } from "./activations";
import { CellTape, placeKey } from "./cell-tape";
import { weighsSomething } from "./doubts";
import { type LonePass, lonePasses, untrained } from "./gradients";
import { groupedBy, type HandBuiltNetwork, type HandBuiltTraining, trainedNetworks } from "./passes";
import type { AuditChoices } from "./result";
import { type Update, Updates } from "./updates";

export const MOST_FORMULAS = 500_000;

export interface Discovery {
  trained: HandBuiltNetwork[];
  lone: (LonePass & { training: HandBuiltTraining })[];
  /** By sheet, an update that goes through an activation, and that no loss explains. */
  strays: Map<number, Update>;
  /** The cells that the user named as weights. */
  weights?: number[];
}

/** `sheets` are indexes into `workbook.sheets`. */
export function tapeOf(workbook: WorkbookSnapshot, sheets: readonly number[]): CellTape {
  const graph = new FormulaGraph(workbook);
  const cells = sheets.flatMap((sheet) => graph.formulaCells(sheet));
  if (cells.length > MOST_FORMULAS)
    throw new UserError(
      "over-limit",
      `A network is looked for among at most ${MOST_FORMULAS.toLocaleString("en-US")} formulas, and these sheets have ${cells.length.toLocaleString("en-US")}.`,
    );
  return new CellTape(graph, recordCells(graph, cells));
}

/** The nodes of the cells that `text`, a list of addresses from the user, refers to. */
export function chosenNodes(tape: CellTape, text: string, sheet: number, field: string): number[] {
  const cells = areasOf(tape.graph, text, sheet, field).flatMap((area) => cellsOf(tape.graph.clipped(area)));
  const nodes = cells.flatMap((cell) => (tape.graph.shown(cell) === null ? [] : (tape.nodeAt(cell) ?? [])));
  if (nodes.length === 0)
    throw new UserError("invalid-option", `${text} holds no number that a formula makes or reads.`, { field });
  return nodes;
}

/** The chosen loss, and its copies in the other iterations. */
function lossesLike(tape: CellTape, loss: number): number[] {
  const [own, formula] = [tape.cellOf(loss), tape.formulaOf(loss)];
  const isInLine = (node: number): boolean => {
    const cell = tape.cellOf(node);
    return cell.sheet === own.sheet
      ? cell.row === own.row || cell.column === own.column
      : placeKey({ ...cell, sheet: own.sheet }) === placeKey(own);
  };
  return [...Array(tape.size).keys()].filter(
    (node) => tape.isCell(node) && isInLine(node) && tape.formulaOf(node) === formula,
  );
}

/** Only the claims about these weights, and about the same weights in the other iterations. */
function narrowed(network: HandBuiltNetwork, weights: readonly number[]): HandBuiltNetwork[] {
  const { previous } = network.training;
  const wanted = new Set(weights);
  for (const weight of wanted) wanted.add(previous(weight) ?? weight);
  for (const pass of network.passes) {
    pass.claims = pass.claims.filter(({ weight }) => wanted.has(weight));
    for (const { result } of pass.claims) wanted.add(result);
  }
  const passes = network.passes.filter(({ claims }) => claims.length > 0);
  return passes.length > 0 ? [{ ...network, passes }] : [];
}

/** `home` is the sheet on which the chosen cells are, unless they name another. */
export function discover(tape: CellTape, sheets: readonly number[], choices: AuditChoices, home: number): Discovery {
  const losses = choices.loss ? chosenNodes(tape, choices.loss, home, "loss").map((node) => tape.source(node)) : [];
  if (losses.length > 1 || (losses.length === 1 && tape.isTyped(losses[0])))
    throw new UserError("invalid-option", `The loss must be one cell with a formula, and ${choices.loss} is not.`, {
      field: "loss",
    });
  const weights = choices.weights
    ? chosenNodes(tape, choices.weights, home, "weights").map((node) => tape.source(node))
    : undefined;
  const isChosen = losses.length > 0 || !!weights;

  const { training, networks, strays } = trainedNetworks(
    tape,
    new Updates(tape),
    losses.flatMap((loss) => lossesLike(tape, loss)),
  );
  const trained = networks
    .filter((network) => isChosen || weighsSomething(network))
    .flatMap((network) => (weights ? narrowed(network, weights) : network));

  const isTrained = new Set(
    trained.flatMap(({ passes }) =>
      passes.flatMap(({ weights: own, claims }) => [...own, ...claims.map(({ result }) => result)]),
    ),
  );
  const afterTraining = tape.descendants(isTrained, () => true);
  const single = untrained(tape);
  const nodes = [...Array(tape.size).keys()].filter((node) => !afterTraining.has(node) && single.varies(node));
  const lone = [...groupedBy(nodes, (node) => tape.cellOf(node).sheet)]
    .filter(
      ([sheet]) =>
        sheets.includes(sheet) &&
        (!isChosen || (trained.length === 0 && sheet === (losses.length > 0 ? tape.cellOf(losses[0]).sheet : home))),
    )
    .flatMap(([, own]) => lonePasses(single, own, { loss: losses[0], weights }))
    .map((pass) => ({ ...pass, training: single }));

  const isNetworkLike = ({ result, weight }: Update): boolean => {
    const working = [
      ...tape.ancestors(tape.operands(result), (node) => training.isWeight(node) || node < weight - 5000),
    ];
    return (
      working.filter(training.isWeight).length > 1 &&
      working.some((node) => training.varies(node) && isActivation(tape, node))
    );
  };
  const bySheet = groupedBy(isChosen ? [] : strays, ({ result }) => tape.cellOf(result).sheet);
  const unexplained = [...bySheet].flatMap(([sheet, own]) => {
    const update = own.slice(0, 20).find(isNetworkLike);
    return update && own.length > 1 ? [[sheet, update] as const] : [];
  });
  return { trained, lone, strays: new Map(unexplained), weights };
}

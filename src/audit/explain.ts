// Explains any cell of a hand-built sheet, and gives any cell's slope against any other.
import { type Cell, cellAddress } from "../core/cells";
import { UserError } from "../core/errors";
import { shown, term } from "../core/number-display";
import type { SheetCell } from "../formulas/workbook-snapshot";
import { isActivation } from "./activations";
import { type CellTape, inReadingOrder } from "./cell-tape";
import { axisOf, Corrections } from "./corrections";
import { isReference, tokensOf } from "./edits";
import { conventionOf, replayOf } from "./judge";
import { Naming } from "./naming";
import { chosenNodes, discover, tapeOf } from "./networks";
import type { HandBuiltNetwork, Pass } from "./passes";
import { areaOfReference } from "./references";
import type { Replay } from "./replay";
import type { AuditJob } from "./result";

export interface CellAccount {
  /** "a_h1 (K12)" */
  name: string;
  address: string;
  /** The cell's part in the network. */
  sentences: string[];
  /** The formula as it is, in the sheet's labels, and with its numbers; then the value. */
  working: string[];
  /** The cells that the formula reads, each with the partial derivative with respect to it. */
  inputs: { name: string; value: string; slope: string }[];
}

/** Spaces let a long line break between its numbers. */
const SPACED: Partial<Record<string, string>> = { "*": " × ", "+": " + ", "=": "= " };
const MOST_INPUTS = 12;
const NONE = new Map<number, number>();

function valueText(value: number): string {
  return Number.isFinite(value) ? shown(value, 6) : "an error";
}

export class HandBuiltTutor {
  private readonly tape: CellTape;
  private readonly networks: HandBuiltNetwork[];

  constructor({ workbook, sheetIds }: Pick<AuditJob, "workbook" | "sheetIds">) {
    const sheets = sheetIds.map((id) => workbook.sheets.findIndex((sheet) => sheet.id === id));
    this.tape = tapeOf(workbook, sheets);
    const { trained, lone } = discover(this.tape, sheets, {}, sheets[0]);
    this.networks = [...trained, ...lone.map(({ training, pass }) => ({ training, passes: [pass] }))];
  }

  explain(sheetId: string, place: Cell): CellAccount {
    const { tape } = this;
    const cell = { sheet: this.placeOf(sheetId), row: place.row, column: place.column };
    const node = tape.nodeAt(cell);
    const naming = this.namingFor(cell.sheet);
    const account = { name: naming.place(cell), address: naming.address(cell), working: [], inputs: [] };
    if (node === undefined) {
      const value = tape.graph.shown(cell);
      const what =
        value === null
          ? "is blank"
          : typeof value === "number"
            ? "is a number that no formula reads"
            : "holds no number";
      return { ...account, name: account.address, sentences: [`It ${what}.`] };
    }
    const reads = tape.cellsRead(node).sort((a, b) => inReadingOrder(tape.cellOf(a), tape.cellOf(b)));
    const slopes = tape.recording.tape.gradient(node, reads);
    return {
      ...account,
      sentences: this.roleOf(node, naming),
      working: this.workingOf(node, naming),
      inputs: reads.slice(0, MOST_INPUTS).map((read, index) => ({
        name: naming.node(read),
        value: valueText(tape.value(read)),
        slope: valueText(slopes[index]),
      })),
    };
  }

  /** `against` is typed by the user. Every formula between the two is followed, through any number of iterations. */
  slope(sheetId: string, place: Cell, against: string): { slope: number; sentence: string } {
    const { tape } = this;
    const cell = { sheet: this.placeOf(sheetId), row: place.row, column: place.column };
    const naming = this.namingFor(cell.sheet);
    const [node, inputs] = [tape.nodeAt(cell), chosenNodes(tape, against, cell.sheet, "against")];
    if (node === undefined)
      throw new UserError("invalid-option", `${naming.address(cell)} holds no number that a formula makes or reads.`, {
        sheet: tape.graph.workbook.sheets[cell.sheet].name,
        cell: cellAddress(cell),
      });
    if (inputs.length > 1)
      throw new UserError("invalid-option", `A slope is against one cell, and ${against} is several.`, {
        field: "against",
      });
    const behind = tape.ancestors([node], (other) => other <= inputs[0]);
    const opaque = tape.recording.unsupported.find(
      (own) =>
        tape.nodeAt(own.cell) !== inputs[0] &&
        behind.has(tape.nodeAt(own.cell) ?? -1) &&
        tape.graph.precedents(own.cell).length > 0,
    );
    if (opaque)
      throw new UserError(
        "not-allowed",
        `The slope can't be told: the formula in ${naming.address(opaque.cell)} ${opaque.reason}.`,
        { sheet: tape.graph.workbook.sheets[opaque.cell.sheet].name, cell: cellAddress(opaque.cell) },
      );
    const [slope] = tape.recording.tape.gradient(node, inputs);
    const [of, by] = [naming.node(node), naming.node(inputs[0])];
    if (!behind.has(inputs[0])) return { slope: 0, sentence: `${of} does not depend on ${by}, so its slope is 0.` };
    if (!Number.isFinite(slope + tape.value(node)))
      return { slope: NaN, sentence: `${of} has no slope against ${by}, as an error lies between them.` };
    const effect =
      slope === 0
        ? ""
        : ` A small rise in ${by} ${slope > 0 ? "raises" : "lowers"} it by ${shown(Math.abs(slope), 6)} times as much.`;
    return { slope, sentence: `The slope of ${of} against ${by} is ${valueText(slope)}.${effect}` };
  }

  private placeOf(sheetId: string): number {
    return this.tape.graph.workbook.sheets.findIndex(({ id }) => id === sheetId);
  }

  private namingFor(sheet: number): Naming {
    const network = this.networks.find(
      ({ passes: [{ terms, claims }] }) => claims.length > 0 && this.tape.cellOf(terms[0].node).sheet === sheet,
    );
    return new Naming(this.tape, sheet, network && axisOf(new Corrections(network)));
  }

  private workingOf(node: number, naming: Naming): string[] {
    const { tape } = this;
    const area = tape.areaOf(node);
    const text = tape.formulaOf(node)?.textAt(area);
    const value = `= ${valueText(tape.value(node))}`;
    if (!text) return [value];
    const spelled = (wordFor: (cell: SheetCell) => string | undefined): string =>
      tokensOf(text)
        .map((token) => {
          const read = isReference(token) ? areaOfReference(tape, token.value, area) : undefined;
          const word = read && read.rows * read.columns === 1 ? wordFor(read) : undefined;
          return word ?? SPACED[token.value] ?? token.value;
        })
        .join("");
    const numberAt = (cell: SheetCell): string | undefined => {
      const shownThere = tape.graph.shown(cell);
      return typeof shownThere === "number" ? term(shownThere) : undefined;
    };
    const plain = spelled(() => undefined);
    return [
      ...new Set([
        text,
        ...[spelled((cell) => naming.label(cell)), spelled(numberAt)].filter((line) => line !== plain),
        value,
      ]),
    ];
  }

  /** The pass that a node belongs to. An updated weight belongs to the pass that uses it, not the one that makes it. */
  private passOf(node: number): [HandBuiltNetwork, Pass] | undefined {
    const all = this.networks.flatMap((network) =>
      network.passes.map((pass): [HandBuiltNetwork, Pass] => [network, pass]),
    );
    const source = this.tape.source(node);
    return (
      all.find(([{ training }, pass]) => pass.forward.has(node) || training.owners.get(node) === pass) ??
      all.find(([, { forward, claims }]) => forward.has(source) || claims.some(({ result }) => result === source)) ??
      all.find(([{ training }, pass]) =>
        pass.claims.some(({ result }) => training.tape.cellsRead(result).includes(node)),
      )
    );
  }

  private roleOf(node: number, naming: Naming): string[] {
    const { tape } = this;
    const found = this.passOf(node);
    if (!found)
      return [tape.formulaOf(node) ? "It feeds no gradient or update that was found." : "It is a typed number."];
    const [network, pass] = found;
    const objective = pass.claims.length > 0 ? conventionOf(network, () => NONE).objective : 0;
    const replay = replayOf(network, pass, objective, NONE);
    const isMeasured = !!replay.measure("own");
    const source = tape.source(node);
    const iteration =
      network.passes.length > 1 ? ` This is pass ${network.passes.indexOf(pass) + 1} of ${network.passes.length}.` : "";
    const slopeAgainst = (other: number): string[] =>
      isMeasured
        ? [
            `The true slope of the loss against ${other === source ? "it" : naming.node(other)} is ${valueText(replay.slopeOf(other))}.`,
          ]
        : [];

    const step = replay.steps.findIndex(
      ({ gradientCell }) => gradientCell !== undefined && tape.source(gradientCell) === source,
    );
    if (step >= 0)
      return [
        `It is the gradient of ${naming.node(pass.claims[step].weight)}.${iteration}`,
        ...slopeAgainst(pass.claims[step].weight),
      ];
    const old = network.training.previous(source);
    if (old !== undefined)
      return [
        `It is a weight: ${naming.node(old)} after one update.${iteration}`,
        ...(pass.weights.has(source) ? slopeAgainst(source) : []),
      ];
    if (replay.steps.some(({ rateCell }) => rateCell === source))
      return ["It is the learning rate: each gradient is multiplied by it to make a step."];
    if (replay.forwardNodes.has(source)) {
      const isLoss = replay.objective.kind === "cells" && replay.objective.nodes.includes(source);
      return [this.forwardRole(source, replay) + iteration, ...(isLoss ? [] : slopeAgainst(source))];
    }
    const isSlopeOf = (other: number): boolean =>
      Math.abs(Math.abs(replay.slopeOf(other) / replay.valueOf(node)) - 1) < 1e-9;
    const like = isMeasured
      ? [...replay.forwardNodes].find((other) => tape.isCell(other) && replay.live.has(other) && isSlopeOf(other))
      : undefined;
    const equals =
      like === undefined
        ? []
        : [
            `It equals ${replay.slopeOf(like) * replay.valueOf(node) < 0 ? "minus " : ""}the slope of the loss against ${naming.node(like)}.`,
          ];
    return [`It is a step of the backward pass.${iteration}`, ...equals];
  }

  private forwardRole(node: number, { pass, objective, training }: Replay): string {
    const { tape } = this;
    if (objective.kind === "cells" && objective.nodes.includes(node))
      return "It is the loss, which training should lower.";
    if (training.losses.isLoss(node)) return "It is a part of the loss.";
    if (pass.claims.some(({ weight }) => weight === node)) return "It is a weight.";
    if (pass.terms.some(({ target }) => target === node)) return "It is a target: what an output should be.";
    if (!training.varies(node)) return "It is a given number, such as an input or a fixed bias.";
    if (pass.terms.some(({ output }) => output === node)) return "It is an output of the network.";
    if (
      training.losses.errorAt(node) &&
      !tape.reaches(
        pass.terms.map(({ output }) => output),
        (other) => other === node,
        node,
      )
    )
      return "It is an error: the difference between an output and its target.";
    const own = [...tape.ancestors([node], (other) => other !== node && tape.isCell(other))].filter(
      (other) => other === node || !tape.isCell(other),
    );
    if (own.some((other) => isActivation(tape, other) || ["MAX", "IF"].includes(tape.operation(other))))
      return "It is a unit's activation.";
    return own.some((other) => tape.operation(other) === "+")
      ? "It is a weighted sum, in the forward pass."
      : "It is a step of the forward pass.";
  }
}

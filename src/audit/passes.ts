// Sorts a workbook's updates into passes, each with its loss, and chains the passes into networks.
import { type CellTape, inReadingOrder } from "./cell-tape";
import { type AuditedLoss, Losses, type LossTerm } from "./losses";
import { shapeOfFormula, type Update, type Updates } from "./updates";

/** A cell that should follow from the slope of the loss against one weight. */
export interface Claim {
  kind: "update" | "gradient";
  weight: number;
  result: number;
}

/** One set of weights, taken forward to a loss and back again. */
export interface Pass {
  weights: Set<number>;
  claims: Claim[];
  terms: LossTerm[];
  objectives: AuditedLoss[];
  /** All that the loss is made from, back to the weights and the data. */
  forward: Set<number>;
}

/** What is known of a workbook's nodes, shared by all its passes. */
export interface HandBuiltTraining {
  tape: CellTape;
  /** Whether a node depends on a weight. */
  varies(node: number): boolean;
  isWeight(node: number): boolean;
  /** The weight before the update that made this one. */
  previous(weight: number): number | undefined;
  /** The first pass that calculates each node. */
  owners: Map<number, Pass>;
  losses: Losses;
  /** Cells whose formulas have been corrected on the tape, so that their recorded values are out of date. */
  corrected: Set<number>;
}

/** Passes in order, each starting from the weights that the one before leaves. */
export interface HandBuiltNetwork {
  training: HandBuiltTraining;
  passes: Pass[];
}

/** Union-find. */
export class Groups<Item> {
  private readonly parents = new Map<Item, Item>();

  root(item: Item): Item {
    let root = item;
    while (this.parents.has(root)) root = this.parents.get(root) as Item;
    if (root !== item) this.parents.set(item, root);
    return root;
  }

  join(a: Item, b: Item): void {
    const [first, second] = [this.root(a), this.root(b)];
    if (first !== second) this.parents.set(second, first);
  }
}

export function groupedBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)
      ?.push(item);
  }
  return groups;
}

export function rootsOf(objective: AuditedLoss): number[] {
  return objective.kind === "cells"
    ? objective.nodes
    : objective.errors.flatMap(({ output, target }) => [output, target]);
}

export function forwardOf({ tape, varies, isWeight }: HandBuiltTraining, roots: number[]): Set<number> {
  return tape.walk(roots, (node) => {
    if (isWeight(node)) return [];
    return varies(node) || !tape.isCell(node) ? tape.operands(node) : [tape.source(node)];
  });
}

/** The nodes that an update is calculated from, back as far as the weights and the data. */
function workingOf({ tape, varies, isWeight }: HandBuiltTraining, { result, weight }: Update): Set<number> {
  const earliest = tape.isTyped(weight) ? 0 : weight;
  return tape.ancestors(tape.operands(result), (node) => isWeight(node) || !varies(node) || node < earliest);
}

/** The differences between outputs and targets, on a sheet that goes from those straight to its gradients. */
export function errorsAmong(training: HandBuiltTraining, nodes: Iterable<number>): LossTerm[] {
  const { tape, losses } = training;
  const errors = [...nodes]
    .flatMap((node) => (tape.operation(node) === "-" && training.varies(node) ? (losses.errorAt(node) ?? []) : []))
    .filter(({ output, target }) => tape.isCell(output) && !tape.isLiteral(target as number));
  // A difference inside the forward pass, such as a weighted sum less a threshold, is not an output's error.
  const inner = forwardOf(training, [...new Set(errors.map(({ output }) => output))]);
  return errors.filter(({ node }) => !inner.has(node));
}

/** Cells outside `nodes` that read one of them. An output's error may be shown there, though no gradient reads it. */
function errorCellsOf({ tape, varies, isWeight }: HandBuiltTraining, nodes: Set<number>): number[] {
  const cells = [...nodes].filter((node) => tape.isCell(node) && varies(node) && !isWeight(tape.source(node)));
  return cells.flatMap((cell) => tape.usersOf(cell).filter((user) => tape.isCell(user) && !nodes.has(user)));
}

/** For each update, the loss terms that it works back from. */
function termsOfUpdates(training: HandBuiltTraining, updates: Update[], allTerms: LossTerm[]): Map<Update, LossTerm[]> {
  const byWeight = new Map<number, LossTerm[]>();
  for (const term of allTerms) {
    for (const node of forwardOf(training, [term.node]))
      if (training.isWeight(node))
        byWeight
          .set(node, byWeight.get(node) ?? [])
          .get(node)
          ?.push(term);
  }
  return new Map(
    updates.map((update) => {
      const working = workingOf(training, update);
      const terms = byWeight.get(update.weight) ?? [];
      const isOwn = ({ output }: LossTerm): boolean => forwardOf(training, [output]).has(update.weight);
      const used = terms.filter(({ output }) => working.has(output));
      if (terms[0]?.kind === "chosen") return [update, terms];
      const isNew = ({ output }: LossTerm): boolean => !used.some((term) => term.output === output);
      // Also take any output that the update uses the error of, but that the written loss leaves out.
      if (used.length > 0) return [update, [...used, ...errorsAmong(training, working).filter(isNew).filter(isOwn)]];
      const errors = errorsAmong(training, [...working, ...errorCellsOf(training, working)]).filter(isOwn);
      // If the error is taken from a weighted sum inside the loss's forward pass, the update is still judged by that
      // loss.
      const behindLoss = forwardOf(
        training,
        terms.map(({ output }) => output),
      );
      return [update, errors.some(({ output }) => !behindLoss.has(output)) ? errors : terms];
    }),
  );
}

function passOf(training: HandBuiltTraining, updates: Update[], allTerms: LossTerm[]): Pass {
  const { tape, losses, isWeight } = training;
  const written = allTerms.filter(({ kind }) => kind !== "error");
  const terms = (written.length > 0 ? written : allTerms).sort((a, b) => a.node - b.node);
  const objectives = losses.objectivesFor(terms);
  const forward = forwardOf(training, objectives.flatMap(rootsOf));
  const claims = updates
    .map(({ weight, result }): Claim => ({ kind: "update", weight, result }))
    .sort((a, b) => inReadingOrder(tape.cellOf(a.result), tape.cellOf(b.result)));
  const weights = new Set([...[...forward].filter(isWeight), ...claims.map(({ weight }) => weight)]);
  return { weights, claims, terms, objectives, forward };
}

/** Updates belong together if they work back from the same output, or from outputs that one loss adds up. */
function passesOf(
  training: HandBuiltTraining,
  termsByUpdate: Map<Update, LossTerm[]>,
): { passes: Pass[]; strays: Update[] } {
  const { tape, losses } = training;
  const groups = new Groups<number>();
  const known = [...termsByUpdate].filter(([, terms]) => terms.length > 0);
  for (const [, terms] of known) for (const { output } of terms) groups.join(terms[0].output, output);
  const gather = (): [Update, LossTerm[]][][] => [
    ...groupedBy(known, ([, [{ output }]]) => groups.root(output)).values(),
  ];
  const termsIn = (group: [Update, LossTerm[]][]): LossTerm[] => [...new Set(group.flatMap(([, terms]) => terms))];
  for (const group of gather()) {
    const terms = termsIn(group).filter(({ kind }) => kind !== "error");
    const [objective] = terms.length > 0 ? losses.objectivesFor(terms) : [];
    if (objective?.kind === "cells") for (const node of objective.nodes) groups.join(terms[0].output, node);
  }
  const members = gather().map((group) => ({ updates: group.map(([update]) => update), terms: termsIn(group) }));
  const byOutput = new Map(members.flatMap((member) => member.terms.map(({ output }) => [output, member] as const)));
  // A slip can cut a weight off from the loss. Its update still joins a pass whose updates have the same form of
  // formula.
  const strays = [...termsByUpdate.keys()].filter((update) => {
    if (termsByUpdate.get(update)?.length) return false;
    const working = tape.ancestors(
      tape.operands(update.result),
      (node) => training.isWeight(node) || !training.varies(node),
    );
    const member = [...working].map((node) => byOutput.get(node)).find((found) => found);
    const shape = shapeOfFormula(tape, update.result);
    if (!member?.updates.some(({ result }) => shapeOfFormula(tape, result) === shape)) return true;
    member.updates.push(update);
    return false;
  });
  const passes = members.map(({ updates, terms }) => passOf(training, updates, terms));
  return { passes: passes.filter(({ objectives }) => objectives.length > 0), strays };
}

export function claimNodes(training: HandBuiltTraining, pass: Pass): void {
  const { tape, owners, varies, isWeight } = training;
  const isOutside = (node: number): boolean => !varies(node) || isWeight(node) || owners.has(node);
  const roots = [
    ...pass.forward,
    ...pass.claims.flatMap(({ kind, result }) => (kind === "update" ? tape.operands(result) : result)),
  ];
  for (const node of tape.ancestors(roots, isOutside))
    if (!isOutside(node) && !isWeight(tape.source(node))) owners.set(node, pass);
}

/** `chosenLosses` are cells to take as the losses, whatever their form. `strays` are updates that no loss explains. */
export function trainedNetworks(
  tape: CellTape,
  updates: Updates,
  chosenLosses: readonly number[],
): { training: HandBuiltTraining; networks: HandBuiltNetwork[]; strays: Update[] } {
  const generations = updates.generations();
  const isWeight = (node: number): boolean => updates.has(node);
  const training: HandBuiltTraining = {
    tape,
    isWeight,
    varies: (node) => generations[node] >= 0,
    previous: (weight) => updates.byResult.get(weight)?.weight,
    owners: new Map(),
    corrected: new Set(),
    losses: new Losses(tape, generations, isWeight),
  };
  const chosen = chosenLosses.map((node): LossTerm => ({ node, kind: "chosen", output: node }));
  const terms = chosen.length > 0 ? chosen : [...training.losses.terms.values()];
  const { passes, strays } = passesOf(training, termsOfUpdates(training, [...updates.byResult.values()], terms));
  const depthOf = ({ terms: [{ output }] }: Pass): number => tape.depths[output];
  passes.sort((a, b) => depthOf(a) - depthOf(b));

  const groups = new Groups<Pass>();
  const makers = new Map(passes.flatMap((pass) => pass.claims.map(({ result }) => [result, pass] as const)));
  for (const pass of passes) {
    claimNodes(training, pass);
    for (const weight of pass.weights) groups.join(makers.get(weight) ?? pass, pass);
  }
  const networks = [...groupedBy(passes, (pass) => groups.root(pass)).values()].map((own) => ({
    training,
    passes: own,
  }));
  return { training, networks, strays };
}

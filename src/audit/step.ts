// Takes an update apart: new = old × (1 − decay) + momentum − rate × gradient.
import type { AuditedLoss } from "./losses";
import type { Claim, HandBuiltTraining } from "./passes";

export interface AuditedStep {
  /** Without its sign. It is 1 where the update has none, and 0 where it reads a blank. */
  rate: number;
  rateCell?: number;
  hasRate: boolean;
  /** The first cell that the update reads on the way to the slope. */
  gradientCell?: number;
  /** 1 if the update adds that cell, and −1 if it subtracts it. */
  sign: number;
  /** What is carried over from earlier iterations. */
  momentum: number;
  decay: number;
}

/** A pass, with whatever formulas are being tried in it. */
interface ReplayedPass {
  training: HandBuiltTraining;
  objective: AuditedLoss;
  live: ReadonlySet<number>;
  forwardNodes: ReadonlySet<number>;
  aliasOf(node: number): number | undefined;
  inputsOf(node: number): number[];
}

/** Stands in for a rate of 0, which would hide every gradient. */
export const TRIAL_RATE = 0.5;

export function readStep(replay: ReplayedPass, { kind, weight, result }: Claim): AuditedStep {
  const { tape, varies, isWeight } = replay.training;
  const step: AuditedStep = { rate: 1, hasRate: false, sign: -1, momentum: 0, decay: 0 };
  if (kind === "gradient") return { ...step, gradientCell: result };
  let [isKeptWhole, scaledShare] = [false, 0];

  const unaliased = (node: number): number => {
    const alias = replay.aliasOf(node);
    return alias === undefined ? node : unaliased(alias);
  };
  const isInner = (node: number): boolean => node === result || !tape.isCell(node);
  const factorsOf = (node: number, power = 1, isFirst = true): { node: number; power: number }[] => {
    const [operation, [a, b]] = [tape.operation(node), replay.inputsOf(node)];
    if (!(isFirst || isInner(node)) || b === undefined || (operation !== "*" && operation !== "/"))
      return [{ node, power }];
    return [...factorsOf(a, power, false), ...factorsOf(b, operation === "*" ? power : -power, false)];
  };
  /** Whether the node is a hyperparameter, such as the rate: a constant that the forward pass does not read. */
  const isSetting = (node: number): boolean => {
    if (tape.isCell(node)) return !varies(node) && !replay.forwardNodes.has(tape.source(node));
    return !replay.live.has(node) && replay.inputsOf(node).every(isSetting);
  };
  const cellIn = (node: number): number | undefined =>
    tape.isCell(node)
      ? tape.source(node)
      : replay
          .inputsOf(node)
          .map(cellIn)
          .find((cell) => cell !== undefined);

  const noteRate = (settings: { node: number; power: number }[], isInUpdate: boolean): void => {
    const cell = settings
      .map(({ node, power }) => (power > 0 ? cellIn(node) : undefined))
      .find((found) => found !== undefined);
    if (step.hasRate || (cell === undefined && !isInUpdate) || settings.length === 0) return;
    const literal = settings.reduce((product, { node, power }) => product * tape.value(node) ** power, 1);
    const isTypedZero = cell !== undefined && tape.graph.shown(tape.cellOf(cell)) === 0;
    const rate = cell === undefined ? literal : isTypedZero ? TRIAL_RATE : tape.value(cell);
    Object.assign(step, { rate: Math.abs(rate), rateCell: cell, hasRate: true });
  };

  const pending = [{ node: result, scale: 1, isInUpdate: true, isScaled: false }];
  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    const { node, scale, isScaled } = entry;
    if (node !== result && unaliased(node) === weight) {
      if (isScaled) scaledShare += scale;
      else isKeptWhole ||= scale === 1;
      continue;
    }
    if (!replay.live.has(node)) {
      const isCarried = varies(node) || replay.inputsOf(node).some(varies);
      if (isCarried) step.momentum += scale * tape.value(node);
      continue;
    }
    const isInUpdate = entry.isInUpdate && isInner(node);
    if (!isInUpdate && step.gradientCell === undefined && !isWeight(tape.source(node)))
      [step.gradientCell, step.sign] = [node, scale > 0 ? 1 : -1];
    if (replay.forwardNodes.has(node)) continue;
    const follow = (next: number, by: number, isProduct = false): number =>
      pending.push({ node: next, scale: scale * by, isInUpdate, isScaled: isProduct });
    const [operation, [first, second]] = [tape.operation(node), replay.inputsOf(node)];
    const passed = replay.aliasOf(node) ?? tape.passedOn(node);
    if (passed !== undefined) follow(passed, 1, isScaled);
    else if (operation === "unary -") follow(first, -1, isScaled);
    else if (operation === "+" || operation === "-") {
      follow(second, operation === "+" ? 1 : -1);
      follow(first, 1);
    } else if (operation === "*" || operation === "/") {
      const factors = factorsOf(node);
      const settings = factors.filter((factor) => isSetting(factor.node));
      const rest = factors.filter((factor) => !settings.includes(factor));
      const by = settings.reduce((product, factor) => product * tape.value(factor.node) ** factor.power, 1);
      if (rest.length !== 1 || unaliased(rest[0].node) !== weight) noteRate(settings, isInUpdate);
      if (rest.length === 1 && rest[0].power > 0) follow(rest[0].node, by, true);
      else if (step.gradientCell === undefined) step.sign = scale * by > 0 ? 1 : -1;
    }
  }
  const decay = isKeptWhole ? -scaledShare : 1 - scaledShare;
  const isPenalised = replay.objective.kind === "cells" && replay.objective.hasPenalty;
  return { ...step, decay: decay > 0 && decay < 0.5 && !isPenalised ? decay : 0 };
}

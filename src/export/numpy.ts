// A model as a readable Python script that needs only NumPy.
import { type LabelSet, slotsByValue } from "../data/prepare/label-matching";
import { type Input, percentFrom } from "../data/prepare/preparation";
import { classValue, type TargetCoding } from "../data/prepare/target";
import { lowerModel, type ModelGraph } from "../model/graph/lower";
import type { Model } from "../model/model";
import { backward } from "../network/graph/backward";
import { inOrder, type Labelled, type Node } from "../network/graph/node";
import { given } from "../network/graph/operations/leaves";
import { NumpyPrinter } from "./numpy-printer";
import { NUMPY_READING } from "./numpy-reading";

const list = (items: readonly (string | number)[]): string => `[${items.join(", ")}]`;

/**
 * A Python literal, as JSON's strings are Python's too. A field that is undefined is left out. Users' text appears only
 * inside strings: never in a name or a comment.
 */
function python(value: unknown): string {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return list(value.map(python));
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  const given = entries.filter(([, item]) => item !== undefined);
  return `{${given.map(([key, item]) => `${python(key)}: ${python(item)}`).join(", ")}}`;
}

function labelFields(set: LabelSet): object {
  return {
    labels: set.labels,
    byNumber: new Map([...slotsByValue(set)].filter(([value]) => typeof value === "number")),
  };
}

function columnEntry(input: Input): string {
  const column = { name: input.name, role: input.role, position: input.index, ...input.conventions };
  if (input.role === "category" && input.isText) return python({ ...column, labels: [], words: input.labels });
  if (input.role === "category") return python({ ...column, ...labelFields(input) });
  return python({ ...column, percentFrom: percentFrom(input), range: [input.min, input.max] });
}

function targetEntry(target: TargetCoding): string {
  const column = { role: target.dates ? "date" : "number", name: target.name, ...target.conventions };
  if (target.task === "regression") {
    const { centre, scale } = target;
    return python({ ...column, range: [centre - 2 * scale, centre + 2 * scale] });
  }
  return python(target.numeric || target.boolean ? column : { ...column, role: "category", ...labelFields(target) });
}

/** Turns the array `serials` into the target's own kind of value. */
function asTarget({ dates }: TargetCoding, serials: string): string {
  if (dates === "date") return `np.datetime64(_EPOCH, "D") + ${serials}.astype("timedelta64[D]")`;
  const seconds = `np.round(86400 * ${serials}).astype("timedelta64[s]")`;
  return dates === "time" ? seconds : dates ? `np.datetime64(_EPOCH, "s") + ${seconds}` : serials;
}

/** What `fit` needs to know of the target: how to encode it as the graph's output, and the loss. */
function targetCode(target: TargetCoding): string {
  if (target.task === "regression") {
    return `def _encode(targets):
    amounts = _numbers(targets, TARGET)
    _refuse_unknown(targets, np.isnan(amounts))
    return (amounts.reshape(-1, 1) - ${target.centre}) / ${target.scale}


def _loss(output, wanted):
    return np.mean((wanted - output) ** 2) / 2`;
  }
  const isBinary = target.task === "binary";
  const places =
    target.numeric || target.boolean
      ? "np.array([CLASSES.index(x) if x in CLASSES else -1 for x in _numbers(targets, TARGET)])"
      : "_places(targets, TARGET)";
  return `def _encode(targets):
    places = ${places}
    _refuse_unknown(targets, places < 0)
    return np.eye(len(CLASSES))[places]${isBinary ? "[:, 1:]" : ""}


def _loss(output, wanted):
    likelihood = ${isBinary ? "np.where(wanted == 1, output, 1 - output)" : "np.sum(wanted * output, axis=1)"}
    return -np.mean(np.log(np.maximum(likelihood, 1e-300)))`;
}

function predictCode(print: NumpyPrinter, { prediction, probabilities }: ModelGraph, target: TargetCoding): string {
  const roots = [prediction, ...(probabilities ? [probabilities] : [])];
  const steps = `@np.errstate(over="ignore")
def _results(rows):
    cells = _columns(rows)
${print.lines(print.steps(roots))}    return ${roots.map(print.text).join(", ")}`;
  if (!probabilities) {
    return `def predict(rows):
    """The prediction for each row, in the target's own units."""
    amounts = _results(rows)[:, 0]
    return ${asTarget(target, "amounts")}


${steps}`;
  }
  return `def predict(rows):
    """The predicted class of each row."""
    return _results(rows)[0]


def predict_proba(rows):
    """For each row, the probability of each of CLASSES."""
    return _results(rows)[1]


${steps}`;
}

/** Each output activation is paired with its loss, so the error at the sums is simply wanted − output. */
function fitCode(print: NumpyPrinter, { members, sums, output }: ModelGraph, weightDecay: number): string {
  const [weights, biases] = [members.flatMap((one) => one.weights ?? []), members.flatMap((one) => one.biases ?? [])];
  const error = given({ name: "error", layer: 0 }, sums);
  const pass = backward([sums, error], sums, error, [...weights, ...biases]);
  const moving = new Set<Node>([...weights, ...biases]);
  for (const node of inOrder([output])) if (node.operands.some((operand) => moving.has(operand))) moving.add(node);
  const forward = print.steps([output]);
  const where = (moves: boolean): Labelled[] => forward.filter((step) => moving.has(step) === moves);
  const updates = [...weights, ...biases].map((parameter) => {
    const [name, descent] = [print.text(parameter), print.text(pass.errors.get(parameter) as Node)];
    const decay = weights.includes(parameter) ? ` - weight_decay * ${name}` : "";
    return `        ${name}[...] += learning_rate * (${descent}${decay})\n`;
  });
  return `@np.errstate(over="ignore")
def fit(rows, targets, epochs=200, learning_rate=0.01, weight_decay=${weightDecay}):
    """Full-batch gradient descent on the mean loss. Changes the weights, and returns the loss before each epoch."""
    targets = _as_written(targets, TARGET) if hasattr(targets, "iloc") else list(targets)
    cells, wanted = _columns(rows), _encode(targets)
    ones, losses = np.ones((len(wanted), 1)), []
${print.lines(where(false))}    for _ in range(epochs):
${print.lines(where(true), 2)}        losses.append(float(_loss(${print.text(output)}, wanted)))
        error = (wanted - ${print.text(output)}) / len(wanted)
${print.lines(
  pass.blocks.filter(({ label }) => label.kind !== "ones"),
  2,
)}${updates.join("")}    return losses`;
}

export function numpyScript(model: Model): string {
  const { preparation, target, weightDecay } = model;
  const [graph, print] = [lowerModel(model), new NumpyPrinter()];
  const classes = target.task === "regression" ? [] : target.labels.map((label) => classValue(target, label));
  return `"""A model trained by Gridprop, with its preparation. It needs only NumPy.

    predict(rows)        predictions from raw values
    fit(rows, targets)   trains further, from the weights at the end of this file

The rows are a pandas DataFrame, or a list of rows. A row is a dict by column name, or a list in the
order of COLUMNS. Values may be written as in the training table, such as "$52,000", "4.5%" or
"25/03/2022". None, NaN, "" and "?" are blank.
"""
import datetime
import numbers
import re
import sys
import unicodedata

import numpy as np

COLUMNS = [
${preparation.inputs.map((input) => `    ${columnEntry(input)},`).join("\n")}
]
TARGET = ${targetEntry(target)}
TABLE = ${python({ header: preparation.hasHeader, columns: preparation.tableColumns, target: preparation.targetIndex })}
${classes.length > 0 ? `CLASSES = ${python(classes)}\n` : ""}

${predictCode(print, graph, target)}


${fitCode(print, graph, weightDecay)}


${targetCode(target)}


def _refuse_unknown(targets, is_unknown):
    if is_unknown.any():
        row = int(np.argmax(is_unknown))
        raise ValueError(f"{TARGET['name']!r}, row {row}: {targets[row]!r} is blank, or is no class of the model.")


${NUMPY_READING}

${print.appendix()}`;
}

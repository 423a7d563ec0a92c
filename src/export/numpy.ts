// A model as a readable Python script that needs only NumPy.
import type { Input } from "../data/preparation";
import type { Model } from "../model/model";
import { type ActivationName, LEAK } from "../network/activations";

/** JSON's strings are Python's too. Users' text appears only inside them: never in a name or a comment. */
const text = (value: string): string => JSON.stringify(value);
const list = (items: readonly (string | number)[]): string => `[${items.join(", ")}]`;

const FUNCTIONS: Record<ActivationName, [value: string, slope?: string]> = {
  sigmoid: ["0.5 * (1 + np.tanh(z / 2))", "a * (1 - a)"],
  tanh: ["np.tanh(z)", "1 - a * a"],
  relu: ["np.maximum(z, 0)", "1.0 * (a > 0)"],
  "leaky-relu": [`np.where(z > 0, z, ${LEAK} * z)`, `np.where(a > 0, 1, ${LEAK})`],
  linear: ["z", "np.ones_like(a)"],
  softmax: ["np.exp(z - np.logaddexp.reduce(z, axis=1, keepdims=True))"],
  step: ["1.0 * (z > 0)"],
};

function columnEntry(input: Input): string {
  if (input.role === "category") return `{"name": ${text(input.name)}, "labels": ${list(input.labels.map(text))}}`;
  const { name, fill, transform, centre, scale } = input;
  const log = transform ? `(${transform.origin}, ${transform.width})` : "None";
  return `{"name": ${text(name)}, "fill": ${fill}, "log": ${log}, "centre": ${centre}, "scale": ${scale}}`;
}

function targetCode({ target }: Model): string {
  if (target.task === "regression") {
    return `TARGET_CENTRE, TARGET_SCALE = ${target.centre}, ${target.scale}


def predict(rows):
    """The prediction for each row, in the target's own units."""
    return _forward(prepare(rows))[-1][:, 0] * TARGET_SCALE + TARGET_CENTRE


def _encode(targets):
    return (np.array(targets, dtype=float).reshape(-1, 1) - TARGET_CENTRE) / TARGET_SCALE


def _loss(output, wanted):
    return np.mean((wanted - output) ** 2) / 2`;
  }
  const isBinary = target.task === "binary";
  return `CLASSES = ${list(target.numeric ? target.labels : target.labels.map(text))}


def predict_proba(rows):
    """For each row, the probability of each of CLASSES."""
    output = _forward(prepare(rows))[-1]
    return ${isBinary ? "np.hstack([1 - output, output])" : "output"}


def predict(rows):
    """The likeliest class of each row."""
    return [CLASSES[${isBinary ? "int(p[1] >= 0.5)" : "np.argmax(p)"}] for p in predict_proba(rows)]


def _encode(targets):
    places = {_key(label): place for place, label in enumerate(CLASSES)}
    return np.eye(len(CLASSES))[[places[_key(target)] for target in targets]]${isBinary ? "[:, 1:]" : ""}


def _loss(output, wanted):
    likelihood = ${isBinary ? "np.where(wanted == 1, output, 1 - output)" : "np.sum(wanted * output, axis=1)"}
    return -np.mean(np.log(np.maximum(likelihood, 1e-300)))`;
}

export function numpyScript(model: Model): string {
  const { preparation, layers, weightDecay } = model;
  const activations = [...new Set(layers.map(({ activation }) => activation))].map((name) => {
    const [value, slope] = FUNCTIONS[name];
    return `    ${text(name)}: (lambda z: ${value}, ${slope ? `lambda a: ${slope}` : "None"}),`;
  });
  const layerEntries = layers.map(
    ({ activation, weights, bias }) => `    {
        "activation": ${text(activation)},
        "weights": np.array([
${weights.map((row) => `            ${list(row)},`).join("\n")}
        ], dtype=float),
        "bias": np.array(${list(bias ?? weights.map(() => 0))}, dtype=float),
    },`,
  );
  return `"""A neural network trained by Gridprop, with its preparation. It needs only NumPy.

    predict(rows)        predictions from raw values
    fit(rows, targets)   trains further, from the weights at the end of this file

A row is a dict by column name, or a list in the order of COLUMNS. None, NaN, "", "NA" and "?" are
blank. A date is a datetime.date, ISO text or Excel's serial number.
"""
import datetime
import unicodedata

import numpy as np

COLUMNS = [
${preparation.inputs.map((input) => `    ${columnEntry(input)},`).join("\n")}
]

${targetCode(model)}


def _key(label):
    """Labels match whatever their case and spacing, and 1.0 is the label 1."""
    if isinstance(label, float) and label.is_integer():
        label = int(label)
    return " ".join(unicodedata.normalize("NFKC", str(label)).lower().split())


def _number(value):
    key = _key(value)
    if key in ("none", "nan", "nat", "", "na", "n/a", "#n/a", "null", "?"):
        return np.nan
    if key in ("true", "false"):
        return float(key == "true")
    try:
        return float(value)
    except (TypeError, ValueError):
        moment = datetime.datetime.fromisoformat(str(value).strip())
        return (moment - datetime.datetime(1899, 12, 30)) / datetime.timedelta(days=1)


def prepare(rows):
    """The network's inputs: numbers filled and scaled, and each label as 0 or 1."""
    rows = [[row[column["name"]] for column in COLUMNS] if isinstance(row, dict) else row for row in rows]
    if any(len(row) != len(COLUMNS) for row in rows):
        raise ValueError(f"Each row needs {len(COLUMNS)} values: {[column['name'] for column in COLUMNS]}")
    inputs = []
    for place, column in enumerate(COLUMNS):
        values = [row[place] for row in rows]
        if "labels" in column:
            keys = [None if value is None else _key(value) for value in values]
            inputs += [[float(key == label) for key in keys] for label in map(_key, column["labels"])]
            continue
        x = np.array([_number(value) for value in values])
        x = np.where(np.isnan(x), column["fill"], x)
        if column["log"]:
            origin, width = column["log"]
            x = np.sign(x - origin) * np.log1p(np.abs(x - origin) / width)
        inputs.append((x - column["centre"]) / column["scale"])
    return np.array(inputs, dtype=float).T


# Each activation, and its slope in terms of its own value.
ACTIVATIONS = {
${activations.join("\n")}
}


def _forward(inputs):
    """The inputs, then each layer's activations."""
    activations = [inputs]
    for layer in LAYERS:
        activate, _ = ACTIVATIONS[layer["activation"]]
        activations.append(activate(activations[-1] @ layer["weights"].T + layer["bias"]))
    return activations


def fit(rows, targets, epochs=200, learning_rate=0.01, weight_decay=${weightDecay}):
    """Full-batch gradient descent on the mean loss. Changes LAYERS, and returns the loss before each epoch."""
    inputs, wanted = prepare(rows), _encode(targets)
    losses = []
    for _ in range(epochs):
        activations = _forward(inputs)
        losses.append(float(_loss(activations[-1], wanted)))
        delta = (wanted - activations[-1]) / len(inputs)
        for depth in reversed(range(len(LAYERS))):
            layer, incoming = LAYERS[depth], activations[depth]
            error = delta @ layer["weights"]
            layer["weights"] += learning_rate * (delta.T @ incoming - weight_decay * layer["weights"])
            layer["bias"] += learning_rate * delta.sum(axis=0)
            if depth > 0:
                _, slope = ACTIVATIONS[LAYERS[depth - 1]["activation"]]
                delta = error * slope(incoming)
    return losses


LAYERS = [
${layerEntries.join("\n")}
]
`;
}

"""Prints metrics-oracle.json: made-up predictions, with the scores that scikit-learn and SciPy give them."""
import json

import numpy as np
from scipy import stats
from sklearn import metrics as m

random = np.random.default_rng(1)


def classes(count):
    actual = random.choice(count, 60, p=np.arange(count, 0, -1) / sum(range(count + 1)))
    # Whole weights, so that many scores tie.
    weights = random.integers(1, 6, (60, count)) + 2 * np.eye(count)[actual]
    shares = weights / weights.sum(1, keepdims=True)
    binary = count == 2
    outputs = shares[:, 1] if binary else shares
    predicted = (outputs >= 0.5).astype(int) if binary else shares.argmax(1)
    precision, recall, f1, _ = m.precision_recall_fscore_support(
        actual, predicted, average="binary" if binary else "macro", zero_division=0
    )
    wilson = stats.binomtest(int((actual == predicted).sum()), 60).proportion_ci(method="wilson")
    return {
        "actual": actual.tolist(),
        "outputs": outputs.ravel().tolist(),
        "confusion": m.confusion_matrix(actual, predicted).tolist(),
        "scores": {
            "accuracy": m.accuracy_score(actual, predicted),
            "balancedAccuracy": m.balanced_accuracy_score(actual, predicted),
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "auc": m.roc_auc_score(actual, outputs, multi_class="ovr"),
            "logLoss": m.log_loss(actual, shares),
        },
        "wilson": [wilson.low, wilson.high],
        "roc": np.transpose(m.roc_curve(actual, outputs, drop_intermediate=False)[:2]).tolist() if binary else None,
    }


actual = random.normal(50, 10, 40).round(1)
predicted = (actual + random.normal(1, 4, 40)).round(1)
scores = {
    "rmse": m.root_mean_squared_error(actual, predicted),
    "mse": m.mean_squared_error(actual, predicted),
    "mae": m.mean_absolute_error(actual, predicted),
    "r2": m.r2_score(actual, predicted),
}
number = {"actual": actual.tolist(), "outputs": predicted.tolist(), "scores": scores}
print(json.dumps({"binary": classes(2), "multiclass": classes(4), "number": number}))

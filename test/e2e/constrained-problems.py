"""Prints seeded constrained problems as cells and Solver's constraints, each with SciPy's optimum.

SciPy solves each in well-scaled variables. The sheet has them in units from 0.01 to 10,000.
"""
import json
import sys

import numpy as np
from scipy.optimize import minimize

RELATIONS = {"<=": 1, "=": 2, ">=": 3}
random = np.random.default_rng(json.load(sys.stdin)["seed"])


def dot(coefficients):
    return "(" + "+".join(f"{c:.4f}*x[{i}]" for i, c in enumerate(coefficients)) + ")"


def squares(matrix):
    return "+".join(dot(row) + "**2" for row in matrix)


def linear_programme(n):
    limits = [(dot(random.uniform(0.1, 1, n)), "<=", random.uniform(1, 3)) for _ in range(n)]
    return "0-" + dot(random.uniform(0.2, 1, n)), limits, True


def transport(n):
    cells = np.arange(3 * n).reshape(3, n)
    total = lambda part: dot(np.isin(np.arange(3 * n), part) * 1.0)
    supplies = [(total(row), "<=", 0.4 * n) for row in cells]
    demands = [(total(column), "=", random.uniform(0.5, 1.1)) for column in cells.T]
    return dot(random.uniform(1, 5, 3 * n)), supplies + demands, True


def portfolio(n):
    returns = random.uniform(0, 1, n)
    limits = [(dot(np.ones(n)), "=", 1), (dot(returns), ">=", np.quantile(returns, 0.7))]
    return squares(random.normal(0.3, 1, (n + 2, n))), limits, True


def sharpe(n):
    return f"0-{dot(random.uniform(0, 1, n))}/sqrt({squares(random.normal(0.3, 1, (n + 2, n)))})", [(dot(np.ones(n)), "=", 1)], True


def sphere(n):
    return "0-(" + squares(random.normal(0, 1, (n, n))) + ")", [(squares(np.eye(n)), "=", 1)], False


def entropy(n):
    objective = "+".join(f"x[{i}]*log(x[{i}])" for i in range(n))
    return objective, [(dot(np.ones(n)), "=", 1), (dot(np.arange(n) / (n - 1)), "=", random.uniform(0.3, 0.7))], True


def box(n):
    return "0-x[0]*x[1]*x[2]", [(dot(random.uniform(0.5, 2, 3)), "<=", 3), ("x[0]*x[1]+x[1]*x[2]", "<=", 1.2)], True


def rosenbrock(n):
    objective = "+".join(f"100*(x[{i + 1}]-x[{i}]**2)**2+(1-x[{i}])**2" for i in range(n - 1))
    return objective, [(squares(np.eye(n)), "<=", n / 2), ("x[0]-x[1]", ">=", 0.3)], False


def solved(kind, n):
    objective, limits, non_negative = kind(n)
    n = max(i for i in range(99) if f"x[{i}]" in objective) + 1
    function = lambda text: eval("lambda x: " + text, {"sqrt": np.sqrt, "log": np.log})
    constraints = [
        {"type": "eq" if relation == "=" else "ineq", "fun": function(f"({left}-{right})*{-1 if relation == '<=' else 1}")}
        for left, relation, right in limits
    ]
    bounds = [(1e-12 if non_negative else None, None)] * n
    options = {"ftol": 1e-11, "maxiter": 500}
    runs = [
        minimize(function(objective), random.uniform(0.1, 1, n), method="SLSQP", bounds=bounds, constraints=constraints, options=options)
        for _ in range(4)
    ]
    units = 10.0 ** (random.integers(-1, 4) + random.integers(-1, 2, n))

    def formula(text):
        for i in range(n):
            text = text.replace(f"x[{i}]", f"(A{i + 1}/{units[i]})")
        return "=" + text.replace("**", "^").replace("log", "LN").replace("sqrt", "SQRT")

    size = 10.0 ** random.integers(-4, 5)
    cells = {f"A{i + 1}": 0 for i in range(n)} | {"B1": formula(f"{size}*({objective})")}
    solver = {"opt": "Data!$B$1", "adj": f"Data!$A$1:$A${n}", "typ": 2, "neg": 2 - non_negative, "num": len(limits)}
    for i, (left, relation, right) in enumerate(limits, 1):
        unit = 10.0 ** random.integers(-2, 5)
        cells[f"C{i}"] = formula(f"{unit}*({left})")
        solver |= {f"lhs{i}": f"Data!$C${i}", f"rel{i}": RELATIONS[relation], f"rhs{i}": unit * right}
    best = size * min(run.fun for run in runs if run.success)
    return {"name": f"{kind.__name__} in {n}", "cells": cells, "solver": solver, "best": best}


KINDS = [linear_programme, transport, portfolio, sharpe, sphere, entropy, box, rosenbrock]
print(json.dumps([solved(kind, int(random.integers(3, 11))) for kind in KINDS]))

"""Synthetic ex2 notebooks with the shape of real ones: prose, imports, plots, an optimizer and saved outputs."""

import base64
import json
import random
import re
import textwrap
from collections.abc import Sequence
from typing import Any

type Cell = dict[str, Any]

_FIGURE_BYTES = 12_000
_WORDS = "the cost of each example depends on its label and on the weights that the optimizer has found so far".split()  # noqa: SIM905
_IMPORTS = """import os
import numpy as np
from matplotlib import pyplot
from scipy import optimize
%matplotlib inline"""

_SETUP_CELLS = [
    """rng = np.random.default_rng(0)
data = rng.normal(size=(100, 3))
X, y = data[:, 0:2], (data.sum(axis=1) > 0).astype(float)""",
    '''def plotData(X, y):
    """Plot the examples in X, of shape (m, 2), with one marker for each label in y."""
    fig = pyplot.figure()
    positive, negative = y == 1, y == 0
    pyplot.plot(X[positive, 0], X[positive, 1], "k*", lw=2, ms=10)
    pyplot.plot(X[negative, 0], X[negative, 1], "ko", mfc="y", ms=8, mec="k", mew=1)''',
    """plotData(X, y)
pyplot.xlabel("First score")
pyplot.ylabel("Second score")
pyplot.legend(["Accepted", "Rejected"])""",
    """m, n = X.shape
X = np.concatenate([np.ones((m, 1)), X], axis=1)""",
]
_COST_CELL = """{theta} = {value}
cost, grad = {function}({theta}, X, y{arguments})
print("Cost at {theta}: {{:.3f}}".format(cost))
print("The cost should be positive.\\n")
print("Gradient at {theta}:")
print("\\t[{{:.4f}}, {{:.4f}}, {{:.4f}}]".format(*grad))
print("Largest entry: {{:.4f}}".format(np.abs(grad).max()))"""
_TRAINING_CELL = """options = {{"maxfun": 100}}
res = optimize.minimize({function}, np.zeros(n + 1), (X, y{arguments}), jac=True, method="TNC", options=options)
cost = res.fun
theta = res.x
print("Cost after training: {{:.3f}}".format(cost))
print("\\t[{{:.3f}}, {{:.3f}}, {{:.3f}}]".format(*theta))"""
_BOUNDARY_CELL = """plotData(X[:, 1:], y)
ends = np.array([X[:, 1].min(), X[:, 1].max()])
pyplot.plot(ends, -(theta[0] + theta[1] * ends) / theta[2])
pyplot.grid(False)
pyplot.title("Decision boundary")"""
_ACCURACY_CELL = """p = predict(theta, X)
print("Training accuracy: {:.2f} %".format(np.mean(p == y) * 100))"""


def _list_cost_cells(function_name: str, arguments: str) -> list[str]:
    return [
        _COST_CELL.format(function=function_name, arguments=arguments, theta="initial_theta", value="np.zeros(n + 1)"),
        _COST_CELL.format(function=function_name, arguments=arguments, theta="test_theta", value="np.ones(n + 1)"),
        _TRAINING_CELL.format(function=function_name, arguments=arguments),
        _BOUNDARY_CELL,
    ]


_CELLS_AFTER_FUNCTION = {
    "sigmoid": ['z = 0\ng = sigmoid(z)\nprint("g(", z, ") = ", g)'],
    "costFunction": _list_cost_cells("costFunction", ""),
    "predict": ['prob = sigmoid(np.dot([1, 0.4, 0.8], theta))\nprint("{:.3f}".format(prob))', _ACCURACY_CELL],
    "costFunctionReg": ["lambda_ = 1", *_list_cost_cells("costFunctionReg", ", lambda_"), _ACCURACY_CELL],
}


def generate_notebook_cells(module_source: str, seed: int) -> list[Cell]:
    """Return a notebook that defines the functions in `module_source`, and that runs from top to bottom."""
    rng = random.Random(seed)
    sources = [_IMPORTS, *_SETUP_CELLS]
    for function_source, name in re.findall(r"^(def (\w+).*(?:\n(?!\S).*)*)", module_source, re.M):
        sources += [function_source.strip(), *_CELLS_AFTER_FUNCTION[name]]
    cells = []
    for source in sources:
        prose = _generate_prose(rng, word_count=150)
        cells.append({"cell_type": "markdown", "metadata": {}, "source": prose.splitlines(keepends=True)})
        comments = textwrap.indent(_generate_prose(rng, word_count=40), "# ")
        cells.append(build_code_cell(f"{comments}\n{source}", _generate_outputs(source, rng)))
    return cells


def format_notebook(cells: list[Cell]) -> str:
    kernel_spec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel_spec}, "cells": cells}
    return json.dumps(notebook, indent=1)


def _generate_prose(rng: random.Random, word_count: int) -> str:
    return textwrap.fill(" ".join(rng.choices(_WORDS, k=word_count)), width=80)


def build_code_cell(source: str, outputs: Sequence[dict[str, Any]] = ()) -> Cell:
    lines = source.splitlines(keepends=True)
    return {"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": [*outputs], "source": lines}


def _generate_outputs(source: str, rng: random.Random) -> list[dict[str, Any]]:
    if source.startswith("plotData"):
        image = base64.b64encode(rng.randbytes(_FIGURE_BYTES)).decode()
        return [{"output_type": "display_data", "metadata": {}, "data": {"image/png": image}}]
    lines = [f"{rng.random()}\n" for _ in range(source.count("print("))]
    return [{"output_type": "stream", "name": "stdout", "text": lines}] if lines else []

"""Builders of small submissions to ex2."""

import json
import textwrap

CORRECT_SOURCES = {
    "sigmoid": "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n",
    "costFunction": """def costFunction(theta, X, y):
    h = sigmoid(X @ theta)
    J = -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))
    grad = (h - y) @ X / len(y)
    return J, grad
""",
    "predict": "def predict(theta, X):\n    return X @ theta >= 0\n",
    "costFunctionReg": """def costFunctionReg(theta, X, y, lambda_):
    m = len(y)
    h = sigmoid(X @ theta)
    rest = np.r_[0, theta[1:]]
    J = -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h)) + lambda_ * rest @ rest / (2 * m)
    grad = ((h - y) @ X + lambda_ * rest) / m
    return J, grad
""",
}
IMPORT_CELL = """import os
import numpy as np
from matplotlib import pyplot
import utils
grader = utils.Grader()
%matplotlib inline"""
CORRECT_CELLS = [IMPORT_CELL, *CORRECT_SOURCES.values()]
ZERO_STUBS = [
    "def sigmoid(z):\n    z = np.array(z)\n    g = np.zeros(z.shape)\n    return g",
    "def costFunction(theta, X, y):\n    J = 0\n    grad = np.zeros(theta.shape)\n    return J, grad",
    "def predict(theta, X):\n    p = np.zeros(X.shape[0])\n    return p",
    "def costFunctionReg(theta, X, y, lambda_):\n    return 0, np.zeros(theta.shape)",
]


def build_module_source(**replacements):
    """Return one module with all four functions. `replacements` maps a function's name to its source."""
    return "import numpy as np\n\n" + "\n".join((CORRECT_SOURCES | replacements).values())


def build_function_files(**replacements):
    """Return file name -> source, with one file for each function."""
    files = {}
    for name, source in (CORRECT_SOURCES | replacements).items():
        sigmoid_import = "from sigmoid import sigmoid\n" if name.startswith("cost") else ""
        files[f"{name}.py"] = f"import numpy as np\n{sigmoid_import}{source}"
    return files


def build_predict_source(code):
    """Return a correct `predict` that first runs `code`. In `build_function_files`, `code` starts on line 3."""
    indented_code = textwrap.indent(textwrap.dedent(code).strip(), "    ")
    return f"def predict(theta, X):\n{indented_code}\n    return X @ theta >= 0\n"


def build_notebook(*cell_sources):
    """Return a notebook's JSON. The saved output of each code cell contains an email address and a token."""
    outputs = [{"output_type": "stream", "name": "stdout", "text": "ada@example.org SavedToken123"}]
    code_cells = [
        {"cell_type": "code", "source": source.splitlines(keepends=True), "outputs": outputs} for source in cell_sources
    ]
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "# Title"}, *code_cells]})


def write_files(directory, files):
    """Write `files`, a dict of relative path -> text or bytes, and return `directory`."""
    for relative_path, contents in files.items():
        path = directory / relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return directory


def replace_text(path, old_text, new_text):
    text = path.read_text(encoding="utf-8")
    assert old_text in text
    path.write_text(text.replace(old_text, new_text), encoding="utf-8")

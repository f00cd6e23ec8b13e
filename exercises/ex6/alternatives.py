"""Correct solutions to ex6 in other styles. A function `name_style` is another implementation of `name`."""

import itertools
import math
import re
from functools import partial
from typing import Any

import numpy as np

from . import utils

GRID = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]


def gaussianKernel(x1: Any, x2: Any, sigma: float) -> Any:
    return math.exp(-0.5 * (math.dist(x1, x2) / sigma) ** 2)


def gaussianKernel_columns(x1: Any, x2: Any, sigma: float) -> Any:
    x1 -= x2
    return np.exp(-x1[None, :] @ x1[:, None] / 2 / sigma / sigma)


def compute_accuracy(arrays: Any, C: float, kernel: Any, **options: Any) -> float:
    X, y, Xval, yval = arrays
    return float(np.mean(utils.svmPredict(utils.svmTrain(X, y, C, kernel, **options), Xval) == yval))


def dataset3Params(*arrays: Any) -> Any:
    """Return the last of the pairs that tie."""
    return max((compute_accuracy(arrays, C, gaussianKernel, args=sigma), C, sigma) for C in GRID for sigma in GRID)[1:]


def dataset3Params_sigma_first(*arrays: Any) -> Any:
    accuracies = [
        [compute_accuracy(arrays, C, gaussianKernel, max_passes=20, args=[sigma]) for C in GRID[::-1]] for sigma in GRID
    ]
    row, column = np.unravel_index(np.argmax(accuracies), (8, 8))
    return np.array([GRID[-1 - column], GRID[row]])


def dataset3Params_powers_of_ten(*arrays: Any) -> Any:
    pairs = itertools.product(np.logspace(-2, 2, 5), repeat=2)
    return max(pairs, key=lambda pair: compute_accuracy(arrays, pair[0], partial(gaussianKernel, sigma=pair[1])))


def dataset3Params_lambda(*arrays: Any) -> Any:
    pairs = itertools.product([0.3, 1], [0.1, 0.3])
    return max(
        pairs, key=lambda pair: compute_accuracy(arrays, pair[0], lambda x1, x2: gaussianKernel(x1, x2, pair[1]))
    )


def processEmail(email_contents: str, verbose: bool) -> Any:  # noqa: FBT001
    """Treat placeholders as separate words, and join the words around a hyphen or an apostrophe."""
    text = email_contents.lower()
    for placeholder, pattern in {
        "": "<.+?>",
        "number": r"\d+",
        "httpaddr": r"http\S+",
        "emailaddr": r"\S+@\S+",
    }.items():
        text = re.sub(pattern, f" {placeholder} ", text)
    vocabulary, word_indices = np.array(utils.getVocabList()), []
    for word in re.split(r"[^\w'-]", text.replace("$", " dollar ")):
        word_indices += list(np.argwhere(vocabulary == utils.PorterStemmer().stem(re.sub(r"\W", "", word))))
    return word_indices


def emailFeatures(word_indices: Any) -> Any:
    return [i in word_indices for i in range(len(utils.getVocabList()))]


def emailFeatures_column(word_indices: Any) -> Any:
    x = np.zeros((1899, 1), int)
    x[np.unique(word_indices)] = 1
    return x

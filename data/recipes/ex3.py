"""Handwritten digits, and a network trained on them.

digits.npz is real: the 1,797 images of 8 x 8 pixels that scikit-learn ships, from "Optical Recognition of Handwritten
Digits" by E. Alpaydin and C. Kaynak (1998), UCI Machine Learning Repository, CC BY 4.0. A row of X is one image, row by
row, with intensities from 0 to 16. digit_network.npz holds weights fitted here to the first 1,500 images,
divided by 16.
"""

from typing import Any

import numpy as np
from sklearn.datasets import load_digits

from exercises.ex4.reference import nnCostFunction


def generate_datasets(rng: np.random.Generator) -> dict[str, Any]:
    X, y = load_digits(return_X_y=True)
    return {
        "digits.npz": {"X": X.astype(np.uint8), "y": y.astype(np.uint8)},
        "digit_network.npz": train_network(rng, X[:1500] / 16, y[:1500]),
    }


def train_network(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    """Use fixed-step gradient descent, which unlike a line search gives the same rounded weights on any machine."""
    weights = rng.uniform(-0.12, 0.12, 25 * 65 + 10 * 26)
    for _ in range(1500):
        weights -= 1.5 * nnCostFunction(weights, 64, 25, 10, X, y, 0.3)[1]
    Theta1, Theta2 = np.split(weights.round(3), [25 * 65])
    return {"Theta1": Theta1.reshape(25, 65), "Theta2": Theta2.reshape(10, 26)}

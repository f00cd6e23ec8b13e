"""Provided for ex3: `import utils`."""

import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    """The logistic function of a number, or of every entry of an array."""
    return 1.0 / (1.0 + np.exp(np.negative(z)))

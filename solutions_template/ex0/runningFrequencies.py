import numpy as np


def runningFrequencies(throws: np.ndarray, sides: int) -> np.ndarray:
    """After each throw of a die, find the fraction of the throws so far that showed each face.

        F[i, k] = (how many of the first i + 1 throws show the face k + 1) / (i + 1)

    Faces are numbered from 1 and columns from 0, so the face 1 is in column 0. Every row sums to 1.

    Parameters
    ----------
    throws : shape (m,)
        Integers from 1 to sides. A face may never occur, and then its column is all zeros.
    sides : an integer
        How many faces the die has. It is not always 6.

    Returns
    -------
    F : shape (m, sides)

    >>> runningFrequencies(np.array([3, 1]), 4).tolist()
    [[0.0, 0.0, 1.0, 0.0], [0.5, 0.0, 0.5, 0.0]]
    """
    # YOUR CODE HERE
    raise NotImplementedError

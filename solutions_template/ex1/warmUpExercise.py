import numpy as np


def warmUpExercise() -> np.ndarray:
    """Return the 5 x 5 identity matrix: ones on the diagonal, and zeros everywhere else.

    NumPy has a function that builds it. This part is here for you to try out editing a file and grading it.

    Returns
    -------
    A : shape (5, 5)
    """
    # YOUR CODE HERE
    raise NotImplementedError

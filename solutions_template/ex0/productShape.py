import numpy as np


def productShape(shapeA: tuple[int, int], shapeB: tuple[int, int]) -> tuple[int, int]:
    """Find the shape of the matrix product AB from the shapes of A and B, or (0, 0) if there is no such product.

    The dimension rule: AB exists only when A has as many columns as B has rows. Then it has a row for each row of A,
    and a column for each column of B. A size of 1 is no exception, and neither matrix may be transposed to fit.

    Parameters
    ----------
    shapeA, shapeB : pairs of (rows, columns)
        Every size is 1 or more.

    Returns
    -------
    shape : a pair of (rows, columns)

    >>> productShape((2, 3), (3, 5))
    (2, 5)
    >>> productShape((3, 5), (2, 3))
    (0, 0)
    """
    # YOUR CODE HERE
    raise NotImplementedError

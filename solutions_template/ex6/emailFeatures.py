import numpy as np


def emailFeatures(word_indices: list[int]) -> np.ndarray:
    """Turn an email's word indices into a feature vector, with one entry for each of the vocabulary's 1899 words.

        x_i = 1 if word i is in the email, however often, and 0 if it is not

    Parameters
    ----------
    word_indices : a list of integers from 0 to 1898, as processEmail returns it
        It can contain duplicates, and it can be empty.

    Returns
    -------
    x : shape (1899,)

    >>> emailFeatures([3, 0, 3])[:5].tolist()
    [1.0, 0.0, 0.0, 1.0, 0.0]
    """
    # YOUR CODE HERE
    raise NotImplementedError

import numpy as np


def zeroPad(image: np.ndarray, padding: int) -> np.ndarray:
    """Put a border of zeros, `padding` pixels wide, on all four sides of an image.

    Parameters
    ----------
    image : floats of shape (H, W), or (H, W, C) with C channels
        Only the height and width grow. Each channel gets the same border.
    padding : an integer, 0 or more

    Returns
    -------
    padded : shape (H + 2 * padding, W + 2 * padding), followed by C if the image has channels

    >>> zeroPad(np.array([[7.0, 8.0]]), 1)
    array([[0., 0., 0., 0.],
           [0., 7., 8., 0.],
           [0., 0., 0., 0.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError

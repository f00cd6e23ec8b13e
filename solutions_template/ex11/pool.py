import numpy as np

from outputSize import outputSize


def pool(volume: np.ndarray, size: int, stride: int, mode: str) -> np.ndarray:
    """Shrink each channel by keeping one number from every window of size x size pixels.

    The windows move as a kernel does, with no padding; one that would extend past the edge is dropped. They overlap
    if stride is less than size, and leave gaps if it is more. Channels are never mixed.

    Parameters
    ----------
    volume : floats of shape (H, W, C)
        The values can be negative, even all of those in a window.
    size, stride : integers
    mode : "max" for each window's largest value (part 6), or "average" for its mean (part 7)

    Returns
    -------
    out : shape (output height, output width, C), where outputSize gives the first two
    """
    # YOUR CODE HERE
    raise NotImplementedError

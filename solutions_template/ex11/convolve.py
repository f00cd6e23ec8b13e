import numpy as np

from outputSize import outputSize
from zeroPad import zeroPad


def convolve(image: np.ndarray, kernel: np.ndarray, padding: int, stride: int) -> np.ndarray:
    """Slide a kernel over an image. At each position, multiply the two element-wise and sum the products.

        out[i, j] = sum over u and v of padded[i * stride + u, j * stride + v] * kernel[u, v]

    where padded is the image after zeroPad. As in neural network libraries, the kernel is NOT flipped.
    Part 3 uses only padding 0 and stride 1; part 4 uses others. Loops are fine.

    Parameters
    ----------
    image : shape (H, W)
    kernel : shape (kh, kw)
        Neither need be square, and the kernel's sides can be even. It may fill the whole padded image.
    padding, stride : integers
        The same in both directions. Pixels left over at the bottom or right, too few for the kernel, are unused.

    Returns
    -------
    out : floats, with outputSize of H and kh for its height, and of W and kw for its width

    >>> convolve(np.array([[1.0, 2.0, 4.0], [0.0, 3.0, 3.0]]), np.array([[-1.0, 1.0]]), 0, 1)
    array([[1., 2.],
           [3., 0.]])
    """
    # YOUR CODE HERE
    raise NotImplementedError

import numpy as np

from convolve import convolve


def convLayer(volume: np.ndarray, kernels: np.ndarray, biases: np.ndarray, padding: int, stride: int) -> np.ndarray:
    """Apply several kernels to an image with several channels.

    A kernel has a slice for each channel of the input, and makes one channel of the output:

        out[:, :, k] = biases[k] + sum over c of (channel c of volume, convolved with slice c of kernel k)

    "Convolved" is what convolve does. No activation function follows, so the output can be negative.

    Parameters
    ----------
    volume : shape (H, W, C)
    kernels : shape (K, kh, kw, C)
        Slice c of kernel k is kernels[k, :, :, c]. K or C can be 1.
    biases : shape (K,)
    padding, stride : integers, as for convolve

    Returns
    -------
    out : shape (output height, output width, K)
    """
    # YOUR CODE HERE
    raise NotImplementedError

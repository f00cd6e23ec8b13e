"""Reference solutions for ex11. The stubs are generated from these signatures and docstrings."""

import numpy as np


def outputSize(size: int, kernel_size: int, padding: int, stride: int) -> int:
    """Count the positions where a kernel fits along one side of an image.

    The side has `size` pixels, and gains `padding` more at EACH end. The kernel starts at one end and moves
    `stride` pixels at a time. A position where it would extend past the padded side does not count:

        floor((size + 2 * padding - kernel_size) / stride) + 1

    All four are integers. padding can be 0, and the kernel always fits at least once.

    >>> outputSize(8, 3, 1, 2)
    4
    """
    return (size + 2 * padding - kernel_size) // stride + 1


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
    H, W = image.shape[:2]
    padded = np.zeros((H + 2 * padding, W + 2 * padding, *image.shape[2:]))
    padded[padding : padding + H, padding : padding + W] = image
    return padded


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
    padded = zeroPad(image, padding)
    windows = np.lib.stride_tricks.sliding_window_view(padded, kernel.shape)[::stride, ::stride]
    out: np.ndarray = (windows * kernel).sum(axis=(2, 3))
    return out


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
    feature_maps = []
    for kernel, bias in zip(kernels, biases):
        channel_outputs = [convolve(volume[:, :, c], kernel[:, :, c], padding, stride) for c in range(volume.shape[2])]
        feature_maps.append(sum(channel_outputs) + bias)
    return np.stack(feature_maps, axis=2)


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
    windows = np.lib.stride_tricks.sliding_window_view(volume, (size, size), axis=(0, 1))[::stride, ::stride]
    return windows.max(axis=(3, 4)) if mode == "max" else windows.mean(axis=(3, 4))


def parameterCounts(
    height: int, width: int, channels: int, kernel_size: int, num_kernels: int, padding: int, stride: int
) -> tuple[int, int]:
    """Count the weights and biases of a convolutional layer, and of a dense layer with the same input and output.

    The input has shape (height, width, channels). The convolutional layer is a convLayer with num_kernels square
    kernels, each with one bias.

    The dense layer has a unit for every number in that layer's output (outputSize helps). Each unit has one bias, and
    a weight for every number in the input. The zeros of the padding are not part of the input.

    Returns
    -------
    conv, dense : two integers

    >>> parameterCounts(4, 4, 1, 3, 2, 0, 1)
    (20, 136)
    """
    conv = num_kernels * (kernel_size**2 * channels + 1)
    output_height, output_width = (outputSize(size, kernel_size, padding, stride) for size in (height, width))
    dense = output_height * output_width * num_kernels * (height * width * channels + 1)
    return conv, dense

"""Alternative correct solutions for ex11. A function `name_style` is another implementation of `name`."""

from typing import Any

import numpy as np


def outputSize(size: int, kernel_size: int, padding: int, stride: int) -> Any:
    return len(range(-padding, size + padding - kernel_size + 1, stride))


def zeroPad(image: Any, padding: int) -> Any:
    return np.pad(image, [(padding, padding)] * 2 + [(0, 0)] * (image.ndim - 2))


def convolve(image: Any, kernel: Any, padding: int, stride: int) -> Any:
    out = np.zeros([outputSize(n, k, padding, stride) for n, k in zip(image.shape, kernel.shape)], np.float32)
    for i, j, u, v in np.ndindex(*out.shape, *kernel.shape):
        row, column = i * stride + u - padding, j * stride + v - padding
        if 0 <= row < image.shape[0] and 0 <= column < image.shape[1]:
            out[i, j] += image[row, column] * kernel[u, v]
    return out


def convLayer(volume: Any, kernels: Any, biases: Any, padding: int, stride: int) -> Any:
    volume, (kh, kw) = zeroPad(volume, padding), kernels.shape[1:3]
    row_offsets = range(0, volume.shape[0] - kh + 1, stride)
    column_offsets = range(0, volume.shape[1] - kw + 1, stride)
    return [
        [np.tensordot(kernels, volume[i : i + kh, j : j + kw], 3) + biases for j in column_offsets] for i in row_offsets
    ]


def pool(volume: Any, size: int, stride: int, mode: str) -> Any:
    reduce_window: Any = {"max": np.max, "average": np.mean}[mode]
    out = np.empty((*(outputSize(n, size, 0, stride) for n in volume.shape[:2]), volume.shape[2]))
    for i, j, c in np.ndindex(out.shape):
        out[i, j, c] = reduce_window(volume[i * stride :, j * stride :, c][:size, :size])
    return out


def parameterCounts(H: int, W: int, C: int, f: int, K: int, p: int, s: int) -> Any:
    unit_count = np.prod([outputSize(H, f, p, s), outputSize(W, f, p, s), K], dtype=float)
    return [f * f * C * K + K, unit_count * H * W * C + unit_count]

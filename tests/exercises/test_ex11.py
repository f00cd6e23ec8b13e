"""Compare the reference solutions of ex11 with SciPy."""

import numpy as np
import pytest
from scipy import ndimage, signal

from exercises.ex11 import parts, reference
from tests.support.cases import draw_arguments


def test_convolution_and_output_size_match_scipy():
    for image, kernel, padding, stride in draw_arguments(
        parts.generate_unit_stride_cases, parts.generate_strided_cases, seeds=range(3)
    ):
        expected = signal.correlate2d(np.pad(image, padding), kernel, "valid")[::stride, ::stride]
        assert reference.convolve(image, kernel, padding, stride) == pytest.approx(expected)
        side_pairs = zip(image.shape, kernel.shape)
        assert (
            tuple(reference.outputSize(*side_lengths, padding, stride) for side_lengths in side_pairs) == expected.shape
        )


def test_convolutional_layer_matches_scipy():
    for volume, kernels, biases, padding, stride in draw_arguments(parts.generate_layer_cases, seeds=range(3)):
        padded = np.pad(volume, [(padding, padding), (padding, padding), (0, 0)])
        expected = np.dstack([signal.correlate(padded, kernel, "valid") for kernel in kernels]) + biases
        actual = reference.convLayer(volume, kernels, biases, padding, stride)
        assert actual == pytest.approx(expected[::stride, ::stride], abs=1e-9)


def test_pooling_matches_scipy():
    for volume, size, stride, mode in draw_arguments(
        parts.generate_max_pooling_cases, parts.generate_average_pooling_cases, seeds=range(3)
    ):
        apply_filter = ndimage.maximum_filter if mode == "max" else ndimage.uniform_filter
        valid_slices = [slice(size // 2, length - (size - 1) // 2, stride) for length in volume.shape[:2]]
        expected = apply_filter(volume, (size, size, 1))[tuple(valid_slices)]
        assert reference.pool(volume, size, stride, mode) == pytest.approx(expected)


def test_parameter_counts_match_array_sizes_of_layers():
    for height, width, channels, size, kernel_count, padding, stride in draw_arguments(
        parts.generate_parameter_count_cases, seeds=range(3)
    )[:5]:
        volume, kernels = np.ones((height, width, channels)), np.ones((kernel_count, size, size, channels))
        unit_count = reference.convLayer(volume, kernels, np.ones(kernel_count), padding, stride).size
        actual = reference.parameterCounts(height, width, channels, size, kernel_count, padding, stride)
        assert actual == (kernels.size + kernel_count, unit_count * volume.size + unit_count)

"""The parts of ex11, and their case generators."""

from collections.abc import Iterator

from grader.course.authoring import Array, Case, Part, Rng, sizes

from ..inputs import draw_weights

# (padding, stride, remainder), where remainder is the number of unused pixels after the last window.
WINDOW_SETTINGS = [(1, 2, 0), (2, 1, 0), (0, 3, 2), (3, 2, 1), (1, 4, 1)]


def compute_side_length(position_count: int, kernel_size: int, padding: int, stride: int, remainder: int) -> int:
    """Return the unpadded length along which a kernel fits `position_count` times with `remainder` pixels unused."""
    return (position_count - 1) * stride + kernel_size + remainder - 2 * padding


def generate_layouts(
    rng: Rng, window_settings: list[tuple[int, int, int]]
) -> Iterator[tuple[int, int, int, int, int, int]]:
    """Yield H, W, kh, kw, padding and stride. The first image is small; the others alternate tall and wide."""
    for index, (padding, stride, remainder) in enumerate(window_settings):
        if index == 0:
            kh, kw = sizes(rng, (2, 2), (3, 3))
            row_count, column_count = 2, 3
        else:
            kh, kw = sizes(rng, (3, 5), (2, 5))
            row_count, column_count = sizes(rng, (5, 6), (9, 10))
        if index % 2 == 1:
            row_count, column_count = column_count, row_count
        H = compute_side_length(row_count, kh, padding, stride, remainder)
        W = compute_side_length(column_count, kw, padding, stride, remainder)
        yield H, W, kh, kw, padding, stride


def draw_pixels(rng: Rng, *shape: int) -> Array:
    """Draw non-integer values of either sign, so that clipping or an integer dtype changes the result."""
    integer_values = draw_weights(rng, *shape, low=0.6, high=4.4).round()
    pixels: Array = integer_values + rng.choice([-0.3, -0.1, 0.2, 0.4], shape)
    return pixels


def generate_output_size_cases(rng: Rng) -> Iterator[Case]:
    for padding, stride, remainder in [*WINDOW_SETTINGS, (0, 1, 0), (2, 5, 4)]:
        position_count, kernel_size = sizes(rng, (6, 40), (2, 7))
        size = compute_side_length(position_count, kernel_size, padding, stride, remainder)
        yield Case(size, kernel_size, padding, stride)
    kernel_size = int(rng.integers(5, 12))
    yield Case(kernel_size - 2, kernel_size, 1, 2, edge="the kernel fits only once")


def generate_padding_cases(rng: Rng) -> Iterator[Case]:
    yield Case(draw_pixels(rng, 2, 3), 1)
    yield Case(draw_pixels(rng, *sizes(rng, (5, 9), (2, 4))), int(rng.integers(2, 5)))
    yield Case(draw_pixels(rng, *sizes(rng, (2, 4), (4, 7), (2, 5))), 2, edge="the image has channels")
    yield Case(draw_pixels(rng, *sizes(rng, (2, 5), (2, 5))), 0, edge="padding is 0")


def generate_unit_stride_cases(rng: Rng) -> Iterator[Case]:
    for H, W, kh, kw, padding, stride in generate_layouts(rng, [(0, 1, 0)] * 3):
        yield Case(draw_pixels(rng, H, W), draw_pixels(rng, kh, kw), padding, stride)
    yield Case(draw_pixels(rng, *sizes(rng, (5, 9), (5, 9))), draw_pixels(rng, 3, 3), 0, 1)
    yield Case(draw_pixels(rng, 3, 4), draw_pixels(rng, 3, 4), 0, 1, edge="the kernel fills the image")


def generate_strided_cases(rng: Rng) -> Iterator[Case]:
    for H, W, kh, kw, padding, stride in generate_layouts(rng, WINDOW_SETTINGS):
        yield Case(draw_pixels(rng, H, W), draw_pixels(rng, kh, kw), padding, stride)


def generate_layer_cases(rng: Rng) -> Iterator[Case]:
    channel_and_kernel_counts = [[2, 2], sizes(rng, (3, 4), (2, 5)), sizes(rng, (2, 3), (4, 5)), [1, 3], [3, 1]]
    edge_descriptions = ["", "", "", "there is one channel", "there is one kernel"]
    layouts = generate_layouts(rng, WINDOW_SETTINGS)
    for (H, W, kh, kw, padding, stride), (C, K), edge in zip(layouts, channel_and_kernel_counts, edge_descriptions):
        volume, kernels, biases = draw_pixels(rng, H, W, C), draw_pixels(rng, K, kh, kw, C), draw_pixels(rng, K)
        yield Case(volume, kernels, biases, padding, stride, edge=edge)


def generate_pooling_cases(rng: Rng, mode: str) -> Iterator[Case]:
    yield Case(abs(draw_pixels(rng, 4, 6, 1)), 2, 2, mode)
    for size, stride, remainder in [(3, 1, 0), (3, 2, 1), (2, 3, 2), (4, 4, 3)]:
        row_count, column_count, C = sizes(rng, (2, 6), (2, 6), (2, 4))
        H = compute_side_length(row_count, size, 0, stride, remainder)
        W = compute_side_length(column_count, size, 0, stride, remainder)
        yield Case(draw_pixels(rng, H, W, C) + 2, size, stride, mode)
    yield Case(-abs(draw_pixels(rng, 6, 4, 2)), 2, 2, mode, edge="all the values are negative")


def generate_max_pooling_cases(rng: Rng) -> Iterator[Case]:
    return generate_pooling_cases(rng, "max")


def generate_average_pooling_cases(rng: Rng) -> Iterator[Case]:
    return generate_pooling_cases(rng, "average")


def generate_parameter_count_cases(rng: Rng) -> Iterator[Case]:
    for padding, stride, remainder in WINDOW_SETTINGS:
        kernel_size, channels, num_kernels, row_count, column_count = sizes(
            rng, (3, 5), (2, 6), (2, 16), (6, 20), (6, 20)
        )
        height = compute_side_length(row_count, kernel_size, padding, stride, remainder)
        width = compute_side_length(column_count, kernel_size, padding, stride, remainder)
        yield Case(height, width, channels, kernel_size, num_kernels, padding, stride)


TITLE = "Convolution"
CONVOLVE_DEPENDENCIES = ("outputSize", "zeroPad")
CONVOLUTION_PART = Part(
    3, "Convolution", 20, "convolve", generate_unit_stride_cases, "out", needs=CONVOLVE_DEPENDENCIES, atol=1e-4
)
MAX_POOLING_PART = Part(
    6, "Max Pooling", 10, "pool", generate_max_pooling_cases, "out", needs=("outputSize",), atol=1e-5
)
PARTS = [
    Part(1, "Output Size", 10, "outputSize", generate_output_size_cases, "places"),
    Part(2, "Zero Padding", 10, "zeroPad", generate_padding_cases, "padded"),
    CONVOLUTION_PART,
    CONVOLUTION_PART._replace(number=4, name="Padding and Stride", points=15, cases=generate_strided_cases),
    Part(
        5,
        "Channels and Kernels",
        20,
        "convLayer",
        generate_layer_cases,
        "out",
        needs=("convolve", *CONVOLVE_DEPENDENCIES),
        atol=1e-4,
    ),
    MAX_POOLING_PART,
    MAX_POOLING_PART._replace(number=7, name="Average Pooling", points=5, cases=generate_average_pooling_cases),
    Part(
        8,
        "Counting Parameters",
        10,
        "parameterCounts",
        generate_parameter_count_cases,
        "conv, dense",
        needs=("outputSize",),
        rtol=0,
    ),
]

"""Known mistakes in ex11, as edits to the reference solutions."""

from grader.course.authoring import ways

# Fragments of reference.py that several mistakes use.
STRIDED_SLICE = "[::stride, ::stride]"
PADDED_IMAGE = "zeroPad(image, padding)"
MAX_KERNEL_OFFSET = "(size + 2 * padding - kernel_size)"

OUTPUT_SIZE_MISTAKES = [
    *ways(
        "padding-once", "The padding is counted at one end only. It is added at both ends.", {"2 * padding": "padding"}
    ),
    *ways("padding-ignored", "The padding is not counted. It lengthens the side.", {"2 * padding": "0"}),
    *ways(
        "padding-subtracted", "The padding is subtracted from the side length. It should be added.", {"+ 2 *": "- 2 *"}
    ),
    *ways(
        "first-place-missing",
        "This is the number of steps that the kernel takes. The initial position counts too.",
        {" + 1": ""},
    ),
    *ways("stride-ignored", "This is the count for a stride of 1. Divide by the stride.", {"// stride": ""}),
    *ways("not-rounded", "A fraction of a step is counted. Round the division down.", {"//": "/"}),
    *ways(
        "rounded-up",
        "The division is sometimes rounded up, which counts a position where the kernel extends past the edge. Round "
        "down.",
        f"return -(-{MAX_KERNEL_OFFSET} // stride) + 1",
        f"return round({MAX_KERNEL_OFFSET} / stride) + 1",
        f"return round({MAX_KERNEL_OFFSET} / stride + 1)",
    ),
    *ways(
        "brackets",
        "The wrong terms are divided by the stride. Divide the whole distance that the kernel can move, then add 1.",
        f"return ({MAX_KERNEL_OFFSET} + 1) // stride",
        f"return {MAX_KERNEL_OFFSET} // (stride + 1)",
        "return size + 2 * padding - kernel_size // stride + 1",
    ),
]

PADDING_MISTAKES = [
    *ways("channels-padded", "The channels are padded too. Pad only two axes.", "return np.pad(image, padding)"),
    *ways(
        "channels-unhandled",
        "This works only for an image with two axes. It may have a third, which must stay as it is.",
        {", *image.shape[2:]": ""},
    ),
    *ways(
        "one-side-only",
        "Each axis grows by the padding only once. Both of its ends get a border.",
        {"2 * padding": "padding"},
        {"2 * padding": "padding", "padding : padding +": ":"},
    ),
    *ways(
        "not-centred", "The image is in the top left corner. Start it after the border.", {"padding : padding +": ":"}
    ),
    *ways(
        "negative-zero-slice",
        "A slice that ends at -padding is empty when padding is 0, since -0 is 0. Count the end from the start.",
        {"padding + H": "-padding", "padding + W": "-padding"},
    ),
    *ways(
        "border-not-zero",
        "The border is not filled with zeros. Check its fill value.",
        {"np.zeros": "np.ones"},
        *(
            f"return np.pad(image, [(padding, padding)] * 2 + [(0, 0)] * (image.ndim - 2), {mode!r})"
            for mode in ("edge", "reflect")
        ),
    ),
    *ways("integer-result", "The pixels are truncated to integers. Store floats.", {"[2:]))": "[2:]), int)"}),
]

SLIDING_WINDOW_MISTAKES = [
    *ways(
        "stride-ignored", "The window moves one pixel at a time over the whole image. Use stride.", {STRIDED_SLICE: ""}
    ),
    *ways(
        "stride-one-way",
        "The stride is used along one axis only. It applies to both rows and columns.",
        {STRIDED_SLICE: "[::stride]"},
        {STRIDED_SLICE: "[:, ::stride]"},
    ),
    *ways(
        "window-not-strided",
        "The output has the correct size, but the window moves one pixel per output element. It must move by stride.",
        {STRIDED_SLICE: "\n    H, W = windows[::stride, ::stride].shape[:2]\n    windows = windows[:H, :W]"},
    ),
    *ways(
        "last-window-missing",
        "The last row and column of the output can be missing. A window that ends exactly at the edge still counts.",
        {STRIDED_SLICE: "[:-1:stride, :-1:stride]"},
        {STRIDED_SLICE: f"{STRIDED_SLICE}[:-1, :-1]"},
    ),
    *ways(
        "last-window-unfilled",
        "The last row and column of the output stay 0. The loops stop one iteration early.",
        {STRIDED_SLICE: f"{STRIDED_SLICE}.copy()\n    windows[-1] = windows[:, -1] = 0"},
    ),
]

CONVOLUTION_MISTAKES = [
    *ways(
        "kernel-flipped",
        "The kernel is flipped, as in signal processing and SciPy's convolve. Apply it without flipping.",
        *({"* kernel": f"* kernel[{reversing_slice}]"} for reversing_slice in ("::-1, ::-1", "::-1", ":, ::-1")),
    ),
    *ways("products-averaged", "The products are averaged. Sum them.", {".sum(": ".mean("}),
    *ways("kernel-added", "The kernel is added to the window. Multiply them.", {"* kernel": "+ kernel"}),
    *ways("kernel-ignored", "The windows are summed without the kernel's weights.", {"* kernel": ""}),
    *ways(
        "products-overwritten",
        "Only each window's last product is kept. Add every product to a running total.",
        {".sum(axis=(2, 3))": "[:, :, -1, -1]"},
    ),
    *ways("integer-result", "The sums are truncated to integers. Store floats.", {"3))": "3)).astype(int)"}),
    *ways("negatives-clipped", "Negative sums become 0. Do not apply an activation function.", {"3))": "3)).clip(0)"}),
    *ways("padding-ignored", "The kernel slides over the unpadded image. Pad it first.", {PADDED_IMAGE: "image"}),
    *ways(
        "padding-twice",
        "The output is too large, as if the image were padded twice. Pass outputSize the size before padding.",
        {PADDED_IMAGE: "zeroPad(image, 2 * padding)"},
    ),
    *ways(
        "size-before-padding",
        "The image is padded, but the output is only as large as without padding. Count the border in its size.",
        {PADDED_IMAGE: f"{PADDED_IMAGE}[: len(image), : len(image.T)]"},
    ),
    *SLIDING_WINDOW_MISTAKES,
]

LAYER_MISTAKES = [
    *ways("bias-missing", "The biases are never added. Each kernel has one.", {"+ bias": ""}),
    *ways(
        "bias-per-channel",
        "The bias is added for every channel. Add it once.",
        {"+ bias": "+ bias * len(channel_outputs)"},
    ),
    *ways(
        "bias-per-weight",
        "The bias is added to every product before the sum. Add it once, afterwards.",
        {"+ bias": "+ bias * kernel.size"},
    ),
    *ways(
        "wrong-bias",
        "A kernel gets biases that are not its own. Kernel k gets only biases[k].",
        {"+ bias": "+ biases[0]"},
        {"+ bias": "+ biases.sum()"},
    ),
    *ways(
        "channels-averaged",
        "The channels are averaged. Sum them.",
        {"sum(channel_outputs)": "np.mean(channel_outputs, axis=0)"},
    ),
    *ways(
        "one-channel-only",
        "Only one input channel contributes to the output. Sum the results of all the channels.",
        {"sum(channel_outputs)": "channel_outputs[0]"},
        {"sum(channel_outputs)": "channel_outputs[-1]"},
    ),
    *ways(
        "slices-mismatched",
        "Channels are paired with the wrong slice of the kernel. Channel c uses slice c.",
        {"kernel[:, :, c]": "kernel[:, :, 0]"},
        {"volume[:, :, c]": "volume[:, :, 0]"},
    ),
    *ways(
        "total-not-reset",
        "Each output channel includes those before it. Reset the total for each kernel.",
        {"axis=2)": "axis=2).cumsum(axis=2)"},
        {"+ bias": "", "axis=2)": "axis=2).cumsum(axis=2) + biases"},
    ),
    *ways(
        "channels-first",
        "The kernel axis is the first axis of the output. It should be the last.",
        {"axis=2": "axis=0"},
    ),
    *ways(
        "reshaped-not-transposed",
        "The values are correct but in the wrong order, because reshaping does not move an axis. Stack along the "
        "last axis.",
        {"np.stack(feature_maps, axis=2)": "np.reshape(feature_maps, (*feature_maps[0].shape, -1))"},
    ),
    *ways(
        "kernels-summed",
        "The kernels' results are summed. Each result is a separate output channel.",
        {"=2)": "=2).sum(axis=2)"},
    ),
    *ways(
        "negatives-clipped", "Negative values become 0. Do not apply an activation function.", {"=2)": "=2).clip(0)"}
    ),
    *ways(
        "kernel-flipped",
        "The kernels are flipped. Apply them without flipping.",
        {"kernel[:, :,": "kernel[::-1, ::-1,"},
    ),
    *ways("padding-ignored", "The volume is not padded. Pass padding to convolve.", {"padding": "0"}),
    *ways("padding-twice", "The volume is padded twice. convolve already pads.", {"padding": "2 * padding"}),
    *ways("stride-ignored", "The kernels move one pixel at a time. Pass stride to convolve.", {"stride": "1"}),
]

POOLING_MISTAKES = [
    *ways(
        "mode-ignored",
        'This is the other kind of pooling. mode is either "max" or "average".',
        {".mean(": ".max("},
        {".max(": ".mean("},
    ),
    *ways(
        "maximum-starts-at-zero",
        "A window of negative values gives 0. Initialise the maximum to one of the window's values.",
        {".max(": ".clip(0).max("},
    ),
    *ways("minimum-taken", "This is each window's smallest value. Keep the largest.", {".max(": ".min("}),
    *ways(
        "magnitude-taken",
        "The maximum is taken over absolute values. Keep the signs.",
        {"windows.max": "abs(windows).max"},
    ),
    *ways(
        "wrong-divisor",
        "A window's sum is not divided by the number of its pixels, which is size squared.",
        {".mean(axis=(3, 4))": ".sum(axis=(3, 4))"},
        {".mean(axis=(3, 4))": ".sum(axis=(3, 4)) / size"},
        {".mean(axis=(3, 4))": ".sum(axis=(3, 4)) / stride**2"},
    ),
    *ways(
        "channels-mixed",
        "Each window is pooled across all the channels at once. Pool each channel separately.",
        {"(3, 4))": "(2, 3, 4))"},
        {"(3, 4))": "(2, 3, 4))[..., None].repeat(volume.shape[2], 2)"},
    ),
    *ways("stride-is-size", "The window moves by its own size. It should move by stride.", {"::stride": "::size"}),
    *ways("integer-result", "The results are truncated to integers. Store floats.", {"4))": "4)).astype(int)"}),
    *SLIDING_WINDOW_MISTAKES,
]

PARAMETER_COUNT_MISTAKES = [
    *ways(
        "biases-missing",
        "Biases are omitted. Each kernel has one, and so does each dense unit.",
        {" + 1": ""},
        {"**2 * channels + 1": "**2 * channels"},
        {"width * channels + 1": "width * channels"},
    ),
    *ways(
        "biases-miscounted",
        "The number of weights is correct, but the number of biases is not. There is one bias per kernel, and one "
        "per dense unit.",
        {"**2 * channels + 1)": "**2 * channels) + 1"},
        {"**2 * channels + 1)": "**2 + 1) * channels"},
        {"width * channels + 1)": "width * channels) + 1"},
        {"width * channels + 1)": "width * channels) + num_kernels"},
        {" + 1)": ") + 1"},
    ),
    *ways(
        "channels-missing",
        "The input's channels are omitted. A kernel, like a dense unit, has weights for every channel.",
        {"**2 * channels": "**2"},
        {"width * channels": "width"},
        {" * channels": ""},
    ),
    *ways("kernel-not-squared", "A kernel has kernel_size rows of kernel_size weights.", {"**2": ""}, {"**2": " * 2"}),
    *ways(
        "weights-not-shared",
        "The kernels are counted again at every position. All the positions share the same weights.",
        {"return conv": "return conv * output_height * output_width"},
    ),
    *ways(
        "dense-units-miscounted",
        "The dense layer has the wrong number of units: it needs the output's height times width times num_kernels.",
        {"output_width * num_kernels": "output_width"},
        {"output_height * output_width * ": ""},
        {"output_height * output_width": "height * width"},
        {"output_height * output_width": "output_height * output_height"},
        {"output_width * num_kernels": "output_width * channels"},
    ),
    *ways(
        "padding-counted",
        "The dense units have weights for the padding. They are connected only to the unpadded input.",
        {"height * width": "(height + 2 * padding) * (width + 2 * padding)"},
    ),
]

MISTAKES = {
    "outputSize": OUTPUT_SIZE_MISTAKES,
    "zeroPad": PADDING_MISTAKES,
    "convolve": CONVOLUTION_MISTAKES,
    "convLayer": LAYER_MISTAKES,
    "pool": POOLING_MISTAKES,
    "parameterCounts": PARAMETER_COUNT_MISTAKES,
}

"""The demo of ex11: convolution and pooling on a photograph, and the parameters that weight sharing saves."""

import numpy as np

from grader.learner.demo import Demo

SOBEL_KERNEL = np.outer([1.0, 2, 1], [-1, 0, 1])  # Responds to the horizontal brightness gradient.
BLUR_KERNEL = np.full((5, 5), 1 / 25)


def run(demo: Demo) -> None:
    photograph = demo.load("pagoda.npz")["A"] / 255
    grey_image = photograph.mean(axis=2)

    demo.step("Sizes")
    for padding, stride in [(0, 1), (2, 1), (2, 2)]:
        position_count = np.squeeze(demo.work.outputSize(len(grey_image), 5, padding, stride))
        demo.say(
            f"{len(grey_image)} pixels, kernel 5, padding {padding}, stride {stride}: {position_count:g} positions"
        )
    demo.say(f"Padded by 2, {photograph.shape} becomes {np.shape(demo.work.zeroPad(photograph.copy(), 2))}")

    demo.step("One kernel at a time")
    images = {"Photograph": grey_image}
    for title, kernel, padding, stride in [
        ("Blur", BLUR_KERNEL, 0, 1),
        ("Edges", SOBEL_KERNEL, 1, 1),
        ("Stride 4", BLUR_KERNEL, 2, 4),
    ]:
        images[title] = np.squeeze(demo.work.convolve(grey_image.copy(), kernel.copy(), padding, stride))
    plot_images(demo, "kernels", images)

    demo.step("A layer of three kernels, each reading red, green and blue")
    kernels = {
        "Vertical edges": SOBEL_KERNEL[:, :, None] * np.ones(3) / 3,
        "Horizontal edges": SOBEL_KERNEL.T[:, :, None] * np.ones(3) / 3,
        "Red, not blue": np.ones((3, 3, 1)) * [1, 0, -1] / 9,
    }
    feature_maps = np.array(
        demo.work.convLayer(photograph.copy(), np.array([*kernels.values()]), np.zeros(3), 1, 1), float
    )
    demo.say(f"The layer turns {photograph.shape} into {feature_maps.shape}")
    plot_images(demo, "layer", {"Photograph": photograph, **dict(zip(kernels, np.moveaxis(feature_maps, 2, 0)))})

    demo.step("Pooling the edges, after negative values are set to 0")
    activations = feature_maps.clip(0)
    pooled = {mode: np.array(demo.work.pool(activations.copy(), 4, 4, mode), float) for mode in ("max", "average")}
    demo.say(f"Windows of 4 x 4 turn {activations.shape} into {pooled['max'].shape}")
    volumes = {"Horizontal edges": activations, "Max pooling": pooled["max"], "Average pooling": pooled["average"]}
    plot_images(demo, "pooling", {title: volume[:, :, 1] for title, volume in volumes.items()}, vmin=0, vmax=2)

    demo.step("Parameters for 16 kernels of 3 x 3 on this photograph")
    conv_count, dense_count = np.ravel(demo.work.parameterCounts(*photograph.shape, 3, 16, 1, 1))
    demo.say(f"Convolutional: {conv_count:,.0f}")
    demo.say(f"Dense: {dense_count:,.0f}")


def plot_images(demo: Demo, figure_name: str, images: dict[str, np.ndarray], **colour_limits: float) -> None:
    for axes, (title, image) in zip(demo.subplots(1, len(images), size=(1.8 * len(images), 2.2)), images.items()):
        axes.imshow(image, cmap="gray", interpolation="nearest", **colour_limits)
        axes.set_title(f"{title}\n{image.shape[0]} x {image.shape[1]}", fontsize=9)
        axes.set_axis_off()
    demo.show(figure_name)

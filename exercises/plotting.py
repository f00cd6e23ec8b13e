"""Plots that several demos share."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

BLUE, ORANGE = "#0072B2", "#E69F00"  # A pair that colour-blind readers can distinguish.


def tile_images(images: np.ndarray, side_length: int, column_count: int = 10) -> np.ndarray:
    """Arrange square images, one per row of `images`, in a grid. The padding is NaN, which imshow leaves blank."""
    row_count = math.ceil(len(images) / column_count)
    cells = np.full((row_count * column_count, side_length + 1, side_length + 1), np.nan)
    cells[: len(images), :side_length, :side_length] = np.reshape(images, (-1, side_length, side_length))
    return np.block([list(row) for row in np.split(cells, row_count)])[:-1, :-1]


def plot_image(axes: Any, image: np.ndarray, title: str, *, signed: bool = False) -> None:
    """Plot `image` in inverted greyscale or, if `signed`, in blue below 0 and red above 0."""
    max_magnitude = np.nanmax(np.abs(image))
    if signed:
        axes.imshow(image, interpolation="nearest", cmap="RdBu_r", vmin=-max_magnitude, vmax=max_magnitude)
    else:
        axes.imshow(image, interpolation="nearest", cmap="gray_r")
    axes.set_title(title, fontsize=10)
    axes.set_axis_off()


def plot_examples(axes: Any, X: np.ndarray, y: np.ndarray, class_names: tuple[str, str] = ("y = 0", "y = 1")) -> None:
    """Plot examples with two features, with one marker for each label in `y` (0 or 1)."""
    axes.scatter(*X[y == 0].T, s=22, color=ORANGE, marker="o", label=class_names[0])
    axes.scatter(*X[y == 1].T, s=30, color=BLUE, marker="+", label=class_names[1])


def plot_decision_boundary(axes: Any, compute_scores: Callable[[np.ndarray], Any], level: float = 0) -> None:
    """Plot the contour on which `compute_scores`, a function of an (m, 2) array of points, equals `level`."""
    x_grid, y_grid = np.meshgrid(*(np.linspace(low, high, 150) for low, high in (axes.get_xlim(), axes.get_ylim())))
    scores = np.asarray(compute_scores(np.column_stack([x_grid.ravel(), y_grid.ravel()])), float)
    axes.contour(x_grid, y_grid, scores.reshape(x_grid.shape), levels=[level], colors="black", linewidths=1.5)

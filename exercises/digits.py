"""The handwritten digits for the demos of ex3 and ex4: the bundled set, or the original course's from `--data`."""

import math

import numpy as np

from grader.errors import GraderError
from grader.learner.demo import Demo

from .plotting import tile_images

BUNDLED_TRAINING_SIZE = 1500


class DigitDataset:
    def __init__(self, demo: Demo, original_filename: str) -> None:
        self._demo = demo
        self._is_original = demo.has_original(original_filename)
        arrays = demo.load("digits.npz", original_filename)
        self.X = arrays["X"] if self._is_original else arrays["X"] / 16
        self.y = arrays["y"].astype(int) % 10  # The original data set labels the digit 0 as class 10.
        self.side_length = math.isqrt(self.X.shape[1])
        training_size = len(self.y) if self._is_original else BUNDLED_TRAINING_SIZE
        self.training_mask = np.arange(len(self.y)) < training_size
        demo.say(
            f"{len(self.y)} digits of {self.side_length} x {self.side_length} pixels, "
            f"of which {self.training_mask.sum()} are for training."
        )

    def load_network(self, *original_filenames: str) -> tuple[np.ndarray, np.ndarray]:
        """Return the trained Theta1 and Theta2 for this data set."""
        if not self._is_original:
            weights = self._demo.load("digit_network.npz")
            return weights["Theta1"], weights["Theta2"]
        filename = next(filter(self._demo.has_original, original_filenames), None)
        if filename is None:
            raise GraderError(
                f"The original digits need their network too: put {original_filenames[0]} in the same directory."
            )
        weights = self._demo.load("digit_network.npz", filename)
        return weights["Theta1"], np.roll(weights["Theta2"], 1, axis=0)  # Moves class 10 to index 0.

    def tile_rows(self, rows: np.ndarray, column_count: int = 10) -> np.ndarray:
        """Return one image that shows each of `rows` as a square tile."""
        images = rows.reshape(-1, self.side_length, self.side_length)
        return tile_images(images.swapaxes(1, 2) if self._is_original else images, self.side_length, column_count)

    def report_accuracy(self, model_name: str, predictions: np.ndarray) -> None:
        is_correct = predictions == self.y
        training_accuracy = is_correct[self.training_mask].mean()
        self._demo.say(f"{model_name}: {training_accuracy:.1%} of the training digits are read correctly.")
        if not self.training_mask.all():
            test_accuracy = is_correct[~self.training_mask].mean()
            self._demo.say(f"{model_name}: {test_accuracy:.0%} of the unseen digits are read correctly.")

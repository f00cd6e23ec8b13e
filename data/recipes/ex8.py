"""Synthetic: measurements of servers with a few anomalies, and ratings of fictional movies by fictional users."""

import itertools
from typing import Any

import numpy as np

from grader.course.authoring import Array, Rng

ADJECTIVES = "Last Silent Distant Crimson Hidden Second Frozen Golden Restless Borrowed Forgotten Endless"
NOUNS_BY_GENRE = {
    "science fiction": ("Orbit", "Android"),
    "romance": ("Valentine", "Waltz"),
    "comedy": ("Custard", "Llama"),
    "crime": ("Alibi", "Heist"),
    "western": ("Saddle", "Canyon"),
}
USER_COUNT = 200


def generate_datasets(rng: Rng) -> dict[str, Any]:
    titles = [
        f"The {adjective} {nouns[noun_index]} ({genre})"
        for noun_index, adjective, (genre, nouns) in itertools.product(
            (0, 1), ADJECTIVES.split(), NOUNS_BY_GENRE.items()
        )
    ]
    return {
        "servers_2_features.npz": _generate_server_dataset(rng, np.array([20, 12]), np.array([1.8, 1.2]), 300, 4.8),
        "servers_11_features.npz": _generate_server_dataset(
            rng, rng.uniform(20, 60, 11), rng.uniform(2, 6, 11), 600, 6
        ),
        "movie_ratings.npz": _generate_ratings(rng, len(titles)),
        "movie_titles.txt": "".join(f"{movie_id} {title}\n" for movie_id, title in enumerate(titles, 1)),
    }


def _generate_server_dataset(rng: Rng, mean: Array, std: Array, m: int, anomaly_distance: float) -> dict[str, Array]:
    """Place anomalies about `anomaly_distance` standard deviations from `mean`, and other servers much closer."""

    def draw_measurements(anomaly_count: int) -> Array:
        z_scores = rng.normal(size=(m, len(mean)))
        norms = np.linalg.norm(z_scores, axis=1)
        target_norms = np.append(
            rng.normal(anomaly_distance, 0.9, anomaly_count), norms[anomaly_count:].clip(max=0.6 * anomaly_distance)
        )
        measurements: Array = mean + std * z_scores * (target_norms / norms)[:, None]
        return measurements.round(2)

    return {
        "X": draw_measurements(m // 50),
        "Xval": draw_measurements(m // 25),
        "yval": (np.arange(m) < m // 25).astype(int),
    }


def _generate_ratings(rng: Rng, movie_count: int) -> dict[str, Array]:
    """Return ratings Y and their mask R, with the movie features X and genre preferences Theta that generate them."""
    X = np.resize(np.eye(len(NOUNS_BY_GENRE)), (movie_count, len(NOUNS_BY_GENRE))) + rng.normal(
        0, 0.12, (movie_count, len(NOUNS_BY_GENRE))
    )
    Theta = rng.normal(size=(USER_COUNT, len(NOUNS_BY_GENRE)))
    R = rng.random((movie_count, USER_COUNT)) < 0.35
    raw_ratings = rng.normal(3.2, 0.3, (movie_count, 1)) + X @ Theta.T + rng.normal(0, 0.3, R.shape)
    return {
        "Y": (raw_ratings.round().clip(1, 5) * R).astype(np.uint8),
        "R": R,
        "X": X.round(2),
        "Theta": Theta.round(2),
    }

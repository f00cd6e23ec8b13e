"""Synthetic: the change in a reservoir's level and its outflow, as training, validation and test sets."""

from grader.course.authoring import Array, Rng


def generate_datasets(rng: Rng) -> dict[str, dict[str, Array]]:
    arrays = {}
    for split_suffix, m in [("", 12), ("val", 25), ("test", 25)]:
        # Stratified sampling: one value from each of m equal intervals, so that even a small set covers the range.
        level_change = -45 + 90 * (rng.permutation(m) + rng.uniform(0, 1, m)) / m
        arrays[f"X{split_suffix}"] = level_change.round(1)
        arrays[f"y{split_suffix}"] = (8 + 0.4 * level_change + 0.007 * level_change**2 + rng.normal(0, 2, m)).round(2)
    return {"reservoir.npz": arrays}

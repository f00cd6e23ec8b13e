"""Synthetic: two years of a shop's daily sales, with steady growth, a yearly season and noise."""

import numpy as np

from grader.course.authoring import Array, Rng


def generate_datasets(rng: Rng) -> dict[str, Array]:
    years = rng.uniform(0, 2, 160).round(3)
    sales = 40 + 22 * years - 11 * np.cos(2 * np.pi * years) + rng.normal(0, 3.5, len(years))
    return {"seasonal_sales.csv": np.column_stack([years, sales.round()])}

"""Synthetic: towns' populations and a market stall's profit there; houses' floor areas, bedrooms and prices."""

import numpy as np

from grader.course.authoring import Array, Rng


def generate_datasets(rng: Rng) -> dict[str, Array]:
    population = 4 + rng.gamma(1.6, 3, 90)
    profit = 1.3 * population - 4.5 + rng.normal(0, 2.4, len(population))
    area = rng.lognormal(7.5, 0.33, 50).round()
    bedrooms = (1 + area / 900 + rng.normal(0, 0.6, len(area))).round().clip(1, 6)
    price = 60_000 + 130 * area + 7_000 * bedrooms + rng.normal(0, 35_000, len(area))
    return {
        "stall_profits.csv": np.column_stack([population, profit]).round(2),
        "house_prices.csv": np.column_stack([area, bedrooms, price.round(-2)]),
    }

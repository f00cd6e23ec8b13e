"""Regenerate the data sets: `python -m data.make [ex2 ...]`. Each recipe is seeded from its name."""

import importlib
import sys
import zlib
from pathlib import Path

import numpy as np

DATA_DIRECTORY = Path(__file__).parent


def write_datasets(recipe_name: str, output_directory: Path = DATA_DIRECTORY) -> None:
    """Write a recipe's files to `output_directory`: an array as CSV, a dict of arrays as .npz, and a str as text."""
    rng = np.random.default_rng(zlib.crc32(recipe_name.encode()))
    recipe = importlib.import_module(f"data.recipes.{recipe_name}")
    for filename, content in recipe.generate_datasets(rng).items():
        path = output_directory / filename
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8", newline="\n")
        elif isinstance(content, dict):
            np.savez_compressed(path, **content)
        else:
            np.savetxt(path, content, delimiter=",", fmt="%.6g")


if __name__ == "__main__":
    for recipe_name in sys.argv[1:] or sorted(path.stem for path in DATA_DIRECTORY.glob("recipes/[!_]*.py")):
        write_datasets(recipe_name)

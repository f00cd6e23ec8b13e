"""One module per exercise, whose `generate_datasets(rng)` maps each filename to the file's content."""

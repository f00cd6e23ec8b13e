"""Small data sets for the demos."""

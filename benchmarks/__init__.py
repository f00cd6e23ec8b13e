"""Benchmarks, run from the checkout as modules: `python -m benchmarks.learner`."""

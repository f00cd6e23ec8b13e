"""The trusted side of a worker: starting it, enforcing its limits and reading its responses."""

"""Isolation of workers with Landlock, seccomp and resource limits (Linux)."""

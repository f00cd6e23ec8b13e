"""Explanation of a failed part. Nothing in this package changes a score."""

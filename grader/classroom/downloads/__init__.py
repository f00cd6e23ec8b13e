"""Splitting of a directory or an LMS download into submissions."""

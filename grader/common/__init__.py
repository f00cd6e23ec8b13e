"""Utilities that every layer uses: escaping, formatting, file names, paths and atomic writes."""

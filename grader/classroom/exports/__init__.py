"""Grades and feedback as files."""

"""Mutation operators: the small edits of a function or class. They read and build syntax trees, and run nothing."""

from grader.engine.mutation.edit import Edit, EditKind
from grader.engine.mutation.traversal import Definition, generate_edits

__all__ = ["Definition", "Edit", "EditKind", "generate_edits"]

"""The built-in course: one directory per exercise."""

"""The gradebook and the staff operations on it."""

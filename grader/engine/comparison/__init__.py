"""The pass-or-fail decision: a student's outputs compared with the expected outputs."""

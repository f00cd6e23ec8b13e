"""The grading engine: one submission in, one report out. It knows no exercise, database or LMS."""

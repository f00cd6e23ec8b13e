"""Fault localization: the line of a student's code that makes a part fail, found without any known mistake."""

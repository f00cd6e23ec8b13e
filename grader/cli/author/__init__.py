"""The commands that create, verify and package a course."""

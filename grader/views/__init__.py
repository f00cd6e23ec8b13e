"""A report as terminal text, HTML or JUnit XML."""

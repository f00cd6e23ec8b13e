"""Detection of submissions that are unusually similar."""

"""Everything that needs a staff decision, each with the command that resolves it."""

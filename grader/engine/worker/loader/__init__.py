"""Loading of a submission's functions, without running the statements that they do not need."""

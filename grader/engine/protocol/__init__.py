"""Everything that crosses the boundary between the trusted process and a worker."""

"""The stored attempts, and the grades derived from them. No other package accesses the tables."""

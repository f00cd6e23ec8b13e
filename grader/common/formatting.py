"""Formatting of scores and counts."""


def format_score(score: float) -> float:
    """Round `score` to two decimals, and return a whole score as an int so that it prints as 85, not 85.0."""
    return int(score) if score == int(score) else round(score, 2)


def format_count(count: int, noun: str) -> str:
    """Return text such as "1 attempt" or "1,200 attempts"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"

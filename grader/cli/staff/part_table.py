"""The table of pass rates and common mistakes that `stats` and `grade --dry-run` print."""

from itertools import islice

from grader.classroom.stats import PartStats

_MAX_LISTED_MISTAKES = 3


def format_part_table(parts: list[PartStats]) -> list[str]:
    name_width = max(len(part.name) for part in parts)
    lines = [f"{'Part':{name_width + 4}}{'Passed':>16}  Most common mistakes"]
    for part in parts:
        mistake_counts = islice((part.mistake_counts or part.status_counts).items(), _MAX_LISTED_MISTAKES)
        mistakes = ", ".join(f"{mistake} ({count})" for mistake, count in mistake_counts)
        pass_rate = f"{part.passed_count}/{part.graded_count} {part.pass_rate:4.0%}"
        lines.append(f"{part.number:>2}  {part.name:{name_width}}{pass_rate:>16}  {mistakes}".rstrip())
    return lines

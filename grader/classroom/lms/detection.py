"""Detection of the LMS that named the files in a directory."""

from grader.classroom.lms import blackboard, brightspace, canvas, moodle
from grader.classroom.lms.filename import Lms, LmsFilename

_MAX_NAME_LENGTH = 1000  # Bounds the time that the patterns spend backtracking.
_PARSERS = (moodle.parse_filename, blackboard.parse_filename, brightspace.parse_filename, canvas.parse_filename)


def parse_lms_filenames(names: list[str]) -> list[LmsFilename | None]:
    """Parse sibling `names` with the parser that matches most of them. A name that it does not match gives None.

    User names and ids are provisional until `resolve_users` has compared them.
    """
    parse_results = ([parser(name) if len(name) <= _MAX_NAME_LENGTH else None for name in names] for parser in _PARSERS)
    return max(parse_results, key=_rank_parse_result)


def _rank_parse_result(filenames: list[LmsFilename | None]) -> tuple[int, int]:
    """Rank by the number of matches, then by the shortest prefixes: a student controls only the end of a name."""
    prefix_lengths = [len(filename.prefix) for filename in filenames if filename]
    return len(prefix_lengths), -sum(prefix_lengths)


def resolve_users(filenames: list[LmsFilename], receipts: dict[str, str]) -> list[LmsFilename]:
    """Correct the user names and ids in one download's `filenames`. `receipts` has Blackboard's receipts by prefix."""
    match filenames[0].lms:
        case Lms.BLACKBOARD:
            return blackboard.resolve_users(filenames, receipts)
        case Lms.BRIGHTSPACE:
            return brightspace.resolve_users(filenames)
        case _:
            return filenames

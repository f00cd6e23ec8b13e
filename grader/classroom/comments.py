"""Validation of the text that staff and students write to each other."""

from grader.common.escaping import escape_to_single_line
from grader.errors import GraderError

MAX_COMMENT_LENGTH = 2000


def sanitize_comment(text: str, description: str) -> str:
    """Return `text` on one line. `description`, such as "comment", names it in an error."""
    comment = escape_to_single_line(" ".join(text.split()))
    if not comment:
        raise GraderError(f"The {description} is empty. Write a sentence for its reader.")
    if len(comment) > MAX_COMMENT_LENGTH:
        raise GraderError(f"The {description} is over {MAX_COMMENT_LENGTH:,} characters. Shorten it.")
    return comment

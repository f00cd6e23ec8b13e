"""Error types. An error has its own class when a caller handles it differently."""


class GraderError(Exception):
    """A command cannot complete. The message names the cause and the fix, and the exit status is 2."""


class DatabaseError(GraderError):
    """The gradebook's database failed. The message names the database, so a server logs it and does not send it."""


class GradebookNotFoundError(GraderError):
    """There is no gradebook at `--db` yet."""


class InternalError(Exception):
    """The grader or its host failed while grading. This is reported as `grader_error`, never as a student's score."""

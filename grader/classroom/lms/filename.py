"""The supported LMSs, and the metadata that they encode in the file names of a download."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple


class Lms(StrEnum):
    """The values are stored in the gradebook."""

    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"

    @property
    def display_name(self) -> str:
        return self.value.title()

    @property
    def has_timestamps(self) -> bool:
        """Whether a download has every attempt, each with its submission time in its file names."""
        return self in (Lms.BLACKBOARD, Lms.BRIGHTSPACE)


class LmsFilename(NamedTuple):
    """The parsed name of a file or directory in an LMS download."""

    lms: Lms
    user_name: str
    user_id: str | None
    prefix: str  # The text that the LMS put before `original_name`.
    original_name: str  # The student's file name. Empty for a directory that the LMS created, and for a receipt.
    is_late: bool = False
    submitted_at: datetime | None = None
    assignment_id: str = ""  # Only Brightspace has one.

    @property
    def submitter_key(self) -> str:
        if self.user_id is None:
            return self.user_name
        if self.lms is Lms.BLACKBOARD:
            return self.user_id  # `user_name` depends on whether the download has receipts.
        return f"{self.user_name}_{self.user_id}"

    @property
    def feedback_filename_prefix(self) -> str:
        is_moodle_directory = self.lms is Lms.MOODLE and not self.prefix.endswith("_")
        return f"{self.prefix}/" if is_moodle_directory else self.prefix

"""Bounds on the request parameters that several routes accept."""

from typing import Annotated

from fastapi import Path, Query

MAX_ROW_ID = 2**31 - 1  # The id columns are 32-bit integers.
MAX_EXERCISE_NAME_LENGTH = 100
MAX_FILE_PATH_LENGTH = 1000
MAX_TIME_TEXT_LENGTH = 100

RowId = Annotated[int, Path(ge=1, le=MAX_ROW_ID)]
IncludeSelfReported = Annotated[bool, Query(alias="self_reported")]

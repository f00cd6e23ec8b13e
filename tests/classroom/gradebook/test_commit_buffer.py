import math

import pytest

from grader.classroom.gradebook import commit_buffer
from grader.classroom.gradebook.commit_buffer import MAX_BUFFERED_ITEMS, CommitBuffer
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.settings import get_setting, set_setting


@pytest.fixture
def gradebook(database_url):
    with Gradebook(database_url, create=True) as gradebook:
        yield gradebook


def write_last_item(connection, items):
    set_setting(connection, "last", str(items[-1]))


def read_last_item(gradebook):
    with gradebook.read() as connection:
        return get_setting(connection, "last")


def test_full_buffer_is_committed(gradebook, monkeypatch):
    monkeypatch.setattr(commit_buffer, "COMMIT_INTERVAL_SECONDS", math.inf)
    with CommitBuffer(gradebook, write_last_item) as buffer:
        for item in range(1, MAX_BUFFERED_ITEMS + 2):
            buffer.append(item)
            buffer.flush_if_due()
        assert read_last_item(gradebook) == str(MAX_BUFFERED_ITEMS)


def test_buffer_is_committed_when_the_block_raises(gradebook):
    with pytest.raises(KeyboardInterrupt), CommitBuffer(gradebook, write_last_item) as buffer:
        buffer.append(1)
        raise KeyboardInterrupt
    assert read_last_item(gradebook) == "1"

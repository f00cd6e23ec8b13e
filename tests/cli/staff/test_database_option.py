import pytest

from grader.errors import GraderError


@pytest.mark.parametrize("command", ["export", "stats", "feedback ex2", "regrade ex2", "roster list", "deadline ex2"])
def test_command_that_needs_existing_data_creates_no_gradebook(invoke_command, tmp_path, command):
    with pytest.raises(GraderError, match="no gradebook"):
        invoke_command(*command.split())
    assert list(tmp_path.iterdir()) == []

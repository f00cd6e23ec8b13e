"""The choice between practicing and submitting."""

import pytest

from grader.errors import GraderError
from grader.learner.practice import PracticeOptions, select_server
from tests.support.samples import write_files


@pytest.fixture
def kit_directory(tmp_path, monkeypatch):
    monkeypatch.delenv("GRADER_SERVER", raising=False)
    return write_files(tmp_path, {"class.json": '{"version": 1, "server": "https://grader.example.org/"}'})


def test_default_options_select_the_configured_server(kit_directory):
    assert select_server(kit_directory, PracticeOptions()) == ("https://grader.example.org", None)


@pytest.mark.parametrize("option", [{"local": True}, {"watch": True}, {"part_numbers": (1,)}, {"seed": 0}], ids=str)
def test_practice_option_selects_no_server(kit_directory, option):
    assert select_server(kit_directory, PracticeOptions(**option)) is None


@pytest.mark.parametrize("document", ["{", "[]", '{"server": 1}'])
def test_corrupt_server_config_is_reported(kit_directory, document):
    write_files(kit_directory, {"class.json": document})

    with pytest.raises(GraderError, match="class.json is corrupt"):
        select_server(kit_directory, PracticeOptions())

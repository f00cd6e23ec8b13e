import json

import pytest
from click.testing import CliRunner

from grader.classroom.enrollment import sync_roster
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.merge import compare_roster
from grader.classroom.roster.reader import read_roster
from grader.cli import Commands
from grader.errors import GraderError
from tests.support.gradebook import parse_csv


@pytest.fixture
def list_ids(invoke_command):
    return lambda *options: [row[0] for row in parse_csv(invoke_command("roster", "list", *options).stdout)[1:]]


@pytest.fixture
def new_roster(graded_class, invoke_command, tmp_path):
    """A file that adds S9, lists the dropped S2, and omits S3 and S4."""
    invoke_command("roster", "drop", "S2")
    (tmp_path / "new.csv").write_text("id,section\n007,A\nS2,A\nS9,B\n")
    return tmp_path / "new.csv"


def test_dropped_students_are_in_no_result_until_they_are_restored(graded_class, invoke_command):
    commands = [
        ("export",),
        ("export", "ex2"),
        ("export", "ex2", "--format", "canvas"),
        ("stats", "--json"),
        ("status",),
    ]
    old_outputs = [invoke_command(*command).output for command in commands]

    invoke_command("roster", "drop", "S2", "S4")

    for command, old_output in zip(commands, old_outputs):
        output = invoke_command(*command).output
        assert output != old_output, command
        assert "S2" not in output and "S4" not in output, command
    assert json.loads(invoke_command("stats", "--json").stdout)["mean"] == 100
    assert "S2" in invoke_command("attempts", "list").stdout
    invoke_command("roster", "restore", "S2", "S4")
    assert [invoke_command(*command).output for command in commands] == old_outputs


def test_dropped_student_gets_no_token(graded_class, invoke_command):
    invoke_command("roster", "drop", "S2")

    assert "Issued 3 tokens" in invoke_command("roster", "tokens").stderr
    with pytest.raises(GraderError, match="S2 is dropped"):
        invoke_command("roster", "tokens", "S2")


def test_download_with_a_dropped_students_work_is_imported_under_them(
    graded_class, invoke_command, run_grader, list_ids
):
    invoke_command("roster", "drop", "S2")

    assert run_grader("grade", "ex2", "submissions.zip", "--jobs", "1").returncode == 0
    assert list_ids() == ["007", "S3", "S4", "strangered_105"]


def test_plain_import_neither_drops_nor_restores(new_roster, invoke_command, list_ids):
    assert "still dropped: S2" in invoke_command("roster", "import", new_roster).stderr
    assert list_ids("--dropped") == ["S2"]


@pytest.mark.parametrize(("options", "answer"), [([], "n\n"), ([], ""), (["--dry-run", "--yes"], "")])
def test_unconfirmed_sync_shows_the_changes_and_applies_none(new_roster, list_ids, options, answer):
    old_ids = list_ids()

    result = CliRunner().invoke(Commands(), ["roster", "import", "new.csv", "--sync", *options], input=answer)

    actions = [line.replace(",", "").split()[:2] for line in result.stdout.splitlines()[1:5]]
    assert actions == [["add", "S9"], ["restore", "S2"], ["drop", "S3"], ["drop", "S4"]]
    assert (result.exit_code == 0) == ("--dry-run" in options)
    assert list_ids() == old_ids


@pytest.mark.parametrize(("options", "answer"), [([], "y\n"), (["--yes"], "")])
def test_confirmed_sync_adds_restores_and_drops(new_roster, list_ids, options, answer):
    CliRunner().invoke(Commands(), ["roster", "import", "new.csv", "--sync", *options], input=answer)

    assert list_ids() == ["007", "S2", "S9", "strangered_105"]
    assert list_ids("--dropped") == ["S3", "S4"]


def test_sync_is_refused_if_the_roster_changed_after_the_preview(new_roster, invoke_command):
    entries, _, _ = read_roster(new_roster, None, None)
    with Gradebook("gradebook.db") as gradebook:
        with gradebook.read() as connection:
            difference = compare_roster(connection, entries)
        invoke_command("roster", "drop", "007")

        with pytest.raises(GraderError, match="The roster changed"), gradebook.write() as connection:
            sync_roster(connection, entries, difference)

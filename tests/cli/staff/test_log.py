import getpass
import json
import sqlite3
from contextlib import closing

import click
import pytest

from grader.cli import COMMANDS, Commands
from grader.errors import GraderError

READ_ONLY_COMMANDS = {"export", "feedback", "stats", "similar", "status", "log", "release", "list", "show"}


@pytest.fixture
def read_log(invoke_command):
    return lambda *options: [json.loads(line) for line in invoke_command("log", "--json", *options).stdout.splitlines()]


def test_each_command_that_changes_the_gradebook_takes_an_actor_and_a_reason():
    commands = [Commands().get_command(None, name) for name in COMMANDS]
    leaves = [*(group.commands.values() if isinstance(group, click.Group) else [group]) for group in commands]
    options = [(leaf, {*parameter.opts for parameter in leaf.params}) for leaf in leaves]

    incomplete_names = {leaf.name for leaf, names in options if "--db" in names and not {"--as", "--reason"} <= names}

    assert incomplete_names - READ_ONLY_COMMANDS == set()
    assert "export" in incomplete_names


def test_each_change_is_logged_with_its_actor_and_reason(graded_class, invoke_command, read_log):
    assert [event["action"] for event in read_log()] == ["grade", *["roster import"] * 4]
    invoke_command("staff", "add", "kim@example.org", "--role", "ta")
    item_id = json.loads(invoke_command("status", "--json").stdout.splitlines()[0])["id"]
    changes = [
        ("dismiss", [item_id], f"Dismissed {item_id}"),
        ("dismiss", [item_id, "--clear"], f"Reopened {item_id}"),
        ("deadline", ["ex2", "2030-03-05", "--tz", "UTC"], "Due 2030-03-05 23:59 UTC"),
        ("extend", ["ex2", "007", "2d"], "2030-03-05 23:59 UTC -> 2030-03-07 23:59 UTC"),
        ("extend", ["ex2", "007", "--clear"], "Extension removed"),
        ("override", ["ex2", "007", "85"], "set: 100 -> 85"),
        ("override", ["ex2", "007", "--clear"], "removed: 85 -> 100"),
        ("attempts void", ["1"], "voided"),
        ("attempts restore", ["1"], "restored"),
        ("attempts set-time", ["1", "2030-03-01 10:00"], "unknown -> 2030-03-01 10:00"),
        ("roster link", ["strangered_105", "S4"], "strangered_105 to S4"),
        ("roster tokens", ["S2"], "Issued a token"),
        ("roster revoke", ["S2"], "Revoked access"),
        ("roster revoke", ["--all"], "every token"),
        ("roster drop", ["S2"], "Dropped"),
        ("roster restore", ["S2"], "Restored"),
        ("roster remove", ["S2"], "Removed"),
        ("imports undo", ["1"], "3 attempts voided"),
        ("course set", ["--built-in"], "-> the built-in course"),
        ("staff remove", ["kim@example.org"], "who was TA"),
    ]
    event_count = len(read_log())

    for index, (action, arguments, _) in enumerate(changes):
        invoke_command(*action.split(), *arguments, "--reason", f"Reason {index}", "--as", "Kim@example.org")

    for index, (event, (action, _, text)) in enumerate(zip(read_log()[event_count:], changes, strict=True)):
        assert (event["action"], event["actor"], event["reason"]) == (action, "kim@example.org", f"Reason {index}")
        assert text in event["description"]


def test_actor_is_the_os_user_unless_the_environment_names_a_staff_member(invoke_command, read_log, monkeypatch):
    invoke_command("staff", "add", "kim@example.org", "--role", "ta", "--reason", "a\nb\x1b[2J")
    monkeypatch.setenv("GRADER_STAFF", "kim@example.org")
    invoke_command("deadline", "ex2", "2030-03-05", "--tz", "UTC")

    assert [event["actor"] for event in read_log()] == [getpass.getuser(), "kim@example.org"]
    assert [event["reason"] for event in read_log("--exercise", "ex2")] == [""]
    assert invoke_command("log").stdout.splitlines()[0].endswith(r"as TA. Reason: a\nb\x1b[2J")


def test_unknown_actor_rolls_the_change_back(graded_class, invoke_command):
    with pytest.raises(GraderError, match="not a staff member"):
        invoke_command("roster", "drop", "007", "--as", "nobody@example.org")

    assert "007" in invoke_command("roster", "list").stdout


def test_regrade_logs_only_the_attempts_that_changed(graded_class, run_grader, read_log, tmp_path):
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as connection, connection:
        connection.execute("UPDATE attempts SET score = 0, parts = '[]' WHERE score = 5")

    run_grader("regrade", "ex2", "--jobs", "1", "--reason", "Corrected reference")

    [event] = [event for event in read_log() if event["action"] == "regrade"]
    assert (event["student"], event["reason"]) == ("S2", "Corrected reference")
    assert ": 0 -> 5 (" in event["description"]

import subprocess
import sys

import openpyxl

from tests.support.gradebook import parse_csv, parse_score_column


def test_tokens_are_issued_only_to_students_without_one(graded_class, invoke_command):
    header, *rows = parse_csv(invoke_command("roster", "tokens").stdout)
    assert header == ["email", "token"]
    assert len({token for _, token in rows}) == 4

    invoke_command("roster", "import", "canvas.csv")
    invoke_command("roster", "revoke", "bo@example.org")
    result = invoke_command("roster", "tokens")
    assert parse_csv(result.stdout) == [["email", "token"]]
    assert "given no token: S2" in result.stderr

    assert "Revoked 3 tokens" in invoke_command("roster", "revoke", "--all").stdout
    assert "Issued 3 tokens" in invoke_command("roster", "tokens").stderr
    assert [row[0] for row in parse_csv(invoke_command("roster", "tokens", "S2").stdout)] == ["email", "bo@example.org"]
    assert "given no token" not in invoke_command("roster", "tokens").stderr


def test_link_moves_a_submission_to_the_student(graded_class, invoke_command):
    assert "Previously: nobody" in invoke_command("roster", "link", "strangered_105", "S4").stdout
    assert "Previously: S4" in invoke_command("roster", "link", "strangered_105", "S3").stdout
    assert parse_score_column(invoke_command("export", "ex2").stdout) == ["100", "5", "100", ""]
    assert len(parse_csv(invoke_command("roster", "list").stdout)) == 5


def test_remove_keeps_the_students_imported_attempt(graded_class, invoke_command):
    invoke_command("roster", "remove", "007")
    scores = {row[0]: row[3] for row in parse_csv(invoke_command("export", "ex2").stdout)}
    assert "007" not in scores
    assert scores["exampleada_101"] == "100"


def test_missing_openpyxl_is_not_reported_as_an_invalid_workbook(tmp_path):
    openpyxl.Workbook().save(tmp_path / "class.xlsx")
    source = "import sys; sys.modules['openpyxl'] = None; from grader.cli import main; main()"
    command = [sys.executable, "-c", source, "roster", "import", "class.xlsx"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2
    assert "This needs openpyxl" in result.stderr

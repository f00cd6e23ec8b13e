"""Writing of feedback archives."""

import pytest

from grader.classroom.exports import feedback
from tests.support.downloads import EX2, create_zip
from tests.support.results import build_results


def test_failed_export_keeps_the_previous_archive(tmp_path, monkeypatch):
    roster_path = tmp_path / "roster.csv"
    roster_path.write_text("id,name\n1,Ada\n2,Bo\n")
    results = build_results(roster_path, {"Ada": 85, "Bo": float("nan")})  # The second file cannot be formatted.
    monkeypatch.setattr(feedback, "get_results", lambda *args, **kwargs: results)
    archive_path = tmp_path / "feedback.zip"
    previous_archive = create_zip({"1_feedback.txt": "previous feedback"})
    archive_path.write_bytes(previous_archive)

    with pytest.raises(ValueError, match="NaN"):
        feedback.export_feedback(None, EX2, archive_path)
    assert archive_path.read_bytes() == previous_archive

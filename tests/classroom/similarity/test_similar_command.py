import json
import random
import zipfile

import pytest

from benchmarks.common import write_files
from benchmarks.similar import EX2, generate_independent_sources
from grader.course.stubs import generate_stubs

SOURCES = generate_independent_sources(6, 1, random.Random(1))


@pytest.fixture
def download_directory(tmp_path):
    return write_files(tmp_path / "class", {f"{student}.py": source for student, source in SOURCES.items()})


def test_download_yields_pairs_warnings_and_an_escaped_page_without_running_code(
    run_grader, tmp_path, download_directory
):
    markup = "<img src=x onerror=alert(1)>"
    marker_path = tmp_path / "executed"
    source = SOURCES["s2"].replace("(z):\n", f"(z):\n    # {markup}\u202e\n") + f"open({str(marker_path)!r}, 'w')\n"
    write_files(
        download_directory, {f"{markup}.py": source, "copy.py": EX2.read_source("reference"), "corrupt.zip": ""}
    )
    with zipfile.ZipFile(download_directory / "stubs.zip", "w") as archive:
        for filename, stub_source in generate_stubs(EX2).items():
            archive.writestr(filename, stub_source)

    result = run_grader("similar", "ex2", download_directory, "--json", "--top", 1, "--html", "pairs.html")

    pairs = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(pair["first"], pair["second"], pair["reference"]) for pair in pairs] == [
        (markup, "s2", False),
        ("copy", "(reference)", True),
    ]
    assert "corrupt was not compared" in result.stderr
    assert "stubs has no graded function" in result.stderr
    html = (tmp_path / "pairs.html").read_text(encoding="utf-8")
    assert "<img" not in html
    assert "# &lt;img src=x onerror=alert(1)&gt;\\u202e" in html
    assert 'class="shared"' in html
    assert "corrupt was not compared" in html
    assert not marker_path.exists()


def test_missing_gradebook_is_an_error(run_grader):
    result = run_grader("similar", "ex2")
    assert result.returncode == 2
    assert "gradebook" in result.stderr


def test_submissions_are_read_from_the_gradebook_by_default(run_grader, download_directory):
    write_files(download_directory, {"twin.py": SOURCES["s4"]})
    assert run_grader("grade", "ex2", download_directory, "--no-sandbox").returncode == 0
    result = run_grader("similar", "ex2", "--html", "pairs.html")
    assert result.returncode == 0, result.stderr
    assert "7 compared" in result.stdout
    assert "s4  and  twin  (identical except for names and layout)" in result.stdout.splitlines()[3]

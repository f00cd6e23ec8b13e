from grader.engine.submission.notebook import CELL_MARKER
from grader.report import PartResult, Report, SourceLocation, Status
from grader.server.code_listing import build_code_listings


def test_notebook_lines_are_numbered_and_marked_within_their_cell():
    source = f'{CELL_MARKER}1\na = """x\ny"""\n{CELL_MARKER}2\nb = 1\nc = 2\n'
    part = PartResult(3, "Part", "f", 0, 1, Status.WRONG, location=SourceLocation("a.ipynb", 2, cell=2))

    lines = build_code_listings({"a.ipynb": source}, Report("ex2", "Title", 1, [part], []))["a.ipynb"]

    assert [line.number for line in lines] == [0, 1, 2, 0, 1, 2]
    assert [line.html.striptags() for line in lines if line.part_numbers == [3]] == ["c = 2"]
    assert lines[2].html.startswith('<span class="string">y')


def test_source_is_escaped_with_and_without_highlighting():
    files = {"small.py": "'<b>' # <i>\r\n\x1b", "large.py": "x = '<b>'\n" * 5000, "empty.py": ""}

    listings = build_code_listings(files, None)

    assert [len(lines) for lines in listings.values()] == [2, 5000, 1]
    html = "".join(line.html for lines in listings.values() for line in lines)
    assert html.count("&lt;b&gt;") == 5001
    assert "<i>" not in html and "\x1b" not in html

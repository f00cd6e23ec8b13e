"""Reading of rosters from CSV files, workbooks and LMS exports."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.classroom.roster.reader import read_roster
from grader.classroom.roster.spreadsheets import to_csv
from grader.errors import GraderError
from tests.support.downloads import DETERMINISTIC_SETTINGS

STUDENTS = [("007", "Zoë Müller", "zoe@example.org"), ("12", "O’Neil, José", "jose@example.org")]
ROSTER_CSV = 'id,name,email\n007,Zoë Müller,zoe@example.org\n12,"O’Neil, José",jose@example.org\n'


@pytest.fixture
def read_contents(tmp_path):
    """Return a function that reads text or bytes as a roster file."""

    def read_contents(contents, **options):
        roster_path = tmp_path / "roster"
        roster_path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return read_roster(roster_path, **options)

    return read_contents


def list_identities(roster):
    return [(entry.roster_id, entry.name, entry.email) for entry in roster.entries]


def create_workbook(**rows_by_title):
    workbook = openpyxl.Workbook()
    for title, rows in rows_by_title.items():
        worksheet = workbook.create_sheet(title)
        for row in rows:
            worksheet.append(row)
        worksheet["A3"].number_format = "000"
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


ROSTER_VARIANTS = {
    **{encoding: ROSTER_CSV.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "old Mac line ends": ROSTER_CSV.replace("\n", "\r"),
    "semicolons": "sep=;\r\nID;Name;E-Mail\r\n007;Zoë Müller;zoe@example.org\r\n12;O’Neil, José;jose@example.org\r\n",
    "tabs": "Email\tStudent #\tFull Name\nzoe@example.org\t007\tZoë Müller\njose@example.org\t12\tO’Neil, José",
    "title and total": f"Class list, spring\nSection,A\n\n{ROSTER_CSV},,\nTotal: 2 students,,\n",
    "spaces": ROSTER_CSV.replace(",zoe", " ,\xa0zoe").replace(',"', ', "').replace("ë", "e\u0308"),
    "text formula": ROSTER_CSV.replace("007", '"=""007"""'),
    "decimals": ROSTER_CSV.replace("12", "12.0"),
    "Markdown code block": f"```csv\n{ROSTER_CSV}```\n",
    "repeated header": ROSTER_CSV + ROSTER_CSV.partition("\n")[0] + "\n",
    "unknown heading": ROSTER_CSV.replace("email", "Contact"),
    "xlsx": create_workbook(
        notes=[["hello"]],
        students=[["Spring"], ["id", "name", "email"], [7, *STUDENTS[0][1:]], [12.0, *STUDENTS[1][1:]]],
    ),
}


@pytest.mark.parametrize("variant", ROSTER_VARIANTS)
def test_format_variants_give_the_same_students(read_contents, variant):
    assert list_identities(read_contents(ROSTER_VARIANTS[variant])) == STUDENTS


@pytest.mark.parametrize(
    ("text", "expected_identity", "expected_aliases"),
    [
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,ex2 (5)\n,,,,,Manual Posting\n    Points Possible,,,,,100\n"
            '"Example, Ada",101,S001,ada@example.org,A,95\n"Student, Test",199,,0a1b2c,A,\n',
            ("S001", "Example, Ada", "ada@example.org"),
            {"canvas": ["101"], "sis": ["S001"], "login": ["ada@example.org"]},
        ),
        (
            "ID,Vollständiger Name,E-Mail-Adresse,Bewertung\nTeilnehmer/in4021,Ada Example,ada@example.org,\n",
            ("", "Ada Example", "ada@example.org"),
            {"moodle": ["Teilnehmer/in4021"]},
        ),
        (
            "Last Name,First Name,Username,Student ID\nExample,Ada,aex,007\n",
            ("007", "Ada Example", ""),
            {"login": ["aex"]},
        ),
        ("OrgDefinedId,Username,End-of-Line Indicator\n#007,#aex,#\n", ("007", "", ""), {"login": ["aex"]}),
        (
            "identifier,github_username,github_id,name\na@example.org,ada,1,\n",
            ("", "", "a@example.org"),
            {"github": ["ada"]},
        ),
        ("a@example.org\n", ("", "", "a@example.org"), {}),
    ],
    ids=["canvas", "moodle", "blackboard", "brightspace", "github", "addresses"],
)
def test_lms_export_gives_identity_and_aliases(read_contents, text, expected_identity, expected_aliases):
    roster = read_contents(text)

    assert list_identities(roster) == [expected_identity]
    assert roster.entries[0].aliases == expected_aliases


@pytest.mark.parametrize(
    ("contents", "expected_message"),
    [
        ("", "no header"),
        ("1,Ada,a@example.org\n", "no header"),
        ("id,name\n", "no student"),
        ("id,name\n1,Ada\n1,Bo\n", "row 3 .* row 2"),
        ("id,email\n1,a@example.org\n2,A@example.org\n", "row 3 .* row 2"),
        ("name\nLi Wei\nLi Wei\n", "Add a column"),
        ("id,name\n1,Example, Ada\n", "more cells"),
        ('id,name\n1,"Ada\n2,Bo\n3,Cy\n', "quotation mark"),
        ("id,email\n1,ada.example.org\n", "row 2.*not one email"),
        ("id,name\n1.23457E+11,Ada\n", "rounded"),
        (b"PK\3\4 cut short", "not a readable"),
        (create_workbook(a=[["id", "name"], [1, "Ada"]], b=[["id", "name"], [2, "Bo"]]), "--sheet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_invalid_roster_is_rejected_with_the_cause(read_contents, contents, expected_message):
    with pytest.raises(GraderError, match=expected_message):
        read_contents(contents)


def test_skipped_row_is_reported(read_contents):
    roster = read_contents(ROSTER_CSV + ",Cy Nobody,\n")

    assert roster.notes == ["Row 4 (Cy Nobody) was skipped: it has no id or email."]


def test_explicit_encoding_is_used(read_contents):
    roster = read_contents("id,name\n1,Анна\n".encode("cp1251"), encoding="cp1251")

    assert list_identities(roster) == [("1", "Анна", "")]


def test_unknown_encoding_is_rejected(read_contents):
    with pytest.raises(GraderError, match="not in the encoding"):
        read_contents(ROSTER_CSV, encoding="klingon")


@DETERMINISTIC_SETTINGS
@given(
    names=st.lists(st.text("aZéñßøŁ李Жﷺ'=@+;,\"", min_size=2), min_size=1, max_size=4),
    delimiter=st.sampled_from(",;\t"),
)
def test_written_csv_has_no_formula_and_round_trips(tmp_path_factory, names, delimiter):
    rows = [(f"0{index}", name.lstrip("'") + "x", f"s{index}@example.org") for index, name in enumerate(names)]
    text = to_csv([["id", "name", "email"], *rows], delimiter)
    roster_path = tmp_path_factory.getbasetemp() / "written.csv"
    roster_path.write_text(text, encoding="utf-8")

    assert not any(cell[0] in "=+-@" for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row)
    assert list_identities(read_roster(roster_path)) == rows


@DETERMINISTIC_SETTINGS
@given(
    st.sampled_from([b"", b"id,name,email\n"]),
    st.lists(st.sampled_from([b"id", b"name", b"email", b"a@b", b"1", *map(str.encode, ',;\n\r"\0 '), b"\xff"])),
)
def test_arbitrary_bytes_give_students_or_a_grader_error(tmp_path_factory, header, fragments):
    roster_path = tmp_path_factory.getbasetemp() / "arbitrary.csv"
    roster_path.write_bytes(header + b"".join(fragments))
    try:
        identities = list_identities(read_roster(roster_path))
    except GraderError as error:
        assert str(error).endswith((".", "email"))
    else:
        assert identities
        assert ("", "", "") not in identities

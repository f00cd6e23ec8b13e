"""The submitters, files and skip messages that `read_download` returns."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.downloads.reader import read_download
from grader.errors import GraderError
from tests.support.downloads import (
    ALL_FUNCTIONS_SOURCE,
    DETERMINISTIC_SETTINGS,
    EX2,
    NOTEBOOK_JSON,
    SIGMOID_SOURCE,
    create_zip,
    get_paths_by_submitter,
    list_sources,
    read_zipped_download,
)

NAME_FRAGMENTS = [
    *("_", "1", "101", "_LATE_", " - ", "-", "anon_", "_assignsubmission_file", "_attempt_2030-13-04-09-15-00", "é"),
    *("\n", "1-2 - A - Mar 4, 2030 9915 AM", "a", ".py", ".zip", ".txt", "/", "..", "\\", "ex2", "sigmoid", "²", "٣"),
]
GENERATED_NAMES = st.lists(st.sampled_from(NAME_FRAGMENTS), min_size=1, max_size=8).map("".join)
LMS_FILENAME_TEMPLATES = [
    "ada_{0}_900{0}_{1}.py",
    "Ada_{0}_assignsubmission_file_{1}.py",
    "ex2_u{0}_attempt_2030-03-04-09-15-00_{1}.py",
    "{0}-9 - Ada - Mar 4, 2030 915 AM - {1}.py",
]


@pytest.fixture(scope="module")
def module_directory(tmp_path_factory):
    """A temporary directory for Hypothesis tests, which cannot use function-scoped fixtures."""
    return tmp_path_factory.mktemp("downloads")


@pytest.mark.parametrize("wrapper", ["", "spring/", "ex2/", "downloads/ex2/submissions/", "given/"])
def test_each_directory_archive_or_source_file_is_a_submission(read_files, wrapper):
    files = {
        "ada/deep/Sigmoid (1).py": SIGMOID_SOURCE,
        "bo.ZIP": create_zip({"work/sigmoid.py": SIGMOID_SOURCE, "__MACOSX/work/._sigmoid.py": "metadata"}),
        "cy@example.org.py": ALL_FUNCTIONS_SOURCE,
        "Zoë 李.ipynb": NOTEBOOK_JSON,
        "roster.csv": "",
        ".DS_Store": "",
        "__MACOSX/ada/._x.py": "",
    }
    download = read_files({wrapper + path: contents for path, contents in files.items()})

    assert get_paths_by_submitter(download) == {
        "ada": ["deep/Sigmoid (1).py"],
        "bo": ["bo.ZIP/work/sigmoid.py"],
        "cy@example.org": ["cy@example.org.py"],
        "Zoë 李": ["Zoë 李.ipynb"],
    }
    assert download.skip_messages == [
        f"{wrapper}roster.csv was skipped: it is not a directory, a zip archive, a .py file or a notebook."
    ]


def test_ungradable_entries_are_reported(read_files):
    files = dict.fromkeys(["ada/a.py", ".di/a.py", "venv/a.py"], ALL_FUNCTIONS_SOURCE)
    download = read_files({**files, "bo/report.pdf": "", "cy.rar": ""})

    _, pdf_submission, rar_submission = download.submissions
    assert "report.pdf" in pdf_submission.read_submission().notes[0]
    with pytest.raises(GraderError, match=r"cy\.rar.* a \.zip"):
        rar_submission.read_submission()
    assert [message.split()[0] for message in download.skip_messages] == [".di", "venv"]


def test_missing_path_is_rejected(tmp_path):
    with pytest.raises(GraderError, match="absent does not exist"):
        read_download(tmp_path / "absent", EX2)


def test_empty_directory_is_rejected(tmp_path):
    with pytest.raises(GraderError, match="contains no submission"):
        read_download(tmp_path, EX2)


def test_truncated_archive_is_rejected(tmp_path):
    (tmp_path / "truncated.zip").write_bytes(create_zip({"a.py": ALL_FUNCTIONS_SOURCE})[:40])

    with pytest.raises(GraderError, match="truncated.zip was not read: it is damaged"):
        read_download(tmp_path / "truncated.zip", EX2)


@pytest.mark.parametrize(("filename", "is_late"), [("ada.py", False), ("ada_LATE_101_9001_sigmoid.py", True)])
def test_single_file_is_one_submission(tmp_path, filename, is_late):
    (tmp_path / filename).write_text(SIGMOID_SOURCE)

    (submission,) = read_download(tmp_path / filename, EX2).submissions
    assert (submission.name, submission.is_late, list_sources(submission)) == ("ada", is_late, [SIGMOID_SOURCE])


def test_lms_archive_inside_a_directory_is_split(read_files):
    archive = create_zip(dict.fromkeys(["ada_101_9001_a.py", "bo_102_9002_a.py"], ALL_FUNCTIONS_SOURCE))

    assert get_paths_by_submitter(read_files({"export.zip": archive})) == {"ada_101": ["a.py"], "bo_102": ["a.py"]}


@DETERMINISTIC_SETTINGS
@given(
    st.sampled_from(LMS_FILENAME_TEMPLATES),
    st.lists(GENERATED_NAMES.filter(lambda name: "/" not in name and "\\" not in name), min_size=1, max_size=4),
)
def test_original_file_name_cannot_change_the_submitter(module_directory, filename_template, names):
    files = {filename_template.format(user_id, f"f{name}"): f"# {user_id}" for user_id, name in enumerate(names, 101)}
    submissions = read_zipped_download(module_directory, files).submissions

    sources_by_user_id = {submission.lms_id[-3:]: list_sources(submission) for submission in submissions}
    assert sources_by_user_id == {str(user_id): [f"# {user_id}"] for user_id, _ in enumerate(names, 101)}


@DETERMINISTIC_SETTINGS
@given(st.lists(st.text("aAéÉe\u0301 (2)\t\\tßs", min_size=1, max_size=3), min_size=2, max_size=8, unique=True))
def test_similar_names_get_distinct_submitter_keys(module_directory, names):
    names = [name.replace("\\", "") + "x" for name in names]
    names = {*names, *(unicodedata.normalize("NFD", name) for name in names), "ada"}
    download = read_zipped_download(module_directory, {f"{name}/sigmoid.py": f"# {name!a}" for name in names})

    sources_by_key = {submission.submitter_key: list_sources(submission) for submission in download.submissions}
    assert sorted(sources_by_key.values()) == sorted([f"# {name!a}"] for name in names)


@settings(DETERMINISTIC_SETTINGS, max_examples=300)
@given(st.lists(GENERATED_NAMES, min_size=1, max_size=5))
def test_arbitrary_names_give_submissions_or_a_grader_error(module_directory, names):
    try:
        submissions = read_zipped_download(module_directory, dict.fromkeys(names, ALL_FUNCTIONS_SOURCE)).submissions
        sources = {*list_sources(submission) for submission in submissions}
    except GraderError as error:
        assert str(error).endswith(".")
    else:
        assert submissions
        assert sources <= {ALL_FUNCTIONS_SOURCE}
        assert all(submission.submitter_key and submission.submitter_key.isprintable() for submission in submissions)

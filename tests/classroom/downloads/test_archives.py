"""An invalid archive fails only its own submission, and memory use stays within the limits."""

import os
import struct
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.downloads.reader import read_download
from grader.engine.submission import archive
from grader.engine.submission.file_entries import FileEntry
from grader.errors import GraderError
from tests.support.downloads import DETERMINISTIC_SETTINGS, EX2, SIGMOID_SOURCE, create_zip

# Offsets of fields in a zip archive's central directory header.
FLAGS_OFFSET = 8
CRC_OFFSET = 16
UNCOMPRESSED_SIZE_OFFSET = 24
EXTERNAL_ATTRIBUTES_OFFSET = 38


def patch_central_directory(data, offset, struct_format, value):
    """Return the archive `data` with `value` at `offset` in its first central directory header."""
    buffer = bytearray(data)
    struct.pack_into(struct_format, buffer, buffer.index(b"PK\1\2") + offset, value)
    return bytes(buffer)


def create_nested_zip(depth):
    return create_zip({"a.zip": create_nested_zip(depth - 1)}) if depth > 1 else VALID_ARCHIVE


def read_archive(data):
    return archive.read_submission([FileEntry("a.zip", len(data), lambda: data)], EX2)


VALID_ARCHIVE = create_zip({"sigmoid.py": SIGMOID_SOURCE})
INVALID_ARCHIVES_BY_REASON = {
    "leads out": [
        create_zip({path: SIGMOID_SOURCE}) for path in ("../a.py", "a/../../a.py", "/a.py", "..\\a.py", "C:\\a.py")
    ],
    "link": [patch_central_directory(VALID_ARCHIVE, EXTERNAL_ATTRIBUTES_OFFSET, "<I", 0o120777 << 16)],
    "encrypted": [patch_central_directory(VALID_ARCHIVE, FLAGS_OFFSET, "<H", 1)],
    "damaged": [b"", VALID_ARCHIVE[:-30], patch_central_directory(VALID_ARCHIVE, CRC_OFFSET, "<I", 0)],
    "compression method": [create_zip({"a.py": SIGMOID_SOURCE}, compression=zipfile.ZIP_BZIP2)],
    "nested over": [create_nested_zip(archive.MAX_ZIP_DEPTH + 1)],
    "over 100 MB": [patch_central_directory(VALID_ARCHIVE, UNCOMPRESSED_SIZE_OFFSET, "<I", 2**31)],
    "unpacks to over": [
        patch_central_directory(create_zip({"b.zip": VALID_ARCHIVE}), UNCOMPRESSED_SIZE_OFFSET, "<I", 2**31)
    ],
    "list over": [b"PK\1\2" * (archive.MAX_LISTED_NAMES + 1)],
    "directories deep": [create_zip({"a/" * 40 + "a.py": SIGMOID_SOURCE})],
    "over 200 zips": [create_zip((f"{index}.zip", create_zip({})) for index in range(archive.MAX_ZIPS))],
}


@pytest.mark.parametrize(
    ("reason", "data"),
    [pytest.param(reason, data, id=reason) for reason, cases in INVALID_ARCHIVES_BY_REASON.items() for data in cases],
)
def test_invalid_archive_fails_only_its_own_submission(tmp_path, reason, data):
    path = tmp_path / "submissions.zip"
    path.write_bytes(
        create_zip({"ada_101_9001_a.zip": data, "bo_102_9002_a.zip": create_nested_zip(archive.MAX_ZIP_DEPTH)})
    )
    ada, bo = read_download(path, EX2).submissions
    with pytest.raises(GraderError, match=reason):
        ada.read_submission()
    assert list(bo.read_submission().files.values()) == [SIGMOID_SOURCE]
    assert os.listdir(tmp_path) == ["submissions.zip"]


def test_invalid_archive_beside_source_files_adds_a_note():
    files, notes = read_archive(create_zip({"sigmoid.py": SIGMOID_SOURCE, "data.zip": b"cut"}))
    assert list(files) == ["a.zip/sigmoid.py"]
    assert notes == ("a.zip/data.zip was not read: it is damaged or is not a zip; zip it again.",)


def test_path_traversal_cannot_add_files_to_another_submission(tmp_path):
    path = tmp_path / "class.zip"
    path.write_bytes(
        create_zip(
            {"ada/../bo/predict.py": SIGMOID_SOURCE, "bo/sigmoid.py": SIGMOID_SOURCE, "../cy/a.py": SIGMOID_SOURCE}
        )
    )
    (ada, bo), skip_messages = read_download(path, EX2)
    with pytest.raises(GraderError, match="leads out"):
        ada.read_submission()
    assert list(bo.read_submission().files) == ["sigmoid.py"]
    assert skip_messages == ["../cy/a.py was skipped: its path leads out of the zip."]


def test_symlinks_and_fifos_are_not_read(tmp_path):
    for name in ("ada", "bo", "cy", "di"):
        (tmp_path / name).mkdir()
    (tmp_path / "ada/sigmoid.py").write_text(SIGMOID_SOURCE)
    (tmp_path / "bo/sigmoid.py").symlink_to("../ada/sigmoid.py")
    (tmp_path / "cy/ex2").symlink_to("../ada")
    os.mkfifo(tmp_path / "di/sigmoid.py")
    (tmp_path / "ed").symlink_to("ada")
    ada, *other_submissions = read_download(tmp_path, EX2).submissions
    assert (ada.read_submission().files, len(other_submissions)) == ({"sigmoid.py": SIGMOID_SOURCE}, 4)
    for submission in other_submissions:
        with pytest.raises(GraderError, match="link or a special file"):
            submission.read_submission()


def test_zip_bomb_with_a_false_size_is_not_decompressed():
    zip_bomb = patch_central_directory(
        create_zip({"sigmoid.py": bytes(30_000_000)}), UNCOMPRESSED_SIZE_OFFSET, "<I", 10
    )
    tracemalloc.start()
    with pytest.raises(GraderError, match="damaged"):
        read_archive(zip_bomb)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 1_000_000


def test_size_limit_applies_to_the_total_of_all_files(monkeypatch):
    monkeypatch.setattr(archive, "MAX_TOTAL_BYTES", 25_000)
    files, notes = read_archive(create_zip({f"{index}.py": "#" * 10_000 for index in range(3)}))
    assert len(files) == 2
    assert "2.py was not read: the submission unpacks to over" in notes[0]


def test_windows_and_macos_member_names_are_normalized():
    data = create_zip(
        {"Zoë/a.py": SIGMOID_SOURCE, ".\\work\\b.py": SIGMOID_SOURCE, "work\\": "", "./c//d.py": SIGMOID_SOURCE}
    )
    assert set(read_archive(patch_central_directory(data, FLAGS_OFFSET, "<H", 0)).files) >= {
        "a.zip/work/b.py",
        "a.zip/c/d.py",
    }
    archive_without_utf8_flag = create_zip({"Zo??/a.py": SIGMOID_SOURCE}).replace(b"Zo??", "Zoë".encode())
    assert list(read_archive(archive_without_utf8_flag).files) == ["a.zip/Zoë/a.py"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_duplicate_member_name_uses_the_last_and_adds_a_note():
    files, notes = read_archive(create_zip([("a.py", "# first"), ("a.py", "# second")]))
    assert files == {"a.zip/a.py": "# second"}
    assert "a later file has the same name" in notes[0]


@settings(DETERMINISTIC_SETTINGS, max_examples=500)
@given(st.lists(st.tuples(st.integers(0, len(VALID_ARCHIVE) - 1), st.integers(0, 255)), min_size=1, max_size=4))
def test_corrupt_archive_gives_the_original_source_or_a_diagnostic(changes):
    data = bytearray(VALID_ARCHIVE)
    for offset, byte in changes:
        data[offset] = byte
    try:
        files, notes = read_archive(bytes(data))
    except GraderError as error:
        assert "a.zip" in str(error)
    else:
        assert list(files.values()) == [SIGMOID_SOURCE] or (notes and not files)

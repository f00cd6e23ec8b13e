"""Merging a downloaded kit into a student's directory."""

import io
import shutil

import pytest

from grader.bootstrap import PENDING_UPDATE_PATH
from grader.distribution.bundle import encode_text_files, write_missing_files, write_zip_archive
from grader.errors import GraderError
from grader.learner import kit_update
from grader.learner.kit_manifest import KitManifest
from grader.learner.kit_update import apply_update, resume_update
from tests.support.samples import write_files

STUB_PATH = "solutions/lab/f.py"
OLD_FILES = {"exercises/lab/practice.json": "1", STUB_PATH: "stub 1\n", "solutions/lab/g.py": "g", "grader/old.py": ""}
NEW_FILES = {
    "exercises/lab/practice.json": "2",
    "exercises/next/practice.json": "1",
    "exercises/next/utils.py": "",
    STUB_PATH: "stub 2\n",
    "solutions/next/h.py": "h",
}


def add_manifest(text_by_path):
    files = encode_text_files(text_by_path)
    return {**files, "kit.json": KitManifest.from_files(files, has_notebooks=False).to_json()}


def build_archive(text_by_path, unlisted_files=None):
    buffer, files = io.BytesIO(), add_manifest(text_by_path) | (unlisted_files or {})
    write_zip_archive({f"kit/{path}": contents for path, contents in files.items()}, buffer)
    return buffer.getvalue()


def read_tree(directory):
    return {
        path.relative_to(directory).as_posix(): path.read_bytes() for path in directory.rglob("*") if path.is_file()
    }


@pytest.fixture
def kit(tmp_path):
    write_missing_files(add_manifest(OLD_FILES), tmp_path / "kit")
    return tmp_path / "kit"


@pytest.mark.parametrize("stub_bytes", [b"stub 1\n", b"stub 1\r\n"])
def test_unedited_kit_becomes_the_new_kit(kit, stub_bytes):
    (kit / STUB_PATH).write_bytes(stub_bytes)

    result = apply_update(kit, build_archive(NEW_FILES))

    assert read_tree(kit) == add_manifest(NEW_FILES)
    assert result.format_lines() == ["New: next.", "Updated: lab.", "The kit is up to date."]


def test_edits_survive_and_the_new_version_is_reported_once(kit):
    edits = {STUB_PATH: "mine", "solutions/lab/g.py": "obsolete", "solutions/next/h.py": "early", "notes.txt": "n"}
    write_files(kit, edits)

    result = apply_update(kit, build_archive(NEW_FILES))

    assert {path: (kit / path).read_text() for path in edits} == edits
    assert result.new_version_paths == {path: f"updates/{path}" for path in (STUB_PATH, "solutions/next/h.py")}
    assert (kit / "updates" / STUB_PATH).read_text() == "stub 2\n"
    assert apply_update(kit, build_archive(NEW_FILES)).format_lines() == ["The kit is up to date."]


def test_edited_copy_of_a_new_version_is_kept_too(kit):
    write_files(kit, {STUB_PATH: "mine"})
    apply_update(kit, build_archive(NEW_FILES))
    write_files(kit, {f"updates/{STUB_PATH}": "also mine"})

    result = apply_update(kit, build_archive({**NEW_FILES, STUB_PATH: "stub 3"}))

    assert (kit / "updates" / STUB_PATH).read_text() == "also mine"
    assert (kit / result.new_version_paths[STUB_PATH]).read_text() == "stub 3"


def test_exercise_that_the_server_lacks_is_kept_and_updated_when_it_returns(kit):
    apply_update(kit, build_archive({"exercises/next/practice.json": "1"}))
    assert (kit / STUB_PATH).read_text() == "stub 1\n"

    apply_update(kit, build_archive(NEW_FILES))
    assert (kit / STUB_PATH).read_text() == "stub 2\n"


def test_interruption_at_any_write_is_completed_without_losing_a_later_edit(kit, tmp_path, monkeypatch):
    write_file = kit_update.write_atomically
    for write_count in range(1, len(NEW_FILES) + 2):
        directory, remaining_writes = shutil.copytree(kit, tmp_path / str(write_count)), list(range(write_count))

        def write_until_interrupted(path, contents, remaining_writes=remaining_writes):
            if not remaining_writes:
                raise KeyboardInterrupt
            remaining_writes.pop()
            write_file(path, contents)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(kit_update, "write_atomically", write_until_interrupted)
            apply_update(directory, build_archive(NEW_FILES))
        assert (directory / "exercises/next/utils.py").exists() >= (directory / "exercises/next/practice.json").exists()
        write_files(directory, {STUB_PATH: "mine"})

        resume_update(directory)

        assert read_tree(directory) == add_manifest(NEW_FILES) | {
            STUB_PATH: b"mine",
            f"updates/{STUB_PATH}": b"stub 2\n",
        }


def test_submit_script_completes_an_interrupted_update(offline_kit_directory, run_submit_script, tmp_path):
    kit = shutil.copytree(offline_kit_directory, tmp_path / "kit")
    (kit / ".grader").mkdir(exist_ok=True)
    files = {path: text.decode() for path, text in read_tree(kit).items() if path.endswith((".py", "ments.txt"))}
    (kit / PENDING_UPDATE_PATH).write_bytes(build_archive(files))
    (kit / "grader/cli/submit.py").unlink()

    result = run_submit_script(kit)

    assert "Completed an interrupted update" in result.stderr
    assert "Next: write" in result.stdout


@pytest.mark.parametrize(
    "path", ["../x", "solutions/../../x", "/x", "solutions/a\\..\\x", "solutions/C:x", "solutions/.. /x", ".venv/x", ""]
)
def test_path_outside_the_kit_directories_rejects_the_whole_update(kit, tmp_path, path):
    original_files = read_tree(tmp_path)

    with pytest.raises(GraderError, match="not a path in a kit"):
        apply_update(kit, build_archive({**NEW_FILES, path: "x"}))

    assert read_tree(tmp_path) == original_files


def test_symbolic_link_does_not_lead_a_write_outside_the_kit(kit, tmp_path):
    (tmp_path / "outside").mkdir()
    (kit / "solutions/next").symlink_to(tmp_path / "outside")

    result = apply_update(kit, build_archive(NEW_FILES))

    assert list((tmp_path / "outside").iterdir()) == []
    assert result.new_version_paths == {"solutions/next/h.py": "updates/solutions/next/h.py"}


def test_update_never_changes_the_server_address_or_certificate(kit):
    apply_update(kit, build_archive(NEW_FILES, {"class.json": b"{}", "server.pem": b""}))

    assert read_tree(kit) == add_manifest(NEW_FILES)


def test_truncated_altered_or_oversized_download_changes_nothing(kit, monkeypatch):
    monkeypatch.setattr(kit_update, "MAX_KIT_BYTES", 10_000)
    for archive_bytes, message in [
        (build_archive(NEW_FILES)[:-30], "not a zip file"),
        (build_archive(NEW_FILES, {STUB_PATH: b"other"}), "do not match"),
        (build_archive({STUB_PATH: "0" * 20_000}), "exceeds"),
    ]:
        with pytest.raises(GraderError, match=message):
            apply_update(kit, archive_bytes)

    assert read_tree(kit) == add_manifest(OLD_FILES)

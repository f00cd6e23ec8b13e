"""Merging a downloaded kit into a student's kit. No edited file is replaced or removed.

The download is stored first, and the merge is idempotent, so the next run completes a merge that was interrupted.
"""

# `grader.bootstrap` imports this module before third-party libraries are installed.

import io
import itertools
import re
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from grader.bootstrap import NEW_VERSIONS_DIRECTORY_NAME, PENDING_UPDATE_PATH, REQUIREMENTS_MARKER_PATH
from grader.common.atomic_write import write_atomically
from grader.common.paths import SOLUTIONS_DIRECTORY_NAME
from grader.errors import GraderError
from grader.learner.kit_manifest import MANIFEST_FILENAME, KitManifest, compute_checksum, read_manifest
from grader.learner.server_address import CERTIFICATE_FILENAME, SERVER_CONFIG_FILENAME

MAX_KIT_BYTES = 500_000_000  # For the archive, and for its contents.
_MAX_FILE_COUNT = 20_000
_KIT_DIRECTORIES = ("grader", "exercises", "data", SOLUTIONS_DIRECTORY_NAME)
_KIT_FILENAMES = ("submit.py", "test_exercises.py", "pytest.ini", "requirements.txt", "README.md", MANIFEST_FILENAME)
_CONNECTION_FILENAMES = (SERVER_CONFIG_FILENAME, CERTIFICATE_FILENAME)  # A response must not change whom a kit trusts.
_DECLARATION_PATTERN = "exercises/*/practice.json"


@dataclass
class UpdateResult:
    new_exercises: list[str] = field(default_factory=list)
    changed_paths: list[str] = field(default_factory=list)
    new_version_paths: dict[str, str] = field(default_factory=dict)  # An edited file -> where its new version is.
    has_new_requirements: bool = False

    def format_lines(self) -> list[str]:
        changed_names = {name for path in self.changed_paths if (name := _get_exercise_name(path))}
        lines = [f"New: {', '.join(self.new_exercises)}."] if self.new_exercises else []
        if updated_names := sorted(changed_names - set(self.new_exercises)):
            lines.append(f"Updated: {', '.join(updated_names)}.")
        lines += [
            f"You edited {path}, so it was kept. Compare it with the new version, {new_path}."
            for path, new_path in self.new_version_paths.items()
        ]
        return [*lines, "The kit is up to date."]


def apply_update(kit_directory: Path, archive_bytes: bytes) -> UpdateResult:
    """Raise GraderError, before anything is written, if `archive_bytes` is not a valid kit."""
    files, manifest = _read_archive(archive_bytes)
    old_manifest = read_manifest(kit_directory)
    pending_path = kit_directory / PENDING_UPDATE_PATH
    pending_path.parent.mkdir(exist_ok=True)
    write_atomically(pending_path, archive_bytes)

    result = UpdateResult()
    # The declaration is what makes a directory an exercise, so a new exercise appears only when it is complete.
    for path in sorted(files, key=_is_declaration):
        _merge_file(kit_directory, path, files[path], old_manifest.checksums.get(path), result)
        if _is_declaration(path) and path not in old_manifest.checksums:
            result.new_exercises.append(path.split("/")[1])
    if manifest.checksums.get("requirements.txt") != old_manifest.checksums.get("requirements.txt"):
        write_atomically(kit_directory / REQUIREMENTS_MARKER_PATH, b"")
        result.has_new_requirements = True
    checksums = _remove_obsolete_files(kit_directory, old_manifest, manifest) | manifest.checksums
    write_atomically(kit_directory / MANIFEST_FILENAME, manifest._replace(checksums=checksums).to_json())
    pending_path.unlink(missing_ok=True)
    return result


def resume_update(kit_directory: Path) -> list[str]:
    """Complete an interrupted update, and return the lines to show. A failure does not block the student's command."""
    pending_path = kit_directory / PENDING_UPDATE_PATH
    try:
        result = apply_update(kit_directory, pending_path.read_bytes())
    except (GraderError, OSError) as error:
        return [f"An interrupted update could not be completed ({error}). Run `python submit.py --update`."]
    return ["Completed an interrupted update.", *result.format_lines()]


def _read_archive(archive_bytes: bytes) -> tuple[dict[str, bytes], KitManifest]:
    """Return the files, by path relative to the archive's top directory, and their manifest."""
    try:
        with zipfile.ZipFile(io.BytesIO(archive_bytes)) as archive:
            members = archive.infolist()
            if len(members) > _MAX_FILE_COUNT or sum(member.file_size for member in members) > MAX_KIT_BYTES:
                raise ValueError(f"it exceeds {_MAX_FILE_COUNT:,} files or {MAX_KIT_BYTES // 10**6} MB")
            files = {
                member.filename.partition("/")[2]: archive.open(member).read(member.file_size) for member in members
            }
        files = {path: contents for path, contents in files.items() if path not in _CONNECTION_FILENAMES}
        if invalid_paths := [path for path in files if not _is_kit_path(path)]:
            raise ValueError(f"{invalid_paths[0]!r} is not a path in a kit")
        manifest = KitManifest.from_json(files.pop(MANIFEST_FILENAME, b"null"))
        if manifest.checksums != {path: compute_checksum(contents) for path, contents in files.items()}:
            raise ValueError(f"its files do not match {MANIFEST_FILENAME}")
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError) as error:
        raise GraderError(f"The download is not a valid kit: {error}. Nothing was changed.") from None
    return files, manifest


def _is_kit_path(path: str) -> bool:
    """Windows reads a backslash or a colon as part of a path, and ignores a name's trailing dots and spaces."""
    top_name, *names = path.split("/")
    if not names:
        return top_name in _KIT_FILENAMES
    are_names_valid = all(name.rstrip(". ") and not re.search(r"[\\:\x00-\x1f\x7f-\x9f]", name) for name in names)
    return top_name in _KIT_DIRECTORIES and are_names_valid


def _merge_file(
    kit_directory: Path, path: str, contents: bytes, old_checksum: str | None, result: UpdateResult
) -> None:
    local_checksum, new_checksum = _read_checksum(kit_directory, path), compute_checksum(contents)
    if local_checksum == new_checksum:
        return
    if local_checksum in (None, old_checksum):
        _write_file(kit_directory / path, contents)
        result.changed_paths.append(path)
    elif new_checksum != old_checksum:
        result.new_version_paths[path] = _save_new_version(kit_directory, path, contents, old_checksum)


def _save_new_version(kit_directory: Path, path: str, contents: bytes, old_checksum: str | None) -> str:
    """Return where `contents` was saved. The student may have edited the copy from an earlier update, too."""
    replaceable_checksums = (None, old_checksum, compute_checksum(contents))
    new_path, numbers = f"{NEW_VERSIONS_DIRECTORY_NAME}/{path}", itertools.count(2)
    while _read_checksum(kit_directory, new_path) not in replaceable_checksums:
        new_path = f"{NEW_VERSIONS_DIRECTORY_NAME}-{next(numbers)}/{path}"
    _write_file(kit_directory / new_path, contents)
    return new_path


def _remove_obsolete_files(kit_directory: Path, old_manifest: KitManifest, manifest: KitManifest) -> dict[str, str]:
    """Remove the unedited files that the grader or an updated exercise no longer has. Return the other old checksums.

    An exercise that the download lacks is left alone: it may be closed, or unavailable for a moment.
    """
    exercise_names = {path.split("/")[1] for path in manifest.checksums if _is_declaration(path)}
    kept_checksums = {}
    for path in old_manifest.checksums.keys() - manifest.checksums.keys():
        is_obsolete = _is_kit_path(path) and (path.startswith("grader/") or _get_exercise_name(path) in exercise_names)
        if is_obsolete and _read_checksum(kit_directory, path) == old_manifest.checksums[path]:
            (kit_directory / path).unlink(missing_ok=True)
        elif _read_checksum(kit_directory, path):
            kept_checksums[path] = old_manifest.checksums[path]
    return kept_checksums


def _read_checksum(kit_directory: Path, path: str) -> str | None:
    """Return None if `path` is free. Anything but a regular file inside the kit has a checksum that matches no file."""
    local_path = kit_directory / path
    parents = [kit_directory / parent for parent in PurePosixPath(path).parents]
    is_blocked = any(parent.exists(follow_symlinks=False) and not parent.is_dir() for parent in parents)
    is_outside = not local_path.resolve().is_relative_to(kit_directory.resolve())
    if is_blocked or is_outside or local_path.is_symlink() or local_path.is_dir():
        return "not a regular file"
    return compute_checksum(local_path.read_bytes()) if local_path.exists() else None


def _write_file(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, contents)


def _is_declaration(path: str) -> bool:
    return PurePosixPath(path).full_match(_DECLARATION_PATTERN)


def _get_exercise_name(path: str) -> str | None:
    match path.split("/"):
        case ["exercises" | "solutions", name, _, *_]:
            return name
    return None

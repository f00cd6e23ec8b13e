"""An in-memory set of files: reading it from directories and packages, and writing it to a directory or a zip."""

import stat
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from grader.common.atomic_write import open_atomically, write_atomically
from grader.common.paths import PACKAGE_DIRECTORY
from grader.course.catalog import Exercise
from grader.course.data_files import DATA_DIRECTORY_NAME

type Bundle = dict[str, bytes]  # Relative POSIX path -> contents.

_ZIP_UNIX_SYSTEM = 3  # An unzip program applies the file mode only if the entry was created on Unix.


def read_files(paths: Iterable[Path], base_directory: Path, prefix: str) -> Bundle:
    """Read the regular files among `paths`. Each key is `prefix`, then the path relative to `base_directory`."""
    file_paths = sorted(path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return {f"{prefix}/{path.relative_to(base_directory).as_posix()}": path.read_bytes() for path in file_paths}


def read_data_files(exercise: Exercise) -> Bundle:
    prefix = f"exercises/{exercise.name}/{DATA_DIRECTORY_NAME}"
    return {f"{prefix}/{path}": contents for path, contents in exercise.data_files.items()}


def read_packages(package_names: Iterable[str]) -> Bundle:
    """Read every module of each package, such as "grader.engine". A subpackage must be named separately."""
    paths = [*_get_package_directory(package_name).iterdir() for package_name in package_names]
    return read_files((path for path in paths if path.suffix == ".py"), PACKAGE_DIRECTORY, "grader")


def list_package_tree(package_name: str) -> list[str]:
    """Return `package_name` and the names of all its subpackages, without importing them."""
    package_names = [package_name]
    for path in sorted(_get_package_directory(package_name).iterdir()):
        if (path / "__init__.py").is_file():
            package_names += list_package_tree(f"{package_name}.{path.name}")
    return package_names


def encode_text_files(text_by_path: dict[str, str]) -> Bundle:
    return {path: text.encode() for path, text in text_by_path.items()}


def write_missing_files(files: Bundle, directory: Path) -> int:
    """Write the `files` that do not exist in `directory` yet, and return their count."""
    written_count = 0
    for relative_path, contents in files.items():
        path = directory / relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists(follow_symlinks=False):
            write_atomically(path, contents)
            written_count += 1
    return written_count


def write_zip(files: Bundle, zip_path: Path) -> None:
    zip_path.parent.mkdir(parents=True, exist_ok=True)
    with open_atomically(zip_path) as zip_file:
        write_zip_archive(files, zip_file)


def write_zip_archive(files: Bundle, zip_file: BinaryIO) -> None:
    """A file that starts with a shebang line is marked as executable."""
    with zipfile.ZipFile(zip_file, "w") as archive:
        for relative_path, contents in files.items():
            permissions = 0o755 if contents.startswith(b"#!") else 0o644
            member = zipfile.ZipInfo(relative_path)
            member.create_system = _ZIP_UNIX_SYSTEM
            member.external_attr = (stat.S_IFREG | permissions) << 16  # The zip format has the mode in the high bits.
            archive.writestr(member, contents, zipfile.ZIP_DEFLATED)


def _get_package_directory(package_name: str) -> Path:
    _, *subpackage_names = package_name.split(".")
    return PACKAGE_DIRECTORY.joinpath(*subpackage_names)

"""The class kit: a workspace with a copy of the grader, and no code that contains or computes answers."""

import ast
import re
import ssl
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.course.catalog import Exercise
from grader.course.module_imports import find_import_closure
from grader.course.sources import read_from_disk
from grader.distribution.bundle import (
    Bundle,
    list_package_tree,
    read_data_files,
    read_files,
    read_packages,
    write_missing_files,
    write_zip,
)
from grader.distribution.workspace_template import generate_workspace_files
from grader.engine.answer_key.recording import record_exercise
from grader.errors import GraderError
from grader.learner.kit_manifest import MANIFEST_FILENAME, KitManifest
from grader.learner.server_address import (
    CERTIFICATE_FILENAME,
    SERVER_CONFIG_FILENAME,
    serialize_server_config,
)
from grader.views.output_path import validate_output_directory

KIT_PACKAGES = (
    "grader",
    "grader.common",
    "grader.course",
    "grader.views",
    *list_package_tree("grader.engine"),
    "grader.learner",
    "grader.cli",
)
# Paths relative to the course directory. The modules that these files import have the same visibility.
_PUBLIC_MODULE_PATTERNS = ("*/utils.py", "*/checks.py", "*/drivers.py", "*/demo.py")
_PRIVATE_MODULE_PATTERNS = ("*/reference.py", "*/parts.py", "*/mistakes.py", "*/alternatives.py", "classic.py")
_PORTS_FILENAME = "ports.py"  # Public too, but it belongs to no exercise.
# Above every value of `generate_seed`, and not `FIXED_SEED`, so no submission is graded on the practice cases.
# It is constant, so that repeated downloads reveal no further cases, and an unchanged exercise needs no update.
PRACTICE_SEED = 1 << 49


class KitOptions(NamedTuple):
    server_url: str | None = None
    certificate: bytes | None = None
    has_notebooks: bool = False


def generate_kit_files(exercises: Sequence[Exercise], options: KitOptions) -> Bundle:
    practice_files = {**record_practice_cases(exercise) for exercise in exercises}
    return assemble_kit(exercises, practice_files, options)


def record_practice_cases(exercise: Exercise) -> Bundle:
    files = record_exercise(exercise, PRACTICE_SEED)
    return {f"exercises/{exercise.name}/{filename}": contents for filename, contents in files.items()}


def assemble_kit(exercises: Sequence[Exercise], practice_files: Bundle, options: KitOptions) -> Bundle:
    """Each of `exercises` must have passed `validate_public_modules`. They may come from different snapshots."""
    course = exercises[0].course
    hidden_names = _list_exercise_names(course.directory) - {exercise.name for exercise in exercises}
    public_modules = {**_read_public_modules(exercise) for exercise in exercises}
    ports_source = course.sources.read_file(course.directory / _PORTS_FILENAME)
    if ports_source and not _contains_name(ports_source, hidden_names):
        public_modules |= _read_modules(exercises[0], [course.directory / _PORTS_FILENAME])
    files = {
        **generate_workspace_files(
            exercises, is_kit=True, server_url=options.server_url, has_notebooks=options.has_notebooks
        ),
        **read_packages(KIT_PACKAGES),
        **{f"exercises/{path.relative_to(course.directory).as_posix()}": text for path, text in public_modules.items()},
        **{**read_data_files(exercise) for exercise in exercises},
        **_read_referenced_data(course.data_directory, b"".join(public_modules.values()), hidden_names),
        **practice_files,
    }
    files[MANIFEST_FILENAME] = KitManifest.from_files(files, has_notebooks=options.has_notebooks).to_json()
    # An update never changes these two, so they are not in the manifest.
    if options.server_url:
        files[SERVER_CONFIG_FILENAME] = serialize_server_config(options.server_url)
    if options.certificate:
        files[CERTIFICATE_FILENAME] = options.certificate
    return files


def validate_public_modules(exercise: Exercise, released_names: Collection[str]) -> None:
    """Raise GraderError if the public modules import private code, or an exercise that is not in `released_names`."""
    directory, read_file = exercise.course.directory, exercise.course.sources.read_file
    public_paths = {*_read_public_modules(exercise), *_read_modules(exercise, [directory / _PORTS_FILENAME])}
    # A snapshot may differ from the disk, and has only some of the course's modules.
    private_roots = {*directory.glob(pattern) for pattern in _PRIVATE_MODULE_PATTERNS}
    private_roots |= {*_expand_patterns(_PRIVATE_MODULE_PATTERNS, exercise)}
    private_roots |= {path for path in public_paths if _matches_pattern(path, directory, _PRIVATE_MODULE_PATTERNS)}
    private_paths = find_import_closure(private_roots, lambda path: _hide_syntax_error(read_file(path)))
    private_paths |= find_import_closure(private_roots, lambda path: _hide_syntax_error(read_from_disk(path)))
    hidden_names = _list_exercise_names(directory) - {*released_names}
    for path in sorted(public_paths):
        is_declared_public = _matches_pattern(path, directory, (*_PUBLIC_MODULE_PATTERNS, _PORTS_FILENAME))
        if path in private_paths and not is_declared_public:
            raise GraderError(
                f"{path} contains answers or is imported by a module that does, and a public module "
                "(demo, checks, drivers or utils) imports it. Move the code that students need into a separate module."
            )
        if (name := path.relative_to(directory).parts[0]) in hidden_names:
            raise GraderError(
                f"{exercise.name} imports {path}, and {name} is not in this kit. "
                f"Release {name} too, or move the shared code into a module in {directory}."
            )


def list_omitted_files(exercises: Sequence[Exercise]) -> list[Path]:
    """Return the files in an exercise's directory that look like data, but are in no kit."""
    paths = [*exercise.directory.glob("[!._]*.*") for exercise in exercises]
    return sorted(path for path in paths if path.is_file() and path.suffix != ".py" and path.name != "README.md")


def validate_kit_destination(destination: Path) -> None:
    """Require a new zip, or a new or empty directory. Existing files could be a student's solutions, or answers."""
    if destination.is_file() or (destination.is_dir() and any(destination.iterdir())):
        raise GraderError(f"{destination} already exists. Remove it, or choose another name.")
    validate_output_directory(destination)


def write_kit(files: Bundle, destination: Path) -> None:
    validate_kit_destination(destination)
    if destination.suffix.lower() == ".zip":
        write_zip({f"{destination.stem}/{path}": contents for path, contents in files.items()}, destination)
    else:
        write_missing_files(files, destination)


def _read_referenced_data(data_directory: Path, public_source: bytes, hidden_names: Collection[str]) -> Bundle:
    """Read only the data files that `public_source` names: beside a private course, `data/` could contain anything."""
    readme_path = data_directory / "README.md"
    paths = {path for path in data_directory.glob("*.*") if path.suffix != ".py"} - {readme_path}
    files = read_files((path for path in paths if path.name.encode() in public_source), data_directory, "data")
    if files and (readme := read_from_disk(readme_path)):
        included_names = {path.name for path in paths if f"data/{path.name}" in files}
        omitted_names = {*hidden_names, *(path.name for path in paths)} - included_names
        # A line about an included file may hold its license, so it always stays.
        files["data/README.md"] = b"".join(
            line
            for line in readme.splitlines(keepends=True)
            if _contains_name(line, included_names) or not _contains_name(line, omitted_names)
        )
    return files


def _contains_name(text: bytes, names: Collection[str]) -> bool:
    return any(re.search(rb"(?<!\w)%b(?!\w)" % re.escape(name.encode()), text) for name in names)


def _list_exercise_names(course_directory: Path) -> set[str]:
    return {path.parent.name for path in course_directory.glob("*/parts.py")}


def _read_public_modules(exercise: Exercise) -> dict[Path, bytes]:
    return _read_modules(exercise, _expand_patterns(_PUBLIC_MODULE_PATTERNS, exercise))


def _read_modules(exercise: Exercise, paths: list[Path]) -> dict[Path, bytes]:
    """Read `paths` and the modules that they import, in the version that `exercise` was loaded from."""
    read_file = exercise.course.sources.read_file
    try:
        return {path: read_file(path) or b"" for path in sorted(find_import_closure(paths, read_file))}
    except SyntaxError as error:
        raise GraderError(f"The course's {error.filename} does not load: {error}") from None


def _expand_patterns(patterns: Sequence[str], exercise: Exercise) -> list[Path]:
    return [exercise.course.directory / pattern.replace("*", exercise.name) for pattern in patterns]


def _matches_pattern(path: Path, course_directory: Path, patterns: Sequence[str]) -> bool:
    return any(map(path.relative_to(course_directory).full_match, patterns))


def _hide_syntax_error(source: bytes | None) -> bytes | None:
    """A module with a syntax error counts as empty, so that an unfinished exercise does not block the others."""
    try:
        ast.parse(source or b"")
    except SyntaxError:
        return b""
    return source


def read_self_signed_certificate(pem_path: Path) -> bytes | None:
    """Return None for a chain. That comes from an authority, and a kit that pinned it would fail after a renewal."""
    certificates = extract_certificates(pem_path)
    return certificates if certificates.count(b"BEGIN CERTIFICATE") == 1 else None


def extract_certificates(pem_path: Path) -> bytes:
    """Return only the certificates in `pem_path`, which may also contain the private key."""
    pem_text = pem_path.read_text(encoding="ascii", errors="replace")
    certificate_blocks = re.findall(r"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----", pem_text)
    certificates_pem = "\n".join(certificate_blocks) + "\n"
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=certificates_pem)
    except ssl.SSLError, ValueError, TypeError:
        raise GraderError(
            f"{pem_path} contains no PEM certificate. Pass the same file as to `grader serve --cert`."
        ) from None
    return certificates_pem.encode()

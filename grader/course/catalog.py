"""Discovery of a course's exercises. Each exercise's files are loaded on first use, and never again."""

import importlib
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
lazy import difflib
lazy import traceback

from grader.common.paths import TEMPLATE_DIRECTORY_NAME, get_builtin_course_directory
from grader.course.data_files import DataDirectory
from grader.course.fingerprint import add_data_files, get_fingerprint
from grader.course.sources import CourseSources, ExerciseSnapshot
from grader.errors import GraderError

# These import NumPy, which must wait until a worker process can import it in parallel.
lazy from grader.course.authoring import Part
lazy from grader.course.declaration import Declaration, parse_declaration
lazy from grader.course.field_checks import validate_parts

DECLARATION_FILENAME = "practice.json"  # In a class kit, this replaces parts.py.
_DIGITS = "0123456789"


class Course:
    """The exercises in `directory` or, if `snapshot` is given, only the version of one exercise that it holds.

    Without `discover`, the course has no exercises, and `directory` need not contain any.
    """

    def __init__(
        self,
        directory: str | os.PathLike[str] | None = None,
        snapshot: ExerciseSnapshot | None = None,
        *,
        discover: bool = True,
    ) -> None:
        self.directory = Path(directory or get_builtin_course_directory()).resolve()
        self.data_directory = self.directory.parent / "data"
        has_builtin_layout = self.directory.name == "exercises"
        self.template_directory = self.directory.parent / TEMPLATE_DIRECTORY_NAME if has_builtin_layout else None
        self.sources = CourseSources(self.directory, snapshot)
        self.exercises: list[Exercise] = []
        if snapshot:
            self.set_exercises([Exercise(self, snapshot.exercise_name)])
        elif discover:
            self.set_exercises(Exercise(self, name) for name in self._list_exercise_names())

    @property
    def exercise_names(self) -> tuple[str, ...]:
        return tuple(exercise.name for exercise in self.exercises)

    def set_exercises(self, exercises: Iterable[Exercise]) -> None:
        """Replace the list of exercises atomically. They may come from different snapshots of this course."""
        self.exercises = sorted(exercises, key=_get_sort_key)

    def find_exercise(self, query: str) -> Exercise:
        """Return the exercise that `query` refers to: by name in any letter case, by path, or by number alone."""
        name = query.strip().replace("\\", "/").rstrip("/").rpartition("/")[2].lower()
        for get_key in (str.lower, _get_numeric_suffix):
            matches = [exercise for exercise in self.exercises if get_key(exercise.name) == name]
            if name and len(matches) == 1:
                return matches[0]
        raise GraderError(f"There is no exercise {query!r}. {self._suggest_exercises(name)}")

    def import_module(self, name: str) -> ModuleType | None:
        """Import one of the course's modules, if it exists. The course is a package, so relative imports work."""
        relative_path = name.replace(".", "/") + ".py"
        if self.sources.read_file(self.directory / relative_path) is None:
            return None
        self.sources.register_package()
        try:
            return importlib.import_module(f"{self.sources.package_name}.{name}")
        except (Exception, SystemExit) as error:
            message = f"The course's {relative_path} does not load: {self.format_course_error(error)}"
            raise GraderError(message) from error

    def format_course_error(self, error: BaseException) -> str:
        """Describe `error` with the innermost file and line that belong to the course."""
        description = f"{type(error).__name__}: {error}"
        if frame := self.find_course_frame(error):
            return f"{description} ({os.path.relpath(frame.filename, self.directory)}, line {frame.lineno})"
        return description

    def find_course_frame(self, error: BaseException) -> traceback.FrameSummary | None:
        frames = reversed(traceback.extract_tb(error.__traceback__))
        return next((frame for frame in frames if frame.filename.startswith(str(self.directory))), None)

    def _list_exercise_names(self) -> set[str]:
        marker_filenames = ("parts.py", DECLARATION_FILENAME)
        paths = list(self.directory.iterdir()) if self.directory.is_dir() else []
        names = {path.name for filename in marker_filenames for path in paths if (path / filename).exists()}
        if not names and (self.directory / "parts.py").exists():
            raise GraderError(f"{self.directory} is one exercise. Pass its course, which is the parent directory.")
        if not names:
            raise GraderError(
                f"{self.directory} contains no exercise. Pass a course directory, or create one with `grader new`."
            )
        return names

    def _suggest_exercises(self, unknown_name: str) -> str:
        number = _get_numeric_suffix(unknown_name).lstrip("0")
        similar_names = [name for name in self.exercise_names if number and _get_numeric_suffix(name) == number]
        similar_names = similar_names or difflib.get_close_matches(unknown_name, self.exercise_names, n=1, cutoff=0.5)
        sentences = [f"Did you mean {similar_names[0]}?"] if similar_names else []
        sentences.append(f"The course has {', '.join(self.exercise_names)}.")
        if not any(name[0] == unknown_name[:1] for name in self.exercise_names):
            sentences.append("For another course, pass --course.")
        return " ".join(sentences)


class Exercise:
    def __init__(self, course: Course, name: str) -> None:
        self.course = course
        self.name = name
        self.directory = course.directory / name

    @cached_property
    def is_recorded(self) -> bool:
        """Whether this is a class kit's copy, which has recorded practice cases and no reference."""
        return self._read_file("parts.py") is None

    @cached_property
    def declaration(self) -> Declaration:
        if self.is_recorded:
            path = self.directory / DECLARATION_FILENAME
            try:
                return parse_declaration(self._read_file(DECLARATION_FILENAME) or b"", self.import_module)
            except ValueError, LookupError, TypeError, AttributeError:
                raise GraderError(f"{path} is damaged. Get a new copy of the kit.") from None
        namespace = vars(self.import_module("parts"))
        if "TITLE" not in namespace or not namespace.get("PARTS"):
            raise GraderError(f"{self.name}/parts.py must set TITLE and a list of PARTS.")
        validate_parts(namespace["TITLE"], namespace["PARTS"], f"{self.name}/parts.py")
        try:
            code_fingerprint = get_fingerprint(self.directory, self.course.sources.read_file)
        except SyntaxError as error:
            raise GraderError(f"The course's {error.filename} does not load: {error}") from None
        private_data_digests = self.course.sources.get_private_data_digests(self.name)
        fingerprint = add_data_files(code_fingerprint, self.data_files, private_data_digests)
        return Declaration(namespace["TITLE"], namespace["PARTS"], fingerprint)

    @property
    def title(self) -> str:
        return self.declaration.title

    @property
    def parts(self) -> list[Part]:
        return self.declaration.parts

    @property
    def fingerprint(self) -> str:
        """Identifies the grading code. In a kit, this is the fingerprint at the time of the release."""
        return self.declaration.fingerprint

    @property
    def max_score(self) -> int:
        return sum(part.points for part in self.parts)

    @cached_property
    def function_names(self) -> list[str]:
        return list(dict.fromkeys(part.function for part in self.parts))

    @cached_property
    def utils_source(self) -> str | None:
        return self.read_source("utils") if self._read_file("utils.py") is not None else None

    @cached_property
    def snapshot(self) -> ExerciseSnapshot:
        """The source of this version, from which `load_exercise` builds the same exercise in another process."""
        try:
            return self.course.sources.create_snapshot(self.name)
        except OSError as error:
            raise GraderError(f"The course's {error.filename} cannot be read: {error.strerror}.") from None

    def import_module(self, name: str) -> ModuleType | None:
        with self.enter_data_directory():
            return self.course.import_module(f"{self.name}.{name}")

    @cached_property
    def data_files(self) -> dict[str, bytes]:
        return self.course.sources.read_data_files(self.name)

    def enter_data_directory(self) -> AbstractContextManager[None]:
        """Let the exercise's own code read `data_files` by relative path, as graded code does."""
        return self._data_directory.enter() if self.data_files else nullcontext()

    @cached_property
    def _data_directory(self) -> DataDirectory:
        return DataDirectory(self.data_files)

    def read_source(self, module_name: str) -> str:
        contents = self._read_file(f"{module_name}.py")
        if contents is None:
            raise GraderError(f"{self.name} has no {module_name}.py.")
        return contents.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")

    def _read_file(self, filename: str) -> bytes | None:
        return self.course.sources.read_file(self.directory / filename)


@cache
def load_exercise(course_directory: Path, snapshot: ExerciseSnapshot) -> Exercise:
    """Return the exercise that `snapshot` holds, whatever the modules in `course_directory` now contain."""
    [exercise] = Course(course_directory, snapshot).exercises
    exercise.snapshot = snapshot
    return exercise


def _get_sort_key(exercise: Exercise) -> tuple[str, int, str]:
    return exercise.name.rstrip(_DIGITS), len(exercise.name), exercise.name


def _get_numeric_suffix(name: str) -> str:
    return name[len(name.rstrip(_DIGITS)) :]

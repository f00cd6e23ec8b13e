"""Running an exercise's demo with the student's functions."""

import gc
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import numpy as np
lazy from matplotlib import pyplot
lazy from scipy.io import loadmat

from grader.common.atomic_write import open_atomically
from grader.common.escaping import escape_control_characters
from grader.course.catalog import Exercise
from grader.engine.protocol.values import copy_arguments
from grader.engine.submission.collector import Submission
from grader.engine.submission.notebook import format_source_location
from grader.engine.worker.loader.importer import SubmissionImporter
from grader.errors import GraderError
from grader.views.output_path import OutputKind, read_header, validate_output_directory, validate_output_file

_FIGURE = OutputKind("a figure", lambda path: b"tEXtSoftware\0Matplotlib" in read_header(path))


class Demo:
    """The argument of an exercise's `demo.run`: the student's functions, data files, text output and figures.

    `work`, the public methods and their parameter names are part of the authoring API.
    """

    def __init__(
        self, exercise: Exercise, work: Any, output_directory: Path | None, original_data_directory: Path | None
    ) -> None:
        self.work = work  # For example, `demo.work.sigmoid` is the student's sigmoid.
        self._data_directory = exercise.course.data_directory
        self._output_directory = output_directory
        self._original_data_directory = original_data_directory

    def step(self, title: str) -> None:
        """Print a section heading."""
        click.secho(f"\n{title}", bold=True)

    def say(self, text: str) -> None:
        """Print an indented line."""
        click.echo(f"  {text}")

    def has_original(self, name: str) -> bool:
        """Return whether the `--data` directory contains a file called `name`."""
        return self._find_original_file(name) is not None

    def path(self, name: str, original: str = "") -> Path:
        """Return the file `original` if the `--data` directory contains it, and the course's file `name` otherwise."""
        original_path = self._find_original_file(original)
        if self._original_data_directory and original and not original_path:
            self.say(f"({original} is not in {self._original_data_directory}, so this step uses {name}.)")
        return original_path or self._data_directory / name

    def load(self, name: str, original: str = "") -> Any:
        """Read `path(name, original)`: a CSV file as an array, or a .npz or .mat file as a dict of float arrays."""
        data_path = self.path(name, original)
        try:
            if data_path.suffix.lower() not in (".npz", ".mat"):
                return np.loadtxt(data_path, delimiter=",", encoding="utf-8-sig")
            arrays = np.load(data_path) if data_path.suffix == ".npz" else loadmat(data_path, squeeze_me=True)
            return {key: np.asarray(arrays[key], float) for key in arrays if not key.startswith("__")}
        except Exception as error:
            raise GraderError(f"{data_path} cannot be read ({error}). Use the course's unmodified file.") from None

    def subplots(
        self, rows: int = 1, columns: int = 1, size: tuple[float, float] = (6, 4), **subplot_options: Any
    ) -> Any:
        """Create a figure of `size` inches, and return its axes."""
        _, axes = pyplot.subplots(rows, columns, figsize=size, layout="constrained", **subplot_options)
        return axes

    def show(self, name: str) -> None:
        """Save the current figure as `name`.png. Without an output directory, it is displayed when the demo ends."""
        if self._output_directory:
            self._output_directory.mkdir(parents=True, exist_ok=True)
            figure_path = self._output_directory / f"{name}.png"
            validate_output_file(figure_path, _FIGURE)
            with open_atomically(figure_path) as file:
                pyplot.savefig(file, format="png", dpi=100)
            pyplot.close()
            self.say(f"Saved {figure_path}")

    def _find_original_file(self, filename: str) -> Path | None:
        if not (self._original_data_directory and filename):
            return None
        paths = self._original_data_directory.rglob("*")
        return next((path for path in paths if path.name.lower() == filename.lower()), None)


class DemoAbortedError(BaseException):
    """A student's function is missing or raised an exception. A demo's `except Exception` must not catch this."""


class _StudentFunctions:
    """The student's functions as attributes. They run in this process: the code is their own, and is not scored."""

    def __init__(self, exercise: Exercise, submission: Submission) -> None:
        self._exercise = exercise
        self._sources = submission.files
        self._importer = SubmissionImporter(submission.files, compile(exercise.utils_source or "", "<utils>", "exec"))
        self.utils = self._importer.utils  # The same module object that the student's code imports.
        self.last_called_function: str | None = None

    def __getattr__(self, function_name: str) -> Callable[..., Any]:
        candidate_modules = self._importer.find_candidate_modules(function_name)
        defining_modules = [module for module in candidate_modules if function_name in module.bindings]

        def call_function(*args: Any, **kwargs: Any) -> Any:
            self.last_called_function = function_name
            if not defining_modules:
                raise DemoAbortedError(f"{function_name} is not written yet")
            try:
                with self._exercise.enter_data_directory():
                    return defining_modules[0].get_attribute(function_name)(*copy_arguments(args), **kwargs)
            except (Exception, SystemExit) as error:
                original_error = self._importer.find_root_cause(error)
                raise DemoAbortedError(self._describe_error(function_name, original_error)) from None

        call_function.__name__ = function_name
        return call_function

    def _describe_error(self, function_name: str, error: BaseException) -> str:
        all_frames = traceback.extract_tb(error.__traceback__)
        frames = [frame for frame in all_frames if frame.filename in self._sources]
        is_library_error = frames and frames[-1] is not all_frames[-1]
        if isinstance(error, NotImplementedError) and not is_library_error:
            return f"{frames[-1].name if frames else function_name} is not written yet"
        description = f"{function_name} raised {type(error).__name__}: {error}"
        if not frames:
            return description
        filename, line_number = frames[-1].filename, frames[-1].lineno or 1
        return f"{description} at {format_source_location(filename, self._sources[filename], line_number)}"


def run_demo(
    exercise: Exercise, submission: Submission, output_directory: Path | None, original_data_directory: Path | None
) -> None:
    """Run the demo of `exercise`. Figures are saved in `output_directory`, or displayed if it is None."""
    gc.enable()
    demo_module = exercise.import_module("demo")
    if demo_module is None:
        raise GraderError(f"{exercise.name} has no demo.")
    if output_directory:
        validate_output_directory(output_directory)
        pyplot.switch_backend("Agg")
    elif pyplot.get_backend().lower() == "agg":
        output_directory = Path("figures", exercise.name)
        click.echo(f"There is no display, so the figures are saved in {output_directory}.")
    pyplot.rcParams["figure.max_open_warning"] = 0
    click.secho(f"== {exercise.name} | {exercise.title}", bold=True)

    student_functions = _StudentFunctions(exercise, submission)
    advice = f"`python submit.py {exercise.name}` checks your functions"
    try:
        with np.errstate(all="ignore"):
            demo_module.run(Demo(exercise, student_functions, output_directory, original_data_directory))
    except DemoAbortedError as error:
        click.echo(escape_control_characters(f"\nThe demo stops here: {error}. {advice}; then run the demo again."))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        function_name = student_functions.last_called_function
        cause = f"it could not use what {function_name} returned" if function_name else "its data is not as expected"
        raise GraderError(f"The demo stopped because {cause} ({type(error).__name__}: {error}). {advice}.") from None
    if not output_directory and pyplot.get_fignums():
        click.echo("\nClose the figures to finish.")
        pyplot.show()

"""The initial files of a workspace, which `grader init` writes and a class kit includes."""

import sys
from collections.abc import Sequence
from pathlib import Path

from grader.common.paths import PACKAGE_DIRECTORY, SOLUTIONS_DIRECTORY_NAME, get_builtin_course_directory
from grader.course.catalog import Exercise
from grader.course.stubs import generate_stubs
from grader.distribution.bundle import Bundle, encode_text_files, read_files
from grader.distribution.notebook_template import generate_notebook
from grader.distribution.requirements import find_exercise_requirements, generate_requirements_file

_SUBMIT_SCRIPT_TEMPLATE = '''\
"""Grade an exercise: `python submit.py {exercise_name}`. Without an exercise, show your progress."""

{imports}

if sys.version_info < (3, 15):
    sys.exit("This needs Python 3.15 or later.")
sys.dont_write_bytecode = False  # Without cached bytecode, every run would recompile the grader.
{setup_code}
from grader.bootstrap import submit

submit(__file__)
'''
# A workspace from `grader init` has no copy of the grader, so its script falls back to the Python that created it.
_INTERPRETER_FALLBACK_TEMPLATE = """
try:
    import grader.bootstrap
except ImportError:
    import subprocess

    python_path, import_path = {python_path!a}, {import_path!a}
    if not (os.path.exists(python_path) and os.path.exists(os.path.join(import_path, "grader", "bootstrap.py"))):
        sys.exit("The grader is not installed for this Python. In its source directory, run: pip install .")
    sys.exit(subprocess.call([python_path] + sys.argv, env=dict(os.environ, PYTHONPATH=import_path)))
"""
_TEST_MODULE_TEMPLATE = '''"""One test per part: run `pytest`, or `pytest -k {exercise_name}-` for one exercise."""

from grader.learner.editor import part_tests

test_part = part_tests({arguments})
'''
_README_TEMPLATE = """# Your exercises

Read the handout in `exercises/`, if the exercise has one. Then write the functions in `solutions/`, and grade them.
You need Python 3.15 or later.
{installation_note}

| Command | Description |
|---|---|
| `python submit.py` | Shows your progress and the next step |
| `python submit.py {exercise_name}` | {grade_description} |
| `python submit.py {exercise_name} --part 1` | Grades one part{practice_suffix} |
| `python submit.py {exercise_name} --watch` | Grades whenever you save a file{practice_suffix} |
| `python submit.py {exercise_name} --demo` | Runs the exercise's demo on your functions, if it has one |
| `pytest` | Runs one test per part{practice_suffix} |
{footer}"""
_SERVER_FOOTER_TEMPLATE = """\
| `python submit.py {exercise_name} --local` | Grades on practice cases; the server uses other inputs |
| `python submit.py --update` | Fetches new and corrected exercises, and keeps every file that you edited |

The class pages are at <{server_url}>. Sign in with your email and token to see your grades, deadlines and feedback, or
to upload your work from a browser.
"""
_NOTEBOOK_NOTE_TEMPLATE = """
Each exercise also has a notebook, such as `solutions/{exercise_name}/{exercise_name}.ipynb`. Do an exercise either
in its notebook or in its `.py` files. Every command finds your work in both.
"""
_KIT_INSTALLATION_NOTE = (
    "`submit.py` installs the libraries that it needs. "
    "To use `pytest` or your own scripts, run `pip install -r requirements.txt`."
)
_WORKSPACE_INSTALLATION_NOTE = "To use `pytest`, run `pip install pytest` in the environment that has the grader."


def generate_workspace_files(
    exercises: Sequence[Exercise], *, is_kit: bool = False, server_url: str | None = None, has_notebooks: bool = False
) -> Bundle:
    exercise_name, course_directory = exercises[0].name, exercises[0].course.directory
    # A kit contains its course, and the built-in course is the default. Any other course is referenced by path.
    is_default_course = is_kit or course_directory == get_builtin_course_directory().resolve()
    course_path = None if is_default_course else str(course_directory)
    test_arguments = f"__file__, {course_path!a}" if course_path else "__file__"
    text_by_path = {
        "submit.py": _generate_submit_script(exercise_name, course_path, is_kit=is_kit),
        "test_exercises.py": _TEST_MODULE_TEMPLATE.format(exercise_name=exercise_name, arguments=test_arguments),
        "pytest.ini": "[pytest]\ntestpaths = test_exercises.py\n",
        "requirements.txt": generate_requirements_file(find_exercise_requirements(exercises)),
        "README.md": _generate_readme(exercise_name, server_url, is_kit=is_kit),
    }
    if has_notebooks:
        text_by_path["README.md"] += _NOTEBOOK_NOTE_TEMPLATE.format(exercise_name=exercise_name)
    files = encode_text_files(text_by_path)
    for exercise in exercises:
        prefix = f"exercises/{exercise.name}"
        handout_files = read_files(list_handout_paths(exercise), exercise.directory, prefix)
        files |= generate_solution_files(exercise) | handout_files
        if has_notebooks:
            files[f"{SOLUTIONS_DIRECTORY_NAME}/{exercise.name}/{exercise.name}.ipynb"] = generate_notebook(
                exercise,
                {path.removeprefix(f"{prefix}/"): contents for path, contents in handout_files.items()},
                is_kit=is_kit,
                server_url=server_url,
                course_path=course_path,
            )
    return files


def generate_solution_files(exercise: Exercise) -> Bundle:
    """Return the stubs and a copy of the data files, with which a student can run a solution on its own."""
    files = exercise.data_files | encode_text_files(generate_stubs(exercise))
    return {f"{SOLUTIONS_DIRECTORY_NAME}/{exercise.name}/{path}": contents for path, contents in files.items()}


def list_handout_paths(exercise: Exercise) -> list[Path]:
    return [exercise.directory / "README.md", *exercise.directory.glob("figures/*")]


def _generate_submit_script(exercise_name: str, course_path: str | None, *, is_kit: bool) -> str:
    if is_kit:
        return _SUBMIT_SCRIPT_TEMPLATE.format(exercise_name=exercise_name, imports="import sys", setup_code="")
    import_path = str(PACKAGE_DIRECTORY.parent)
    setup_code = _INTERPRETER_FALLBACK_TEMPLATE.format(python_path=sys.executable, import_path=import_path)
    if course_path:
        setup_code += f'\nos.environ.setdefault("GRADER_COURSE", {course_path!a})'
    imports = "import os\nimport sys"
    return _SUBMIT_SCRIPT_TEMPLATE.format(exercise_name=exercise_name, imports=imports, setup_code=setup_code)


def _generate_readme(exercise_name: str, server_url: str | None, *, is_kit: bool) -> str:
    if server_url:
        footer = _SERVER_FOOTER_TEMPLATE.format(exercise_name=exercise_name, server_url=server_url)
    elif is_kit:
        footer = "\nThis kit has no server. Submit the files in `solutions/` as your instructor specifies.\n"
    else:
        footer = ""
    return _README_TEMPLATE.format(
        exercise_name=exercise_name,
        installation_note=_KIT_INSTALLATION_NOTE if is_kit else _WORKSPACE_INSTALLATION_NOTE,
        grade_description=f"Submits to {server_url}, with your email and token" if server_url else "Grades an exercise",
        practice_suffix=", without submitting" if server_url else "",
        footer=footer,
    )

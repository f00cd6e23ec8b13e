"""The starter notebook of an exercise: its handout, and each stub with a cell that checks it."""

import ast
import base64
import json
import mimetypes
import re
from typing import Any

from grader.bootstrap import MINIMUM_PYTHON_VERSION
from grader.course.catalog import Exercise
from grader.course.stubs import generate_stubs
from grader.distribution.bundle import Bundle

type _Cell = dict[str, Any]

_INSTRUCTIONS_TEMPLATE = """## Working in this notebook

Write each function here instead of in its own file. Run its cell, and then the check below it.

The checks need Python {python_version} or later and the other files of this directory and its parents. If a library \
is missing, run `%pip install -r ../../requirements.txt`. Where Python is older, as on Colab, you can still write and \
try your functions.{utils_hint} {fallback_advice}"""
_UTILS_HINT = " Copy `utils.py` there too."
# This cell must also run on an older Python, and where there is no grader.
_SETUP_TEMPLATE = """import os
import sys
from importlib.util import find_spec

sys.path.insert(0, os.path.abspath("../.."))  # The directory of submit.py.
if sys.version_info >= {minimum_version} and find_spec("grader"):
    import grader
else:

    class grader:
        @staticmethod
        def check(*args, **kwargs):
            print("The grader is missing, or Python is older than {python_version}.")
            print({fallback_advice!r})

        submit = check

    grader.check()"""
_UPLOAD_ADVICE = "To have it graded, download this notebook and upload it on the class page{location}."
_LOCAL_ADVICE = "To grade it, save this notebook in solutions/{name}, and run `python submit.py {name}`."
_SUBMIT_TEXT_TEMPLATE = """## Hand it in

Remove the `#` and run the cell, which submits the functions as you last ran them. Each run is an attempt. You can \
also save this notebook and run `python submit.py {name}`, or upload it on the class page."""
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def generate_notebook(
    exercise: Exercise, handout_files: Bundle, *, is_kit: bool, server_url: str | None, course_path: str | None
) -> bytes:
    """`handout_files` are by path relative to the exercise. `course_path` is None for the default course."""
    python_version = ".".join(map(str, MINIMUM_PYTHON_VERSION))
    if is_kit:
        fallback_advice = _UPLOAD_ADVICE.format(location=f", at {server_url}" if server_url else "")
    else:
        fallback_advice = _LOCAL_ADVICE.format(name=exercise.name)
    imports, definitions = _split_stubs(exercise)
    utils_hint = _UTILS_HINT if exercise.utils_source else ""
    text_fields = {"python_version": python_version, "fallback_advice": fallback_advice}
    cells = [
        _create_handout_cell(exercise, handout_files),
        _create_text_cell(_INSTRUCTIONS_TEMPLATE.format(utils_hint=utils_hint, **text_fields)),
        _create_code_cell(_SETUP_TEMPLATE.format(minimum_version=MINIMUM_PYTHON_VERSION, **text_fields)),
        _create_code_cell("\n".join(imports)),
    ]
    name_literal = json.dumps(exercise.name, ensure_ascii=False)
    course_argument = f", course={course_path!a}" if course_path else ""
    for function_name, definition in definitions.items():
        cells += [
            _create_text_cell(f"## `{function_name}`"),
            _create_code_cell(definition),
            _create_code_cell(f'grader.check({name_literal}{course_argument}, function="{function_name}")'),
        ]
    cells += [_create_text_cell("## All parts"), _create_code_cell(f"grader.check({name_literal}{course_argument})")]
    if server_url:  # The call is a comment, so that "Run All" spends no attempt.
        cells.append(_create_text_cell(_SUBMIT_TEXT_TEMPLATE.format(name=exercise.name)))
        cells.append(_create_code_cell(f"# grader.submit({name_literal})"))
    cells = [{"id": f"cell-{index}", **cell} for index, cell in enumerate(cells)]
    document = {"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return (json.dumps(document, indent=1, ensure_ascii=False) + "\n").encode()


def _split_stubs(exercise: Exercise) -> tuple[list[str], dict[str, str]]:
    """Return the stubs' imports, except those of each other, and each stub's remaining source by function name."""
    stubs = generate_stubs(exercise)
    imports, definitions = {"import utils"} if exercise.utils_source else set(), {}
    for function_name in exercise.function_names:
        source = stubs[f"{function_name}.py"]
        nodes = [node for node in ast.parse(source).body if isinstance(node, ast.Import | ast.ImportFrom)]
        imports |= {ast.unparse(node) for node in nodes if getattr(node, "module", "") not in exercise.function_names}
        definitions[function_name] = "\n".join(source.split("\n")[nodes[-1].end_lineno if nodes else 0 :]).strip()
    # If utils.py is missing, the other imports still run.
    return sorted(imports, key=lambda line: (line == "import utils", line)), definitions


def _create_handout_cell(exercise: Exercise, handout_files: Bundle) -> _Cell:
    """The figures are attached, so that the notebook still shows them when it is moved."""
    attachments = {}

    def attach_figure(match: re.Match[str]) -> str:
        path, mime_type = match[1], mimetypes.guess_file_type(match[1])[0] or ""
        if path not in handout_files or not mime_type.startswith("image/"):
            return match[0]
        name = path.removeprefix("figures/")
        attachments[name] = {mime_type: base64.b64encode(handout_files[path]).decode()}
        return f"](attachment:{name})"

    handout = handout_files.get("README.md", f"# {exercise.title}".encode()).decode("utf-8-sig", errors="replace")
    cell = _create_text_cell(re.sub(r"\]\((figures/[^)\s]+)\)", attach_figure, handout))
    return {**cell, "attachments": attachments} if attachments else cell


def _create_text_cell(text: str) -> _Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True)}


def _create_code_cell(source: str) -> _Cell:
    return {**_create_text_cell(source), "cell_type": "code", "execution_count": None, "outputs": []}

"""The files of a Gradescope autograder."""

import json
import shlex

from grader.bootstrap import MINIMUM_PYTHON_VERSION
from grader.course.catalog import Exercise
from grader.distribution.bundle import Bundle, encode_text_files, read_data_files, read_files, read_packages
from grader.distribution.gradescope_runner import GRADER_ERROR_MESSAGE, serialize_ungraded_result
from grader.distribution.kit import KIT_PACKAGES
from grader.distribution.requirements import (
    find_exercise_requirements,
    generate_requirements_file,
    read_declared_requirements,
)

AUTOGRADER_PACKAGES = (*KIT_PACKAGES, "grader.distribution")
_UV_REQUIREMENT = "uv>=0.14"  # Each release of uv has a fixed list of the Python versions that it can download.
_STUDENT_REQUIREMENTS = ("scikit-learn>=1.10",)  # The grader does not use these, but submissions may import them.

_SCRIPT_HEADER = """#!/usr/bin/env bash
set -eu
# Gradescope runs this script from `source`, or a copy of it from the parent directory.
root_directory=$(cd "$(dirname "$0")" && pwd)
[ -d "$root_directory/source" ] || root_directory=$(dirname "$root_directory")
"""
_SETUP_SCRIPT_TEMPLATE = """
if ! python3 -c 'import ensurepip, ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3 python3-venv libseccomp2
fi

# Without Landlock, student code runs as another user, who must be able to read Python and its libraries.
umask 022
export UV_PYTHON_INSTALL_DIR="$root_directory/python" UV_NO_CACHE=1

# The image's Python is too old for the grader. It is used only to install uv.
python3 -m venv --clear "$root_directory/installer"
"$root_directory/installer/bin/pip" install --quiet {uv_requirement}
uv="$root_directory/installer/bin/uv"

# Every submission starts in a new container, so compile the bytecode now.
if ! "$uv" python find --system --no-project {python_version} 2>/dev/null; then
    "$uv" python install --no-bin --compile-bytecode {python_version}
fi
"$uv" venv --clear --no-project --python {python_version} "$root_directory/venv"
"$uv" pip install --compile-bytecode --python "$root_directory/venv" -r "$root_directory/source/requirements.txt"
"""
_RUN_SCRIPT_TEMPLATE = """
mkdir -p "$root_directory/results"
chmod go-rwx "$root_directory/source" "$root_directory/results"
# This result remains if the grader cannot start or crashes.
printf '%s\\n' {error_result} > "$root_directory/results/results.json"

# No other Python is tried: an older one could reject a correct submission.
python_path="$root_directory/venv/bin/python"
if [ ! -x "$python_path" ]; then
    echo "$python_path does not exist. Run setup.sh, or rebuild the autograder on Gradescope." >&2
    exit 1
fi
cd "$root_directory/source"
export OPENBLAS_NUM_THREADS=1
exec "$python_path" -m grader.distribution.gradescope_runner {exercise_name} "$root_directory"
"""


def generate_autograder_files(exercise: Exercise) -> Bundle:
    setup_script = _SETUP_SCRIPT_TEMPLATE.format(
        uv_requirement=shlex.quote(_UV_REQUIREMENT), python_version=".".join(map(str, MINIMUM_PYTHON_VERSION))
    )
    run_script = _RUN_SCRIPT_TEMPLATE.format(
        exercise_name=shlex.quote(exercise.name),
        error_result=shlex.quote(json.dumps(serialize_ungraded_result(GRADER_ERROR_MESSAGE))),
    )
    text_by_path = {
        "setup.sh": _SCRIPT_HEADER + setup_script,
        "run_autograder": _SCRIPT_HEADER + run_script,
        "requirements.txt": generate_requirements_file(
            [*read_declared_requirements("sandbox"), *_STUDENT_REQUIREMENTS, *find_exercise_requirements([exercise])]
        ),
    }
    # Include every exercise: the collector needs their names to skip the files that belong to another exercise.
    course_directory = exercise.course.directory
    private_data_paths = map(
        exercise.directory.joinpath, exercise.course.sources.get_private_data_digests(exercise.name)
    )
    course_files = read_files([*course_directory.rglob("*.py"), *private_data_paths], course_directory, "exercises")
    return (
        read_packages(AUTOGRADER_PACKAGES) | course_files | read_data_files(exercise) | encode_text_files(text_by_path)
    )

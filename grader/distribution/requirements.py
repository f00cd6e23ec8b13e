"""The `requirements.txt` of a generated package, derived from the grader's own declared dependencies."""

import ast
import configparser
import importlib.metadata
import re
import sys
from collections.abc import Iterable

from grader.bootstrap import IMPORT_COMMENT
from grader.common.paths import DISTRIBUTION_NAME, find_checkout
from grader.course.catalog import Exercise
from grader.course.module_imports import find_import_closure
from grader.course.sources import GRADING_MODULES


def generate_requirements_file(additional_requirements: Iterable[str] = ()) -> str:
    """Return the base dependencies, pytest (which `grader.learner.editor` imports) and `additional_requirements`."""
    return "\n".join([*read_declared_requirements(), "pytest", *additional_requirements, ""])


def find_exercise_requirements(exercises: Iterable[Exercise]) -> list[str]:
    """Return the other libraries that `exercises` import, each at least in the version that is installed here."""
    sources = set()
    for exercise in exercises:
        read_file = exercise.course.sources.read_file
        paths = find_import_closure((exercise.directory / name for name in GRADING_MODULES), read_file)
        sources |= {read_file(path) or b"" for path in paths}
    module_names = set()
    for node in [*ast.walk(ast.parse(source)) for source in sources]:
        if isinstance(node, ast.Import):
            module_names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            module_names.add(node.module.partition(".")[0])
    module_names -= {
        *sys.stdlib_module_names,
        "grader",
        *(re.split(r"\W", line)[0] for line in read_declared_requirements()),
    }
    distributions = importlib.metadata.packages_distributions() if module_names else {}
    return [
        f"{name}>={'.'.join(importlib.metadata.version(name).split('.')[:2])}  {IMPORT_COMMENT}{module_name}"
        for module_name in sorted(module_names)
        for name in distributions.get(module_name, [])[:1]
    ]


def read_declared_requirements(extra_name: str | None = None) -> list[str]:
    """Return the base dependencies, or those of `extra_name`, with version bounds and without environment markers."""
    if checkout_directory := find_checkout():  # The installed metadata of a checkout may be stale or absent.
        setup_config = configparser.ConfigParser()
        setup_config.read(checkout_directory / "setup.cfg", encoding="utf-8")
        section, option = ("options.extras_require", extra_name) if extra_name else ("options", "install_requires")
        requirements = setup_config[section][option].strip().splitlines()
    else:
        all_requirements = importlib.metadata.requires(DISTRIBUTION_NAME) or []
        if extra_name:
            requirements = [line for line in all_requirements if f'extra == "{extra_name}"' in line]
        else:
            requirements = [line for line in all_requirements if "extra ==" not in line]
    return [requirement.partition(";")[0] for requirement in requirements]

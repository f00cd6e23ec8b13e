"""Locations of the package, the built-in course and a learner's solutions."""

from pathlib import Path

DISTRIBUTION_NAME = "ml-exercise-grader"
PACKAGE_DIRECTORY = Path(__file__).parent.parent
TEMPLATE_DIRECTORY_NAME = "solutions_template"
SOLUTIONS_DIRECTORY_NAME = "solutions"


def find_checkout() -> Path | None:
    """Return the root of the source checkout that the package runs from, or None in an installation or a kit."""
    setup_file = PACKAGE_DIRECTORY.parent / "setup.cfg"
    # A kit may be unpacked into another project, which has its own setup.cfg.
    if setup_file.is_file() and f"name = {DISTRIBUTION_NAME}".encode() in setup_file.read_bytes():
        return setup_file.parent
    return None


def get_builtin_course_directory() -> Path:
    """Return the default course: inside the package when it is installed, and beside it in a checkout or a kit."""
    installed_directory = PACKAGE_DIRECTORY / "exercises"
    return installed_directory if installed_directory.is_dir() else PACKAGE_DIRECTORY.parent / "exercises"


def get_default_solutions_directory(workspace_directory: Path) -> Path:
    """Return `solutions/`, unless only `solutions_template/` exists. The returned directory may not exist."""
    solutions_directory = workspace_directory / SOLUTIONS_DIRECTORY_NAME
    template_directory = workspace_directory / TEMPLATE_DIRECTORY_NAME
    if template_directory.is_dir() and not solutions_directory.is_dir():
        return template_directory
    return solutions_directory

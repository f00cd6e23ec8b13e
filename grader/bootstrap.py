"""The entry point of `submit.py`. It needs only the standard library, and installs any missing dependency."""

# Older Pythons must be able to import this module, so it has quoted annotations and no `lazy import`.
# Only modules that cannot be shadowed are imported before `remove_from_import_path` has run.
# ruff: noqa: UP037

import gc
import os
import sys

MINIMUM_PYTHON_VERSION = (3, 15)
IMPORT_COMMENT = "# import "  # In requirements.txt, this marks a library that an exercise needs, and names its module.
# These paths are relative to a kit.
PENDING_UPDATE_PATH = ".grader/update.zip"  # Exists until an update has been merged.
REQUIREMENTS_MARKER_PATH = ".grader/new-requirements"  # Lists the environments that satisfy an updated list.
NEW_VERSIONS_DIRECTORY_NAME = "updates"  # Receives the new version of each file that the student edited.
_OFFLINE_OPTIONS = {"--local", "--watch", "--demo"}
_COMPILE_SCRIPT = r"""
import compileall, os, re, sysconfig
os.chdir(sysconfig.get_path("purelib"))
compileall.compile_dir(".", quiet=2, workers=0, ddir=os.getcwd(), rx=re.compile(r"[\\/](tests|pip|f2py)[\\/]"))
"""
_INSTALLED_VARIABLE = "GRADER_JUST_INSTALLED"  # Prevents a restart loop if an installation has no effect.


def require_supported_python() -> None:
    if sys.version_info < MINIMUM_PYTHON_VERSION:
        sys.exit("This needs Python {}.{} or later.".format(*MINIMUM_PYTHON_VERSION))


def submit(script_path: str) -> None:
    """Run `grader submit` in the workspace that contains `script_path`, then exit the process."""
    require_supported_python()
    gc.disable()  # Start-up allocates many objects and no garbage. Long-running modes enable collection again.
    workspace_directory = os.path.dirname(os.path.abspath(script_path))
    remove_from_import_path(workspace_directory)
    if os.path.exists(os.path.join(workspace_directory, PENDING_UPDATE_PATH)):
        _resume_update(workspace_directory)
    missing_modules = _find_missing_modules(workspace_directory) or _find_outdated_modules(workspace_directory)
    if missing_modules:
        try:
            sys.exit(_restart_in_venv(workspace_directory, script_path, missing_modules))
        except KeyboardInterrupt:
            sys.exit("Interrupted. Run the same command again to finish the setup.")
    from grader.common.deferred_imports import import_with_lazy_dependencies

    import_with_lazy_dependencies("click")
    from grader.cli import main

    try:
        main(["submit", *sys.argv[1:]], workspace_directory)
    except SystemExit as exit_request:
        sys.stdout.flush()
        sys.stderr.flush()
        # Skip interpreter shutdown: unloading NumPy takes a tenth of the total run time.
        os._exit(exit_request.code if isinstance(exit_request.code, int) else 0)


def install_requirements(workspace_directory: str) -> int:
    """Run the kit's `submit.py` in a new process, which first installs what it needs. Return the exit status."""
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name != _INSTALLED_VARIABLE}
    command = [sys.executable, os.path.join(workspace_directory, "submit.py"), "--help"]
    return subprocess.call(command, env=environment, stdout=subprocess.DEVNULL)


def _resume_update(workspace_directory: str) -> None:
    from pathlib import Path

    from grader.learner.kit_update import resume_update

    _print_message("\n".join(resume_update(Path(workspace_directory))))


def remove_from_import_path(directory: str) -> None:
    """Remove `directory` from the front of `sys.path`, where a student's `random.py` would shadow the real one."""
    if sys.path and os.path.realpath(sys.path[0]) == os.path.realpath(directory):
        del sys.path[0]


def _list_requirements(workspace_directory: str) -> "dict[str, str]":
    """Return each third-party module that this command line needs, with the argument of pip that installs it."""
    module_names = ["numpy", "scipy", "click"]
    if "--demo" in sys.argv:
        module_names.append("matplotlib")
    if _OFFLINE_OPTIONS.isdisjoint(sys.argv):
        from grader.learner.server_address import has_server_config

        if has_server_config(workspace_directory):
            module_names.append("requests")
    requirements = {name: name for name in module_names}
    # If the student edited requirements.txt, the kit's current list is in the second directory.
    for directory in (workspace_directory, os.path.join(workspace_directory, NEW_VERSIONS_DIRECTORY_NAME)):
        for line in _read_lines(os.path.join(directory, "requirements.txt")):
            requirement, comment, module_name = line.partition(IMPORT_COMMENT)
            if comment:
                requirements[module_name.strip()] = requirement.strip()
            elif (name := line.partition(">=")[0]) in module_names:
                requirements[name] = line.partition("#")[0].strip()
    return requirements


def _read_lines(path: str) -> "list[str]":
    if not os.path.exists(path):
        return []
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read().splitlines()


def _find_outdated_modules(workspace_directory: str) -> "list[str]":
    """Reading the installed versions is slow, so an environment is checked only after an update changed the list."""
    marker_path = os.path.join(workspace_directory, REQUIREMENTS_MARKER_PATH)
    if not os.path.exists(marker_path) or sys.prefix in _read_lines(marker_path):
        return []
    requirements = _list_requirements(workspace_directory)
    module_names = [name for name, requirement in requirements.items() if _is_outdated(requirement)]
    if not module_names and os.access(marker_path, os.W_OK):
        with open(marker_path, "a", encoding="utf-8") as marker_file:
            print(sys.prefix, file=marker_file)
    return module_names


def _is_outdated(requirement: str) -> bool:
    """A kit's `requirement` has the form `name>=1.2`."""
    import re
    from importlib.metadata import distributions

    name, _, minimum_version = requirement.partition(">=")
    distribution = next(iter(distributions(name=name)), None)
    versions = (distribution.version if distribution else minimum_version, minimum_version)
    installed, minimum = ([int(number) for number in re.findall(r"\d+", version)[:2]] for version in versions)
    return installed < minimum


def _find_missing_modules(workspace_directory: str) -> "list[str]":
    from importlib.util import find_spec

    return [module_name for module_name in _list_requirements(workspace_directory) if not find_spec(module_name)]


def _restart_in_venv(workspace_directory: str, script_path: str, missing_modules: "list[str]") -> int:
    """Run `script_path` again in the workspace's `.venv`, which is created if needed. Return the exit status."""
    import signal
    import subprocess

    venv_directory = os.path.join(workspace_directory, ".venv")
    python_path = os.path.join(venv_directory, "Scripts\\python.exe" if os.name == "nt" else "bin/python")
    ready_marker_path = os.path.join(venv_directory, ".ready")
    is_venv_active = os.path.realpath(sys.prefix) == os.path.realpath(venv_directory)
    module_names = ", ".join(missing_modules)
    if is_venv_active and os.environ.get(_INSTALLED_VARIABLE):
        _print_message(f"Error: {module_names} is still missing. Delete {venv_directory} and try again.")
        return 2

    if is_venv_active or not (os.path.exists(ready_marker_path) and os.path.exists(python_path)):
        _print_message(f"{module_names} not found. Setting up {venv_directory}; this happens once.")
        requirements = list(_list_requirements(workspace_directory).values())
        steps = _list_setup_steps(venv_directory, python_path, requirements, is_venv_active=is_venv_active)
        for step_number, (description, command) in enumerate(steps, 1):
            _print_message(f"[{step_number}/{len(steps)}] {description}")
            if subprocess.call(command, stdout=sys.stderr) != 0:
                advice = "Check the network connection, and that Python's venv module is installed. Then try again."
                _print_message(f"Error: `{' '.join(command)}` failed. {advice}")
                return 2
        open(ready_marker_path, "w").close()
        os.environ[_INSTALLED_VARIABLE] = "1"

    restart_command = [python_path, script_path, *sys.argv[1:]]
    if os.name == "posix":
        os.execv(python_path, restart_command)
    # Ctrl-C reaches both processes, and the child decides what it means. SIG_IGN could be inherited; a handler is not.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(restart_command)


def _list_setup_steps(
    venv_directory: str, python_path: str, requirements: "list[str]", *, is_venv_active: bool
) -> "list[tuple[str, list[str]]]":
    """Return the description and the command of each step."""
    from importlib.util import find_spec

    create_command = [sys.executable, "-I", "-m", "venv", venv_directory]
    pip_command = [python_path, "-I", "-m", "pip"]
    install_arguments = ["install", "--no-compile", "--disable-pip-version-check", *requirements]
    if not is_venv_active and find_spec("pip"):  # This pip has its bytecode, and `venv` would compile a new one.
        create_command.append("--without-pip")
        pip_command = [sys.executable, "-P", "-m", "pip", "--python", python_path]
        install_arguments.append("pip")
    # A worker writes no bytecode, so it is needed now. Unlike pip, this uses every core and skips the libraries' tests.
    compile_command = [python_path, "-I", "-c", _COMPILE_SCRIPT]
    steps = [] if is_venv_active else [("Creating the environment", create_command)]
    names = ", ".join(requirement.partition(">=")[0] for requirement in requirements)
    steps.append((f"Installing {names}", [*pip_command, *install_arguments]))
    return [*steps, ("Compiling the libraries", compile_command)]


def _print_message(message: str) -> None:
    print(message, file=sys.stderr, flush=True)

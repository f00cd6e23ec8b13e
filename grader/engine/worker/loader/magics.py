"""The IPython magics that decide which names a notebook defines, translated to Python. Line numbers are preserved."""

import re

from grader.common.filenames import get_module_name

# Every other cell magic runs its body in another process or scope, or does not run it as Python at all.
_TRANSPARENT_CELL_MAGICS = {"time", "capture", "prun", "debug"}
_FILE_WRITING_MAGICS = {"writefile", "file"}
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)")
_COLAB_COMMENTED_CELL = re.compile(r"(?<=Python compatibility\.\n)# %%(?:time|capture).*\n(?:#.*\n?)+")
_COLAB_COMMENTED_LINE = re.compile(r"^# (?=%(?:pylab|run) )", re.M)
# As typed, as nbconvert exports it, and as its older versions did.
_LINE_MAGIC = re.compile(
    r"""^([ \t]*)(?:% ?|get_ipython\(\)\.(?:run_line_)?magic\(u?['"])(pylab|run)\b(?:['"], ['"])?(.*)""", re.M
)
_FILE_ARGUMENT = re.compile(r"""(?:^|\s)(?:["']([^"']+\.\w+)|([^\s"'-][^\s"')]*))""")
_PYLAB_MODULE_IMPORTS = (
    "import numpy, matplotlib, pylab; import numpy as np; from matplotlib import pyplot, pyplot as plt"
)
# The numerical names of `from pylab import *`. Importing its plotting functions would take longer than grading.
_PYLAB_STAR_IMPORTS = "; ".join(f"from numpy{module} import *" for module in (".fft", ".random", ".linalg", ""))


def translate_line_magics(source: str) -> str:
    """Replace `%pylab` and `%run` by the imports that they amount to."""
    if "Python compatibility" in source:  # Colab's export comments out every magic.
        source = _COLAB_COMMENTED_CELL.sub(lambda cell: re.sub(r"(?m)^# ?", "", cell[0]), source)
        source = _COLAB_COMMENTED_LINE.sub("", source)
    return _LINE_MAGIC.sub(_translate_line_magic, source)


def is_cell_executed(cell_source: str, notebook_source: str) -> bool:
    match = "%%" in cell_source and _CELL_MAGIC.match(cell_source)
    return not match or is_magic_body_executed(match[1], match[2], notebook_source)


def is_magic_body_executed(magic_name: str, arguments: str, notebook_source: str) -> bool:
    """Whether the body of a cell magic defines names in the notebook, directly or through a file that it imports."""
    if magic_name in _FILE_WRITING_MAGICS and (module_name := _find_module_name(arguments)):
        return bool(re.search(rf"^\s*from {module_name} import", notebook_source, re.M | re.I))
    return magic_name in _TRANSPARENT_CELL_MAGICS


def _translate_line_magic(match: re.Match[str]) -> str:
    indentation, magic_name, arguments = match.groups()
    if magic_name == "pylab":
        star_imports = "pass" if "--no-import-all" in arguments else _PYLAB_STAR_IMPORTS
        return f"{indentation}{_PYLAB_MODULE_IMPORTS}; {star_imports}"
    module_name = _find_module_name(arguments)
    return f"{indentation}from {module_name} import *" if module_name else match[0]


def _find_module_name(arguments: str) -> str | None:
    match = _FILE_ARGUMENT.search(arguments)
    return get_module_name(match[1] or match[2]) if match else None

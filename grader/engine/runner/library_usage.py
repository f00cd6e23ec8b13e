"""A guess, from its text, at whether a file's functions use a library. It selects a zygote, and affects no score."""

import re

from grader.engine.submission.notebook import CELL_MARKER

_INDENTED_CODE = r"\n[ \t]++([^\n#]++)"


def is_import_unused(package: str, source: str) -> bool:
    """Whether `source` is a notebook that uses `package` only outside functions, in cells that are rarely run."""
    if not source.startswith(CELL_MARKER):
        return False
    indented_code = "\n".join(re.findall(_INDENTED_CODE, source))
    if re.search(rf"(?:import|from) {package}\b", indented_code):
        return False
    imports = " ".join(re.findall(rf"\n(?:from {package}\S* import|import(?= [^\n#]*{package}))([^\n#]*)", source))
    if "*" in imports or "(" in imports:
        return False
    # The word boundary is tested last, because a pattern that starts with a literal is searched much faster.
    names = set(re.findall(r"\w+", imports)) - {"as"}
    return not any(re.search(rf"{name}(?<![\w.]{name})(?:\(|\.\w)", indented_code) for name in names)

"""Detection of submissions written for a port of this course whose functions have different contracts."""

import re

_PORT_PATTERN = re.compile(
    r"^def (?:gradientFunction(?:Reg)?\(|\w{1,60}\([^)]{0,200}\bLambda\b)"
    r"|^ +return val, ?idx|^from (?:ex\d\.\w+|show) import",
    re.M,
)
_CONTRACT_DIFFERENCES = {
    "ex2": "costFunction and costFunctionReg return the cost and the gradient together",
    "ex3": "lrCostFunction returns the cost and the gradient together, labels start at 0, and sigmoid is in utils",
    "ex4": "labels start at 0, parameters are unrolled in row-major order, and sigmoid is in utils",
    "ex5": "trainLinearReg is in utils and takes the cost function first",
    "ex6": "word indices start at 0, and the trainer, stemmer and vocabulary are in utils",
    "ex7": "findClosestCentroids returns only idx, and pca returns U and a vector S",
    "ex8": "parameters are unrolled in row-major order",
}


def detect_other_port(exercise_name: str, files: dict[str, str]) -> list[str]:
    """Return notes for a report with a failed part, if `files` (path -> source) were written for the other port."""
    if exercise_name not in _CONTRACT_DIFFERENCES or len(files) < 2:
        return []
    for path, source in files.items():
        if _PORT_PATTERN.search(source) and not path.lower().endswith(".ipynb"):
            return [
                f"{path} appears to be written for the file-per-function Python port, whose functions have the same "
                "names but different contracts, so code that is correct there can fail here. "
                f"Here, {_CONTRACT_DIFFERENCES[exercise_name]}."
            ]
    return []

"""Parsing of file and directory names: the stem, the copy number, and the exercise that a name refers to."""

import re
from functools import lru_cache
from typing import NamedTuple

# The suffixes that browsers, file managers, Jupyter and Canvas append to a duplicate file name.
_COPY_SUFFIX = re.compile(r"(?: ?\((\d{1,4})\)|[ _-]+copy ?(\d{0,4})|-(\d{1,2})|-([0-9a-f]{8}-[0-9a-f-]{27}))$")
_UUID_COPY_NUMBER = 100  # A UUID suffix has no order, and ranks after any ordinary copy.
# A fixed list, because an arbitrary longer word (example1, exley3) does not refer to an exercise.
_UNABBREVIATED_PREFIXES = (
    *("assignment", "excercise", "exercice", "exercicio", "exercise", "exer"),
    *("laboratory", "problem", "project"),
)


class ParsedFilename(NamedTuple):
    stem: str  # In lower case, without the extension or a copy suffix.
    copy_number: int  # 0 for the original. A later copy has a higher number.


@lru_cache(4096)
def parse_filename(path: str) -> ParsedFilename:
    """Parse the last component of `path`: `a/Sigmoid (2).py` has the stem "sigmoid" and the copy number 2."""
    filename = path.rpartition("/")[2].lower().removesuffix(".txt")
    stem = (filename.rpartition(".")[0] or filename).removesuffix(".py").removesuffix(".ipynb")
    copy_number = 0
    while match := _COPY_SUFFIX.search(stem, 1):
        stem = stem[: match.start()]
        copy_number += _UUID_COPY_NUMBER if match[4] else int(match[1] or match[2] or match[3] or 1)
    return ParsedFilename(stem, copy_number)


def get_module_name(path: str) -> str:
    """Return the identifier that refers to the file at `path` in an import, in lower case."""
    return re.sub(r"\W|^(?=\d)", "_", parse_filename(path).stem)


def find_exercise_names(path: str, exercise_names: tuple[str, ...]) -> frozenset[str]:
    """Return the exercises that `path` refers to. The last component that refers to any exercise decides."""
    for component in reversed(path.split("/")):
        if matching_names := _find_names_in_component(component, exercise_names):
            return matching_names
    return frozenset()


@lru_cache(4096)
def _find_names_in_component(component: str, exercise_names: tuple[str, ...]) -> frozenset[str]:
    # A numbered name such as lab2 is also spelled Lab_02 or laboratory2.
    matches = re.findall(r"([A-Z]?[a-z]+|[A-Z]+)[ _-]?(\d{1,3})(?!\d)", component)
    numbered_words = {(word.lower(), int(digits)) for word, digits in matches}

    def is_referenced(exercise_name: str) -> bool:
        prefix = exercise_name.rstrip("0123456789")
        if prefix == exercise_name:
            return exercise_name.lower() == component.lower().partition(".")[0]
        exercise_number = int(exercise_name[len(prefix) :])
        abbreviation = prefix.lower().rstrip("_-")
        spellings = {abbreviation, *(word for word in _UNABBREVIATED_PREFIXES if word.startswith(abbreviation))}
        return any((spelling, exercise_number) in numbered_words for spelling in spellings)

    return frozenset(filter(is_referenced, exercise_names))

"""The type and range of each field that an author sets. An error names the field, its value and the fix."""

import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any
lazy import reprlib

from grader.course.authoring import Mistake, OutputCheck, Part
from grader.errors import GraderError

type FieldRules = Mapping[str, tuple[Callable[[Any], object], str]]  # Field -> (predicate, requirement).


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_nonempty_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip(", "))


def _is_nonnegative(value: Any, number_type: type = Real) -> bool:
    return not isinstance(value, bool) and isinstance(value, number_type) and 0 <= float(value) < math.inf  # type: ignore[arg-type]


def _is_name_collection(value: Any) -> bool:
    is_collection = isinstance(value, tuple | list | set | frozenset)
    return is_collection and all(_is_text(name) and all(map(str.isidentifier, name.split("."))) for name in value)


def _is_valid_check(value: Any) -> bool:
    if value is None or (callable(value) and not isinstance(value, type)):
        return True
    return all(isinstance(item, OutputCheck) for item in (value if isinstance(value, tuple) else [value]))


def _is_valid_edits(value: Any) -> bool:
    if isinstance(value, Mapping):
        return bool(value) and all(old and _is_text(old) and _is_text(new) for old, new in value.items())
    return _is_nonempty_text(value)


_PART_RULES: FieldRules = {
    "number": (lambda value: _is_nonnegative(value, Integral), "an integer, counted from 1"),
    "name": (_is_text, 'a title, such as "Cost Function"'),
    "points": (_is_nonnegative, "a number that is 0 or more"),
    "function": (lambda value: _is_text(value) and value.isidentifier(), 'a name in quotes, such as "sigmoid"'),
    "cases": (callable, "a function that takes `rng` and yields Case objects. Pass the function without calling it"),
    "returns": (_is_nonempty_text, 'one string that names every output, such as "J, grad"'),
    "judged": (_is_text, 'one string of names from `returns`, such as "J" or "J, grad"'),
    "needs": (_is_name_collection, 'a tuple of function names, such as ("sigmoid",) with its comma'),
    "byproduct": (_is_text, 'one name from `returns`, such as "J_history"'),
    "gradient_of": (_is_text, 'the name of one parameter, such as "theta"'),
    "rtol": (_is_nonnegative, "a finite number that is 0 or more, such as 1e-5"),
    "atol": (_is_nonnegative, "a finite number that is 0 or more, such as 1e-8"),
    "check": (_is_valid_check, 'a function from checks.py, without quotes, or ready-made checks such as UpToSign("U")'),
    "seconds": (lambda value: _is_nonnegative(value) and value > 0, "a finite number above 0"),
    "driver": (lambda value: value is None or callable(value), "a function from drivers.py, without quotes"),
    "forbid": (_is_name_collection, 'a tuple of dotted names, such as ("numpy.linalg",) with its comma'),
    "max_loop_depth": (
        lambda value: value is None or _is_nonnegative(value, Integral),
        "an integer that is 0 or more, or None for no limit",
    ),
}
_MISTAKE_RULES: FieldRules = {
    "name": (_is_nonempty_text, 'an id, such as "wrong-axis"'),
    "advice": (_is_text, "one string, which the student reads"),
    "edits": (_is_valid_edits, 'a dict of replacements, such as {"axis=1": "axis=0"}, or a new body as one string'),
    "unwritten": (lambda value: isinstance(value, bool), "True or False"),
}


def validate_parts(title: object, parts: Any, path: str) -> None:
    """Raise GraderError unless `title` and `parts` are valid as the TITLE and PARTS of the file at `path`."""
    if not _is_text(title):
        raise _create_error(path, "TITLE", title, "one string")
    _validate_list(parts, Part, path, "PARTS")
    part_numbers = set()
    for index, part in enumerate(parts):
        label = f"part {part.number}" if isinstance(part.number, Integral) else f"PARTS[{index}]"
        _validate_fields(part, _PART_RULES, path, label)
        if len(set(part.return_names)) < len(part.return_names):
            raise _create_error(path, f"`returns` of {label}", part.returns, "a different name for each output")
        if part.number in part_numbers:
            raise GraderError(f"In {path}, two parts have `number` {part.number}. Number them 1, 2, 3 and so on.")
        part_numbers.add(part.number)


def validate_mistakes(mistakes_by_function: Any, path: str) -> None:
    if not isinstance(mistakes_by_function, Mapping) or not all(map(_is_text, mistakes_by_function)):
        requirement = 'a dict from names in quotes to lists, such as {"sigmoid": [Mistake(...)]}'
        raise _create_error(path, "MISTAKES", mistakes_by_function, requirement)
    for function_name, mistakes in mistakes_by_function.items():
        label = f'MISTAKES["{function_name}"]'
        _validate_list(mistakes, Mistake, path, label)
        for index, mistake in enumerate(mistakes):
            _validate_fields(mistake, _MISTAKE_RULES, path, f"{label}[{index}]")


def _validate_list(items: Iterable[Any], item_type: type, path: str, label: str) -> None:
    type_name = item_type.__name__
    if isinstance(items, item_type) or not isinstance(items, list | tuple):
        raise _create_error(path, label, items, f"a list, such as [{type_name}(...)]")
    for index, item in enumerate(items):
        if not isinstance(item, item_type):
            hint = ". Unpack a nested list with *" if isinstance(item, list) else ""
            raise _create_error(path, f"{label}[{index}]", item, f"a {type_name}{hint}")


def _validate_fields(record: Part | Mistake, rules: FieldRules, path: str, label: str) -> None:
    for field, (is_valid, requirement) in rules.items():
        if not is_valid(value := getattr(record, field)):
            raise _create_error(path, f"`{field}` of {label}", value, requirement)


def _create_error(path: str, subject: str, value: object, requirement: str) -> GraderError:
    return GraderError(f"In {path}, {subject} is {reprlib.repr(value)}, but must be {requirement}.")

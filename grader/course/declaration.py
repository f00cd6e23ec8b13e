"""An exercise's title, parts and fingerprint, and the JSON that replaces parts.py in a class kit."""

import json
from collections.abc import Callable, Iterable
from functools import cache
from types import ModuleType
from typing import Any, Literal, NamedTuple

from grader.course.authoring import Case, Part, Rng
from grader.errors import GraderError
lazy from grader.course import checks

# These fields of Part are public names, so they also serve as JSON keys.
_PLAIN_PART_FIELDS = (
    *("number", "name", "points", "function", "returns", "judged"),
    *("byproduct", "gradient_of", "rtol", "atol", "seconds", "max_loop_depth"),
)

type ModuleLoader = Callable[[str], ModuleType | None]  # Imports one of the exercise's modules by name.


class Declaration(NamedTuple):
    title: str
    parts: list[Part]
    fingerprint: str


@cache
def _create_placeholder_generator(group_id: int) -> Callable[[Rng], Iterable[Case]]:
    """Return the `cases` of a part in a kit: one object for each `group_id`, so that `group_parts` still works."""

    def generate_cases(rng: Rng) -> Iterable[Case]:
        raise GraderError("A class kit has recorded cases and no generators. Run this command on the full course.")

    return generate_cases


def group_parts(parts: Iterable[Part]) -> list[list[Part]]:
    """Group the parts that share their calls, because they have the same `function`, `cases` and `driver`."""
    groups: dict[object, list[Part]] = {}
    for part in parts:
        groups.setdefault((part.function, part.cases, part.driver), []).append(part)
    return list(groups.values())


def serialize_declaration(declaration: Declaration, import_module: ModuleLoader) -> bytes:
    group_ids = {part.number: group[0].number for group in group_parts(declaration.parts) for part in group}
    records = [
        {field: getattr(part, field) for field in _PLAIN_PART_FIELDS}
        | {
            "needs": part.needs,
            "forbid": part.forbid,
            "group_id": group_ids[part.number],
            "check": part.custom_check and find_public_name(part, "check", import_module),
            "output_checks": [(type(c).__name__, vars(c)) for c in part.output_checks if not c.is_recorded],
            "driver": part.driver and find_public_name(part, "driver", import_module),
        }
        for part in declaration.parts
    ]
    document = {"title": declaration.title, "fingerprint": declaration.fingerprint, "parts": records}
    # An author may compute a number with NumPy.
    return json.dumps(document, default=lambda number: number.item()).encode()


def parse_declaration(contents: bytes, import_module: ModuleLoader) -> Declaration:
    def parse_part(record: dict[str, Any]) -> Part:
        output_checks = tuple(getattr(checks, name)(**fields) for name, fields in record["output_checks"])
        return Part(
            **{field: record[field] for field in _PLAIN_PART_FIELDS},
            needs=tuple(record["needs"]),
            forbid=tuple(record["forbid"]),
            cases=_create_placeholder_generator(record["group_id"]),
            check=getattr(import_module("checks"), record["check"]) if record["check"] else output_checks or None,
            driver=record["driver"] and getattr(import_module("drivers"), record["driver"]),
        )

    document = json.loads(contents)
    return Declaration(document["title"], list(map(parse_part, document["parts"])), document["fingerprint"])


def find_public_name(part: Part, field: Literal["check", "driver"], import_module: ModuleLoader) -> str:
    """Return the name of `part.check` in checks.py, or of `part.driver` in drivers.py."""
    module = import_module(f"{field}s")
    for name, value in vars(module).items() if module else ():
        if value is getattr(part, field):
            return name
    raise GraderError(
        f"the {field} of part {part.number} ({part.function}) must be a function in {field}s.py. "
        f"Define it there, and import it with `from .{field}s import ...`"
    )

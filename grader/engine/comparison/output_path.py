"""The location of a value within a function's outputs, such as `grads["W1"]`."""

from typing import Any, NamedTuple

import numpy as np

from grader.engine.protocol.containers import Table
from grader.engine.protocol.values import PlainData


class OutputPath(NamedTuple):
    name: str  # One of the names in `Part.returns`.
    keys: tuple[Any, ...] = ()  # Dict keys and list indices.

    def __str__(self) -> str:
        return self.name + "".join(f"[{format_key(key)}]" for key in self.keys)

    def join(self, key: Any) -> OutputPath:
        return OutputPath(self.name, (*self.keys, key))

    def find_value(self, outputs: dict[str, Any]) -> PlainData:
        """Return the value at this path in `outputs`, or None if there is none."""
        value: Any = outputs.get(self.name)
        for key in self.keys:
            if isinstance(value, dict):
                value = value.get(key)
            elif (items := to_item_list(value)) is not None and type(key) is int and 0 <= key < len(items):
                value = items[key]
            else:
                return None
        result: PlainData = value
        return result


def to_item_list(value: PlainData) -> list[PlainData] | None:
    """Return the items of a list, a series or an array's first axis, or None if `value` is not a sequence."""
    if isinstance(value, Table) and value.is_series:
        value = next(iter(value.values()))
    if isinstance(value, np.ndarray) and value.ndim:
        return [value[index, ...] for index in range(len(value))]
    return value if type(value) is list else None


def format_key(key: object) -> str:
    text = repr(key)[:80]
    return f'"{text[1:-1]}"' if isinstance(key, str) and '"' not in text else text

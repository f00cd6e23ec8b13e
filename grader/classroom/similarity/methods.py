"""A class as a set of plain functions, so that the order and the names of its members do not affect its features."""

import re
from collections.abc import Iterator

from grader.classroom.similarity.definitions import Definition, Statement

_METHOD_PATTERN = re.compile(r"def +(?P<name>\w+) *\( *(?P<receiver>\w+ *(?::[^,()]*)?,? *)?")
_MEMBER_PREFIX = "member_"  # Keeps `self.X` distinct from a parameter `X`.


def is_class(definition: Definition) -> bool:
    return definition.statements[0].code.startswith("class ")


def extract_methods(definition: Definition) -> Iterator[Definition]:
    """Yield each method without its `self`. A member such as `self.mean` becomes the variable `member_mean`."""
    blocks: list[list[Statement]] = []
    for statement in definition.statements[1:]:
        if blocks and statement.indent > blocks[-1][0].indent:
            blocks[-1].append(statement)
        else:
            blocks.append([statement])
    is_static = False
    for header, *body in blocks:
        if match := _METHOD_PATTERN.match(header.code):
            receiver = "" if is_static else match["receiver"] or ""
            receiver_name = re.split(r"\W", receiver)[0] or definition.name
            member_pattern = re.compile(rf"(?<![\w.])(?:{receiver_name}|{definition.name}|super\(\))\.")
            name = _MEMBER_PREFIX + match["name"]
            signature = header.code.partition("(")[2].lstrip().removeprefix(receiver)
            # Without `return self`, the results of a method are the members that it assigns.
            body = [statement for statement in body if statement.code != f"return {receiver_name}"]
            statements = [header._replace(code=f"def {name}({signature}"), *body]
            yield Definition(
                name,
                definition.path,
                [
                    statement._replace(code=member_pattern.sub(_MEMBER_PREFIX, statement.code))
                    for statement in statements
                ],
            )
        is_static = header.code == "@staticmethod"

"""Generation of the stubs, which are the files that a student starts from."""

import ast
import hashlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from grader.common.atomic_write import write_atomically
from grader.course.authoring import Part
from grader.course.catalog import Exercise
from grader.course.reference_source import get_first_line_number, parse_reference, split_function_source
from grader.errors import GraderError

CODE_MARKER = "    # YOUR CODE HERE"
PROVIDED_MARKER = "# PROVIDED"  # In a method: the stub has the whole method.
_CHECKSUMS_FILENAME = ".generated"
_ANNOTATION_MODULES = ("typing", "collections")  # A stub imports from these only what its signature uses.


def generate_stubs(exercise: Exercise) -> dict[str, str]:
    """Return file name -> source: one stub per function, and utils.py so that a stub also runs on its own."""
    files = {f"{name}.py": _generate_stub(exercise, name) for name in exercise.function_names}
    if exercise.utils_source:
        files["utils.py"] = exercise.utils_source
    return files


def update_stubs(exercise: Exercise, output_directory: Path) -> Iterator[str]:
    """Write the current stubs to `output_directory`, and yield a message for each edited file, which is not replaced.

    A file counts as unedited only if its checksum is the one that `.generated` recorded.
    """
    output_directory.mkdir(parents=True, exist_ok=True)
    checksums_path = output_directory / _CHECKSUMS_FILENAME
    checksums = json.loads(checksums_path.read_bytes()) if checksums_path.exists() else {}
    for filename, source in generate_stubs(exercise).items():
        path = output_directory / filename
        existing_source = path.read_text(encoding="utf-8", errors="replace") if path.exists() else source
        if existing_source == source or _compute_checksum(existing_source) == checksums.get(filename):
            write_atomically(path, source)
            checksums[filename] = _compute_checksum(source)
        else:
            yield f"{path} has been edited, and was not replaced. Delete it to get a new stub."
    write_atomically(checksums_path, json.dumps(checksums, indent=1, sort_keys=True) + "\n")


def _generate_stub(exercise: Exercise, function_name: str) -> str:
    header, body = split_function_source(exercise, function_name)
    definition = _remove_solution(f"{header}\n{body}")
    header_names, body_names = set(re.findall(r"\w+", definition)), set(re.findall(r"\w+", body))
    signature_names = re.findall(r"(\w+)\.\w|^@(\w+)|^class \w+\((\w+)", definition, re.M)
    used_names = body_names | {*names for names in signature_names} | {"np"}
    parts = [part for part in exercise.parts if part.function == function_name]

    standard_imports: list[str] = []
    third_party_imports: list[str] = []
    for node in parse_reference(exercise).body:
        if not isinstance(node, ast.Import | ast.ImportFrom) or getattr(node, "level", None):
            continue
        package = getattr(node, "module", node.names[0].name).partition(".")[0]
        required_names = header_names if package in _ANNOTATION_MODULES else used_names
        if any((alias.asname or alias.name.partition(".")[0]) in required_names for alias in node.names):
            (standard_imports if package in sys.stdlib_module_names else third_party_imports).append(ast.unparse(node))

    dependencies = {name for part in parts for name in part.needs}
    local_imports = ["import utils"] if "utils" in used_names else []
    local_imports += [f"from {name} import {name}" for name in sorted(dependencies & (header_names | body_names))]
    imports = "\n\n".join("\n".join(group) for group in (standard_imports, third_party_imports, local_imports) if group)
    rules = "".join(f"# {rule}\n" for rule in dict.fromkeys(*_describe_rules(part) for part in parts))
    return f"{imports}\n\n\n{rules}{definition}\n".lstrip()


def _remove_solution(source: str) -> str:
    """Return a function or class with only its signatures, docstrings and starter code."""
    lines, node = source.split("\n"), ast.parse(source).body[0]
    if isinstance(node, ast.FunctionDef):
        return _remove_function_body(node, lines)
    assert isinstance(node, ast.ClassDef)
    sections = ["\n".join(lines[: node.body[0].end_lineno])]
    for member in node.body[1:]:
        if not isinstance(member, ast.FunctionDef):
            sections.append("\n".join(lines[member.lineno - 1 : member.end_lineno]))
        elif PROVIDED_MARKER in (text := "\n".join(lines[get_first_line_number(member) - 1 : member.end_lineno])):
            sections.append(text)
        elif not member.name.startswith("_") or member.name.endswith("__"):
            sections.append(_remove_function_body(member, lines))
    return "\n\n".join(sections)


def _remove_function_body(node: ast.FunctionDef, lines: list[str]) -> str:
    """Keep the code above the first `CODE_MARKER` line, at whatever depth it is."""
    first_statement = node.body[0]
    header_end = (first_statement.end_lineno or 0) if ast.get_docstring(node) else _find_signature_end(node, lines)
    kept_lines = lines[get_first_line_number(node) - 1 : header_end]
    body_lines, indentation = lines[header_end : node.end_lineno], " " * (node.col_offset + 4)
    for index, line in enumerate(body_lines):
        if line.lstrip().startswith(CODE_MARKER.lstrip()):
            kept_lines += body_lines[:index]
            indentation = line[: line.index("#")]
            break
    return "\n".join([*kept_lines, f"{indentation}{CODE_MARKER.lstrip()}", f"{indentation}raise NotImplementedError"])


def _find_signature_end(node: ast.FunctionDef, lines: list[str]) -> int:
    line_number = node.body[0].lineno - 1
    if lines[line_number][: node.body[0].col_offset].strip():
        raise GraderError(
            f"in reference.py, the body of {node.name} must start on a new line, so that a stub can omit it"
        )
    while not lines[line_number - 1].strip() or lines[line_number - 1].lstrip().startswith("#"):
        line_number -= 1
    return line_number


def _describe_rules(part: Part) -> Iterator[str]:
    prefix = f"Rule for part {part.number}:"
    if part.forbid:
        yield f"{prefix} do not use {', '.join(part.forbid)}."
    if part.max_loop_depth == 0:
        yield f"{prefix} use no loops or comprehensions, also in helper functions."
    elif part.max_loop_depth is not None:
        yield f"{prefix} nest loops and comprehensions at most {part.max_loop_depth} deep, also in helper functions."


def _compute_checksum(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()[:16]

"""Diagnosis of Python 2 code: the error goes away when the construct on its line is translated."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.engine.diagnosis.conventions.experiment import Experiment
from grader.engine.diagnosis.result import Diagnosis
from grader.engine.protocol.response import CallError

_MAX_LINE_CHARACTERS = 500


class _Construct(NamedTuple):
    pattern: str
    replacement: str
    advice: str


_CONSTRUCTS = [
    _Construct(r"(^ *|^\t*|: *)print(?: +[^ (=]|['\"]).*", r"\1pass", "print needs parentheses"),
    _Construct(r"\bxrange\b", "range", "xrange is now range"),
    _Construct(r"\.iter(items|keys|values)\(", r".\1(", "a dict has items, keys and values, without `iter`"),
    _Construct(r"\.has_key\(", ".__contains__(", "has_key is now the operator `in`"),
    _Construct(r"<>", "!=", "`<>` is now `!=`"),
    _Construct(r"\braise (\w+), *(.+)", r"raise \1(\2)", "an exception's message goes in parentheses"),
    _Construct(r"\b(?:unicode|basestring)\b", "str", "every string is a str"),
    _Construct(r"\blong\(", "int(", "long is now int"),
    _Construct(r"(?<![\w.])reduce\(", "__import__('functools').reduce(", "reduce is now in functools"),
]


def diagnose_python2(experiment: Experiment) -> Iterator[Diagnosis]:
    error = experiment.evaluation.error
    if not (error and error.frames and error.is_exception(SyntaxError, NameError, AttributeError)):
        return
    frame = error.frames[-1]
    lines = experiment.files[frame.path].split("\n")
    error_line = "".join(lines[frame.line_number - 1 : frame.line_number])[:_MAX_LINE_CHARACTERS]
    construct = next((construct for construct in _CONSTRUCTS if re.search(construct.pattern, error_line)), None)
    if not construct or not experiment.case_indices:
        return
    files = experiment.files | {frame.path: "\n".join(map(_translate_line, lines))}
    response = experiment.run_edited(files, experiment.evaluation.group.exercise.utils_source)
    errors = [outcome for outcome in (response.fatal_error, *response.outcomes) if isinstance(outcome, CallError)]
    if not any(other.frames[-1:] == (frame,) and other.has_same_type(error) for other in errors):
        yield Diagnosis("python-2", f"This is Python 2: {construct.advice}.")


def _translate_line(line: str) -> str:
    for construct in _CONSTRUCTS if len(line) <= _MAX_LINE_CHARACTERS else ():
        line = re.sub(construct.pattern, construct.replacement, line)
    return line

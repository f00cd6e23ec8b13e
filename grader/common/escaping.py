"""Escaping of untrusted text, so that it stays text in a terminal, a file or a database."""

import re

_CONTROL_CHARACTER_PATTERN = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def escape_control_characters(text: str) -> str:
    """Replace each character that would control a terminal, or break an XML, JSON or SQL writer, by its escape."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL_CHARACTER_PATTERN, lambda match: ascii(match[0])[1:-1], text)


def escape_to_single_line(text: str) -> str:
    return escape_control_characters(text).replace("\n", "\\n").replace("\t", " ")


def abbreviate_code(code: str, max_length: int) -> str:
    """Return `code` on one line. Omit the middle of long code, because a method chain ends with its outermost call."""
    text = escape_to_single_line(code.strip())
    if len(text) <= max_length:
        return text
    return f"{text[: max_length // 2]} ... {text[-(max_length // 2) :]}"

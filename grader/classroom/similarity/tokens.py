"""Token features: hashes of a function's normalized token sequences. They do not require valid syntax."""

import keyword
import re
from collections import Counter
from collections.abc import Iterator

from grader.classroom.similarity.definitions import IDENTIFIER_PATTERN, Definition, SourceLocation

_NGRAM_LENGTH = 4
_VARIABLE_PLACEHOLDER = "$"
_TOKEN_PATTERN = re.compile(r"[^\W\d]\w*|\d[\w.]*|\.\d+|[-+*/<>=!]=|\*\*|//|\S")
_ASSIGNMENT_PATTERN = re.compile(r"^(?:for )?(?P<targets>[\w, ()\[\]]+?)(?: in |=(?!=))")
_PARAMETER_PATTERN = re.compile(r"(?:^|,) *(\w+)")
_IGNORED_STATEMENT_PATTERN = re.compile(r"(?:print|assert|import|from|pass|raise)\b")


def extract_token_features(definitions: list[Definition]) -> dict[int, SourceLocation]:
    """Return the location of each feature, by hash. `definitions` is a graded function followed by its helpers.

    A feature is a statement, two consecutive statements, or `_NGRAM_LENGTH` consecutive tokens of a statement.
    """
    helper_names = {definition.name for definition in definitions[1:]}
    code = " ".join(statement.code for definition in definitions for statement in definition.statements)
    identifier_counts = Counter(IDENTIFIER_PATTERN.findall(code))
    features = {}
    for definition in definitions:
        placeholders = _build_placeholders(definition, helper_names)
        header, *body = definition.statements
        previous_tokens: tuple[str, ...] = ()
        for statement in body or [header]:
            if _is_dead_assignment(statement.code, identifier_counts) or _IGNORED_STATEMENT_PATTERN.match(
                statement.code
            ):
                continue
            tokens = tuple(_normalize_tokens(statement.code, placeholders))
            ngrams = [tokens[start : start + _NGRAM_LENGTH] for start in range(len(tokens) - _NGRAM_LENGTH + 1)]
            location = SourceLocation(definition.path, statement.first_line)
            for feature in (tokens, (previous_tokens, tokens), *ngrams):
                features[hash(feature)] = location
            previous_tokens = tokens
    return features


def _build_placeholders(definition: Definition, helper_names: set[str]) -> dict[str, str]:
    """Map each name that the student chose to a placeholder. A parameter's placeholder includes its index."""
    header, *body = definition.statements
    local_names = helper_names | set(IDENTIFIER_PATTERN.findall(header.code))
    for statement in body:
        if match := _ASSIGNMENT_PATTERN.match(statement.code):
            local_names.update(IDENTIFIER_PATTERN.findall(match["targets"]))
    parameter_names = _PARAMETER_PATTERN.findall(header.code.partition("(")[2])
    parameter_placeholders = {name: f"{_VARIABLE_PLACEHOLDER}{index}" for index, name in enumerate(parameter_names)}
    return dict.fromkeys(local_names, _VARIABLE_PLACEHOLDER) | parameter_placeholders


def _is_dead_assignment(code: str, identifier_counts: Counter[str]) -> bool:
    """Return whether `code` assigns a name that is never read, in a function that has a return statement."""
    target, separator, _ = code.partition("=")
    return bool(separator) and "return" in identifier_counts and identifier_counts[target.strip()] == 1


def _normalize_tokens(code: str, placeholders: dict[str, str]) -> Iterator[str]:
    tokens = ["", *_TOKEN_PATTERN.findall(code), ""]
    for previous_token, token, next_token in zip(tokens, tokens[1:], tokens[2:]):
        if token in (".", "(", ")"):  # Formatters add and remove parentheses.
            continue
        if not token.isidentifier() or previous_token == "." or keyword.iskeyword(token):
            yield token
        elif token in placeholders:
            yield placeholders[token]
        elif next_token in ("(", "="):  # A function name or a keyword argument.
            yield token
        elif next_token != ".":  # A module name is omitted, so `np.exp`, `numpy.exp` and `exp` are equal.
            yield _VARIABLE_PLACEHOLDER

"""A self-contained HTML page that shows similar submissions side by side."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from grader.classroom.similarity.definitions import SourceLocation
from grader.classroom.similarity.features import AnalyzedFunction
from grader.classroom.similarity.ranking import SimilarityIndex, SimilarPair
from grader.common.atomic_write import open_atomically
from grader.common.escaping import escape_control_characters
from grader.engine.submission.notebook import format_source_location

MAX_LISTING_ROWS = 300
MAX_LINE_LENGTH = 400
_HIGHLIGHT_MARGIN = 1  # The weight by which a statement's shared features must exceed its other features.


class ListingRow(NamedTuple):
    line_number: int | None  # None for a heading.
    text: str
    is_shared: bool = False


class FunctionListings(NamedTuple):
    function_name: str
    first_listing: list[ListingRow]
    second_listing: list[ListingRow]


def write_page(
    output_path: Path,
    index: SimilarityIndex,
    pairs: Sequence[SimilarPair],
    warnings: Sequence[str],
    read_files: Callable[[str], dict[str, str]],
) -> None:
    """Write `pairs` to `output_path`. `read_files` returns a student's files, and is called one pair at a time."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        finalize=lambda value: escape_control_characters(str(value)),
    )
    chunks = environment.get_template("page.html").generate(
        exercise_name=index.exercise.name,
        submission_count=len(index.students),
        warnings=warnings,
        pairs=pairs,
        build_listings=lambda pair: build_pair_listings(index, pair, read_files),
    )
    with open_atomically(output_path) as file:
        file.writelines(chunk.encode() for chunk in chunks)


def build_pair_listings(
    index: SimilarityIndex, pair: SimilarPair, read_files: Callable[[str], dict[str, str]]
) -> Iterator[FunctionListings]:
    """Yield the listings of each graded function that both submissions of `pair` implement."""
    first_files = read_files(pair.first_student)
    second_files = index.reference_files if pair.second_student is None else read_files(pair.second_student)
    second_functions = index.extractor.analyze_submission(second_files)
    for name, first_function in index.extractor.analyze_submission(first_files).items():
        if second_function := second_functions.get(name):
            first_locations = _find_shared_statements(index, name, first_function, second_function)
            second_locations = _find_shared_statements(index, name, second_function, first_function)
            yield FunctionListings(
                name,
                _build_listing(first_files, first_function, first_locations),
                _build_listing(second_files, second_function, second_locations),
            )


def _find_shared_statements(
    index: SimilarityIndex, function_name: str, function: AnalyzedFunction, other_function: AnalyzedFunction
) -> set[SourceLocation]:
    """Return the statements of `function` whose features of some kind are mostly, by weight, in `other_function`."""
    shared_locations = set()
    for kind, features in function.features.items():
        net_weights: defaultdict[SourceLocation, float] = defaultdict(float)
        weights = index.get_feature_weights(function_name, kind, features)
        for (feature_hash, location), weight in zip(features.items(), weights):
            net_weights[location] += weight if feature_hash in other_function.features[kind] else -weight
        shared_locations |= {location for location, weight in net_weights.items() if weight > _HIGHLIGHT_MARGIN}
    return shared_locations


def _build_listing(
    files: dict[str, str], function: AnalyzedFunction, shared_locations: set[SourceLocation]
) -> list[ListingRow]:
    """Return the source of `function` without docstrings. Comments are shown, although they are not compared."""
    rows = []
    for definition in function.definitions:
        source = files[definition.path]
        first_line = definition.statements[0].first_line
        last_line = definition.statements[-1].last_line
        rows.append(ListingRow(None, format_source_location(definition.path, source, first_line)))
        locations_by_line = {
            line_number: SourceLocation(definition.path, statement.first_line)
            for statement in definition.statements
            for line_number in range(statement.first_line, statement.last_line + 1)
        }
        for line_number, line in enumerate(source.split("\n")[first_line - 1 : last_line], first_line):
            if line.strip() and (line_number in locations_by_line or line.lstrip().startswith("#")):
                text = line if len(line) <= MAX_LINE_LENGTH else line[:MAX_LINE_LENGTH] + "…"
                rows.append(
                    ListingRow(line_number, text, is_shared=locations_by_line.get(line_number) in shared_locations)
                )
    if len(rows) > MAX_LISTING_ROWS:
        return [*rows[:MAX_LISTING_ROWS], ListingRow(None, f"Truncated after {MAX_LISTING_ROWS} lines.")]
    return rows

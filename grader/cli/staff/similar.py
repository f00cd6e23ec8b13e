"""The `grader similar` command."""

import json
import sys
from pathlib import Path

import click

from grader.classroom.gradebook.database_url import get_sqlite_path
from grader.classroom.similarity.page import write_page
from grader.classroom.similarity.ranking import SimilarityIndex, SimilarPair, serialize_pair
from grader.classroom.similarity.selection import select_submissions
from grader.cli.staff.options import course_option, database_option
from grader.common.escaping import escape_to_single_line
from grader.course.catalog import Course
from grader.views.output_path import OutputKind, read_header, validate_output_file

_SIMILARITY_PAGE = OutputKind(
    "a page of similar submissions", lambda path: b"<title>Similar submissions for " in read_header(path)
)


@click.command()
@click.argument("exercise_name", metavar="EXERCISE")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--top", "max_pairs", type=click.IntRange(1), default=20, show_default=True, help="Number of pairs to show."
)
@click.option(
    "--html",
    "-o",
    "html_path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write an HTML page that shows the pairs side by side.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object per pair.")
@database_option
@course_option
def similar(
    *,
    exercise_name: str,
    paths: tuple[Path, ...],
    max_pairs: int,
    html_path: Path | None,
    as_json: bool,
    database_url: str,
    course: Course,
) -> None:
    """Rank submissions by similarity to each other and to the reference. Similarity is not proof of copying.

    The submissions are read from each PATH, or from the gradebook if there is no PATH. No student code is run.
    """
    exercise = course.find_exercise(exercise_name)
    if html_path:
        database_path = get_sqlite_path(database_url)
        validate_output_file(html_path, _SIMILARITY_PAGE, database_path=database_path, input_paths=paths)
    with select_submissions(exercise, paths, database_url) as selection:
        with click.progressbar(
            selection.loaders, label="Reading", file=sys.stderr, hidden=not sys.stderr.isatty()
        ) as students:
            index = SimilarityIndex(exercise, selection.read_submissions(students))
        warnings = selection.warnings + index.warnings
        for warning in warnings:
            click.echo(escape_to_single_line(warning), err=True)
        student_pairs = index.rank_student_pairs()[:max_pairs]
        all_reference_pairs = index.rank_reference_pairs()
        reference_pairs = all_reference_pairs[:max_pairs]
        if omitted_count := len(all_reference_pairs) - len(reference_pairs):
            click.echo(f"{omitted_count} more are similar to the reference. Increase --top to list them.", err=True)
        if html_path:
            write_page(html_path, index, student_pairs + reference_pairs, warnings, selection.read_files)

    if as_json:
        for pair in student_pairs + reference_pairs:
            click.echo(json.dumps(serialize_pair(exercise.name, pair)))
        return
    click.echo(f"{exercise.name}: {len(index.students):,} compared. Similarity is not proof of copying.")
    _print_pairs("Most similar pairs", student_pairs, "No two submissions share uncommon code.")
    _print_pairs("Most similar to the reference", reference_pairs, "No submission is similar to the reference.")
    click.echo(
        f"\nSee them side by side in {html_path}." if html_path else "\nAdd --html FILE to see them side by side."
    )


def _print_pairs(title: str, pairs: list[SimilarPair], empty_message: str) -> None:
    click.echo(f"\n{title if pairs else empty_message}")
    for pair in pairs:
        label = pair.first_student
        if pair.second_student is not None:
            label += f"  and  {pair.second_student}"
        suffix = "  (identical except for names and layout)" if pair.is_identical else ""
        click.echo(f"  {pair.similarity:.2f}  {escape_to_single_line(label)}{suffix}")

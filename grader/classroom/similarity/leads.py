"""The most similar pairs of a gradebook's selected attempts, with their listings, for the server's page."""

from typing import NamedTuple

from sqlalchemy import Connection

from grader.classroom.similarity.page import FunctionListings, build_pair_listings
from grader.classroom.similarity.ranking import SimilarityIndex, SimilarPair
from grader.classroom.similarity.selection import select_graded_attempts
from grader.course.catalog import Exercise

MAX_PAIRS = 20


class SimilarityLeads(NamedTuple):
    submission_count: int
    listings_by_pair: dict[SimilarPair, list[FunctionListings]]  # Pairs of students, then those with the reference.
    warnings: list[str]


def find_similarity_leads(connection: Connection, exercise: Exercise) -> SimilarityLeads:
    selection = select_graded_attempts(connection, exercise.name)
    index = SimilarityIndex(exercise, selection.read_submissions(selection.loaders))
    pairs = index.rank_student_pairs()[:MAX_PAIRS] + index.rank_reference_pairs()[:MAX_PAIRS]
    listings_by_pair = {pair: list(build_pair_listings(index, pair, selection.read_files)) for pair in pairs}
    return SimilarityLeads(len(index.students), listings_by_pair, selection.warnings + index.warnings)

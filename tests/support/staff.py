"""A driver of the staff commands."""

import json
import shlex
from pathlib import Path

import pytest

from grader.classroom.batch import BatchImport
from grader.classroom.class_download import read_downloads
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.participants import apply_groups, apply_worksheet
from grader.engine.grading import grade_submission
from tests.support.gradebook import SIGMOID_SOURCE, SynchronousPool
from tests.support.samples import write_files


class Staff:
    """Runs commands in this process, and grades without starting a pool."""

    def __init__(self, invoke_command, exercise, launcher):
        self.run, self.exercise = invoke_command, exercise
        self.sources = {5: SIGMOID_SOURCE, 100: exercise.read_source("reference")}
        self.pool = SynchronousPool(lambda submission, seed: grade_submission(exercise, submission, seed, launcher))

    def write(self, scores_by_path):
        write_files(Path(), {path: self.sources.get(score, score) for path, score in scores_by_path.items()})

    def grade(self, *paths, database_url="gradebook.db", worksheet=None, groups=None, **worksheet_options):
        results = []
        download = read_downloads(list(map(Path, paths)), self.exercise)
        if worksheet:
            download = apply_worksheet(download, Path(worksheet), **worksheet_options)
        if groups:
            download = apply_groups(download, Path(groups))
        with Gradebook(database_url, create=True) as gradebook:
            BatchImport(gradebook, self.exercise, download, 1).grade_submissions(self.pool, results.append)
        return [result.status for result in results]

    def import_roster(self, rows):
        Path("roster.csv").write_text(f"id,name\n{rows}")
        self.run("roster", "import", "roster.csv")

    def get_scores(self, *options):
        records = json.loads(self.run("export", "ex2", "--format", "json", *options).stdout)
        return {record["id"]: record["score"] for record in records}

    def list_rows(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments, "--json").stdout.splitlines()]

    def list_items(self):
        return self.list_rows("status")

    def run_printed(self, command):
        return self.run(*shlex.split(command)[1:])


@pytest.fixture(name="staff")
def staff_fixture(invoke_command, course, launcher):
    return Staff(invoke_command, course.find_exercise("ex2"), launcher)

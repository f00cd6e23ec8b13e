"""Sample sources, and builders of the downloads that the download and LMS tests read."""

import io
import zipfile
from functools import partial

import pytest
from hypothesis import settings

from grader.classroom.downloads.reader import read_download
from grader.course.catalog import Course

EX2 = Course().find_exercise("ex2")
SIGMOID_SOURCE = "def sigmoid(z):\n    return z\n"
PREDICT_SOURCE = "def predict(theta, X):\n    return X\n"
ALL_FUNCTIONS_SOURCE = "".join(f"def {function_name}():\n    pass\n" for function_name in EX2.function_names)
NOTEBOOK_JSON = '{"cells": [{"cell_type": "code", "source": "def sigmoid(z): return z"}]}'
DETERMINISTIC_SETTINGS = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def create_zip(files, compression=zipfile.ZIP_DEFLATED):
    """Return a zip archive of `files`: a dict, or (path, contents) pairs if a path must appear twice."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for path, contents in files.items() if isinstance(files, dict) else files:
            archive.writestr(path, contents)
    return buffer.getvalue()


def read_zipped_download(parent_directory, files):
    """Write `files` to given.zip, and read it as a download for ex2."""
    archive_path = parent_directory / "given.zip"
    archive_path.write_bytes(create_zip(files))
    return read_download(archive_path, EX2)


def read_extracted_download(parent_directory, files):
    """Write `files` to given/, and read it as a download for ex2."""
    for path, contents in files.items():
        file_path = parent_directory / "given" / path
        file_path.parent.mkdir(parents=True, exist_ok=True)
        file_path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return read_download(parent_directory / "given", EX2)


def list_paths(submission):
    return sorted(submission.read_submission().files)


def list_sources(submission):
    return list(submission.read_submission().files.values())


def get_paths_by_submitter(download):
    return {submission.submitter_key: list_paths(submission) for submission in download.submissions}


@pytest.fixture(name="read_files", params=[read_extracted_download, read_zipped_download], ids=["directory", "zip"])
def read_files_fixture(request, tmp_path):
    """Return a function that reads a dict of files as a download. Each test runs on a directory and on a zip."""
    return partial(request.param, tmp_path)

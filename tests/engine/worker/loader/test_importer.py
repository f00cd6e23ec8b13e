"""The resolution of imports in a submission."""

import pytest

from tests.support.samples import build_function_files, build_notebook, build_predict_source


@pytest.mark.parametrize(
    "import_statement",
    [
        "import sigmoid as s; sigmoid = s.sigmoid",
        "from .sigmoid import sigmoid",
        "from sigmoid import *",
        "from ex2.sigmoid import sigmoid",
        "from utils import mine as sigmoid",
        "from helpers import sigmoid",
        "from scipy.special import expit as sigmoid",
    ],
)
def test_submitted_files_import_each_other(grade_files, import_statement):
    files = build_function_files() | {
        "utils.py": "import absent\nimport numpy as np\ndef mine(z): return 1 / (1 + np.exp(-z))"
    }
    files["helpers.py"] = "from sigmoid import sigmoid"
    files["costFunction.py"] = files["costFunction.py"].replace("from sigmoid import sigmoid", import_statement)
    assert grade_files(files).score == 100


def test_course_utils_replaces_submitted_utils(grade_files, course):
    source = course.find_exercise("ex3").read_source("reference").replace("from . import utils", "")
    loader_cell = "utils = SourceFileLoader('utils', '/content/utils.py').load_module()"
    assert (
        grade_files(
            {"a.ipynb": build_notebook(loader_cell, source), "utils.py": "def sigmoid(z): return 0"}, "ex3"
        ).score
        == 100
    )


def test_submitted_files_do_not_shadow_libraries(grade_source, any_launcher):
    shadowing_files = dict.fromkeys(["random.py", "json.py", "numpy.py", "ast.py"], "raise SystemExit")
    files = build_function_files(predict=build_predict_source("import json, random; json.dumps(random.random())"))
    assert grade_source("ex2", files | shadowing_files, launcher=any_launcher).score == 100

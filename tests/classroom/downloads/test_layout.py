"""Classification of a download as one student or as several."""

import pytest

from grader.errors import GraderError
from tests.support.downloads import (
    ALL_FUNCTIONS_SOURCE,
    NOTEBOOK_JSON,
    PREDICT_SOURCE,
    SIGMOID_SOURCE,
    create_zip,
    get_paths_by_submitter,
    list_sources,
)


@pytest.mark.parametrize(
    "files",
    [
        {"sigmoid.py": SIGMOID_SOURCE},
        {
            "sigmoid.py": SIGMOID_SOURCE,
            "sigmoid (1).py": SIGMOID_SOURCE,
            "predict.py": PREDICT_SOURCE,
            "plotData.py": "",
            "Data/a.txt": "",
        },
        {"sigmoid.py": SIGMOID_SOURCE, "predict.py": PREDICT_SOURCE, "tuesday/sigmoid.py": SIGMOID_SOURCE},
        {"exercise2.ipynb": NOTEBOOK_JSON, "exercise2-Copy1.ipynb": NOTEBOOK_JSON, "utils.py": "", "Figures/a.png": ""},
        {"ex1/computeCost.py": "", "ex2/sigmoid.py": SIGMOID_SOURCE, "ex2/predict.py": PREDICT_SOURCE},
        {
            "solutions/ex2/sigmoid.py": SIGMOID_SOURCE,
            "submit.py": "",
            "exercises/ex2/reference.py": ALL_FUNCTIONS_SOURCE,
            "docs/a.py": ALL_FUNCTIONS_SOURCE,
        },
        {"machine-learning-ex2/ex2/sigmoid.py": SIGMOID_SOURCE},
        {"given/sigmoid.py": SIGMOID_SOURCE},
        {"ex2.zip": create_zip({"sigmoid.py": SIGMOID_SOURCE, "predict.py": PREDICT_SOURCE})},
        {"hw2.py": ALL_FUNCTIONS_SOURCE},
        {"mysolution.py": ALL_FUNCTIONS_SOURCE, "plots.py": ""},
        {"part1.py": SIGMOID_SOURCE, "part2.py": PREDICT_SOURCE},
    ],
    ids=lambda files: " ".join(files),
)
def test_one_students_files_are_one_submission(read_files, files):
    (submission,) = read_files(files).submissions

    assert submission.submitter_key == "given"
    assert any("def sigmoid" in source for source in list_sources(submission))


@pytest.mark.parametrize(
    ("paths", "expected_keys"),
    [
        ("ada/sigmoid.py ada/predict.py", "ada"),
        ("ada/ex2/sigmoid.py", "ada"),
        ("ada/logistic_attempt.py", "ada"),
        ("ada.py", "ada"),
        ("1001/sigmoid.py", "1001"),
        ("submissions/ada/sigmoid.py", "ada"),
        ("ada/sigmoid.py sigmoid.py", "ada sigmoid"),
        ("ada.py predict.py sigmoid.py", "ada predict sigmoid"),
        ("sigmoid.py/a.py predict.py/a.py", "predict.py sigmoid.py"),
        ("ex2/a.py solutions/a.py utils/a.py ada/a.py", "ada ex2 solutions utils"),
        ("old/a.py new/a.py", "new old"),
        ("solutions1/a.py solutions2/a.py", "solutions1 solutions2"),
        ("ex2_1001.py ex2_1002.py", "ex2_1001 ex2_1002"),
        ("ex2-submissions/ex2-ada/a.py ex2-submissions/ex2-bo/a.py", "ex2-ada ex2-bo"),
        ("cs_229_1001_ada.py cs_229_1002_bo.py", "cs_229_1001_ada cs_229_1002_bo"),
        ("ada_2030_1_a.py bo_2030_1_a.py", "ada_2030_1_a bo_2030_1_a"),
        ("example1.py exley3.py", "example1 exley3"),
        ("ada/a.py ada.py", "ada ada.py"),
        ("ex2/ada/a.py ex2/bo/a.py ex9/ada/a.py ex9/bo/a.py", "ada bo"),
        ("section1/ada.py section1/bo.py section2/ada.py section2/cy.py", "bo cy section1/ada.py section2/ada.py"),
        ("monday/ada/a.py monday/bo/a.py tuesday/cy.py tuesday/di.py friday/ed.py", "ada bo cy di friday"),
        ("ada/a.py bo/a.py Late/cy/a.py Late/di/a.py", "ada bo cy di"),
        ("ada/first/a.py ada/second/a.py bo/first/a.py bo/second/a.py", "ada bo"),
        ("ada/ada_a.py ada/ada_b.py bo/bo_a.py bo/bo_b.py", "ada bo"),
        ("ada/mine.py ada/mine-1.py bo/sol.py bo/sol-1.py", "ada bo"),
        ("ada/one.py ada/two.py bo/a.py cy/a.py", "ada bo cy"),
    ],
)
def test_several_students_are_separate_submissions(read_files, paths, expected_keys):
    paths_by_submitter = get_paths_by_submitter(read_files(dict.fromkeys(paths.split(), ALL_FUNCTIONS_SOURCE)))

    assert sorted(key for key, source_paths in paths_by_submitter.items() if source_paths) == expected_keys.split()
    assert len(paths_by_submitter) == len(expected_keys.split())


def read_class(read_files, paths):
    return read_files(dict.fromkeys(["ada/ex2.py", "bo/ex2.py", "cy/ex2.py", *paths.split()], SIGMOID_SOURCE))


@pytest.mark.parametrize(
    ("paths", "expected_keys"),
    [
        *(
            (f"{directory}/dee/ex2.py {directory}/eve/ex2.py {directory}/fay/ex2.py", "dee eve fay")
            for directory in ("resubmitted", "nachgereicht", "from_email", "zed", "old", "xtra/batch", "xtra/week2")
        ),
        ("resubmitted/dee/ex2.py", "dee"),
        ("resubmitted/dee.py resubmitted/eve.py", "dee eve"),
        ("xtra/s1/ex2.py xtra/s2/ex2.py xtra/s3/ex2.py", "s1 s2 s3"),
        (
            "xtra/monday/dee/ex2.py xtra/monday/eve/ex2.py xtra/friday/fay/ex2.py xtra/friday/gus/ex2.py",
            "dee eve fay gus",
        ),
        ("dee/old/ex2.py dee/src/ex2.py", "dee"),
        ("dee/attempt1/ex2.py dee/attempt2/ex2.py dee/final_fixed/ex2.py", "dee"),
        ("dee/2030-03-01/ex2.py dee/2030-03-02/ex2.py dee/2030-03-03/ex2.py", "dee"),
        ("dee/logreg.py dee/logreg2.py dee/logreg_fixed.py", "dee"),
        ("dee/sigmoid.py dee/sigmoid_old.py dee/costFunction_fixed.py dee/predict2.py", "dee"),
        ("dee/repo/ex2.py", "dee"),
        ("dee/ex2.py dee/logreg.py dee/playground.py", "dee"),
        ("cs101-x/cs101-dee/a.py cs101-x/cs101-eve/a.py cs101-x/cs101-fay/a.py", "cs101-dee cs101-eve cs101-fay"),
    ],
)
def test_nested_students_are_split_and_drafts_are_not(read_files, paths, expected_keys):
    paths_by_submitter = get_paths_by_submitter(read_class(read_files, paths))

    assert sorted(paths_by_submitter) == sorted(["ada", "bo", "cy", *expected_keys.split()])


@pytest.mark.parametrize(
    "paths",
    [
        "zed/dee/ex2.py zed/eve/ex2.py",
        "zed/dee.py zed/eve.py zed/fay.py",
        "zed/ex2.py zed/dee/ex2.py zed/eve/ex2.py zed/fay/ex2.py",
        "zed/ex2.py zed/bo/ex2.py",
    ],
)
def test_work_of_unclear_ownership_raises_instead_of_merging(read_files, paths):
    *classmates, unclear_submission = read_class(read_files, paths).submissions

    assert [list_sources(submission) for submission in classmates] == [[SIGMOID_SOURCE]] * 3
    with pytest.raises(GraderError, match="unclear whose work zed contains"):
        unclear_submission.read_submission()


@pytest.mark.parametrize(
    ("files", "expected_keys"),
    [
        ({"ada.py": SIGMOID_SOURCE, "bo.txt": SIGMOID_SOURCE, "cy.ipynb.json": NOTEBOOK_JSON}, "ada bo cy"),
        ({"ada.txt": SIGMOID_SOURCE, "bo.txt": SIGMOID_SOURCE, "readme.txt": "hello"}, "ada bo"),
        ({"bo_102_9002_ex2.txt": SIGMOID_SOURCE, "cy_103_9003_ex2.ipynb.json": NOTEBOOK_JSON}, "bo_102 cy_103"),
        ({"ex2.txt": SIGMOID_SOURCE}, "given"),
        ({"exercise1.py": ALL_FUNCTIONS_SOURCE.replace("pass", "return 1")}, "given"),
    ],
)
def test_misnamed_source_files_are_submissions(read_files, files, expected_keys):
    paths_by_submitter = get_paths_by_submitter(read_files(files))

    assert {key: len(paths) for key, paths in paths_by_submitter.items()} == dict.fromkeys(expected_keys.split(), 1)

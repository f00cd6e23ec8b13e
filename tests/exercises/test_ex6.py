"""The ex6 reference against the original course's figures, the provided helpers, and the check for dataset3Params."""

from functools import partial

import numpy as np
import pytest
from scipy.io import loadmat
from sklearn.svm import SVC

from exercises.ex6 import checks, parts, reference, utils
from grader.engine.submission.collector import Submission
from grader.learner.demo import run_demo
from tests.support.cases import draw_cases

GRID = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]


@pytest.fixture
def original_vocabulary(classic_directory, monkeypatch):
    monkeypatch.setattr(utils, "getVocabList", (classic_directory / "data/vocab.txt").read_text().split()[1::2].copy)


@pytest.fixture(scope="module")
def search_cases():
    cases = draw_cases(parts.generate_search_cases, seeds=[5])
    assert len(cases) == 3
    for case in cases:
        case.expected = dict(zip(["C", "sigma"], reference.dataset3Params(*case.args)))
    return cases


def passes_check(case, C, sigma):
    with np.errstate(all="ignore"):
        return not checks.check_validation_error(case, {"C": C, "sigma": sigma})


def generate_overlapping_classes():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 3))
    return X, (X[:, 0] + X[:, 1] ** 2 + rng.normal(size=40) > 1).astype(np.uint8)


def test_reference_matches_original_vectors(load_classic_vector, original_vocabulary):
    kernel_vector, email_vector, feature_vector = (load_classic_vector("ex6", part) for part in (1, 3, 4))
    assert reference.gaussianKernel(*kernel_vector.args) == pytest.approx(kernel_vector.output[0], abs=1e-5)
    assert reference.processEmail(*email_vector.args, verbose=False) == list(email_vector.output - 1)
    assert np.array_equal(reference.emailFeatures(feature_vector.args[0] - 1), feature_vector.output)


def test_reference_matches_published_figures(classic_directory, original_vocabulary):
    assert reference.gaussianKernel(np.array([1, 2, 1]), np.array([0, 4, -1]), 2) == pytest.approx(0.3246525)
    dataset = loadmat(classic_directory / "data/ex6data3.mat", squeeze_me=True)
    assert reference.dataset3Params(dataset["X"], dataset["y"], dataset["Xval"], dataset["yval"]) == (1, 0.1)
    word_indices = reference.processEmail((classic_directory / "data/emailSample1.txt").read_text(), verbose=False)
    assert (len(word_indices), word_indices[:3], word_indices[-3:]) == (53, [85, 915, 793], [529, 1698, 530])
    assert reference.emailFeatures(word_indices).sum() == 45


def test_demo_reads_the_original_email_with_the_original_vocabulary(
    classic_directory, course, tmp_path, capsys, monkeypatch
):
    exercise = course.find_exercise("ex6")
    for step_name in ("show_linear_boundaries", "show_gaussian_boundary", "show_parameter_search"):
        monkeypatch.setattr(exercise.import_module("demo"), step_name, lambda demo: None)
    # An unimplemented emailFeatures stops the demo before the slow training.
    source = exercise.read_source("reference").replace("x = np.zeros(1899)", "raise NotImplementedError")
    run_demo(exercise, Submission({"ex6.py": source}), tmp_path, classic_directory / "data")
    assert "anyon (85), know (915)" in capsys.readouterr().out


@pytest.mark.parametrize("C", [0.1, 3, 100])
def test_trainer_agrees_with_scikit_learn(C):
    X, y = generate_overlapping_classes()
    gaussian_model = utils.svmTrain(X, y, C, reference.gaussianKernel, tol=1e-6, args=(0.8,))
    sklearn_model = SVC(C=C, gamma=0.5 / 0.8**2, tol=1e-6).fit(X, y)
    assert utils.svmScore(gaussian_model, X + 0.3) == pytest.approx(sklearn_model.decision_function(X + 0.3), abs=1e-3)
    linear_model = utils.svmTrain(X, y, C, utils.linearKernel)
    assert linear_model["w"] == pytest.approx(SVC(C=C, kernel="linear").fit(X, y).coef_[0], abs=0.01)


def test_every_form_of_sigma_argument_gives_same_model():
    X, y = generate_overlapping_classes()
    kernel = reference.gaussianKernel
    models = [
        utils.svmTrain(X, y, 2, kernel, 1e-3, 5, (0.7,)),
        utils.svmTrain(X, y[:, None], np.array([2]), kernel, args=0.7),
        utils.svmTrain(X.tolist(), y > 0, 2, partial(kernel, sigma=0.7)),
        utils.svmTrain(X, y, 2, lambda x1, x2: kernel(x1, x2, 0.7)),
        utils.svmTrain(X, y, 2, lambda x1, x2, sigma: kernel(x1, x2, sigma), args=[0.7]),
    ]
    for model in models[1:]:
        assert utils.svmScore(model, X) == pytest.approx(utils.svmScore(models[0], X), abs=0.01)
    assert utils.svmPredict(models[0], X[0]).shape == (1,)


def test_model_trained_on_one_class_predicts_that_class():
    X, _ = generate_overlapping_classes()
    model = utils.svmTrain(X, np.ones(40), 1, "gaussianKernel", args=1)
    assert utils.svmPredict(model, X).tolist() == [1] * 40


def test_trainer_rejects_invalid_arguments():
    X, y = generate_overlapping_classes()
    for args, expected_message in [
        ((y[1:], 1, utils.linearKernel), "each label"),
        ((y, 0, utils.linearKernel), "above 0"),
    ]:
        with pytest.raises(ValueError, match=expected_message):
            utils.svmTrain(X, *args)
    with pytest.raises(TypeError, match="function itself"):
        utils.svmTrain(X, y, 1, 0.5)


def test_stemmer_follows_porters_rules():
    examples = """caresses>caress ponies>poni cats>cat feed>feed agreed>agre motoring>motor sing>sing sized>size
    hopping>hop falling>fall filing>file happy>happi sky>sky relational>relat hopefulness>hope electrical>electr
    adoption>adopt opinion>opinion replacement>replac rate>rate cease>ceas controlling>control is>is >"""
    expected_stems = dict(example.split(">") for example in examples.split())
    assert {word: utils.PorterStemmer().stem(word) for word in expected_stems} == expected_stems


def test_vocabulary_matches_words_of_generated_emails():
    vocabulary = utils.getVocabList()
    assert vocabulary == sorted(set(vocabulary)) and len(vocabulary) == 1899
    assert reference.processEmail("abilities zones", verbose=False) == [0, 1898]
    assert len(reference.processEmail(parts.KNOWN_WORDS, verbose=False)) == len(parts.KNOWN_WORDS.split())
    assert len(reference.processEmail("$ 5 http://a.example a@example.org", verbose=False)) == 4
    assert reference.processEmail(f"{parts.UNKNOWN_WORDS} {parts.PARTIAL_MATCH_WORDS}", verbose=False) == []


def test_every_pair_that_ties_under_scikit_learn_passes(search_cases):
    for case in search_cases:
        X, y, Xval, yval = case.args
        accuracies = {
            (C, sigma): SVC(C=C, gamma=0.5 / sigma**2).fit(X, y).score(Xval, yval) for C in GRID for sigma in GRID
        }
        best_pairs = [pair for pair, accuracy in accuracies.items() if accuracy == max(accuracies.values())]
        assert {passes_check(case, *pair) for pair in best_pairs} == {True}


@pytest.mark.parametrize(
    "grid", [GRID[:5], GRID[2:6], 0.01 * 3 ** np.arange(8), [0.05, 0.5, 5], np.logspace(-2, 1.5, 6)]
)
def test_other_grids_contain_a_passing_pair(search_cases, grid):
    assert all(any(passes_check(case, C, sigma) for C in grid for sigma in grid) for case in search_cases)


def test_no_constant_pair_passes_every_case(search_cases):
    grid = np.geomspace(0.01, 100, 13)
    assert not any(all(passes_check(case, C, sigma) for case in search_cases) for C in grid for sigma in grid)


def test_check_rejects_invalid_and_extreme_pairs(search_cases):
    for pair in [(-1, 0.1), (1, 0), (1e308, 1e308), (1e308, 30), (1e-308, 1e-308), (1, 1e-308)]:
        assert not all(passes_check(case, *pair) for case in search_cases)


@pytest.mark.parametrize(
    "body, expected_status, expected_feedback",
    [
        ("return 1, 0.3", "missing", "must search"),
        ("return 1, 0.1", "wrong", "must search"),
        ("return 10, 3", "wrong", "same value for every input"),
        ("errors = np.zeros((8, 8))\n    error_table[0, 0] = 1", "error", "error_table"),
    ],
)
def test_solution_without_search_fails_with_explanation(grade_source, body, expected_status, expected_feedback):
    source = f"import numpy as np\ndef dataset3Params(X, y, Xval, yval):\n    {body}\n"
    (part,) = grade_source("ex6", source, part_numbers=[2]).parts
    assert part.status == expected_status
    assert expected_feedback in part.feedback


def test_search_that_only_looks_for_a_pair_without_errors_fails(grade_edited_reference):
    assert grade_edited_reference("ex6", "error = np.mean(", "error = np.max(").parts[1].status == "wrong"


def test_best_pair_overwriting_the_loop_variables_fails(grade_source, course):
    source = course.find_exercise("ex6").read_source("reference")
    mutated_source = source.replace("    return best_pair", "            C, sigma = best_pair\n    return best_pair")
    assert mutated_source != source
    assert grade_source("ex6", mutated_source, part_numbers=[2]).parts[0].status == "wrong"

import pytest

from grader.classroom.similarity.definitions import MAX_HELPERS
from grader.classroom.similarity.features import FeatureExtractor, FeatureKind
from grader.course.stubs import generate_stubs

SIGMOID_SOURCE = "import numpy as np\ndef sigmoid(z):\n    e = np.exp(-z)\n    return 1 / (1 + e)\n"


@pytest.fixture(scope="module")
def extractor(course):
    return FeatureExtractor(course.find_exercise("ex2"))


def extract_hashes(extractor, source, kind):
    functions = extractor.analyze_submission({"a.py": source})
    return {(name, feature_hash) for name, function in functions.items() for feature_hash in function.features[kind]}


@pytest.mark.parametrize("kind", FeatureKind)
@pytest.mark.parametrize(
    "source",
    [
        'import numpy\ndef sigmoid(t: float) -> float:\n\t"""Mine.\n\ndef x"""\n'
        "\tq = numpy.exp(-t)  # it's\n\treturn 1/(1+q)",
        "from numpy import exp\ndef sigmoid(z):\n  e = exp(\n-z)\n  print('e', e)\n  unused = 3\n  return 1 / (1 + e)",
        f"# %% cell 1\n%matplotlib inline\nplot((\n# %% cell 2\n{SIGMOID_SOURCE}\n"
        "e = z.size\ndef draw(z):\n    return z + 1",
        "def sigmoid(z):\n    return 0\n" + SIGMOID_SOURCE + "def sigmoid(z):\n    raise NotImplementedError\n",
    ],
    ids=["renamed", "dead-code", "notebook", "redefined"],
)
def test_features_ignore_names_comments_layout_and_unrelated_code(extractor, source, kind):
    expected_hashes = extract_hashes(extractor, SIGMOID_SOURCE, kind)
    assert expected_hashes
    assert extract_hashes(extractor, source, kind) == expected_hashes


@pytest.mark.parametrize(
    "source",
    [
        "sigmoid = lambda z: 1 / (np.exp(-z) + 1)",
        "def denominator(t):\n    return 1 + np.exp(-t)\ndef sigmoid(z):\n    return 1 / denominator(z)",
        "def logistic(t):\n    return 1 / (1 + np.exp(-t))\nsigmoid = logistic",
    ],
    ids=["lambda", "helper", "alias"],
)
def test_data_flow_features_inline_helpers(extractor, source):
    expected_hashes = extract_hashes(extractor, SIGMOID_SOURCE, FeatureKind.DATA_FLOW)
    assert extract_hashes(extractor, source, FeatureKind.DATA_FLOW) == expected_hashes
    assert extract_hashes(extractor, source.replace("(-", "("), FeatureKind.DATA_FLOW) != expected_hashes


@pytest.mark.parametrize(("helper_count", "is_truncated"), [(MAX_HELPERS, False), (MAX_HELPERS + 1, True)])
def test_helpers_beyond_the_limit_are_truncated(extractor, helper_count, is_truncated):
    source = "def sigmoid(z):\n    return helper0(z)\n"
    source += "".join(f"def helper{index}(z):\n    return helper{index + 1}(z)\n" for index in range(helper_count))
    function = extractor.analyze_submission({"a.py": source})["sigmoid"]
    assert (len(function.definitions), function.is_truncated) == (MAX_HELPERS + 1, is_truncated)


def test_stubs_have_no_features_and_every_reference_function_has_some(course):
    assert course.exercises
    for exercise in course.exercises:
        extractor = FeatureExtractor(exercise)
        assert extractor.analyze_submission(generate_stubs(exercise)) == {}
        reference_functions = extractor.analyze_submission({"a.py": exercise.read_source("reference")})
        assert list(reference_functions) == exercise.function_names

import random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks.obfuscation import obfuscate_source, rename_variables
from benchmarks.similar import COPY_STRATEGIES, EX2, build_index, generate_independent_sources
from grader.classroom.similarity.page import write_page
from grader.classroom.similarity.ranking import SimilarPair, serialize_pair

SOURCES = generate_independent_sources(20, 1, random.Random(1))
SOURCE_FRAGMENTS = [
    *("def sigmoid(z):", "def f(", "\n", "\n    ", "return ", "f(z)", "sigmoid = ", "lambda z:", "z", " = "),
    *("if z:", "for z in z:", "class f:", '"""'),
    *"'#\\()[],*;\f\u2028f\0",
]


def get_students(pair):
    return pair.first_student, pair.second_student


@pytest.mark.parametrize("strategy_name", [name for name in COPY_STRATEGIES if "algebra" not in name])
def test_obfuscated_copy_ranks_first(strategy_name):
    copied_source = COPY_STRATEGIES[strategy_name](SOURCES["s3"], SOURCES["s19"], random.Random(2))
    pairs = build_index(SOURCES | {"s19": copied_source}).rank_student_pairs()
    assert get_students(pairs[0]) == ("s3", "s19")


def test_code_shared_by_most_of_the_class_is_not_ranked():
    majority_sources = {f"c{index}": SOURCES["s0"] for index in range(30)}
    top_pair, *other_pairs = build_index(SOURCES | majority_sources | {"copy": SOURCES["s5"]}).rank_student_pairs()
    assert get_students(top_pair) == ("s5", "copy")
    assert top_pair.is_identical
    ranked_students = {*get_students(pair) for pair in other_pairs}
    assert ranked_students
    assert ranked_students.isdisjoint(majority_sources)


def test_reference_copies_are_detected_even_when_they_are_the_majority():
    reference_source = EX2.read_source("reference")
    copies = {
        f"c{seed}": obfuscate_source(reference_source, random.Random(seed), rename_variables) for seed in range(25)
    }
    pairs = build_index(SOURCES | copies).rank_reference_pairs()
    assert {pair.first_student for pair in pairs if pair.is_identical and pair.similarity == 1} == set(copies)


@pytest.mark.parametrize(
    "expression",
    [
        "1" + "+1" * 9000,
        "(" * 9000,
        "(\n" * 50_000,
        "-" * 9000 + "z",
        '"\\' * 100_000,
        "'''" * 50_001,
        "sigmoid(z)",
        "9" * 9000,
    ],
    ids=lambda expression: expression[:4],
)
def test_pathological_function_does_not_affect_other_functions(expression):
    pathological_source = SOURCES["s0"] + f"def sigmoid(z):\n    return {expression}\n"
    pairs = build_index({"a": SOURCES["s0"], "b": pathological_source, "c": SOURCES["s1"]}).rank_student_pairs()
    assert get_students(pairs[0]) == ("a", "b")


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(body=st.lists(st.sampled_from(SOURCE_FRAGMENTS), max_size=14).map("".join))
@example(body="return f(z)")
def test_arbitrary_source_with_features_matches_its_duplicate(tmp_path_factory, body):
    source = "def sigmoid(z):\n    " + body
    files = {"ex2.py": source}
    index = build_index({"a": source, "b": source, "c": ""})
    pairs = index.rank_student_pairs()
    if index.extractor.analyze_submission(files):
        [pair] = pairs
        assert get_students(pair) == ("a", "b")
        assert pair.is_identical
        assert 0 < pair.similarity < 1
    else:
        assert pairs == []
    page_path = tmp_path_factory.getbasetemp() / "pairs.html"
    write_page(page_path, index, pairs, index.warnings, lambda student: files)
    assert page_path.read_text(encoding="utf-8").count("<section") == len(pairs)


def test_student_named_like_the_reference_is_serialized_as_a_student():
    pair = SimilarPair("ada", "(reference)", 0.5, is_identical=False)
    assert serialize_pair("ex2", pair) == {
        "version": 1,
        "exercise": "ex2",
        "first": "ada",
        "second": "(reference)",
        "likeness": 0.5,
        "identical": False,
        "reference": False,
    }

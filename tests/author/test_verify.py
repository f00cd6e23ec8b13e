"""The problems that `grader verify` reports."""

import pytest

from grader.author.scaffold import scaffold_exercise
from grader.author.verify import verify_exercise
from grader.course.catalog import Course


@pytest.mark.parametrize(
    ("filename", "old_text", "new_text", "expected_text"),
    [
        (
            "parts.py",
            "rng.normal(size=(m, n)).round(2)",
            "rng.normal(size=(2, 3)) * 0 + [1, 2, 6]",
            "a constant passes",
        ),
        ("mistakes.py", '"axis=0"', '"axis=int(X[0, 0] < 0.8)"', "depends on the seed"),
        ("mistakes.py", '"axis=0"', '"axis=-1"', "passes every part"),
        ("mistakes.py", '"axis=1":', '"axis=2":', "not in the body"),
        ("alternatives.py", "len(row)", "2", "alternatives.py should pass part 1"),
        ("parts.py", '"rowMeans"', '"rowMean"', "must define rowMean"),
        ("parts.py", "Part(1,", "Part(2,", "numbered"),
        ("parts.py", '"means"', '"means, extra"', "one value for each name"),
        ("parts.py", ".round(2)", ".rond(2)", "parts.py, line 11"),
        ("reference.py", "X.mean(axis=1)", "X.mean(axis=1", "reference.py does not load"),
    ],
)
def test_defect_in_exercise_is_reported(tmp_path, launcher, filename, old_text, new_text, expected_text):
    scaffold_exercise(tmp_path, "lab")
    path = tmp_path / "lab" / filename
    assert old_text in path.read_text()
    path.write_text(path.read_text().replace(old_text, new_text))
    assert expected_text in " ".join(verify_exercise(Course(tmp_path).find_exercise("lab"), launcher, range(12)))


def test_near_miss_whose_verdict_depends_on_the_seed_is_reported_with_a_fix(tmp_path, launcher):
    scaffold_exercise(tmp_path, "lab")
    path = tmp_path / "lab" / "parts.py"
    # On some seeds, each row has two large entries that cancel, and float32 loses the others.
    cancelling_entries = ".round(2) + rng.choice([0, 0, 0, 1e6]) * np.append([1, -1], np.zeros(n - 2))"
    path.write_text("import numpy as np\n" + path.read_text().replace(".round(2)", cancelling_entries))
    [problem] = verify_exercise(Course(tmp_path).find_exercise("lab"), launcher, range(12))
    assert "rowMeans with its arguments cast to float32 passes part 1 on some seeds only" in problem
    assert "Raise the part's atol or rtol" in problem

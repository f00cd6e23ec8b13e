"""No stated cause contradicts the edit that produced a mutant. `python -m benchmarks.causes` checks thousands."""

from itertools import islice

import pytest

from benchmarks.causes import check_sample, generate_samples
from grader.engine.diagnosis import diagnose
from grader.engine.diagnosis.result import Diagnosis


def collect_findings(course, launcher, exercise_names, seed, sample_count):
    samples = generate_samples(list(map(course.find_exercise, exercise_names)), seed)
    return [*check_sample(sample, launcher) for sample in islice(samples, sample_count)]


@pytest.mark.parametrize("seed", [1, 2])
def test_no_stated_cause_contradicts_the_edit(course, launcher, seed):
    findings = collect_findings(course, launcher, ["ex1", "ex2", "ex7"], seed, 20)
    assert sum(bool(finding.result.mistake) for finding in findings) >= 5
    assert [finding.format_details() for finding in findings if finding.contradiction] == []


def test_false_cause_is_detected(course, launcher, monkeypatch):
    monkeypatch.setattr(diagnose, "diagnose_unwritten", lambda *args: Diagnosis("reciprocal", "It is inverted."))
    assert any(finding.contradiction for finding in collect_findings(course, launcher, ["ex2"], 1, 5))

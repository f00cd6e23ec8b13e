"""Answers that differ slightly from the reference get one verdict. NEAR_MISS_SEED_COUNT=200 tries more seeds."""

import os

import numpy as np
import pytest

from grader.author.near_misses import NearMiss, generate_near_misses
from grader.author.verdicts import grade_near_miss
from grader.course.authoring import Mistake
from grader.course.catalog import Course
from grader.engine.answer_key.mutants import apply_mutation

COURSE = Course()
SEEDS = range(int(os.environ.get("NEAR_MISS_SEED_COUNT", "3")))
# Seeds whose inputs put a near miss unusually close to a tolerance.
SENSITIVE_SEEDS = {"ex0": [65, 99], "ex1": [6, 12, 54], "ex9": [21, 47], "ex10": [37, 89], "ex12": [7, 18, 29, 152]}
EXCEPTIONAL_FAILED_PARTS = {
    # The guard makes sigmoid(0) less than 0.5, so predict gives 0 where its docstring requires 1.
    ("ex2", "predict", "1e-06 added to each divisor"): [4],
    # Newton's method converges quadratically, so the omitted steps would not change the result.
    ("ex9", "newtonsMethod", "a loop that stops once its update is below 1e-06"): [],
}

LOGISTIC_COST = "-(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / m"
LOGISTIC_COST_FORMS = [
    "np.mean(np.logaddexp(0, X @ theta) - y * (X @ theta))",
    "np.mean(np.maximum(X @ theta, 0) - y * (X @ theta) + np.log1p(np.exp(-abs(X @ theta))))",
    "-(y @ np.log(h + 1e-6) + (1 - y) @ np.log(1 - h + 1e-6)) / m",
]
CORRECT_EDITS = [
    ("ex0", "neuron", {"1 / (1 + np.exp(-z))": "np.exp(-np.logaddexp(0, -z))"}),
    ("ex1", "normalEqn", {"solve(X.T @ X, X.T @ y)": "lstsq(X.astype(np.float32), y.astype(np.float32))[0]"}),
    ("ex1", "featureNormalize", {"/ sigma": "/ np.sqrt(sigma**2 + 1e-8)"}),
    ("ex2", "sigmoid", {"1 / (1 + np.exp(-np.asarray(z)))": "(1 + np.tanh(np.float32(z) / 2)) / 2"}),
    *(
        ("ex2", name, {LOGISTIC_COST: form})
        for name in ("costFunction", "costFunctionReg")
        for form in LOGISTIC_COST_FORMS
    ),
    ("ex3", "lrCostFunction", {"np.log(1 - h)": "np.log1p(-h.clip(1e-6, 1 - 1e-6))"}),
    ("ex4", "nnCostFunction", {"np.log(h)": "-np.logaddexp(0, -z3)", "np.log(1 - h)": "-np.logaddexp(0, z3)"}),
    (
        "ex5",
        "polyFeatures",
        {"np.reshape(X, (-1, 1)) ** np.arange(1, p + 1)": "np.float32(X).reshape(-1, 1).repeat(p, 1).cumprod(1)"},
    ),
    ("ex6", "gaussianKernel", {"np.sum((x1 - x2) ** 2)": "x1 @ x1 - 2 * x1 @ x2 + x2 @ x2"}),
    ("ex7", "pca", {"return U, S": "_, s, Vh = np.linalg.svd(np.float32(X))\n    return Vh.T, s**2 / m"}),
    ("ex8", "estimateGaussian", {"np.sum((X - mu) ** 2, axis=0) / m": "np.mean(X**2, axis=0) - mu**2"}),
    ("ex9", "softmaxCost", {"np.log(P)": "(X @ Theta.T - np.logaddexp.reduce(X @ Theta.T, axis=1)[:, None])"}),
    ("ex9", "newtonsMethod", {"solve(H, grad)": "pinv(H + 1e-6 * np.eye(len(H))) @ grad"}),
    (
        "ex10",
        "mixtureLogLikelihood",
        {"np.log(joint_densities.sum(axis=1))": "np.logaddexp.reduce(np.log(phi) + np.log(p + 1e-6), axis=1)"},
    ),
    ("ex12", "discountedReturn", {"np.sum(gamma**steps * rewards)": "np.polyval(np.float32(rewards[::-1]), gamma)"}),
]


def build_descent_edits(condition, final_statement):
    return {
        "theta = theta - alpha": "previous_cost = computeCost(X, y, theta)\n        theta = theta - alpha",
        "    return theta": (f"        if {condition}:\n            break\n    {final_statement}\n    return theta"),
    }


EARLY_STOPPING_EDITS = [
    *(
        ("ex1", name, build_descent_edits(condition, final_statement))
        for name in ("gradientDescent", "gradientDescentMulti")
        for condition in [
            *(f"abs(previous_cost - J_history[-1]) < {tolerance}" for tolerance in (1e-3, 1e-6, 1e-9)),
            "np.linalg.norm(X.T @ errors / m) < 1e-2",
        ]
        for final_statement in ("pass", "J_history += J_history[-1:] * (num_iters - len(J_history))")
    ),
    ("ex9", "newtonsMethod", {"H = ": "if np.linalg.norm(grad) < 1e-3:\n            break\n        H = "}),
    (
        "ex9",
        "newtonsMethod",
        {
            "m = y.size": "m, costs = y.size, [np.inf]",
            "H = ": "costs.append(-np.mean(np.log(np.where(y, h, 1 - h))))\n"
            "        if abs(costs[-2] - costs[-1]) < 1e-3:\n            break\n        H = ",
        },
    ),
]


def list_incorrect_verdicts(exercise, near_misses):
    incorrect_verdicts = []
    for seed in [*SEEDS, *SENSITIVE_SEEDS.get(exercise.name, [])]:
        for near_miss in near_misses:
            name = near_miss.function_name
            expected = [] if near_miss.is_correct else [part.number for part in exercise.parts if part.function == name]
            expected = EXCEPTIONAL_FAILED_PARTS.get((exercise.name, name, near_miss.description), expected)
            with np.errstate(all="ignore"):
                actual = grade_near_miss(exercise, seed, near_miss)
            if actual != expected:
                incorrect_verdicts.append((name, near_miss.description, seed, actual))
    return incorrect_verdicts


def compile_near_miss(exercise, function_name, edits, *, is_correct):
    namespace = dict(vars(exercise.import_module("reference")))
    exec(apply_mutation(exercise, function_name, Mistake("near-miss", "", edits)), namespace)
    return NearMiss(str(edits), function_name, namespace[function_name], is_correct)


@pytest.mark.parametrize("exercise", COURSE.exercises, ids=COURSE.exercise_names)
def test_imprecise_answers_always_pass_and_early_stopping_always_fails(exercise):
    near_misses = list(generate_near_misses(exercise))
    assert near_misses
    for all_edits, is_correct in [(CORRECT_EDITS, True), (EARLY_STOPPING_EDITS, False)]:
        near_misses += [
            compile_near_miss(exercise, function_name, edits, is_correct=is_correct)
            for exercise_name, function_name, edits in all_edits
            if exercise_name == exercise.name
        ]
    assert list_incorrect_verdicts(exercise, near_misses) == []


def test_early_stopping_variants_raise_no_exception():
    """Otherwise they would fail their parts for the wrong reason."""
    for exercise_name, function_name, edits in EARLY_STOPPING_EDITS:
        exercise = COURSE.find_exercise(exercise_name)
        part = next(part for part in exercise.parts if part.function == function_name)
        near_miss = compile_near_miss(exercise, function_name, edits, is_correct=False)
        for case in part.cases(np.random.default_rng(0)):
            assert near_miss.function(*case.args) is not None

"""The parts of ex6 and their case generators."""

from collections.abc import Iterator

import numpy as np

from grader.course.authoring import Array, Case, Part, Rng, sizes

from ..inputs import draw_weights
from . import checks

VOCABULARY_SIZE = 1899
# All common stemmers give these words the same stems, which are in the vocabulary.
KNOWN_WORDS = (
    "meetings offered discounts clicking guaranteed prices reports visited questions projects lectures winners "
    "received ordering scheduled attached budgets colleagues refunds limited thanks reviewing weekends servers "
    "libraries profits millions loans claimed prizes deadlines slides drafts coffee the and for you with from free "
    "cash lunch now will our your"
)
UNKNOWN_WORDS = "zebras walrus quokka origami marmalade kumquats xylophone igloo"
# Each is a substring of a known word, or contains one.
PARTIAL_MATCH_WORDS = "proj guar sched disco meetup cashews freelance lunchbox"


def generate_kernel_cases(rng: Rng) -> Iterator[Case]:
    for n, sigma_range in zip([2, 3, *sizes(rng, (4, 9), (4, 9), (20, 59))], [(2.2, 2.9), (0.2, 0.4)] * 3):
        sigma = round(rng.uniform(*sigma_range), 1)
        # The distance is about sigma, where the kernel is far from both 0 and 1, and the offsets have both signs.
        offsets = abs(draw_weights(rng, n, low=1, high=1.5)) * np.resize([1, -1], n) * sigma / np.sqrt(n)
        x1 = draw_weights(rng, n)
        yield Case(x1, (x1 + offsets).round(2), sigma)
    x1 = rng.integers(-5, 6, 4)
    yield Case(x1, x1 + rng.permutation([2, -3, 1, 0]), int(rng.integers(3, 7)), edge="the arguments are integers")
    yield Case(x1 / 2, x1 / 2, round(rng.uniform(0.5, 0.9), 1), edge="x1 and x2 are equal")


def generate_search_cases(rng: Rng) -> Iterator[Case]:
    """Yield a cluster of one class inside a ring of the other, and two distant outliers with the cluster's label.

    The ring's radius determines sigma. The validation set determines C: where it agrees with the outliers they must be
    fitted, which takes a C of about 1 or more, and where it shows them to be noise C must be from 0.1 to 0.5. The
    optimal pairs form wide regions, so any reasonable grid or solver finds one. Only the rotation, translation and
    order are random: distances never change, so no score can depend on the seed.

    A search's time grows with the training set. With fewer points than these, the best pair depends on the solver.
    """
    outliers = _build_circle(2, 9, 0.3)
    training_points = np.concatenate([np.zeros(12), _build_circle(15, 1), outliers])
    outlier_neighbours = outliers[:, None] + _build_circle(4, 0.003)
    # Every model misclassifies one of these two, so a search must count the errors and not only look for none.
    conflicting_points = np.zeros(2)
    validation_points = np.concatenate(
        [_build_circle(7, 0.11, 0.1), _build_circle(9, 0.95, 0.05), *outlier_neighbours, conflicting_points]
    )
    cases = []
    for radius, cluster_label, outlier_labels in [(0.2, 1, [0, 1]), (2.6, 0, [0])]:
        rotation, translation = np.exp(2j * np.pi * rng.random()), complex(*rng.uniform(-1, 1, 2))
        X, Xval = (
            ((points * rotation + translation) * radius)[:, None].view(float)
            for points in (training_points, validation_points)
        )
        y = np.repeat([cluster_label, 1 - cluster_label, cluster_label], [12, 15, 2])
        training_order = rng.permutation(len(X))
        for outlier_label in outlier_labels:
            yval = np.repeat([cluster_label, 1 - cluster_label, outlier_label, 0, 1], [7, 9, 8, 1, 1])
            validation_order = rng.permutation(len(Xval))
            cases.append(Case(X[training_order], y[training_order], Xval[validation_order], yval[validation_order]))
    return (cases[index] for index in rng.permutation(len(cases)))


def _build_circle(point_count: int, radius: float, start_angle: float = 0) -> Array:
    """Return evenly spaced points on a circle around the origin, as complex numbers."""
    return radius * np.exp(1j * (start_angle + 2 * np.pi * np.arange(point_count) / point_count))


def generate_email_cases(rng: Rng) -> Iterator[Case]:
    """Yield emails with no hyphens, apostrophes or symbols attached to words: ports tokenize those differently."""

    def draw_words(word_pool: str, word_count: int) -> list[str]:
        words: list[str] = rng.choice(word_pool.split(), word_count, replace=False).tolist()
        return words

    def join_words(*words: str) -> str:
        return "".join(word + rng.choice([" ", " ", " ", ", ", ".\n", "! "]) for word in words).strip()

    def build_case(email_contents: str, edge: str = "") -> Case:
        verbose = False
        return Case(email_contents, verbose, edge=edge)

    repeated_word, second_word, last_word = draw_words(KNOWN_WORDS, 3)
    [unknown_word] = draw_words(UNKNOWN_WORDS, 1)
    yield build_case(
        f"{repeated_word.title()} {second_word} {unknown_word} {repeated_word}, {repeated_word} {last_word}"
    )
    special_tokens = [f"$ {rng.integers(2, 900)}", "https://example.com/a", "ann@example.org", "<b>NOW</b>", "Please"]
    for word_count in sizes(rng, (3, 8), (20, 39)):
        known_words = draw_words(KNOWN_WORDS, word_count) + draw_words(KNOWN_WORDS, word_count)
        words = [*known_words, *draw_words(UNKNOWN_WORDS, 3), *PARTIAL_MATCH_WORDS.split(), *special_tokens]
        yield build_case(join_words(*rng.permutation(words)))
    for word, ordinal in [("abilities", "first"), ("zones", "last")]:
        words = [*draw_words(KNOWN_WORDS, 2), word, *draw_words(KNOWN_WORDS, 2)]
        yield build_case(join_words(*words), f"the email has the {ordinal} word of the vocabulary")
    yield build_case(join_words(*draw_words(UNKNOWN_WORDS, 3)), "no word of the email is in the vocabulary")


def generate_feature_cases(rng: Rng) -> Iterator[Case]:
    def build_case(word_indices: list[int], edge: str = "") -> Case:
        return Case(word_indices, or_args=(np.array(word_indices, int),), edge=edge)

    def draw_indices(index_count: int, upper_bound: int = VOCABULARY_SIZE - 1) -> list[int]:
        """Draw distinct indices from 1 to `upper_bound` - 1."""
        word_indices: list[int] = (1 + rng.choice(upper_bound - 1, index_count, replace=False)).tolist()
        return word_indices

    yield build_case(draw_indices(3, upper_bound=8))
    for index_count in sizes(rng, (5, 19), (100, 299)):
        word_indices = draw_indices(index_count)
        yield build_case([*word_indices, *word_indices[1:4], word_indices[2]])
    yield build_case([*draw_indices(2), 0, *draw_indices(1)], "word_indices contains 0")
    yield build_case(
        [*draw_indices(1), VOCABULARY_SIZE - 1, *draw_indices(2)], "word_indices contains the last index, 1898"
    )
    yield build_case([], "word_indices is empty")


TITLE = "Support Vector Machines"
PARTS = [
    Part(1, "Gaussian Kernel", 25, "gaussianKernel", generate_kernel_cases, "sim", rtol=5e-5),
    Part(
        2,
        "Parameters (C, sigma) for Dataset 3",
        25,
        "dataset3Params",
        generate_search_cases,
        "C, sigma",
        needs=("gaussianKernel",),
        check=checks.check_validation_error,
        seconds=40,
    ),
    Part(3, "Email Preprocessing", 25, "processEmail", generate_email_cases, "word_indices"),
    Part(4, "Email Feature Extraction", 25, "emailFeatures", generate_feature_cases, "x"),
]

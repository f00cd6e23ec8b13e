"""Synthetic: three sets of labelled points, a sample email, and the features of spam and non-spam emails."""

from typing import Any

import numpy as np

from exercises.ex6 import utils
from grader.course.authoring import Array, Rng

SPAM_WORDS = """click free offer guarantee winner prize cash bonus casino cheap claim credit discount earn exclusive
income instant jackpot loan lottery million mortgage pill profit urgent unsubscribe voucher bargain dollar httpaddr"""
NON_SPAM_WORDS = """agenda attach budget colleague deadline draft lecture lunch meeting minutes notes project question
report review schedule seminar slides thanks thursday tomorrow weekend workshop bug patch server library coffee"""
SAMPLE_EMAIL = """Congratulations, you are our <b>lucky winner</b>!

Claim your exclusive cash prize of $ 5000 now: click http://example.com/prize
This free offer is guaranteed for 24 hours only.

To unsubscribe, write to stop@example.com
"""


def generate_datasets(rng: Rng) -> dict[str, Any]:
    (X, y), (Xval, yval) = _generate_noisy_sine_dataset(rng, 120), _generate_noisy_sine_dataset(rng, 100)
    (X_spam, y_spam), (X_spam_test, y_spam_test) = (
        _generate_email_features(rng, 1000),
        _generate_email_features(rng, 400),
    )
    return {
        "svm_outlier.npz": _generate_outlier_dataset(rng),
        "svm_waves.npz": _generate_wave_dataset(rng),
        "svm_tuning.npz": {"X": X, "y": y, "Xval": Xval, "yval": yval},
        "spam_features.npz": {"X": X_spam, "y": y_spam, "Xtest": X_spam_test, "ytest": y_spam_test},
        "sample_email.txt": SAMPLE_EMAIL,
    }


def _generate_outlier_dataset(rng: Rng) -> dict[str, Array]:
    y = np.arange(50) % 2
    parallel_offsets, normal_offsets = rng.uniform(-1.6, 1.6, 50), (2 * y - 1) * rng.uniform(0.5, 1.3, 50)
    parallel_offsets[1], normal_offsets[1] = -2.3, -0.65
    return {
        "X": (
            3 + np.column_stack([normal_offsets + parallel_offsets, normal_offsets - parallel_offsets]) / np.sqrt(2)
        ).round(2),
        "y": y,
    }


def _generate_wave_dataset(rng: Rng) -> dict[str, Array]:
    X = rng.random((500, 2)).round(3)
    boundary_offsets = X[:, 1] - 0.45 - 0.2 * np.sin(10 * X[:, 0])
    X, boundary_offsets = X[abs(boundary_offsets) > 0.04], boundary_offsets[abs(boundary_offsets) > 0.04]
    return {"X": X, "y": (boundary_offsets > 0).astype(int)}


def _generate_noisy_sine_dataset(rng: Rng, m: int) -> tuple[Array, Array]:
    X = rng.uniform(-0.6, 0.6, (m, 2)).round(3)
    return X, (X[:, 1] + rng.normal(0, 0.07, m) > 0.25 * np.sin(8 * X[:, 0])).astype(int)


def _generate_email_features(rng: Rng, m: int) -> tuple[Array, Array]:
    """Return X and y. Each word occurs at random, with a higher probability if it is typical of the email's class."""
    vocabulary, stem_word = utils.getVocabList(), utils.PorterStemmer().stem
    y = (rng.random(m) < 0.4).astype(np.uint8)
    word_probabilities = np.full((m, len(vocabulary)), 0.015)
    for label, words in enumerate([NON_SPAM_WORDS, SPAM_WORDS]):
        word_probabilities[np.ix_(y == label, [vocabulary.index(stem_word(word)) for word in words.split()])] = 0.17
    return (rng.random(word_probabilities.shape) < word_probabilities).astype(np.uint8), y

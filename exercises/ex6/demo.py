"""The ex6 demo: linear and nonlinear SVM boundaries, a search for C and sigma, and a spam filter."""

from typing import Any
from unittest.mock import patch

import numpy as np

from grader.course.authoring import Array
from grader.learner.demo import Demo

from ..plotting import BLUE, ORANGE
from . import utils

ORIGINAL_SPAM_FILENAMES = ["emailSample1.txt", "vocab.txt", "spamTrain.mat", "spamTest.mat"]


def run(demo: Demo) -> None:
    show_linear_boundaries(demo)
    show_gaussian_boundary(demo)
    show_parameter_search(demo)
    # Feature indices depend on the vocabulary, so the demo uses either all of the original files or none.
    if all(map(demo.has_original, ORIGINAL_SPAM_FILENAMES)):
        vocabulary = demo.path("", "vocab.txt").read_text(encoding="utf-8").split()[1::2]
        with patch.object(demo.work.utils, "getVocabList", vocabulary.copy):
            show_spam_filter(demo, vocabulary, "emailSample1.txt", "spamTrain.mat", "spamTest.mat")
    else:
        show_spam_filter(demo, utils.getVocabList(), "", "", "")


def show_linear_boundaries(demo: Demo) -> None:
    demo.step("A linear SVM, and what C does")
    dataset = demo.load("svm_outlier.npz", "ex6data1.mat")
    X, y = dataset["X"], dataset["y"]
    for axes, C in zip(demo.subplots(1, 2, size=(8, 3.8), sharey=True), (1, 100)):
        model = utils.svmTrain(X, y, C, utils.linearKernel)
        demo.say(f"With C = {C}, training accuracy is {compute_accuracy(model, X, y):.1%}.")
        plot_decision_boundary(axes, model, X, y, f"C = {C}")
    demo.show("linear")


def show_gaussian_boundary(demo: Demo) -> None:
    demo.step("The Gaussian kernel")
    similarity = demo.work.gaussianKernel(np.array([1.0, 2, 1]), np.array([0.0, 4, -1]), 2)
    demo.say(f"With sigma = 2, the similarity of (1, 2, 1) and (0, 4, -1) is {np.squeeze(similarity):.6f}.")
    dataset = demo.load("svm_waves.npz", "ex6data2.mat")
    X, y = dataset["X"], dataset["y"]
    model = utils.svmTrain(X, y, 1, demo.work.gaussianKernel, args=(0.1,))
    demo.say(f"With C = 1 and sigma = 0.1, training accuracy is {compute_accuracy(model, X, y):.1%}.")
    plot_decision_boundary(demo.subplots(), model, X, y, "Gaussian kernel, C = 1, sigma = 0.1")
    demo.show("gaussian")


def show_parameter_search(demo: Demo) -> None:
    demo.step("Choosing C and sigma")
    dataset = demo.load("svm_tuning.npz", "ex6data3.mat")
    X, y, Xval, yval = dataset["X"], dataset["y"].astype(int), dataset["Xval"], dataset["yval"].astype(int)
    chosen_pair = np.ravel(demo.work.dataset3Params(X.copy(), y.copy(), Xval.copy(), yval.copy()))
    pairs_by_label = {"Underfit": (1, 1), "Your choice": tuple(chosen_pair), "Overfit": (30, 0.03)}
    for axes, (label, (C, sigma)) in zip(demo.subplots(1, 3, size=(10, 3.6), sharey=True), pairs_by_label.items()):
        model = utils.svmTrain(X, y, C, demo.work.gaussianKernel, args=(sigma,))
        title = f"{label}: C = {C:g}, sigma = {sigma:g}"
        training_error, validation_error = 1 - compute_accuracy(model, X, y), 1 - compute_accuracy(model, Xval, yval)
        demo.say(f"{title}. Training error {training_error:.3f}, validation error {validation_error:.3f}.")
        plot_decision_boundary(axes, model, X, y, title)
    demo.show("search")


def show_spam_filter(
    demo: Demo, vocabulary: list[str], email_filename: str, training_filename: str, test_filename: str
) -> None:
    demo.step("From an email to a vector")
    email = demo.path("sample_email.txt", email_filename).read_text(encoding="utf-8")
    # `verbose` is passed by position, as the grader passes it: a student may have renamed the parameter.
    word_indices = np.ravel(demo.work.processEmail(email, False)).astype(int).tolist()  # noqa: FBT003
    demo.say(f"The sample email has {len(word_indices)} words from the vocabulary. The first few:")
    demo.say(", ".join(f"{vocabulary[index]} ({index})" for index in word_indices[:6]))
    x = np.ravel(demo.work.emailFeatures(word_indices))
    demo.say(f"Its feature vector has {len(x)} entries, of which {np.count_nonzero(x)} are not 0.")

    demo.step("A spam filter")
    training_set = demo.load("spam_features.npz", training_filename)
    test_set = demo.load("spam_features.npz", test_filename)
    model = utils.svmTrain(training_set["X"], training_set["y"], 0.1, utils.linearKernel)
    demo.say(f"Training accuracy: {compute_accuracy(model, training_set['X'], training_set['y']):.1%}")
    demo.say(f"Test accuracy: {compute_accuracy(model, test_set['Xtest'], test_set['ytest']):.1%}")
    demo.say(f"The sample email is {'spam' if utils.svmPredict(model, x)[0] else 'not spam'}.")
    top_indices = np.argsort(-model["w"])[:10]
    top_words = [vocabulary[index] for index in top_indices]
    demo.say(f"The strongest indicators of spam: {' '.join(top_words)}")
    axes = demo.subplots(size=(6, 3.4))
    axes.barh(top_words[::-1], model["w"][top_indices[::-1]], color=BLUE)
    axes.set(title="The stems that point most to spam", xlabel="Weight in the linear SVM")
    demo.show("spam-words")


def compute_accuracy(model: dict[str, Any], X: Array, y: Array) -> float:
    return float(np.mean(utils.svmPredict(model, X) == y))


def plot_decision_boundary(axes: Any, model: dict[str, Any], X: Array, y: Array, title: str) -> None:
    padding = 0.05 * np.ptp(X, axis=0)
    x1_grid, x2_grid = np.meshgrid(*np.linspace(X.min(0) - padding, X.max(0) + padding, 120).T)
    scores = utils.svmScore(model, np.column_stack([x1_grid.ravel(), x2_grid.ravel()])).reshape(x1_grid.shape)
    axes.contourf(x1_grid, x2_grid, scores, [-np.inf, 0, np.inf], colors=[ORANGE, BLUE], alpha=0.12)
    axes.contour(x1_grid, x2_grid, scores, [0], colors="black", linewidths=1.2)
    axes.scatter(*X[y == 1].T, s=22, marker="+", color=BLUE, label="y = 1")
    axes.scatter(*X[y == 0].T, s=12, color=ORANGE, label="y = 0")
    axes.set(title=title, xlabel="$x_1$", ylabel="$x_2$")
    axes.label_outer()
    axes.legend(loc="upper right", fontsize="small")

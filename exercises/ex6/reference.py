"""The reference solutions to ex6. The stubs take their signatures and docstrings from here."""

# processEmail keeps the original course's signature, in which `verbose` is positional.
# ruff: noqa: FBT001, FBT002

import re

import numpy as np

from . import utils


def gaussianKernel(x1: np.ndarray, x2: np.ndarray, sigma: float) -> float:
    """Compute the similarity of two examples: 1 if they are equal, falling towards 0 as their distance grows.

        sim = exp(-d^2 / (2 * sigma^2)), where d^2 is the sum over j of (x1_j - x2_j)^2

    Parameters
    ----------
    x1, x2 : shape (n,)
        They may hold integers, and may be equal.
    sigma : a number above 0
        The distance over which the similarity decays.

    Returns
    -------
    sim : a number

    >>> round(float(gaussianKernel(np.array([0, 3]), np.array([4, 0]), 5)), 4)
    0.6065
    """
    squared_distance = np.sum((x1 - x2) ** 2)
    sim: float = np.exp(-squared_distance / (2 * sigma**2))
    return sim


def dataset3Params(X: np.ndarray, y: np.ndarray, Xval: np.ndarray, yval: np.ndarray) -> tuple[float, float]:
    """Search for the C and sigma with which a Gaussian-kernel SVM does best on the validation set.

    Try each of 0.01, 0.03, 0.1, 0.3, 1, 3, 10 and 30 for C with each of them for sigma: 64 pairs. For every pair,
    train on X and y, and find the fraction of the validation examples that the model misclassifies. Return the pair for
    which that is lowest. If several tie, any of them passes, and so does another grid of about this range and spacing.

    The search must happen in this function. It is tested on several data sets, and no single pair suits them all.

    Two helpers are provided:

        model = utils.svmTrain(examples, labels, C, gaussianKernel, args=(sigma,))
        utils.svmPredict(model, examples)  gives a label, 0 or 1, for each row

    Parameters
    ----------
    X : shape (m, 2)
    y : shape (m,)
        The training examples, and their labels: 0 or 1.
    Xval : shape (mval, 2)
    yval : shape (mval,)
        The validation examples and labels.

    Returns
    -------
    C, sigma : two numbers
    """
    grid = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]
    lowest_error, best_pair = np.inf, (grid[0], grid[0])
    for C in grid:
        for sigma in grid:
            model = utils.svmTrain(X, y, C, gaussianKernel, args=(sigma,))
            error = np.mean(utils.svmPredict(model, Xval) != yval)
            if error < lowest_error:
                lowest_error, best_pair = error, (C, sigma)
    return best_pair


def processEmail(email_contents: str, verbose: bool = True) -> list[int]:
    """Turn an email into the indices of its words in the vocabulary.

    The code below already cleans the text and splits it into `words`, each reduced to its stem. What is left for you is
    to look each one up in `vocabList`. Keep the order of the email, list a word again each time that it occurs, and
    skip words that are not in the vocabulary. Indices start at 0, and the word at index 0 does occur.

    Parameters
    ----------
    email_contents : the text of one email
    verbose : whether to print the cleaned text

    Returns
    -------
    word_indices : a list of integers
        Empty if the email has no word from the vocabulary.

    >>> [utils.getVocabList()[i] for i in processEmail("Prices, prices! Quokkas from $ 5", False)]
    ['price', 'price', 'from', 'dollar', 'number']
    """
    vocabList = utils.getVocabList()

    # That an email holds a number, a link or an address says more about it than which one.
    text = re.sub(r"<[^<>]+>", " ", email_contents.lower())
    text = re.sub(r"[0-9]+", "number", text)
    text = re.sub(r"https?://\S*", "httpaddr", text)
    text = re.sub(r"\S+@\S+", "emailaddr", text)
    text = re.sub(r"\$+", "dollar", text)

    stemmer = utils.PorterStemmer()
    words = [stemmer.stem(word) for word in re.findall(r"[a-z]+", text)]
    if verbose:
        print(" ".join(words))

    # YOUR CODE HERE
    word_indices = [vocabList.index(word) for word in words if word in vocabList]
    return word_indices


def emailFeatures(word_indices: list[int]) -> np.ndarray:
    """Turn an email's word indices into a feature vector, with one entry for each of the vocabulary's 1899 words.

        x_i = 1 if word i is in the email, however often, and 0 if it is not

    Parameters
    ----------
    word_indices : a list of integers from 0 to 1898, as processEmail returns it
        It can contain duplicates, and it can be empty.

    Returns
    -------
    x : shape (1899,)

    >>> emailFeatures([3, 0, 3])[:5].tolist()
    [1.0, 0.0, 0.0, 1.0, 0.0]
    """
    x = np.zeros(1899)
    for index in word_indices:
        x[index] = 1
    return x

import re

import numpy as np

import utils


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
    raise NotImplementedError

import numpy as np

import utils
from gaussianKernel import gaussianKernel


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
    # YOUR CODE HERE
    raise NotImplementedError

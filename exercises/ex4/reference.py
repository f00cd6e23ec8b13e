"""The reference solutions to ex4. The stubs take their signatures and docstrings from here."""

import numpy as np

from . import utils


def sigmoidGradient(z: np.ndarray) -> np.ndarray:
    """Compute the derivative of the sigmoid at every element of z.

        g'(z) = g(z) * (1 - g(z)), where g is utils.sigmoid

    Parameters
    ----------
    z : a vector or a matrix
        The inputs of the sigmoid, not its outputs.

    Returns
    -------
    g : the derivatives, in the shape of z

    >>> sigmoidGradient(np.array([0.0]))
    array([0.25])
    """
    activation = utils.sigmoid(z)
    g: np.ndarray = activation * (1 - activation)
    return g


def nnCostFunction(
    nn_params: np.ndarray,
    input_layer_size: int,
    hidden_layer_size: int,
    num_labels: int,
    X: np.ndarray,
    y: np.ndarray,
    lambda_: float = 0.0,
) -> tuple[float, np.ndarray]:
    """Compute the cost of a network with one hidden layer, and its gradient by backpropagation.

    Write it in four stages, which are scored as parts 1, 2, 4 and 5; part 3 is sigmoidGradient. Return zeros for
    grad until you reach it.

    Part 1. For each example x, with g for utils.sigmoid, and t for num_labels zeros with a 1 at the example's label:

        a1 = [1, x]      z2 = Theta1 a1      a2 = [1, g(z2)]      h = g(Theta2 a2)
        J  = the mean over examples of the sum over k of -t_k * log(h_k) - (1 - t_k) * log(1 - h_k)

    Part 2. Add lambda_ / (2m) times the sum of the squares of all the weights, except each matrix's first column.

    Part 4. Propagate each example's error back through the network:

        d3 = h - t
        d2 = (Theta2 without its first column, transposed) d3, times sigmoidGradient(z2) element-wise

    The gradient for Theta2 is the mean of the outer products d3 a2^T, and for Theta1 the mean of d2 a1^T.

    Part 5. Add lambda_ / m times each weight to its entry of the gradient, again except in the first columns.

    utils.checkNNGradients(nnCostFunction, lambda_) compares your gradient with the numerical gradient of your cost.

    Parameters
    ----------
    nn_params : a vector
        Theta1 row by row, then Theta2 row by row. A row holds one unit's weights, with its bias first.
    input_layer_size, hidden_layer_size, num_labels : the number of units in each layer, not counting bias units
    X : shape (m, input_layer_size)
        One example per row, WITHOUT a column of ones.
    y : shape (m,)
        Integers from 0 to num_labels - 1. Any class may be absent, so y cannot tell you how many there are.
    lambda_ : the strength of the penalty, 0 or more

    Returns
    -------
    J : a number
    grad : a vector, in the same order as nn_params
    """
    Theta1_size = hidden_layer_size * (input_layer_size + 1)
    Theta1 = nn_params[:Theta1_size].reshape(hidden_layer_size, input_layer_size + 1)
    Theta2 = nn_params[Theta1_size:].reshape(num_labels, hidden_layer_size + 1)
    # YOUR CODE HERE
    m = len(X)
    T = np.eye(num_labels)[y]
    a1 = np.hstack([np.ones((m, 1)), X])
    z2 = a1 @ Theta1.T
    a2 = np.hstack([np.ones((m, 1)), utils.sigmoid(z2)])
    z3 = a2 @ Theta2.T
    h = utils.sigmoid(z3)
    W1, W2 = (Theta * (np.arange(Theta.shape[1]) > 0) for Theta in (Theta1, Theta2))
    loss = np.sum(-T * np.log(h) - (1 - T) * np.log(1 - h)) / m
    J = loss + lambda_ / (2 * m) * (np.sum(W1**2) + np.sum(W2**2))

    d3 = h - T
    d2 = d3 @ Theta2[:, 1:] * sigmoidGradient(z2)
    grad1 = d2.T @ a1 / m + lambda_ / m * W1
    grad2 = d3.T @ a2 / m + lambda_ / m * W2
    return J, np.append(grad1, grad2)

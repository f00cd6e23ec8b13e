import numpy as np

from actionValues import actionValues


def valueIteration(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float, num_iters: int) -> np.ndarray:
    """Run exactly num_iters sweeps of value iteration, starting from V.

    A sweep gives every state the value of its best action:

        new V[s] = the largest over a of (R[s, a] + gamma * sum over t of P[s, a, t] * V[t])

    All the states are updated simultaneously: a sweep reads only the values from before that sweep.
    You may call actionValues.

    Parameters
    ----------
    P : shape (S, A, S)
        P[s, a, t] is the probability that action a, taken in state s, leads to state t.
    R : shape (S, A)
        R[s, a] is the reward for taking action a in state s.
    V : shape (S,)
        The initial values. Rewards and values can all be negative.
    gamma : a number, at least 0 and below 1
    num_iters : an integer, 1 or more

    Returns
    -------
    V : shape (S,)
        The values after the last sweep.
    """
    # YOUR CODE HERE
    raise NotImplementedError

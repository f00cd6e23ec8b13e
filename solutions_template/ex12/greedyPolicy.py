import numpy as np

from actionValues import actionValues


def greedyPolicy(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    """Choose in each state the action with the highest one-step look-ahead value.

        policy[s] = an a for which R[s, a] + gamma * sum over t of P[s, a, t] * V[t] is largest

    Where several actions tie for best, any one of them passes. You may call actionValues.

    Parameters
    ----------
    P : shape (S, A, S)
        P[s, a, t] is the probability that action a, taken in state s, leads to state t.
    R : shape (S, A)
        R[s, a] is the reward for taking action a in state s.
    V : shape (S,)
        Any values, not only the optimal ones: use them as they are. Rewards and values can all be negative.
    gamma : a number, at least 0 and below 1

    Returns
    -------
    policy : shape (S,)
        Integers from 0 to A - 1.
    """
    # YOUR CODE HERE
    raise NotImplementedError

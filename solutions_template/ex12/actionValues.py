import numpy as np


def actionValues(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    """Look one step ahead: compute the value of each action in each state, if the next state t has the value V[t].

        Q[s, a] = R[s, a] + gamma * sum over t of P[s, a, t] * V[t]

    Parameters
    ----------
    P : shape (S, A, S)
        P[s, a, t] is the probability that action a, taken in state s, leads to state t.
    R : shape (S, A)
        R[s, a] is the reward for taking action a in state s.
    V : shape (S,)
    gamma : a number, at least 0 and below 1

    Returns
    -------
    Q : shape (S, A)
    """
    # YOUR CODE HERE
    raise NotImplementedError

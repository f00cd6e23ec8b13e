import numpy as np

from actionValues import actionValues


def evaluatePolicy(P: np.ndarray, R: np.ndarray, policy: np.ndarray, gamma: float) -> np.ndarray:
    """Compute the value of each state for an agent that follows the policy forever.

    The values satisfy one Bellman equation per state s, in which a is policy[s]:

        V[s] = R[s, a] + gamma * sum over t of P[s, a, t] * V[t]

    Solve these S linear equations, or apply them as updates until no value changes by more than 1e-6. Either passes:
    each value must be within 0.001 of the exact one. For updates, actionValues does most of the work.

    Parameters
    ----------
    P : shape (S, A, S)
        P[s, a, t] is the probability that action a, taken in state s, leads to state t.
    R : shape (S, A)
        R[s, a] is the reward for taking action a in state s. Rewards can be negative.
    policy : shape (S,)
        The action to take in each state: integers from 0 to A - 1.
    gamma : a number from 0 to 0.95, both included

    Returns
    -------
    V : shape (S,)
    """
    # YOUR CODE HERE
    raise NotImplementedError

import numpy as np


def discountedReturn(rewards: np.ndarray, gamma: float) -> float:
    """Sum the rewards of one episode, discounting each by its time step.

        G = rewards[0] + gamma * rewards[1] + gamma^2 * rewards[2] + ...

    Parameters
    ----------
    rewards : shape (T,)
        In the order received. T can be 1.
    gamma : a number from 0 to 1, both included
        The discount. The first reward counts in full, even when gamma is 0.

    Returns
    -------
    G : a number

    >>> float(discountedReturn(np.array([1.0, 0.0, 8.0]), 0.5))
    3.0
    """
    # YOUR CODE HERE
    raise NotImplementedError

import numpy as np


def qLearningUpdate(
    Q: np.ndarray, state: int, action: int, reward: float, next_state: int, done: bool, alpha: float, gamma: float
) -> np.ndarray:
    """Learn from one transition: `action` was taken in `state`, earned `reward`, and led to `next_state`.

        target           = reward + gamma * (the largest entry in row next_state of Q)
        Q[state, action] := Q[state, action] + alpha * (target - Q[state, action])

    If the transition ended the episode, there is no future reward: the target is the reward alone, whatever Q holds.

    Parameters
    ----------
    Q : shape (S, A)
        The current estimate of the value of each action in each state. The entries can all be negative.
    state, action, next_state : integers, counted from 0
        next_state can be the same as state.
    reward : a number
    done : True or False
        Whether the transition ended the episode.
    alpha : a number from 0 to 1
        The learning rate.
    gamma : a number from 0 to 1

    Returns
    -------
    Q : shape (S, A)
        A copy of the whole table, with that one entry changed.

    >>> qLearningUpdate(np.array([[0.0, 1.0], [4.0, 2.0]]), 0, 1, 3.0, 1, False, 0.25, 0.5).tolist()
    [[0.0, 2.0], [4.0, 2.0]]
    """
    # YOUR CODE HERE
    raise NotImplementedError

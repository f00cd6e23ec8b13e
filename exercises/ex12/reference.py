"""Reference solutions for ex12. The stubs are generated from these signatures and docstrings."""

# The signature of qLearningUpdate is public, and `done` is passed by position.
# ruff: noqa: FBT001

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
    steps = np.arange(len(rewards))
    G: float = np.sum(gamma**steps * rewards)
    return G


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
    next_value = P @ V
    Q: np.ndarray = R + gamma * next_value
    return Q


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
    states = np.arange(len(policy))
    transitions = P[states, policy]
    rewards = R[states, policy]
    V = np.linalg.solve(np.eye(len(policy)) - gamma * transitions, rewards)
    return V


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
    for _ in range(num_iters):
        Q = actionValues(P, R, V, gamma)
        V = Q.max(axis=1)
    return V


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
    Q = actionValues(P, R, V, gamma)
    policy: np.ndarray = Q.argmax(axis=1)
    return policy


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
    Q = Q.copy()
    next_value = 0 if done else Q[next_state].max()
    target = reward + gamma * next_value
    Q[state, action] += alpha * (target - Q[state, action])
    return Q

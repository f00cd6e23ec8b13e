"""Alternative correct solutions for ex12. A function `name_style` is another implementation of `name`."""

# The signature of qLearningUpdate is public, and `done` is passed by position.
# ruff: noqa: FBT001

from typing import Any

import numpy as np


def discountedReturn(rewards: Any, gamma: float) -> Any:
    G = 0.0
    for reward in reversed(rewards):
        G = reward + gamma * G
    return G


def discountedReturn_polynomial(rewards: Any, gamma: float) -> Any:
    return np.polyval(rewards[::-1], gamma)


def actionValues(P: Any, R: Any, V: Any, gamma: float) -> Any:
    Q = np.zeros(R.shape)
    for s, a, t in zip(*np.nonzero(P)):
        Q[s, a] += P[s, a, t] * (R[s, a] + gamma * V[t])
    return Q


def actionValues_lists(P: Any, R: Any, V: Any, gamma: float) -> Any:
    return [
        [reward + gamma * sum(probabilities * V) for probabilities, reward in zip(*state_rows)]
        for state_rows in zip(P, R)
    ]


def evaluatePolicy(P: Any, R: Any, policy: Any, gamma: float) -> Any:
    V, max_change = np.zeros(len(R)), 1.0
    while max_change > 1e-6:
        previous_V = V.copy()
        for s, a in enumerate(policy):
            V[s] = R[s, a] + gamma * P[s, a] @ V
        max_change = np.abs(V - previous_V).max()
    return V


def evaluatePolicy_sweeps(P: Any, R: Any, policy: Any, gamma: float) -> Any:
    V = np.zeros(len(R))
    while True:
        previous_V, V = V, np.array([row[a] for row, a in zip(actionValues(P, R, V, gamma), policy)])
        if np.abs(V - previous_V).max() < 1e-5:
            return V


def evaluatePolicy_inverse(P: Any, R: Any, policy: Any, gamma: float) -> Any:
    one_hot_policy = np.eye(R.shape[1])[policy]
    transitions = np.einsum("sa,sat->st", one_hot_policy, P)
    return np.linalg.inv(np.eye(len(R)) - gamma * transitions) @ (one_hot_policy * R).sum(axis=1, keepdims=True)


def valueIteration(P: Any, R: Any, V: Any, gamma: float, num_iters: int) -> Any:
    for _ in range(num_iters):
        V[:] = [max(row) for row in actionValues(P, R, V, gamma)]
    return V


def greedyPolicy(P: Any, R: Any, V: Any, gamma: float) -> Any:
    return [max(a for a, value in enumerate(row) if value > max(row) - 1e-9) for row in actionValues(P, R, V, gamma)]


def greedyPolicy_random_ties(P: Any, R: Any, V: Any, gamma: float) -> Any:
    Q = np.array(actionValues(P, R, V, gamma))
    return (Q + np.random.uniform(0, 1e-9, Q.shape)).argmax(axis=1).astype(float)[:, None]


def qLearningUpdate(
    Q: Any, state: int, action: int, reward: float, next_state: int, done: bool, alpha: float, gamma: float
) -> Any:
    Q[state][action] = (1 - alpha) * Q[state][action] + alpha * (reward + (1 - done) * gamma * max(Q[next_state]))
    return Q

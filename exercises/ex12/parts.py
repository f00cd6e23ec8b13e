"""The parts of ex12, and their case generators."""

from collections.abc import Iterator

import numpy as np

from grader.course.authoring import Array, Case, Part, Rng, sizes

from ..inputs import draw_weights
from . import checks

Transition = tuple[Array, int, int, float, int]  # Q, state, action, reward, next_state

# Ranges for (states, actions). The first is small, because a failure shows the smallest case that fails.
SHAPE_RANGES = [((3, 3), (2, 2)), ((5, 8), (3, 4)), ((3, 4), (5, 7)), ((18, 26), (4, 6))]
DISCOUNT_RANGES = [(0.6, 0.7), (0.75, 0.85), (0.2, 0.4), (0.55, 0.7)]
ALL_NEGATIVE_EDGE = "the rewards and values are all negative"


def draw_rounded_uniform(rng: Rng, low: float, high: float) -> float:
    return round(rng.uniform(low, high), 2)


def draw_mdp(rng: Rng, S: int, A: int) -> tuple[Array, Array, Array]:
    """Return P, R and V for a Markov decision process. Each action has two next states with unequal probabilities."""
    likely_next_states = rng.integers(0, S, (S, A))
    unlikely_next_states = (likely_next_states + rng.integers(1, S, (S, A))) % S
    likely_tenths = rng.integers(6, 10, (S, A, 1))
    P = (likely_tenths * np.eye(S)[likely_next_states] + (10 - likely_tenths) * np.eye(S)[unlikely_next_states]) / 10
    V = rng.permutation(np.linspace(-7, 9, S) + rng.uniform(-0.4, 0.4, S))
    return P, draw_weights(rng, S, A, high=4).round(1), V.round(1)


def generate_mdps(rng: Rng) -> Iterator[tuple[Array, Array, Array, float]]:
    for size_ranges, discount_range in zip(SHAPE_RANGES, DISCOUNT_RANGES):
        yield *draw_mdp(rng, *sizes(rng, *size_ranges)), draw_rounded_uniform(rng, *discount_range)


def generate_return_cases(rng: Rng) -> Iterator[Case]:
    for T, discount_range in zip(sizes(rng, (3, 3), (4, 8), (2, 2), (9, 30)), DISCOUNT_RANGES):
        yield Case(draw_weights(rng, T, low=1, high=9).round(1), draw_rounded_uniform(rng, *discount_range))
    yield Case(-np.abs(draw_weights(rng, int(rng.integers(120, 200)))), draw_rounded_uniform(rng, 0.97, 0.99))
    yield Case(draw_weights(rng, 1), draw_rounded_uniform(rng, 0.2, 0.8), edge="there is only one reward")
    for gamma in (0.0, 1.0):
        yield Case(draw_weights(rng, 4), gamma, edge=f"gamma is {gamma:g}")


def generate_action_value_cases(rng: Rng) -> Iterator[Case]:
    for args in generate_mdps(rng):
        yield Case(*args)
    yield Case(*draw_mdp(rng, 4, 2), 0.0, edge="gamma is 0")


def generate_policy_evaluation_cases(rng: Rng) -> Iterator[Case]:
    def draw_policy(R: Array) -> Array:
        policy: Array = rng.permutation(np.arange(len(R)) + 1) % R.shape[1]
        return policy

    for P, R, _, gamma in generate_mdps(rng):
        yield Case(P, R, draw_policy(R), gamma)
    # Rewards of one sign accumulate slowly, so stopping early is detected whether the values rise or fall.
    for sign in (1, -1):
        P, R, _ = draw_mdp(rng, *sizes(rng, *SHAPE_RANGES[1]))
        yield Case(P, sign * (1 + np.abs(R)) / 2, draw_policy(R), 0.95)
    yield Case(P, R, draw_policy(R), 0.0, edge="gamma is 0")


def generate_value_iteration_cases(rng: Rng) -> Iterator[Case]:
    for args, num_iters in zip(generate_mdps(rng), (2, int(rng.integers(5, 12)), 1, 3)):
        yield Case(*args, num_iters)
    P, R, V = draw_mdp(rng, 4, 3)
    yield Case(P, -np.abs(R), -np.abs(V), draw_rounded_uniform(rng, 0.5, 0.9), 2, edge=ALL_NEGATIVE_EDGE)
    # Every sweep changes the values by under 1e-6, and all the sweeps together by over 5e-5.
    P, R, V = draw_mdp(rng, 3, 2)
    edge = "the rewards are so small that a convergence test would end the loop before num_iters sweeps"
    yield Case(P, rng.integers(7, 10, R.shape) / 1e7, np.zeros_like(V), 0.99, 150, edge=edge)


def build_greedy_case(P: Array, Q: Array, V: Array, gamma: float, edge: str = "") -> Case:
    """Return a case whose rewards make the action values equal Q. Its `facts` lists each state's best actions."""
    best_actions = [np.flatnonzero(row == row.max()).tolist() for row in Q]
    return Case(P, (Q - gamma * P @ V).round(4), V, gamma, edge=edge, facts=best_actions)


def generate_greedy_policy_cases(rng: Rng) -> Iterator[Case]:
    def draw_ranked_action_values(S: int, A: int, spacing: float) -> Array:
        return rng.integers(2, 5, (S, 1)) + rng.permuted(np.tile(np.arange(A) * spacing, (S, 1)), axis=1)

    # With a small spacing, any mistake reorders the actions. With a large one, each mistake gives a distinct order.
    for P, R, V, gamma in generate_mdps(rng):
        yield build_greedy_case(P, draw_ranked_action_values(len(R), R.shape[1], 0.02), V, gamma)
    P, _, V = draw_mdp(rng, 24, 5)
    yield build_greedy_case(P, draw_ranked_action_values(24, 5, 1), V, draw_rounded_uniform(rng, 0.6, 0.7))
    P, _, V = draw_mdp(rng, 4, 3)
    negative_Q = np.eye(3)[rng.permutation([0, 1, 2, 1])] - 12
    yield build_greedy_case(P, negative_Q, -np.abs(V), 0.5, ALL_NEGATIVE_EDGE)
    tied_Q = rng.permutation([[2, 2, 1], [1, 3, 3], [4, 1, 4], [2, 2, 2]])
    # Integer values make the ties exact in floating point.
    yield build_greedy_case(P.round(), tied_Q, V.round(), 0.5, "several actions tie for best")


def draw_transition(rng: Rng, S: int, A: int) -> Transition:
    """Draw a transition in which the maxima of Q[next_state], Q[state] and the whole of Q are all different."""
    Q = draw_weights(rng, S, A, high=3).round(1)
    state, next_state, other_state = rng.permutation(S)[:3].tolist()
    action, other_action = rng.permutation(A)[:2].tolist()
    Q[[next_state, state, other_state], other_action] = rng.uniform([4.1, 5.5, 7], [4.9, 6.5, 8]).round(1)
    reward = round(float(draw_weights(rng, low=3.5, high=9)), 1)  # Never equal to Q[state, action].
    return Q, state, action, reward, next_state


def generate_q_learning_cases(rng: Rng) -> Iterator[Case]:
    def draw_case(transition: Transition, *, done: bool = False, edge: str = "") -> Case:
        alpha, gamma = draw_rounded_uniform(rng, 0.1, 0.4), draw_rounded_uniform(rng, 0.65, 0.95)
        return Case(*transition, done, alpha, gamma, edge=edge)

    for size_ranges in SHAPE_RANGES:
        yield draw_case(draw_transition(rng, *sizes(rng, *size_ranges)))
    yield draw_case(draw_transition(rng, 4, 3), done=True, edge="the transition ends the episode")
    Q, state, action, reward, next_state = draw_transition(rng, 4, 2)
    yield draw_case((Q - 9, state, action, reward, next_state), edge="the entries of Q are all negative")
    yield draw_case((Q, state, 1 - action, reward, state), edge="next_state is the same as state")


TITLE = "Reinforcement Learning"
ACTION_VALUES_DEPENDENCY = ("actionValues",)
PARTS = [
    Part(1, "Discounted Return", 10, "discountedReturn", generate_return_cases, "G", atol=2e-5),
    Part(2, "Action Values", 15, "actionValues", generate_action_value_cases, "Q", atol=5e-6),
    Part(
        3,
        "Policy Evaluation",
        20,
        "evaluatePolicy",
        generate_policy_evaluation_cases,
        "V",
        needs=ACTION_VALUES_DEPENDENCY,
        atol=1e-3,
    ),
    Part(
        4,
        "Value Iteration",
        20,
        "valueIteration",
        generate_value_iteration_cases,
        "V",
        needs=ACTION_VALUES_DEPENDENCY,
        atol=5e-6,
    ),
    Part(
        5,
        "Greedy Policy",
        15,
        "greedyPolicy",
        generate_greedy_policy_cases,
        "policy",
        needs=ACTION_VALUES_DEPENDENCY,
        check=checks.check_greedy_policy,
    ),
    Part(6, "Q-Learning Update", 20, "qLearningUpdate", generate_q_learning_cases, "Q", atol=5e-6),
]

"""Compare the reference solutions of ex12 with closed forms and a linear program, and test the greedy-policy check."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from exercises.ex12 import checks, demo, parts, reference
from tests.support.cases import draw_arguments, draw_cases


def solve_optimal_values(P, R, gamma):
    """Return the optimal values: the least V with V[s] >= R[s, a] + gamma * P[s, a] . V for every action."""
    S = len(P)
    constraints = (gamma * P - np.eye(S)[:, None]).reshape(-1, S)
    return linprog(np.ones(S), constraints, -R.ravel(), bounds=(None, None)).x


def test_return_of_constant_reward_is_geometric_series():
    assert reference.discountedReturn(np.full(30, 2.0), 0.9) == pytest.approx(2 * (1 - 0.9**30) / 0.1)
    assert reference.discountedReturn(np.array([3.0, 5, 7]), 0.0) == 3


def test_action_values_are_expectations_over_next_states():
    for P, R, V, gamma in draw_arguments(parts.generate_action_value_cases):
        assert P.sum(axis=2) == pytest.approx(1)
        for (s, a), value in np.ndenumerate(reference.actionValues(P, R, V, gamma)):
            assert value == pytest.approx(np.average(R[s, a] + gamma * V, weights=P[s, a]))


def test_policy_value_equals_discounted_sum_of_expected_rewards():
    for P, R, policy, gamma in draw_arguments(parts.generate_policy_evaluation_cases):
        transitions, rewards = (np.array([table[s, a] for s, a in enumerate(policy)]) for table in (P, R))
        state_distributions, expected_return = np.eye(len(P)), 0
        for step in range(500):
            expected_return += gamma**step * state_distributions @ rewards
            state_distributions = state_distributions @ transitions
        assert reference.evaluatePolicy(P, R, policy, gamma) == pytest.approx(expected_return)


def test_value_iteration_and_greedy_policy_match_linear_program_optimum():
    for P, R, V, gamma, _ in draw_arguments(parts.generate_value_iteration_cases):
        V = reference.valueIteration(P, R, V, gamma, 3000)
        assert pytest.approx(solve_optimal_values(P, R, gamma)) == V
        assert reference.evaluatePolicy(P, R, reference.greedyPolicy(P, R, V, gamma), gamma) == pytest.approx(V)


def test_each_sweep_propagates_values_one_state():
    P = np.eye(4)[[0, 0, 1, 2], None]  # Each state leads to the one before it.
    V = reference.valueIteration(P, np.zeros((4, 1)), np.array([8.0, 0, 0, 0]), 0.5, 2)
    assert V.tolist() == [2, 2, 2, 0]


def test_q_learning_converges_to_optimum_of_deterministic_mdp():
    P, R, _ = parts.draw_mdp(np.random.default_rng(0), 5, 3)
    P, Q = P.round(), np.zeros_like(R)
    for _, s, a in product(range(150), range(5), range(3)):
        Q = reference.qLearningUpdate(Q, s, a, R[s, a], P[s, a].argmax(), done=False, alpha=0.6, gamma=0.7)
    assert Q.max(axis=1) == pytest.approx(solve_optimal_values(P, R, 0.7))


def test_q_learning_ignores_next_state_when_done():
    Q = reference.qLearningUpdate(np.array([[2.0], [9]]), 0, 0, 6, 1, done=True, alpha=0.25, gamma=0.9)
    assert Q.tolist() == [[3], [9]]


def test_policy_passes_if_and_only_if_every_action_is_greedy():
    tied_case = draw_cases(parts.generate_greedy_policy_cases)[-1]
    Q = reference.actionValues(*tied_case.args)
    policies = list(product(range(3), repeat=4))
    passing_policies = [
        policy
        for policy in policies
        if checks.check_greedy_policy(tied_case, {"policy": np.array(policy, float)}) is None
    ]
    assert passing_policies == [policy for policy in policies if (Q[range(4), policy] == Q.max(axis=1)).all()]
    assert len(passing_policies) == 2 * 2 * 2 * 3


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.floats(allow_nan=False, allow_infinity=False).filter(lambda action: action not in (0, 1, 2)))
def test_policy_with_invalid_action_index_fails(action):
    assert "In state 0" in checks.check_greedy_policy(
        draw_cases(parts.generate_greedy_policy_cases)[-1], {"policy": np.full(4, action)}
    )


def test_demo_grid_is_valid_mdp_with_absorbing_terminal_states():
    P, arrival_rewards = demo.build_grid_model()
    assert P.sum(axis=2) == pytest.approx(1)
    assert sorted(arrival_rewards[arrival_rewards != 0]) == [-10, -10, 10]
    for terminal_state in np.flatnonzero(arrival_rewards):
        assert P[terminal_state, :, terminal_state] == pytest.approx(1)

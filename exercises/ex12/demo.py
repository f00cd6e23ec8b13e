"""The demo of ex12: planning in a stochastic grid world with its model, and then Q-learning without the model."""

from typing import Any

import numpy as np

from grader.course.authoring import Array
from grader.learner.demo import Demo

from ..plotting import BLUE

# S is the start, # a wall, G the goal and X a pit.
GRID = np.array([list(row) for row in ["......", ".##.#.", "......", "S.XX.G"]])
CELLS = [(row, column) for row, column in np.ndindex(GRID.shape) if GRID[row, column] != "#"]
START_STATE = CELLS.index((3, 0))
TERMINAL_REWARDS = {"G": 10.0, "X": -10.0}  # The reward for arriving, which ends the episode.
UP, RIGHT, DOWN, LEFT = range(4)
ACTION_OFFSETS = [(-1, 0), (0, 1), (1, 0), (0, -1)]  # The (row, column) offset of each action.
SLIP_PROBABILITY = 0.1  # The probability of moving in each direction perpendicular to the intended one.
TURN_PROBABILITIES = {0: 1 - 2 * SLIP_PROBABILITY, 1: SLIP_PROBABILITY, -1: SLIP_PROBABILITY}  # By quarter turns.
GAMMA = 0.95
EPISODE_COUNT = 1000
EXPLORATION_RATE = 0.3  # The probability of a random action during Q-learning.


def run(demo: Demo) -> None:
    P, arrival_rewards = build_grid_model()
    R = P @ arrival_rewards
    R[arrival_rewards != 0] = 0
    show_look_ahead(demo, P, R)
    optimal_start_value = show_planning(demo, P, R)
    show_q_learning(demo, P, R, arrival_rewards, optimal_start_value)


def build_grid_model() -> tuple[Array, Array]:
    """Return P, and the reward for arriving in each state. The goal and the pits are absorbing states."""
    P = np.zeros((len(CELLS), len(ACTION_OFFSETS), len(CELLS)))
    for state, cell in enumerate(CELLS):
        for action in range(len(ACTION_OFFSETS)):
            for quarter_turns, probability in TURN_PROBABILITIES.items():
                row_offset, column_offset = ACTION_OFFSETS[(action + quarter_turns) % len(ACTION_OFFSETS)]
                next_cell = cell[0] + row_offset, cell[1] + column_offset
                is_blocked = next_cell not in CELLS or GRID[cell] in TERMINAL_REWARDS
                P[state, action, state if is_blocked else CELLS.index(next_cell)] += probability
    return P, np.array([TERMINAL_REWARDS.get(str(GRID[cell]), 0.0) for cell in CELLS])


def show_look_ahead(demo: Demo, P: Array, R: Array) -> None:
    demo.step("Rewards, now and later")
    for step_count in (7, 11):
        G = demo.work.discountedReturn(np.append(np.zeros(step_count - 1), TERMINAL_REWARDS["G"]), GAMMA)
        demo.say(f"With gamma = {GAMMA}, reaching the goal on step {step_count} is worth {np.squeeze(G):.2f}.")
    Q = np.asarray(demo.work.actionValues(P.copy(), R.copy(), np.zeros(len(CELLS)), GAMMA))
    up, right, down, left = Q[CELLS.index((3, 4))]
    demo.say(f"Between pit and goal, with V = 0: up {up:.1f}, right {right:.1f}, down {down:.1f}, left {left:.1f}.")


def choose_shortest_path_action(row: int, column: int) -> int:
    """Return the action of the policy that walks to the goal along the edge of the pits."""
    if column == 5:
        return DOWN
    if row == 3 and column < 2:
        return UP
    return RIGHT


def show_planning(demo: Demo, P: Array, R: Array) -> float:
    """Show policy evaluation and value iteration, and return the optimal value of the start state."""
    demo.step("Evaluating a policy")
    shortest_path_policy = np.array([choose_shortest_path_action(row, column) for row, column in CELLS])
    shortest_path_values = evaluate_policy(demo, P, R, shortest_path_policy)
    demo.say(
        f"On the shortest path, along the edge of the pits, the start is worth {shortest_path_values[START_STATE]:.2f}."
    )

    demo.step("Value iteration")
    iterate_values = demo.work.valueIteration
    values_by_sweep_count = {
        sweep_count: np.ravel(iterate_values(P.copy(), R.copy(), np.zeros(len(CELLS)), GAMMA, sweep_count))
        for sweep_count in (2, 8, 100)
    }
    for axes, (sweep_count, V) in zip(demo.subplots(1, 3, size=(10, 2.7)), values_by_sweep_count.items()):
        demo.say(f"After {sweep_count} sweeps the start is worth {V[START_STATE]:.2f}.")
        plot_grid(axes, f"Values after {sweep_count} sweeps", V)
    demo.show("values")

    demo.step("The greedy policy")
    policy = np.ravel(demo.work.greedyPolicy(P.copy(), R.copy(), values_by_sweep_count[100], GAMMA)).astype(int)
    V = evaluate_policy(demo, P, R, policy)
    demo.say(f"Following it, the start is worth {V[START_STATE]:.2f}.")
    shortest_path_axes, greedy_axes = demo.subplots(1, 2, size=(8, 3.1))
    plot_grid(shortest_path_axes, "The shortest-path policy and its values", shortest_path_values, shortest_path_policy)
    plot_grid(greedy_axes, "The greedy policy and its values", V, policy)
    demo.show("policies")
    return float(V[START_STATE])


def evaluate_policy(demo: Demo, P: Array, R: Array, policy: Array) -> Array:
    return np.ravel(demo.work.evaluatePolicy(P.copy(), R.copy(), policy.copy(), GAMMA))


def show_q_learning(demo: Demo, P: Array, R: Array, arrival_rewards: Array, optimal_start_value: float) -> None:
    demo.step("Q-learning, without the model")
    rng = np.random.RandomState(0)  # RandomState draws the same numbers in every NumPy version.
    update_q_table, Q, start_value_estimates = demo.work.qLearningUpdate, np.zeros(R.shape), []
    cumulative_probabilities, nonterminal_states = P.cumsum(axis=2), np.flatnonzero(arrival_rewards == 0)
    for episode in range(EPISODE_COUNT):
        state, alpha = int(rng.choice(nonterminal_states)), 60 / (200 + episode)
        for _ in range(40):
            action = rng.randint(len(ACTION_OFFSETS)) if rng.rand() < EXPLORATION_RATE else int(Q[state].argmax())
            next_state = int(cumulative_probabilities[state, action].searchsorted(rng.rand(), "right"))
            reward = float(arrival_rewards[next_state])
            Q = np.asarray(update_q_table(Q, state, action, reward, next_state, reward != 0, alpha, GAMMA))
            if reward:
                break
            state = next_state
        start_value_estimates.append(Q[START_STATE].max())
    learned_policy = np.argmax(Q, axis=1)
    start_value = evaluate_policy(demo, P, R, learned_policy)[START_STATE]
    demo.say(f"After {EPISODE_COUNT} episodes, its policy makes the start worth {start_value:.2f}.")
    estimate_axes, grid_axes = demo.subplots(1, 2, size=(8, 3.1))
    estimate_axes.plot(start_value_estimates, color=BLUE, label="Q-learning's estimate")
    estimate_axes.axhline(optimal_start_value, color="black", ls="--", lw=1, label="value iteration")
    estimate_axes.set(title="Learning by trial and error", xlabel="Episodes", ylabel="Value of the start")
    estimate_axes.legend(loc="lower right")
    plot_grid(grid_axes, "What it has learned", np.max(Q, axis=1), learned_policy)
    demo.show("q-learning")


def plot_grid(axes: Any, title: str, V: Array, policy: Array | None = None) -> None:
    cell_values = np.full(GRID.shape, np.nan)
    for state, (row, column) in enumerate(CELLS):
        cell_type = str(GRID[row, column])
        cell_values[row, column] = TERMINAL_REWARDS.get(cell_type, V[state])
        arrow = "" if policy is None else "↑→↓←"[policy[state]] + "\n"
        label = {"G": "goal", "X": "pit"}.get(cell_type, f"{arrow}{V[state]:.1f}")
        box_style = {"fill": False} if cell_type == "S" else None
        axes.text(column, row, label, ha="center", va="center", bbox=box_style)
    # The limits are twice the rewards, so that only pale colours are used and the labels stay legible.
    axes.imshow(cell_values, cmap="RdBu", vmin=-20, vmax=20)
    axes.set(title=title, xticks=[], yticks=[], facecolor="dimgrey")

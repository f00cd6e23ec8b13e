"""Known mistakes in ex12, as edits to the reference solutions."""

from grader.course.authoring import Mistake

# Fragments of reference.py that several mistakes replace.
TIME_STEPS = "np.arange(len(rewards))"
ACTION_VALUES_CALL = "actionValues(P, R, V, gamma)"
BELLMAN_SOLUTION = "np.linalg.solve(np.eye(len(policy)) - gamma * transitions, rewards)"
BEST_NEXT_VALUE = "Q[next_state].max()"
Q_LEARNING_TARGET = "reward + gamma * next_value"
Q_LEARNING_UPDATE = "+= alpha * (target - Q[state, action])"

REVERSED_TRANSITIONS_ADVICE = (
    "P is indexed in reverse. Its first index is the current state, and its last index is the next state."
)
OWN_VALUE_ADVICE = "The value of the current state is used. Use the value of the next state."
UNDISCOUNTED_ADVICE = "The value of the next state is not discounted. Multiply it by gamma."
REWARD_DISCOUNTED_ADVICE = "The immediate reward is discounted too. gamma multiplies only the value of the next state."


def build_look_ahead_mistakes(reference_expression: str) -> list[Mistake]:
    """Return mistakes in the one-step look-ahead, for a function that computes it with `reference_expression`."""
    return [
        Mistake("reward-missing", "The reward for the action is never added.", {reference_expression: "gamma * P @ V"}),
        Mistake("transitions-reversed", REVERSED_TRANSITIONS_ADVICE, {reference_expression: "R + gamma * P.T @ V"}),
        Mistake(
            "likeliest-outcome",
            "Only the most likely next state is used. Weight all the next states by their probabilities.",
            {reference_expression: "R + gamma * V[P.argmax(axis=2)]"},
        ),
    ]


def build_action_value_mistakes(reference_expression: str) -> list[Mistake]:
    """Return the look-ahead mistakes, plus those that the values distinguish but the chosen actions do not."""
    return [
        *build_look_ahead_mistakes(reference_expression),
        Mistake("gamma-ignored", UNDISCOUNTED_ADVICE, {reference_expression: "R + P @ V"}),
        Mistake("reward-discounted", REWARD_DISCOUNTED_ADVICE, {reference_expression: "gamma * (R + P @ V)"}),
        Mistake(
            "future-ignored",
            "Only the reward is used. Add the discounted value of the next state.",
            {reference_expression: "R"},
        ),
        Mistake("own-value", OWN_VALUE_ADVICE, {reference_expression: "R + gamma * V[:, None]"}),
    ]


def build_early_stop_mistake(sweep_count: int) -> Mistake:
    truncation_matrix = f"(np.eye(len(R)) - np.linalg.matrix_power(gamma * transitions, {sweep_count}))"
    return Mistake(
        "stopped-early",
        f"These are the values after {sweep_count} sweeps, before they converge. Iterate until they do.",
        {BELLMAN_SOLUTION: f"{truncation_matrix} @ {BELLMAN_SOLUTION}"},
    )


MISTAKES = {
    "discountedReturn": [
        Mistake(
            "gamma-ignored",
            "This is the undiscounted sum. Each time step of delay multiplies a reward by gamma.",
            {"gamma**steps": "1"},
        ),
        Mistake(
            "first-reward-discounted",
            "Every reward is discounted once too often. The first reward is not discounted.",
            {"**steps": "**(steps + 1)"},
        ),
        Mistake(
            "discount-reversed",
            "The discounts are in reverse order. The first reward is not discounted, and the last is discounted the "
            "most.",
            {TIME_STEPS: f"{TIME_STEPS}[::-1]"},
        ),
        Mistake(
            "flat-discount",
            "Every reward is multiplied by gamma once. The exponent of gamma grows with the time step.",
            {"gamma**steps": "gamma"},
        ),
        Mistake(
            "flat-discount",
            "Every reward after the first is multiplied by gamma once. The exponent of gamma grows with the time step.",
            {"**steps": "**(steps > 0)"},
        ),
        Mistake("multiplied-by-step", "gamma is multiplied by the time step. Raise it to that power.", {"**": " * "}),
        Mistake(
            "reward-in-power",
            "The reward is raised to the power along with gamma. Raise only gamma.",
            {"gamma**steps * rewards": "(gamma * rewards) ** steps"},
        ),
        Mistake(
            "discount-squared",
            "The discount is squared at each step. Multiply it by gamma instead.",
            {"gamma**steps": "np.where(steps, gamma ** 2.0 ** (steps - 1), 1)"},
        ),
        Mistake("averaged", "The discounted rewards are averaged. Sum them.", {"np.sum": "np.mean"}),
        Mistake("not-summed", "These are the discounted rewards. Sum them into one number.", {"np.sum": ""}),
        Mistake("first-reward-skipped", "rewards[0] is omitted.", {"return G": "return G - rewards[0]"}),
        Mistake("last-reward-skipped", "The last reward is omitted.", {"* rewards)": "* np.append(rewards[:-1], 0))"}),
        Mistake(
            "last-reward-only",
            "Only the last reward is used. Add each term to the total.",
            "return gamma ** (len(rewards) - 1) * rewards[-1]",
        ),
    ],
    "actionValues": [
        *build_action_value_mistakes("R + gamma * next_value"),
        Mistake(
            "discount-misplaced",
            "gamma multiplies the reward. It should multiply the value of the next state.",
            {"R + gamma * next_value": "gamma * R + next_value"},
        ),
        Mistake("future-subtracted", "The value of the next state is subtracted. Add it.", {"R +": "R -"}),
        Mistake(
            "reward-repeated",
            "The reward is added once for each next state. Add it once, outside the sum.",
            {"R +": "len(V) * R +"},
        ),
        Mistake(
            "probabilities-ignored",
            "The next states' values are summed without their probabilities.",
            {"P @ V": "V.sum()"},
        ),
        Mistake(
            "averaged",
            "The weighted values are divided by S. The probabilities already sum to 1.",
            {"P @ V": "P @ V / len(V)"},
        ),
        Mistake(
            "best-outcome",
            "The largest term is taken. The next state is random, so sum the terms.",
            {"P @ V": "(P * V).max(axis=2)"},
        ),
        Mistake(
            "last-outcome-only",
            "Only the last of the next states is used. Add each term to the total.",
            {"P @ V": "P[:, :, -1] * V[-1]"},
        ),
        Mistake(
            "total-not-reset",
            "Each action's sum includes those before it. Reset the sum to 0 for every action.",
            {"P @ V": "np.cumsum(P @ V, axis=1)"},
        ),
        Mistake(
            "wrong-axis",
            "The sum runs over the current state. It should run over the last axis of P.",
            {"P @ V": "(P * V).sum(axis=0).T"},
        ),
        Mistake(
            "maximum-taken",
            "Only each state's best value is returned. Keep one for every action.",
            {"return Q": "return Q.max(axis=1)"},
        ),
    ],
    "evaluatePolicy": [
        Mistake(
            "one-sweep",
            "These are only the immediate rewards, the result of one sweep from zeros. Iterate until the values "
            "converge. If the loop stops immediately, check that the previous values are a copy.",
            {BELLMAN_SOLUTION: "rewards"},
        ),
        Mistake(
            "one-sweep",
            "This is the result of one in-place sweep. Iterate until the values converge. If the loop stops "
            "immediately, check that the previous values are a copy.",
            {"gamma * transitions": "gamma * np.tril(transitions, -1)"},
        ),
        *map(build_early_stop_mistake, (2, 10, 20, 50, 100)),
        Mistake(
            "change-not-absolute",
            "The sweeps stop as soon as no value increases, although some are still decreasing. Test the absolute "
            "value of each change.",
            {
                f"V = {BELLMAN_SOLUTION}": "previous_V, V = 0, rewards\n"
                "    while (V - previous_V).max() > 1e-6: previous_V, V = V, rewards + gamma * transitions @ V"
            },
        ),
        Mistake(
            "policy-ignored",
            "These are the values of the optimal policy. Follow the given policy, without taking a maximum.",
            "return valueIteration(P, R, np.zeros(len(R)), gamma, 300)",
        ),
        Mistake(
            "actions-averaged",
            "All the actions are averaged. Use the action that the policy specifies.",
            {"P[states, policy]": "P.mean(axis=1)", "R[states, policy]": "R.mean(axis=1)"},
        ),
        Mistake(
            "one-action", "Every state takes action 0. State s should take action policy[s].", {", policy]": ", 0]"}
        ),
        Mistake(
            "actions-from-one",
            "1 is subtracted from each action. The action indices already start at 0.",
            {", policy]": ", policy - 1]"},
        ),
        Mistake(
            "best-reward",
            "Each state gets its best reward. Use the reward of the policy's action.",
            {"R[states, policy]": "R.max(axis=1)"},
        ),
        Mistake(
            "transitions-reversed",
            "The transition matrix is transposed. Row s must hold the probabilities of moving from state s.",
            {"* transitions": "* transitions.T"},
        ),
        Mistake("reward-discounted", REWARD_DISCOUNTED_ADVICE, {", rewards)": ", gamma * rewards)"}),
        Mistake(
            "future-subtracted",
            "The value of the next state has the wrong sign. Check the sign when you move a term across the equation.",
            {"- gamma": "+ gamma"},
        ),
        Mistake("own-value", OWN_VALUE_ADVICE, {BELLMAN_SOLUTION: "rewards / (1 - gamma)"}),
        Mistake(
            "not-inverted",
            "The rewards are multiplied by the system's matrix. Solve the system instead.",
            {"np.linalg.solve": "np.dot"},
        ),
        Mistake(
            "ones-for-identity",
            "Every element of the matrix is subtracted from 1. Subtract the matrix from the identity matrix.",
            {"np.eye(len(policy))": "1"},
        ),
        Mistake(
            "action-values-returned",
            "This is a value for every action. In each state, keep only the value of the policy's action.",
            {"return V": "return R + gamma * P @ V"},
        ),
    ],
    "valueIteration": [
        *build_action_value_mistakes(ACTION_VALUES_CALL),
        Mistake(
            "discounted-twice",
            "gamma is applied twice. actionValues has already applied it.",
            {"Q.max": "gamma * Q.max"},
        ),
        Mistake(
            "non-simultaneous-update",
            "Later states read values from the same sweep. That converges too, but here a sweep must read only the "
            "values from before it.",
            {
                "for _ in range(num_iters)": "for s in list(range(len(V))) * num_iters",
                "Q.max(axis=1)": "np.where(np.arange(len(V)) == s, Q[s].max(), V)",
            },
        ),
        Mistake("minimum", "Each state takes its worst action. Take the best.", {".max": ".min"}),
        Mistake("actions-averaged", "The actions' values are averaged. Take the best.", {".max": ".mean"}),
        Mistake("actions-summed", "The actions' values are summed. Take the best.", {".max": ".sum"}),
        Mistake(
            "argmax",
            "Each state gets the index of its best action. It needs the value of that action.",
            {".max": ".argmax"},
        ),
        Mistake("last-action", "Each state takes its last action. Take the best.", {"Q.max(axis=1)": "Q[:, -1]"}),
        Mistake(
            "wrong-axis", "The maximum runs over the states. Take it over each state's actions.", {"axis=1": "axis=0"}
        ),
        Mistake(
            "maximum-from-zero",
            "No value is below 0, as if the maximum were initialised to 0. The best action can have a negative value.",
            {"axis=1": "axis=1, initial=0"},
        ),
        Mistake(
            "never-decreases",
            "A state keeps its old value if that is larger. Always replace it.",
            {"Q.max(axis=1)": "np.maximum(V, Q.max(axis=1))"},
        ),
        Mistake(
            "accumulated",
            "The new values are added to the previous values. They should replace them.",
            {"V = Q": "V = V + Q"},
        ),
        Mistake(
            "start-ignored",
            "The sweeps start from zeros. Start from the V argument.",
            {"for _": "for sweep", "R, V,": "R, V * (sweep > 0),"},
        ),
        Mistake(
            "one-sweep",
            "Only one sweep takes effect. Is the return statement inside the loop, or is the new V never used?",
            {"(num_iters)": "(1)"},
        ),
        Mistake("sweep-missing", "There is one sweep too few.", {"(num_iters)": "(num_iters - 1)"}),
        Mistake("extra-sweep", "There is one sweep too many.", {"(num_iters)": "(num_iters + 1)"}),
        Mistake(
            "run-to-convergence",
            "These are the converged values. Stop after exactly num_iters sweeps.",
            {"(num_iters)": "(200)"},
        ),
        Mistake(
            "action-values-returned",
            "This is a value for every action. Keep only the largest value in each state.",
            {"return V": "return Q"},
        ),
    ],
    "greedyPolicy": [
        *build_look_ahead_mistakes(ACTION_VALUES_CALL),
        Mistake(
            "gamma-ignored",
            "The reward and the value of the next state have the same weight. gamma multiplies only the value of the "
            "next state.",
            {ACTION_VALUES_CALL: "R + P @ V"},
        ),
        Mistake(
            "future-ignored",
            "The action is chosen by its reward alone. Add the discounted value of the next state.",
            {ACTION_VALUES_CALL: "R"},
        ),
        Mistake("minimum", "Each state takes its worst action. Take the best.", {"argmax": "argmin"}),
        Mistake(
            "values-returned", "These are the values of the best actions. Return their indices.", {"argmax": "max"}
        ),
        Mistake(
            "wrong-axis",
            "This is the best state for each action. Find the best action for each state.",
            {"axis=1": "axis=0"},
        ),
        Mistake(
            "no-axis", "This is one index into the whole table. Find one index in each state's row.", {"axis=1": ""}
        ),
        Mistake(
            "actions-from-one", "The action indices start at 1. They should start at 0.", {"(axis=1)": "(axis=1) + 1"}
        ),
        Mistake(
            "maximum-from-zero",
            "Action 0 is chosen when every action has a negative value. Do not initialise the maximum to 0.",
            {"Q.argmax": "Q.clip(0).argmax"},
        ),
        Mistake(
            "largest-size",
            "The largest absolute value is chosen. Among negative values, the best is the nearest to 0.",
            {"Q.argmax": "np.abs(Q).argmax"},
        ),
        Mistake(
            "one-hot",
            "This is a one-hot table of the chosen actions. Return the index of each state's action.",
            {"return policy": "return np.eye(R.shape[1])[policy]"},
        ),
    ],
    "qLearningUpdate": [
        Mistake(
            "done-ignored",
            "The value of the next state is added even when the episode has ended. In that case the target is the "
            "reward alone.",
            {"if done": "if False"},
        ),
        Mistake(
            "done-inverted",
            "The value of the next state is added only when the episode has ended. The condition is inverted.",
            {"if done": "if not done"},
        ),
        Mistake(
            "done-skips-update",
            "Q is not updated for the last transition of an episode. Its target is the reward.",
            {Q_LEARNING_TARGET: f"Q[state, action] if done else {Q_LEARNING_TARGET}"},
        ),
        Mistake(
            "done-drops-reward",
            "The target of an episode's last transition is 0. That transition still earns its reward.",
            {Q_LEARNING_TARGET: f"0 if done else {Q_LEARNING_TARGET}"},
        ),
        Mistake(
            "done-overwrites",
            "At the end of an episode, the entry is set to the reward. Move it towards the reward by the fraction "
            "alpha, as usual.",
            {"alpha *": "(1 if done else alpha) *"},
        ),
        Mistake(
            "same-action",
            "The target uses the value of the same action in the next state. Use the best action of the next state.",
            {BEST_NEXT_VALUE: "Q[next_state, action]"},
        ),
        Mistake(
            "own-value",
            "The maximum is taken in the row of state. Take it in the row of next_state.",
            {BEST_NEXT_VALUE: "Q[state].max()"},
        ),
        Mistake(
            "whole-table",
            "The maximum is over the whole table. Take it in the row of next_state.",
            {BEST_NEXT_VALUE: "Q.max()"},
        ),
        Mistake(
            "argmax", "The index of the best next action is used. The target needs its value.", {".max()": ".argmax()"}
        ),
        Mistake("minimum", "The target uses the value of the worst next action. Use the best.", {".max()": ".min()"}),
        Mistake("actions-averaged", "The next actions' values are averaged. Use the best.", {".max()": ".mean()"}),
        Mistake(
            "maximum-from-zero",
            "The value of the next state is never below 0, as if the maximum were initialised to 0. The best action "
            "can have a negative value.",
            {".max()": ".max(initial=0)"},
        ),
        Mistake("gamma-ignored", UNDISCOUNTED_ADVICE, {"gamma * ": ""}),
        Mistake(
            "future-ignored",
            "The target is always the reward alone. Add the discounted best next value.",
            {Q_LEARNING_TARGET: "reward"},
        ),
        Mistake("reward-missing", "The reward is never added to the target.", {"reward + ": ""}),
        Mistake("reward-discounted", REWARD_DISCOUNTED_ADVICE, {Q_LEARNING_TARGET: "gamma * (reward + next_value)"}),
        Mistake(
            "rates-swapped",
            "alpha and gamma are swapped.",
            {"gamma * next_value": "alpha * next_value", "alpha * (": "gamma * ("},
        ),
        Mistake(
            "alpha-ignored",
            "The entry is set to the target. Move it only the fraction alpha of the way.",
            {"alpha * ": ""},
        ),
        Mistake(
            "blend-reversed",
            "The old value gets the weight alpha. The target should get that weight.",
            {"alpha *": "(1 - alpha) *"},
        ),
        Mistake(
            "old-value-not-subtracted",
            "A fraction of the target is added. Add a fraction of the difference between the target and the old value.",
            {Q_LEARNING_UPDATE: "+= alpha * target"},
        ),
        Mistake("old-value-dropped", "The step replaces the entry. Add it to the entry.", {"+=": "="}),
        Mistake(
            "old-value-discounted",
            "gamma multiplies the old value too. It should multiply only the value of the next state.",
            {"target - Q": "target - (1 if done else gamma) * Q"},
        ),
        Mistake(
            "old-value-lost",
            "The entry becomes alpha times the target, and its old value is lost. Check the parentheses: alpha "
            "multiplies the difference between the two.",
            {Q_LEARNING_UPDATE: "= alpha * target"},
        ),
        Mistake(
            "update-sign", "The entry moves away from the target. Check the order of the subtraction.", {"+=": "-="}
        ),
        Mistake(
            "wrong-entry",
            "An entry in the row of next_state is changed. The update applies to the row of state.",
            {"Q[state, action]": "Q[next_state, action]"},
        ),
        Mistake(
            "whole-row",
            "Every action of the state is changed. Change only the one that was taken.",
            {"Q[state, action]": "Q[state]"},
        ),
        Mistake(
            "entry-returned",
            "This is the new entry alone. Return the whole table.",
            {"return Q": "return Q[state, action]"},
        ),
        Mistake(
            "unchanged", "Q is returned unchanged: the new entry is never stored in the returned table.", "return Q"
        ),
    ],
}

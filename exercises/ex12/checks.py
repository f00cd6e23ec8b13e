"""The check for greedyPolicy, which accepts any of the actions that tie for best."""

from grader.course.authoring import Array, Case


def check_greedy_policy(case: Case, outputs: dict[str, Array]) -> str | None:
    """Describe the first state whose action is not among its best actions in `case.facts`, or return None."""
    for state, (action, best_actions) in enumerate(zip(outputs["policy"].ravel().tolist(), case.facts)):
        if action not in best_actions:
            expected = " or ".join(str(int(best_action)) for best_action in best_actions)
            return f"In state {state} the policy takes action {action:.10g}, but the best action there is {expected}."
    return None

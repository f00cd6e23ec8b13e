"""Known wrong answers, as edits to the reference."""

from grader.course.authoring import Mistake

MISTAKES = {
    "compute_cost": [Mistake("not-halved", "This is the mean squared error. Divide it by 2.", {" / 2": ""})],
    "compute_gradient": [
        Mistake("not-averaged", "Divide both sums by m.", {" / len(y)": "", ".mean()": ".sum()"}),
    ],
    "gradient_descent": [
        Mistake(
            "updated-in-place",
            "`w -= ...` modifies the caller's array. Write `w = w - ...`, or copy w first.",
            {"w = w - alpha": "w -= alpha"},
        ),
        Mistake(
            "not-simultaneous",
            "dj_db is computed from the updated w. Compute both derivatives first.",
            {"alpha * dj_db": "alpha * gradient_function(X, y, w, b)[1]"},
        ),
        Mistake(
            "argument-ignored",
            "Call the arguments cost_function and gradient_function, and not your own functions.",
            {"gradient_function(": "compute_gradient(", "cost_function(": "compute_cost("},
        ),
    ],
}

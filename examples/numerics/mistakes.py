"""Known wrong answers, as edits to the reference."""

from grader.course.authoring import Mistake, ways

MISTAKES = {
    "bisect": [
        Mistake(
            "assumes-increasing",
            "f may be decreasing. Compare the sign of f(middle) with that of f(low).",
            {"f(low) * f(middle) <= 0": "f(middle) >= 0"},
        ),
    ],
    "rk4_step": [
        Mistake("euler-step", "This is Euler's method. Combine all four slopes.", "return y + h * f(t, y)"),
        *ways(
            "time-not-advanced",
            "f depends on t. Evaluate k2 and k3 at t + h/2, and k4 at t + h.",
            {"f(t + h / 2,": "f(t,"},
            {"f(t + h / 2,": "f(t,", "f(t + h,": "f(t,"},
        ),
    ],
    "solve": [
        Mistake(
            "integer-division",
            "Integer arrays truncate each update. Convert to float first.",
            {
                ".astype(float)": "",
                "M[k + 1 :] -= np": "M[k + 1 :] = M[k + 1 :] - np",
            },
        ),
        Mistake("signed-pivot", "Choose the pivot by its magnitude. It may be negative.", {"np.abs(M": "(M"}),
    ],
}

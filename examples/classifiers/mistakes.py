"""Known wrong answers, as edits to the reference."""

from grader.course.authoring import Mistake

MISTAKES = {
    "KNearestNeighbors": [
        Mistake("squared-distances", "These distances are squared. Take their square root.", {"np.sqrt(": "("}),
        Mistake(
            "farthest-neighbors",
            "The vote is among the farthest rows. argsort puts the nearest first.",
            {"[:, : self.k]": "[:, -self.k :]"},
        ),
    ],
    "affine_forward": [Mistake("bias-missing", "Add b to each row.", {" + b": ""})],
    "affine_backward": [Mistake("bias-averaged", "db is the sum of dout's rows, not their mean.", {".sum(": ".mean("})],
    "dropout_forward": [
        Mistake("not-rescaled", "Divide the kept elements by keep_probability.", {" / keep_probability": ""}),
        Mistake("probability-inverted", "keep_probability is the probability of keeping an element.", {" < ": " > "}),
    ],
}

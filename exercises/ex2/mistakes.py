"""Known mistakes in ex2, as edits to the reference."""

from grader.course.authoring import Mistake

from ..penalties import PENALTY_MISTAKES

MEAN_LOSS = "-(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / m"

LOGISTIC_MISTAKES = [
    Mistake(
        "cost-not-averaged",
        "The examples' losses are summed but never divided by m.",
        {"np.log(1 - h)) / m": "np.log(1 - h))"},
    ),
    Mistake(
        "cost-halved",
        "The losses are divided by 2m, as in linear regression. The logistic cost divides by m.",
        {"np.log(1 - h)) / m": "np.log(1 - h)) / (2 * m)"},
    ),
    Mistake(
        "cost-averaged-twice",
        "The losses are divided by m twice. A mean has already divided by m.",
        {"np.log(1 - h)) / m": "np.log(1 - h)) / m / m"},
    ),
    Mistake(
        "cost-negated",
        "The losses are missing their minus sign. The logarithms are negative, and a loss is positive.",
        {"-(y @": "(y @"},
    ),
    Mistake(
        "second-term-sign",
        "The term for the label 0 has the wrong sign. Both logarithms are negative, and both must add to the cost.",
        {"+ (1 - y) @": "- (1 - y) @"},
    ),
    Mistake(
        "first-term-sign",
        "The term for the label 1 has the wrong sign. Both logarithms must add to the cost.",
        {"-(y @": "-(-y @"},
    ),
    Mistake(
        "second-term-missing",
        "Examples with the label 0 contribute nothing to the cost. Add their term.",
        {"+ (1 - y) @": "+ 0 * y @"},
    ),
    Mistake(
        "first-term-missing",
        "Examples with the label 1 contribute nothing to the cost. Add their term.",
        {"-(y @": "-(0 * y @"},
    ),
    Mistake(
        "one-term-averaged",
        "Only the term for the label 0 is divided by m. Put parentheses around both.",
        {MEAN_LOSS: "-y @ np.log(h) - (1 - y) @ np.log(1 - h) / m"},
    ),
    Mistake(
        "one-term-averaged",
        "Only the term for the label 1 is divided by m. Put parentheses around both.",
        {MEAN_LOSS: "-y @ np.log(h) / m - (1 - y) @ np.log(1 - h)"},
    ),
    Mistake(
        "terms-swapped",
        "The two logarithms are swapped. The label 1 corresponds to log(h).",
        {MEAN_LOSS: "-((1 - y) @ np.log(h) + y @ np.log(1 - h)) / m"},
    ),
    Mistake(
        "one-outside-logarithm",
        "The second term has 1 - log(h). The subtraction belongs inside the logarithm.",
        {"np.log(1 - h)": "(1 - np.log(h))"},
    ),
    Mistake(
        "same-logarithm-twice",
        "Both terms use log(h). The label 0 needs the probability of a 0.",
        {"np.log(1 - h)": "np.log(h)"},
    ),
    Mistake("logarithm-missing", "The term for the label 0 has no logarithm.", {"np.log(1 - h)": "(1 - h)"}),
    Mistake(
        "log-base-10", "The cost uses logarithms to base 10. It needs the natural logarithm.", {"np.log(": "np.log10("}
    ),
    Mistake(
        "log-base-2", "The cost uses logarithms to base 2. It needs the natural logarithm.", {"np.log(": "np.log2("}
    ),
    Mistake(
        "squared-error",
        "This is the squared error of linear regression. Logistic regression uses the log loss in the docstring.",
        {MEAN_LOSS: "np.sum((h - y) ** 2) / (2 * m)"},
    ),
    Mistake(
        "cost-not-summed",
        "There is one cost per example. Sum them into a single number.",
        {"y @ np": "y * np", "(1 - y) @": "(1 - y) *"},
    ),
    Mistake(
        "column-times-row",
        "A column vector times a 1-D array broadcasts, which pairs every label with every probability. Give both "
        "arrays the same shape.",
        {MEAN_LOSS: "-np.sum(np.outer(y, np.log(h)) + np.outer(1 - y, np.log(1 - h))) / m"},
    ),
    Mistake(
        "last-example-only",
        "Only the last example counts. The loop overwrites the total instead of adding to it.",
        {MEAN_LOSS: "-np.log(h if y[-1] else 1 - h)[-1] / m"},
    ),
    Mistake(
        "first-example-skipped",
        "The first example is omitted from the sum. Python indices start at 0.",
        {"m = y.size": "m = y.size; X, y = X[1:], y[1:]"},
    ),
    Mistake(
        "last-example-skipped",
        "The last example is omitted from the sum. A range excludes its stop value.",
        {"m = y.size": "m = y.size; X, y = X[:-1], y[:-1]"},
    ),
    Mistake(
        "m-counts-columns",
        "The divisor counts the columns of X. m is the number of examples, which are its rows.",
        {"y.size": "X.shape[1]"},
    ),
    Mistake(
        "m-counts-entries", "The divisor counts every entry of X. m is the number of its rows.", {"y.size": "X.size"}
    ),
    Mistake(
        "gradient-without-sigmoid",
        "The gradient compares the raw scores with y. It should compare the probabilities.",
        {"(h - y)": "(X @ theta - y)"},
    ),
    Mistake(
        "sigmoid-missing",
        "The raw scores are used as probabilities. Pass them through the sigmoid first.",
        {"sigmoid(X @ theta)": "X @ theta"},
    ),
    Mistake(
        "sigmoid-twice",
        "The scores go through the sigmoid twice. Once makes them probabilities.",
        {"sigmoid(X @ theta)": "sigmoid(sigmoid(X @ theta))"},
    ),
    Mistake(
        "sigmoid-too-early",
        "The sigmoid is applied to X alone. Apply it to the scores, after the multiplication by theta.",
        {"sigmoid(X @ theta)": "sigmoid(X) @ theta"},
    ),
    Mistake(
        "scores-negated",
        "The scores are negated before they are passed to the sigmoid, which has its own minus sign.",
        {"sigmoid(X @ theta)": "sigmoid(-X @ theta)"},
    ),
    Mistake(
        "target-inside-sigmoid",
        "y is subtracted inside the sigmoid. Subtract it from the probability.",
        {"(h - y)": "sigmoid(X @ theta - y)"},
    ),
    Mistake(
        "gradient-of-labels",
        "The gradient uses predicted labels. It needs the probabilities, unrounded.",
        {"(h - y)": "(h.round() - y)"},
    ),
    Mistake(
        "gradient-with-slope",
        "The errors are multiplied by the sigmoid's derivative. That factor cancels for the log loss.",
        {"(h - y)": "((h - y) * h * (1 - h))"},
    ),
    Mistake(
        "gradient-not-averaged",
        "The examples' contributions to the gradient are summed but never divided by m.",
        {"(h - y) / m": "(h - y)"},
    ),
    Mistake(
        "gradient-halved",
        "The gradient is divided by 2m. It should be divided by m.",
        {"(h - y) / m": "(h - y) / (2 * m)"},
    ),
    Mistake(
        "gradient-averaged-twice",
        "The gradient is divided by m twice. A mean has already divided by m.",
        {"(h - y) / m": "(h - y) / m / m"},
    ),
    Mistake(
        "gradient-reversed",
        "The errors in the gradient have the wrong sign. Take each as the prediction minus y.",
        {"X.T @ (h - y)": "-X.T @ (h - y)"},
    ),
    Mistake(
        "gradient-summed",
        "The gradient is summed over its entries. Sum over the examples only, once for each column.",
        {"X.T @ (h - y)": "np.full(len(theta), np.sum(X.T @ (h - y)))"},
    ),
    Mistake(
        "errors-not-weighted",
        "Every entry of the gradient sums the unweighted errors. For entry j, weight them by column j of X.",
        {"X.T @ (h - y)": "np.full(len(theta), np.sum((h - y)))"},
    ),
    Mistake(
        "summed-before-weighting",
        "The errors are summed before they are multiplied by X. Multiply example by example, then sum.",
        {"X.T @ (h - y)": "X.sum(axis=0) * np.sum((h - y))"},
    ),
    Mistake(
        "gradient-errors-squared",
        "The gradient uses squared errors. It needs the errors themselves.",
        {"X.T @ (h - y)": "X.T @ (h - y) ** 2"},
    ),
    Mistake(
        "last-example-only",
        "Only the last example counts in the gradient. Sum the terms of all of them.",
        {"X.T @ (h - y)": "X[-1] * (h - y)[-1]"},
    ),
]

MISTAKES = {
    "sigmoid": [
        Mistake("exponent-sign", "This is sigmoid(-z): the exponent is missing its minus sign.", {"(-np.": "(np."}),
        Mistake(
            "missing-brackets",
            "Only the 1 is in the denominator. Division has higher precedence than addition, so the sum needs "
            "parentheses.",
            "return 1 / 1 + np.exp(-np.asarray(z))",
        ),
        Mistake(
            "integer-result",
            "The result is stored in an array with z's dtype, so for integers it is truncated to 0. Store it as "
            "floats.",
            {"return g": "return g.astype(np.asarray(z).dtype)"},
        ),
        Mistake("denominator-sign", "The exponential is subtracted from 1. It should be added.", {"1 + np": "1 - np"}),
        Mistake(
            "minus-outside-exponential",
            "The minus sign is in front of the exponential. It belongs in the exponent.",
            "return 1 / (1 - np.exp(z))",
        ),
        Mistake("one-missing", "The denominator is missing its 1, so this is just e to the z.", {"1 + np": "np"}),
        Mistake(
            "one-in-exponent",
            "The 1 is inside the exponent. Add it to the exponential.",
            "return 1 / np.exp(1 - np.asarray(z))",
        ),
        Mistake("wrong-base", "The power has the base 2. It needs e.", {"np.exp": "np.exp2"}),
        Mistake("wrong-base", "The power has the base 10. It needs e.", {"np.exp": "10.0 ** "}),
        Mistake("e-rounded", "e is typed with too few digits. Use NumPy's exponential.", {"np.exp": "2.718 ** "}),
        Mistake("e-multiplied", "e is multiplied by -z. It should be raised to that power.", {"np.exp": "np.e * "}),
        Mistake(
            "hyperbolic-tangent",
            "This is tanh, which runs from -1 to 1. The sigmoid runs from 0 to 1.",
            "return np.tanh(z)",
        ),
        Mistake(
            "slope-returned",
            "This is the sigmoid's derivative. Return the sigmoid itself.",
            {"return g": "return g * (1 - g)"},
        ),
        Mistake(
            "result-rounded",
            "The result is rounded to 0 or 1. Return the values in between.",
            {"return g": "return g.round()"},
        ),
        Mistake(
            "result-flattened",
            "A matrix is flattened to a 1-D array. Keep the shape of z.",
            {"return g": "return g.ravel()"},
        ),
    ],
    "costFunction": [
        *LOGISTIC_MISTAKES,
        Mistake(
            "intercept-left-out",
            "The scores omit theta[0]. Every entry of theta counts in a prediction.",
            {"sigmoid(X @ theta)": "sigmoid(X[:, 1:] @ theta[1:])"},
        ),
        Mistake(
            "gradient-one-number",
            "The gradient is summed into one number. It needs an entry for each entry of theta.",
            {"J, grad": "J, grad.sum()"},
        ),
        Mistake(
            "gradient-not-summed",
            "The gradient still has a term for each example. Sum them, column by column.",
            {"X.T @ (h - y)": "X.T * (h - y)"},
        ),
        Mistake(
            "gradient-wrong-axis",
            "The gradient has an entry per example. Sum down the columns, not along the rows.",
            {"X.T @ (h - y)": "X.sum(axis=1) * (h - y)"},
        ),
        Mistake(
            "step-taken",
            "This is theta minus its gradient. Return the gradient; the optimiser takes the steps.",
            {"J, grad": "J, theta - grad"},
        ),
    ],
    "predict": [
        Mistake(
            "boundary-to-zero",
            "A probability of exactly 0.5 must get the label 1. A strict comparison gives 0, and so does rounding.",
            {">=": ">"},
        ),
        Mistake(
            "raw-score-threshold",
            "The raw score is compared with 0.5. That threshold is for the probability, after the sigmoid.",
            {"sigmoid(X @ theta)": "X @ theta"},
        ),
        Mistake(
            "probabilities-returned",
            "These are the probabilities. Turn each into a label, 0 or 1.",
            "return sigmoid(X @ theta)",
        ),
        Mistake(
            "scores-returned",
            "These are the raw scores. Turn each into a probability, and then a label.",
            "return X @ theta",
        ),
        Mistake(
            "scores-rounded",
            "The raw scores are rounded. A label is 0 or 1, and comes from the probability.",
            "return np.round(X @ theta)",
        ),
        Mistake("labels-swapped", "The labels are swapped. A high probability means 1.", {">=": "<"}),
        Mistake("labels-swapped", "The labels are swapped. A high probability means 1.", {">=": "<="}),
        Mistake(
            "always-one",
            "Every label is 1. A probability is always above 0: compare it with 0.5, and do not round it up.",
            {"0.5": "0"},
        ),
        Mistake("labels-signed", "The labels are -1 and 1. They should be 0 and 1.", {"p.astype(int)": "2 * p - 1"}),
        Mistake(
            "low-probabilities-kept",
            "Probabilities below 0.5 are left as they are. Set those to 0.",
            {"p.astype(int)": "np.where(p, 1, sigmoid(X @ theta))"},
        ),
        Mistake(
            "intercept-left-out",
            "The scores omit theta[0]. Every entry of theta counts in a prediction.",
            {"sigmoid(X @ theta)": "sigmoid(X[:, 1:] @ theta[1:])"},
        ),
        Mistake(
            "positions-returned",
            "These are the indices of the 1s. Return a label for every example.",
            {"p.astype(int)": "np.flatnonzero(p)"},
        ),
    ],
    "costFunctionReg": [*PENALTY_MISTAKES, *LOGISTIC_MISTAKES],
}

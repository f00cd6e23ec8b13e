"""Known mistakes in ex5, as edits to the reference."""

from grader.course.authoring import Mistake

from ..penalties import PENALTY_MISTAKES

SHARED_CURVE_MISTAKES = [
    Mistake(
        "penalty-in-errors",
        "Both errors include the penalty. Train with lambda_, but measure with a lambda_ of 0.",
        {"theta, 0)": "theta, lambda_)"},
    ),
    Mistake(
        "penalty-in-errors",
        "The validation error includes the penalty. Measure it with a lambda_ of 0.",
        {"yval, theta, 0)[0]": "yval, theta, lambda_)[0]"},
    ),
    Mistake(
        "validation-refitted",
        "The validation error uses a theta fitted to the validation set. Measure the trained theta.",
        {"yval, theta": "yval, utils.trainLinearReg(linearRegCostFunction, Xval, yval, lambda_)"},
    ),
    Mistake(
        "validated-on-training", "error_val is measured on the training set. Use Xval and yval.", {"Xval, yval": "X, y"}
    ),
    Mistake(
        "errors-swapped",
        "error_train and error_val are swapped.",
        {"error_train, error_val": "error_val, error_train"},
    ),
    Mistake(
        "errors-not-halved",
        "The errors are twice the expected values. Like the cost, each is half of the mean squared error.",
        {")[0]": ")[0] * 2"},
    ),
    Mistake(
        "validation-divisor",
        "error_val is divided by the size of the training set. Divide by that of the validation set.",
        {"yval, theta, 0)[0]": "yval, theta, 0)[0] * len(yval) / len(y)"},
    ),
]

MISTAKES = {
    "linearRegCostFunction": [
        *PENALTY_MISTAKES,
        Mistake(
            "cost-not-halved",
            "The squared errors are divided by m. They should be divided by 2m.",
            {"np.sum(errors**2) / (2 * m)": "np.sum(errors**2) / m"},
        ),
        Mistake(
            "cost-not-halved",
            "The cost is twice the expected value. Both of its terms must be divided by 2m, not by m.",
            {"(2 * m)": "m"},
        ),
        Mistake(
            "cost-not-averaged",
            "The squared errors are halved but never divided by m.",
            {"np.sum(errors**2) / (2 * m)": "np.sum(errors**2) / 2"},
        ),
        Mistake(
            "cost-not-scaled",
            "The squared errors are summed but never divided by 2m.",
            {"np.sum(errors**2) / (2 * m)": "np.sum(errors**2)"},
        ),
        Mistake(
            "multiplied-by-m",
            "The squared errors are multiplied by m. Python reads 1/2*m as (1/2)*m, so 2m needs parentheses.",
            {"np.sum(errors**2) / (2 * m)": "np.sum(errors**2) / 2 * m"},
        ),
        Mistake(
            "multiplied-by-m",
            "Both terms are multiplied by m. Python reads 1/2*m as (1/2)*m, so 2m needs parentheses.",
            {"(2 * m)": "2 * m"},
        ),
        Mistake(
            "cost-averaged-twice",
            "The squared errors are divided by m twice. A mean has already divided by m.",
            {"np.sum(errors**2) / (2 * m)": "np.sum(errors**2) / (2 * m) / m"},
        ),
        Mistake("errors-not-squared", "The cost sums the errors without squaring them.", {"errors**2": "errors"}),
        Mistake(
            "sum-squared",
            "The errors are summed and then squared. Square each one first.",
            {"np.sum(errors**2)": "np.sum(errors) ** 2"},
        ),
        Mistake(
            "cost-not-summed",
            "There is one cost per example. Sum them into a single number.",
            {"np.sum(errors**2)": "errors**2"},
        ),
        Mistake(
            "column-minus-row",
            "A column minus a flat vector broadcasts every prediction against every y. Give both the same shape.",
            {"errors**2": "(X @ theta - y[:, None]) ** 2"},
        ),
        Mistake(
            "m-counts-columns",
            "The divisor counts the columns of X. m is the number of examples, which are its rows.",
            {"y.size": "X.shape[1]"},
        ),
        Mistake(
            "sigmoid-applied",
            "The predictions go through a sigmoid. Linear regression uses them as they are.",
            {"X @ theta": "1 / (1 + np.exp(-X @ theta))"},
        ),
        Mistake(
            "gradient-not-averaged",
            "The examples' contributions to the gradient are summed but never divided by m.",
            {"errors / m": "errors"},
        ),
        Mistake(
            "gradient-halved",
            "The gradient is divided by 2m. It should be divided by m.",
            {"errors / m": "errors / (2 * m)"},
        ),
        Mistake(
            "gradient-averaged-twice",
            "The gradient is divided by m twice. A mean has already divided by m.",
            {"errors / m": "errors / m / m"},
        ),
        Mistake(
            "gradient-reversed",
            "The errors in the gradient have the wrong sign. Take each as the prediction minus y.",
            {"X.T @ errors": "-X.T @ errors"},
        ),
        Mistake(
            "gradient-summed",
            "The gradient is summed over its entries. Sum over the examples only, once for each column.",
            {"X.T @ errors": "np.full(len(theta), np.sum(X.T @ errors))"},
        ),
        Mistake(
            "errors-not-weighted",
            "Every entry of the gradient sums the unweighted errors. For entry j, weight them by column j of X.",
            {"X.T @ errors": "np.full(len(theta), np.sum(errors))"},
        ),
        Mistake(
            "summed-before-weighting",
            "The errors are summed before they are multiplied by X. Multiply per example, then sum.",
            {"X.T @ errors": "X.sum(axis=0) * np.sum(errors)"},
        ),
        Mistake(
            "gradient-errors-squared",
            "The gradient uses squared errors. It needs the errors themselves.",
            {"X.T @ errors": "X.T @ errors ** 2"},
        ),
        Mistake(
            "last-example-only",
            "Only the last example counts in the gradient. Sum the terms of all the examples.",
            {"X.T @ errors": "X[-1] * errors[-1]"},
        ),
    ],
    "learningCurve": [
        *SHARED_CURVE_MISTAKES,
        Mistake(
            "penalty-in-errors",
            "The training error includes the penalty. Measure it with a lambda_ of 0.",
            {"y[:i], theta, 0)[0]": "y[:i], theta, lambda_)[0]"},
        ),
        Mistake(
            "trained-without-lambda",
            "The training ignores lambda_. Pass it to trainLinearReg; only the errors are computed without it.",
            {"y[:i], lambda_)": "y[:i], 0)"},
        ),
        Mistake(
            "lambda-in-wrong-place",
            "lambda_ is used for the errors and not for the training. Use it for the training only.",
            {"y[:i], lambda_)": "y[:i], 0)", "theta, 0)": "theta, lambda_)"},
        ),
        Mistake(
            "lambda-fixed",
            "The training always uses a lambda_ of 1. Pass it the lambda_ argument.",
            {"y[:i], lambda_)": "y[:i], 1)"},
        ),
        Mistake(
            "trained-on-validation",
            "theta is fitted to the validation set. That set is only for measuring.",
            {"X[:i], y[:i], lambda_": "Xval, yval, lambda_"},
        ),
        Mistake(
            "errors-not-averaged",
            "The errors are never divided by the number of examples.",
            {
                "y[:i], theta, 0)[0]": "y[:i], theta, 0)[0] * len(y[:i])",
                "yval, theta, 0)[0]": "yval, theta, 0)[0] * len(yval)",
            },
        ),
        Mistake(
            "training-error-on-all",
            "error_train is measured on all of X. Use only the rows that theta was trained on.",
            {"X[:i], y[:i], theta": "X, y, theta"},
        ),
        Mistake(
            "training-divisor",
            "error_train is divided by m. Divide by the number of rows that it is measured on.",
            {"y[:i], theta, 0)[0]": "y[:i], theta, 0)[0] * i / m"},
        ),
        Mistake(
            "validation-divisor",
            "error_val is divided by the number of rows trained on. Divide by the validation set's size.",
            {"yval, theta, 0)[0]": "yval, theta, 0)[0] * len(yval) / i"},
        ),
        Mistake(
            "validation-subset",
            "error_val is measured on only the first rows of Xval. Use the whole validation set every time.",
            {"Xval, yval": "Xval[:i], yval[:i]"},
        ),
        Mistake(
            "trained-on-all",
            "theta is trained on all of X every time. Train on the first rows only.",
            {"X[:i], y[:i], lambda_": "X, y, lambda_"},
        ),
        Mistake(
            "no-subsets", "Every entry uses all of X. The training set should grow by one row at a time.", {"[:i]": ""}
        ),
        Mistake(
            "one-example-at-a-time",
            "Each entry uses a single example. Use all the rows up to that one.",
            {"[:i]": "[i - 1 : i]"},
        ),
        Mistake(
            "rows-from-the-end",
            "The subsets run from a row to the end. They should run from the start.",
            {"[:i]": "[i - 1 :]"},
        ),
        Mistake(
            "one-row-too-many",
            "Each entry uses one row too many. The first should use just one.",
            {"[:i]": "[: i + 1]"},
        ),
        Mistake(
            "last-size-missing", "The last entry is never filled in. The loop must reach all m rows.", {"m + 1": "m"}
        ),
        Mistake(
            "entries-shifted",
            "The errors are stored one index too high. Those for one row belong at index 0.",
            {"m + 1": "m", "[i - 1]": "[i]"},
        ),
        Mistake(
            "first-size-missing",
            "The entry for a single row is never filled in. Start from one row.",
            {"range(1,": "range(2,"},
        ),
        Mistake(
            "extra-entry",
            "There is an unused entry at the start. The errors for one row belong at index 0.",
            {"zeros(m)": "zeros(m + 1)", "[i - 1]": "[i]"},
        ),
        Mistake(
            "stored-outside-loop",
            "Only the last entries are filled in. Store the errors inside the loop.",
            {"range(1,": "range(m,"},
        ),
        Mistake(
            "first-pass-only",
            "Only the first entries are filled in. Is the return statement inside the loop?",
            {"m + 1": "2"},
        ),
    ],
    "polyFeatures": [
        Mistake(
            "exponent-brackets",
            "1 is added to each power, not to its exponent. ** has higher precedence than +, so use parentheses.",
            {"np.arange(1, p + 1)": "np.arange(p) + 1"},
        ),
        Mistake(
            "powers-from-zero",
            "The powers run from 0 to p - 1. Column 0 should hold the first power.",
            {"1, p + 1": "p"},
        ),
        Mistake(
            "ones-included",
            "The first column is a column of ones. Return only the powers 1 to p.",
            {"1, p + 1": "p + 1"},
        ),
        Mistake("last-power-missing", "The power p is missing. A range stops before its end.", {"p + 1": "p"}),
        Mistake(
            "last-power-missing",
            "The last column is never filled in. A range stops before its end.",
            {"return X_poly": "X_poly[:, -1] = 0; return X_poly"},
        ),
        Mistake(
            "first-column-empty",
            "Column 0 is never filled in. Indices start at 0, and that column holds the first power.",
            {"return X_poly": "X_poly[:, 0] = 0; return X_poly"},
        ),
        Mistake(
            "columns-shifted",
            "Each power is one column too far to the right. Column 0 holds the first power.",
            {"return X_poly": "return np.column_stack([0 * X_poly[:, 0], X_poly[:, :-1]])"},
        ),
        Mistake("powers-from-two", "The powers start at 2. Column 0 should hold X itself.", {"1, p + 1": "2, p + 2"}),
        Mistake(
            "powers-descending",
            "The powers run from p down to 1. They should be in ascending order.",
            {"1, p + 1": "p, 0, -1"},
        ),
        Mistake(
            "same-power",
            "Every column holds the power p. Each needs its own power.",
            {"np.arange(1, p + 1)": "np.full(p, p)"},
        ),
        Mistake("multiples", "X is multiplied by 1, 2, 3 and so on. The power operator is **.", {"**": "*"}),
        Mistake(
            "repeated-squaring",
            "Each column is the square of the one before. It should be only one power higher.",
            {"np.arange(1, p + 1)": "2 ** np.arange(p)"},
        ),
        Mistake(
            "powers-normalized",
            "The columns are normalized. Return the unscaled powers; scaling comes later.",
            {"return X_poly": "return utils.featureNormalize(X_poly)[0]"},
        ),
    ],
    "validationCurve": [
        Mistake(
            "errors-not-measured",
            "Both errors are zeros for every lambda_. Train theta, then measure them.",
            {"enumerate(lambda_vec)": "[]"},
            unwritten=True,
        ),
        *SHARED_CURVE_MISTAKES,
        Mistake(
            "trained-on-subset",
            "The training set grows from one lambda_ to the next, as in learningCurve. Train on all of X each time.",
            {"linearRegCostFunction, X, y,": "linearRegCostFunction, X[: i + 1], y[: i + 1],"},
        ),
        Mistake(
            "penalty-in-errors",
            "The training error includes the penalty. Measure it with a lambda_ of 0.",
            {"y, theta, 0)[0]": "y, theta, lambda_)[0]"},
        ),
        Mistake(
            "trained-without-lambda",
            "The training ignores lambda_. Pass it to trainLinearReg; only the errors are computed without it.",
            {"y, lambda_)": "y, 0)"},
        ),
        Mistake(
            "lambda-in-wrong-place",
            "lambda_ is used for the errors and not for the training. Use it for the training only.",
            {"y, lambda_)": "y, 0)", "theta, 0)": "theta, lambda_)"},
        ),
        Mistake(
            "lambda-fixed",
            "The training always uses a lambda_ of 1. Pass it each value of lambda_vec in turn.",
            {"y, lambda_)": "y, 1)"},
        ),
        Mistake(
            "trained-on-validation",
            "theta is fitted to the validation set. That set is only for measuring.",
            {"X, y, lambda_": "Xval, yval, lambda_"},
        ),
        Mistake(
            "errors-not-averaged",
            "The errors are never divided by the number of examples.",
            {"y, theta, 0)[0]": "y, theta, 0)[0] * len(y)", "yval, theta, 0)[0]": "yval, theta, 0)[0] * len(yval)"},
        ),
        Mistake(
            "index-for-lambda",
            "The loop index is passed to the training as lambda_. Pass the value at that index.",
            {"y, lambda_)": "y, i)"},
        ),
        Mistake(
            "growing-subsets",
            "The training set grows as in learningCurve. Here every lambda_ uses all of it.",
            {"X, y,": "X[: i + 1], y[: i + 1],"},
        ),
        Mistake(
            "entries-shifted",
            "Each error is stored one index too low. The errors for lambda_vec[i] belong at index i.",
            {"[i]": "[i - 1]"},
        ),
        Mistake(
            "first-lambda-skipped",
            "The first lambda_ is never tried. Indices start at 0.",
            {"enumerate(lambda_vec)": "enumerate(lambda_vec[1:], 1)"},
        ),
        Mistake(
            "last-lambda-skipped",
            "The last lambda_ is never tried. A range stops before its end.",
            {"enumerate(lambda_vec)": "enumerate(lambda_vec[:-1])"},
        ),
        Mistake(
            "stored-outside-loop",
            "Only the last entries are filled in. Store the errors inside the loop.",
            {"enumerate(lambda_vec)": "[(9, 10)]"},
        ),
        Mistake(
            "first-pass-only",
            "Only the first entries are filled in. Is the return statement inside the loop?",
            {"enumerate(lambda_vec)": "[(0, 0)]"},
        ),
    ],
}

"""Known mistakes in ex1, as edits to the reference."""

from grader.course.authoring import Mistake

UPDATE_STATEMENT = "theta = theta - alpha / m * (X.T @ errors)"
RETURN_STATEMENT = "return theta, J_history"

PREDICTION_MISTAKES = [
    Mistake(
        "target-added", "y is added to the predictions. An error is the prediction minus y.", {"theta - y": "theta + y"}
    ),
    Mistake(
        "target-left-out",
        "The predictions are never compared with y. An error is the prediction minus y.",
        {"theta - y": "theta"},
    ),
    Mistake(
        "intercept-left-out",
        "The predictions omit theta[0]. Every entry of theta counts.",
        {"X @ theta": "X[:, 1:] @ theta[1:]"},
    ),
    Mistake(
        "theta-reversed",
        "The entries of theta are multiplied by the wrong columns. theta[0] corresponds to the column of ones.",
        {"X @ theta": "X @ theta[::-1]"},
    ),
    Mistake(
        "feature-left-out",
        "The predictions never use the feature: column 0 of X holds the ones, and column 1 the feature.",
        {"X @ theta": "theta[0] + theta[1] * X[:, 0]"},
    ),
    Mistake(
        "sigmoid-applied",
        "The predictions go through a sigmoid. Linear regression uses them as they are.",
        {"X @ theta": "1 / (1 + np.exp(-X @ theta))"},
    ),
]

ENTRY_COUNT_MISTAKE = Mistake(
    "m-counts-entries", "The divisor counts every entry of X. m is the number of its rows.", {"y.size": "X.size"}
)

COST_MISTAKES = [
    Mistake(
        "cost-not-halved",
        "The cost is twice too large. The squared errors are divided by 2m, not by m.",
        {"/ (2 * m)": "/ m"},
    ),
    Mistake(
        "cost-not-averaged", "The sum is halved but never divided by m, the number of examples.", {"/ (2 * m)": "/ 2"}
    ),
    Mistake(
        "cost-not-scaled",
        "This is the unscaled sum of squared errors. It still has to be divided by 2m.",
        {"/ (2 * m)": ""},
    ),
    Mistake(
        "multiplied-by-m",
        "The sum is multiplied by m. Python evaluates 1/2*m as (1/2)*m, so 2m needs parentheses.",
        {"/ (2 * m)": "/ 2 * m"},
    ),
    Mistake(
        "two-in-numerator",
        "The cost is four times too large: the 2 belongs in the denominator, with m.",
        {"/ (2 * m)": "* 2 / m"},
    ),
    Mistake(
        "averaged-twice",
        "The cost is divided by m twice. A mean has already divided by m.",
        {"/ (2 * m)": "/ (2 * m * m)"},
    ),
    Mistake(
        "halved-twice",
        "The cost is half of what it should be. Look for a second division by 2, and check that m counts rows.",
        {"/ (2 * m)": "/ (4 * m)"},
    ),
    Mistake(
        "m-counts-columns",
        "The divisor counts the columns of X. m is the number of examples, which are its rows.",
        {"y.size": "X.shape[1]"},
    ),
    Mistake("m-minus-one", "The divisor uses m - 1. The cost averages over all m examples.", {"y.size": "y.size - 1"}),
    Mistake(
        "errors-not-squared",
        "The errors are summed without being squared, so opposite ones cancel.",
        {"errors**2": "errors"},
    ),
    Mistake(
        "errors-doubled",
        "The errors are doubled, not squared. The power operator is **.",
        {"errors**2": "errors * 2"},
    ),
    Mistake(
        "sum-squared",
        "The errors are summed and then squared. Square each one first.",
        {"np.sum(errors**2)": "np.sum(errors) ** 2"},
    ),
    Mistake(
        "absolute-errors",
        "This sums the absolute values of the errors. The cost needs their squares.",
        {"errors**2": "abs(errors)"},
    ),
    Mistake(
        "norm-not-squared",
        "This uses the square root of the sum of squares, as a norm does. Use the sum itself.",
        {"np.sum(errors**2)": "np.linalg.norm(errors)"},
    ),
    Mistake(
        "squared-separately",
        "The prediction and y are each squared. Subtract first, then square.",
        {"errors**2": "(X @ theta) ** 2 - y**2"},
    ),
    Mistake(
        "only-target-squared",
        "Only y is squared. Put parentheses around the whole difference.",
        {"errors**2": "X @ theta - y**2"},
    ),
    Mistake(
        "not-summed",
        "There is one cost per example. Sum them into a single number.",
        {"np.sum(errors**2)": "errors**2"},
    ),
    Mistake(
        "column-minus-row",
        "A column vector minus a 1-D array broadcasts, which pairs every prediction with every y. Give both "
        "arrays the same shape.",
        {"theta - y": "theta - y[:, None]"},
    ),
    Mistake(
        "first-example-skipped",
        "The first example is omitted from the sum. Python indices start at 0.",
        {"errors**2": "errors[1:] ** 2"},
    ),
    Mistake(
        "last-example-skipped",
        "The last example is omitted from the sum. A range excludes its stop value.",
        {"errors**2": "errors[:-1] ** 2"},
    ),
    Mistake(
        "last-example-only",
        "Only the last example counts. The loop overwrites the total instead of adding to it.",
        {"np.sum(errors**2)": "errors[-1] ** 2"},
    ),
    Mistake(
        "first-example-only",
        "Only the first example counts. Is the return statement inside the loop?",
        {"np.sum(errors**2)": "errors[0] ** 2"},
    ),
    *PREDICTION_MISTAKES,
]

DESCENT_MISTAKES = [
    Mistake(
        "theta-not-updated",
        "theta is returned unchanged. Implement the update step, and store its result in theta.",
        {UPDATE_STATEMENT: "pass"},
        unwritten=True,
    ),
    Mistake(
        "not-simultaneous",
        "Each entry is updated from predictions that use the entries just changed. Predict once per step.",
        {UPDATE_STATEMENT: "for j in range(len(theta)): theta[j] -= alpha / m * (X @ theta - y) @ X[:, j]"},
    ),
    Mistake(
        "theta-aliased",
        "From the second step on, the update is not simultaneous: the old and the new theta are one array. "
        "An assignment does not copy an array, and .copy() does.",
        {
            "J_history = []": "J_history, new = [], theta.copy()",
            UPDATE_STATEMENT: "for j in range(len(theta)): new[j] -= alpha / m * (X @ theta - y) @ X[:, j]\n"
            "        theta = new",
        },
    ),
    Mistake(
        "uphill",
        "The steps increase the cost. Subtract the gradient, and take each error as the prediction minus y.",
        {"theta - alpha": "theta + alpha"},
    ),
    Mistake(
        "step-not-averaged", "Each step is m times too large: the sum is never divided by m.", {"alpha / m": "alpha"}
    ),
    Mistake(
        "step-halved",
        "Each step is half as large as it should be. Divide by the number of rows, with no 2.",
        {"alpha / m": "alpha / (2 * m)"},
    ),
    Mistake(
        "step-doubled",
        "Each step is twice as large as it should be. The square's 2 cancels the cost's 1/2.",
        {"alpha / m": "2 * alpha / m"},
    ),
    Mistake(
        "step-multiplied-by-m", "The step is multiplied by m. It should be divided by m.", {"alpha / m": "alpha * m"}
    ),
    Mistake(
        "step-averaged-twice",
        "The step is divided by m twice. A mean has already divided by m.",
        {"alpha / m": "alpha / m / m"},
    ),
    Mistake("alpha-ignored", "The step is never multiplied by the learning rate, alpha.", {"alpha / m": "1 / m"}),
    Mistake(
        "alpha-fixed", "The learning rate is always 0.01. Use the alpha that is passed in.", {"alpha / m": "0.01 / m"}
    ),
    Mistake(
        "m-counts-columns",
        "The divisor counts the columns of X. m is the number of examples, which are its rows.",
        {"y.size": "X.shape[1]"},
    ),
    Mistake(
        "errors-not-weighted",
        "Every entry of theta takes the same step. For entry j, weight each error by column j of X.",
        {"(X.T @ errors)": "errors.sum()"},
    ),
    Mistake(
        "gradient-summed",
        "The gradient is summed into one number. Sum over the examples only, once for each column.",
        {"(X.T @ errors)": "(X.T @ errors).sum()"},
    ),
    Mistake(
        "feature-for-every-entry",
        "Every entry's step is weighted by column 1 of X. Entry j needs column j.",
        {"(X.T @ errors)": "(X[:, 1] @ errors)"},
    ),
    Mistake(
        "summed-before-weighting",
        "The errors are summed before they are multiplied by X. Multiply example by example, then sum.",
        {"(X.T @ errors)": "errors.sum() * X.sum(axis=0)"},
    ),
    Mistake(
        "errors-squared",
        "The step uses squared errors. The square belongs to the cost; its gradient has none.",
        {"(X.T @ errors)": "(X.T @ errors**2)"},
    ),
    Mistake(
        "cost-as-gradient",
        "The step subtracts the cost. It should subtract the cost's gradient.",
        {"(X.T @ errors)": "(errors @ errors / 2)"},
    ),
    Mistake(
        "first-example-skipped",
        "The first example is omitted from the step. Python indices start at 0.",
        {"(X.T @ errors)": "(X[1:].T @ errors[1:])"},
    ),
    Mistake(
        "last-example-skipped",
        "The last example is omitted from the step. A range excludes its stop value.",
        {"(X.T @ errors)": "(X[:-1].T @ errors[:-1])"},
    ),
    Mistake(
        "last-example-only",
        "Only the last example counts in a step. Sum the terms of all of them.",
        {"(X.T @ errors)": "X[-1] * errors[-1]"},
    ),
    Mistake(
        "step-per-example",
        "theta is updated after every example. One step should use all the examples at once.",
        {UPDATE_STATEMENT: "for x, target in zip(X, y): theta = theta - alpha / m * (x @ theta - target) * x"},
    ),
    Mistake(
        "sum-not-reset",
        "Each step also includes the sums of the previous steps. Reset the sum to 0 in every iteration.",
        {"J_history = []": "J_history, total = [], 0", "(X.T @ errors)": "(total := total + X.T @ errors)"},
    ),
    Mistake(
        "stale-predictions",
        "Every step uses the starting theta's errors. Recompute the predictions inside the loop, with the new theta.",
        {"J_history = []": "J_history, start = [], theta", "X @ theta": "X @ start"},
    ),
    Mistake(
        "theta-replaced",
        "theta is replaced by the step. Subtract the step from the old theta.",
        {"theta - alpha": "alpha"},
    ),
    Mistake(
        "theta-replaced",
        "theta is replaced by the step. Subtract the step from the old theta.",
        {"theta - alpha": "-alpha"},
    ),
    Mistake(
        "intercept-not-updated",
        "theta[0] is never updated. Update it like the other entries.",
        {UPDATE_STATEMENT: "theta[1:] -= alpha / m * (X.T @ errors)[1:]"},
    ),
    Mistake(
        "last-entry-not-updated",
        "The last entry of theta is never updated. Update every entry.",
        {UPDATE_STATEMENT: "theta[:-1] -= alpha / m * (X.T @ errors)[:-1]"},
    ),
    Mistake(
        "start-ignored",
        "The descent starts from zeros. Start from the theta that is passed in.",
        {"J_history = []": "J_history, theta = [], 0 * theta"},
    ),
    Mistake(
        "one-step-only",
        "Only one step is taken. Is the return statement inside the loop?",
        {"range(num_iters)": "range(1)"},
    ),
    Mistake(
        "step-outside-loop",
        "theta ends one step from its start. Each iteration must continue from the result of the previous one.",
        {"J_history = []": "J_history, start = [], theta", "X @ theta": "X @ start", "theta - alpha": "start - alpha"},
    ),
    Mistake(
        "one-step-short",
        "The loop takes one step too few. It should run num_iters times.",
        {"range(num_iters)": "range(1, num_iters)"},
    ),
    Mistake(
        "one-step-extra",
        "The loop takes one step too many. It should run num_iters times.",
        {"range(num_iters)": "range(num_iters + 1)"},
    ),
    Mistake(
        "steps-count-examples",
        "The loop runs once per example. It should run num_iters times.",
        {"range(num_iters)": "range(m)"},
    ),
    Mistake(
        "history-last-only",
        "J_history holds only the last cost. Record one inside the loop, at every step.",
        {RETURN_STATEMENT: "return theta, J_history[-1:]"},
    ),
    Mistake(
        "history-with-start",
        "theta is right, but J_history has the starting cost as well. Keep one cost per step.",
        {"J_history = []": "J_history = [computeCostMulti(X, y, theta)]"},
    ),
    Mistake(
        "history-doubled",
        "theta is right, but each cost is recorded twice. Keep one per step.",
        {RETURN_STATEMENT: "return theta, np.repeat(J_history, 2)"},
    ),
    Mistake(
        "history-stale",
        "J_history repeats the starting cost. Compute each cost from that step's theta.",
        {
            "J_history = []": "J_history, first = [], computeCostMulti(X, y, theta)",
            RETURN_STATEMENT: "return theta, [first] * num_iters",
        },
    ),
    Mistake(
        "history-not-halved",
        "theta is right, but the costs in J_history are twice too large. The cost divides by 2m.",
        {RETURN_STATEMENT: "return theta, 2 * np.array(J_history)"},
    ),
    *PREDICTION_MISTAKES,
]

ONE_FEATURE_MISTAKE = Mistake(
    "one-feature-only",
    "The predictions use only the first feature. Here X can have any number of columns.",
    {"X @ theta": "X[:, :2] @ theta[:2]"},
)

MISTAKES = {
    "warmUpExercise": [
        Mistake(
            "all-ones", "Every entry is 1. The identity has ones on its diagonal only.", {"eye(5)": "ones((5, 5))"}
        ),
        Mistake(
            "diagonal-only",
            "This is a row of five ones. They belong on the diagonal of a 5 x 5 matrix.",
            {"eye(5)": "ones(5)"},
        ),
        Mistake("wrong-size", "This is an identity matrix, but it needs 5 rows and 5 columns.", {"5": "3"}),
        Mistake("wrong-size", "This is an identity matrix, but it needs 5 rows and 5 columns.", {"5": "4"}),
        Mistake("wrong-size", "This is an identity matrix, but it needs 5 rows and 5 columns.", {"5": "6"}),
        Mistake(
            "wrong-diagonal", "The ones should run from the top left to the bottom right.", {"eye(5)": "eye(5)[::-1]"}
        ),
    ],
    "computeCost": COST_MISTAKES,
    "gradientDescent": DESCENT_MISTAKES,
    "featureNormalize": [
        Mistake(
            "not-normalized",
            "X is returned unchanged, and mu and sigma are zeros.",
            "return X, 0 * X[0], 0 * X[0]",
            unwritten=True,
        ),
        Mistake(
            "result-not-stored",
            "mu and sigma are right, but X_norm is still X. Store the scaled values in what you return.",
            {"(X - mu) / sigma": "X"},
        ),
        Mistake(
            "statistics-of-result",
            "mu and sigma describe X_norm. They should describe X, before it is changed.",
            {"return X_norm, mu, sigma": "return X_norm, 0 * mu, sigma / sigma"},
        ),
        Mistake(
            "last-statistics-only",
            "mu and sigma are those of the last column alone. Keep one of each per column.",
            {"return X_norm, mu, sigma": "return X_norm, mu[-1], sigma[-1]"},
        ),
        Mistake(
            "whole-matrix",
            "mu and sigma are taken over the whole matrix. Each column needs its own: pass the axis argument.",
            {"axis=0": ""},
        ),
        Mistake(
            "whole-matrix",
            "mu is taken over the whole matrix. Each column needs its own: pass the axis argument.",
            {"mean(axis=0)": "mean()"},
        ),
        Mistake(
            "whole-matrix",
            "sigma is taken over the whole matrix. Each column needs its own: pass the axis argument.",
            {"X.std(axis=0)": "X.std()"},
        ),
        Mistake(
            "wrong-axis",
            "Each row is normalized. A feature is a column, so normalize each column.",
            {"axis=0": "axis=1, keepdims=True"},
        ),
        Mistake(
            "wrong-axis",
            "Rows are normalized, not columns: X[j] is row j. Feature j is the column X[:, j].",
            """
            Z, n = X.copy(), X.shape[1]
            mu, sigma = np.zeros(n), np.zeros(n)
            for j in range(n):
                mu[j], sigma[j] = Z[j].mean(), Z[j].std()
                Z[j] = (Z[j] - mu[j]) / sigma[j]
            return Z, mu, sigma
            """,
        ),
        Mistake(
            "variance-for-sigma",
            "sigma is the variance. The standard deviation is its square root.",
            {"X.std(axis=0)": "X.var(axis=0)"},
        ),
        Mistake(
            "range-for-sigma",
            "sigma is the largest value minus the smallest. Use the standard deviation.",
            {"X.std(axis=0)": "np.ptp(X, axis=0)"},
        ),
        Mistake(
            "sigma-not-averaged",
            "The squared deviations in sigma are summed but never averaged.",
            {"X.std(axis=0)": "X.std(axis=0) * len(X) ** 0.5"},
        ),
        Mistake(
            "median-for-mean",
            "mu is the median of each column. Use the mean.",
            {"X.mean(axis=0)": "np.median(X, axis=0)"},
        ),
        Mistake("sum-for-mean", "mu is the sum of each column. A mean also divides by m.", {"X.mean": "X.sum"}),
        Mistake(
            "missing-brackets",
            "Only mu is divided by sigma. The subtraction needs parentheses.",
            {"(X - mu) / sigma": "X - mu / sigma"},
        ),
        Mistake("not-centred", "X is divided by sigma, but mu is never subtracted.", {"(X - mu) / sigma": "X / sigma"}),
        Mistake(
            "not-scaled", "mu is subtracted, but the result is never divided by sigma.", {"(X - mu) / sigma": "X - mu"}
        ),
        Mistake(
            "multiplied-by-sigma",
            "The centred values are multiplied by sigma. Divide by it.",
            {"(X - mu) / sigma": "(X - mu) * sigma"},
        ),
        Mistake(
            "divided-by-variance",
            "X_norm is divided by the square of sigma. Divide by sigma itself.",
            {"(X - mu) / sigma": "(X - mu) / sigma**2"},
        ),
        Mistake(
            "scaled-before-centring",
            "X is divided by sigma before mu is subtracted. Subtract first.",
            {"(X - mu) / sigma": "X / sigma - mu"},
        ),
        Mistake(
            "subtraction-reversed",
            "X_norm has the wrong sign. Subtract mu from X.",
            {"(X - mu) / sigma": "(mu - X) / sigma"},
        ),
        Mistake(
            "statistics-swapped",
            "mu and sigma are returned in the wrong order.",
            {"return X_norm, mu, sigma": "return X_norm, sigma, mu"},
        ),
        Mistake(
            "divisors-mixed",
            "X_norm and sigma use different divisors, m and m - 1. Return the sigma that you divide by.",
            {"return X_norm, mu, sigma": "return X_norm, mu, X.std(axis=0, ddof=1)"},
        ),
        Mistake(
            "first-column-skipped",
            "Column 0 is not normalized. X has no column of ones here, so normalize every column.",
            {"return X_norm, mu, sigma": "X_norm[:, 0], mu[0], sigma[0] = X[:, 0], 0, 0; return X_norm, mu, sigma"},
        ),
    ],
    "computeCostMulti": [*COST_MISTAKES, ONE_FEATURE_MISTAKE, ENTRY_COUNT_MISTAKE],
    "gradientDescentMulti": [
        *DESCENT_MISTAKES,
        ONE_FEATURE_MISTAKE,
        ENTRY_COUNT_MISTAKE,
        Mistake(
            "two-entries-only",
            "Only theta[0] and theta[1] are updated. Here theta can have any length.",
            {UPDATE_STATEMENT: "theta[:2] -= alpha / m * (X.T @ errors)[:2]"},
        ),
    ],
    "normalEqn": [
        Mistake(
            "inverse-missing",
            "X^T X is used without being inverted. Solving for theta requires its inverse.",
            "return X.T @ X @ X.T @ y",
        ),
        Mistake(
            "entrywise-inverse",
            "Each entry of X^T X is inverted on its own. A matrix inverse comes from np.linalg.",
            "return (1 / (X.T @ X)) @ X.T @ y",
        ),
        Mistake(
            "entrywise-product",
            "The inverse is multiplied by X^T y element-wise. It needs a matrix product, which * does not compute.",
            "return np.linalg.inv(X.T @ X) * (X.T @ y)",
        ),
        Mistake(
            "entrywise-product",
            "The multiplication by y is element-wise. It needs a matrix product, which * does not compute.",
            "return np.linalg.pinv(X) * y",
        ),
        Mistake(
            "entrywise-division",
            "X^T y is divided by X^T X element-wise. Solving needs np.linalg.",
            "return (X.T @ y) / (X.T @ X)",
        ),
        Mistake(
            "target-left-out",
            "The result is never multiplied by y, so it is still a matrix.",
            "return np.linalg.pinv(X)",
        ),
        Mistake(
            "right-side-only", "This is only the right-hand side, X^T y. Go on to solve for theta.", "return X.T @ y"
        ),
        Mistake(
            "ones-added-again",
            "theta has an extra entry. X already has its column of ones.",
            "return np.linalg.pinv(np.column_stack([X[:, 0], X])) @ y",
        ),
        Mistake(
            "intercept-left-out",
            "The column of ones is dropped. theta needs an entry for every column of X.",
            "return np.linalg.pinv(X[:, 1:]) @ y",
        ),
        Mistake(
            "predictions-returned",
            "These are the predictions for y. Return the theta that produces them.",
            {"return theta": "return X @ theta"},
        ),
    ],
}

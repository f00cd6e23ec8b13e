"""Known mistakes in ex9, as edits to the reference solutions."""

from grader.course.authoring import Mistake

# Fragments of reference.py that several mistakes replace.
R_SQUARED_FORMULA = "1 - residual / total"
EXAMPLE_LOOP = "for i in order:"
PREDICTION_ERROR = "y[i] - X[i] @ theta"
SQUARED_DISTANCES = "np.sum((X - query) ** 2, axis=1)"
EXPONENT_DENOMINATOR = "(2 * tau**2)"
SIGMOID_DERIVATIVE = "h * (1 - h)"
NEWTON_STEP = "np.linalg.solve(H, grad)"
ROW_MAXIMA = "Z.max(axis=1, keepdims=True)"
ROW_SUMS = "exponentials.sum(axis=1, keepdims=True)"
LOG_LIKELIHOOD = "np.sum(Y * np.log(P))"
ONE_HOT_LABELS = "np.eye(len(Theta))[y]"

EXPONENT_SIGN_MISTAKE = Mistake(
    "exponent-sign", "The minus sign is missing from the sigmoid's exponent.", {"(-X @": "(X @"}
)
ZERO_START_ADVICE = "theta is initialised to zeros. Start from the theta argument."

# lmsEpoch and perceptronEpoch have the same loop, so these apply to both.
EPOCH_MISTAKES = [
    Mistake(
        "order-ignored",
        "The examples are visited from first to last. Visit them in the order given.",
        {EXAMPLE_LOOP: "for i in range(len(y)):"},
    ),
    Mistake(
        "order-inverted",
        "order[i] is treated as the position of example i. order lists row indices instead: order[0] is the first "
        "example to visit.",
        {EXAMPLE_LOOP: "for i in np.argsort(order):"},
    ),
    Mistake(
        "order-applied-twice",
        "The permutation is applied twice. An element of order is already a row index of X.",
        {EXAMPLE_LOOP: "for i in order[order]:"},
    ),
    Mistake(
        "labels-not-shuffled",
        "The rows of X are permuted by order but y is not, so examples are paired with the wrong values of y.",
        {EXAMPLE_LOOP: "for k, i in enumerate(order):", "y[i]": "y[k]"},
    ),
    Mistake(
        "first-example-only",
        "Only the first example is visited. Is the return statement inside the loop?",
        {EXAMPLE_LOOP: "for i in order[:1]:"},
    ),
    Mistake(
        "last-example-only",
        "Only the last example is used. Each update must start from the previous result, inside the loop.",
        {EXAMPLE_LOOP: "for i in order[-1:]:"},
    ),
    Mistake(
        "first-example-skipped",
        "order[0] is never visited. Python indices start at 0.",
        {EXAMPLE_LOOP: "for i in order[1:]:"},
    ),
    Mistake(
        "last-example-skipped",
        "The last example in the order is never visited.",
        {EXAMPLE_LOOP: "for i in order[:-1]:"},
    ),
    Mistake(
        "step-averaged",
        "Each step is divided by m. The update for a single example is not averaged.",
        {"alpha": "alpha / len(y)"},
    ),
    Mistake("alpha-ignored", "The steps are never multiplied by alpha.", {"alpha": "1"}),
    Mistake(
        "update-sign",
        "The update has the wrong sign. Check the order of the subtraction against the sign of the step.",
        {"theta + alpha": "theta - alpha"},
    ),
    Mistake(
        "features-left-out",
        "Every parameter changes by the same amount. Multiply each parameter's step by the corresponding feature.",
        {" * X[i]": ""},
    ),
    Mistake(
        "intercept-frozen",
        "theta[0] never changes. Update it like the other parameters; its feature is 1.",
        {" * X[i]": " * np.append(0, X[i, 1:])"},
    ),
    Mistake("theta-overwritten", "Each step replaces theta. It should be added to theta.", {"theta + alpha": "alpha"}),
    Mistake(
        "start-ignored",
        ZERO_START_ADVICE,
        {EXAMPLE_LOOP: "for k, i in enumerate(order):", "@ theta": "@ (theta := theta * (k > 0))"},
    ),
    Mistake(
        "stale-theta",
        "Every prediction uses the initial theta, which is equivalent to one batch step. Predict with the theta from "
        "the previous update.",
        {EXAMPLE_LOOP: "for i, initial_theta in zip(order, [theta] * len(y)):", "@ theta": "@ initial_theta"},
    ),
]

MISTAKES = {
    "rSquared": [
        Mistake(
            "unexplained-share",
            "This is the unexplained fraction of the variance. Subtract it from 1.",
            {"1 - res": "res"},
        ),
        Mistake(
            "ratio-inverted",
            "The ratio is inverted. The residual is the numerator.",
            {R_SQUARED_FORMULA: "1 - total / residual"},
        ),
        Mistake(
            "missing-brackets",
            "The residual is subtracted from 1 before the division. Divide first.",
            {R_SQUARED_FORMULA: "(1 - residual) / total"},
        ),
        Mistake(
            "arguments-swapped",
            "The total measures the variation of the predictions. It should measure the variation of y.",
            {"y - y.mean()": "predictions - predictions.mean()"},
        ),
        Mistake(
            "mean-of-predictions",
            "The total is measured from the mean of the predictions. Use the mean of y.",
            {"y.mean()": "predictions.mean()"},
        ),
        Mistake(
            "total-of-predictions",
            "The total compares the predictions with the mean of y. It should compare y.",
            {"y - y.mean()": "predictions - y.mean()"},
        ),
        Mistake("total-not-centred", "The mean is not subtracted from y before squaring.", {"y - y.mean()": "y"}),
        Mistake(
            "total-from-median", "The total is measured from the median. Use the mean.", {"y.mean()": "np.median(y)"}
        ),
        Mistake(
            "squared-correlation",
            "This is the squared correlation, which equals R squared for a least-squares fit but not in general. Use "
            "the two sums.",
            "return np.corrcoef(y, predictions)[0, 1] ** 2",
        ),
        Mistake(
            "explained-over-total",
            "This is the variation of the predictions divided by that of y, which equals R squared for a "
            "least-squares fit but not in general. Use the residual.",
            {R_SQUARED_FORMULA: "np.sum((predictions - y.mean()) ** 2) / total"},
        ),
        Mistake(
            "residual-centred",
            "The variance of the errors ignores a constant offset. Sum the squared errors.",
            {R_SQUARED_FORMULA: "1 - np.var(y - predictions) / np.var(y)"},
        ),
        Mistake(
            "residual-averaged",
            "The residual is a mean but the total is a sum. Compute both in the same way.",
            {"residual = np.sum": "residual = np.mean"},
        ),
        Mistake(
            "total-averaged",
            "The total is a mean but the residual is a sum. Compute both in the same way.",
            {"total = np.sum": "total = np.mean"},
        ),
        Mistake(
            "ddof",
            "The residual is divided by m but the total by m - 1. Compute both in the same way.",
            {R_SQUARED_FORMULA: "1 - residual / y.size / np.var(y, ddof=1)"},
        ),
        Mistake(
            "residual-halved",
            "The residual is halved, as in the cost function. R squared has no factor of 1/2.",
            {"residual /": "residual / 2 /"},
        ),
        Mistake(
            "absolute-errors",
            "The absolute values of the differences are summed. Sum their squares.",
            {"np.sum((": "np.sum(np.abs(", " ** 2": ""},
        ),
        Mistake(
            "square-roots",
            "The ratio uses the square roots of the sums, as a norm does. Use the sums of squares.",
            {R_SQUARED_FORMULA: "1 - np.sqrt(residual / total)"},
        ),
        Mistake(
            "sum-then-square",
            "The errors are summed before squaring, so they cancel. Square each one first.",
            {"np.sum((y - predictions) ** 2)": "np.sum(y - predictions) ** 2"},
        ),
        Mistake(
            "clipped",
            "A negative score is clipped to 0. Return it unchanged.",
            {R_SQUARED_FORMULA: f"max(0, {R_SQUARED_FORMULA})"},
        ),
    ],
    "lmsEpoch": [
        *EPOCH_MISTAKES,
        Mistake(
            "batch-step",
            "This is one step of batch gradient descent. Update theta after every single example.",
            "return theta + alpha * X.T @ (y - X @ theta) / len(y)",
        ),
        Mistake(
            "non-simultaneous-update",
            "The error is recomputed after each parameter is updated. Compute it once per example, and use it to "
            "update all the parameters.",
            {
                EXAMPLE_LOOP: "for i, unit in [(i, unit) for i in order for unit in np.eye(len(theta))]:",
                " * X[i]": " * X[i] * unit",
            },
        ),
        Mistake(
            "step-doubled",
            "Each step is twice as large as it should be. The rule has no factor of 2.",
            {"alpha": "2 * alpha"},
        ),
        Mistake("step-halved", "Each step is half as large as it should be.", {"alpha": "alpha / 2"}),
        Mistake(
            "prediction-not-summed",
            "The features and theta are multiplied element-wise but not summed. The prediction is their dot product, "
            "a scalar.",
            {"X[i] @ theta": "X[i] * theta"},
        ),
        Mistake(
            "sigmoid-applied",
            "A sigmoid is applied to the prediction. Linear regression does not use one.",
            {PREDICTION_ERROR: "y[i] - 1 / (1 + np.exp(-X[i] @ theta))"},
        ),
    ],
    "localWeights": [
        Mistake("tau-not-squared", "tau is not squared in the denominator.", {EXPONENT_DENOMINATOR: "(2 * tau)"}),
        Mistake("two-missing", "The factor of 2 is missing from the denominator.", {EXPONENT_DENOMINATOR: "tau**2"}),
        Mistake(
            "two-squared", "The 2 is squared along with tau. Square only tau.", {EXPONENT_DENOMINATOR: "(2 * tau) ** 2"}
        ),
        Mistake(
            "missing-brackets",
            "The exponent is multiplied by tau squared. The whole denominator needs parentheses.",
            {EXPONENT_DENOMINATOR: "2 * tau**2"},
        ),
        Mistake(
            "divided-outside",
            "The division comes after the exponential. It belongs in the exponent.",
            {f" / {EXPONENT_DENOMINATOR})": f") / {EXPONENT_DENOMINATOR}"},
        ),
        Mistake(
            "exponent-sign",
            "The most distant examples get the largest weights, because the minus sign is missing from the exponent.",
            {"-squared_distances": "squared_distances"},
        ),
        Mistake("no-exponential", "These are the exponents. Apply the exponential function to them.", {"np.exp": ""}),
        Mistake(
            "distance-not-squared",
            "The distance is not squared. A norm takes a square root, so square the result or omit the root.",
            {"-squared_distances": "-np.sqrt(squared_distances)"},
        ),
        Mistake(
            "wrong-norm",
            "The absolute values of the differences are summed. Sum their squares.",
            {"(X - query) ** 2": "np.abs(X - query)"},
        ),
        Mistake(
            "sum-then-square",
            "The differences are summed before squaring. Square each one first.",
            {SQUARED_DISTANCES: "np.sum(X - query, axis=1) ** 2"},
        ),
        Mistake("distance-averaged", "The squared differences are averaged. Sum them.", {"np.sum": "np.mean"}),
        Mistake(
            "wrong-axis",
            "The sum runs over the examples. It should run over each example's features.",
            {"axis=1": "axis=0"},
        ),
        Mistake(
            "one-distance",
            "All the examples are summed into one distance. Compute one distance for each row.",
            {", axis=1": ""},
        ),
        Mistake(
            "not-summed",
            "Each feature gets a separate weight. Sum each row's squared differences first.",
            {SQUARED_DISTANCES: "(X - query) ** 2"},
        ),
        Mistake(
            "one-feature",
            "Only the first feature after the leading 1 is used. The distance uses all the features.",
            {SQUARED_DISTANCES: "(X[:, 1] - query[1]) ** 2"},
        ),
        Mistake(
            "normalised",
            "The weights are normalised to sum to 1. Do not normalise them.",
            {"return w": "return w / w.sum()"},
        ),
        Mistake(
            "density-constant",
            "The weights include the normalising constant of a normal density. Omit it.",
            {"return w": "return w / (tau * np.sqrt(2 * np.pi))"},
        ),
        Mistake(
            "matrix-returned",
            "This is the diagonal matrix W. Return the vector of weights.",
            {"return w": "return np.diag(w)"},
        ),
    ],
    "localRegression": [
        Mistake("weights-unused", "This is ordinary least squares: the weights are not used.", {"(X.T * w)": "X.T"}),
        Mistake("weights-left-only", "W is missing from the right-hand side.", {"(X.T * w) @ y": "X.T @ y"}),
        Mistake("weights-right-only", "W is missing from the left-hand side.", {"(X.T * w) @ X": "X.T @ X"}),
        Mistake(
            "weights-squared",
            "Each weight is applied twice, which squares it. If you scale the rows of X and y before an unweighted "
            "fit, scale them by the square roots of the weights.",
            {"* w)": "* w**2)"},
        ),
        Mistake(
            "weights-rooted",
            "The fit uses the square roots of the weights. W holds the weights themselves.",
            {"* w)": "* np.sqrt(w))"},
        ),
        Mistake(
            "weighted-mean",
            "This is the weighted mean of y. Fit a weighted line, and evaluate it at the query.",
            {"query @ theta": "w @ y / w.sum()"},
        ),
        Mistake(
            "one-fit",
            "The first query's fit is used for every query. Each query needs its own weights and theta.",
            {"(query, X": "(queries[0], X"},
        ),
        Mistake(
            "one-fit",
            "The last query's fit is used for every query. Predict inside the loop.",
            {"(query, X": "(queries[-1], X"},
        ),
        Mistake(
            "first-query-only",
            "Only the first query gets a prediction. Is the return statement inside the loop?",
            {"in queries": "in queries[:1]"},
        ),
        Mistake(
            "last-query-only",
            "Only the last query's prediction is kept. Collect one for each query.",
            {"in queries": "in queries[-1:]"},
        ),
        Mistake(
            "theta-returned",
            "These are the fitted parameters. Use each set to predict at its query.",
            {"query @ theta": "theta"},
        ),
        Mistake(
            "prediction-not-summed",
            "The query and theta are multiplied element-wise but not summed. Take their dot product.",
            {"query @ theta": "query * theta"},
        ),
        Mistake("intercept-missing", "The prediction omits theta[0].", {"query @ theta": "query[1:] @ theta[1:]"}),
        Mistake(
            "examples-as-queries",
            "The predictions are made at the rows of X. Make them at the rows of queries.",
            {"in queries": "in X"},
        ),
        Mistake(
            "weights-around-example",
            "For query i, the weights are centred on row i of X. Centre them on the query.",
            {"(query, X": "(X[len(predictions)], X"},
        ),
        Mistake(
            "not-inverted",
            "The right-hand side is multiplied by the matrix. Solve the system instead.",
            {"np.linalg.solve": "np.dot"},
        ),
    ],
    "logisticHessian": [
        Mistake("not-averaged", "The examples' terms are summed but never divided by m.", {" / m": ""}),
        Mistake(
            "divided-by-n",
            "The sum is divided by the number of features. m is the number of rows of X.",
            {"len(X)": "len(theta)"},
        ),
        Mistake("halved", "The sum is divided by 2m. Divide by m.", {" / m": " / (2 * m)"}),
        Mistake(
            "negated", "This is the Hessian of the log likelihood. The cost is its negative.", {"(X.T *": "-(X.T *"}
        ),
        Mistake(
            "no-sigmoid",
            "h is the raw score. Pass it through the sigmoid.",
            {"1 / (1 + np.exp(-X @ theta))": "X @ theta"},
        ),
        Mistake(
            "sigmoid-twice",
            "The sigmoid is applied twice. h is already a probability.",
            {SIGMOID_DERIVATIVE: "1 / (2 + 2 * np.cosh(h))"},
        ),
        Mistake(
            "linear-hessian",
            "This is the Hessian of linear regression. Weight each example by h(1 - h).",
            {SIGMOID_DERIVATIVE: "1"},
        ),
        Mistake(
            "factor-missing",
            "Each example is weighted by h alone. The factor 1 - h is missing.",
            {SIGMOID_DERIVATIVE: "h"},
        ),
        Mistake(
            "factor-missing",
            "Each example is weighted by 1 - h alone. The factor h is missing.",
            {SIGMOID_DERIVATIVE: "1 - h"},
        ),
        Mistake(
            "weights-summed",
            "The dot product of h and 1 - h is used, which gives all the examples the same weight. Multiply them "
            "element-wise.",
            {SIGMOID_DERIVATIVE: "h @ (1 - h)"},
        ),
        Mistake(
            "weights-averaged",
            "Every example gets the mean weight. Each example has its own weight.",
            {SIGMOID_DERIVATIVE: f"np.mean({SIGMOID_DERIVATIVE})"},
        ),
        Mistake(
            "weights-squared",
            "The weights are applied to both copies of X. Apply them once.",
            {SIGMOID_DERIVATIVE: f"({SIGMOID_DERIVATIVE}) ** 2"},
        ),
        Mistake(
            "outer-weights",
            "Every example's h is multiplied by every other example's 1 - h. Use only the two factors of the same "
            "example: the middle matrix is diagonal.",
            {"(X.T * sigmoid_derivatives)": "X.T @ np.outer(h, 1 - h)"},
        ),
        Mistake(
            "diagonal-only",
            "Only the diagonal is filled in. Every pair of features has an element.",
            {"return H": "return np.diag(np.diag(H))"},
        ),
        Mistake(
            "inner-product",
            "The dot product of each example with itself is used, which is a scalar. H needs the outer product, "
            "which is a matrix.",
            {"return H": "return np.trace(H)"},
        ),
        Mistake(
            "inner-product",
            "The dot product of each example with itself is used, so every element of H is the same. Transposing a "
            "1-D array has no effect, so use an outer product.",
            {"return H": "return np.full_like(H, np.trace(H))"},
        ),
        Mistake(
            "last-example-only",
            "Only the last example is used. Add each example's term to the total.",
            {"(X.T * sigmoid_derivatives) @ X": "sigmoid_derivatives[-1] * np.outer(X[-1], X[-1])"},
        ),
        Mistake(
            "inverse-returned",
            "This is the inverse of the Hessian. Return H itself.",
            {"return H": "return np.linalg.pinv(H)"},
        ),
    ],
    "newtonsMethod": [
        EXPONENT_SIGN_MISTAKE,
        Mistake(
            "update-sign",
            "The step has the wrong sign. Check the order of h - y against the sign of the step.",
            {"theta - np": "theta + np"},
        ),
        Mistake(
            "gradient-not-averaged",
            "The step is m times too large. H is divided by m, so the gradient must be too.",
            {" / m": ""},
        ),
        Mistake(
            "step-averaged",
            "The step is m times too small. H and the gradient are each divided by m only once.",
            {" / m": " / m / m"},
        ),
        Mistake(
            "gradient-halved",
            "The step is half as large as it should be. The gradient is divided by m, not by 2m.",
            {" / m": " / (2 * m)"},
        ),
        Mistake(
            "gradient-without-sigmoid",
            "The gradient compares the raw scores with y. Use the probabilities.",
            {"(h - y)": "(X @ theta - y)"},
        ),
        Mistake(
            "hessian-unused",
            "This is gradient descent with a learning rate of 1. Apply the inverse of H to the gradient.",
            {NEWTON_STEP: "grad"},
        ),
        Mistake(
            "not-inverted", "The gradient is multiplied by H. It needs the inverse of H.", {NEWTON_STEP: "H @ grad"}
        ),
        Mistake(
            "elementwise-inverse",
            "H is inverted element-wise, as 1 / H and H ** -1 do. Use the matrix inverse.",
            {NEWTON_STEP: "(1 / H) @ grad"},
        ),
        Mistake(
            "diagonal-only",
            "Only the diagonal of H is used. Solve with the whole matrix.",
            {NEWTON_STEP: "grad / np.diag(H)"},
        ),
        Mistake(
            "stale-hessian",
            "H is computed only for the initial theta. It depends on theta, so recompute it in each step.",
            {"m = y.size": "m, initial_theta = y.size, theta", "Hessian(theta": "Hessian(initial_theta"},
        ),
        Mistake(
            "stale-gradient",
            "The gradient is computed only for the initial theta. Recompute h and the gradient in each step.",
            {"m = y.size": "m, initial_theta = y.size, theta", "X @ theta": "X @ initial_theta"},
        ),
        Mistake(
            "same-step-repeated",
            "The first step is repeated. Recompute the gradient and H inside the loop.",
            {"range(num_iters)": "range(1)", NEWTON_STEP: f"num_iters * {NEWTON_STEP}"},
        ),
        Mistake(
            "one-step",
            "Only one step takes effect. Is the return statement inside the loop, or is the new theta never used?",
            {"range(num_iters)": "range(1)"},
        ),
        Mistake("step-missing", "There is one step too few.", {"range(num_iters)": "range(num_iters - 1)"}),
        Mistake("extra-step", "There is one step too many.", {"range(num_iters)": "range(num_iters + 1)"}),
        Mistake(
            "run-to-convergence",
            "This is the minimum itself. Stop after exactly num_iters steps.",
            {"range(num_iters)": "range(12)"},
        ),
        Mistake("start-ignored", ZERO_START_ADVICE, {"m = y.size": "m, theta = y.size, 0 * theta"}),
        Mistake("theta-overwritten", "Each step replaces theta. Subtract it from theta.", {"theta - np": "-np"}),
    ],
    "perceptronEpoch": [
        *EPOCH_MISTAKES,
        Mistake("boundary-to-zero", "A score of exactly 0 must predict 1. A strict comparison gives 0.", {">=": ">"}),
        Mistake(
            "boundary-always-wrong",
            "A score of exactly 0 is always counted as an error. It predicts 1, which is right when the label is 1.",
            {"X[i] @ theta >= 0": "X[i] @ theta > 0 if y[i] else X[i] @ theta >= 0"},
        ),
        Mistake("raw-score-threshold", "The score is compared with 0.5. The threshold is 0.", {">= 0": ">= 0.5"}),
        Mistake(
            "prediction-inverted",
            "Negative scores predict 1. They should predict 0, and all other scores should predict 1.",
            {">=": "<"},
        ),
        Mistake(
            "signed-predictions",
            "The prediction is -1 or 1, but the labels are 0 or 1.",
            {"int(X[i] @ theta >= 0)": "1 if X[i] @ theta >= 0 else -1"},
        ),
        Mistake(
            "signed-label-rule",
            "The step is the label times the example, a rule for labels of -1 and 1. Here it does nothing when the "
            "label is 0.",
            {"(y[i] - h)": "y[i] * (h != y[i])"},
        ),
        Mistake(
            "always-added",
            "A misclassified example is always added. When its label is 0, it must be subtracted.",
            {"(y[i] - h)": "(h != y[i])"},
        ),
        Mistake(
            "step-doubled",
            "Each step is twice as large as it should be, as with labels of -1 and 1.",
            {"alpha": "2 * alpha"},
        ),
        Mistake(
            "raw-score-update",
            "The update uses the raw score, as LMS does. Use the prediction, 0 or 1.",
            {"(y[i] - h)": "(y[i] - X[i] @ theta)"},
        ),
        Mistake(
            "errors-counted-after",
            "The errors are counted with the final theta. Count each error when its example is visited.",
            {"theta, errors": "theta, np.sum((X @ theta >= 0) != y)"},
        ),
        Mistake(
            "errors-counted-before",
            "The errors are counted with the initial theta. Count each error when its example is visited.",
            {"errors = 0": "errors = np.sum((X @ theta >= 0) != y)", "int(h != y[i])": "0"},
        ),
        Mistake("successes-counted", "The correct predictions are counted. Count the incorrect ones.", {"!=": "=="}),
        Mistake(
            "errors-cancel",
            "False positives and false negatives cancel in the count. Each error should add 1.",
            {"int(h != y[i])": "y[i] - h"},
        ),
        Mistake(
            "error-rate",
            "This is the error rate. Return the number of errors.",
            {"theta, errors": "theta, errors / len(y)"},
        ),
    ],
    "softmax": [
        Mistake(
            "overflow",
            "Large scores overflow the exponential. First shift each row so that its largest score is 0.",
            {ROW_MAXIMA: "0"},
        ),
        Mistake(
            "one-shift-for-all",
            "A row whose scores are far below the overall maximum underflows to 0 / 0. Shift each row by its own "
            "maximum.",
            {ROW_MAXIMA: "Z.max()"},
        ),
        Mistake(
            "shift-per-column",
            "Each column is shifted by its own amount, which changes the probabilities. Shift each row.",
            {"max(axis=1": "max(axis=0"},
        ),
        Mistake("wrong-axis", "Each column sums to 1. Each row should sum to 1 instead.", {"axis=1": "axis=0"}),
        Mistake(
            "sum-wrong-axis",
            "The exponentials are divided by the column sums. Divide them by the row sums.",
            {"sum(axis=1": "sum(axis=0"},
        ),
        Mistake(
            "whole-matrix",
            "The whole matrix sums to 1. Each row should sum to 1.",
            {ROW_MAXIMA: "Z.max()", ROW_SUMS: "exponentials.sum()"},
        ),
        Mistake(
            "sum-whole-matrix",
            "The exponentials are divided by the sum of the whole matrix. Divide each row by its own sum.",
            {ROW_SUMS: "exponentials.sum()"},
        ),
        Mistake(
            "rows-misaligned",
            "The per-row values are broadcast along the wrong axis. Keep the maximum and the sum as column vectors; "
            "see keepdims.",
            {", keepdims=True": ""},
        ),
        Mistake(
            "sums-misaligned",
            "The row sums are broadcast along the wrong axis. Keep them as a column vector; see keepdims.",
            {ROW_SUMS: "exponentials.sum(axis=1)"},
        ),
        Mistake("not-normalised", "The exponentials are never divided by their row's sum.", {ROW_SUMS: "1"}),
        Mistake(
            "shift-on-top-only",
            "The numerator is shifted but the denominator is not. Use the same exponentials in both.",
            {ROW_SUMS: "np.exp(Z).sum(axis=1, keepdims=True)"},
        ),
        Mistake(
            "no-exponential",
            "The scores are divided by their sum without being exponentiated.",
            {f"np.exp(Z - {ROW_MAXIMA})": "Z"},
        ),
        Mistake(
            "sigmoid",
            "A sigmoid is applied to each score separately. Softmax normalises each row to sum to 1.",
            "return 1 / (1 + np.exp(-Z))",
        ),
    ],
    "softmaxCost": [
        Mistake("cost-not-averaged", "The losses are summed but never divided by m.", {"(P)) / m": "(P))"}),
        Mistake("cost-halved", "The losses are divided by 2m. Divide by m.", {"(P)) / m": "(P)) / (2 * m)"}),
        Mistake(
            "cost-averaged-over-classes",
            "The mean is over all m times K entries. Divide by m alone.",
            {"(P)) / m": "(P)) / P.size"},
        ),
        Mistake(
            "binary-loss",
            "The two-term loss of logistic regression is added for every class. The softmax loss has a term only for "
            "the true class.",
            {LOG_LIKELIHOOD: "np.sum(Y * np.log(P) + (1 - Y) * np.log(1 - P))"},
        ),
        Mistake(
            "all-classes-charged",
            "The log-probabilities of all the classes are summed. Use only each example's true class.",
            {"Y * np.log": "np.log"},
        ),
        Mistake(
            "labels-crossed",
            "Every row of P is indexed with every example's label. Pair row i only with y[i].",
            {LOG_LIKELIHOOD: "np.sum(np.log(P[:, y]))"},
        ),
        Mistake(
            "predicted-class-charged",
            "The loss uses each row's largest probability. Use the probability of the true class.",
            {LOG_LIKELIHOOD: "np.sum(np.log(P.max(axis=1)))"},
        ),
        Mistake("no-logarithm", "The cost sums the probabilities. It needs their logarithms.", {"np.log(P)": "P"}),
        Mistake("log-base-10", "The logarithm is base 10. Use the natural logarithm.", {"np.log(": "np.log10("}),
        Mistake("log-base-2", "The logarithm is base 2. Use the natural logarithm.", {"np.log(": "np.log2("}),
        Mistake(
            "labels-from-one", "1 is subtracted from each label. The labels already start at 0.", {"[y]": "[y - 1]"}
        ),
        Mistake(
            "labels-not-one-hot",
            "The labels themselves are used as Y. Y has a 1 in the label's column, and 0 elsewhere.",
            {ONE_HOT_LABELS: "y[:, None]"},
        ),
        Mistake(
            "classes-from-labels",
            "K is read from the highest label, but a class may have no example. Count the rows of Theta.",
            {"len(Theta)": "y.max() + 1"},
        ),
        Mistake(
            "classes-from-labels",
            "K is the number of different labels, but a class may have no example. Count the rows of Theta.",
            {"len(Theta)": "len(set(y))"},
        ),
        Mistake(
            "sigmoid",
            "A sigmoid is applied to each score, as in one-vs-all classification. Use softmax.",
            {"softmax(X @ Theta.T)": "1 / (1 + np.exp(-X @ Theta.T))"},
        ),
        Mistake(
            "softmax-over-examples",
            "Softmax is applied across the examples. Pass it one row per example.",
            {"softmax(X @ Theta.T)": "softmax(Theta @ X.T).T"},
        ),
        Mistake("gradient-not-averaged", "The gradient's terms are never divided by m.", {"X / m": "X"}),
        Mistake(
            "gradient-without-softmax",
            "The gradient compares the raw scores with Y. Use the probabilities.",
            {"(P - Y)": "(X @ Theta.T - Y)"},
        ),
        Mistake("gradient-without-labels", "Y is never subtracted from the probabilities.", {"(P - Y)": "P"}),
        Mistake(
            "gradient-true-class-only",
            "Each example contributes only to the gradient row of its own class. It should contribute to every row.",
            {"(P - Y)": "(P * Y - Y)"},
        ),
        Mistake(
            "gradient-unrolled", "The gradient is flattened. Keep the shape of Theta.", {"J, grad": "J, grad.ravel()"}
        ),
    ],
}

"""Known mistakes in the L2 penalty, shared by the references that write it with the same expressions."""

from grader.course.authoring import Mistake

PENALTY_MISTAKES = [
    Mistake(
        "intercept-penalised",
        "The difference is the penalty on theta[0]. Exclude theta[0] from the sum.",
        {"theta[1:] ** 2": "theta ** 2"},
    ),
    Mistake(
        "intercept-penalised",
        "The difference is the penalty on theta[0]. Only the other entries of the gradient are penalised.",
        {"grad[1:] += lambda_ / m * theta[1:]": "grad += lambda_ / m * theta"},
    ),
    Mistake(
        "intercept-not-squared",
        "theta[0] is subtracted from the sum of squares, but the sum contains its square.",
        {"np.sum(theta[1:] ** 2)": "(np.sum(theta ** 2) - theta[0])"},
    ),
    Mistake(
        "penalty-not-averaged",
        "The penalty is m times too large: it is never divided by m.",
        {"lambda_ / (2 * m)": "lambda_ / 2"},
    ),
    Mistake(
        "penalty-not-averaged",
        "The gradient's penalty is m times too large: it is never divided by m.",
        {"lambda_ / m": "lambda_"},
    ),
    Mistake(
        "lambda-ignored",
        "This is the answer without a penalty: the lambda_ term is not implemented yet, or is never added.",
        {"lambda_": "0"},
    ),
    Mistake(
        "penalty-not-halved",
        "The cost's penalty is twice too large. It is divided by 2m, not by m.",
        {"lambda_ / (2 * m)": "lambda_ / m"},
    ),
    Mistake("penalty-not-scaled", "The cost's penalty is never divided by 2m.", {"lambda_ / (2 * m)": "lambda_"}),
    Mistake(
        "penalty-multiplied-by-m",
        "The penalty is multiplied by m. Python evaluates a/2*m as (a/2)*m, so 2m needs parentheses.",
        {"lambda_ / (2 * m)": "lambda_ / 2 * m"},
    ),
    Mistake(
        "penalty-multiplied-by-m",
        "The gradient's penalty is multiplied by m. It should be divided by m.",
        {"lambda_ / m": "lambda_ * m"},
    ),
    Mistake(
        "penalty-averaged-twice",
        "The penalty is divided by m twice. Is it inside the parentheses of the average?",
        {"lambda_ / (2 * m)": "lambda_ / (2 * m * m)"},
    ),
    Mistake(
        "penalty-averaged-twice",
        "The gradient's penalty is divided by m twice. Is it inside the parentheses of the average?",
        {"lambda_ / m": "lambda_ / m / m"},
    ),
    Mistake(
        "penalty-counts-weights",
        "The penalty is divided by the length of theta. m is the number of examples.",
        {"lambda_ / (2 * m)": "lambda_ / (2 * len(theta))", "lambda_ / m": "lambda_ / len(theta)"},
    ),
    Mistake("penalty-without-lambda", "The penalty is there, but is never multiplied by lambda_.", {"lambda_": "1"}),
    Mistake(
        "lambda-squared", "lambda_ is squared in the penalty. Only the weights are squared.", {"lambda_": "lambda_**2"}
    ),
    Mistake(
        "penalty-subtracted",
        "The penalty is subtracted. It should be added, so that large weights cost more.",
        {"lambda_": "-lambda_"},
    ),
    Mistake(
        "weights-not-squared",
        "The cost's penalty sums the weights. It needs their squares.",
        {"np.sum(theta[1:] ** 2)": "np.sum(theta[1:])"},
    ),
    Mistake(
        "weights-doubled",
        "The weights in the penalty are doubled, not squared. The power operator is **.",
        {"np.sum(theta[1:] ** 2)": "np.sum(theta[1:] * 2)"},
    ),
    Mistake(
        "weights-summed-then-squared",
        "The weights are summed and then squared. Square each one first.",
        {"np.sum(theta[1:] ** 2)": "np.sum(theta[1:]) ** 2"},
    ),
    Mistake(
        "penalty-absolute",
        "The penalty sums the absolute values of the weights. It needs their squares.",
        {"np.sum(theta[1:] ** 2)": "np.sum(abs(theta[1:]))"},
    ),
    Mistake(
        "penalty-norm-not-squared",
        "The penalty is the norm of the weights. It needs the norm's square.",
        {"np.sum(theta[1:] ** 2)": "np.linalg.norm(theta[1:])"},
    ),
    Mistake(
        "penalty-mean",
        "The penalty takes the mean of the squared weights. It needs their sum.",
        {"np.sum(theta[1:] ** 2)": "np.mean(theta[1:] ** 2)"},
    ),
    Mistake(
        "penalty-not-summed",
        "There is one cost per weight. Sum the squared weights into one number.",
        {"np.sum(theta[1:] ** 2)": "theta[1:] ** 2"},
    ),
    Mistake(
        "penalty-starts-late",
        "theta[1] is excluded from the penalty too. Python indices start at 0, and only theta[0] should be excluded.",
        {"[1:]": "[2:]"},
    ),
    Mistake(
        "penalty-ends-early",
        "The last weight is excluded from the penalty. A slice or range excludes its stop value.",
        {"[1:]": "[1:-1]"},
    ),
    Mistake(
        "wrong-weight-spared",
        "The last weight is excluded from the penalty. The weight to exclude is theta[0].",
        {"[1:]": "[:-1]"},
    ),
    Mistake(
        "one-weight-penalised", "Only theta[1] is penalised. Every weight after theta[0] should be.", {"[1:]": "[1:2]"}
    ),
    Mistake(
        "only-intercept-penalised",
        "Only theta[0] is penalised. It is the one entry that should not be.",
        {"[1:]": "[:1]"},
    ),
    Mistake(
        "intercept-zeroed",
        "The predictions omit theta[0]. If you zero it for the penalty, do so in a copy of theta.",
        {"m = y.size": "m = y.size; theta[0] = 0"},
    ),
    Mistake(
        "gradient-penalty-halved",
        "The gradient's penalty is divided by 2m. The 2 cancels when the square is differentiated.",
        {"lambda_ / m": "lambda_ / (2 * m)"},
    ),
    Mistake(
        "gradient-penalty-doubled",
        "The gradient's penalty is twice too large. The square's 2 cancels the cost's 1/2.",
        {"lambda_ / m": "2 * lambda_ / m"},
    ),
    Mistake(
        "gradient-penalty-squared",
        "The gradient's penalty uses squared weights. It needs the weights themselves.",
        {"m * theta[1:]": "m * theta[1:] ** 2"},
    ),
    Mistake(
        "gradient-penalty-summed",
        "Every entry gets the sum of the weights. Entry j is penalised by theta[j] alone.",
        {"m * theta[1:]": "m * theta[1:].sum()"},
    ),
    Mistake(
        "gradient-penalty-summed",
        "Every entry gets the sum of the weights. Entry j is penalised by theta[j] alone.",
        {"m * theta[1:]": "m * theta.sum()"},
    ),
    Mistake(
        "gradient-penalty-without-theta",
        "The gradient's penalty is the same for every entry. It should grow with theta[j].",
        {"m * theta[1:]": "m"},
    ),
    Mistake(
        "gradient-penalty-shifted",
        "Each entry is penalised by the weight before its own. Entry j corresponds to theta[j].",
        {"m * theta[1:]": "m * theta[:-1]"},
    ),
    Mistake(
        "gradient-replaced",
        "The penalty replaces the unregularized gradient. It should be added to it.",
        {"grad[1:] +=": "grad[1:] ="},
    ),
    Mistake(
        "intercept-gradient-zero",
        "grad[0] is 0. The intercept has no penalty, but it still has its unregularized gradient.",
        {"grad[1:] += lambda_ / m * theta[1:]": "grad[1:] += lambda_ / m * theta[1:]; grad[0] = 0"},
    ),
    Mistake(
        "intercept-gradient-dropped",
        "grad has no entry for theta[0]. The intercept still has its unregularized gradient.",
        {"J, grad": "J, grad[1:]"},
    ),
]

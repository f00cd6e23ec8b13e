"""Known mistakes in ex3, as edits to the reference."""

from grader.course.authoring import Mistake, ways

SUM_OF_SQUARES = "(penalised_theta @ penalised_theta)"
PENALTY_GRADIENT = "lambda_ / m * penalised_theta"
LOSS_GRADIENT = "(h - y) @ X / m"
X_WITH_INTERCEPT = "np.insert(X, 0, 1, axis=1)"
PREDICTED_CLASSES = "scores.argmax(axis=1)"
HIDDEN_ACTIVATIONS = "np.insert(utils.sigmoid(z2), 0, 1, axis=1)"

COST_MISTAKES = [
    *ways(
        "lambda-ignored",
        "A penalty is not implemented yet, or is never added. Both J and grad need a lambda_ term.",
        {"lambda_": "0"},
        {SUM_OF_SQUARES: "0"},
        {PENALTY_GRADIENT: "0"},
    ),
    *ways(
        "intercept-penalised",
        "The difference is the penalty on theta[0]. Exclude it from both J and grad.",
        {"np.append(0, theta[1:])": "theta"},
        {SUM_OF_SQUARES: "(theta @ theta)"},
        {PENALTY_GRADIENT: "lambda_ / m * theta"},
    ),
    *ways(
        "intercept-zeroed-early",
        "theta[0] is already 0 when the scores are computed. Assigning an array to another variable does not copy "
        "it, so make a copy before you modify it.",
        {"X @ theta": "X[:, 1:] @ theta[1:]"},
    ),
    *ways(
        "penalty-starts-late",
        "theta[1] is excluded from the penalty too. Python indices start at 0, and only theta[0] should be excluded.",
        {"np.append(0, theta[1:])": "np.append([0, 0], theta[2:])"},
        {SUM_OF_SQUARES: "(theta[2:] @ theta[2:])"},
    ),
    *ways(
        "wrong-weight-spared",
        "The penalty excludes the wrong weight. The intercept is the first, theta[0].",
        {"np.append(0, theta[1:])": "np.append(theta[:-1], 0)"},
        {"np.append(0, theta[1:])": "theta * (np.arange(len(theta)) != 1)"},
    ),
    *ways(
        "intercept-not-squared",
        "theta[0] is subtracted from the sum of squares, but the sum contains its square.",
        {SUM_OF_SQUARES: "(theta @ theta - theta[0])"},
    ),
    *ways(
        "penalty-not-squared",
        "The penalty in J is not the sum of the squared weights. Square each weight, add them, and take no root.",
        *(
            {SUM_OF_SQUARES: replacement}
            for replacement in [
                "penalised_theta.sum()",
                "penalised_theta.sum() ** 2",
                "abs(penalised_theta).sum()",
                f"{SUM_OF_SQUARES} ** 0.5",
            ]
        ),
    ),
    *ways(
        "penalty-not-summed",
        "J has an entry per weight: sum the penalty's squares.",
        {SUM_OF_SQUARES: "theta[1:] ** 2"},
    ),
    *ways("penalty-not-halved", "The penalty in J is twice too large: it should be divided by 2m.", {"(2 * m)": "m"}),
    *ways(
        "penalty-times-m",
        "The penalty in J is multiplied by m. Dividing by 2m needs parentheses around the 2 and the m.",
        {"(2 * m)": "2 * m"},
    ),
    *ways(
        "penalty-not-averaged",
        "A penalty is m times too large. In both J and grad it should be divided by the number of examples.",
        {"(2 * m)": "2"},
        {PENALTY_GRADIENT: "lambda_ * penalised_theta"},
        {"(2 * m)": "2", PENALTY_GRADIENT: "lambda_ * penalised_theta"},
    ),
    *ways(
        "penalty-averaged-twice",
        "A penalty is divided by m twice. Check what your parentheses enclose.",
        {"(2 * m)": "(2 * m * m)"},
        {PENALTY_GRADIENT: f"{PENALTY_GRADIENT} / m"},
    ),
    *ways(
        "gradient-penalty-halved",
        "The penalty in grad is half of what it should be. Differentiating the square cancels the 2 in 2m.",
        {PENALTY_GRADIENT: f"{PENALTY_GRADIENT} / 2"},
    ),
    *ways(
        "gradient-penalty-form",
        "In grad, each entry's penalty should be a multiple of its own weight, neither summed nor squared.",
        {PENALTY_GRADIENT: f"{PENALTY_GRADIENT} ** 2"},
        {PENALTY_GRADIENT: f"{PENALTY_GRADIENT}.sum()"},
        {PENALTY_GRADIENT: f"{PENALTY_GRADIENT}.sum() * (penalised_theta != 0)"},
    ),
    *ways(
        "penalty-subtracted",
        "A penalty is subtracted. Large weights must raise the cost: check the signs and parentheses.",
        {"+ lambda_ / (": "- lambda_ / ("},
        {f"+ {PENALTY_GRADIENT}": f"- {PENALTY_GRADIENT}"},
    ),
    *ways(
        "not-averaged",
        "A sum over the examples is never divided by m. Both the losses and their gradient are means.",
        {"losses.mean()": "losses.sum()"},
        {LOSS_GRADIENT: "(h - y) @ X"},
    ),
    *ways("cost-halved", "The losses are divided by 2m. Only the penalty has that 2.", {".mean()": ".mean() / 2"}),
    *ways(
        "loss-sign",
        "A logarithm has the wrong sign. Both are negative numbers, and each must raise the cost.",
        {"- (1 - y)": "+ (1 - y)"},
        {"-y *": "y *"},
        {"losses.mean()": "-losses.mean()"},
    ),
    *ways("wrong-logarithm", "J needs the natural logarithm.", {"np.log(": "np.log10("}, {"np.log(": "np.log2("}),
    *ways(
        "logarithm-brackets",
        "The second term takes the logarithm of h and subtracts that from 1. Subtract first.",
        {"np.log(1 - h)": "(1 - np.log(h))"},
    ),
    *ways(
        "error-reversed",
        "grad uses y minus h, which has the wrong sign. Reverse the subtraction.",
        {"(h - y)": "(y - h)"},
    ),
    *ways("gradient-without-sigmoid", "grad compares y with raw scores, not probabilities.", {"(h -": "(X @ theta -"}),
    *ways(
        "m-is-features",
        "m is set to the number of weights. It should be the number of examples, which are the rows of X.",
        {"len(y)": "len(theta)", "losses.mean()": "losses.sum() / m"},
    ),
    *ways(
        "boolean-labels",
        "NumPy will not negate booleans, and y may hold them. Convert y to numbers first.",
        {"y.astype(float)": "y"},
    ),
]

TRAINING_MISTAKES = [
    Mistake("lambda-ignored", "These weights are trained without a penalty. Pass lambda_ on.", {"lambda_": "0"}),
    *(
        Mistake(
            "lambda-fixed",
            f"The penalty strength is always {fixed_lambda}. Use the lambda_ that is passed in.",
            {"lambda_": fixed_lambda},
        )
        for fixed_lambda in ("0.1", "1")
    ),
    *ways(
        "labels-from-1",
        "Row 0 holds the classifier for class 1, and so on. Classes are numbered from 0 here, and row c is class c.",
        {"return all_theta": "return np.roll(all_theta, -1, axis=0)"},
        {"y == c": "y == c + 1"},
    ),
    *(
        Mistake("class-skipped", f"The {ordinal} row is never trained. Loop over every class from 0.", {"return": edit})
        for ordinal, edit in [("first", "all_theta[0] = 0; return"), ("last", "all_theta[-1] = 0; return")]
    ),
    *ways(
        "rows-shifted",
        "Each classifier is stored one row away from its class. Row c is class c, counting from 0.",
        {"return all_theta": "return np.roll(all_theta, 1, axis=0)"},
        {"y == c": "y == c - 1"},
    ),
    Mistake("labels-inverted", "Each classifier has 0 for its own class and 1 for the rest. Swap them.", {"==": "!="}),
    *(
        Mistake(
            "one-class-only",
            f"Every row is the classifier of the {ordinal} class. Train and store one per class.",
            edit,
        )
        for ordinal, edit in [
            ("first", {"y == c": "y == 0"}),
            ("second", {"y == c": "y == 1"}),
            ("last", {"y == c": "y == num_labels - 1"}),
        ]
    ),
    *(
        Mistake("loop-cut-short", f"Only the {ordinal} row is filled. Check what is indented inside the loop.", edit)
        for ordinal, edit in [
            ("first", {"return": "all_theta[1:] = 0; return"}),
            ("last", {"return": "all_theta[:-1] = 0; return"}),
        ]
    ),
    Mistake("no-intercept", "The intercepts are missing. Put a column of ones in front of X.", {X_WITH_INTERCEPT: "X"}),
    Mistake(
        "ones-last",
        "The column of ones comes after the features. It must come first, where it is excluded from the penalty.",
        {X_WITH_INTERCEPT: "np.column_stack([X, np.ones(len(X))])"},
    ),
    Mistake(
        "intercept-zero",
        "The intercepts stay at 0, as if the first column held zeros. It must hold ones, and theta[0] must be trained.",
        {X_WITH_INTERCEPT: "np.insert(X, 0, 0, axis=1)", "np.append(0,": "np.append(1,"},
    ),
]

PREDICTION_MISTAKES = [
    Mistake(
        "labels-from-1",
        "Every class is 1 too high. Classes are numbered from 0 here.",
        {PREDICTED_CLASSES: f"{PREDICTED_CLASSES} + 1"},
    ),
    Mistake("least-probable", "This is the least probable class. Take the most probable.", {"argmax": "argmin"}),
    Mistake(
        "wrong-axis",
        "This is the best example for each class. Search along the other axis, for the best class of each example.",
        {PREDICTED_CLASSES: "scores.argmax(axis=0)"},
    ),
    Mistake(
        "no-axis",
        "The whole matrix is searched at once. Search each example's row.",
        {PREDICTED_CLASSES: "scores.argmax()"},
    ),
    *(
        Mistake(
            "value-not-position",
            "These are the largest values. A class is the index of the largest value.",
            {PREDICTED_CLASSES: replacement},
        )
        for replacement in ("scores.max(axis=1)", "utils.sigmoid(scores).max(axis=1)")
    ),
    *(
        Mistake(
            "no-class-chosen",
            "This has a value for every class. Choose one class per example.",
            {PREDICTED_CLASSES: replacement},
        )
        for replacement in ("scores", "utils.sigmoid(scores)", "scores >= 0")
    ),
    Mistake(
        "thresholded",
        "The probabilities are rounded to 0 and 1 before they are compared, which loses their order. Compare them "
        "as they are.",
        {PREDICTED_CLASSES: "(scores >= 0).argmax(axis=1)"},
    ),
    Mistake(
        "needs-majority",
        "An example gets class 0 when no probability is above 0.5, so that no score is above 0. The best class "
        "wins even then: check the initial value of your search for the maximum.",
        {PREDICTED_CLASSES: f"{PREDICTED_CLASSES} * (scores.max(axis=1) > 0)"},
    ),
    Mistake(
        "input-bias-missing",
        "The first column of weights has no effect. It multiplies a column of ones, in front of X.",
        {X_WITH_INTERCEPT: "np.insert(X, 0, 0, axis=1)"},
    ),
    Mistake(
        "ones-last",
        "The column of ones comes after X. The bias is the first weight, so the ones must come first.",
        {X_WITH_INTERCEPT: "np.column_stack([X, np.ones(len(X))])"},
    ),
]

NETWORK_MISTAKES = [
    Mistake(
        "bias-through-sigmoid",
        "The hidden layer's bias unit goes through the sigmoid, and so is not 1. Add it after the sigmoid.",
        {HIDDEN_ACTIVATIONS: "utils.sigmoid(np.insert(z2, 0, 1, axis=1))"},
    ),
    Mistake("hidden-sigmoid-missing", "The hidden units skip the sigmoid.", {"utils.sigmoid(z2)": "z2"}),
    Mistake(
        "hidden-sigmoid-twice",
        "The hidden units go through the sigmoid twice.",
        {"utils.sigmoid(z2)": "utils.sigmoid(utils.sigmoid(z2))"},
    ),
    Mistake(
        "hidden-rounded", "The hidden units are rounded to 0 or 1. Keep them as they are.", {"(z2)": "(z2).round()"}
    ),
    Mistake(
        "hidden-bias-missing",
        "The first column of Theta2 has no effect. The hidden layer needs a bias unit of 1 in front.",
        {"(z2), 0, 1": "(z2), 0, 0"},
    ),
    Mistake("biases-missing", "Neither layer uses its biases. Each needs a 1 in front.", {", 0, 1,": ", 0, 0,"}),
    *(
        Mistake("ones-last", "A bias unit comes after the other units. In both layers it must come first.", edits)
        for edits in ({"(z2), 0,": "(z2), len(Theta1),"}, {"(z2), 0,": "(z2), len(Theta1),", "(X, 0,": "(X, len(X.T),"})
    ),
    Mistake(
        "hidden-layer-chosen",
        "This picks a hidden unit. Go on to the output layer.",
        {PREDICTED_CLASSES: "z2.argmax(axis=1)"},
    ),
]

MISTAKES = {
    "lrCostFunction": COST_MISTAKES,
    "oneVsAll": TRAINING_MISTAKES,
    "predictOneVsAll": PREDICTION_MISTAKES,
    "predict": PREDICTION_MISTAKES + NETWORK_MISTAKES,
}

"""Known mistakes in ex4, as edits to the reference."""

from grader.course.authoring import ways

TARGETS = "np.eye(num_labels)[y]"
SIGMOID_DERIVATIVE = "sigmoidGradient(z2)"
HIDDEN_ACTIVATIONS = "np.hstack([np.ones((m, 1)), utils.sigmoid(z2)])"
LOSSES = "-T * np.log(h) - (1 - T) * np.log(1 - h)"
SQUARED_WEIGHT_SUM = "np.sum(W1**2) + np.sum(W2**2)"
PENALTY_GRADIENT = "lambda_ / m * W"
PENALTY_MASK = "np.arange(Theta.shape[1]) > 0"
COLUMN_MAJOR_RESHAPE = {
    "_size + 1)\n    Theta2": "_size + 1, order='F')\n    Theta2",
    "hidden_layer_size + 1)": "-1, order='F')",
}
COLUMN_MAJOR_UNROLL = {"(grad1, grad2)": "(grad1.T, grad2.T)"}

FORWARD_PASS_MISTAKES = [
    *ways(
        "classes-counted-from-y",
        "The number of classes is read from y, where some may be absent. Use num_labels.",
        {TARGETS: "np.eye(y.max() + 1)[y]"},
        {TARGETS: "np.eye(len(np.unique(y)))[y]"},
        {TARGETS: "1.0 * (y[:, None] == np.unique(y))"},
    ),
    *ways(
        "labels-from-1",
        "The 1 in each target is one index too low, as if labels began at 1. They start at 0 here.",
        {"[y]": "[y - 1]"},
        {TARGETS: "1.0 * (y[:, None] == np.arange(1, num_labels + 1))"},
    ),
    *ways(
        "labels-not-one-hot",
        "The outputs are compared with the label itself. Turn each label into a row of zeros with a single 1.",
        {TARGETS: "y[:, None]"},
        {"h - T": "h - y[:, None]"},
    ),
    *ways(
        "targets-filled-by-column",
        "Whole columns of the targets are set to 1. Each example's row gets one 1, so index by row and label together.",
        {TARGETS: "np.isin(np.arange(num_labels), y) * np.ones((m, 1))"},
    ),
    *ways(
        "column-major",
        "Weights are reshaped or unrolled column by column, as in Octave. Here nn_params and grad go row by row.",
        COLUMN_MAJOR_RESHAPE | COLUMN_MAJOR_UNROLL,
        COLUMN_MAJOR_UNROLL,
    ),
    *ways(
        "bias-through-sigmoid",
        "The hidden layer's bias unit goes through the sigmoid, and so is not 1. Add it after the sigmoid.",
        {HIDDEN_ACTIVATIONS: "utils.sigmoid(np.hstack([np.ones((m, 1)), z2]))"},
    ),
    *ways(
        "bias-missing",
        "A layer's biases have no effect. Put a 1 in front of both the inputs and the hidden units, and if you zero a "
        "bias column for the penalty, do it in a copy.",
        {"np.ones((m, 1)), X": "np.zeros((m, 1)), X"},
        {"np.ones((m, 1)), utils": "np.zeros((m, 1)), utils"},
        {"np.ones(": "np.zeros("},
    ),
    *ways(
        "ones-last",
        "A bias unit comes after the other units. The bias is the first weight, so its 1 must come first.",
        {"np.ones((m, 1)), X": "X, np.ones((m, 1))"},
        {"np.ones((m, 1)), utils.sigmoid(z2)": "utils.sigmoid(z2), np.ones((m, 1))"},
        {"np.hstack([": "np.hstack(list(reversed([", "X])": "X])))", "(z2)])": "(z2)])))"},
    ),
    *ways("hidden-sigmoid-missing", "The hidden units skip the sigmoid.", {"utils.sigmoid(z2)": "z2"}),
    *ways("cost-not-averaged", "The examples' losses are never divided by m.", {"h)) / m": "h))"}),
    *ways("cost-halved", "The losses are divided by 2m. Only the penalty has that 2.", {"h)) / m": "h)) / m / 2"}),
    *ways(
        "mean-over-classes",
        "The losses are averaged over the classes too. Sum over the classes, and average only over the examples.",
        {"h)) / m": "h)) / h.size"},
    ),
    *ways(
        "one-term-only",
        "Only the output of the true class counts. Every other output adds a loss too, as its target is 0.",
        {LOSSES: "-T * np.log(h)"},
    ),
    *ways(
        "loss-sign",
        "One of the two logarithms has the wrong sign. Both are negative numbers, and each must raise the cost.",
        {"- (1 - T)": "+ (1 - T)"},
        {"(-T *": "(T *"},
    ),
    *ways(
        "matrix-product-in-cost",
        "A matrix product pairs targets with outputs that are not their own. Multiply element-wise, then sum.",
        {LOSSES: "-T.T @ np.log(h) - (1 - T).T @ np.log(1 - h)"},
        {LOSSES: "-T @ np.log(h).T - (1 - T) @ np.log(1 - h).T"},
    ),
    *ways("squared-error", "This is a squared error. Use the docstring's log loss.", {LOSSES: "(h - T) ** 2 / 2"}),
    *ways("wrong-logarithm", "J needs the natural logarithm.", {"np.log(": "np.log10("}, {"np.log(": "np.log2("}),
]

BACKPROPAGATION_MISTAKES = [
    *ways(
        "wrong-column-dropped",
        "Backpropagation drops the last column of Theta2. Leave out the first column, which holds the biases.",
        {"Theta2[:, 1:]": "Theta2[:, :-1]"},
    ),
    *ways(
        "slope-of-activation",
        "sigmoidGradient is given the hidden units' outputs. It applies the sigmoid itself, so it needs their inputs.",
        {SIGMOID_DERIVATIVE: "sigmoidGradient(a2[:, 1:])"},
    ),
    *ways(
        "slope-missing",
        "The hidden errors are not multiplied by the sigmoid's derivative at z2. Use sigmoidGradient there.",
        *({SIGMOID_DERIVATIVE: replacement} for replacement in ("1", "a2[:, 1:]", "z2 * (1 - z2)")),
    ),
    *ways(
        "output-slope",
        "The output errors are multiplied by the sigmoid's derivative. With the log loss, that factor cancels.",
        {"h - T": "(h - T) * sigmoidGradient(z3)"},
    ),
    *ways("error-reversed", "The output error is target minus output. Reverse it.", {"h - T": "T - h"}),
    *ways("error-without-sigmoid", "The output error is computed before the last sigmoid.", {"h - T": "z3 - T"}),
    *ways(
        "gradient-not-averaged",
        "The examples' gradients are summed, but for one matrix or both they are never divided by m.",
        {"a1 / m": "a1", "a2 / m": "a2"},
        {"a1 / m": "a1"},
        {"a2 / m": "a2"},
    ),
    *ways(
        "last-example-only",
        "Only the last example contributes to the gradient. Add to the running totals, inside the loop.",
        {"d2.T @ a1": "np.outer(d2[-1], a1[-1])", "d3.T @ a2": "np.outer(d3[-1], a2[-1])"},
    ),
    *ways("gradients-swapped", "grad has Theta2's entries first. Start with Theta1's.", {"1, grad2)": "2, grad1)"}),
    *ways(
        "bias-gradient-missing",
        "The biases' entries of grad are 0. The biases have no penalty, but they still have a gradient.",
        {"(grad1, grad2)": "(grad1 * (W1 != 0), grad2 * (W2 != 0))"},
    ),
    *ways(
        "layer-gradient-missing",
        "One matrix's entries of grad are all 0. Check that both gradients are computed and returned.",
        {"(grad1, grad2)": "(0 * grad1, grad2)"},
        {"(grad1, grad2)": "(grad1, 0 * grad2)"},
    ),
]

REGULARIZATION_MISTAKES = [
    *ways(
        "lambda-ignored",
        "This is the result without a penalty: its lambda_ term is not written yet, or is never added.",
        {SQUARED_WEIGHT_SUM: "0"},
        {PENALTY_GRADIENT: "0 * W"},
    ),
    *ways(
        "bias-penalised",
        "Biases are penalised too. Leave out the first column of both matrices.",
        {PENALTY_MASK: "True"},
        {"W1**2": "Theta1**2", "* W1": "* Theta1"},
        {"W2**2": "Theta2**2", "* W2": "* Theta2"},
    ),
    *ways(
        "wrong-weights-spared",
        "The penalty leaves out the wrong weights. It must exclude the first column of each matrix, and nothing else.",
        {PENALTY_MASK: "np.arange(len(Theta))[:, None] > 0"},
        {PENALTY_MASK: "np.arange(Theta.shape[1]) > 1"},
        {PENALTY_MASK: "np.arange(Theta.shape[1])[::-1] > 0"},
        {PENALTY_MASK: f"({PENALTY_MASK}) * (np.arange(len(Theta))[:, None] > 0)"},
        {PENALTY_MASK: "np.arange(Theta.size).reshape(Theta.shape) > 0"},
    ),
    *ways(
        "one-layer-penalised",
        "Only one of the two matrices is penalised. Penalise both.",
        {"W1**2": "0", "* W1": "* 0"},
        {"W2**2": "0", "* W2": "* 0"},
    ),
    *ways(
        "penalty-brackets",
        "Only Theta1's squares are scaled by lambda_ / (2m). Put parentheses around both sums.",
        {f"({SQUARED_WEIGHT_SUM})": SQUARED_WEIGHT_SUM},
    ),
    *ways(
        "penalty-not-squared",
        "The penalty is not the sum of the squared weights. Square each weight first, then sum, with no square root.",
        {"**2": ""},
        {"**2)": ")**2"},
        {"**2)": "**2)**0.5"},
    ),
    *ways("penalty-not-halved", "The penalty is twice the expected value. It must be divided by 2m.", {"(2 * m)": "m"}),
    *ways("penalty-times-m", "The penalty is multiplied by m. Put parentheses around 2m.", {"(2 * m)": "2 * m"}),
    *ways(
        "penalty-not-averaged",
        "The penalty is never divided by m.",
        {"(2 * m)": "2"},
        {PENALTY_GRADIENT: "lambda_ * W"},
    ),
    *ways(
        "penalty-averaged-twice",
        "The penalty is divided by m twice. Check what your parentheses enclose.",
        {"(2 * m)": "(2 * m * m)"},
        {PENALTY_GRADIENT: "lambda_ / m / m * W"},
    ),
    *ways(
        "penalty-subtracted",
        "The penalty is subtracted. Large weights must raise the cost.",
        {"+ lambda_": "- lambda_"},
    ),
    *ways(
        "gradient-penalty-halved",
        "The penalty in grad is half the expected value. Differentiating the square cancels the 2 in 2m.",
        {PENALTY_GRADIENT: "lambda_ / (2 * m) * W"},
    ),
    *ways(
        "gradient-penalty-form",
        "In grad, each entry's penalty is a multiple of its own weight, not of a square, a sum or the gradient.",
        {"* W1": "* W1**2", "* W2": "* W2**2"},
        {"* W1": "* W1.sum() * (W1 != 0)", "* W2": "* W2.sum() * (W2 != 0)"},
        {"* W1": "* (d2.T @ a1 / m) * (W1 != 0)", "* W2": "* (d3.T @ a2 / m) * (W2 != 0)"},
    ),
    *ways(
        "penalty-replaces-gradient",
        "Outside the bias columns grad holds only the penalty. Add it to what backpropagation gives.",
        {"a1 / m": "a1 / m * (W1 == 0)", "a2 / m": "a2 / m * (W2 == 0)"},
    ),
]

MISTAKES = {
    "sigmoidGradient": [
        *ways("sigmoid-missing", "The formula is applied to z itself. Apply the sigmoid first.", "return z * (1 - z)"),
        *ways(
            "sigmoid-returned",
            "This is the sigmoid itself, not its derivative.",
            {"activation * (1 - activation)": "activation"},
        ),
        *ways("sigmoid-twice", "The sigmoid is applied twice.", {"(z)": "(utils.sigmoid(z))"}),
        *ways(
            "second-factor",
            "The second factor is wrong. It should be 1 minus the sigmoid of z.",
            *(
                {"(1 - activation)": replacement}
                for replacement in ("utils.sigmoid(1 - z)", "(1 - z)", "(1 + activation)", "1 / (1 - activation)")
            ),
        ),
        *ways("matrix-product", "This is a matrix product. Multiply element-wise.", {"*": "@"}),
    ],
    "nnCostFunction": FORWARD_PASS_MISTAKES + BACKPROPAGATION_MISTAKES + REGULARIZATION_MISTAKES,
}

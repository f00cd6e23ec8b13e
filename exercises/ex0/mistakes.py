"""Known mistakes in ex0, as edits to the reference."""

from grader.course.authoring import Mistake

DIMENSION_RULE = "columnsA == rowsB"
PRODUCT_SHAPE = "(rowsA, columnsB)"
FACE_VALUES = "np.arange(1, sides + 1)"
THROW_COUNTS = "np.arange(1, m + 1)[:, None]"
WEIGHTED_SUM = "theta[0] + X @ theta[1:]"
HIDDEN_ACTIVATION = "1 / (1 + np.exp(-z1))"
OUTPUT_ACTIVATION = "1 / (1 + np.exp(-z2))"
TRUNCATION_ADVICE = "are truncated, as happens when they are stored in an integer array. Store them as floats."
ROUNDING_ADVICE = "The outputs are rounded to 0 or 1. Return them as the sigmoid gives them."

MISTAKES = {
    "scaleMatrix": [
        Mistake("added", "c is added to each entry. It should multiply each entry.", {"c * A": "c + A"}),
        Mistake("divided", "Each entry is divided by c. It should be multiplied by c.", {"c * A": "A / c"}),
        Mistake(
            "unchanged", "This is A unchanged: the scaled entries are never stored, or never returned.", {"c * A": "A"}
        ),
        Mistake(
            "integer-result",
            f"When A holds integers, the products {TRUNCATION_ADVICE}",
            {"c * A": "(c * A).astype(A.dtype)"},
        ),
        Mistake("always-integer", f"The products {TRUNCATION_ADVICE}", {"c * A": "(c * A).astype(int)"}),
        Mistake(
            "diagonal-only",
            "Only the diagonal is scaled. Every entry should be.",
            {"c * A": "np.where(np.eye(*A.shape), c * A, A)"},
        ),
        Mistake(
            "first-row-only",
            "Only the first row is scaled. Is the return statement inside the loop over the rows?",
            {"c * A": "np.vstack([c * A[:1], A[1:]])"},
        ),
    ],
    "dotProduct": [
        Mistake("not-summed", "These are the products of the pairs. Sum them into one number.", "return u * v"),
        Mistake(
            "outer-product",
            "Every entry of u is multiplied by every entry of v. Pair only those at the same index, and sum the "
            "products.",
            "return np.outer(u, v)",
        ),
        Mistake(
            "all-pairs",
            "This is the sum of u times the sum of v, which pairs every entry with every other. Pair only those at "
            "the same index: one loop is enough.",
            "return u.sum() * v.sum()",
        ),
        Mistake("added", "The pairs are added. Multiply each pair, and then add the products.", {"u * v": "u + v"}),
        Mistake("averaged", "This is the mean of the products. The dot product is their sum.", {"np.sum": "np.mean"}),
        Mistake(
            "last-term-only",
            "This is the last product alone. Add each product to the total, instead of overwriting the total.",
            "return u[-1] * v[-1]",
        ),
        Mistake(
            "first-term-only",
            "This is the first product alone. Is the return statement inside the loop?",
            "return u[0] * v[0]",
        ),
        Mistake("first-term-skipped", "The first pair is omitted. Python indices start at 0.", "return u[1:] @ v[1:]"),
        Mistake(
            "last-term-skipped", "The last pair is omitted. range(n) already stops at n - 1.", "return u[:-1] @ v[:-1]"
        ),
        Mistake("one-vector", "u is multiplied by itself, and v is never used.", {"u * v": "u * u"}),
        Mistake("one-vector", "v is multiplied by itself, and u is never used.", {"u * v": "v * v"}),
    ],
    "productShape": [
        Mistake(
            "rule-not-checked",
            "A shape is returned even when the product does not exist. Compare the inner sizes first.",
            {DIMENSION_RULE: "True"},
        ),
        Mistake(
            "outer-sizes-compared",
            "The rows of A are compared with the columns of B. Those may differ: it is the two inner sizes that must "
            "agree.",
            {DIMENSION_RULE: "rowsA == columnsB"},
        ),
        Mistake(
            "reversed-product",
            "This is the shape of BA. The order of a matrix product matters.",
            {DIMENSION_RULE: "rowsA == columnsB", PRODUCT_SHAPE: "(rowsB, columnsA)"},
        ),
        Mistake(
            "equal-shapes-required",
            "The two shapes are required to be equal. That is the rule for a sum; a product needs only the inner "
            "sizes to agree.",
            {DIMENSION_RULE: "shapeA == shapeB"},
        ),
        Mistake(
            "rows-compared",
            "The rows of A are compared with the rows of B. A shape is (rows, columns), and it is A's columns that "
            "count.",
            {DIMENSION_RULE: "rowsA == rowsB"},
        ),
        Mistake(
            "columns-compared",
            "The columns of A are compared with the columns of B. A shape is (rows, columns), and it is B's rows that "
            "count.",
            {DIMENSION_RULE: "columnsA == columnsB"},
        ),
        Mistake(
            "both-pairs-required",
            "The outer sizes are required to agree too. Only the inner ones must.",
            {DIMENSION_RULE: f"{DIMENSION_RULE} and rowsA == columnsB"},
        ),
        Mistake(
            "either-order",
            "A pair is accepted when only BA exists. The question is about AB alone.",
            {DIMENSION_RULE: f"{DIMENSION_RULE} or rowsA == columnsB"},
        ),
        Mistake(
            "size-one-stretched",
            "An inner size of 1 is allowed to match any size. Broadcasting does that in element-wise operations, but "
            "a matrix product has no such exception.",
            {DIMENSION_RULE: f"{DIMENSION_RULE} or 1 in (columnsA, rowsB)"},
        ),
        Mistake("rule-inverted", "The two outcomes are swapped: (0, 0) is for inner sizes that differ.", {"==": "!="}),
        Mistake(
            "inner-sizes-returned",
            "These are the inner sizes, which vanish in the sum. The outer ones remain.",
            {PRODUCT_SHAPE: "(columnsA, rowsB)"},
        ),
        Mistake(
            "shape-reversed", "The sizes are right but swapped. Rows come first.", {PRODUCT_SHAPE: "(columnsB, rowsA)"}
        ),
        Mistake(
            "shape-of-a", "This is the shape of A. The product takes its columns from B.", {PRODUCT_SHAPE: "shapeA"}
        ),
        Mistake("shape-of-b", "This is the shape of B. The product takes its rows from A.", {PRODUCT_SHAPE: "shapeB"}),
        Mistake(
            "none-returned", "Nothing is returned when there is no product. Return (0, 0) then.", {"(0, 0)": "None"}
        ),
        Mistake(
            "boolean-returned",
            "This says whether the product exists. Return its shape, or (0, 0).",
            "return shapeA[1] == shapeB[0]",
        ),
    ],
    "matrixProduct": [
        Mistake(
            "elementwise",
            "In NumPy, * multiplies element-wise. A matrix product pairs each row of A with each column of B, and "
            "sums the products.",
            {"A @ B": "A * B"},
        ),
        Mistake("reversed-product", "This is BA. Take the rows from A and the columns from B.", {"A @ B": "B @ A"}),
        Mistake(
            "rows-of-b", "The rows of A are paired with the rows of B. They need its columns.", {"A @ B": "A @ B.T"}
        ),
        Mistake(
            "columns-of-a",
            "The columns of B are paired with the columns of A. They need its rows.",
            {"A @ B": "A.T @ B"},
        ),
        Mistake(
            "last-term-only",
            "Each entry holds only the last term of its sum. Add each term to the total, instead of overwriting the "
            "total.",
            {"A @ B": "A[:, -1:] @ B[-1:]"},
        ),
        Mistake(
            "first-term-skipped",
            "Each sum omits its first term. Python indices start at 0.",
            {"A @ B": "A[:, 1:] @ B[1:]"},
        ),
        Mistake(
            "last-term-skipped",
            "Each sum omits its last term. range(n) already stops at n - 1.",
            {"A @ B": "A[:, :-1] @ B[:-1]"},
        ),
        Mistake(
            "total-not-reset",
            "Each entry includes all the entries before it. Reset the total to 0 for every entry.",
            {"A @ B": "np.cumsum(A @ B).reshape(len(A), -1)"},
        ),
        Mistake(
            "total-not-reset",
            "Each entry includes those to its left. Reset the total to 0 for every entry, not just for every row.",
            {"A @ B": "np.cumsum(A @ B, axis=1)"},
        ),
        Mistake(
            "shared-rows",
            "Every row is the sum of all the rows. Multiplying a list of lists repeats a reference to the same row; "
            "create a new list for each row.",
            {"A @ B": "[(A @ B).sum(axis=0)] * len(A)"},
        ),
        Mistake(
            "shared-rows",
            "Every row is the last row. Multiplying a list of lists repeats a reference to the same row; create a new "
            "list for each row.",
            {"A @ B": "[A[-1] @ B] * len(A)"},
        ),
        Mistake(
            "first-row-only",
            "Only the first row is filled in. Is the return statement inside the loop over the rows?",
            {"A @ B": "A @ B * (np.arange(len(A)) == 0)[:, None]"},
        ),
        Mistake(
            "added",
            "The entries of a row and a column are added in pairs. Multiply each pair, and then add.",
            {"A @ B": "A.sum(axis=1)[:, None] + B.sum(axis=0)"},
        ),
        Mistake("integer-result", f"The entries {TRUNCATION_ADVICE}", {"A @ B": "(A @ B).astype(int)"}),
    ],
    "matrixTrace": [
        Mistake(
            "whole-matrix", "Every entry is added. Only those whose row equals their column count.", {"np.diag(A)": "A"}
        ),
        Mistake(
            "other-diagonal",
            "This diagonal starts at the top right. The main one starts at the top left.",
            {"(A)": "(A[::-1])"},
        ),
        Mistake("not-summed", "This is the diagonal itself. Sum it into one number.", "return np.diag(A)"),
        Mistake("multiplied", "The diagonal's entries are multiplied. Add them.", {"np.sum": "np.prod"}),
        Mistake("averaged", "This is the mean of the diagonal. The trace is its sum.", {"np.sum": "np.mean"}),
        Mistake("determinant", "This is the determinant. The trace is just a sum.", "return np.linalg.det(A)"),
        Mistake("first-term-skipped", "The top left entry is omitted. Python indices start at 0.", {"(A)": "(A)[1:]"}),
        Mistake(
            "last-term-skipped",
            "The bottom right entry is omitted. range(n) already stops at n - 1.",
            {"(A)": "(A)[:-1]"},
        ),
        Mistake(
            "last-term-only",
            "This is the last entry alone. Add each entry to the total, instead of overwriting the total.",
            "return A[-1, -1]",
        ),
        Mistake(
            "first-term-only",
            "This is the first entry alone. Is the return statement inside the loop?",
            "return A[0, 0]",
        ),
        Mistake("rows-added", "Whole rows are added. A single entry needs two indices.", "return A.sum(axis=0)"),
    ],
    "runningFrequencies": [
        Mistake(
            "counts-returned",
            "These are the counts. Divide each row by the number of throws so far.",
            {THROW_COUNTS: "1"},
        ),
        Mistake(
            "divided-by-all-throws",
            "Every row is divided by the final number of throws. Divide each by the number so far, so that it sums to "
            "1.",
            {THROW_COUNTS: "m"},
        ),
        Mistake(
            "divided-by-sides",
            "The counts are divided by the number of faces. Divide by the throws so far.",
            {THROW_COUNTS: "sides"},
        ),
        Mistake(
            "divisor-too-small",
            "Row i is divided by i, but it covers i + 1 throws.",
            {THROW_COUNTS: "np.arange(m)[:, None]"},
        ),
        Mistake(
            "divisor-too-large",
            "Each row is divided by one more than the number of throws so far.",
            {THROW_COUNTS: "np.arange(2, m + 2)[:, None]"},
        ),
        Mistake(
            "percentages", "These are percentages. Return fractions between 0 and 1.", {"counts /": "100 * counts /"}
        ),
        Mistake(
            "final-row-only",
            "These are the frequencies after the last throw. Keep a row for every throw.",
            {"return F": "return F[-1]"},
        ),
        Mistake(
            "final-row-repeated",
            "Every row holds the frequencies after the last throw. Row i should see only the first i + 1 throws, and "
            "must not be changed by later ones.",
            {"return F": "return [F[-1]] * m"},
        ),
        Mistake(
            "final-counts",
            "Every row starts from the counts of all the throws. Row i should count only the first i + 1.",
            {"counts /": "counts[-1] /"},
        ),
        Mistake(
            "not-accumulated",
            "Each row counts its own throw alone. Accumulate the counts from the previous row.",
            {"np.cumsum(one_hot, axis=0)": "one_hot"},
        ),
        Mistake(
            "wrong-axis",
            "The cumulative sum is taken across the faces. It should be taken across the throws.",
            {"axis=0": "axis=1"},
        ),
        Mistake(
            "current-throw-left-out",
            "Row i counts only the throws before throw i. Count that one too: a slice excludes its stop index.",
            {"counts /": "(counts - one_hot) /"},
        ),
        Mistake(
            "faces-from-zero",
            "Each face is counted one column too far right. The face 1 belongs in column 0.",
            {FACE_VALUES: "np.arange(sides)"},
        ),
        Mistake(
            "faces-from-zero",
            "The face is used as the column index, so the highest one is out of range. The face 1 belongs in column 0.",
            {f"throws[:, None] == {FACE_VALUES}": "np.eye(sides)[throws]"},
        ),
        Mistake(
            "column-for-zero",
            "There is an extra first column, for a face 0 that the die does not have.",
            {FACE_VALUES: "np.arange(sides + 1)"},
        ),
        Mistake(
            "last-face-missing",
            "The highest face has no column. A range excludes its stop value.",
            {FACE_VALUES: "np.arange(1, sides)"},
        ),
        Mistake("six-sides", "The die is assumed to have 6 faces. Use sides.", {"sides": "6"}),
        Mistake(
            "sides-from-throws",
            "The columns stop at the highest face thrown. Take their number from sides.",
            {"sides": "throws.max()"},
        ),
        Mistake(
            "unseen-faces-dropped",
            "Only faces that occurred have a column. The others need one too, of zeros.",
            {FACE_VALUES: "np.unique(throws)"},
        ),
        Mistake(
            "integer-result",
            "The fractions are rounded down to 0 or 1. Divide with /, and store them as floats.",
            {"counts /": "counts //"},
        ),
    ],
    "neuron": [
        Mistake("no-sigmoid", "These are the sums z. Pass them through the sigmoid.", {"return a": "return z"}),
        Mistake("bias-missing", "The bias, theta[0], is never added.", {"theta[0] + ": ""}),
        Mistake(
            "bias-last",
            "The last entry of theta is used as the bias. The bias comes first.",
            {WEIGHTED_SUM: "theta[-1] + X @ theta[:-1]"},
        ),
        Mistake("bias-subtracted", "The bias is subtracted. It should be added.", {"theta[0]": "-theta[0]"}),
        Mistake("bias-is-one", "1 is added in place of the bias, theta[0].", {"theta[0]": "1"}),
        Mistake(
            "bias-repeated",
            "The bias is added once for each input. Add it once for each example.",
            {"theta[0]": "theta[0] * X.shape[1]"},
        ),
        Mistake(
            "bias-outside",
            "The bias is added after the sigmoid. It is part of z.",
            {"theta[0] + ": "", "return a": "return a + theta[0]"},
        ),
        Mistake(
            "weights-shifted",
            "Each input gets the weight before its own. The first input's is theta[1].",
            {"theta[1:]": "theta[:-1]"},
        ),
        Mistake(
            "not-summed",
            "Each input gives an output of its own. Sum an example's weighted inputs first.",
            {"X @": "X *"},
        ),
        Mistake("exponent-sign", "The exponent is missing its minus sign.", {"(-z)": "(z)"}),
        Mistake(
            "missing-brackets",
            "Only the 1 is in the denominator. The whole sum needs parentheses.",
            {"(1 + np.exp(-z))": "1 + np.exp(-z)"},
        ),
        Mistake("denominator-sign", "The exponential is subtracted from 1. Add it.", {"1 + np": "1 - np"}),
        Mistake("rounded", ROUNDING_ADVICE, {"return a": "return z >= 0"}),
    ],
    # Incorrect weights rarely equal these exactly, so checks.py describes what any other weights compute.
    "andWeights": [
        Mistake("bias-too-high", "One input alone outweighs the bias. It should take both.", "return [-10, 20, 20]"),
        Mistake("bias-last", "These would work with the bias last. It comes first.", "return [20, 20, -30]"),
        Mistake("bias-missing", "These are two numbers. The bias is a third, and comes first.", "return [1, 1]"),
    ],
    "orWeights": [
        Mistake("bias-too-low", "It takes both inputs to outweigh the bias. One should do.", "return [-30, 20, 20]"),
        Mistake("bias-zero", "With a bias of 0, inputs of 0 give exactly 0.5, which is read as 1.", "return [0, 1, 1]"),
    ],
    "notWeights": [
        Mistake("not-inverted", "The output follows x. It should fall when x rises.", "return [-10, 20]"),
        Mistake("on-the-boundary", "The weight only cancels the bias. It must outweigh it.", "return [1, -1]"),
    ],
    "forwardPropagate": [
        Mistake("hidden-bias-missing", "The hidden neurons' biases are never added.", {"Theta1[:, 0] + ": ""}),
        Mistake("output-bias-missing", "The output neurons' biases are never added.", {"Theta2[:, 0] + ": ""}),
        Mistake(
            "bias-missing",
            "Neither layer adds its biases, which are the first column of each matrix.",
            {"Theta1[:, 0] + ": "", "Theta2[:, 0] + ": ""},
        ),
        Mistake(
            "bias-last",
            "The last column of each matrix is used as the biases. They are the first column.",
            {"[:, 0]": "[:, -1]", "[:, 1:]": "[:, :-1]"},
        ),
        Mistake(
            "output-bias-last",
            "The last column of Theta2 is used as the biases. They are the first column.",
            {"Theta2[:, 0]": "Theta2[:, -1]", "Theta2[:, 1:]": "Theta2[:, :-1]"},
        ),
        Mistake(
            "bias-through-sigmoid",
            "The output layer's bias input of 1 goes through the sigmoid. Prepend it after the sigmoid.",
            {"Theta2[:, 0]": "Theta2[:, 0] / (1 + np.exp(-1))"},
        ),
        Mistake(
            "hidden-sigmoid-missing",
            "The hidden layer passes on its sums without the sigmoid.",
            {HIDDEN_ACTIVATION: "z1"},
        ),
        Mistake(
            "output-sigmoid-missing",
            "These are the output layer's sums, before the sigmoid.",
            {OUTPUT_ACTIVATION: "z2"},
        ),
        Mistake("no-sigmoid", "Neither layer applies the sigmoid.", {HIDDEN_ACTIVATION: "z1", OUTPUT_ACTIVATION: "z2"}),
        Mistake("exponent-sign", "The sigmoid's exponent is missing its minus sign.", {"(-z": "(z"}),
        Mistake(
            "hidden-rounded",
            "The hidden outputs are rounded to 0 or 1. Pass them on as they are.",
            {HIDDEN_ACTIVATION: "z1 >= 0"},
        ),
        Mistake("rounded", ROUNDING_ADVICE, {OUTPUT_ACTIVATION: "z2 >= 0"}),
        Mistake(
            "hidden-returned",
            "These are the hidden layer's outputs. Feed them to the output layer.",
            {"return outputs": "return hidden"},
        ),
        Mistake(
            "first-output-only",
            "Only the first output neuron is computed. Each row of Theta2 is one.",
            {"return outputs": "return outputs[:, 0]"},
        ),
        Mistake(
            "labels-returned",
            "This is the index of each example's largest output. Return all the outputs.",
            {"return outputs": "return outputs.argmax(axis=1)"},
        ),
    ],
    "xnorWeights": [
        Mistake(
            "output-is-and",
            "The output neuron requires both hidden neurons to be active, which never happens.",
            "return [[-30, 20, 20], [10, -20, -20]], [[-30, 20, 20]]",
        ),
        Mistake(
            "weights-too-small",
            "The gates are right, but their outputs are too close to 0.5 for the output neuron to distinguish. Scale "
            "the weights up.",
            "return [[-1.5, 1, 1], [0.5, -1, -1]], [[-0.5, 1, 1]]",
        ),
    ],
}

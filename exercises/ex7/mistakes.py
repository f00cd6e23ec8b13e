"""Known mistakes in ex7, as edits to the reference."""

from grader.course.authoring import Mistake, ways

SQUARED_DISTANCES = "np.sum(differences**2, axis=2)"
ARGMIN = "np.argmin(distances, axis=1)"
CLUSTER_MEAN = "members.sum(axis=0) / len(members)"
SVD = "U, S, Vh = np.linalg.svd(Sigma)"
EIGH = "S, U = np.linalg.eigh(Sigma)"
SEARCH_TEMPLATE = """
distances = np.sum((X[:, None] - centroids) ** 2, axis=2)
idx, min_distance = np.zeros(len(X)), np.inf
for i, row in enumerate(distances.tolist()):
    {reset}
    for k, distance in enumerate(row):
        if distance < min_distance:
            {update}
return idx
"""


ASSIGNMENT_MISTAKES = [
    Mistake(
        "index-from-one",
        "The centroids are numbered from 1. Number them from 0, as rows are.",
        {ARGMIN: f"{ARGMIN} + 1"},
    ),
    Mistake("farthest-centroid", "Each example gets its farthest centroid. Pick the closest.", {"argmin": "argmax"}),
    *ways(
        "distance-returned",
        "These are the distances to the closest centroids. Return the index of each minimum, not its value.",
        {ARGMIN: "distances.min(axis=1)"},
        {ARGMIN: "distances.min(axis=1) ** 0.5"},
        {ARGMIN: "distances.min(axis=1).astype(int)"},
        {ARGMIN: "(distances.min(axis=1) ** 0.5).astype(int)"},
    ),
    Mistake(
        "centroid-returned",
        "These are the closest centroids themselves. Return their row indices.",
        {ARGMIN: f"centroids[{ARGMIN}]"},
    ),
    Mistake(
        "wrong-axis",
        "This finds the closest example to each centroid. Take the minimum over the centroids, once per example.",
        {ARGMIN: "np.argmin(distances, axis=0)"},
    ),
    Mistake(
        "manhattan-distance",
        "The distance sums absolute differences. Square each difference, and take no square root before summing.",
        {"differences**2": "abs(differences)"},
    ),
    Mistake(
        "largest-difference",
        "The distance uses only the largest difference. It should sum the squares of all of them.",
        {SQUARED_DISTANCES: "abs(differences).max(axis=2)"},
    ),
    Mistake(
        "summed-before-squaring",
        "The differences are summed first, so positive and negative ones cancel. Square each one, then sum.",
        {SQUARED_DISTANCES: "differences.sum(axis=2) ** 2"},
    ),
    *ways(
        "differences-not-squared",
        "The differences are summed with their signs. Square each one first (the power operator is **, not *).",
        {"differences**2": "differences"},
        {"differences**2": "-differences"},
    ),
    *ways(
        "squared-before-subtracting",
        "A square is taken before the subtraction. Put parentheses around the difference, and square that.",
        {"differences**2": "X[:, None] ** 2 - centroids**2"},
        {"differences**2": "X[:, None] - centroids**2"},
        {"differences**2": "abs(X[:, None] ** 2 - centroids**2)"},
    ),
    Mistake(
        "sum-for-difference",
        "The example and the centroid are added. Their distance comes from their difference.",
        {"] - centroids": "] + centroids"},
    ),
    *ways(
        "dot-product-distance",
        "The centroids are ranked by their dot product with the example. Rank them by the norm of the difference.",
        {SQUARED_DISTANCES: "X @ centroids.T"},
        {SQUARED_DISTANCES: "-X @ centroids.T"},
    ),
    Mistake(
        "two-features-only",
        "Only the first two features count towards the distance. X can have any number of columns.",
        {"differences**2": "differences[:, :, [0, 1]] ** 2"},
    ),
    *ways(
        "features-left-out",
        "Some features do not count towards the distance. Use every column of X.",
        *(
            {"differences**2": f"differences[:, :, {index_slice}] ** 2"}
            for index_slice in (":2", ":1", "1:", ":-1", "-1:")
        ),
    ),
    *ways(
        "centroids-left-out",
        "Some centroids are never chosen. Check that the search covers every row of centroids, from 0 to K - 1.",
        *(
            {"- centroids": f"- centroids[{index_slice}]"}
            for index_slice in (":-1", ":max(1, len(centroids) - 1)", ":3")
        ),
        {ARGMIN: "np.argmin(distances[:, 1:], axis=1) + 1 if len(centroids) > 1 else np.zeros(len(X))"},
    ),
    Mistake(
        "distances-truncated",
        "The distances are truncated to integers, so close ones tie. Keep them in an array of floats.",
        {SQUARED_DISTANCES: f"{SQUARED_DISTANCES}.astype(int)"},
    ),
    *ways(
        "finite-start",
        "An example that is far from every centroid is left with centroid 0. If the search starts from a large number, "
        "real distances can exceed it: start from infinity.",
        *({ARGMIN: f"{ARGMIN} * (distances.min(axis=1) < {initial_minimum})"} for initial_minimum in (1e5, 100)),
    ),
    Mistake(
        "best-not-reset",
        "The best distance so far is carried from one example to the next. Reset it for each example.",
        SEARCH_TEMPLATE.format(reset="pass", update="min_distance, idx[i] = distance, k"),
    ),
    *ways(
        "best-not-updated",
        "A later centroid is chosen without being the closest. When you find a closer one, record its distance too.",
        SEARCH_TEMPLATE.format(reset="min_distance = np.inf", update="idx[i] = k"),
        SEARCH_TEMPLATE.format(reset="min_distance = row[0]", update="idx[i] = k"),
    ),
    Mistake(
        "returns-early",
        "Only the first example is assigned. Is the return statement inside the loop over the examples?",
        {ARGMIN: f"{ARGMIN} * (np.arange(len(X)) == 0)"},
    ),
    Mistake(
        "examples-left-out",
        "The last example is never assigned. Check where the loop over the examples ends.",
        {ARGMIN: f"{ARGMIN} * (np.arange(len(X)) < len(X) - 1)"},
    ),
]

CENTROID_MISTAKES = [
    Mistake(
        "not-averaged",
        "Each centroid is the sum of its examples. Divide by how many there are.",
        {CLUSTER_MEAN: "members.sum(axis=0)"},
    ),
    *(
        Mistake(
            "wrong-count",
            f"Each sum is divided by {description}. Divide it by the number of examples assigned to that centroid.",
            {CLUSTER_MEAN: f"members.sum(axis=0) / {divisor}"},
        )
        for description, divisor in [
            ("m, the number of all the examples", "len(X)"),
            ("K", "K"),
            ("n, the number of features", "X.shape[1]"),
            ("the number of entries in the cluster's rows, which is n times too many", "members.size"),
            ("one too many", "(len(members) + 1)"),
            ("one too few", "(len(members) - 1)"),
            ("a count that includes the previous centroids' examples", "np.sum(idx <= k)"),
        ]
    ),
    *ways(
        "mean-without-axis",
        "All the features are merged into one number per centroid. Average over the rows only, with the axis argument.",
        {CLUSTER_MEAN: "members.mean()"},
        {CLUSTER_MEAN: "members.sum() / len(members)"},
    ),
    Mistake(
        "median",
        "These are medians. A centroid is the mean of its examples.",
        {CLUSTER_MEAN: "np.median(members, axis=0)"},
    ),
    *ways(
        "index-from-one",
        "Each centroid is stored in an adjacent row. Both idx and the row indices of the result start at 0.",
        {"idx == k": "idx == k + 1"},
        {"centroids[k]": "centroids[k - 1]"},
        {"range(K)": "range(1, K)", "centroids[k]": "centroids[k - 1]"},
    ),
    *ways(
        "centroids-left-out",
        "Some centroids are still all zeros. The loop must run from 0 to K - 1, with the return statement after it.",
        *({"range(K)": f"range({bounds})"} for bounds in ("1, K", "K - 1", "1", "K - 1, K", "min(K, 3)")),
    ),
    *ways(
        "examples-left-out",
        "The first or the last example is never counted. Check where the loop over the examples starts and ends.",
        {"X[idx == k]": "X[1:][idx[1:] == k]"},
        {"X[idx == k]": "X[:-1][idx[:-1] == k]"},
    ),
    Mistake("all-examples", "Every centroid is the mean of all of X. Select its own examples.", {"[idx == k]": ""}),
    Mistake("other-examples", "Each centroid averages the examples that are not its own.", {"idx == k": "idx != k"}),
    *ways(
        "sum-not-reset",
        "Each centroid includes the examples of the previous ones. Reset the sum for each centroid.",
        {"idx == k": "idx <= k"},
        {CLUSTER_MEAN: "X[idx <= k].sum(axis=0) / len(members)"},
    ),
    *ways(
        "sum-overwritten",
        "Only one example counts for each centroid. Add each example to the sum, rather than replacing it.",
        {CLUSTER_MEAN: "members[-1] / len(members)"},
        {CLUSTER_MEAN: "members[-1]"},
        {CLUSTER_MEAN: "members[0]"},
    ),
    Mistake(
        "labels-as-rows",
        "The values in idx are used as row indices of X. You need the indices at which idx equals k.",
        {"X[idx == k]": "X[idx[idx == k]]"},
    ),
    Mistake(
        "two-features-only",
        "Only the first two features are averaged. X can have any number of columns.",
        {f"centroids[k] = {CLUSTER_MEAN}": "centroids[k, [0, 1]] = members[:, [0, 1]].mean(axis=0)"},
    ),
    Mistake(
        "order-of-appearance",
        "The centroids are in the order in which they first appear in idx. Row k must be centroid k.",
        {"idx == k": "idx == list(dict.fromkeys(idx))[k]"},
    ),
]

PCA_MISTAKES = [
    *(
        Mistake(mistake_id, advice, {"X / m": f"X{divisor}"})
        for mistake_id, advice, divisor in [
            ("covariance-not-averaged", "S is m times too large: the covariance is never divided by m.", ""),
            ("ddof", "The covariance is divided by m - 1, as np.cov does by default. Divide by m.", " / (m - 1)"),
            (
                "divided-by-n",
                "The covariance is divided by n, the number of columns. Divide by m, the row count.",
                " / n",
            ),
            ("divided-by-size", "The covariance is divided by X.size, which is m * n. Divide by m.", " / X.size"),
            ("multiplied-by-m", "The covariance is multiplied by m. Divide by it.", " * m"),
        ]
    ),
    Mistake(
        "covariance-of-examples",
        "The matrix is m by m: it compares examples, not features. The transpose belongs on the first factor.",
        {"X.T @ X": "X @ X.T"},
    ),
    Mistake(
        "covariance-of-examples",
        "The matrix is m by m, as np.cov treats each row as a variable. Its default divisor is also 1 too small.",
        {"X.T @ X / m": "np.cov(X)"},
    ),
    *ways(
        "svd-of-data",
        "X itself is decomposed, so S holds its singular values. Decompose the covariance matrix.",
        {"svd(Sigma)": "svd(X)"},
        {"svd(Sigma)": "svd(X, full_matrices=False)"},
        {"svd(Sigma)": "svd(X.T)"},
        {"svd(Sigma)": "svd(X)", "return U": "return Vh.T"},
    ),
    *ways(
        "scaled-again",
        "The features are scaled to a standard deviation of 1 first. That is the caller's choice: use X as it is.",
        {"X.T @ X / m": "np.corrcoef(X.T)"},
        {"X.T @ X / m": "np.corrcoef(X.T) * (m - 1) / m"},
    ),
    *ways(
        "components-in-rows",
        "The components are in the rows of U, as in the third result of svd. They belong in the columns.",
        {"return U": "return Vh"},
        {SVD: EIGH, "return U, S": "return U.T[::-1], S[::-1]"},
    ),
    Mistake(
        "smallest-first",
        "The eigenvalues are smallest first, as eigh gives them. Reverse them, and the columns of U with them.",
        {SVD: EIGH},
    ),
    Mistake(
        "not-sorted",
        "np.linalg.eig does not sort the eigenvalues. Sort them, largest first, and U's columns with them.",
        {SVD: "S, U = np.linalg.eig(Sigma)"},
    ),
    *ways(
        "columns-not-sorted",
        "S is sorted, but the columns of U are not put in the same order. Reorder its columns, not its rows.",
        {SVD: EIGH, "return U, S": "return U, S[::-1]"},
        {SVD: EIGH, "return U, S": "return U[::-1], S[::-1]"},
        {SVD: "S, U = np.linalg.eig(Sigma)", "return U, S": "return U, np.sort(S)[::-1]"},
        {SVD: "S, U = np.linalg.eig(Sigma)", "return U, S": "return U[np.argsort(-S)], np.sort(S)[::-1]"},
    ),
    *ways(
        "returns-swapped",
        "The eigenvalues come first, as eig and eigh give them. Return U, S, with the largest eigenvalue first.",
        {SVD: "U, S = np.linalg.eig(Sigma)"},
        {SVD: "U, S = np.linalg.eigh(Sigma)"},
    ),
    Mistake(
        "diagonal-matrix",
        "S is a diagonal matrix, as in Octave. Return only the n eigenvalues, as a vector.",
        {"return U, S": "return U, np.diag(S)"},
    ),
    Mistake(
        "three-results",
        "All three results of svd are returned. Return only the first two.",
        {"return U, S": "return U, S, Vh"},
    ),
    Mistake(
        "signs-dropped",
        "Every entry of U is made positive. A whole column may change sign, but single entries may not.",
        {"return U": "return abs(U)"},
    ),
]

FIRST_COMPONENTS = "U[:, :K]"
COMPONENT_SELECTION_MISTAKES = [
    Mistake(
        "rows-of-U", "The components are taken from the rows of U. They are its columns.", {FIRST_COMPONENTS: "U[:K].T"}
    ),
    Mistake("last-components", "These are the last K components. Use the first K.", {FIRST_COMPONENTS: "U[:, -K:]"}),
    Mistake(
        "index-from-one",
        "The first component is skipped. Column indices start at 0, so the first K are 0 to K - 1.",
        {FIRST_COMPONENTS: "U[:, 1 : K + 1]"},
    ),
]

PROJECTION_MISTAKES = [
    *COMPONENT_SELECTION_MISTAKES,
    Mistake("all-components", "All n components are kept. Keep only the first K.", {FIRST_COMPONENTS: "U"}),
    *ways(
        "one-component",
        "Only a single column of U is used. Take a slice with all of the first K columns.",
        *({FIRST_COMPONENTS: f"U[:, {column}]"} for column in ("K", "K - 1", "0", "[K] * K", "[K - 1] * K", "[0] * K")),
    ),
    *ways(
        "slice-bounds",
        "The wrong columns of U are used. The slice starts at 0 and stops before its end, so it ends at K.",
        *({FIRST_COMPONENTS: f"U[:, {bounds}]"} for bounds in (": K - 1", ": K + 1", "1:K", "K:")),
    ),
    Mistake("centred-again", "The mean of X is subtracted first. Use X as it is.", {"X @": "(X - X.mean(axis=0)) @"}),
    *ways(
        "scaled-again",
        "X is normalised first. That is the caller's job: use X as it is.",
        *({"X @": f"(X - X.mean(axis=0)) / X.std(axis=0, ddof={ddof}) @"} for ddof in (0, 1)),
    ),
    *ways(
        "features-cut",
        "X is sliced to its first K features. Keep every feature, and slice U to K columns.",
        {f"X @ {FIRST_COMPONENTS}": "X[:, :K] @ U[:K, :K]"},
        {f"X @ {FIRST_COMPONENTS}": "X[:, :K] @ U[:K]"},
        {f"X @ {FIRST_COMPONENTS}": "X[:, :K]"},
    ),
    Mistake(
        "recovered-too",
        "The projection is mapped back to n features. Stop at the K coordinates; recoverData does the rest.",
        {"return Z": f"return Z @ {FIRST_COMPONENTS}.T"},
    ),
]

RECOVERY_MISTAKES = [
    *COMPONENT_SELECTION_MISTAKES,
    *ways(
        "one-component",
        "Only one component contributes. Sum the contributions of all K.",
        {f"Z @ {FIRST_COMPONENTS}.T": "np.outer(Z[:, 0], U[:, 0])"},
        {f"Z @ {FIRST_COMPONENTS}.T": "np.outer(Z[:, -1], U[:, K - 1])"},
    ),
    *ways(
        "features-left-out",
        "Only K features are recovered. Each component has n entries, so the result has n columns.",
        {FIRST_COMPONENTS: "U[:K, :K]"},
        {FIRST_COMPONENTS: "(U[:, :K] * (np.arange(len(U)) < K)[:, None])"},
    ),
    *ways(
        "slice-bounds",
        "One of the K components is left out. Use columns 0 to K - 1 of both Z and U.",
        {f"Z @ {FIRST_COMPONENTS}": "Z[:, 1:] @ U[:, 1:K]"},
        {f"Z @ {FIRST_COMPONENTS}": "Z[:, :-1] @ U[:, : K - 1]"},
    ),
    Mistake(
        "reshape-for-transpose",
        "The components are reshaped, which reorders their entries. Transposing is what turns columns into rows.",
        {f"{FIRST_COMPONENTS}.T": f"{FIRST_COMPONENTS}.reshape(K, -1)"},
    ),
    Mistake(
        "elementwise-product",
        "`*` multiplies element-wise, which works here only in special cases, as when K is 1. Use a matrix product.",
        {"Z @": "Z *"},
    ),
]

MISTAKES = {
    "findClosestCentroids": ASSIGNMENT_MISTAKES,
    "computeCentroids": CENTROID_MISTAKES,
    "pca": PCA_MISTAKES,
    "projectData": PROJECTION_MISTAKES,
    "recoverData": RECOVERY_MISTAKES,
}

"""Known mistakes in ex10, as edits to the reference solutions."""

from grader.course.authoring import Mistake

SUM_OF_SQUARES = "np.sum(differences**2, axis=2)"
PAIRWISE_DISTANCE_MISTAKES = [
    Mistake(mistake_id, advice, {f"np.sqrt({SUM_OF_SQUARES})": replacement})
    for mistake_id, advice, replacement in [
        ("no-square-root", "These are the squared distances. Take the square root of each sum.", SUM_OF_SQUARES),
        (
            "manhattan-distance",
            "The absolute differences are summed. Square the differences, sum them, and then take the square root.",
            "abs(differences).sum(axis=2)",
        ),
        (
            "summed-before-squaring",
            "The differences are summed first, so they cancel. Square each one, and then sum them.",
            "abs(differences.sum(axis=2))",
        ),
        (
            "mean-of-squares",
            "The squared differences are averaged over the features. Sum them.",
            "np.sqrt(np.mean(differences**2, axis=2))",
        ),
        (
            "two-features-only",
            "Only the first two features are used. A point can have any number of features.",
            "np.hypot(differences[:, :, 0], differences[:, :, 1])",
        ),
        (
            "squared-before-subtracting",
            "The squares are taken before the subtraction. Square the differences.",
            "np.sqrt(np.sum(A[:, None] ** 2 - B**2, axis=2))",
        ),
        (
            "wrong-axis",
            "The squares are summed over the points of B. Sum them over the features, the last axis.",
            "np.sqrt(np.sum(differences**2, axis=1))",
        ),
        (
            "rows-paired-off",
            "Row i of A is compared only with row i of B. Every row of A needs its distance to every row of B.",
            "np.linalg.norm(A - B, axis=1)",
        ),
        (
            "half-the-pairs",
            "Only the elements above the diagonal are computed. A and B differ, so every element is needed.",
            f"np.triu(np.sqrt({SUM_OF_SQUARES}), 1)",
        ),
    ]
]

STATISTIC_ADJECTIVES = {"min": "smallest", "max": "largest", "mean": "mean"}


def build_linkage_mistakes(statistic: str, *extra_variants: tuple[str, str, str]) -> list[Mistake]:
    """Return the mistakes of the linkage whose correct result is the `statistic` of the distance matrix D.

    Each of `extra_variants` is a mistake id, a sentence that describes the symptom, and the incorrect expression.
    """
    correction = (
        f"Take the {STATISTIC_ADJECTIVES[statistic]} of the distances from every point of A to every point of B."
    )
    variants = [
        *(
            (
                "other-linkage",
                f"This is the {STATISTIC_ADJECTIVES[other_statistic]} distance.",
                f"D.{other_statistic}()",
            )
            for other_statistic in STATISTIC_ADJECTIVES
            if other_statistic != statistic
        ),
        ("no-square-root", "The distances are still squared.", f"(D**2).{statistic}()"),
        ("manhattan-distance", "The distances are not Euclidean.", f"abs(A[:, None] - B).sum(axis=2).{statistic}()"),
        ("centroid-linkage", "This is the distance between the two means.", "np.linalg.norm(A.mean(0) - B.mean(0))"),
        (
            "rows-paired-off",
            "Row i of A is compared only with row i of B.",
            f"np.linalg.norm(A - B, axis=1).{statistic}()",
        ),
        ("rows-paired-off", "Row i of A is compared only with row i of B.", f"D.diagonal().{statistic}()"),
        (
            "zeros-skipped",
            "Distances of 0 are omitted, but they count like any other distance.",
            f"D[D > 0].{statistic}()",
        ),
        ("first-point-only", "Only the first point of A is used.", f"D[0].{statistic}()"),
        ("last-point-only", "Only the last point of A is used.", f"D[-1].{statistic}()"),
        *(("one-axis-only", "There is still one number per point.", f"D.{statistic}(axis={axis})") for axis in (0, 1)),
        *extra_variants,
    ]
    return [
        Mistake(mistake_id, f"{symptom} {correction}", {f"D.{statistic}()": replacement})
        for mistake_id, symptom, replacement in variants
        if (mistake_id, statistic) != ("zeros-skipped", "max")  # Omitting zeros does not change the maximum.
    ]


MERGED_CLUSTER_DISTANCE = "measure_linkage(X[labels == i], X[labels == other_label])"
AGGLOMERATE_MISTAKES = [
    *(
        Mistake(
            "method-ignored",
            f"This is {fixed_method} linkage, regardless of the method argument.",
            {"[method]": f"['{fixed_method}']"},
        )
        for fixed_method in ("single", "complete", "average")
    ),
    Mistake(
        "methods-swapped",
        "Single and complete linkage are swapped. Single uses the closest pair, and complete the farthest.",
        {'"single"': '"was single"', '"complete"': '"single"', '"was single"': '"complete"'},
    ),
    Mistake(
        "average-of-averages",
        "After a merge, the two previous distances are averaged with equal weights. The larger cluster has more "
        "pairs, so it needs a larger weight.",
        {
            MERGED_CLUSTER_DISTANCE: "(cluster_distances[i, other_label] + cluster_distances[j, other_label]) / 2 "
            f"if method == 'average' else {MERGED_CLUSTER_DISTANCE}"
        },
    ),
    Mistake(
        "centroid-linkage",
        "For average linkage, this is the distance between the clusters' means. Average the distances between their "
        "points.",
        {"averageLinkage": "lambda A, B: np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))"},
    ),
    Mistake(
        "gaps-not-updated",
        "The distances from a merged cluster use only its first example. Recompute them with all of its examples.",
        {MERGED_CLUSTER_DISTANCE: "cluster_distances[i, other_label]"},
    ),
    Mistake(
        "one-merge-too-few",
        "The merging stops with K + 1 clusters left. Going from m clusters to K takes m - K merges.",
        {"m - K": "m - K - 1"},
    ),
    *(
        Mistake(
            "one-merge-too-many",
            "The merging goes on until K - 1 clusters are left. Stop as soon as there are K.",
            {"m - K": "m - K + 1", "m = len(X)": f"m = len(X)\n    if K == 1: {single_cluster_statement}"},
        )
        for single_cluster_statement in ("pass", "raise TypeError", "raise ValueError", "raise IndexError")
    ),
    Mistake("K-merges", "This makes K merges. K is the number of clusters that are left.", {"m - K": "K"}),
    Mistake("K-ignored", "The merging goes on to a single cluster. Stop when K are left.", {"m - K": "m - 1"}),
    Mistake(
        "zeros-skipped",
        "Identical examples are not merged first. Exclude a cluster's distance to itself by its index, not by its "
        "value of 0.",
        {"np.fill_diagonal(cluster_distances, np.inf)": "cluster_distances[cluster_distances == 0] = np.inf"},
    ),
    Mistake(
        "no-square-root",
        "The heights are squared distances. Record the distances themselves.",
        {"np.array(heights)": "np.array(heights) ** 2"},
    ),
    Mistake(
        "last-gap-recorded",
        "The correct clusters are merged, but each height is the last distance that was computed. Record the "
        "smallest distance.",
        {"append(cluster_distances[i, j])": "append(cluster_distances[tuple(np.unique(labels)[-2:])])"},
    ),
    Mistake(
        "heights-reversed",
        "The heights run from the last merge to the first. List them in the order of merging.",
        {"np.array(heights)": "np.array(heights[::-1])"},
    ),
    Mistake(
        "last-height-only",
        "Only the height of the last merge is returned. Collect one for every merge.",
        {"np.array(heights)": "heights[-1]"},
    ),
]

DETERMINANT, INVERSE, TWO_PI_POWER = "np.linalg.det(Sigma)", "np.linalg.inv(Sigma)", "(2 * np.pi) ** n"
DENSITY_MISTAKES = [
    Mistake("not-inverted", "The exponent uses Sigma itself. It needs the inverse.", {INVERSE: "Sigma"}),
    Mistake(
        "elementwise-inverse",
        "Sigma is inverted element-wise, as 1 / Sigma and Sigma ** -1 do. Use the matrix inverse.",
        {INVERSE: "(1 / Sigma)"},
    ),
    Mistake(
        "diagonal-only",
        "The features are treated as independent. Use the off-diagonal elements of Sigma too.",
        {"Sigma": "np.diag(np.diag(Sigma))"},
    ),
    Mistake("not-centred", "mu is never subtracted from the examples.", {"X - mu": "X"}),
    Mistake("not-centred", "mu is subtracted on only one side of the inverse.", {"* X_centred": "* X"}),
    Mistake("own-mean", "The examples are centred on their own mean. Use mu.", {"X - mu": "X - X.mean(axis=0)"}),
    Mistake("exponent-not-halved", "The exponent is -q. It should be half of that.", {"-q / 2": "-q"}),
    Mistake("exponent-sign", "The minus sign is missing from the exponent.", {"-q / 2": "q / 2"}),
    Mistake(
        "exponent-not-halved",
        "The exponential is divided by 2. The division belongs in the exponent.",
        {"-q / 2)": "-q) / 2"},
    ),
    Mistake("q-squared", "q is squared, but it is a squared distance already.", {"-q / 2": "-q**2 / 2"}),
    Mistake("no-square-root", "The denominator lacks its square root.", {"np.sqrt": ""}),
    Mistake("no-square-root", "The square root must cover the determinant too.", {DETERMINANT: f"{DETERMINANT} ** 2"}),
    Mistake("no-square-root", "The square root must cover the power of 2 pi too.", {"** n": "** (2 * n)"}),
    Mistake("no-determinant", "The determinant of Sigma is missing from the denominator.", {DETERMINANT: "1"}),
    Mistake(
        "determinant-on-top",
        "The exponential is multiplied by the square root of the determinant. It should be divided by it.",
        {f"* {DETERMINANT}": f"/ {DETERMINANT}"},
    ),
    Mistake(
        "not-normalised",
        "This is the exponential alone. Divide it by the square root in the formula.",
        {f"{TWO_PI_POWER} * {DETERMINANT}": "1"},
    ),
    Mistake(
        "wrong-power", "2 pi is raised to the number of examples. Use n, the number of features.", {"** n": "** m"}
    ),
    Mistake("wrong-power", "2 pi appears once, as for one feature. Raise it to the power n.", {"** n": ""}),
    Mistake(
        "wrong-power", "The constant is correct only for two features. Raise 2 pi to the power n.", {"** n": "** 2"}
    ),
    Mistake(
        "wrong-power", "Only pi is raised to the power. Put parentheses around 2 pi.", {TWO_PI_POWER: "2 * np.pi**n"}
    ),
    Mistake(
        "all-pairs",
        "q is an m by m matrix that pairs every example with every other. Only its diagonal is needed.",
        {"np.sum(": "(", "* X_centred, axis=1": "@ X_centred.T"},
    ),
]

JOINT_DENSITY_MISTAKES = [
    Mistake("shares-ignored", "The densities are never multiplied by the mixing weights in phi.", {"phi * p": "p"}),
    Mistake(
        "one-covariance",
        "Every component uses Sigma[0]. Each component has its own covariance matrix.",
        {"Sigma[k]": "Sigma[0]"},
    ),
]
LOG_LIKELIHOOD = "np.sum(np.log(joint_densities.sum(axis=1)))"
LOG_LIKELIHOOD_MISTAKES = [
    *JOINT_DENSITY_MISTAKES,
    Mistake("shares-ignored", "Every component gets the same mixing weight. Use phi.", {"phi * p": "p / len(phi)"}),
    Mistake("averaged", "This is the mean over the examples. Return their sum.", {"np.sum(": "np.mean("}),
    Mistake("log-base-10", "The logarithm is base 10. Use the natural logarithm.", {"np.log(": "np.log10("}),
    Mistake("no-logarithm", "The densities are summed without taking their logarithms.", {"np.log(": "("}),
    Mistake(
        "no-logarithm",
        "This is the likelihood itself. Return its logarithm.",
        {LOG_LIKELIHOOD: f"np.exp({LOG_LIKELIHOOD})"},
    ),
    *(
        Mistake(
            mistake_id,
            f"{symptom} For each example, sum over the components and then take the logarithm.",
            {LOG_LIKELIHOOD: replacement},
        )
        for mistake_id, symptom, replacement in [
            ("log-inside-sum", "The logarithm is taken of each component's term.", "np.log(joint_densities).sum()"),
            ("log-inside-sum", "The logarithm is taken of each component's density.", "np.sum(phi * np.log(p))"),
            (
                "log-outside-sum",
                "A single logarithm is taken, of the sum of all the terms.",
                "np.log(joint_densities.sum())",
            ),
            ("wrong-axis", "The inner sum runs over the examples.", "np.log(joint_densities.sum(axis=0)).sum()"),
            (
                "best-component-only",
                "Only the most likely component is used.",
                "np.log(joint_densities.max(axis=1)).sum()",
            ),
            ("last-component-only", "Only the last component is used.", "np.log(joint_densities[:, -1]).sum()"),
        ]
    ),
]

ROW_SUMS = "joint_densities.sum(axis=1, keepdims=True)"
MIXTURE_E_STEP_MISTAKES = [
    *JOINT_DENSITY_MISTAKES,
    *(
        Mistake(mistake_id, f"{symptom} Divide each row by its own sum, so that it sums to 1.", {ROW_SUMS: replacement})
        for mistake_id, symptom, replacement in [
            ("not-normalised", "These are only the numerators.", "1"),
            ("wrong-axis", "The columns are normalised to sum to 1.", "joint_densities.sum(axis=0)"),
            ("sum-without-axis", "The whole matrix is normalised to sum to 1.", "joint_densities.sum()"),
            ("shares-not-in-sum", "The denominator omits phi.", "p.sum(axis=1, keepdims=True)"),
            (
                "divided-by-largest",
                "Each row is divided by its largest element.",
                "joint_densities.max(axis=1, keepdims=True)",
            ),
            (
                "partial-sum",
                "Each element is divided by the cumulative sum of its row.",
                "joint_densities.cumsum(axis=1)",
            ),
        ]
    ),
    Mistake(
        "shares-only-in-sum",
        "phi is in the denominator, but not in the numerator.",
        {"joint_densities /": "p /"},
    ),
    Mistake(
        "hard-assignment",
        "Each example is assigned entirely to its most likely component, as in k-means. Return the probabilities.",
        {f"joint_densities / {ROW_SUMS}": "np.eye(len(phi))[joint_densities.argmax(axis=1)]"},
    ),
]

WEIGHTED_DEVIATIONS = "(W[:, k] * X_centred.T)"
MIXTURE_M_STEP_MISTAKES = [
    Mistake("shares-not-averaged", "phi holds the totals N_k. Divide them by m.", {"N / m": "N"}),
    Mistake("shares-wrong-count", "The totals N_k are divided by K. Divide them by m.", {"N / m": "N / K"}),
    Mistake("shares-wrong-count", "The totals N_k are divided by n. Divide them by m.", {"N / m": "N / n"}),
    Mistake("means-wrong-count", "The sums for mu are divided by m. Divide each by its N_k.", {"N[:, None]": "m"}),
    Mistake(
        "means-wrong-count",
        "The sums for mu are divided by phi_k. Divide each by its N_k, which is m times larger.",
        {"N[:, None]": "phi[:, None]"},
    ),
    Mistake("means-not-averaged", "The sums for mu are never divided by N_k.", {"N[:, None]": "1"}),
    Mistake(
        "means-not-weighted",
        "Every mu_k is the unweighted mean of X. Weight the examples by W.",
        {"W.T @ X": "np.outer(N, X.mean(0))"},
    ),
    Mistake(
        "hard-assignment",
        "Each example is assigned entirely to its most likely component. It should contribute to every component, in "
        "proportion to W.",
        {"N = W": "W = np.eye(K)[W.argmax(axis=1)]\n    N = W"},
    ),
    Mistake("covariance-wrong-count", "The sum for Sigma_k is divided by m. Divide it by N_k.", {"/ N[k]": "/ m"}),
    Mistake(
        "covariance-wrong-count",
        "The sum for Sigma_k is divided by phi_k. Divide it by N_k, which is m times larger.",
        {"/ N[k]": "/ phi[k]"},
    ),
    Mistake("covariance-not-averaged", "The sum for Sigma_k is never divided by N_k.", {"/ N[k]": ""}),
    Mistake("ddof", "The sum for Sigma_k is divided by N_k - 1. Divide it by N_k.", {"/ N[k]": "/ (N[k] - 1)"}),
    Mistake(
        "ddof",
        "Sigma is corrected for bias, as np.cov does by default. Divide by exactly N_k.",
        {"/ N[k]": "/ (N[k] - W[:, k] @ W[:, k] / N[k])"},
    ),
    Mistake(
        "covariance-not-weighted", "The outer products are not weighted by W.", {WEIGHTED_DEVIATIONS: "X_centred.T"}
    ),
    Mistake(
        "weights-squared",
        "Both sides of the outer product are weighted, which squares W. Weight only one.",
        {"W[:, k] *": "W[:, k] ** 2 *"},
    ),
    Mistake("not-centred", "mu_k is not subtracted from the examples in Sigma_k.", {"X - mu[k]": "X"}),
    Mistake("overall-mean", "Sigma_k is computed around the mean of X. Use mu_k.", {"mu[k]": "X.mean(axis=0)"}),
    Mistake(
        "diagonal-only",
        "Only the variances on the diagonal are computed. Sigma_k is a full matrix.",
        {"/ N[k]": "/ N[k] * np.eye(n)"},
    ),
    Mistake(
        "inner-product",
        "Every element of Sigma_k is the same, because a dot product is used. .T has no effect on a 1-D array; see "
        "np.outer.",
        {f"{WEIGHTED_DEVIATIONS} @ X_centred": "W[:, k] @ np.sum(X_centred**2, axis=1)"},
    ),
    Mistake(
        "elementwise-product",
        "Every row of Sigma_k holds the variances. `*` multiplies 1-D arrays element-wise; see np.outer.",
        {f"{WEIGHTED_DEVIATIONS} @ X_centred": "W[:, k] @ X_centred**2"},
    ),
    Mistake(
        "sum-not-reset",
        "Each Sigma_k includes the sums of the components before it. Start each from zeros.",
        {"return phi, mu, Sigma": "return phi, mu, (Sigma * N[:, None, None]).cumsum(axis=0) / N[:, None, None]"},
    ),
]

FACTOR_E_STEP_MISTAKES = [
    Mistake(
        "noise-broadcast",
        "psi is added to every row of C. It belongs on the diagonal alone: see np.diag.",
        {"np.diag(psi)": "psi"},
    ),
    Mistake("noise-squared", "psi is squared, but it holds variances already.", {"diag(psi)": "diag(psi**2)"}),
    Mistake("noise-ignored", "C has the identity where Psi should be.", {"np.diag(psi)": "np.eye(n)"}),
    Mistake("noise-sign", "Psi is subtracted in C. It should be added.", {"+ np.diag": "- np.diag"}),
    Mistake("not-inverted", "B uses C itself. It needs the inverse.", {"np.linalg.inv(C)": "C"}),
    Mistake(
        "elementwise-inverse",
        "C is inverted element-wise, as 1 / C and C ** -1 do. Use the matrix inverse.",
        {"np.linalg.inv(C)": "(1 / C)"},
    ),
    Mistake("loadings-for-B", "The examples are multiplied by Lambda. Ez needs B.", {"X @ B.T": "X @ Lambda"}),
    Mistake("identity-missing", "V is B Lambda. Subtract that from the identity.", {"np.eye(k) - ": ""}),
    Mistake(
        "ones-for-identity",
        "Every element of B Lambda is subtracted from 1. The identity I has ones only on its diagonal.",
        {"np.eye(k)": "1"},
    ),
    Mistake("covariance-sign", "B Lambda is added to the identity. Subtract it.", {"- B @": "+ B @"}),
    Mistake(
        "product-order",
        "V is n by n, because it uses Lambda B. The opposite order gives the k by k matrix.",
        {"np.eye(k) - B @ Lambda": "np.eye(n) - Lambda @ B"},
    ),
]

NOISE_VARIANCES = "np.diag(X.T @ X / m - Lambda @ P.T)"
FACTOR_M_STEP_MISTAKES = [
    Mistake("uncertainty-ignored", "V is missing from Q, as if the factors were known for certain.", {" + V": ""}),
    Mistake(
        "uncertainty-once",
        "V is divided by m. It is added once per example, so after averaging it counts in full.",
        {"+ V": "+ V / m"},
    ),
    Mistake("uncertainty-m-times", "V counts m times in Q. After averaging it counts once.", {"+ V": "+ m * V"}),
    Mistake("P-not-averaged", "The sum in P is never divided by m.", {"X.T @ Ez / m": "X.T @ Ez"}),
    Mistake("Q-not-averaged", "The outer products in Q are never divided by m.", {"Ez.T @ Ez / m": "Ez.T @ Ez"}),
    Mistake("Q-not-averaged", "The sum in Q is never divided by m.", {"Ez.T @ Ez / m + V": "Ez.T @ Ez + m * V"}),
    Mistake("not-averaged", "Neither P nor Q is divided by m, so V counts too little.", {"Ez / m": "Ez"}),
    Mistake(
        "inner-product",
        "Q uses dot products instead of outer products. .T has no effect on a 1-D array; see np.outer.",
        {"Ez.T @ Ez": "np.sum(Ez**2)"},
    ),
    Mistake("not-inverted", "P is multiplied by Q itself. It needs the inverse.", {"np.linalg.inv(Q)": "Q"}),
    Mistake(
        "elementwise-inverse",
        "Q is inverted element-wise, as 1 / Q and Q ** -1 do. Use the matrix inverse.",
        {"np.linalg.inv(Q)": "(1 / Q)"},
    ),
    Mistake("whole-matrix", "psi is the whole n by n matrix. Return its diagonal, as a vector.", {"np.diag": ""}),
    Mistake(
        "whole-matrix",
        "psi is a diagonal matrix. Return its diagonal, as a vector.",
        {NOISE_VARIANCES: f"np.diag({NOISE_VARIANCES})"},
    ),
    Mistake("noise-not-averaged", "In psi, the sum of x_i x_i^T is never divided by m.", {"X.T @ X / m": "X.T @ X"}),
    Mistake("noise-averaged-twice", "In psi, Lambda P^T is divided by m. P is a mean already.", {"P.T": "P.T / m"}),
    Mistake("ddof", "In psi, the covariance of X is divided by m - 1. Divide by m.", {"@ X / m": "@ X / (m - 1)"}),
    Mistake("noise-is-variance", "psi is each feature's whole variance. Subtract Lambda P^T.", {"- Lambda @ P.T": ""}),
    Mistake("noise-sign", "In psi, Lambda P^T is added. Subtract it.", {"- Lambda": "+ Lambda"}),
    Mistake("loadings-for-P", "psi subtracts Lambda Lambda^T. The second factor should be P^T.", {"P.T": "Lambda.T"}),
    Mistake(
        "residuals-only",
        "psi is the mean squared residual, which omits the uncertainty in z. Use the formula with P.",
        {NOISE_VARIANCES: "np.mean((X - Ez @ Lambda.T) ** 2, axis=0)"},
    ),
]

MISTAKES = {
    "pairwiseDistances": PAIRWISE_DISTANCE_MISTAKES,
    "singleLinkage": build_linkage_mistakes(
        "min",
        *(
            (
                "finite-start",
                f"The result never exceeds {initial_value}, so initialise a running minimum to infinity.",
                f"min(D.min(), {initial_value})",
            )
            for initial_value in (100, 999, 1000)
        ),
        ("position-returned", "This is the index of the smallest distance, not its value.", "D.argmin()"),
    ),
    "completeLinkage": build_linkage_mistakes(
        "max",
        (
            "nearest-then-farthest",
            "This is the largest distance from a point of A to its nearest point in B.",
            "D.min(axis=1).max()",
        ),
        ("position-returned", "This is the index of the largest distance, not its value.", "D.argmax()"),
    ),
    "averageLinkage": build_linkage_mistakes(
        "mean",
        ("not-averaged", "The distances are summed but never divided.", "D.sum()"),
        ("wrong-count", "The sum is divided by a + b, but there are a * b pairs.", "D.sum() / sum(D.shape)"),
        ("wrong-count", "The sum is divided by a, but there are a * b pairs.", "D.sum() / len(A)"),
        ("wrong-count", "The sum is divided by b, but there are a * b pairs.", "D.sum() / len(B)"),
        ("missing-brackets", "The sum is divided by a and then multiplied by b.", "D.sum() / len(A) * len(B)"),
        (
            "wrong-count",
            "The sum is divided by the numbers of elements in A and B, not by their numbers of rows.",
            "D.sum() / A.size / B.size",
        ),
        ("root-of-mean", "The square root is taken after averaging the squared distances.", "np.sqrt(np.mean(D**2))"),
        ("midrange", "This is the midpoint of the smallest and largest distances.", "(D.min() + D.max()) / 2"),
        ("median", "This is the median distance.", "np.median(D)"),
    ),
    "agglomerate": AGGLOMERATE_MISTAKES,
    "gaussianDensity": DENSITY_MISTAKES,
    "mixtureLogLikelihood": LOG_LIKELIHOOD_MISTAKES,
    "mixtureEStep": MIXTURE_E_STEP_MISTAKES,
    "mixtureMStep": MIXTURE_M_STEP_MISTAKES,
    "factorEStep": FACTOR_E_STEP_MISTAKES,
    "factorMStep": FACTOR_M_STEP_MISTAKES,
}

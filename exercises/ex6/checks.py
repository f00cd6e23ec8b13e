"""The check for dataset3Params, which has many correct results."""

from grader.course.authoring import Array, Case

from . import utils

# Another solver may put a few validation examples on the other side of the decision boundary.
ERROR_COUNT_TOLERANCE = 2


def check_validation_error(case: Case, actual: dict[str, Array]) -> str | None:
    C, sigma = float(actual["C"]), float(actual["sigma"])
    if min(C, sigma) <= 0:
        return f"C and sigma must be above 0, but are {C:g} and {sigma:g}."
    best_C, best_sigma = float(case.expected["C"]), float(case.expected["sigma"])
    error_count = _count_validation_errors(case, C, sigma)
    lowest_error_count = _count_validation_errors(case, best_C, best_sigma)
    if error_count <= lowest_error_count + ERROR_COUNT_TOLERANCE:
        return None
    return (
        f"With C = {C:g} and sigma = {sigma:g} the SVM misclassifies {error_count} of {len(case.args[3])} validation "
        f"examples; with C = {best_C:g} and sigma = {best_sigma:g} it misclassifies {lowest_error_count}."
    )


def _count_validation_errors(case: Case, C: float, sigma: float) -> int:
    # svmTrain caches the models of the reference's search, so only a pair outside its grid is trained again.
    X, y, Xval, yval = case.args
    model = utils.svmTrain(X, y, C, "gaussianKernel", args=(sigma,))
    return int((utils.svmPredict(model, Xval) != yval).sum())

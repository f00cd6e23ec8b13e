"""The advice and the example case of a failed part."""


def list_failed_parts(report):
    return [part for part in report.parts if not part.passed]


def test_example_shows_the_element_that_differs(grade_source, course):
    wrapper_source = "\ndef nnCostFunction(*args):\n    J, g = original(*args)\n    g[-1] = 77\n    return J, g"
    source = (
        course.find_exercise("ex4").read_source("reference").replace("def nnCostFunction", "def original")
        + wrapper_source
    )
    example = grade_source("ex4", source).parts[3].example
    assert example["got"].startswith("[..., 77]") and example["expected"].startswith("[..., ")


def test_wrong_shape_is_diagnosed_although_a_later_iteration_raises(grade_edited_reference):
    report = grade_edited_reference("ex9", "theta - np.linalg.solve(H, grad)", "theta - np.linalg.inv(H) * grad")
    [part] = list_failed_parts(report)
    assert part.mistake == "broadcast"
    assert "`@`" in part.feedback


def test_list_of_matrices_gets_advice_to_concatenate(grade_edited_reference):
    part, _ = list_failed_parts(grade_edited_reference("ex4", "np.append(grad1, grad2)", "[grad1, grad2]"))
    assert "np.concatenate" in part.feedback
    assert "ragged" in part.feedback

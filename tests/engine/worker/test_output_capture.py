"""The capture of printed output."""

from tests.support.samples import build_function_files, build_predict_source


def test_long_output_is_truncated_and_does_not_fail_the_part(grade_source, any_launcher):
    code = "import os, sys\nfor i in range(20000): print('x' * 500)\nos.write(1, b'raw'); sys.stderr.write('!')"
    assert (
        grade_source("ex2", build_function_files(predict=build_predict_source(code)), launcher=any_launcher).score
        == 100
    )
    failed_report = grade_source(
        "ex2",
        build_function_files(predict="def predict(theta, X):\n    print('\\x1b[2J' * 9999)"),
        launcher=any_launcher,
    )
    assert failed_report.parts[3].printed.startswith("\\x1b[2J")
    assert len(failed_report.parts[3].printed) < 5000

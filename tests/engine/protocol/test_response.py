"""A forged response neither scores points nor breaks the grader."""

import os
import tempfile

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course.catalog import Course
from grader.engine.grading import grade_submission
from grader.engine.protocol import codec
from grader.engine.protocol.response import READY_MESSAGE, CallResponse, serialize_response
from grader.engine.submission.collector import Submission
from grader.views.html import render_html
from grader.views.junit import render_junit
from grader.views.table import render_table
from tests.support.strategies import PLAIN_VALUES, PROPERTY_SETTINGS


class FakeWorker:
    """A launcher and its worker, which answers each request with `build_response(request)`."""

    scratch_directory = os.path.join(tempfile.gettempdir(), "unused")
    hard_timeout_factor = 1

    def __init__(self, build_response):
        self.build_response = build_response
        self.pending_frames = []

    def start_worker(self, files):
        self.pending_frames = [codec.encode_frame(READY_MESSAGE)]
        return self

    def send(self, frame):
        if "args" in (request := codec.decode_frame(frame)):
            self.pending_frames.append(codec.encode_frame(self.build_response(request)))

    def receive(self, timeout):
        return self.pending_frames.pop(0)

    def preload_modules(self, module_names):
        pass

    def get_clock_seconds(self):
        return 0

    get_cpu_seconds = get_clock_seconds

    def terminate(self):
        return 0


ERROR_RECORDS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["timeout", "exception"]),
        "exception_name": st.sampled_from(["NameError", "NotImplementedError", "MemoryError", "\x1b"]),
        "message": st.sampled_from(["sigmoid", "\x1b[2J\ud800"]),
        "frames": st.lists(st.tuples(st.just("a.py"), st.integers(-1, 9), st.sampled_from(["sigmoid", "x"])).map(list)),
        "array_shapes": st.just([]),
        "base_names": st.just([]),
        "driver_line_number": st.just(0),
    }
)


@given(st.sampled_from(Course().exercises), st.lists(PLAIN_VALUES | ERROR_RECORDS, min_size=1, max_size=3), st.data())
@settings(PROPERTY_SETTINGS, max_examples=120)
def test_forged_response_scores_zero_and_renders_safely(exercise, outcomes, data):
    all_functions = [["a.py", function] for function in exercise.function_names]
    field_strategies = {
        "fatal_error": ERROR_RECORDS,
        "load_error": ERROR_RECORDS,
        "mutated_argument_indices": st.lists(st.integers()),
        "imported_modules": PLAIN_VALUES,
    }
    forged_fields = data.draw(
        st.fixed_dictionaries({}, optional={**field_strategies, "reachable_functions": st.just(all_functions)})
    )

    def get_error_record(outcome):
        return outcome if type(outcome) is dict and "kind" in outcome else None

    def build_response(request):
        call_outcomes = (outcomes * len(request["args"]))[: len(request["args"])]
        return serialize_response(CallResponse(("a.py", "b.py"), captured_output="\x1b")) | {
            "outcomes": {"results": call_outcomes, "errors": list(map(get_error_record, call_outcomes))},
            **forged_fields,
        }

    report = grade_submission(exercise, Submission({"a.py": "x\ny", "b.py": ""}), 1, FakeWorker(build_response))
    assert (report.has_grader_error, report.score) == (False, 0), report.parts[0].feedback
    rendered_text = render_table(report) + render_html(report) + render_junit([report])
    assert b"\x1b" not in rendered_text.encode()

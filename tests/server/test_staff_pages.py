"""The staff's and the students' pages, used through their own forms. Each test starts with an empty term."""

import io
import time
import zipfile

import pytest

from benchmarks.common import generate_solution
from benchmarks.serving import Credentials, ServerProcess, enroll_students, load_attempts
from grader.classroom.gradebook.attempts import AttemptSource, NewAttempt, add_attempts
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.events import list_events
from grader.classroom.gradebook.imports import list_imports
from grader.classroom.gradebook.policy import Policy, get_policy, set_policy
from grader.classroom.gradebook.schema import metadata
from grader.classroom.gradebook.tasks import get_task_files
from grader.engine.submission.collector import Submission
from grader.report import PartResult, Report, Status
from tests.support.page_client import PageClient, build_class_zip

WRONG_FILES = {"sigmoid.py": "import numpy as np\n\n\ndef sigmoid(z):\n    return 1 / (1 + np.exp(z))\n"}
DAY = 86400


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("pages")
    with ServerProcess(directory, "--jobs", 1) as server, Gradebook(directory / "gradebook.db") as gradebook:
        server.gradebook = gradebook
        yield server
    assert "Traceback" not in server.log


@pytest.fixture
def server(shared_server):
    with shared_server.gradebook.write() as connection:
        for table in reversed(metadata.sorted_tables):
            if table.name != "settings":
                connection.execute(table.delete())
        connection.exec_driver_sql("DELETE FROM sqlite_sequence")
        connection.exec_driver_sql("DELETE FROM settings WHERE name IN ('slip_days', 'drop_lowest')")
    shared_server.unused_credentials = iter(enroll_students(shared_server.directory / "gradebook.db", 3))
    return shared_server


@pytest.fixture
def staff(server):
    return PageClient(server)


@pytest.fixture
def student(server, credentials):
    return PageClient(server, credentials)


def record_attempt(server, score, *, student_id=1, received_at=None, max_score=100, **fields):
    parts = [
        PartResult(1, "Sigmoid", "sigmoid", score, max_score, Status.WRONG, file="ex2.py"),
        PartResult(2, "Extra", "extra", 0, 0, Status.WRONG),
    ]
    report, submission = Report("ex2", "Title", 1, parts, []), Submission({"ex2.py": "x = 1"})
    attempt = NewAttempt(
        student_id, "ex2", str(score), AttemptSource.CLIENT, 1, received_at or time.time(), submission, report
    )
    with server.gradebook.write() as connection:
        return add_attempts(connection, [attempt._replace(**fields)])[0]


def set_ex2_policy(server, **fields):
    with server.gradebook.write() as connection:
        set_policy(connection, "ex2", Policy(**fields))


def import_class(staff, files_by_student):
    files = {"download": ("class.zip", build_class_zip(files_by_student))}
    return staff.open("imports").submit("Upload and grade", files, exercise="ex2", reason="Week 2")


def list_logged_changes(server, action):
    with server.gradebook.read() as connection:
        return [(event.actor, event.reason) for event in list_events(connection) if event.action == action]


def get_grid_row(staff, row_index=0):
    cells = staff.open("class").document.select("tbody tr")[row_index].select("td")
    return dict(zip([heading.text for heading in staff.document.select("thead th")[1:]], [cell.text for cell in cells]))


def test_roster_sync_changes_nothing_until_the_preview_is_applied(server, staff):
    files = {"roster": ("class.csv", "id,name,section\ns00000,Student 0,A\nnew,Zoë Ng,B\n")}
    staff.open("roster").submit("Preview", files, sync="on")

    assert "To drop: 2" in staff.text and "To add: 1 new, Zoë Ng, B" in staff.text
    assert not list_logged_changes(server, "roster drop")
    staff.submit("Apply these changes")
    assert list_logged_changes(server, "roster drop") == [("instructor", "Imported class.csv")] * 2
    assert "This student is dropped" in staff.follow("Student 1").text
    assert "This student is dropped" not in staff.submit("Restore this student", reason="Came back").text


def test_roster_sync_is_refused_if_the_roster_changed_after_the_preview(server, staff):
    staff.open("roster").submit("Preview", {"roster": ("class.csv", "id,name\ns00000,Student 0\n")}, sync="on")
    PageClient(server).open("roster").submit("Add", id="late", name="Late Add", reason="Late add")

    assert "changed after the preview" in staff.submit("Apply these changes").text
    assert not list_logged_changes(server, "roster drop")


def test_added_student_signs_in_with_the_downloaded_token(server, staff):
    staff.open("roster").submit("Add", name="Ng, Zoë", email="zoe@example.org", reason="Late add")
    [row] = staff.submit("Download tokens.csv").response.text.splitlines()[1:]

    assert "Your scores" in PageClient(server, Credentials(*row.split(","))).open("").text
    assert "already has a student" in staff.open("roster").submit("Add", email="zoe@example.org", reason="x").text


def test_upload_error_names_the_file_and_no_server_path(staff):
    staff.open("roster").submit("Preview", {"roster": ("C:\\term\\../class.csv", "")})

    assert staff.response.status_code == 400
    assert " class.csv" in staff.text and "grader-" not in staff.text


def test_import_is_graded_logged_resolved_and_undone(server, staff, correct_files):
    files_by_student = {"s00000": correct_files, "s00001": {"ex2.ipynb": "damaged"}, "stranger": WRONG_FILES}

    assert (
        "3 submissions: 2 recorded as import 1, 1 not graded."
        in import_class(staff, files_by_student).wait_for_task().text
    )
    assert list_logged_changes(server, "grade") == [("instructor", "Week 2")] * 2
    with server.gradebook.read() as connection:
        assert get_task_files(connection, 1) == {}
    assert [get_grid_row(staff, index)["ex2"] for index in range(3)] == ["100", "refused", "–"]
    assert "was refused" in staff.open("students/2/ex2").text
    assert "2 open items" in staff.open("status").text
    staff.submit("Record a zero").submit("Link", student="s00002", reason="Misnamed")
    assert "Nothing needs a decision" in staff.text
    assert [get_grid_row(staff, index)["ex2"] for index in range(3)] == ["100", "0O", "0"]
    assert "2 attempts voided" in staff.open("imports").submit("Undo import 1", reason="Wrong week").text
    assert get_grid_row(staff)["ex2"] == "–"


def test_unreadable_download_fails_with_the_cause(staff):
    staff.open("imports").submit("Upload and grade", {"download": ("class.zip", "x")}, exercise="ex2").wait_for_task()

    assert "Failed." in staff.text and "grader-" not in staff.text


def test_import_form_that_is_sent_twice_starts_one_task(staff):
    files, urls = {"download": ("class.zip", build_class_zip({"s00000": WRONG_FILES}))}, []
    for _ in range(2):
        urls.append(staff.open("imports").submit("Upload and grade", files, exercise="ex2", key="same").response.url)
        staff.wait_for_task()

    assert urls[0] == urls[1]


def test_import_resumes_after_a_crash_as_the_same_import(tmp_path):
    slow_source = WRONG_FILES["sigmoid.py"].replace("    return", "    __import__('time').sleep(0.03)\n    return")
    with ServerProcess(tmp_path, "--jobs", 1) as server, Gradebook(tmp_path / "gradebook.db") as gradebook:
        staff = PageClient(server)
        import_class(staff, {f"student{index}": {"sigmoid.py": slow_source} for index in range(16)})
        staff.reload_until(lambda _: load_attempts(tmp_path / "gradebook.db"))
        server.crash_and_restart()
        assert len(load_attempts(tmp_path / "gradebook.db")) < 16
        with gradebook.write() as connection:
            connection.exec_driver_sql("UPDATE tasks SET lease_expires_at = 0 WHERE run_count = 1")

        assert "Finished. 16 submissions" in staff.wait_for_task().text
        assert len({attempt.student_id for attempt in load_attempts(tmp_path / "gradebook.db")}) == 16
        assert len(load_attempts(tmp_path / "gradebook.db")) == 16
        with gradebook.read() as connection:
            assert [(stored.id, stored.attempt_count) for stored in list_imports(connection)] == [(1, 16)]


def test_stale_item_is_dismissed_reopened_and_regraded(server, staff, correct_files):
    record_attempt(server, 40, submission=Submission(correct_files))
    item_id = staff.open("status").document.select_one("[name=item]")["value"]

    assert "Nothing needs a decision" in staff.submit("Dismiss", reason="Fine").text
    staff.submit("Reopen", item=item_id, reason="Not fine").submit("Regrade", reason="Corrected").wait_for_task()
    assert "s00000, attempt 1: 40 -> 100" in staff.text
    assert list_logged_changes(server, "regrade") == [("instructor", "Corrected")] * 2
    assert "Nothing needs a decision" in staff.open("status").text


def test_unknown_lateness_is_resolved_with_a_time(server, staff):
    set_ex2_policy(server, due_at=10**9, penalty=10)  # 2001-09-09 01:46 UTC
    record_attempt(server, 100, source=AttemptSource.IMPORT, lms_late=True)
    staff.open("status").submit("Set the time", when="2001-09-11T12:00")

    assert get_grid_row(staff)["ex2"] == "70L"


def test_term_forms_set_what_the_student_sees(server, staff, student):
    staff.open("term").submit("Save the policy", slip_days=2, reason="Syllabus").follow("ex2:")
    due_text = time.strftime("%Y-%m-%dT%H:%M", time.gmtime(time.time() - 2.5 * DAY))
    staff.submit("Save the deadline", due=due_text, timezone="UTC", penalty=10, grace=1, reason="Syllabus")
    staff.submit("Assign", attempt_limit=3, weight=2, reason="Syllabus")

    assert "with 1 minute of grace" in staff.text
    for path in ("", "students/1/ex2"):
        assert "2 of 2 slip days left" in student.open(path).text
        assert "3 attempts left. The deadline has passed." in student.text
        assert "3 days late, and uses 2 slip days and loses 10%" in student.text
        assert "ex3" not in student.response.text


def test_saving_an_unchanged_deadline_keeps_its_seconds(server, staff):
    set_ex2_policy(server, due_at=10**9)
    staff.open("term/ex2").submit("Save the deadline", reason="None")

    assert "Nothing needed to change" in staff.text


@pytest.mark.parametrize("values", [{"penalty": "nan"}, {"grace": "-1"}, {"timezone": "Mars"}, {"reason": " "}])
def test_invalid_deadline_form_changes_nothing(server, staff, values):
    staff.open("term/ex2").submit("Save the deadline", **{"due": "2030-03-05T23:59", "reason": "x", **values})

    assert staff.response.status_code == 400
    with server.gradebook.read() as connection:
        assert get_policy(connection, "ex2") == Policy()


def test_request_is_answered_and_the_adjustment_is_explained(server, staff, student):
    record_attempt(server, 80)
    student.open("attempts/1").submit("Request a regrade", message="See <b>part 1</b>")
    assert "See <b>part 1</b>" in staff.open("status").text
    staff.submit("Answer", answer="You are right").open("students/1/ex2").submit("Adjust", points="5", comment="Neat")

    assert "Answer: You are right" in student.open("students/1/ex2").text
    assert "85 / 100" in student.text and "Adjusted by +5: Neat" in student.text
    staff.submit("Remove the adjustment", reason="Wrong student")
    assert "Neat" not in student.open("students/1/ex2").text


def test_spreadsheet_adjustments_are_limited_to_the_tas_section(server, staff):
    staff.open("roster").submit("Add", id="ada", section="A", reason="Late add")
    staff.open("staff").submit("Add", email="ta@example.org", section="A", reason="New TA")
    ta = PageClient(server, Credentials("ta@example.org", staff.document.select_one(".secret").text))

    def upload_rows(rows):
        files = {"adjustments": ("a.csv", f"student,points,comment\n{rows}")}
        return ta.open("class/ex2").submit("Apply the adjustments", files, reason="Style").response.status_code

    assert [upload_rows("ada,5,Neat\ns00000,5,Neat"), upload_rows("ada,5,Neat")] == [400, 200]
    assert list_logged_changes(server, "adjust") == [("ta@example.org", "Style")]
    record_attempt(server, 80)
    archive = zipfile.ZipFile(io.BytesIO(ta.open("feedback/ex2").response.content))
    assert archive.namelist() == ["ada_feedback.txt"]
    assert "Nothing needs a decision" in ta.open("status").text
    assert "s00000" not in ta.open("class?saved=1-4").text


def test_void_restore_and_excuse_change_the_grid_and_the_log(server, staff):
    record_attempt(server, 80)
    staff.open("attempts/1").submit("Void this attempt", reason="Not theirs")
    assert get_grid_row(staff)["ex2"] == "–"
    staff.open("attempts/1").submit("Restore this attempt", reason="Theirs")
    assert get_grid_row(staff).items() >= {"ex2": "80", "Total": "80%"}.items()
    staff.open("students/1/ex2").submit("Excuse", reason="Illness")

    assert get_grid_row(staff).items() >= {"ex2": "80X", "Total": "–"}.items()
    assert "excuse ex2 s00000: Excused.Reason: Illness" in staff.open("log?student=s00000").text


def test_template_survives_the_page_of_warnings(server, staff):
    record_attempt(server, 80)  # It is stale, which is a warning.
    template = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework (7)\nPoints Possible,,,,,10\nStudent 0,5,s00000,,A,\n"
    )
    staff.open("class/ex2").submit("Export", {"template": ("t.csv", template)}, format="canvas", column="Homework")

    assert "Use the Status page" in staff.text
    assert "Student 0,5,s00000,,A,8" in staff.submit("Download").response.text


def test_student_replaces_their_own_token(server, student, credentials):
    token = student.open("").submit("Get a new token").document.select_one(".secret").text

    assert "Your scores" in student.open("").text
    assert server.submit(credentials, WRONG_FILES).status_code == 401
    assert server.submit(credentials._replace(token=token), WRONG_FILES).status_code == 200
    assert student.follow("Download the kit").response.content.startswith(b"PK")


def test_late_attempt_shows_its_worth_its_number_and_the_grade(server, staff, student):
    set_ex2_policy(server, due_at=10**9, penalty=20)
    record_attempt(server, 50, student_id=2)
    record_attempt(server, 85, received_at=10**9 - 1)
    record_attempt(server, 100, received_at=10**9 + 60)

    assert "ex2: 2nd attempt Attempt 3" in student.open("attempts/3").text
    assert "score100 / 100 worth80 grade now85 / 100 Attempt 2 counts." in student.text
    assert "optional" in student.text and "0 / 0" not in student.text
    assert student.document.select_one("#part-1 a").text == "ex2.py"
    rows = student.open("students/1/ex2").document.select("tbody tr")
    assert [[row.a.text, *(cell.text for cell in row.select("td"))] for row in rows] == [
        ["2nd (attempt 3)", "100 / 100", "80", "1 day late"],
        ["1st (attempt 2)", "85 / 100", "85", "counts"],
    ]
    assert "Student 0 (s00000)" in staff.open("attempts/3").text


def test_extension_is_marked_and_is_shown_after_the_deadline_is_cleared(server, staff):
    set_ex2_policy(server, due_at=10**9)
    staff.open("students/1/ex2").submit("Extend", when="2d", reason="Illness")
    assert get_grid_row(staff)["ex2"] == "–E"
    staff.open("term/ex2").submit("Save the deadline", due="", reason="Practice")

    assert "An extension is kept" in staff.open("students/1/ex2").text
    assert "An extension is kept" not in staff.submit("Remove the extension").text


def test_self_reported_score_is_shown_and_an_empty_attempt_is_not_called_self_reported(server, staff):
    record_attempt(server, 10, self_reported=True)
    parts = [PartResult(1, "Sigmoid", "sigmoid", 0, 100, Status.MISSING)]
    record_attempt(server, 0, student_id=2, report=Report("ex2", "Title", 1, parts, [], fingerprint="f"))

    assert "self-reported score is 10 / 100" in staff.open("students/1/ex2").text
    assert "no part is written" in staff.open("students/2").text and "self-reported" not in staff.text


def test_changed_maximum_is_shown_on_each_grade_page(server, staff, student):
    record_attempt(server, 40, max_score=50)

    for path in ("class", "class/ex2", "students/1", "students/1/ex2", "attempts/1"):
        assert "ex2 is now out of 100, but s00000 was graded out of 50" in staff.open(path).text, path
    assert "points have changed" in student.open("").text


def test_messages_name_no_command_line_option(server, staff, student):
    set_ex2_policy(server, due_at=10**9, penalty=0)

    assert "There is no exercise" in student.open("students/1/hw9").text and "--" not in student.text
    assert "has no penalty" in student.open("students/1/ex2").text and "loses 0%" not in student.text
    staff.open("students/1/ex2").submit("Extend", when="2030-03-05 17:00 EST", reason="Illness")
    assert "Remove the time zone" in staff.text and "--" not in staff.text


def test_stats_with_only_an_override_claim_no_pass_rate(staff):
    staff.open("students/1/ex2").submit("Override", score=50, reason="Oral exam").open("class/ex2")

    assert "no results by part" in staff.text
    assert "(0/0)" not in staff.text and "passed every part" not in staff.text


def test_long_warning_keeps_its_reason(server, staff):
    enroll_students(server.directory / "gradebook.db", 100)
    for student_id in range(1, 101):
        record_attempt(server, 10, student_id=student_id, self_reported=True)

    assert "s00099: Only self-reported scores" in staff.open("class/ex2").text


def test_mistake_is_explained_lists_its_students_and_marks_its_line(server, staff, course):
    record_attempt(server, 0, student_id=3)
    import_class(staff, {"s00000": WRONG_FILES, "s00001": WRONG_FILES}).wait_for_task()
    staff.open("class/ex2").reload_until(lambda text: "numpy (2)" in text)
    mistake = staff.document.select_one(".chart-row a").text
    [advice] = {
        known.advice
        for known in course.find_exercise("ex2").import_module("mistakes").MISTAKES["sigmoid"]
        if known.name == mistake
    }

    assert staff.document.select_one(".explanation").text == advice
    sections = staff.follow("Other causes").document.select("main section")
    assert [[link.text for link in section.select("a")] for section in sections] == [
        ["Student 0 (s00000)", "Student 1 (s00001)"],
        ["Student 2 (s00002)"],
    ]
    [marked_line] = staff.follow("Student 0").document.select("mark")
    assert (marked_line["data-line"], marked_line.select_one(".keyword").text) == ("5", "return")


def test_similarity_leads_show_a_copied_pair(staff, course):
    source = "import numpy as np\ndef sigmoid(z):\n    half = np.tanh(np.multiply(z, 0.5))\n    return (half + 1) / 2\n"
    solutions = [{"sigmoid.py": source}] * 2 + [generate_solution(course.find_exercise("ex2"))]
    import_class(staff, {f"s0000{index}": files for index, files in enumerate(solutions)}).wait_for_task()
    staff.open("class/ex2/similar").reload_until(lambda text: "3 submissions compared" in text)

    assert staff.document.select_one("#pair").text == "s00000 and s00001"
    assert staff.document.select(".side-by-side .line")

"""`grader serve`: run the class server."""

import logging
import os
import signal
import sys
from contextlib import ExitStack
from pathlib import Path

import click

from grader.classroom.course_binding import open_gradebook
from grader.classroom.gradebook.database_url import list_database_files
from grader.classroom.pool.grading_pool import GradingPool
from grader.cli.staff.options import (
    actor_option,
    course_option,
    database_option,
    jobs_option,
    reason_option,
    sandbox_option,
    scheduler_option,
)
from grader.course.catalog import Course
from grader.errors import GraderError
from grader.learner.server_address import validate_server_url
lazy from grader.classroom.accounts import INSTRUCTOR_LOGIN, has_instructor_password, reset_instructor_password
lazy from grader.classroom.gradebook.database import Gradebook
lazy from grader.classroom.gradebook.students import list_students
lazy from grader.classroom.lti.synchronizer import Synchronizer
lazy from grader.classroom.submissions.classic_grading import validate_classic_course
lazy from grader.classroom.submissions.course_reloader import CourseReloader
lazy from grader.classroom.submissions.dispatcher import Dispatcher
lazy from grader.classroom.submissions.version_checks import CheckOptions
lazy from grader.classroom.task_runner import TaskRunner
lazy from grader.distribution.kit import read_self_signed_certificate
lazy from grader.server.app import create_app
lazy from grader.server.context import AppContext
lazy from grader.server.listener import bind_socket, run_server, validate_certificate

_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to bind. 0.0.0.0 is all interfaces.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 selects a free port.")
@click.option("--cert", "certificate_path", type=_EXISTING_FILE, help="Serve HTTPS with this PEM certificate.")
@click.option("--key", "key_path", type=_EXISTING_FILE, help="The certificate's private key.")
@click.option(
    "--classic",
    "enable_classic_api",
    is_flag=True,
    help="Also accept self-reported scores from the original course's clients.",
)
@click.option("--new-password", "reset_password", is_flag=True, help="Replace the instructor's password.")
@click.option(
    "--lti-interval",
    "lti_interval_seconds",
    metavar="SECONDS",
    type=click.FloatRange(0.05, 3600),
    default=10,
    show_default=True,
    help="How often changed grades are sent to the LMS.",
)
@jobs_option
@sandbox_option
@scheduler_option
@reason_option
@actor_option
@database_option
@course_option
def serve(
    *,
    host: str,
    port: int,
    certificate_path: Path | None,
    key_path: Path | None,
    enable_classic_api: bool,
    reset_password: bool,
    lti_interval_seconds: float,
    jobs: int | None,
    sandbox: bool,
    scheduler: str | None,
    database_url: str,
    course: Course,
) -> None:
    """Accept submissions from class kits and browsers, grade them, and show the results."""
    if bool(certificate_path) != bool(key_path):
        raise click.UsageError("--cert and --key must be given together.")
    if jobs is None and os.cpu_count() == 1:
        jobs = 2  # With a single worker, one student's infinite loop would block everyone.
    hidden_paths = [*list_database_files(database_url), *filter(None, [key_path])]

    with ExitStack() as stack:
        # The pool starts first, so that its processes inherit neither the database connection nor the socket.
        pool = stack.enter_context(
            GradingPool(course, jobs=jobs, sandbox=sandbox, hidden_paths=hidden_paths, scheduler=scheduler)
        )
        if certificate_path and key_path:
            validate_certificate(certificate_path, key_path)
        server_socket = stack.enter_context(bind_socket(host, port))
        # The gradebook identifies the whole course, so it is opened before a broken exercise is left out.
        gradebook = stack.enter_context(open_gradebook(database_url, course, create=True))
        logging.basicConfig(format="%(asctime)s %(message)s")
        if enable_classic_api:
            validate_classic_course(course)
        reloader = CourseReloader(course, CheckOptions(check_classic=enable_classic_api))
        reloader.load_course()
        dispatcher = Dispatcher(gradebook, pool)
        kit_certificate = read_self_signed_certificate(certificate_path) if certificate_path else None
        context = AppContext(course, gradebook, dispatcher, reloader.list_problems, kit_certificate)
        app = create_app(context, enable_classic_api=enable_classic_api)
        _print_gradebook_summary(gradebook, course)
        _ensure_instructor_password(gradebook, reset_password=reset_password)
        logging.getLogger("grader").setLevel(logging.INFO)
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(signal_number, lambda *_: sys.exit())
        stack.enter_context(dispatcher)
        stack.enter_context(reloader)
        stack.enter_context(TaskRunner(course, gradebook, pool))
        stack.enter_context(Synchronizer(gradebook, course, lti_interval_seconds))
        _print_server_url(host, server_socket.getsockname()[1], use_tls=certificate_path is not None)
        # Stopping the dispatcher first lets the requests that are waiting for a report return at once.
        run_server(
            app, server_socket, certificate_path=certificate_path, key_path=key_path, on_shutdown=dispatcher.stop
        )


def _print_gradebook_summary(gradebook: Gradebook, course: Course) -> None:
    with gradebook.read() as connection:
        roster_size = sum(student.on_roster for student in list_students(connection))
    exercise_names = ", ".join(course.exercise_names)
    click.echo(f"Gradebook: {gradebook.name}, with {roster_size:,} on its roster. Exercises: {exercise_names}.")


def _ensure_instructor_password(gradebook: Gradebook, *, reset_password: bool) -> None:
    with gradebook.write() as connection:
        if reset_password or not has_instructor_password(connection):
            password = reset_instructor_password(connection)
            # Printed before the commit, so that a password that could not be printed is never stored.
            click.echo(f"Sign in as {INSTRUCTOR_LOGIN} with this password, shown only once: {password}")


def _print_server_url(host: str, port: int, *, use_tls: bool) -> None:
    scheme = "https" if use_tls else "http"
    url = f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
    try:
        validate_server_url(url)
    except GraderError:
        click.echo("Other machines can sign in and submit only over HTTPS: give --cert and --key, or use a proxy.")
    click.echo(f"Serving on {url}")

"""The server's threads that run the queued imports and regrades, on the pool that grades students' submissions."""

import logging
import threading
from contextlib import suppress
from typing import Self

from grader.classroom.attribution import Actor, Interface, current_actor, current_reason
from grader.classroom.gradebook import tasks
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.tasks import TaskState
from grader.classroom.pool.grading_pool import GradingPool
from grader.classroom.task_run import TaskInterruptedError, TaskRun
from grader.common.escaping import escape_to_single_line
from grader.course.catalog import Course
from grader.errors import DatabaseError, GraderError

logger = logging.getLogger(__name__)

MAX_RUN_COUNT = 10  # A task that crashes the server must not do so after every restart.
_POLL_INTERVAL_SECONDS = 0.25
_RENEWAL_INTERVAL_SECONDS = 1
_STOP_TIMEOUT_SECONDS = 3


class TaskRunner:
    def __init__(self, course: Course, gradebook: Gradebook, pool: GradingPool) -> None:
        self._course, self._gradebook, self._pool = course, gradebook, pool
        self._current_run: TaskRun | None = None
        self._stop_event = threading.Event()
        self._threads = [threading.Thread(target=loop, daemon=True) for loop in (self._run_tasks, self._renew_leases)]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception_info: object) -> None:
        self._stop_event.set()
        if run := self._current_run:
            run.interrupt_event.set()
        for thread in self._threads:
            thread.join(_STOP_TIMEOUT_SECONDS)

    def _run_tasks(self) -> None:
        while not self._stop_event.wait(_POLL_INTERVAL_SECONDS):
            with suppress(DatabaseError):  # The dispatcher logs an outage. The lease expires, and the task runs again.
                self._run_next_task()

    def _run_next_task(self) -> None:
        with self._gradebook.read() as connection:
            if tasks.find_available_task(connection) is None:
                return
        with self._gradebook.write() as connection:
            task = tasks.acquire_task(connection)
        if task is None:
            return
        self._current_run = run = TaskRun(task, self._gradebook, self._pool)
        try:
            state, messages = self._execute_run(run)
        finally:
            self._current_run = None
        with self._gradebook.write() as connection:
            if state is TaskState.UNFINISHED:
                tasks.release_task(connection, task)
            else:
                tasks.finish_task(connection, task, state, messages)

    def _execute_run(self, run: TaskRun) -> tuple[TaskState, list[str]]:
        task = run.task
        if task.run_count > MAX_RUN_COUNT:
            return TaskState.FAILED, [f"The task was interrupted {MAX_RUN_COUNT} times. Check the server's log."]
        try:
            # The request's context variables are stored with the task, because it may run after a restart.
            with current_actor.set(Actor(task.actor, Interface.WEB)), current_reason.set(task.reason):
                return TaskState.SUCCEEDED, run.execute(self._course.find_exercise(task.exercise))
        except TaskInterruptedError:
            return TaskState.UNFINISHED, []
        except DatabaseError:
            raise
        except GraderError as error:
            return TaskState.FAILED, [str(error)]
        except Exception as error:
            if run.interrupt_event.is_set():  # The pool was closed during the run.
                return TaskState.UNFINISHED, []
            logger.exception("Task %d failed: %s", task.id, escape_to_single_line(str(error)))
            return TaskState.FAILED, ["The task ended with an internal error, which is in the server's log."]

    def _renew_leases(self) -> None:
        while not self._stop_event.wait(_RENEWAL_INTERVAL_SECONDS):
            if run := self._current_run:
                with suppress(DatabaseError), self._gradebook.write() as connection:
                    if not tasks.renew_task_lease(connection, run.task, run.completed_count, run.total_count):
                        run.interrupt_event.set()

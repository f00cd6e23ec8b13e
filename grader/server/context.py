"""The objects that all request handlers share."""

import asyncio
import time
from collections.abc import Callable
from http import HTTPStatus
from typing import Annotated
from weakref import WeakValueDictionary

from fastapi import Depends, Request
from starlette.exceptions import HTTPException

from grader.classroom.assignments import find_open_exercise
from grader.classroom.gradebook.assignments import get_assignments
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.students import Student
from grader.classroom.similarity.leads import SimilarityLeads
from grader.classroom.submissions.dispatcher import Dispatcher
from grader.classroom.submissions.service import SubmissionService
from grader.course.catalog import Course, Exercise
from grader.errors import GraderError
from grader.server.background_cache import BackgroundCache
from grader.server.parameters import MAX_EXERCISE_NAME_LENGTH

_MAX_CONCURRENT_UPLOADS_PER_STUDENT = 4
_LEFT_OUT_MESSAGE = "{} is not available yet: the server cannot grade it. Tell your instructor."


class AppContext:
    def __init__(
        self,
        course: Course,
        gradebook: Gradebook,
        dispatcher: Dispatcher,
        list_course_problems: Callable[[], list[str]] = list,
        kit_certificate: bytes | None = None,
    ) -> None:
        self.course = course
        self.gradebook = gradebook
        self.dispatcher = dispatcher
        self.submission_service = SubmissionService(gradebook, dispatcher)
        self.list_course_problems = list_course_problems
        self.kit_certificate = kit_certificate  # What a downloaded kit must trust, if no authority signed it.
        self.library_counts = BackgroundCache[dict[str, int]]()
        self.similarity_leads = BackgroundCache[SimilarityLeads]()
        self._upload_semaphores: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()

    @property
    def exercises(self) -> list[Exercise]:
        """A reload replaces this list, so read it only once in a request."""
        return self.course.exercises

    def get_exercise_or_404(self, name: str) -> Exercise:
        try:
            return self.course.find_exercise(name[:MAX_EXERCISE_NAME_LENGTH])
        except GraderError:
            is_left_out = any(path.parent.name == name for path in self.course.directory.glob("*/parts.py"))
            exercise_names = ", ".join(self.course.exercise_names)
            message = f"There is no exercise {name[:MAX_EXERCISE_NAME_LENGTH]!r}. The course has {exercise_names}."
            raise HTTPException(
                HTTPStatus.NOT_FOUND, _LEFT_OUT_MESSAGE.format(name) if is_left_out else message
            ) from None

    def get_open_exercise_or_404(self, name: str) -> Exercise:
        """Use this for a student's request: its error names no unopened exercise."""
        with self.gradebook.read() as connection:
            assignments, now = get_assignments(connection), time.time()
            if name in assignments and assignments[name].is_open_at(now) and name not in self.course.exercise_names:
                raise HTTPException(HTTPStatus.NOT_FOUND, _LEFT_OUT_MESSAGE.format(name))
            if assignments:
                return find_open_exercise(connection, self.course, name[:MAX_EXERCISE_NAME_LENGTH], now)
        return self.get_exercise_or_404(name)

    def get_upload_semaphore(self, student: Student) -> asyncio.Semaphore:
        """Acquire this while an upload is in memory, so that one student cannot exhaust memory or the thread pool."""
        return self._upload_semaphores.setdefault(student.id, asyncio.Semaphore(_MAX_CONCURRENT_UPLOADS_PER_STUDENT))


async def _get_context(request: Request) -> AppContext:
    context: AppContext = request.app.state.context
    return context


ContextDependency = Annotated[AppContext, Depends(_get_context)]

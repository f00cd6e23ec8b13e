"""The server's thread that fetches each linked course's members and line items, and delivers pending scores."""

import logging
import threading
import time
from typing import Self

from grader.classroom.attribution import current_actor
from grader.classroom.gradebook.database import Gradebook
from grader.classroom.gradebook.lti_deliveries import delete_line_items, list_line_items, save_line_item
from grader.classroom.gradebook.lti_platforms import Platform, get_key_pair, list_platforms, update_platform
from grader.classroom.lti import outbox
from grader.classroom.lti.admission import LMS_ACTOR
from grader.classroom.lti.members import sync_members
from grader.course.catalog import Course
from grader.errors import GraderError
lazy from grader.classroom.lti.client import PlatformClient, PlatformSession, ServiceError

logger = logging.getLogger(__name__)
# In multiples of the interval.
_LEASE_INTERVALS = 6
_ROSTER_INTERVALS = 60
_ROSTER_RETRY_INTERVALS = 6
_STOP_TIMEOUT_SECONDS = 2


class Synchronizer:
    def __init__(self, gradebook: Gradebook, course: Course, interval_seconds: float) -> None:
        self._gradebook, self._course, self._interval_seconds = gradebook, course, interval_seconds
        self._clients: dict[int, PlatformClient] = {}
        self._stop_event = threading.Event()
        self._thread = threading.Thread(target=self._run_loop, name="lti", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception_info: object) -> None:
        self._stop_event.set()
        self._thread.join(_STOP_TIMEOUT_SECONDS)  # An abandoned delivery is repeated after its lease.

    def synchronize_platforms(self) -> None:
        with self._gradebook.read() as connection:
            platforms, key_pair = list_platforms(connection), get_key_pair(connection)
        for platform in platforms:
            if key_pair and platform.context_id:
                if platform.id not in self._clients:
                    self._clients[platform.id] = PlatformClient(platform, key_pair, PlatformSession())
                client = self._clients[platform.id]
                with current_actor.set(LMS_ACTOR):
                    self._sync_course_if_due(platform, client)
                self._deliver_scores(platform, client)

    def _run_loop(self) -> None:
        while not self._stop_event.is_set():
            try:
                self.synchronize_platforms()
            except GraderError as error:
                logger.error("LTI synchronization failed: %s", error)
            except ModuleNotFoundError as error:
                logger.error('LTI needs %s. Run `pip install ".[lti]"`, and restart the server.', error.name)
                return
            except Exception:
                logger.exception("LTI synchronization failed.")
            self._stop_event.wait(self._interval_seconds)

    def _sync_course_if_due(self, platform: Platform, client: PlatformClient) -> None:
        now = time.time()
        interval_count = _ROSTER_RETRY_INTERVALS if platform.error_message else _ROSTER_INTERVALS
        if platform.synced_at and now < platform.synced_at + interval_count * self._interval_seconds:
            return
        with self._gradebook.write() as connection:
            update_platform(connection, platform.id, synced_at=now)
        error_message = None
        for sync in (self._sync_line_items, self._sync_members):
            try:
                sync(platform, client)
            except ServiceError as error:
                self._clients.pop(platform.id, None)
                error_message = str(error)
                logger.warning("LTI platform %d: %s", platform.id, error)
        with self._gradebook.write() as connection:
            update_platform(connection, platform.id, error_message=error_message)

    def _sync_members(self, platform: Platform, client: PlatformClient) -> None:
        if platform.memberships_url:
            requested_at = time.time()
            members = client.fetch_members(platform.memberships_url)
            with self._gradebook.write() as connection:
                if _is_still_linked(list_platforms(connection), platform):
                    sync_members(connection, platform.id, members, requested_at)

    def _sync_line_items(self, platform: Platform, client: PlatformClient) -> None:
        if not platform.line_items_url:
            return
        with self._gradebook.read() as connection:  # An item that a launch adds during the request is not deleted.
            known_items = list_line_items(connection, platform.id)
        resource_ids = client.fetch_line_items(platform.line_items_url)
        with self._gradebook.write() as connection:
            if _is_still_linked(list_platforms(connection), platform):
                delete_line_items(connection, [item.id for item in known_items if item.url not in resource_ids])
                for url in resource_ids.keys() - {item.url for item in known_items}:
                    if resource_ids[url] in self._course.exercise_names:
                        save_line_item(connection, platform.id, url, resource_ids[url])

    def _deliver_scores(self, platform: Platform, client: PlatformClient) -> None:
        with self._gradebook.read() as connection:
            pending_scores = outbox.list_pending_scores(connection, platform.id, self._course.exercises)
        # Scores that failed least often go first, so that one which always fails cannot block the others.
        for pending in sorted(pending_scores, key=lambda pending: pending.delivery.retry_count):
            if self._stop_event.is_set() or time.time() < pending.delivery.available_at:
                continue
            with self._gradebook.write() as connection:
                delivery = outbox.acquire_delivery(connection, pending, _LEASE_INTERVALS * self._interval_seconds)
            if delivery is None:
                continue
            try:
                client.send_score(pending.line_item.url, delivery)
            except ServiceError as error:
                self._clients.pop(platform.id, None)  # Its access token may have been revoked.
                logger.warning("A grade for %s was not delivered: %s", pending.exercise.name, error)
                with self._gradebook.write() as connection:
                    outbox.schedule_retry(connection, delivery, str(error), self._interval_seconds)
                if error.is_outage:
                    return
            else:
                with self._gradebook.write() as connection:
                    outbox.confirm_delivery(connection, delivery)


def _is_still_linked(platforms: list[Platform], platform: Platform) -> bool:
    return any((stored.id, stored.context_id) == (platform.id, platform.context_id) for stored in platforms)

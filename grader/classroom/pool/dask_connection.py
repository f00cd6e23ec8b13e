"""A connection to a Dask scheduler that outlives restarts of the scheduler and of its workers."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import partial

from distributed import Client

logger = logging.getLogger(__name__)
POLL_INTERVAL_SECONDS = 1.0
_REQUEST_TIMEOUT_SECONDS = 10


def _is_relevant_record(record: logging.LogRecord) -> bool:
    """Dask logs a traceback when a client is closed during its own attempt to reconnect."""
    return not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)


def create_client(scheduler_address: str) -> Client:
    logging.getLogger("distributed.client").addFilter(_is_relevant_record)
    return Client(scheduler_address, timeout=_REQUEST_TIMEOUT_SECONDS, set_as_default=False)


class DaskConnection[Result]:
    """Runs tasks through `client`, and through a new client whenever the scheduler is lost.

    A Dask client cancels its tasks when the scheduler is lost, and closes for good after its timeout. Here a task's
    future stays pending until some worker has run it. Only the background thread uses the client, so no method blocks.
    """

    def __init__(self, client: Client, scheduler_address: str) -> None:
        self.thread_count: int = sum(client.nthreads().values())  # Of all workers. 0 while there is no scheduler.
        self._scheduler_address = scheduler_address
        self._unfinished_tasks: dict[Future[Result], Callable[[], Result]] = {}
        self._outage_message: str | None = None
        self._wake_event = threading.Event()
        self._close_event = threading.Event()
        self._thread = threading.Thread(target=self._run_loop, args=[client], daemon=True)
        self._thread.start()

    def submit(self, task: Callable[[], Result]) -> Future[Result]:
        future: Future[Result] = Future()
        self._unfinished_tasks[future] = task
        future.add_done_callback(self._unfinished_tasks.pop)
        self._wake_event.set()
        return future

    def close(self) -> None:
        self._close_event.set()
        self._wake_event.set()
        if self.thread_count:  # Otherwise the thread may be waiting for a scheduler that does not exist.
            self._thread.join(_REQUEST_TIMEOUT_SECONDS)

    def _run_loop(self, client: Client | None) -> None:
        while not self._close_event.is_set():
            try:
                client = client or create_client(self._scheduler_address)
                self._send_tasks_until_closed(client)
            except Exception:  # Dask has no single exception type for a lost connection.
                self.thread_count = 0
                self._log_outage(
                    f"The Dask scheduler at {self._scheduler_address} is unreachable. "
                    "Grading resumes when `dask scheduler` is running again."
                )
            if client:
                with suppress(Exception):
                    client.close()
            client = None
            self._close_event.wait(POLL_INTERVAL_SECONDS)

    def _send_tasks_until_closed(self, client: Client) -> None:
        """Send each unfinished task once. Raise an exception if the scheduler is lost."""
        executor = client.get_executor(pure=False)
        stream = client.scheduler_comm  # Dask replaces it when it reconnects, and forgets the tasks sent on it.
        sent_futures: dict[Future[Result], Future[Result]] = {}
        next_poll_at = 0.0
        while not self._close_event.is_set():
            if stream is None or stream.closed() or stream.comm.closed():
                raise ConnectionError
            if time.monotonic() >= next_poll_at:
                self._update_thread_count(client)
                next_poll_at = time.monotonic() + POLL_INTERVAL_SECONDS
            for future, task in self._unfinished_tasks.copy().items():
                dask_future = sent_futures.get(future)
                if dask_future is None or dask_future.cancelled():
                    sent_futures[future] = dask_future = executor.submit(task)
                    dask_future.add_done_callback(partial(_copy_outcome, future))
                    future.add_done_callback(lambda done_future: sent_futures.pop(done_future, None))
            self._wake_event.wait(POLL_INTERVAL_SECONDS)
            self._wake_event.clear()

    def _update_thread_count(self, client: Client) -> None:
        assert client.scheduler
        threads_by_worker = client.sync(client.scheduler.ncores, callback_timeout=_REQUEST_TIMEOUT_SECONDS)
        self.thread_count = sum(threads_by_worker.values())
        if not self.thread_count:
            self._log_outage(
                "The Dask cluster has no workers. "
                f"Grading resumes when one joins: start it with `dask worker {self._scheduler_address}`."
            )
        elif self._outage_message:
            self._outage_message = None
            logger.warning("The Dask cluster has workers again, and grading has resumed.")

    def _log_outage(self, message: str) -> None:
        if message != self._outage_message and not self._close_event.is_set():
            self._outage_message = message
            logger.warning("%s", message)


def _copy_outcome[Result](future: Future[Result], dask_future: Future[Result]) -> None:
    if dask_future.cancelled():
        return  # The task is sent again.
    with suppress(InvalidStateError):  # A task that was sent twice can finish twice.
        if error := dask_future.exception():
            future.set_exception(error)
        else:
            future.set_result(dask_future.result())

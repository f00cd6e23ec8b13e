"""Calls of trusted code that may crash or never return, in a process that is replaced when that happens."""

import faulthandler
import multiprocessing
import os
import signal
import tempfile
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager, suppress
from multiprocessing.connection import Connection

type HandlerOpener[Item, Result] = Callable[[], AbstractContextManager[Callable[[Item], Result]]]


def map_in_subprocess[Item, Result](
    open_handler: HandlerOpener[Item, Result],
    items: Iterable[Item],
    timeout_seconds: float,
    get_crash_result: Callable[[Item], Result],
) -> Generator[tuple[Item, Result]]:
    """Yield each item with its result, which is `get_crash_result(item)` after a crash or a timeout.

    `open_handler` runs once in each new process, with no timeout. It, the items and the results must be picklable.
    """
    context = multiprocessing.get_context("spawn")
    pending_items = deque(items)
    while pending_items:
        connection, child_connection = context.Pipe()
        # A killed process cannot remove its temporary files, such as a copy of an exercise's data.
        temporary_directory = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        arguments = child_connection, open_handler, timeout_seconds, temporary_directory.name
        process = context.Process(target=_serve_items, args=arguments, daemon=True)
        with child_connection:
            process.start()
        try:
            while pending_items:
                item = pending_items.popleft()
                connection.send(item)
                yield item, connection.recv()
        except EOFError, ConnectionError:
            yield item, get_crash_result(item)
        finally:
            connection.close()
            process.kill()
            process.join()
            temporary_directory.cleanup()


def _serve_items[Item, Result](
    connection: Connection, open_handler: HandlerOpener[Item, Result], timeout_seconds: float, temporary_directory: str
) -> None:
    tempfile.tempdir = temporary_directory
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with open_handler() as handle_item, open(os.devnull, "w") as null_file, suppress(EOFError, OSError):
        while True:
            item = connection.recv()
            # This process enforces its own timeout, so that it also ends if its parent has been killed.
            faulthandler.dump_traceback_later(timeout_seconds, file=null_file, exit=True)
            result = handle_item(item)
            faulthandler.cancel_dump_traceback_later()
            connection.send(result)

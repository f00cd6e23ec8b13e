"""The control channel of a zygote, which is the process that forks workers. Student code cannot reach this channel."""

import json
from typing import NamedTuple, Self

MAX_CONTROL_MESSAGE_BYTES = 4096
# Followed by the names of modules to preload. The answer is the worker's process id, with its socket attached.
FORK_COMMAND = b"fork"
# The answer is the worker's exit status.
TERMINATE_COMMAND = b"terminate"
# Precedes the reason, in place of any answer, if the zygote cannot start.
ERROR_PREFIX = b"!"


class ZygoteConfig(NamedTuple):
    """The first message to a spawned zygote, with any Landlock ruleset attached. Workers can read it from memory."""

    memory_limit_bytes: int
    is_sandboxed: bool
    warm_up: bool

    def encode(self) -> bytes:
        return json.dumps(self._asdict()).encode()

    @classmethod
    def decode(cls, message: bytes) -> Self:
        return cls(**json.loads(message))

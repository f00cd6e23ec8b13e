"""The limit on the work of one analysis. It counts steps and not seconds, so that no verdict depends on load."""

import ast

MAX_STEP_COUNT = 300_000
_CHARACTERS_PER_STEP = 4


class BudgetExceededError(Exception):
    pass


class Budget:
    def __init__(self) -> None:
        self.step_count = 0

    def charge_steps(self, step_count: int = 1) -> None:
        self.step_count += step_count
        if self.step_count > MAX_STEP_COUNT:
            raise BudgetExceededError

    def parse_source(self, source: str) -> ast.Module:
        self.charge_steps(5 + len(source) // _CHARACTERS_PER_STEP)
        try:
            return ast.parse(source)
        except RecursionError, MemoryError:
            raise SyntaxError("the source is nested too deeply") from None
